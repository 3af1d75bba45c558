"""What is known at one point of one reading, and the three generic functions that every phrase implements.

A reading is a path through generators: each yields its alternatives with the discourse that they lead to,
and a path ends where its cost passes the search's limit.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import singledispatch
from typing import NamedTuple, TypeAlias

from pathocl_emf.engines.offline.english import syntax
from pathocl_emf.engines.offline.lexicon.senses import Element, Name
from pathocl_emf.engines.offline.meaning.expressions import TRUE, element_of
from pathocl_emf.engines.offline.meaning.routes import Atlas, Route
from pathocl_emf.english import Number
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Operation, Property
from pathocl_emf.ocl.tree import Expression, Variable

# A cost, a route, the property that may follow it, and the element that the name was taken for.
Option: TypeAlias = tuple[float, Route, tuple[Property, ...], Element | None]


@dataclass(slots=True)
class Search:
    """Shared by all readings of a sentence. The limit falls as good readings are found."""

    atlas: Atlas
    limit: float
    # Counts down, so that the work on a sentence is bounded and its answer does not depend on the clock.
    steps: int
    # The sentence says "directly or indirectly".
    transitive: bool = False
    # What a verb that names an operation costs where it is not read as a call; if negative, where it is.
    call_bias: float = 0
    # The numbers of the sentence that have a unit.
    quantities: tuple[Number, ...] = ()
    # The priced ways to reach each name from each class, which most readings ask for again.
    options: dict[Hashable, list[Option]] = field(default_factory=dict)
    # How well each verb names each step, likewise.
    matches: dict[Hashable, float] = field(default_factory=dict)


class Mention(NamedTuple):
    """Something that a later "it" or "the ..." can mean."""

    term: Expression
    element: Element | None = None
    # The collection that a variable ranges over.
    domain: Expression | None = None
    given: Expression = TRUE


class Discourse(NamedTuple):
    search: Search
    this: Variable
    operation: Operation | None = None
    cost: float = 0
    mentions: tuple[Mention, ...] = ()
    variables: int = 0
    # The phrase is asserted, rather than part of a condition or denied.
    positive: bool = True
    denied: bool = False
    in_subject: bool = True
    subject: Expression | None = None
    # What "the same" and "different" compare with, where the sentence names it.
    partner: Expression | None = None
    # The last possessor, for the second part of "its start and end".
    owner: Expression | None = None
    # The left side of the comparison whose right side is being read.
    compared: Expression | None = None
    # The quantifier under which each link has an amount of its own, instead of all having a total.
    spread: str = ""
    # The sentence has named the call of the operation, and has spoken of its outcome.
    called: bool = False
    outcome: bool = False

    @property
    def atlas(self) -> Atlas:
        return self.search.atlas

    @property
    def model(self) -> ClassModel:
        return self.search.atlas.model

    def pay(self, cost: float | None) -> tuple[Discourse, ...]:
        """The discourse after a choice; none if the choice is impossible or makes the reading too dear."""
        self.search.steps -= 1
        if cost is None or self.cost + cost > self.search.limit or self.search.steps < 0:
            return ()
        return (self._replace(cost=self.cost + cost) if cost else self,)

    def mention(
        self,
        term: Expression,
        element: Element | None = None,
        domain: Expression | None = None,
        given: Expression = TRUE,
    ) -> Discourse:
        return self._replace(mentions=(*self.mentions, Mention(term, element, domain, given)))

    def given(self, term: Expression) -> Expression:
        """What must hold for something named earlier to be there."""
        return next((mention.given for mention in self.mentions if mention.term == term), TRUE)

    def knows(self, term: Expression) -> bool:
        return any(mention.term == term for mention in self.mentions)

    def fresh(self, domain: Expression) -> tuple[Variable, Discourse]:
        return element_of(domain, f"#{self.variables}"), self._replace(variables=self.variables + 1)

    def back_in(self, outer: Discourse) -> Discourse:
        """Return to an enclosing phrase, keeping what has been learned and paid since."""
        return outer._replace(
            cost=self.cost,
            mentions=self.mentions,
            variables=self.variables,
            owner=self.owner,
            called=self.called,
            outcome=self.outcome,
        )

    @property
    def parameters(self) -> tuple[Variable, ...]:
        return tuple(Variable(p.type, p.name) for p in self.operation.parameters) if self.operation else ()

    def call_cost(self, name: Name | None) -> float | None:
        """What it costs to read the words as the operation of the context."""
        return name.cost_of(self.operation) if name and self.operation else None


class Binder(NamedTuple):
    """A quantifier that waits for its body. A single object has no variable: its `domain` is the object."""

    # "all", "some", "no", "count" or "only".
    quantifier: str
    domain: Expression
    variable: Variable | None = None
    # What must hold for the domain to have a value at all.
    given: Expression = TRUE
    restriction: Expression = TRUE
    bounds: tuple[tuple[str, Expression], ...] = ()
    # Named as a group, so that it can be counted or summed.
    plural: bool = False
    # "two ...": the body must compare the two.
    paired: bool = False


class Referent(NamedTuple):
    """A single value, under the quantifiers that its phrase brings, outermost first."""

    term: Expression
    binders: tuple[Binder, ...] = ()


class Link(NamedTuple):
    """The object from which a noun is reached, with the words that say how."""

    term: Expression
    verb: Name | None = None
    preposition: str = ""
    passive: bool = False


Referents: TypeAlias = Iterator[tuple[Referent, Discourse]]
Terms: TypeAlias = Iterator[tuple[Expression, Discourse]]


@singledispatch
def refer(phrase: syntax.Phrase, discourse: Discourse) -> Referents:
    """What a noun phrase can stand for."""
    return iter(())


@singledispatch
def holds(predicate: syntax.Predicate, subject: Expression, discourse: Discourse) -> Terms:
    """What a predicate can say of a single value."""
    return iter(())


@singledispatch
def asserts(clause: syntax.Clause, discourse: Discourse) -> Terms:
    """What a clause can say."""
    return iter(())
