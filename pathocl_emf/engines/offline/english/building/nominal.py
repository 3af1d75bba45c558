"""Noun phrases."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeAlias

from pathocl_emf.engines.offline.english import syntax as s
from pathocl_emf.engines.offline.english.building.scales import Scale, compared
from pathocl_emf.engines.offline.lexicon.senses import Name
from pathocl_emf.model.elements import Property

Bounds: TypeAlias = tuple[s.Bound, ...]

_MOST_MODIFIERS = 3


def wildcard(word: str, determiner: str) -> s.Noun:
    return s.Noun(Name(word, (word,), wildcard=True), determiner)


def qualified(name: Name, noun: s.Noun) -> s.Noun:
    return replace(noun, qualifiers=(name, *noun.qualifiers))


def either_quality(first: Name, connective: str, second: Name, noun: s.Noun) -> s.Noun:
    """ "injured or suspended players"; with "and" a plural means both groups too."""
    connective = "or" if noun.name.plural else connective
    return modified(noun, s.Junction(connective, s.Quality(first), s.Quality(second)))


def modified(noun: s.Noun, modifier: s.Predicate) -> s.Noun:
    return replace(noun, modifiers=(*noun.modifiers, modifier))


def attached(noun: s.Noun, modifier: s.Predicate) -> s.Noun | None:
    # "of" belongs to the noun right before it.
    late = isinstance(modifier, s.Relate) and modifier.preposition == "of" and modifier.verb is None
    if (
        late
        and (noun.name.text, noun.qualifiers) == ("number", ())
        and isinstance(modifier, s.Relate)
        and _is_bare_plural(modifier.object)
    ):
        return None
    if isinstance(modifier, s.Relate) and modifier.preposition == "per":
        return None
    if isinstance(modifier, s.Compare) and isinstance(modifier.standard, s.Pronoun) and modifier.temporal:
        return None
    if late and any(isinstance(earlier, s.Relate | s.Inverse) for earlier in noun.modifiers):
        return None
    return modified(noun, modifier) if len(noun.modifiers) < _MOST_MODIFIERS else None


def _is_bare_plural(phrase: s.Phrase) -> bool:
    if isinstance(phrase, s.Arithmetic):
        return _is_bare_plural(phrase.left)
    return isinstance(phrase, s.Noun) and phrase.determiner == "bare" and phrase.name.plural


def determined(determiner: str, noun: s.Noun) -> s.Noun:
    if determiner == "other":
        return replace(noun, determiner="any", selector="other")
    return replace(noun, determiner=determiner)


def pair(determiner: str, noun: s.Noun) -> s.Noun | None:
    return (
        replace(noun, determiner=determiner, selector="pair")
        if determiner in ("no", "any", "every")
        else None
    )


def owned(owner: s.Phrase, noun: s.Noun) -> s.Noun:
    return replace(noun, determiner="the", owner=owner)


def only(noun: s.Noun) -> s.Noun:
    """ "only two" is a limit; before anything else "only" turns what describes the noun into the demand."""
    if noun.determiner != "count":
        return replace(noun, determiner="only")
    return replace(
        noun, bounds=tuple(replace(bound, operator=bound.operator or "<=") for bound in noun.bounds)
    )


def unfolded(noun: s.Noun) -> s.Phrase:
    """ "the names" are both `firstName` and `lastName`."""
    name = noun.name
    best = [sense for sense in name.senses if 0 < sense.cost < name.floor + 0.01]
    members = [
        sense.element for sense in best if isinstance(sense.element, Property) and not sense.element.many
    ]
    siblings = len(best) == len(members) == 2 and (members[0].owner, members[0].type) == (
        members[1].owner,
        members[1].type,
    )
    if not (siblings and name.plural and noun.determiner in ("the", "bare", "every")) or noun.qualifiers:
        return noun
    first, second = (
        replace(noun, name=replace(name, senses=(sense,), plural=False), determiner="the") for sense in best
    )
    if noun.owner or (len(noun.modifiers) == 1 and isinstance(noun.modifiers[0], s.Relate)):
        second = replace(second, owner=s.THAT, modifiers=noun.modifiers if noun.owner else ())
    return s.Coordination("and", (first, second))


def one_among(determiner: str, group: s.Noun) -> s.Noun | None:
    """ "nobody on the staff"."""
    return determined(determiner, group) if group.determiner == "the" else None


def counted(bounds: Bounds, noun: s.Noun) -> s.Noun:
    return replace(noun, determiner="count", bounds=bounds)


def among(bounds: Bounds, noun: s.Noun) -> s.Noun:
    """ "one of the": unlike "one", it leaves open whether there are more."""
    noun = replace(noun, name=replace(noun.name, plural=True))
    if bounds == (s.Bound("", s.Number(1)),):
        return replace(noun, determiner="one of")
    return counted(bounds, noun)


def span(low: s.Phrase, high: s.Phrase) -> Bounds:
    return s.Bound(">=", low), s.Bound("<=", high)


def neighbours(low: float, high: float) -> Bounds | None:
    return span(s.Number(low), s.Number(high)) if high == low + 1 else None


def both_bounds(first: Bounds, second: Bounds) -> Bounds | None:
    return first + second if all(bound.operator for bound in first + second) else None


def outnumbering(operator: str, noun: s.Noun, standard: s.Phrase) -> s.Noun:
    return counted((s.Bound(operator, standard),), noun)


def outnumbering_by(margin: float, operator: str, noun: s.Noun, standard: s.Phrase) -> s.Noun:
    return outnumbering("=", noun, s.Arithmetic("+" if operator == ">" else "-", standard, s.Number(margin)))


def numbering(noun: s.Noun, comparison: s.Predicate) -> s.Noun | None:
    return (
        outnumbering(comparison.operator, noun, comparison.standard)
        if isinstance(comparison, s.Compare)
        else None
    )


def exceeding(scale: Scale, noun: s.Noun, standard: s.Phrase) -> s.Noun:
    return modified(replace(noun, determiner="a"), compared(scale, standard))


def coordinated(left: s.Phrase, connective: str, right: s.Phrase) -> s.Coordination | None:
    if isinstance(left, s.Number) and isinstance(right, s.Number):
        left = replace(left, unit=left.unit or right.unit)
    if isinstance(left, s.Coordination) and left.connective == ",":
        return s.Coordination(connective, (*left.parts, right))
    if isinstance(left, s.Coordination) or (isinstance(right, s.Coordination) and right.connective == ","):
        return None
    return s.Coordination(connective, (left, right))


def listed(left: s.Phrase, right: s.Phrase) -> s.Coordination | None:
    return None if isinstance(right, s.Coordination) else coordinated(left, ",", right)


def sharing_complement(
    determiner: str | None, first: s.Noun, connective: str, second: s.Noun, owner: s.Phrase | None
) -> s.Coordination:
    again = s.THAT if owner else None
    left = replace(determined(determiner or "bare", first), owner=owner)
    return s.Coordination(connective, (left, replace(determined(determiner or "bare", second), owner=again)))


def sharing_owner(owner: s.Phrase, first: s.Noun, connective: str, second: s.Noun) -> s.Coordination:
    return sharing_complement("the", first, connective, second, owner)


def sharing_sameness(first: s.Noun, second: s.Noun) -> s.Coordination:
    return sharing_complement("same", first, "and", second, None)


def aggregated(function: str, phrase: s.Phrase) -> s.Phrase | None:
    if not isinstance(phrase, s.Noun | s.Coordination):
        return None
    return phrase if function == "all" else s.Aggregate(function, phrase)


def calculated(left: s.Phrase, operator: str, right: s.Phrase) -> s.Arithmetic | None:
    """Products bind more tightly than sums, and both group to the left."""
    multiplying = operator in "*/"
    if isinstance(right, s.Arithmetic) and (multiplying or right.operator not in "*/"):
        return None
    if isinstance(left, s.Arithmetic) and multiplying and left.operator not in "*/":
        return None
    return s.Arithmetic(operator, left, right)
