"""The search for an instance that answers a question, within a bound on the number of objects.

It starts from the part of the model that the constraints read. Leaving out the rest only allows more
instances, so if that part has no answer, the whole model has none. If it has one, the links that its
objects require are added and the search runs again, until the answer is a legal instance of the whole model.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from pathocl_emf.analysis.encoding.backend import Solution, Solver
from pathocl_emf.analysis.encoding.decoding import MAX_OBJECTS, Decoder, Instance
from pathocl_emf.analysis.encoding.layout import MAX_RAISED, Layout, requirements
from pathocl_emf.analysis.encoding.limits import Deadline, Undecided
from pathocl_emf.analysis.encoding.polishing import Polisher
from pathocl_emf.analysis.encoding.population import Scale
from pathocl_emf.analysis.encoding.problem import Problem, Question
from pathocl_emf.analysis.encoding.terms import Term, all_of, any_of, eq, le, not_, or_
from pathocl_emf.analysis.encoding.usage import Definitions, Usage
from pathocl_emf.analysis.encoding.world import World
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.checker import check_embedded
from pathocl_emf.ocl.evaluation import EvaluationError, Evaluator
from pathocl_emf.ocl.tree import Constraint, Dialect

DEFAULT_BOUND = 4
DEFAULT_TIMEOUT = 20.0

_REPLAYS = 4
# After this many rounds of adding required links, a legal instance is worth more than the very smallest.
_PATIENT_ROUNDS = 3

# What to make of an answer: nothing, any instance, a smallest one, or one that exercises the constraints.
Purpose = Literal["existence", "any", "witness", "example"]


@dataclass(frozen=True, slots=True)
class Outcome:
    """`found` is None when the search could not tell, and `reason` then says why."""

    found: bool | None
    instance: Instance | None = None
    reason: str | None = None


class _Unconfirmed(Undecided):
    """The solver has a solution, but none that the evaluator agrees with."""


@lru_cache(maxsize=8)
def _own_definitions(model: ClassModel) -> tuple[Constraint, ...]:
    dialect = Dialect.USE if model.format == "use" else Dialect.ECLIPSE
    return tuple(
        c for checked in check_embedded(model, dialect) if checked.valid for c in checked.constraints
    )


def definitions_for(model: ClassModel, further: Iterable[Constraint] = ()) -> list[Constraint]:
    """The model's own bodies and derivations, and then those among some further clauses."""
    return [c for c in (*_own_definitions(model), *further) if c.kind in ("body", "derive", "def")]


def holds(constraints: Iterable[Constraint], instance: Instance, definitions: Sequence[Constraint]) -> bool:
    """Whether the evaluator finds all of some constraints true of an instance."""
    for constraint in constraints:
        call = instance.call if constraint.kind in ("pre", "post") else None
        if call and not instance.state.model.is_subclass(call.receiver.class_name, constraint.context):
            continue
        if not Evaluator(instance.state, constraint.dialect, definitions, exact=True).holds(constraint, call):
            return False
    return True


def search(
    model: ClassModel,
    question: Question,
    definitions: Sequence[Constraint],
    bound: int,
    deadline: Deadline,
    purpose: Purpose = "witness",
) -> Outcome:
    """Look for an instance. Only for the purpose "existence" is one not built, completed and replayed."""
    try:
        return _Search(model, question, definitions, bound, deadline, purpose).run()
    except Undecided as undecided:
        return Outcome(None, reason=str(undecided))
    except RecursionError:
        return Outcome(None, reason="the constraint nests too deeply")


class _Search:
    def __init__(
        self,
        model: ClassModel,
        question: Question,
        definitions: Sequence[Constraint],
        bound: int,
        deadline: Deadline,
        purpose: Purpose,
    ) -> None:
        self._model = model
        self._question = question
        self._definitions = definitions
        self._bound = bound
        self._deadline = deadline
        self._purpose = purpose
        read = (*question.constraints, *filter(None, [question.calling]))
        self._usage = Usage(model, read, Definitions(model, definitions), question.populated)
        # Associations that no constraint reads, but that the objects of an answer need.
        self._further: set[str] = set()

    def run(self) -> Outcome:
        outcome = self._attempt(Scale.SINGLE, {}, self._deadline)
        if outcome.found:
            return outcome
        doubt: Undecided | None = None
        if self._usage.counts or self._layout({}).largest_lower > 1:
            try:
                if (outcome := self._beyond_the_bound()).found:
                    return outcome
            except Undecided as undecided:
                doubt = undecided
        demand = {name: count for name, count in self._usage.demand.items() if count > self._bound}
        if len(self._layout(demand).slots) > len(self._layout({}).slots):
            try:
                if (outcome := self._attempt(Scale.SINGLE, demand, self._deadline.share(0.25))).found:
                    return outcome
            except _Unconfirmed:
                raise
            except Undecided:
                pass
        if doubt and max(self._usage.magnitude, self._layout({}).largest_lower) >= min(
            self._bound, MAX_RAISED
        ):
            raise Undecided(f"the answer depends on numbers of objects beyond the bound, and {doubt}")
        return Outcome(False)

    def _beyond_the_bound(self) -> Outcome:
        """Let each object stand for a crowd, so that a count can reach any number."""
        deadline = self._deadline.share(0.75)
        for scale in (Scale.COPIES, Scale.NESTED):
            if not self._is_satisfiable(self._problem(Scale.LOOSE, {}, deadline), Solver(), deadline):
                return Outcome(False)
            if self._purpose == "existence":
                return Outcome(True)
            try:
                if (outcome := self._attempt(scale, {}, deadline)).found:
                    return outcome
            except _Unconfirmed:
                continue
        raise Undecided("no large instance could be built to settle it")

    def _layout(self, demand: Mapping[str, int]) -> Layout:
        return Layout(self._usage, self._further, self._bound, demand)

    def _problem(self, scale: Scale, demand: Mapping[str, int], deadline: Deadline) -> Problem:
        two_states = any(constraint.kind == "post" for constraint in self._question.constraints)
        world = World(self._usage, self._layout(demand), scale, self._bound, deadline, two_states=two_states)
        return Problem(world, self._question)

    @staticmethod
    def _is_satisfiable(problem: Problem, solver: Solver, deadline: Deadline) -> Solution | None:
        world = problem.world
        solver.add(all_of([*world.take_facts(), or_(problem.goal, *world.cut_short)]), deadline)
        return solver.check([], deadline)

    def _attempt(self, scale: Scale, demand: Mapping[str, int], deadline: Deadline) -> Outcome:
        rounds = 0
        while True:
            problem, solver = self._problem(scale, demand, deadline), Solver()
            solution = self._is_satisfiable(problem, solver, deadline)
            if solution is None or self._purpose == "existence":
                return Outcome(solution is not None)
            if instance := self._confirmed(
                problem, solver, solution, deadline, patient=rounds < _PATIENT_ROUNDS
            ):
                return Outcome(True, instance)
            rounds += 1

    def _confirmed(
        self, problem: Problem, solver: Solver, first: Solution, deadline: Deadline, *, patient: bool
    ) -> Instance | None:
        """An instance that the evaluator agrees with; or None, after adding associations that it needs."""
        world = problem.world
        population, layout = world.population, world.layout
        exact = all_of([*world.faithful, not_(any_of(world.cut_short)), le(population.size(), MAX_OBJECTS)])
        solver.add(exact, deadline)
        solution = first if first.holds(exact) else solver.check([], deadline)
        reason = "the constraint uses an operation or a range that the solver can only approximate"
        lacking = {slot for slot in layout.slots if layout.lacking(slot.class_name)}
        for _ in range(_REPLAYS):
            if solution is None:
                break
            polisher = Polisher(problem, solver, solution, deadline)
            if not patient:
                polisher.prefer([not_(any_of(population.used(slot) for slot in sorted(lacking)))])
            if self._purpose == "example":
                polisher.prefer([problem.plainly_false] * bool(self._question.failing) + problem.exercising)
            polisher.shrink()
            if needy := {s.class_name for s in lacking if polisher.solution.holds(population.used(s))}:
                self._further |= requirements(self._model).closure(needy)
                return None
            if self._purpose != "any":
                polisher.tidy()
            try:
                if instance := self._replayed(problem, polisher.solution):
                    return instance
                reason = "the evaluator did not confirm what the solver found"
            except EvaluationError as error:
                reason = f"what the solver found cannot be evaluated: {error}"
            solver.add(not_(_shape(world, polisher.solution)), deadline)
            solution = solver.check([], deadline)
        raise _Unconfirmed(reason)

    def _replayed(self, problem: Problem, solution: Solution) -> Instance | None:
        question = self._question
        outline = Decoder(problem, solution, expand=False)
        for varied in (False, True)[: 1 + bool(outline.crowds)]:
            instance = Decoder(problem, solution, varied=varied).instance()
            sides = (
                holds(side, instance, self._definitions) for side in (question.holding, question.failing)
            )
            if question.is_answered(*sides):
                return (
                    replace(instance, outline=outline.instance(), crowds=outline.crowds)
                    if outline.crowds
                    else instance
                )
        return None


def _shape(world: World, solution: Solution) -> Term:
    """That the objects and links are as in a solution, and that the same slots stand for crowds."""
    population = world.population
    parts = [population.used(slot) for slot in world.layout.slots]
    parts += (
        eq(weight, 1) for slot, weight in population.weights.items() if solution.holds(population.used(slot))
    )
    parts += (link for links in world.links.values() for link in links.linked.values())
    return all_of(eq(part, solution.holds(part)) for part in parts)
