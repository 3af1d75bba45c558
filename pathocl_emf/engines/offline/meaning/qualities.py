"""Adjectives and "is a": flags, enum literals, subclasses, roles, presence and uniqueness."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from pathocl_emf.engines.offline.english import syntax as s
from pathocl_emf.engines.offline.lexicon.senses import Literal, Name, Sense
from pathocl_emf.engines.offline.lexicon.thesaurus import KIND_WORDS
from pathocl_emf.engines.offline.meaning import expressions as t
from pathocl_emf.engines.offline.meaning.comparisons import overlap
from pathocl_emf.engines.offline.meaning.describing import restrictions
from pathocl_emf.engines.offline.meaning.discourse import Discourse, Terms, holds
from pathocl_emf.engines.offline.meaning.quantifiers import distributed
from pathocl_emf.engines.offline.meaning.reaching import closure, follow, is_recursive
from pathocl_emf.engines.offline.meaning.routes import Route, words_of
from pathocl_emf.model.elements import Class, Operation, Parameter, Property
from pathocl_emf.model.types import BOOLEAN, INTEGER, STRING, EnumType
from pathocl_emf.ocl.tree import Call, EnumLiteral, Expression, Navigation, OperationCall, Variable

_QUESTION = re.compile(r"(is|has|can|are|may)[A-Z_]")


@holds.register
def _quality(quality: s.Quality, subject: Expression, discourse: Discourse) -> Terms:
    name = quality.name
    for paid in discourse._replace(called=True).pay(
        discourse.call_cost(name) if is_participant(subject, discourse) else None
    ):
        if (
            discourse.operation
            and discourse.operation.result == BOOLEAN
            and _QUESTION.match(discourse.operation.name)
        ):
            yield Variable(BOOLEAN, "result"), paid._replace(outcome=True)
        else:
            yield t.TRUE, paid
    for sense in name.senses:
        for paid in discourse.pay(name.price(sense)):
            for formula, after in _by_sense(sense, subject, paid):
                yield t.negation(formula) if sense.negated else formula, after
    if t.class_of(subject) is None and isinstance(subject, Navigation) and subject == discourse.subject:
        # "Amounts over 100 must be approved" says it of what has the amount.
        for paid in discourse.pay(0.4):
            yield from _quality(quality, subject.source, paid)
    if t.class_of(subject) and len(name.lemmas) == 1 and name.text.endswith(("ed", "ing")):
        for paid in discourse.pay(0.8):
            yield from _in_words(s.Text(name.text.lower()), subject, {"status", "state"}, paid)


def is_participant(term: Expression, discourse: Discourse) -> bool:
    return term == discourse.this or term in discourse.parameters


def _by_sense(sense: Sense, subject: Expression, discourse: Discourse) -> Terms:
    element, kind = sense.element, t.class_of(subject)
    if isinstance(element, Literal):
        yield from _has_literal(element, subject, discourse)
    elif kind is None:
        return
    elif isinstance(element, Class):
        if element.name != kind and discourse.model.is_subclass(element.name, kind):
            yield t.is_kind(subject, element.name), discourse
    elif isinstance(element, Property):
        yield from _plays(element, sense.cost, subject, discourse)
        # A loose word does not say that a value is there: "overdrawn" is not "has a balance".
        amount = t.is_number(t.navigate(subject, element)) and not _timely(element)
        if element.type == BOOLEAN or sense.cost < (0.66 if amount else 1.05):
            for route in discourse.atlas.routes(kind, element.owner)[:3]:
                if not route.many and len(route.steps) <= (element.type == BOOLEAN):
                    yield from _has_property(subject, route, element, discourse)
    elif isinstance(element, Operation) and element is not discourse.operation:
        asks = element.result == BOOLEAN and element.callable and not element.parameters
        for paid in discourse.pay(0.4 if asks and discourse.model.is_subclass(kind, element.owner) else None):
            yield OperationCall(BOOLEAN, subject, element), paid


def _plays(role: Property, cost: float, subject: Expression, discourse: Discourse) -> Terms:
    """The subject is at the far end of a role: who "sells" is some auction's `seller`."""
    if role.target is None or not discourse.model.is_subclass(t.class_of(subject) or "", role.target):
        return
    back = discourse.model.opposite(role)
    if discourse.operation:
        # Of a parameter, "is enrolled" means among those of the receiver.
        own = subject != discourse.this and discourse.model.is_subclass(
            t.class_of(discourse.this) or "", role.owner
        )
        for paid in discourse.pay(0.2 if own else None):
            yield t.contains(t.navigate(discourse.this, role), subject), paid
    elif (
        back and not back.multiplicity.lower and 0 < cost < 1 and words_of(role.name) != words_of(role.target)
    ):
        for paid in discourse.pay(0.55):
            yield t.defined(follow(subject, Route((back,), 0), paid)[0]), paid


def _has_property(subject: Expression, route: Route, member: Property, discourse: Discourse) -> Terms:
    """A flag is set, or as in "is returned", there is a return date."""
    holder, given = follow(subject, route, discourse)
    value = t.navigate(holder, member)
    if member.type == BOOLEAN:
        for paid in discourse.pay(route.cost + 0.8 * len(route.steps)):
            yield t.conjunction(given, value), paid
    elif not member.multiplicity.lower or t.is_number(value):
        for paid in discourse.pay(
            route.cost + 0.45 + 0.35 * (not member.many and not discourse.atlas.may_lack(member))
        ):
            if not member.multiplicity.lower or not _timely(member):
                yield t.conjunction(given, presence(value, discourse)), paid


def _timely(member: Property) -> bool:
    return not {"date", "time", "at", "on", "day"}.isdisjoint(words_of(member.name))


def _has_literal(literal: Literal, subject: Expression, discourse: Discourse) -> Terms:
    value = EnumLiteral(EnumType(literal.enumeration), literal.name)
    kind = t.class_of(subject)
    if subject.type == value.type:
        yield t.compare("=", subject, value), discourse
    if kind is None:
        return
    routes = [Route((), 0), *(route for route in discourse.atlas.neighbours(kind) if not route.many)]
    for route in routes:
        for member in discourse.atlas.attributes((route.steps[0].target or "") if route.steps else kind):
            if member.type == value.type and not any(step.hidden for step in route.steps):
                holder, given = follow(subject, route, discourse)
                for paid in discourse.pay(0.7 * len(route.steps)):
                    yield t.conjunction(given, t.compare("=", t.navigate(holder, member), value)), paid


def _in_words(
    text: s.Text, subject: Expression, names: frozenset[str] | set[str], discourse: Discourse
) -> Terms:
    """A quality that the model keeps as a string, such as a status."""
    attributes = discourse.atlas.attributes(t.class_of(subject) or "")
    members = [a for a in attributes if a.type == STRING and not names.isdisjoint(words_of(a.name)[-1:])]
    if len(members) == 1:
        yield t.compare("=", t.navigate(subject, members[0]), t.text(text.value)), discourse


def presence(value: Expression, discourse: Discourse) -> Expression:
    """That there is one, as in "has a discount"."""
    if value.type == BOOLEAN:
        return value
    if (
        isinstance(value, Navigation)
        and not discourse.atlas.may_lack(value.property)
        and not _timely(value.property)
    ):
        if t.is_number(value) and (
            value.property.multiplicity.lower or words_of(value.property.name)[-1:] not in _LABELS
        ):
            return t.compare("<>" if discourse.denied else ">", value, t.number(0))
        if value.type == STRING and value.property.multiplicity.lower:
            return t.compare("<>", value, t.text(""))
    return t.defined(value)


_LABELS = (("identifier",), ("number",), ("code",))


@holds.register
def _is(predicate: s.Is, subject: Expression, discourse: Discourse) -> Terms:
    return distributed(predicate.complement, discourse, lambda part, at: _is_one(part, subject, at))


def _is_one(complement: s.Phrase, subject: Expression, discourse: Discourse) -> Terms:
    if isinstance(complement, s.Text) and t.class_of(subject):
        for paid in discourse.pay(0.3 if complement.evident else None):
            yield from _in_words(complement, subject, KIND_WORDS, paid)
        return
    if isinstance(complement, s.Noun):
        if complement.determiner in ("a", "bare") and complement.selector == "":
            yield from _classified(complement, subject, discourse)
        if complement.determiner in ("the", "bare") and complement.name.plural:
            complement = replace(complement, determiner="one of")
        elif complement.determiner == "the" and t.class_of(subject):
            # "its own prerequisite" is any one of them.
            for paid in discourse.pay(0.1):
                yield from holds(s.Compare("=", replace(complement, determiner="one of")), subject, paid)
        role = any(isinstance(sense.element, Property) for sense in complement.name.senses[:1])
        if complement.determiner in ("a", "bare") and not (
            (role and isinstance(subject, Navigation)) or complement.modifiers or complement.qualifiers
        ):
            discourse = discourse._replace(cost=discourse.cost + 0.6)
    yield from holds(s.Compare("=", complement), subject, discourse)


def _classified(noun: s.Noun, subject: Expression, discourse: Discourse) -> Terms:
    for test, narrowed, paid in _kinds(noun.name, subject, discourse):
        for rest, after in restrictions(noun, narrowed, None, paid._replace(in_subject=False)):
            yield t.conjunction(test, rest), after.back_in(discourse)


def _kinds(
    name: Name, subject: Expression, discourse: Discourse
) -> Iterator[tuple[Expression, Expression, Discourse]]:
    """That the subject is of a class, plays a role or has a quality; and the subject as that."""
    kind = t.class_of(subject)
    if name.wildcard and kind:
        yield t.TRUE, subject, discourse
    for sense in name.senses:
        element = sense.element
        for paid in discourse.pay(name.price(sense)):
            if isinstance(element, Class) and kind and discourse.model.is_subclass(kind, element.name):
                yield t.TRUE, subject, paid
            elif isinstance(element, Class) and kind and discourse.model.is_subclass(element.name, kind):
                yield t.is_kind(subject, element.name), t.cast(subject, element.name), paid
            elif isinstance(element, Parameter) and subject == Variable(element.type, element.name):
                yield t.TRUE, subject, paid
            elif isinstance(element, Property) and element.target and kind:
                back = discourse.model.opposite(element)
                for playing in paid.pay(
                    0.3 if back and discourse.model.is_subclass(kind, element.target) else None
                ):
                    others = follow(subject, Route((back or element,), 0), playing)[0]
                    yield t.defined(others), subject, playing
            elif isinstance(element, Literal) or (isinstance(element, Property) and element.type == BOOLEAN):
                for formula, after in _by_sense(sense, subject, paid):
                    yield t.negation(formula) if sense.negated else formula, subject, after


def other_than(subject: Expression, discourse: Discourse) -> Expression | None:
    """What "the same" and "different" compare the subject with."""
    if discourse.partner is not None:
        return discourse.partner
    variable = t.root(subject)
    if variable is None or variable in discourse.parameters:
        return None
    return t.substitute(subject, variable, t.twin(variable))


@holds.register
def _state(state: s.State, subject: Expression, discourse: Discourse) -> Terms:
    if state.within is not None:
        yield from _unique_within(state.within, subject, discourse)
    elif state.word == "unchanged":
        if discourse.operation and t.previous(subject) != subject:
            yield t.compare("=", subject, t.previous(subject)), discourse._replace(outcome=True)
    elif (formula := _in_state(state.word, subject, discourse)) is not None:
        yield formula, discourse


def _in_state(word: str, subject: Expression, discourse: Discourse) -> Expression | None:
    other = other_than(subject, discourse)
    match word:
        case "defined" | "undefined" if isinstance(subject, Navigation) or subject in discourse.parameters:
            return t.defined(subject) if word == "defined" else t.undefined(subject)
        case "empty" | "filled" if subject.type == STRING:
            empty = t.compare("=", subject, t.text(""))
            if isinstance(subject, Navigation) and discourse.atlas.may_lack(subject.property):
                empty = t.disjunction(t.undefined(subject), empty)
            return empty if word == "empty" else t.negation(empty)
        case "empty" | "filled" if (contents := _contents(subject, discourse)) is not None:
            return t.undefined(contents) if word == "empty" else t.defined(contents)
        case "unique" | "same" if other is not None and _alike(subject, other, discourse):
            return t.compare("<>" if word == "unique" else "=", subject, other)
        case "overlapping" if other is not None:
            return overlap(subject, other, discourse)
        case "true" | "false" if subject.type == BOOLEAN:
            return subject if word == "true" else t.negation(subject)
        case "even" | "odd" if subject.type == INTEGER:
            return t.compare(
                "=" if word == "even" else "<>", t.calculate("mod", subject, t.number(2)), t.number(0)
            )
        case "uppercase" | "lowercase" if subject.type == STRING:
            return t.compare("=", subject, Call(STRING, "String", f"to{word[:5].title()}Case", subject))
        case "cyclic" | "acyclic" | "reflexive":
            return _cycle(word, subject, discourse)
    return None


def _contents(subject: Expression, discourse: Discourse) -> Expression | None:
    """What something empty lacks: an optional value, or the one collection that an object holds."""
    kind = t.class_of(subject)
    if isinstance(subject, Navigation) and (
        kind is None or (subject == discourse.subject and not subject.property.multiplicity.lower)
    ):
        return subject
    groups = [p for p in discourse.model.properties(kind).values() if p.many] if kind else []
    owned = [p for p in groups if p.containment or ((back := discourse.model.opposite(p)) and not back.many)]
    held = groups if len(groups) == 1 else owned
    return t.navigate(subject, held[0]) if len(held) == 1 else None


def _alike(subject: Expression, other: Expression, discourse: Discourse) -> bool:
    first, second = t.class_of(subject), t.class_of(other)
    if first and second:
        return discourse.atlas.related(first, second) and (
            discourse.partner is not None or isinstance(subject, Navigation)
        )
    return subject.type == other.type or (t.is_number(subject) and t.is_number(other))


def _cycle(word: str, subject: Expression, discourse: Discourse) -> Expression | None:
    """The subject is a role that leads back to its own class, or a class that has one such association."""
    source = next((m.domain for m in discourse.mentions if m.term == subject and m.domain), subject)
    if isinstance(source, Navigation) and is_recursive(source.property, discourse):
        start, steps = source.source, [source.property]
    elif subject == discourse.this:
        start = subject
        steps = [
            p
            for p in discourse.model.properties(t.class_of(subject) or "").values()
            if is_recursive(p, discourse)
        ]
    else:
        return None
    if len({step.association for step in steps}) != 1:
        return None
    formula = t.contains(
        t.navigate(start, steps[0]) if word == "reflexive" else closure(start, steps[0]), start
    )
    return t.negation(formula) if word == "acyclic" else formula


def _unique_within(group: s.Phrase, subject: Expression, discourse: Discourse) -> Terms:
    holder, other = t.root(subject), other_than(subject, discourse)
    if not isinstance(group, s.Noun) or holder is None or other is None:
        return
    different = t.compare("<>", subject, other)
    for paid in discourse.pay(_own_class_cost(group.name, holder, discourse)):
        # "among all rooms of a hotel"
        inner = [m.object for m in group.modifiers if isinstance(m, s.Relate)] + [group.owner] * bool(
            group.owner
        )
        if len(inner) == 1 and inner[0] and len(group.modifiers) <= 1 and not group.qualifiers:
            yield from _unique_within(inner[0], subject, paid)
        elif not group.modifiers and not group.qualifiers:
            yield different, paid
    for same, after in holds(s.Relate(replace(group, determiner="same", owner=None)), holder, discourse):
        if t.twin(holder).name in t.free_variables(same):
            yield t.implication(same, different), after


def _own_class_cost(name: Name, term: Expression, discourse: Discourse) -> float | None:
    return name.cost_of(discourse.model.classes.get(t.class_of(term) or ""))
