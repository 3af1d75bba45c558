"""The phrase structure of a rule. Names keep all their senses; `meaning` chooses among them by type."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from pathocl_emf.engines.offline.lexicon.senses import Name


@dataclass(frozen=True, slots=True)
class Bound:
    """An operator with what stands to its right: "at most 5", "older than its owner"."""

    operator: str
    standard: Phrase


@dataclass(frozen=True, slots=True)
class Noun:
    name: Name
    # A value of the category DET, or "bare", "count", "only" or "none but".
    determiner: str = "bare"
    # What "count" counts to; a range has two bounds.
    bounds: tuple[Bound, ...] = ()
    # The words before the head: adjectives, or the first part of a compound.
    qualifiers: tuple[Name, ...] = ()
    owner: Phrase | None = None
    modifiers: tuple[Predicate, ...] = ()
    # "other", or "pair" for any two.
    selector: str = ""


@dataclass(frozen=True, slots=True)
class Pronoun:
    word: str
    possessive: bool = False


@dataclass(frozen=True, slots=True)
class Number:
    value: int | float
    unit: Name | None = None
    percent: bool = False


@dataclass(frozen=True, slots=True)
class Text:
    value: str
    # Without quotes and capitals, a word may just as well be one that the model lacks.
    evident: bool = True


@dataclass(frozen=True, slots=True)
class Aggregate:
    function: str
    operand: Phrase


@dataclass(frozen=True, slots=True)
class Arithmetic:
    operator: str
    left: Phrase
    right: Phrase


@dataclass(frozen=True, slots=True)
class Scaled:
    factor: Fraction
    operand: Phrase


@dataclass(frozen=True, slots=True)
class Coordination:
    connective: str
    parts: tuple[Phrase, ...]


@dataclass(frozen=True, slots=True)
class Measured:
    """A clause that stands for a value: "before *it ends*", "more than *the room holds*"."""

    subject: Phrase
    verb: Name


@dataclass(frozen=True, slots=True)
class Earlier:
    """The "before" of "one more than before": what is being compared, as it was."""


Phrase: TypeAlias = (
    Noun | Pronoun | Number | Text | Aggregate | Arithmetic | Scaled | Coordination | Measured | Earlier
)


@dataclass(frozen=True, slots=True)
class Compare:
    operator: str
    standard: Phrase
    # The adjective or verb that says which attribute is compared: "older", "weighs".
    dimension: Name | None = None
    # It compares points in time: "before", "later than".
    temporal: bool = False
    # How great the difference is: "at least two years older".
    margin: Bound | None = None
    # Compare the total over everything that the subject ranges over.
    summed: bool = False


@dataclass(frozen=True, slots=True)
class Is:
    complement: Phrase


@dataclass(frozen=True, slots=True)
class Quality:
    """An adjective, or a verb without an object."""

    name: Name


@dataclass(frozen=True, slots=True)
class State:
    """A quality that every model has: a value of the category STATE."""

    word: str
    # What "unique" is limited to: "within a department".
    within: Phrase | None = None


@dataclass(frozen=True, slots=True)
class Relate:
    """A verb or a preposition with its object. Without a verb and a preposition it is "have"."""

    object: Phrase
    verb: Name | None = None
    preposition: str = ""
    passive: bool = False


@dataclass(frozen=True, slots=True)
class Inverse:
    """A relative clause that lacks its object: "the house *they own*"."""

    subject: Phrase
    verb: Name | None = None
    preposition: str = ""
    passive: bool = False


@dataclass(frozen=True, slots=True)
class Whose:
    noun: Noun
    predicate: Predicate


@dataclass(frozen=True, slots=True)
class Not:
    predicate: Predicate


@dataclass(frozen=True, slots=True)
class Only:
    predicate: Predicate


@dataclass(frozen=True, slots=True)
class Junction:
    connective: str
    left: Predicate
    right: Predicate


@dataclass(frozen=True, slots=True)
class Circumstance:
    """A predicate with a further prepositional phrase: "works 5 hours *on a project*"."""

    predicate: Predicate
    preposition: str
    object: Phrase


@dataclass(frozen=True, slots=True)
class AtOnce:
    """A count of things whose periods overlap: "in two matches at the same time"."""

    relation: Relate


@dataclass(frozen=True, slots=True)
class Full:
    """It holds as many as it can. `places` is the word for its capacity, as in "has no free *seat*"."""

    places: Name | None = None
    operator: str = ">="


@dataclass(frozen=True, slots=True)
class Repeatedly:
    relation: Relate


@dataclass(frozen=True, slots=True)
class Embedded:
    """A predicate that is easiest put as a clause, in which the pronoun "that owner" is the subject."""

    clause: Clause


@dataclass(frozen=True, slots=True)
class Change:
    """What an operation does to the subject: it goes up or down by an amount, or gains or loses a member."""

    operator: str
    amount: Phrase | None = None


Predicate: TypeAlias = (
    Compare
    | Is
    | Quality
    | State
    | Relate
    | Inverse
    | Whose
    | Not
    | Only
    | Junction
    | Circumstance
    | AtOnce
    | Full
    | Repeatedly
    | Embedded
    | Change
)


@dataclass(frozen=True, slots=True)
class Statement:
    subject: Phrase
    predicate: Predicate


@dataclass(frozen=True, slots=True)
class Existence:
    subject: Phrase
    denied: bool = False


@dataclass(frozen=True, slots=True)
class Connected:
    """Two clauses in the order of the sentence, so that the second can refer to the first.

    The connective is "and", "or", "implies", "if" (the second implies the first), "unless", "iff", or
    "causes" (the first is the call of an operation).
    """

    connective: str
    first: Clause
    second: Clause


@dataclass(frozen=True, slots=True)
class Otherwise:
    condition: Clause
    then: Clause
    otherwise: Clause


@dataclass(frozen=True, slots=True)
class Denial:
    clause: Clause


@dataclass(frozen=True, slots=True)
class Topic:
    """A clause about something named apart from it: "*For every flight*, ..."."""

    topic: Phrase
    clause: Clause


Clause: TypeAlias = Statement | Existence | Connected | Otherwise | Denial | Topic


YOU = Pronoun("you")
RESULT = Pronoun("result")
# The possessor that was named last.
THAT = Pronoun("that owner", possessive=True)
