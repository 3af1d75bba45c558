"""What a noun phrase stands for: the context object, something named before, or what a route leads to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from pathocl_emf.engines.offline.english import syntax as s
from pathocl_emf.engines.offline.english.building.nominal import wildcard
from pathocl_emf.engines.offline.lexicon.senses import Element, Name, Sense
from pathocl_emf.engines.offline.meaning import terms as t
from pathocl_emf.engines.offline.meaning.describing import Found, described
from pathocl_emf.engines.offline.meaning.reaching import Reached, kind_cost, reach
from pathocl_emf.engines.offline.meaning.scope import Binder, Link, Referent, Referents, Scope, holds, refer
from pathocl_emf.model.elements import Class, Operation, Parameter, Property
from pathocl_emf.ocl.tree import AllInstances, Expression, Navigation, OperationCall, Variable

_UNNAMED_CONTEXT = 0.3
_ALL_INSTANCES = 0.7
_AMOUNTS = frozenset({"amount", "quantity", "sum", "value", "money", "number", "argument"})


@refer.register
def _noun(noun: s.Noun, scope: Scope) -> Referents:
    if noun.determiner == "only":
        yield from _only(noun, scope)
        return
    if noun.determiner in ("same", "different"):
        for paid in scope.pay(0.3 if noun.determiner == "same" else None):
            yield from _noun(replace(noun, determiner="the"), paid)
        return
    for variant, paid in variants(noun, scope):
        if variant.owner is None:
            yield from _present(variant, paid)
            yield from _implied(variant, paid)
        yield from _anchored(variant, paid)


def variants(noun: s.Noun, scope: Scope) -> Iterator[tuple[s.Noun, Scope]]:
    """The noun, and where it names a quality ("adults", "women"), whatever has that quality."""
    yield noun, scope
    bearers = [name for sense in noun.name.senses for name in scope.atlas.bearers(sense.element)]
    senses = tuple(Sense(scope.model.classes[name], 0) for name in dict.fromkeys(bearers))
    for paid in scope.pay(0.2 if senses else None):
        name = replace(noun.name, senses=senses, floor=0)
        yield replace(noun, name=name, qualifiers=(*noun.qualifiers, noun.name)), paid


def from_object(noun: s.Noun, link: Link, scope: Scope) -> Referents:
    """The noun as reached from an object; all its other words restrict it."""
    for reached, paid in reach(link, noun.name, scope):
        yield from described(noun, Found(reached, link.term), paid)
    if noun.qualifiers and link.verb is None:
        # In "the controlling department" the first word says which route is meant.
        first, rest = noun.qualifiers[0], replace(noun, qualifiers=noun.qualifiers[1:])
        if first.senses and first.text.endswith(("ing", "ed")):
            hinted = link._replace(verb=first, passive=first.text.endswith("ing"))
            for reached, paid in reach(hinted, noun.name, scope):
                if _suits(first, reached, paid):
                    yield from described(rest, Found(reached, link.term), paid)
    yield from _queried(noun, link.term, scope)


def _suits(verb: Name, reached: Reached, scope: Scope) -> bool:
    names = {name for step in reached.steps for name in (step.name, step.opposite, step.association)}
    return any(sense.element.name in names for sense in verb.senses)


def _queried(noun: s.Noun, source: Expression, scope: Scope) -> Referents:
    """A noun that names an operation: its result, where the rule defines it, or else a call of it."""
    owner = t.class_of(source)
    for sense in noun.name.senses:
        query = sense.element
        if not (
            isinstance(query, Operation)
            and query.result
            and owner
            and scope.model.is_subclass(owner, query.owner)
        ):
            continue
        if query is scope.operation and source == scope.this:
            value: Expression = Variable(query.result, "result")
            for paid in scope._replace(called=True, outcome=True).pay(noun.name.price(sense) + 0.2):
                yield Referent(value, (Binder("all", value),)), paid
        elif query.callable and not query.parameters and not t.is_many(source):
            for paid in scope.pay(noun.name.price(sense) + 0.6):
                value = OperationCall(query.result, source, query)
                yield from described(noun, Found(Reached(value, t.TRUE, query), source), paid)


def _present(noun: s.Noun, scope: Scope) -> Referents:
    """The context object, a parameter, or something that the sentence has named."""
    pair = noun.selector == "pair" or (noun.bounds == (s.Bound("", s.Number(2)),) and scope.in_subject)
    if (noun.determiner in ("count", "one of") and not pair) or noun.selector in ("other", "first", "last"):
        return
    definite = noun.determiner == "the"
    if not scope.knows(scope.this) and not any(
        isinstance(m.domain, AllInstances) and t.class_of(m.term) == t.class_of(scope.this)
        for m in scope.mentions
    ):
        quantifier = "no" if noun.determiner == "no" else "all"
        plain = (
            _is_present(scope) and not noun.modifiers and not noun.name.plural and noun.determiner != "every"
        )
        awkward = 0.15 * definite * (not scope.operation) + 0.25 * (
            not (scope.in_subject or scope.operation or plain)
        )
        for paid in scope.pay(_plus(_fit(noun.name, scope.this, None, scope), awkward)):
            found = Found(Reached(scope.this, t.TRUE, None), quantifier=quantifier, paired=pair)
            yield from described(replace(noun, bounds=()), found, paid)
    if pair:
        return
    for term, cost in _known(noun, scope):
        for paid in scope.pay(cost):
            quantifier = "no" if noun.determiner == "no" else "all" if scope.in_subject else "some"
            yield from described(
                noun, Found(Reached(term, scope.given(term), None), quantifier=quantifier), paid
            )


def _known(noun: s.Noun, scope: Scope) -> Iterator[tuple[Expression, float | None]]:
    name = noun.name
    again = {"the": 0.0, "bare": 0.3, "a": 0.5, "every": 0.6, "any": 0.6}.get(noun.determiner)
    seen: list[Expression] = []
    for mention in reversed(scope.mentions if again is not None else ()):
        if mention.term not in seen and not name.wildcard:
            seen.append(mention.term)
            element = next((m.element for m in scope.mentions if m.term == mention.term), None)
            plural = 0.4 * (name.plural and mention.domain is None)
            yield mention.term, _plus(_fit(name, mention.term, element, scope), (again or 0) + plural)
    for parameter, variable in zip(
        scope.operation.parameters if scope.operation else (), scope.parameters, strict=True
    ):
        if variable not in seen:
            yield variable, _parameter_fit(name, parameter, variable, scope)


def _plus(cost: float | None, more: float) -> float | None:
    return None if cost is None else cost + more


def _fit(name: Name, term: Expression, element: Element | None, scope: Scope) -> float | None:
    """What it costs to call a term by this name, given the element by which it was introduced."""
    costs = [name.cost_of(element)] if element else []
    if (class_name := t.class_of(term)) is not None:
        if name.wildcard:
            return kind_cost(name, class_name, scope)
        for sense in name.senses:
            if isinstance(sense.element, Class) and scope.model.is_subclass(class_name, sense.element.name):
                # "the employee" is rather the one who was called that than her supervisor.
                costs.append(
                    name.price(sense)
                    + 0.3 * (sense.element.name != class_name)
                    + 0.25 * isinstance(element, Property)
                )
    return min((cost for cost in costs if cost is not None), default=None)


def _parameter_fit(name: Name, parameter: Parameter, variable: Variable, scope: Scope) -> float | None:
    costs = [name.cost_of(parameter), _fit(name, variable, None, scope)]
    if t.is_number(variable) and sum(map(t.is_number, scope.parameters)) == 1:
        costs += [_plus(scope.call_cost(name), 0.3), 0.4 if name.head in _AMOUNTS else None]
    return min((cost for cost in costs if cost is not None), default=None)


def _implied(noun: s.Noun, scope: Scope) -> Referents:
    """A noun without a possessor belongs to something in the conversation, or means all of its class."""
    # After "all X" of a whole class, some unnamed context object has no part to play.
    everywhere = any(isinstance(m.domain, AllInstances) for m in scope.mentions) and not _is_present(scope)
    for term, cost in salient(scope):
        if everywhere and term == scope.this:
            continue
        for paid in scope.pay(
            cost + 0.1 + 0.2 * (noun.determiner in ("a", "every", "no") and scope.in_subject)
        ):
            guard = (Binder("all", term, given=scope.given(term)),) if scope.given(term) != t.TRUE else ()
            for referent, after in from_object(noun, Link(term), paid):
                yield Referent(referent.term, guard + referent.binders), after
    for sense in noun.name.senses:
        if isinstance(sense.element, Class) and (noun.determiner != "the" or noun.name.plural):
            # Where nothing else is spoken of, the class of the context is the natural one to count.
            alone = not scope.mentions and sense.element.name == t.class_of(scope.this)
            cost = 0.25 if alone or noun.selector == "other" else _ALL_INSTANCES + 0.5 * bool(scope.mentions)
            for paid in scope.pay(noun.name.price(sense) + cost):
                reached = Reached(t.instances(sense.element.name), t.TRUE, sense.element)
                yield from described(noun, Found(reached), paid)


def _is_present(scope: Scope) -> bool:
    """Whether the sentence has spoken of the context object, if only by way of something that it has."""
    return bool(scope.operation) or any(t.root(m.domain or m.term) == scope.this for m in scope.mentions)


def salient(scope: Scope, *, possessive: bool = True) -> list[tuple[Expression, float]]:
    """The objects that "it" may mean, the subject first."""
    subject = scope.subject if scope.subject is None or t.class_of(scope.subject) else t.holder(scope.subject)
    ranked: list[tuple[Expression | None, float]] = [
        (subject, 0.15 * (possessive and isinstance(subject, Navigation)))
    ]
    ranked += [(scope.this, 0.1 if _is_present(scope) else _UNNAMED_CONTEXT)]
    ranked += [(mention.term, 0.2) for mention in reversed(scope.mentions)]
    ranked += [(parameter, 0.25) for parameter in scope.parameters]
    found: list[tuple[Expression, float]] = []
    for term, cost in ranked:
        if term is not None and t.class_of(term) and not t.is_many(term) and all(term != f for f, _ in found):
            found.append((term, cost))
    return found[:4]


def _anchored(noun: s.Noun, scope: Scope) -> Referents:
    """Reach the noun from its possessor, or from the object of one of its modifiers."""
    for anchor, how, rest, cost in _anchors(noun, scope):
        for paid in scope.pay(cost):
            for referent, named in refer(anchor, paid):
                if t.class_of(referent.term) is None:
                    continue
                for inner, after in from_object(rest, how._replace(term=referent.term), named):
                    whole = Referent(inner.term, referent.binders + inner.binders)
                    yield whole, after._replace(owner=referent.term)


def _anchors(noun: s.Noun, scope: Scope) -> Iterator[tuple[s.Phrase, Link, s.Noun, float]]:
    plain = Link(scope.this)
    if noun.owner is not None:
        yield noun.owner, plain, replace(noun, owner=None), 0
        return
    for place, modifier in enumerate(noun.modifiers):
        rest = replace(noun, modifiers=noun.modifiers[:place] + noun.modifiers[place + 1 :])
        if isinstance(modifier, s.Inverse):
            yield (
                modifier.subject,
                Link(scope.this, modifier.verb, modifier.preposition, modifier.passive),
                rest,
                0,
            )
        elif isinstance(modifier, s.Relate) and _can_anchor(modifier):
            cost = 0.0 if modifier.preposition == "of" or noun.determiner in ("the", "count") else 0.1
            yield modifier.object, Link(scope.this, modifier.verb, passive=not modifier.passive), rest, cost
    if noun.qualifiers and noun.qualifiers[-1].senses:
        # A compound: in "every order total" the determiner is the order's.
        determiner = noun.determiner if noun.determiner in ("every", "no", "a", "any", "the") else "bare"
        if noun.name.plural and determiner == "the":
            determiner = "bare"
        owner = s.Noun(noun.qualifiers[-1], determiner, qualifiers=noun.qualifiers[:-1])
        rest = replace(noun, qualifiers=(), determiner="count" if noun.bounds else "the")
        yield owner, plain, rest, 0.05


def _can_anchor(modifier: s.Relate) -> bool:
    anchor = modifier.object
    if not isinstance(anchor, s.Noun):
        return isinstance(anchor, s.Pronoun)
    having = modifier.verb is None and modifier.preposition in ("", "with")
    return not having and anchor.determiner not in ("only", "different")


def _only(noun: s.Noun, scope: Scope) -> Referents:
    """ "Only adults": whatever the rest is true of must be an adult."""
    demand = s.Is(replace(noun, determiner="a" if noun.owner is None else "the"))
    general = s.Noun(replace(wildcard("something", "").name, lemmas=("anything",)), "every")
    for referent, named in _noun(general, scope):
        for formula, after in holds(demand, referent.term, named._replace(subject=referent.term)):
            *outer, last = referent.binders
            if formula != t.TRUE:
                binder = last._replace(quantifier="only", restriction=formula)
                yield Referent(referent.term, (*outer, binder)), after.back_in(scope)


@refer.register
def _pronoun(pronoun: s.Pronoun, scope: Scope) -> Referents:
    for term, cost in _antecedents(pronoun, scope):
        for paid in scope.pay(cost):
            speaks_of_result = pronoun.word == "result"
            after = paid._replace(called=True, outcome=True) if speaks_of_result else paid
            named = after if after.knows(term) or pronoun.word == "you" else after.mention(term)
            yield Referent(term, (Binder("all", term, given=scope.given(term)),)), named


def _antecedents(pronoun: s.Pronoun, scope: Scope) -> Iterator[tuple[Expression, float]]:
    match pronoun.word:
        case "that owner" if scope.owner is not None:
            yield scope.owner, 0
        case "result" if scope.operation and scope.operation.result:
            yield Variable(scope.operation.result, "result"), 0
        case "argument" if len(scope.parameters) == 1:
            yield scope.parameters[0], 0
        case "all of them" if scope.compared is not None:
            yield scope.compared, 0
        case "you":
            yield (
                scope.this,
                0
                if scope.operation
                else 0.2 + 0.4 * (not scope.atlas.is_person(t.class_of(scope.this) or "")),
            )
        case "itself" if scope.subject is not None:
            yield from salient(scope)[:1]
        case "each other" if scope.partner is not None:
            yield scope.partner, 0
        case "each other" if scope.subject is not None and (variable := t.root(scope.subject)):
            yield t.substitute(scope.subject, variable, t.twin(variable)), 0
        case "it" | "they":
            named = scope.knows(scope.this) or bool(scope.operation)
            candidates = salient(scope, possessive=pronoun.possessive)
            yield from (c for c in candidates if c[0] != scope.this or named or len(candidates) == 1)
            values = (m.term for m in reversed(scope.mentions) if t.class_of(m.term) is None)
            if not pronoun.possessive and (value := next(values, None)):
                yield value, 0.05
