"""Predicates and clauses."""

from __future__ import annotations

from dataclasses import replace

from pathocl_emf.engines.offline.english import syntax as s
from pathocl_emf.engines.offline.english.building.nominal import (
    Bounds,
    counted,
    determined,
    modified,
    only,
    owned,
)
from pathocl_emf.engines.offline.lexicon.senses import Literal, Name
from pathocl_emf.model.elements import Property

SUCCESS = s.Statement(s.RESULT, s.State("true"))


def passive(verb: Name) -> bool:
    return not verb.text.split()[0].endswith("ing")


def sharing(phrase: s.Phrase) -> s.Relate | None:
    if isinstance(phrase, s.Coordination) and all(isinstance(part, s.Noun) for part in phrase.parts):
        parts = tuple(
            determined("same", replace(p, owner=None)) for p in phrase.parts if isinstance(p, s.Noun)
        )
        return s.Relate(replace(phrase, parts=parts))
    return s.Relate(determined("same", replace(phrase, owner=None))) if isinstance(phrase, s.Noun) else None


def at_once(predicate: s.Predicate) -> s.Predicate | None:
    if isinstance(predicate, s.Relate) and isinstance(predicate.object, s.Noun) and predicate.object.bounds:
        return s.AtOnce(
            replace(predicate, object=only(predicate.object))
            if predicate.object.bounds[0].standard == s.Number(1)
            else predicate
        )
    return None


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


def allowing(noun: s.Noun) -> s.Existence | None:
    """ "At most three are allowed" is a rule; "three are allowed" may be one; "some are allowed" is not."""
    return (
        s.Existence(only(noun) if noun.bounds else noun)
        if noun.bounds or noun.determiner in ("no", "only")
        else None
    )


def likewise(clause: s.Clause, subject: s.Phrase) -> s.Connected | None:
    return (
        s.Connected("and", clause, replace(clause, subject=subject))
        if isinstance(clause, s.Statement)
        else None
    )


def conditional(clause: s.Clause, condition: s.Clause) -> s.Connected:
    """ "can only ... if" makes the condition necessary; a plain "if" makes it sufficient."""
    if isinstance(clause, s.Statement) and isinstance(clause.predicate, s.Only):
        return s.Connected("implies", replace(clause, predicate=clause.predicate.predicate), condition)
    return s.Connected("if", clause, condition)


def excepting(subject: s.Phrase, predicate: s.Predicate, exception: s.Phrase) -> s.Statement | None:
    if not isinstance(subject, s.Noun):
        return None
    return s.Statement(modified(subject, s.Not(s.Is(exception))), predicate)


def event(operation: Name, phrase: s.Phrase | None = None) -> s.Statement:
    return s.Statement(s.YOU, s.Relate(phrase, operation) if phrase else s.Quality(operation))


def asking(_: str, receiver: s.Phrase, wanted: s.Phrase) -> s.Statement | None:
    """ "Asking a library for its books" calls the operation that is named after what is asked for."""
    return event(wanted.name, receiver) if isinstance(wanted, s.Noun) and not wanted.modifiers else None


def repeatedly(predicate: s.Predicate) -> s.Predicate | None:
    if isinstance(predicate, s.Quality):
        return s.Repeatedly(s.Relate(s.YOU, predicate.name))
    return s.Repeatedly(predicate) if isinstance(predicate, s.Relate) else None


def once(predicate: s.Predicate) -> s.Predicate | None:
    return s.Not(s.Repeatedly(predicate)) if isinstance(predicate, s.Relate) else None


def perfect(_: str, denial: str | None, predicate: s.Predicate) -> s.Predicate | None:
    verb = (
        getattr(predicate, "verb", None)
        or getattr(predicate, "name", None)
        or getattr(predicate, "dimension", None)
    )
    if verb is not None and not verb.participle:
        return None
    return s.Not(predicate) if denial else predicate


def so_often(verb: Name, bounds: Bounds) -> s.Relate:
    """ "is renewed at most twice" counts the renewals."""
    return s.Relate(counted(bounds, s.Noun(replace(verb, plural=True))))


def number_of(noun: s.Noun, predicate: s.Predicate) -> s.Embedded:
    return s.Embedded(s.Statement(s.Aggregate("count", owned(s.THAT, noun)), predicate))


def having_done(noun: s.Noun, participle: Name) -> s.Relate:
    """In "has two books borrowed" the participle names the link; in "has two orders cancelled", a quality."""
    element = participle.senses[0].element if participle.senses else None
    if isinstance(element, Literal) or (isinstance(element, Property) and element.target is None):
        return s.Relate(modified(noun, s.Quality(participle)))
    return s.Relate(noun, participle)


def placed(preposition: str, phrase: s.Phrase) -> s.Relate | None:
    """A prepositional phrase. "At one visit" is at any visit, and counts none."""
    one = isinstance(phrase, s.Noun) and phrase.bounds == (s.Bound("", s.Number(1)),)
    return None if one and preposition == "at" else s.Relate(phrase, None, preposition)


def denied(predicate: s.Predicate) -> s.Not | None:
    """ "is not paid and overdue" may deny the first or the pair, so it is read as neither."""
    pair = isinstance(predicate, s.Junction) and predicate.connective == "and"
    return (
        None if pair and isinstance(getattr(predicate, "right", None), s.Quality | s.Is) else s.Not(predicate)
    )


def joined(left: s.Predicate, word: str, right: s.Predicate) -> s.Junction | None:
    unclear = word == "and" and isinstance(left, s.Not) and isinstance(right, s.Quality | s.Is)
    return None if unclear else s.Junction(word, left, right)


def doing_both(first: Name, second: Name, relation: s.Relate) -> s.Predicate | None:
    """ "start and end at the same place": where it starts is where it ends."""
    if not (isinstance(relation.object, s.Noun) and relation.object.determiner in ("same", "different")):
        return None
    operator = "=" if relation.object.determiner == "same" else "<>"
    if relation.object.name.head in ("day", "time", "date", "year"):
        return s.Compare(operator, s.Measured(s.Pronoun("it"), second), first, temporal=True)
    one, other = (
        modified(determined("the", relation.object), s.Inverse(s.THAT, verb)) for verb in (first, second)
    )
    return s.Embedded(s.Statement(one, s.Compare(operator, other)))


def found_among(group: s.Noun, denied: bool, kind: s.Noun) -> s.Clause:
    """ "Among the guests there is a doctor"."""
    counting = replace(
        group,
        determiner=kind.determiner if kind.bounds or kind.determiner == "no" else "one of",
        bounds=kind.bounds,
    )
    statement = s.Statement(counting, s.Is(replace(kind, determiner="a", bounds=())))
    return s.Denial(statement) if denied else statement
