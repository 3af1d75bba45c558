"""Apply a noun's determiner, adjectives and modifiers to what its head was found to mean."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pathocl_emf.engines.offline.english import syntax as s
from pathocl_emf.engines.offline.lexicon.senses import Name
from pathocl_emf.engines.offline.meaning import expressions as t
from pathocl_emf.engines.offline.meaning.discourse import Binder, Discourse, Referent, Referents, Terms, holds
from pathocl_emf.engines.offline.meaning.measures import counterparts
from pathocl_emf.engines.offline.meaning.quantifiers import tally, total
from pathocl_emf.engines.offline.meaning.reaching import Reached
from pathocl_emf.engines.offline.meaning.routes import words_of
from pathocl_emf.english import split_identifier
from pathocl_emf.model.elements import Class, Property
from pathocl_emf.model.types import INTEGER
from pathocl_emf.ocl.tree import Expression

_COUNTERS = frozenset({"no", "number", "count", "maximum", "minimum"})


class Found(NamedTuple):
    reached: Reached
    origin: Expression | None = None
    # Set where the way in which it was found overrules the determiner.
    quantifier: str = ""
    paired: bool = False


def described(noun: s.Noun, found: Found, discourse: Discourse) -> Referents:
    for referent, bound in _bound(noun, found, discourse):
        *outer, last = referent.binders
        partner = _rival(referent.term, discourse) if noun.selector == "other" else discourse.partner
        if partner is None and not (discourse.in_subject or noun.bounds or noun.selector):
            partner = discourse.subject if discourse.subject and t.class_of(discourse.subject) else None
        if noun.selector == "other" and partner is None:
            continue
        # What describes the object of "must have" is demanded; what describes a subject is a condition.
        demanded = (
            discourse.positive
            and not discourse.in_subject
            and last.quantifier == "some"
            and last.variable is None
        )
        inside = bound._replace(positive=demanded, denied=False, in_subject=False, partner=partner, spread="")
        for restriction, after in restrictions(noun, referent.term, found, inside):
            if partner is not None and noun.selector == "other":
                restriction = t.conjunction(t.compare("<>", referent.term, partner), restriction)
            if restriction != t.FALSE and (
                restriction == t.TRUE or not _is_counter(noun, found.reached.attribute)
            ):
                whole = Referent(referent.term, (*outer, last._replace(restriction=restriction)))
                yield from _counted(noun, whole, after.back_in(discourse))


def _is_counter(noun: s.Noun, attribute: Property | None) -> bool:
    """Whether a noun such as "guests" is read as `numberOfGuests`, which knows nothing about each guest."""
    words = set(words_of(attribute.name)) if attribute and attribute.type == INTEGER else set()
    return (
        len(words) > 1 and not _COUNTERS.isdisjoint(words - set(noun.name.lemmas)) and noun.name.head in words
    )


def _rival(term: Expression, discourse: Discourse) -> Expression | None:
    """What "another" is other than."""
    kind = t.class_of(term) or ""
    others = (m.term for m in reversed(discourse.mentions))
    return next(
        (o for o in others if kind and (c := t.class_of(o)) and discourse.atlas.related(c, kind)), None
    )


def _is_collective(role: Property, name: Name) -> bool:
    """Whether a singular such as "staff" or "menu" names all the objects together."""
    last = split_identifier(role.name)[-1:]
    return (
        role.many
        and last == words_of(role.name)[-1:] != words_of(role.target or "")[-1:]
        and name.head in "".join(last)
    )


def _quantifier(noun: s.Noun, discourse: Discourse, *, many: bool) -> str:
    match noun.determiner:
        case "no" | "count":
            return noun.determiner
        case "every":
            return "all"
        case "one of":
            return "some"
        case "the" if not many:
            return "all"
        case "a" | "bare" if not discourse.in_subject:
            return "some"
    return "all" if discourse.positive else "some"


def _values(
    noun: s.Noun, reached: Reached, discourse: Discourse
) -> tuple[Reached, list[Binder], Discourse] | None:
    """Take the attribute of what was reached: of each object, or for "at most 30 credits" of all together."""
    objects, given, _, attribute, _ = reached
    if attribute is None:
        return reached, [], discourse
    if t.is_many(objects) and noun.bounds and not discourse.spread and not attribute.many:
        summed = reached._replace(objects=total(t.navigate(objects, attribute)))
        return (summed, [], discourse) if t.is_number(summed.objects) else None
    binders = []
    if t.is_many(objects):
        variable, discourse = discourse.fresh(objects)
        quantifier = discourse.spread or ("all" if discourse.positive else "some")
        binders.append(Binder(quantifier, objects, variable, given, plural=True))
        objects, given = variable, t.TRUE
    value = t.navigate(objects, attribute)
    given = t.conjunction(given, t.defined(value)) if discourse.atlas.may_lack(attribute) else given
    return reached._replace(objects=value, given=given), binders, discourse


def _bound(noun: s.Noun, found: Found, discourse: Discourse) -> Referents:
    """A single term for the head, with a binder for each collection on the way to it."""
    if (values := _values(noun, found.reached, discourse)) is None:
        return
    (objects, given, element, attribute, _), binders, discourse = values
    cost = 0.0
    if attribute is not None and _is_counter(noun, attribute):
        limit = not {"maximum", "minimum"}.isdisjoint(words_of(attribute.name))
        cost += 0.6 * (not noun.bounds and discourse.in_subject) + 0.4 * limit
    many = t.is_many(objects)
    quantifier = found.quantifier or _quantifier(noun, discourse, many=many)
    if many:
        term, discourse = discourse.fresh(objects)
        collective = isinstance(element, Property) and _is_collective(element, noun.name)
        plural = noun.name.plural or collective or noun.determiner in ("the", "bare")
        binders.append(
            Binder(quantifier, objects, term, given, plural=plural, paired=noun.selector == "pair")
        )
        cost += 0.35 * (noun.determiner == "the" and not noun.name.plural and not collective)
        discourse = discourse.mention(term, element, objects)
    else:
        binders.append(Binder(quantifier, objects, None, given, paired=found.paired))
        cost += 0.25 * (noun.name.plural and bool(found.reached.steps) and attribute is None)
        discourse = discourse.mention(objects, element, given=given)
    for paid in discourse.pay(cost):
        yield Referent(binders[-1].variable or objects, tuple(binders)), paid


def restrictions(noun: s.Noun, term: Expression, found: Found | None, discourse: Discourse) -> Terms:
    """What the noun's other words say of the term."""
    possessor = [s.Relate(noun.owner, None, "of")] if noun.owner else []
    adjectives = [*noun.qualifiers, *(m.name for m in noun.modifiers if isinstance(m, s.Quality))]
    phrases = [modifier for modifier in noun.modifiers if not isinstance(modifier, s.Quality)]
    for formula, after in _qualified(noun, adjectives, term, found, discourse):
        yield from _modified([*possessor, *phrases], term, formula, after)


def _modified(
    modifiers: Sequence[s.Predicate], term: Expression, so_far: Expression, discourse: Discourse
) -> Terms:
    if not modifiers:
        yield so_far, discourse
        return
    for formula, after in holds(modifiers[0], term, discourse):
        for paid in after.back_in(discourse).pay(0.2 * (formula == t.TRUE or _names_a_whole(modifiers[0]))):
            yield from _modified(modifiers[1:], term, t.conjunction(so_far, formula), paid)


def _names_a_whole(modifier: s.Predicate) -> bool:
    """ "of a team" rather says which objects are taken together than that there must be a team."""
    match modifier:
        case s.Relate(object=s.Noun(determiner="a", modifiers=(), qualifiers=()), preposition=word):
            return word in ("of", "in", "on", "for", "at")
    return False


def _qualified(
    noun: s.Noun, names: Sequence[Name], term: Expression, found: Found | None, discourse: Discourse
) -> Terms:
    if not names:
        yield t.TRUE, discourse
        return
    for rest, between in _qualified(noun, names[1:], term, found, discourse):
        for formula, after in holds(s.Quality(names[0]), term, between):
            yield t.conjunction(formula, rest), after.back_in(discourse)
        for paid in between.pay(min(_redundancies(names[0], noun, term, found, between), default=None)):
            yield (
                rest,
                paid._replace(
                    called=paid.called or (paid.call_cost(names[0]) is not None and t.root(term) == term)
                ),
            )


def _redundancies(
    name: Name, noun: s.Noun, term: Expression, found: Found | None, discourse: Discourse
) -> Iterator[float]:
    """The costs of reading a word before the head as saying nothing new."""
    steps = found.reached.steps if found else ()
    holder = t.holder(term) if t.class_of(term) is None else term
    classes = [t.class_of(x) for x in (holder, found and found.origin) if x] + [step.target for step in steps]
    for sense in name.senses:
        element = sense.element
        if isinstance(element, Class) and any(
            c and discourse.model.is_subclass(c, element.name) for c in classes
        ):
            yield name.price(sense) + 0.25
        elif isinstance(element, Property) and any(element is step for step in steps):
            yield name.price(sense) + 0.1
    if (call := discourse.call_cost(name)) is not None and (
        term in discourse.parameters or term == discourse.this
    ):
        yield call
    # There is only one "the rented car", so the participle cannot be choosing among several.
    single = found is not None and not t.is_many(found.reached.objects) and found.origin is not None
    if (
        single
        and (t.class_of(term) or name.senses)
        and noun.determiner == "the"
        and name.text.endswith(("ed", "ing"))
    ):
        yield 0.35


def _counted(noun: s.Noun, referent: Referent, discourse: Discourse) -> Referents:
    """Read the limits of a count. A number has no count: "at least 100 points" compares its value."""
    *outer, last = referent.binders
    if not noun.bounds:
        yield referent, discourse
        return
    numeric = last.variable is None and t.is_number(referent.term)
    if last.variable is None and not numeric and last.given == last.restriction == t.TRUE:
        # There is nothing to count where the model demands exactly one.
        discourse = discourse._replace(cost=discourse.cost + 0.4)
    if last.variable is not None:
        amount = tally(t.select(last.domain, last.variable, last.restriction), discourse.model)
    else:
        amount = referent.term if numeric else t.size(referent.term)
    for binders, bounds, after in _limits(noun.bounds, amount, discourse):
        if numeric:
            limits = (t.compare(operator, amount, limit) for operator, limit in bounds)
            counted = last._replace(quantifier="some", restriction=t.conjunction(last.restriction, *limits))
        else:
            counted = last._replace(bounds=bounds)
        yield Referent(referent.term, (*binders, *outer, counted)), after


def _limits(
    bounds: Sequence[s.Bound], amount: Expression, discourse: Discourse
) -> Iterator[tuple[tuple[Binder, ...], tuple[tuple[str, Expression], ...], Discourse]]:
    if not bounds:
        yield (), (), discourse
        return
    # Who may not have two may not have three.
    operator = bounds[0].operator or (">=" if discourse.denied else "=")
    for limit, between in counterparts(amount, bounds[0].standard, discourse):
        for binders, rest, after in _limits(bounds[1:], amount, between):
            yield (*limit.binders, *binders), ((operator, limit.term), *rest), after
