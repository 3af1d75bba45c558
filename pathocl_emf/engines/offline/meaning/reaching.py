"""Reach what a name stands for from an object, along the route that the sentence's words suit best."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import nsmallest
from math import inf
from operator import itemgetter
from typing import NamedTuple

from pathocl_emf.engines.offline.english.function_words import CHOOSY_VERBS, LIGHT_VERBS
from pathocl_emf.engines.offline.lexicon.senses import Element, Name
from pathocl_emf.engines.offline.meaning import expressions as t
from pathocl_emf.engines.offline.meaning.discourse import Discourse, Link, Option, Terms
from pathocl_emf.engines.offline.meaning.routes import Route, words_of
from pathocl_emf.model.elements import Association, Class, Operation, Property
from pathocl_emf.model.types import BOOLEAN, CollectionKind, CollectionType
from pathocl_emf.ocl.tree import Expression, Iteration, Navigation

# A verb that the model does not know may still be its word for the only link between two classes.
_UNKNOWN_VERB = 0.6
_VERB_OF_SOMETHING_ELSE = 1.0
_WRONG_WAY = 0.5
_TOWARDS = {
    "from": {"from", "source", "origin", "sender", "incoming"},
    **dict.fromkeys(("to", "into"), frozenset({"to", "target", "destination", "recipient", "outgoing"})),
}
_LINEAGE = frozenset({"ancestor", "descendant"})


class Reached(NamedTuple):
    """An object or a collection of them, and the attribute of theirs that the name means, if it means one."""

    objects: Expression
    given: Expression
    element: Element | None
    attribute: Property | None = None
    steps: tuple[Property, ...] = ()


def reach(link: Link, name: Name, discourse: Discourse) -> Iterator[tuple[Reached, Discourse]]:
    source = t.class_of(link.term)
    if source is None:
        return
    came = _came_by(link.term, discourse)
    key = (source, name, link.verb, link.preposition, link.passive, id(came))
    if (options := discourse.search.options.get(key)) is None:
        priced = (
            (cost + _route_cost(link, route.steps + last, discourse, element), route, last, element)
            for cost, route, last, element in _nearest(source, name, link.verb, discourse)
        )
        options = discourse.search.options[key] = nsmallest(6, priced, key=itemgetter(0))
    for cost, route, last, element in options:
        for paid in discourse.pay(cost if cost <= options[0][0] + 1.3 else None):
            objects, given = follow(link.term, route, paid, transitive=name.head in _LINEAGE)
            if last and last[0].target is None:
                yield Reached(objects, given, element, last[0], route.steps), paid
            else:
                objects, more = follow(objects, Route(last, 0), paid, transitive=name.head in _LINEAGE)
                yield Reached(objects, t.conjunction(given, more), element, None, route.steps + last), paid


def _nearest(source: str, name: Name, verb: Name | None, discourse: Discourse) -> list[Option]:
    """The cheapest ways to a name, before the words around it are weighed."""
    known, key = discourse.search.options, (source, name, name.wildcard and verb)
    if key not in known:
        known[key] = nsmallest(12, _options(source, name, verb, discourse), key=itemgetter(0))
    return known[key]


def _options(source: str, name: Name, verb: Name | None, discourse: Discourse) -> Iterator[Option]:
    if name.wildcard:
        for route in discourse.atlas.neighbours(source):
            # Only the verb can say which link is meant, so it has to name one.
            fits = _match(verb, route.steps[0], False, discourse) if verb else inf
            cost = kind_cost(name, route.steps[0].target or "", discourse)
            vague = 0.7 if verb and verb.head not in LIGHT_VERBS else 0.2
            yield (
                route.cost + 0.1 + 0.1 * (not route.many) + cost + (0 if fits < _UNKNOWN_VERB else vague),
                route,
                (),
                None,
            )
    for sense in name.senses:
        element = sense.element
        if isinstance(element, Class):
            for route in discourse.atlas.routes(source, element.name):
                # A route that ends in a role of this very name is found as that role.
                if route.steps and (
                    route.narrowed or route.steps[1:] or not _names_well(name, route.steps[0], sense.cost)
                ):
                    yield name.price(sense) + route.cost + 0.1, route, (), element
        elif isinstance(element, Property) and not sense.negated:
            for route in discourse.atlas.routes(source, element.owner)[:5]:
                back = discourse.model.opposite(route.steps[-1]) if route.steps else None
                onward = route.cost + (0.45 + 0.1 * route.many if route.steps else 0)
                # A loose word and a long way together are too much of a guess.
                onward += 0.6 * sense.cost * bool(route.steps)
                yield name.price(sense) + onward + 0.3 * (element is back), route, (element,), element


def _names_well(name: Name, step: Property, cost: float) -> bool:
    return any(sense.element is step and sense.cost <= cost + 0.1 for sense in name.senses)


def kind_cost(name: Name, class_name: str, discourse: Discourse) -> float:
    """How badly a class suits "somebody" or "something"."""
    if name.head == "somebody":
        return 0 if discourse.atlas.is_person(class_name) else 0.8
    return 0.4 * (name.head != "anything" and discourse.atlas.is_person(class_name))


def follow(
    term: Expression, route: Route, discourse: Discourse, *, transitive: bool = False
) -> tuple[Expression, Expression]:
    """Where a route leads, and what must hold for a single object to be there."""
    given = t.conjunction()
    for step in route.steps:
        if (
            (transitive or discourse.search.transitive)
            and is_recursive(step, discourse)
            and not t.is_many(term)
        ):
            term = closure(term, step)
            continue
        if step.hidden:
            term = _backwards(term, step, discourse)
            continue
        if discourse.atlas.may_lack(step) and t.is_many(term):
            each = t.element_of(term, "each")
            term = t.select(term, each, t.defined(t.navigate(each, step)))
        term = t.navigate(term, step)
        if discourse.atlas.may_lack(step) and not t.is_many(term):
            given = t.conjunction(given, t.defined(term))
    if route.narrowed:
        given = given if t.is_many(term) else t.conjunction(given, t.is_kind(term, route.narrowed))
        term = t.cast(term, route.narrowed)
    return term, given


def is_recursive(step: Property, discourse: Discourse) -> bool:
    return (
        step.target is not None and not step.hidden and discourse.model.is_subclass(step.target, step.owner)
    )


def closure(term: Expression, step: Property) -> Expression:
    """Everything that one or more steps lead to."""
    first = t.navigate(term, step)
    each = t.element_of(first, "each")
    result = CollectionType(CollectionKind.SET, each.type)
    source = first if step.many else t.on_collection("asSet", result, first).source
    return Iteration(result, "closure", source, (each,), t.navigate(each, step))


def _backwards(term: Expression, step: Property, discourse: Discourse) -> Expression:
    """USE cannot navigate a one-way reference backwards, so look for the objects that point here."""
    forward = discourse.model.opposite(step) or step
    each = t.element_of(t.instances(forward.owner), "source")
    return t.select(t.instances(forward.owner), each, t.contains(t.navigate(each, forward), term))


def linked(link: Link, other: Expression, discourse: Discourse) -> Terms:
    """That two objects which are both known are linked."""
    source, target = t.class_of(link.term), t.class_of(other)
    if source is None or target is None:
        return
    routes = [route for route in discourse.atlas.routes(source, target) if route.steps][:8]
    # What leads from an object to itself, or the way it was reached, needs no word to pick its roles.
    plain = [other == link.term or _by_construction(link.term, route, other, discourse) for route in routes]
    judge = [_verb_cost if evident else _route_cost for evident in plain]
    costs = sorted((route.cost + judge[n](link, route.steps, discourse), n) for n, route in enumerate(routes))
    for cost, index in costs[:4]:
        route = routes[index]
        for paid in discourse.pay(cost if cost <= costs[0][0] + 1 else None):
            if _by_construction(link.term, route, other, paid):
                yield t.TRUE, paid
            elif (
                len(route.steps) == 1
                and (back := paid.model.opposite(route.steps[0]))
                and route.steps[0].hidden
            ):
                yield t.contains(t.navigate(other, back), link.term), paid
            else:
                yield t.contains(_plainly(link.term, route.steps, paid), other), paid


def _plainly(term: Expression, steps: tuple[Property, ...], discourse: Discourse) -> Expression:
    if discourse.search.transitive or any(step.hidden for step in steps):
        return follow(term, Route(steps, 0), discourse)[0]
    for step in steps:
        term = t.navigate(term, step)
    return term


def _by_construction(term: Expression, route: Route, other: Expression, discourse: Discourse) -> bool:
    """Whether one of the two was reached from the other along this very route."""
    backs = [discourse.model.opposite(step) for step in reversed(route.steps)]
    return _trail(other, term, discourse) == list(route.steps) or _trail(term, other, discourse) == backs


def _trail(term: Expression, start: Expression, discourse: Discourse) -> list[Property | None] | None:
    steps: list[Property | None] = []
    while (term := t.uncast(term)) != t.uncast(start):
        domain = next((m.domain for m in discourse.mentions if m.term == term and m.domain), None)
        if domain is not None:
            term = domain
        elif isinstance(term, Navigation):
            steps.insert(0, term.property)
            term = term.source
        elif isinstance(term, Iteration) and term.name in ("select", "collect"):
            steps[:0] = (
                [term.body.property] if term.name == "collect" and isinstance(term.body, Navigation) else []
            )
            term = term.source
        else:
            return None
    return steps


def _came_by(term: Expression, discourse: Discourse) -> Property | None:
    came = next((m.domain for m in discourse.mentions if m.domain and m.term == term), term)
    came = came.body if isinstance(came, Iteration) else came
    return came.property if isinstance(came, Navigation) else None


def _route_cost(
    link: Link, steps: tuple[Property, ...], discourse: Discourse, named: Element | None = None
) -> float:
    """Besides what the words say against a route, it is odd to go back the way by which one came."""
    came = _came_by(link.term, discourse)
    returns = len(steps) > 1 and came is not None and discourse.model.opposite(came) is steps[0]
    unnamed = (
        s
        for s in steps
        if s is not named and not (link.verb and _match(link.verb, s, False, discourse) < inf)
    )
    marked = sum(discourse.atlas.markedness(step) for step in unnamed)
    marked += 0.1 * sum(map(discourse.atlas.is_partial, steps[1:]))
    return _verb_cost(link, steps, discourse) + 0.35 * returns + marked * (1 if len(steps) > 1 else 0.5)


def _verb_cost(link: Link, steps: tuple[Property, ...], discourse: Discourse) -> float:
    """How badly the verb and the preposition suit a route."""
    cost = 0.0
    if link.preposition in _TOWARDS and steps and steps[0].target:
        cost += 0.1 * all(_TOWARDS[link.preposition].isdisjoint(words_of(step.name)) for step in steps)
    verb = link.verb
    if verb is None:
        # "belongs to" and "is in" tend to lead to one whole, and "has" to its parts.
        return cost + 0.05 * (
            bool(steps) and is_recursive(steps[0], discourse) and steps[0].many != (not link.preposition)
        )
    if verb.lemmas[0] in LIGHT_VERBS and len(verb.lemmas) == 1:
        unmatched = (
            0.45 if any(sense.cost < 0.6 and _is_role(sense.element) for sense in verb.senses) else 0.15
        )
    elif verb.lemmas[0] in CHOOSY_VERBS:
        unmatched = inf
    elif any(sense.cost < 0.6 and not isinstance(sense.element, Association) for sense in verb.senses):
        unmatched = _VERB_OF_SOMETHING_ELSE
    else:
        unmatched = _UNKNOWN_VERB
    best = min((_match(verb, step, link.passive, discourse) for step in steps), default=inf)
    # A verb that names a step on the way makes up for the detour.
    return cost + min(unmatched, best) - 0.25 * (best < _WRONG_WAY and len(steps) > 1 and not steps[-1].many)


def _is_role(element: Element) -> bool:
    return isinstance(element, Property) and element.target is not None


def _match(verb: Name, step: Property, passive: bool, discourse: Discourse) -> float:
    """What it costs to take a verb as naming a step; infinite if it cannot."""
    known, key = discourse.search.matches, (verb, step.owner, step.name, passive)
    if key not in known:
        known[key] = min(_matches(verb, step, passive, discourse), default=inf)
    return known[key]


def _matches(verb: Name, step: Property, passive: bool, discourse: Discourse) -> Iterator[float]:
    back = discourse.model.opposite(step)
    reflexive = step.target is not None and discourse.atlas.related(step.target, step.owner)
    for sense in verb.senses:
        element, cost = sense.element, 0.4 * sense.cost
        if element is step or element is back:
            # The one who supervises is reached by `supervisor`, so the active verb leads the other way.
            forward = (_is_agent(element.name) == passive) == (element is step)
            yield cost + (0 if forward else _WRONG_WAY if reflexive else 0.05)
        elif isinstance(element, Association) and element.name == step.association:
            second = element.ends[-1].role == step.name
            yield cost + 0.2 * (reflexive and second == passive)
        elif (
            isinstance(element, Class) and step.target and discourse.atlas.related(step.target, element.name)
        ):
            yield cost + 0.1
        elif isinstance(element, Class) and discourse.atlas.related(step.owner, element.name):
            yield cost + 0.3
        elif isinstance(element, Property | Operation) and element.owner in (step.owner, step.target):
            # A verb such as "borrow" shows in `borrowedOn` or `borrow()` too. A flag says more than a link.
            says_more = isinstance(element, Property) and (element.type == BOOLEAN or element.target)
            yield inf if says_more else _UNKNOWN_VERB


def _is_agent(role: str) -> bool:
    words = words_of(role)
    return bool(words) and (
        words[-1] in ("by", "report") or words[-1].endswith(("er", "or", "ant", "boss", "head"))
    )
