"""Comparisons, identity, and changes of a value."""

from __future__ import annotations

from dataclasses import replace

from pathocl_emf.engines.offline.english import syntax as s
from pathocl_emf.engines.offline.english.building.scales import LIMIT, mirrored
from pathocl_emf.engines.offline.meaning import expressions as t
from pathocl_emf.engines.offline.meaning.discourse import Discourse, Referent, Terms, holds, refer
from pathocl_emf.engines.offline.meaning.measures import comparable, counterparts, measures, named_measures
from pathocl_emf.engines.offline.meaning.quantifiers import distributed, quantified
from pathocl_emf.engines.offline.meaning.routes import is_time, words_of
from pathocl_emf.model.elements import Property
from pathocl_emf.model.types import BOOLEAN, INTEGER, STRING, EnumType
from pathocl_emf.ocl.tree import Call, EnumLiteral, Expression, Navigation, Variable

_LOWS, _HIGHS = frozenset({"minimum", "lower", "low"}), frozenset({"maximum", "upper", "high"})
_CAPACITIES = frozenset({"maximum", "capacity", "limit"})


@holds.register
def _compare(comparison: s.Compare, subject: Expression, discourse: Discourse) -> Terms:
    if comparison.summed:
        return
    standard = comparison.standard
    if isinstance(standard, s.Coordination):
        # What differs from "A or B" differs from both.
        both = comparison.operator == "<>" and standard.connective == "or"
        parts = replace(standard, connective="and") if both else standard
        yield from distributed(
            parts, discourse, lambda part, at: _compare(replace(comparison, standard=part), subject, at)
        )
    elif comparison.operator in ("during", "overlaps"):
        yield from _periods(comparison, subject, discourse)
    elif (call := discourse.call_cost(comparison.dimension)) is not None:
        # "may not withdraw more than ...": the verb is the call, and its amount the parameter.
        amounts = [parameter for parameter in discourse.parameters if t.is_number(parameter)]
        for paid in discourse._replace(called=True).pay(call if len(amounts) == 1 else None):
            yield from _against(amounts[0], replace(comparison, dimension=None), paid)
    else:
        if (
            t.class_of(subject)
            and comparison.operator in ("=", "<>")
            and comparison == s.Compare(comparison.operator, standard)
        ):
            yield from _against(subject, comparison, discourse)
        if (
            _is_capacity(standard)
            and isinstance(standard, s.Noun)
            and comparison == s.Compare(comparison.operator, standard)
        ):
            # "exceeds its capacity" counts what it holds.
            for paid in discourse.pay(0.2):
                yield from _full(s.Full(standard.name, comparison.operator), subject, paid)
        for value, paid in measures(subject, comparison, discourse):
            for formula, after in _against(value.term, comparison, paid):
                yield from quantified(value.binders, formula, after)


def _is_capacity(phrase: s.Phrase) -> bool:
    if not isinstance(phrase, s.Noun) or phrase.modifiers or phrase.qualifiers:
        return False
    return isinstance(phrase.owner, s.Pronoun | None) and not _CAPACITIES.isdisjoint(phrase.name.lemmas)


def _against(left: Expression, comparison: s.Compare, discourse: Discourse) -> Terms:
    operator = comparison.operator
    if comparison.dimension and comparison.dimension.head in ("old", "young", "new") and _is_time(left):
        operator = mirrored(operator)
    for right, after in counterparts(left, comparison.standard, discourse):
        if left == right.term:
            continue
        if operator == "=" and t.class_of(left) and right.binders and right.binders[-1].quantifier == "all":
            # One object is not all the members of a group, but one of them.
            *outer, last = right.binders
            right = Referent(
                right.term, (*outer, last._replace(quantifier="some") if last.variable else last)
            )
        if comparison.margin is not None:
            formulas = _by_margin(operator, left, right.term, comparison.margin, after)
        else:
            formulas = _plainly(operator, left, right.term, after)
        for formula, paid in formulas:
            yield from quantified(right.binders, formula, paid)


def _is_time(term: Expression) -> bool:
    return isinstance(term, Navigation) and is_time(term.property)


def _plainly(operator: str, left: Expression, right: Expression, discourse: Discourse) -> Terms:
    if operator == "mod":
        if left.type == right.type == INTEGER:
            yield t.compare("=", t.calculate("mod", left, right), t.number(0)), discourse
    elif operator.isalpha():
        if left.type == STRING:
            index = Call(INTEGER, "String", "indexOf", left, (right,))
            if operator == "endsWith":
                yield Call(BOOLEAN, "String", operator, left, (right,)), discourse
            else:
                first = operator == "startsWith"
                yield t.compare("=" if first else ">", index, t.number(int(first))), discourse
    elif operator in ("=", "<>") or t.is_ordered(left) or (left.type == STRING and _is_time(left)):
        yield t.compare(operator, left, right), discourse
    elif isinstance(right, EnumLiteral) and isinstance(right.type, EnumType):
        # Literals have no order in OCL, but "at least silver" means the declared one.
        literals = discourse.model.enums[right.type.name].literals
        place = literals.index(right.literal)
        chosen = {
            "<": literals[:place],
            "<=": literals[: place + 1],
            ">": literals[place + 1 :],
            ">=": literals[place:],
        }
        for paid in discourse.pay(0.5):
            yield (
                t.disjunction(*(t.compare("=", left, EnumLiteral(right.type, x)) for x in chosen[operator])),
                paid,
            )


def _by_margin(
    operator: str, left: Expression, right: Expression, margin: s.Bound, discourse: Discourse
) -> Terms:
    if not (t.is_number(left) and t.is_number(right)):
        return
    difference = t.calculate("-", *((left, right) if operator == ">" else (right, left)))
    if isinstance(margin.standard, s.Number) and margin.standard.percent:
        share = t.calculate("*", right, t.number(margin.standard.value / 100))
        yield t.compare(margin.operator, difference, share), discourse
        return
    for amount, after in counterparts(difference, margin.standard, discourse):
        yield from quantified(amount.binders, t.compare(margin.operator, difference, amount.term), after)


def period_of(term: Expression, discourse: Discourse) -> tuple[Expression, Expression] | None:
    """When something starts and ends. A moment does both at once."""
    class_name = t.class_of(term)
    if class_name is None:
        return (term, term) if _is_time(term) else None
    times = [member for member in discourse.atlas.attributes(class_name) if is_time(member)]
    members = discourse.atlas.period(class_name) or (times * 2 if len(times) == 1 else None)
    return (t.navigate(term, members[0]), t.navigate(term, members[1])) if members else None


def _range_of(term: Expression, discourse: Discourse) -> tuple[Expression, Expression] | None:
    """The limits of something like a salary band."""
    attributes = discourse.atlas.attributes(kind) if (kind := t.class_of(term)) else []
    low, high = ([a for a in attributes if not ends.isdisjoint(words_of(a.name))] for ends in (_LOWS, _HIGHS))
    return (t.navigate(term, low[0]), t.navigate(term, high[0])) if len(low) == len(high) == 1 else None


def overlap(first: Expression, second: Expression, discourse: Discourse) -> Expression | None:
    one, other = period_of(first, discourse), period_of(second, discourse)
    if one is None or other is None or not comparable(one[0], other[0], discourse):
        return None
    if one[0] == one[1] and other[0] == other[1]:
        return t.compare("=", one[0], other[0])
    # As a negated disjunction, which reads best where it is denied: one ends before the other starts.
    apart = t.disjunction(t.compare("<=", one[1], other[0]), t.compare("<=", other[1], one[0]))
    return t.denial(apart)


def _periods(comparison: s.Compare, subject: Expression, discourse: Discourse) -> Terms:
    inner: list[tuple[Referent, Discourse]] = [(Referent(subject), discourse)]
    if comparison.dimension is not None:
        named = list(measures(subject, replace(comparison, temporal=True), discourse))
        known = any(sense.cost < 0.6 for sense in comparison.dimension.senses)
        inner = named if known else [(Referent(subject), paid) for paid in discourse.pay(0.2)]
    for value, paid in inner:
        for other, after in refer(comparison.standard, paid._replace(in_subject=False)):
            formula = _timing(comparison.operator, value.term, other.term, after)
            if formula is not None and value.term != other.term:
                yield from quantified(value.binders + other.binders, formula, after.back_in(discourse))


def _timing(operator: str, first: Expression, second: Expression, discourse: Discourse) -> Expression | None:
    if operator == "overlaps":
        return overlap(first, second, discourse)
    inner, outer = period_of(first, discourse), period_of(second, discourse)
    if t.is_number(first) and not _is_time(first):
        inner, outer = (first, first), _range_of(second, discourse)
    if (
        inner is None
        or outer is None
        or outer[0] == outer[1]
        or not comparable(inner[0], outer[0], discourse)
    ):
        return None
    return t.conjunction(t.compare(">=", inner[0], outer[0]), t.compare("<=", inner[1], outer[1]))


@holds.register
def _change(change: s.Change, subject: Expression, discourse: Discourse) -> Terms:
    if discourse.operation is None or not t.is_number(subject) or t.previous(subject) == subject:
        return
    before, discourse = t.previous(subject), discourse._replace(outcome=True)
    if change.amount is None:
        yield t.compare(">" if change.operator == "+" else "<", subject, before), discourse
        return
    for amount, after in counterparts(subject, change.amount, discourse):
        for paid in after.pay(
            None if amount.term == subject else 0.2 * (not isinstance(amount.term, Variable))
        ):
            formula = t.compare("=", subject, t.calculate(change.operator, before, amount.term))
            yield from quantified(amount.binders, formula, paid)


@holds.register
def _full(predicate: s.Full, subject: Expression, discourse: Discourse) -> Terms:
    if (class_name := t.class_of(subject)) is None:
        return
    groups = [p for p in discourse.model.properties(class_name).values() if p.many and p.target]
    name = predicate.places
    for limit, paid in named_measures(subject, name or LIMIT, discourse):
        if limit.term.type != INTEGER or not isinstance(limit.term, Navigation):
            continue
        fits = [(_occupancy_cost(group, limit.term.property, discourse), group) for group in groups]
        for cost, group in fits:
            for after in paid.pay(cost if sum(other <= cost for other, _ in fits) == 1 else None):
                formula = t.compare(predicate.operator, t.size(t.navigate(subject, group)), limit.term)
                yield from quantified(limit.binders, formula, after)


def _occupancy_cost(group: Property, limit: Property, discourse: Discourse) -> float:
    """How unlikely it is that a collection is what fills up the capacity."""
    words = {*words_of(group.name), *words_of(group.target or "")}
    if not words.isdisjoint(words_of(limit.name)):
        return 0
    added = any(t.class_of(parameter) == group.target for parameter in discourse.parameters)
    plain = len(words_of(group.name)) == 1
    return (0.1 if added else 0.3) + 0.05 * (not plain)
