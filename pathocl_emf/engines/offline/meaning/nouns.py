"""What a noun phrase stands for: the context object, something named before, or what a route leads to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from pathocl_emf.engines.offline.english import syntax as s
from pathocl_emf.engines.offline.english.building.nominal import wildcard
from pathocl_emf.engines.offline.lexicon.senses import Element, Name, Sense
from pathocl_emf.engines.offline.meaning import expressions as t
from pathocl_emf.engines.offline.meaning.describing import Found, described
from pathocl_emf.engines.offline.meaning.discourse import (
    Binder,
    Discourse,
    Link,
    Referent,
    Referents,
    holds,
    refer,
)
from pathocl_emf.engines.offline.meaning.reaching import Reached, kind_cost, reach
from pathocl_emf.model.elements import Class, Operation, Parameter, Property
from pathocl_emf.ocl.tree import AllInstances, Expression, Navigation, OperationCall, Variable

_UNNAMED_CONTEXT = 0.3
_ALL_INSTANCES = 0.7
_AMOUNTS = frozenset({"amount", "quantity", "sum", "value", "money", "number", "argument"})


@refer.register
def _noun(noun: s.Noun, discourse: Discourse) -> Referents:
    if noun.determiner == "only":
        yield from _only(noun, discourse)
        return
    if noun.determiner in ("same", "different"):
        for paid in discourse.pay(0.3 if noun.determiner == "same" else None):
            yield from _noun(replace(noun, determiner="the"), paid)
        return
    for variant, paid in variants(noun, discourse):
        if variant.owner is None:
            yield from _present(variant, paid)
            yield from _implied(variant, paid)
        yield from _anchored(variant, paid)


def variants(noun: s.Noun, discourse: Discourse) -> Iterator[tuple[s.Noun, Discourse]]:
    """The noun, and where it names a quality ("adults", "women"), whatever has that quality."""
    yield noun, discourse
    bearers = [name for sense in noun.name.senses for name in discourse.atlas.bearers(sense.element)]
    senses = tuple(Sense(discourse.model.classes[name], 0) for name in dict.fromkeys(bearers))
    for paid in discourse.pay(0.2 if senses else None):
        name = replace(noun.name, senses=senses, floor=0)
        yield replace(noun, name=name, qualifiers=(*noun.qualifiers, noun.name)), paid


def from_object(noun: s.Noun, link: Link, discourse: Discourse) -> Referents:
    """The noun as reached from an object; all its other words restrict it."""
    for reached, paid in reach(link, noun.name, discourse):
        yield from described(noun, Found(reached, link.term), paid)
    if noun.qualifiers and link.verb is None:
        # In "the controlling department" the first word says which route is meant.
        first, rest = noun.qualifiers[0], replace(noun, qualifiers=noun.qualifiers[1:])
        if first.senses and first.text.endswith(("ing", "ed")):
            hinted = link._replace(verb=first, passive=first.text.endswith("ing"))
            for reached, paid in reach(hinted, noun.name, discourse):
                if _suits(first, reached, paid):
                    yield from described(rest, Found(reached, link.term), paid)
    yield from _queried(noun, link.term, discourse)


def _suits(verb: Name, reached: Reached, discourse: Discourse) -> bool:
    names = {name for step in reached.steps for name in (step.name, step.opposite, step.association)}
    return any(sense.element.name in names for sense in verb.senses)


def _queried(noun: s.Noun, source: Expression, discourse: Discourse) -> Referents:
    """A noun that names an operation: its result, where the rule defines it, or else a call of it."""
    owner = t.class_of(source)
    for sense in noun.name.senses:
        query = sense.element
        if not (
            isinstance(query, Operation)
            and query.result
            and owner
            and discourse.model.is_subclass(owner, query.owner)
        ):
            continue
        if query is discourse.operation and source == discourse.this:
            value: Expression = Variable(query.result, "result")
            for paid in discourse._replace(called=True, outcome=True).pay(noun.name.price(sense) + 0.2):
                yield Referent(value, (Binder("all", value),)), paid
        elif query.callable and not query.parameters and not t.is_many(source):
            for paid in discourse.pay(noun.name.price(sense) + 0.6):
                value = OperationCall(query.result, source, query)
                yield from described(noun, Found(Reached(value, t.TRUE, query), source), paid)


def _present(noun: s.Noun, discourse: Discourse) -> Referents:
    """The context object, a parameter, or something that the sentence has named."""
    pair = noun.selector == "pair" or (noun.bounds == (s.Bound("", s.Number(2)),) and discourse.in_subject)
    if (noun.determiner in ("count", "one of") and not pair) or noun.selector == "other":
        return
    definite = noun.determiner == "the"
    if not discourse.knows(discourse.this) and not any(
        isinstance(m.domain, AllInstances) and t.class_of(m.term) == t.class_of(discourse.this)
        for m in discourse.mentions
    ):
        quantifier = "no" if noun.determiner == "no" else "all"
        plain = (
            _is_present(discourse)
            and not noun.modifiers
            and not noun.name.plural
            and noun.determiner != "every"
        )
        awkward = 0.15 * definite * (not discourse.operation) + 0.25 * (
            not (discourse.in_subject or discourse.operation or plain)
        )
        for paid in discourse.pay(_plus(_fit(noun.name, discourse.this, None, discourse), awkward)):
            found = Found(Reached(discourse.this, t.TRUE, None), quantifier=quantifier, paired=pair)
            yield from described(replace(noun, bounds=()), found, paid)
    if pair:
        return
    for term, cost in _known(noun, discourse):
        for paid in discourse.pay(cost):
            quantifier = "no" if noun.determiner == "no" else "all" if discourse.in_subject else "some"
            yield from described(
                noun, Found(Reached(term, discourse.given(term), None), quantifier=quantifier), paid
            )


def _known(noun: s.Noun, discourse: Discourse) -> Iterator[tuple[Expression, float | None]]:
    name = noun.name
    again = {"the": 0.0, "bare": 0.3, "a": 0.5, "every": 0.6, "any": 0.6}.get(noun.determiner)
    seen: list[Expression] = []
    for mention in reversed(discourse.mentions if again is not None else ()):
        if mention.term not in seen and not name.wildcard:
            seen.append(mention.term)
            element = next((m.element for m in discourse.mentions if m.term == mention.term), None)
            plural = 0.4 * (name.plural and mention.domain is None)
            yield mention.term, _plus(_fit(name, mention.term, element, discourse), (again or 0) + plural)
    for parameter, variable in zip(
        discourse.operation.parameters if discourse.operation else (), discourse.parameters, strict=True
    ):
        if variable not in seen:
            yield variable, _parameter_fit(name, parameter, variable, discourse)


def _plus(cost: float | None, more: float) -> float | None:
    return None if cost is None else cost + more


def _fit(name: Name, term: Expression, element: Element | None, discourse: Discourse) -> float | None:
    """What it costs to call a term by this name, given the element by which it was introduced."""
    costs = [name.cost_of(element)] if element else []
    if (class_name := t.class_of(term)) is not None:
        if name.wildcard:
            return kind_cost(name, class_name, discourse)
        for sense in name.senses:
            if isinstance(sense.element, Class) and discourse.model.is_subclass(
                class_name, sense.element.name
            ):
                # "the employee" is rather the one who was called that than her supervisor.
                costs.append(
                    name.price(sense)
                    + 0.3 * (sense.element.name != class_name)
                    + 0.25 * isinstance(element, Property)
                )
    return min((cost for cost in costs if cost is not None), default=None)


def _parameter_fit(
    name: Name, parameter: Parameter, variable: Variable, discourse: Discourse
) -> float | None:
    costs = [name.cost_of(parameter), _fit(name, variable, None, discourse)]
    if t.is_number(variable) and sum(map(t.is_number, discourse.parameters)) == 1:
        costs += [_plus(discourse.call_cost(name), 0.3), 0.4 if name.head in _AMOUNTS else None]
    return min((cost for cost in costs if cost is not None), default=None)


def _implied(noun: s.Noun, discourse: Discourse) -> Referents:
    """A noun without a possessor belongs to something in the conversation, or means all of its class."""
    # After "all X" of a whole class, some unnamed context object has no part to play.
    everywhere = any(isinstance(m.domain, AllInstances) for m in discourse.mentions) and not _is_present(
        discourse
    )
    for term, cost in salient(discourse):
        if everywhere and term == discourse.this:
            continue
        for paid in discourse.pay(
            cost + 0.1 + 0.2 * (noun.determiner in ("a", "every", "no") and discourse.in_subject)
        ):
            guard = (
                (Binder("all", term, given=discourse.given(term)),) if discourse.given(term) != t.TRUE else ()
            )
            for referent, after in from_object(noun, Link(term), paid):
                yield Referent(referent.term, guard + referent.binders), after
    for sense in noun.name.senses:
        if isinstance(sense.element, Class) and (noun.determiner != "the" or noun.name.plural):
            # Where nothing else is spoken of, the class of the context is the natural one to count.
            alone = not discourse.mentions and sense.element.name == t.class_of(discourse.this)
            cost = (
                0.25 if alone or noun.selector == "other" else _ALL_INSTANCES + 0.5 * bool(discourse.mentions)
            )
            for paid in discourse.pay(noun.name.price(sense) + cost):
                reached = Reached(t.instances(sense.element.name), t.TRUE, sense.element)
                yield from described(noun, Found(reached), paid)


def _is_present(discourse: Discourse) -> bool:
    """Whether the sentence has spoken of the context object, if only by way of something that it has."""
    return bool(discourse.operation) or any(
        t.root(m.domain or m.term) == discourse.this for m in discourse.mentions
    )


def salient(discourse: Discourse, *, possessive: bool = True) -> list[tuple[Expression, float]]:
    """The objects that "it" may mean, the subject first."""
    subject = (
        discourse.subject
        if discourse.subject is None or t.class_of(discourse.subject)
        else t.holder(discourse.subject)
    )
    ranked: list[tuple[Expression | None, float]] = [
        (subject, 0.15 * (possessive and isinstance(subject, Navigation)))
    ]
    ranked += [(discourse.this, 0.1 if _is_present(discourse) else _UNNAMED_CONTEXT)]
    ranked += [(mention.term, 0.2) for mention in reversed(discourse.mentions)]
    ranked += [(parameter, 0.25) for parameter in discourse.parameters]
    found: list[tuple[Expression, float]] = []
    for term, cost in ranked:
        if term is not None and t.class_of(term) and not t.is_many(term) and all(term != f for f, _ in found):
            found.append((term, cost))
    return found[:4]


def _anchored(noun: s.Noun, discourse: Discourse) -> Referents:
    """Reach the noun from its possessor, or from the object of one of its modifiers."""
    for anchor, how, rest, cost in _anchors(noun, discourse):
        for paid in discourse.pay(cost):
            for referent, named in refer(anchor, paid):
                if t.class_of(referent.term) is None:
                    continue
                for inner, after in from_object(rest, how._replace(term=referent.term), named):
                    whole = Referent(inner.term, referent.binders + inner.binders)
                    yield whole, after._replace(owner=referent.term)


def _anchors(noun: s.Noun, discourse: Discourse) -> Iterator[tuple[s.Phrase, Link, s.Noun, float]]:
    plain = Link(discourse.this)
    if noun.owner is not None:
        yield noun.owner, plain, replace(noun, owner=None), 0
        return
    for place, modifier in enumerate(noun.modifiers):
        rest = replace(noun, modifiers=noun.modifiers[:place] + noun.modifiers[place + 1 :])
        if isinstance(modifier, s.Inverse):
            yield (
                modifier.subject,
                Link(discourse.this, modifier.verb, modifier.preposition, modifier.passive),
                rest,
                0,
            )
        elif isinstance(modifier, s.Relate) and _can_anchor(modifier):
            cost = 0.0 if modifier.preposition == "of" or noun.determiner in ("the", "count") else 0.1
            yield (
                modifier.object,
                Link(discourse.this, modifier.verb, passive=not modifier.passive),
                rest,
                cost,
            )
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


def _only(noun: s.Noun, discourse: Discourse) -> Referents:
    """ "Only adults": whatever the rest is true of must be an adult."""
    demand = s.Is(replace(noun, determiner="a" if noun.owner is None else "the"))
    general = s.Noun(replace(wildcard("something", "").name, lemmas=("anything",)), "every")
    for referent, named in _noun(general, discourse):
        for formula, after in holds(demand, referent.term, named._replace(subject=referent.term)):
            *outer, last = referent.binders
            if formula != t.TRUE:
                binder = last._replace(quantifier="only", restriction=formula)
                yield Referent(referent.term, (*outer, binder)), after.back_in(discourse)


@refer.register
def _pronoun(pronoun: s.Pronoun, discourse: Discourse) -> Referents:
    for term, cost in _antecedents(pronoun, discourse):
        for paid in discourse.pay(cost):
            speaks_of_result = pronoun.word == "result"
            after = paid._replace(called=True, outcome=True) if speaks_of_result else paid
            named = after if after.knows(term) or pronoun.word == "you" else after.mention(term)
            yield Referent(term, (Binder("all", term, given=discourse.given(term)),)), named


def _antecedents(pronoun: s.Pronoun, discourse: Discourse) -> Iterator[tuple[Expression, float]]:
    match pronoun.word:
        case "that owner" if discourse.owner is not None:
            yield discourse.owner, 0
        case "result" if discourse.operation and discourse.operation.result:
            yield Variable(discourse.operation.result, "result"), 0
        case "argument" if len(discourse.parameters) == 1:
            yield discourse.parameters[0], 0
        case "you":
            yield (
                discourse.this,
                0
                if discourse.operation
                else 0.2 + 0.4 * (not discourse.atlas.is_person(t.class_of(discourse.this) or "")),
            )
        case "itself" if discourse.subject is not None:
            yield from salient(discourse)[:1]
        case "each other" if discourse.partner is not None:
            yield discourse.partner, 0
        case "each other" if discourse.subject is not None and (variable := t.root(discourse.subject)):
            yield t.substitute(discourse.subject, variable, t.twin(variable)), 0
        case "it" | "they":
            named = discourse.knows(discourse.this) or bool(discourse.operation)
            candidates = salient(discourse, possessive=pronoun.possessive)
            yield from (c for c in candidates if c[0] != discourse.this or named or len(candidates) == 1)
            values = (m.term for m in reversed(discourse.mentions) if t.class_of(m.term) is None)
            if not pronoun.possessive and (value := next(values, None)):
                yield value, 0.05
