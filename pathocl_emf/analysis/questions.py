"""What a search is asked, and what it answers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pathocl_emf.model.elements import Operation
from pathocl_emf.model.state import Invocation, State
from pathocl_emf.model.types import BOOLEAN, ClassType
from pathocl_emf.ocl.tree import Constraint, Dialect, TypeOperation, Variable


@dataclass(frozen=True, slots=True)
class Question:
    """Is there an instance where all of `holding` hold and, unless it is empty, not all of `failing`?

    The constraints are invariants, or conditions of one operation.
    """

    holding: tuple[Constraint, ...] = ()
    failing: tuple[Constraint, ...] = ()
    # Whether the two groups may change places: then the question is whether they ever disagree.
    either_way: bool = False
    # Classes that must have an object.
    populated: tuple[str, ...] = ()
    # A condition that need not hold, but whose operation is called on an object of its context class.
    calling: Constraint | None = None
    # Clauses that must hold in any case, and that the instance is not meant to show at work.
    background: tuple[Constraint, ...] = ()

    @property
    def constraints(self) -> tuple[Constraint, ...]:
        return *self.holding, *self.failing, *self.background

    @property
    def conditions(self) -> list[Constraint]:
        return [c for c in (self.calling, *self.constraints) if c and c.kind in ("pre", "post")]

    def is_answered(self, holding: bool, failing: bool) -> bool:
        """Whether an instance is what is asked for, given whether each group holds on it."""
        return holding != failing if self.either_way else holding and not (self.failing and failing)


@dataclass(frozen=True, slots=True)
class Instance:
    """A complete, legal instance of a model; for a condition of an operation, a call with its two states."""

    # For a call, the state after it.
    state: State
    call: Invocation | None = None
    # For a large instance: a small one in which an object stands for many like it, and how many, by name.
    outline: Instance | None = None
    crowds: Mapping[str, int] = field(default_factory=dict)
    # Of an example or a witness: the clauses that it shows at work, and the definitions that they read.
    constraints: tuple[Constraint, ...] = ()
    definitions: tuple[Constraint, ...] = ()


def object_of(name: str) -> Constraint:
    """The demand for an object of exactly this class."""
    exactly = TypeOperation(BOOLEAN, "oclIsTypeOf", Variable(ClassType(name), "self"), ClassType(name))
    return Constraint("inv", name, exactly, Dialect.USE, existential=True)


def operation_of(condition: Constraint) -> Operation:
    assert isinstance(condition.member, Operation)
    return condition.member


# What to make of an answer: nothing, any instance, a smallest one, or one that exercises the constraints.
Purpose = Literal["existence", "any", "witness", "example"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    """`found` is None when the search could not tell, and `reason` then says why."""

    found: bool | None
    instance: Instance | None = None
    reason: str | None = None
    # Where none is found: what was searched beyond the bound, and what was not.
    coverage: str | None = None
