"""What the grammar's rules build. A function returns None for a combination that English does not make."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import TypeAlias

from pathocl_emf.engines.offline.english import syntax as s
from pathocl_emf.engines.offline.lexicon.senses import Literal, Name
from pathocl_emf.model.elements import Property

# An operator, with the adjective that says what is compared.
Scale: TypeAlias = tuple[str, Name | None]
Bounds: TypeAlias = tuple[s.Bound, ...]

YOU = s.Pronoun("you")
THAT = s.Pronoun("that owner", possessive=True)
RESULT = s.Pronoun("result")
SUCCESS = s.Statement(RESULT, s.State("true"))
TIME = Name("time", ("time",))
LIMIT = Name("limit", ("limit",), implied=True)
DURATION = Name("duration", ("duration",), implied=True)
NEEDING = Name("need", ("need",))
NAMING = Name("name", ("name",), implied=True)

_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "<>", "<>": "="}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_MOST_MODIFIERS = 3


def negated(operator: str) -> str:
    return _NEGATED[operator]


def mirrored(operator: str) -> str:
    return _MIRRORED.get(operator, operator)


def passive(verb: Name) -> bool:
    return not verb.text.split()[0].endswith("ing")


def wildcard(word: str, determiner: str) -> s.Noun:
    return s.Noun(Name(word, (word,), wildcard=True), determiner)


def qualified(name: Name, noun: s.Noun) -> s.Noun:
    return replace(noun, qualifiers=(name, *noun.qualifiers))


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


def selected(selector: str, noun: s.Noun) -> s.Noun | None:
    return None if noun.selector else replace(noun, selector=selector)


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


def counted_twice(first: Bounds, noun: s.Noun, connective: str, second: Bounds) -> s.Noun | None:
    bounds = both_bounds(first, second)
    return counted(bounds, noun) if bounds and connective == "and" else None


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


def sharing_head(
    determiner: str | None, first: Name, connective: str, second: s.Noun, owner: s.Phrase | None = None
) -> s.Coordination | None:
    """ "the start and end dates of a project"."""
    if not second.qualifiers and len(second.name.lemmas) == 1:
        return None
    left = replace(second, qualifiers=(first,)) if second.qualifiers else s.Noun(first)
    return sharing_complement(determiner, left, connective, second, owner)


def sharing_complement(
    determiner: str | None, first: s.Noun, connective: str, second: s.Noun, owner: s.Phrase | None
) -> s.Coordination:
    again = THAT if owner else None
    left = replace(determined(determiner or "bare", first), owner=owner)
    return s.Coordination(connective, (left, replace(determined(determiner or "bare", second), owner=again)))


def sharing_owner(owner: s.Phrase, first: s.Noun, connective: str, second: s.Noun) -> s.Coordination:
    return sharing_complement("the", first, connective, second, owner)


def sharing_sameness(first: s.Noun, second: s.Noun) -> s.Coordination:
    return sharing_complement("same", first, "and", second, None)


def sharing(phrase: s.Phrase) -> s.Relate | None:
    if isinstance(phrase, s.Coordination) and all(isinstance(part, s.Noun) for part in phrase.parts):
        parts = tuple(
            determined("same", replace(p, owner=None)) for p in phrase.parts if isinstance(p, s.Noun)
        )
        return s.Relate(replace(phrase, parts=parts))
    return s.Relate(determined("same", replace(phrase, owner=None))) if isinstance(phrase, s.Noun) else None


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


def signed(sign: str) -> s.Compare:
    return s.Compare(sign.split()[0], s.Number(0))


def or_equal(scale: Scale) -> Scale | None:
    return (scale[0] + "=", scale[1]) if scale[0] in ("<", ">") else None


def as_much(operator: str | None, scale: Scale) -> Scale:
    operator = operator or ">="
    return operator if scale[0] == ">" else mirrored(operator), scale[1]


def compared(scale: Scale, standard: s.Phrase) -> s.Compare:
    operator, dimension = scale
    return s.Compare(operator, standard, None if dimension is TIME else dimension, dimension is TIME)


def by_margin(bound: str | None, margin: s.Phrase, scale: Scale, standard: s.Phrase) -> s.Compare | None:
    if scale[0] not in ("<", ">"):
        return None
    return replace(compared(scale, standard), margin=s.Bound(bound or "=", margin))


def between(low: s.Phrase, high: s.Phrase, *, strict: bool = False) -> s.Junction:
    if isinstance(low, s.Number) and isinstance(high, s.Number) and low.unit is None:
        low = replace(high, value=low.value)
    if isinstance(low, s.Noun) and isinstance(high, s.Noun) and high.determiner == "bare":
        high = replace(high, determiner="the", owner=low.owner and THAT)
    return s.Junction(
        "and", s.Compare(">" if strict else ">=", low), s.Compare("<" if strict else "<=", high)
    )


def _inside(
    predicate: s.Predicate, change: Callable[[s.Predicate], s.Predicate | None]
) -> s.Predicate | None:
    """Change what stands under negations and conjunctions."""
    if isinstance(predicate, s.Not):
        inner = _inside(predicate.predicate, change)
        return inner and s.Not(inner)
    if isinstance(predicate, s.Junction):
        left, right = _inside(predicate.left, change), _inside(predicate.right, change)
        return left and right and s.Junction(predicate.connective, left, right)
    return change(predicate)


def along(dimension: Name, comparison: s.Predicate) -> s.Predicate | None:
    def change(part: s.Predicate) -> s.Predicate | None:
        if not isinstance(part, s.Compare):
            return None
        # In "lasts longer than" the verb says what the adjective says.
        return part if part.dimension and not dimension.senses else replace(part, dimension=dimension)

    return _inside(comparison, change)


def summed(predicate: s.Predicate) -> s.Predicate | None:
    return _inside(
        predicate, lambda part: replace(part, summed=True) if isinstance(part, s.Compare) else None
    )


def at_once(predicate: s.Predicate) -> s.Predicate | None:
    if isinstance(predicate, s.Relate) and isinstance(predicate.object, s.Noun) and predicate.object.bounds:
        return s.AtOnce(
            replace(predicate, object=only(predicate.object))
            if predicate.object.bounds[0].standard == s.Number(1)
            else predicate
        )
    return None


def relating_twice(verb: Name, first: s.Relate, connective: str, second: s.Relate) -> s.Junction:
    return s.Junction(connective, replace(first, verb=verb), replace(second, verb=verb))


def doing_both(first: Name, second: Name, relation: s.Relate) -> s.Predicate | None:
    """ "start and end at the same place": where it starts is where it ends."""
    if not (isinstance(relation.object, s.Noun) and relation.object.determiner in ("same", "different")):
        return None
    operator = "=" if relation.object.determiner == "same" else "<>"
    if relation.object.name.head in ("day", "time", "date", "year"):
        return s.Compare(operator, s.Measured(s.Pronoun("it"), second), first, temporal=True)
    one, other = (
        modified(determined("the", relation.object), s.Inverse(THAT, verb)) for verb in (first, second)
    )
    return s.Embedded(s.Statement(one, s.Compare(operator, other)))


def bound_first(operator: str, preposition: str, number: float, noun: s.Noun) -> s.Relate:
    return s.Relate(outnumbering(operator, noun, s.Number(number)), None, preposition)


def in_series(first: s.Predicate, rest: s.Predicate) -> s.Junction | None:
    return s.Junction(rest.connective, first, rest) if isinstance(rest, s.Junction) else None


def exclusive(first: s.Predicate, second: s.Predicate) -> s.Junction:
    return s.Junction("xor", first, second)


def not_both(predicate: s.Predicate) -> s.Predicate | None:
    if isinstance(predicate, s.Junction) and predicate.connective == "or":
        return replace(predicate, connective="xor")
    if isinstance(predicate, s.Relate) and isinstance(predicate.object, s.Coordination):
        return replace(predicate, object=replace(predicate.object, connective="xor"))
    return None


def circumstance(predicate: s.Predicate, phrase: s.Relate) -> s.Circumstance | None:
    if isinstance(predicate, s.Not | s.Only | s.Junction) or (
        phrase.preposition == "of" and not _event(predicate)
    ):
        return None
    return s.Circumstance(predicate, phrase.preposition, phrase.object)


def _event(predicate: s.Predicate) -> bool:
    return isinstance(predicate, s.Quality)


def stating(subject: s.Phrase, predicate: s.Predicate) -> s.Statement | None:
    if (
        isinstance(subject, s.Noun)
        and subject.bounds == (s.Bound("", s.Number(1)),)
        and not subject.modifiers
    ):
        subject = replace(subject, determiner="a", bounds=())
    return None if isinstance(subject, s.Number | s.Text) else s.Statement(subject, predicate)


def including(group: s.Noun, _: str | None, denial: str | None, member: s.Phrase) -> s.Clause | None:
    """ "The guests include the host" says that the host is one of the guests."""
    if not group.name.plural or group.determiner != "the":
        return None
    belongs = s.Is(replace(group, determiner="one of"))
    statement = s.Statement(member, s.Not(belongs) if denial else belongs)
    anchors = [group.owner, *(m.object for m in group.modifiers if isinstance(m, s.Relate))]
    return s.Topic(topic, statement) if (topic := next(filter(None, anchors), None)) else statement


def allowing(noun: s.Noun) -> s.Existence | None:
    """ "At most three are allowed" is a rule; "three are allowed" may be one; "some are allowed" is not."""
    return (
        s.Existence(only(noun) if noun.bounds else noun)
        if noun.bounds or noun.determiner in ("no", "only")
        else None
    )


def likewise(clause: s.Clause, subject: s.Phrase, connective: str = "and") -> s.Connected | None:
    return (
        s.Connected(connective, clause, replace(clause, subject=subject))
        if isinstance(clause, s.Statement)
        else None
    )


def conditional(clause: s.Clause, condition: s.Clause) -> s.Connected:
    """ "can only ... if" makes the condition necessary; a plain "if" makes it sufficient."""
    if isinstance(clause, s.Statement) and isinstance(clause.predicate, s.Only):
        return s.Connected("implies", replace(clause, predicate=clause.predicate.predicate), condition)
    return s.Connected("if", clause, condition)


def in_order_to(subject: s.Phrase, demand: s.Predicate, aim: s.Predicate) -> s.Statement:
    return s.Statement(subject, s.Junction("if", demand, aim))


def excepting(subject: s.Phrase, predicate: s.Predicate, exception: s.Phrase) -> s.Statement | None:
    if not isinstance(subject, s.Noun):
        return None
    return s.Statement(modified(subject, s.Not(s.Is(exception))), predicate)


def event(operation: Name, phrase: s.Phrase | None = None) -> s.Statement:
    return s.Statement(YOU, s.Relate(phrase, operation) if phrase else s.Quality(operation))


def asking(_: str, receiver: s.Phrase, wanted: s.Phrase) -> s.Statement | None:
    """ "Asking a library for its books" calls the operation that is named after what is asked for."""
    return event(wanted.name, receiver) if isinstance(wanted, s.Noun) and not wanted.modifiers else None


def repeatedly(predicate: s.Predicate) -> s.Predicate | None:
    return s.Repeatedly(predicate) if isinstance(predicate, s.Relate) else None


def once(predicate: s.Predicate) -> s.Predicate | None:
    return s.Not(s.Repeatedly(predicate)) if isinstance(predicate, s.Relate) else None


def reserved(thing: s.Noun, owners: s.Noun) -> s.Statement:
    return s.Statement(only(owners), s.Relate(determined("a", thing)))


def threshold(attribute: str, operator: str, limit: str) -> s.Compare:
    """What words such as "free" and "adult" say of an attribute."""
    return s.Compare(operator, s.Number(int(limit)), Name(attribute, (attribute,), implied=True))


def one_among(determiner: str, group: s.Noun) -> s.Noun | None:
    """ "nobody on the staff"."""
    return determined(determiner, group) if group.determiner == "the" else None


def perfect(_: str, denial: str | None, predicate: s.Predicate) -> s.Predicate | None:
    verb = (
        getattr(predicate, "verb", None)
        or getattr(predicate, "name", None)
        or getattr(predicate, "dimension", None)
    )
    if verb is not None and not verb.participle:
        return None
    return s.Not(predicate) if denial else predicate


def found_among(group: s.Noun, denied: bool, kind: s.Noun) -> s.Clause:
    """ "Among the guests there is a doctor"."""
    counting = replace(
        group,
        determiner=kind.determiner if kind.bounds or kind.determiner == "no" else "one of",
        bounds=kind.bounds,
    )
    statement = s.Statement(counting, s.Is(replace(kind, determiner="a", bounds=())))
    return s.Denial(statement) if denied else statement


def share_of(operator: str | None, share: Fraction, group: s.Noun) -> s.Noun | None:
    """ "at least half of the members"."""
    if share >= 1 or group.bounds or not group.name.plural:
        return None
    return outnumbering(operator or "=", group, s.Scaled(share, s.Pronoun("all of them")))


def in_ratio(bounds: Bounds, noun: s.Noun, per: float, other: s.Noun) -> s.Noun | None:
    """ "one guide for every ten visitors"."""
    if len(bounds) > 1 or not isinstance(figure := bounds[0].standard, s.Number) or not per:
        return None
    ratio = Fraction(str(figure.value)) / Fraction(str(per))
    return outnumbering(
        bounds[0].operator or ">=", noun, s.Scaled(ratio, s.Aggregate("count", determined("the", other)))
    )


def so_often(verb: Name, thing: s.Noun | None, bounds: Bounds) -> s.Predicate | None:
    """ "is renewed at most twice" counts the renewals."""
    if thing is not None and thing.determiner not in ("a", "the", "every", "any"):
        return None
    count = s.Relate(counted(bounds, s.Noun(replace(verb, plural=True))))
    return s.Embedded(s.Statement(thing, count)) if thing else count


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
        second = replace(second, owner=THAT, modifiers=noun.modifiers if noun.owner else ())
    return s.Coordination("and", (first, second))


def number_of(noun: s.Noun, predicate: s.Predicate) -> s.Embedded:
    return s.Embedded(s.Statement(s.Aggregate("count", owned(THAT, noun)), predicate))


def either_quality(first: Name, connective: str, second: Name, noun: s.Noun) -> s.Noun:
    """ "injured or suspended players"; with "and" a plural means both groups too."""
    connective = "or" if noun.name.plural else connective
    return modified(noun, s.Junction(connective, s.Quality(first), s.Quality(second)))


def having_done(noun: s.Noun, participle: Name) -> s.Relate:
    """In "has two books borrowed" the participle names the link; in "has two orders cancelled", a quality."""
    element = participle.senses[0].element if participle.senses else None
    if isinstance(element, Literal) or (isinstance(element, Property) and element.target is None):
        return s.Relate(modified(noun, s.Quality(participle)))
    return s.Relate(noun, participle)


def _is_bare_plural(phrase: s.Phrase) -> bool:
    if isinstance(phrase, s.Arithmetic):
        return _is_bare_plural(phrase.left)
    return isinstance(phrase, s.Noun) and phrase.determiner == "bare" and phrase.name.plural
