"""The search for an instance that answers a question, within a bound on the number of objects.

It starts from the part of the model that the constraints read. Leaving out the rest only allows more
instances, so if that part has no answer, the whole model has none. If it has one, the links that its
objects require are added and the search runs again, until the answer is a legal instance of the whole model.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from pathocl_emf.analysis.encoding.backend import Solution, Solver
from pathocl_emf.analysis.encoding.decoding import MAX_OBJECTS, Decoder, Instance
from pathocl_emf.analysis.encoding.definitions import Definitions, member_key
from pathocl_emf.analysis.encoding.layout import MAX_RAISED, Layout, requirements
from pathocl_emf.analysis.encoding.limits import Deadline, OutOfTime, Undecided
from pathocl_emf.analysis.encoding.links import without_cycles
from pathocl_emf.analysis.encoding.polishing import Polisher
from pathocl_emf.analysis.encoding.population import Scale
from pathocl_emf.analysis.encoding.problem import Problem, Question, operation_of
from pathocl_emf.analysis.encoding.terms import Term, all_of, any_of, eq, le, not_, or_
from pathocl_emf.analysis.encoding.usage import Usage
from pathocl_emf.analysis.encoding.world import World
from pathocl_emf.analysis.validation.structure import breaches
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.state import Invocation
from pathocl_emf.ocl.checker import check_embedded
from pathocl_emf.ocl.evaluation import EvaluationError, Evaluator
from pathocl_emf.ocl.tree import Constraint, Dialect

_REPLAYS = 4
_MANY_SLOTS = 32
_MAX_LISTED = 12
_MAX_STEPS = 20_000_000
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
        c
        for checked in check_embedded(model, dialect, linked=True)
        if checked.valid
        for c in checked.constraints
    )


def definitions_for(model: ClassModel, further: Iterable[Constraint] = ()) -> list[Constraint]:
    """The model's own bodies and derivations, and then those among some further clauses."""
    return [c for c in (*_own_definitions(model), *further) if c.kind in ("body", "derive", "def")]


def holds(constraints: Iterable[Constraint], instance: Instance, definitions: Sequence[Constraint]) -> bool:
    """Whether the evaluator finds all of some constraints true of an instance."""
    for constraint in constraints:
        call = instance.call if constraint.kind in ("pre", "post") else None
        if constraint.kind != "inv" and not (call and _is_about(constraint, call)):
            continue
        evaluator = Evaluator(
            instance.state, constraint.dialect, definitions, exact=True, max_steps=_MAX_STEPS
        )
        if not evaluator.holds(constraint, call):
            return False
    return True


def _is_about(condition: Constraint, call: Invocation) -> bool:
    inherited = call.after.model.is_subclass(call.receiver.class_name, condition.context)
    return inherited and member_key(operation_of(condition)) == member_key(call.operation)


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
        self._most_objects = MAX_OBJECTS

    def run(self) -> Outcome:
        small = self._with_few()
        if small is None:
            return self._in_full()
        if self._purpose == "witness" and small.instance:
            # A smaller witness may have been missed, one with more objects of a single class.
            self._most_objects = len(small.instance.state.objects) - 1
            with suppress(Undecided):
                if (
                    self._most_objects > 1
                    and (smaller := self._attempt(Scale.SINGLE, {}, self._deadline.share(0.25))).found
                ):
                    return smaller
        return small

    def _with_few(self) -> Outcome | None:
        """An answer with one or two objects of each class. That mostly does, at a fraction of the cost."""
        bound = self._bound
        slots = len(self._layout({}).slots)
        tiny = self._purpose == "any" or slots > 4 * _MANY_SLOTS
        small = tiny or self._purpose == "existence" or slots > _MANY_SLOTS or self._usage.unfolds
        sizes = (1,) * tiny + (2,) * small
        try:
            for self._bound in (size for size in sizes if size < bound):
                if (outcome := self._attempt(Scale.SINGLE, {}, self._deadline.share(0.5))).found:
                    return outcome
        except (_Unconfirmed, OutOfTime):
            pass
        finally:
            self._bound = bound
        return None

    def _in_full(self) -> Outcome:
        outcome = self._attempt(Scale.SINGLE, {}, self._deadline)
        for further in (self._for_counts, self._for_lists, self._for_good_measure):
            outcome = outcome if outcome.found else further()
        return outcome

    def _for_counts(self) -> Outcome:
        """Settle what depends on numbers of objects, however large."""
        lower = self._layout({}).largest_lower
        if not (self._usage.counts or lower > 1):
            return Outcome(False)
        needed = max(self._usage.magnitude, lower + 1)
        small = needed <= max(MAX_RAISED, self._bound)
        try:
            return self._with_crowds(self._deadline.share(0.25 if small else 1))
        except Undecided as doubt:
            if not small:
                raise Undecided(f"it depends on numbers of objects beyond the bound, and {doubt}") from doubt
        # The numbers can be reached with objects that all stand for themselves.
        return self._with_more(dict.fromkeys(self._model.classes, math.ceil(needed)), self._deadline)

    def _for_lists(self) -> Outcome:
        """Make room for an object for each value that a constraint lists."""
        listed = self._usage.listed
        if listed <= self._bound:
            return Outcome(False)
        if listed > _MAX_LISTED:
            raise Undecided(f"it may take an object for each of {listed:,} values, which is beyond the bound")
        return self._with_more(dict.fromkeys(self._usage.demand, listed), self._deadline)

    def _for_good_measure(self) -> Outcome:
        """Give long chains and many variables more objects than promised, as far as time allows."""
        demand = {name: min(count, MAX_RAISED) for name, count in self._usage.demand.items()}
        try:
            return self._with_more(demand, self._deadline.share(0.25))
        except OutOfTime:
            return Outcome(False)

    def _with_more(self, demand: Mapping[str, int], deadline: Deadline) -> Outcome:
        """Search again with more objects of some classes than the bound promises."""
        if len(self._layout(demand).slots) == len(self._layout({}).slots):
            return Outcome(False)
        return self._attempt(Scale.SINGLE, demand, deadline)

    def _with_crowds(self, deadline: Deadline) -> Outcome:
        """Let each object stand for a crowd, so that a count can reach any number."""
        checked = None
        for scale in (Scale.COPIES, Scale.NESTED):
            if checked != self._further:
                checked = set(self._further)
                if not self._is_satisfiable(self._problem(Scale.LOOSE, {}, deadline), Solver(), deadline):
                    return Outcome(False)
            if self._purpose == "existence":
                return Outcome(True)
            with suppress(_Unconfirmed):
                if (outcome := self._attempt(scale, {}, deadline)).found:
                    return outcome
        raise Undecided("no large instance could be built to settle it")

    def _layout(self, demand: Mapping[str, int]) -> Layout:
        return Layout(self._usage, self._further, self._bound, demand)

    def _problem(self, scale: Scale, demand: Mapping[str, int], deadline: Deadline) -> Problem:
        two_states = any(constraint.kind == "post" for constraint in self._question.constraints)
        # Products of weights are hard on the solver, and one crowd beside one other object mostly does.
        layout = Layout(self._usage, self._further, 2, {}) if scale is Scale.NESTED else self._layout(demand)
        world = World(self._usage, layout, scale, self._bound, deadline, two_states=two_states)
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
        exact = all_of(
            [*world.faithful, not_(any_of(world.cut_short)), le(population.size(), self._most_objects)]
        )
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
                polisher.spread()
            if self._purpose == "any" and world.scale is Scale.SINGLE:
                polisher.thin_out()
            else:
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
                # Most likely a recursion went round a cycle of objects.
                for links in world.links.values():
                    solver.add(all_of(without_cycles(list(links.linked.items()))), deadline)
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
            states = [instance.state, *([instance.call.before] if instance.call else [])]
            if question.is_answered(*sides) and not any(map(breaches, states)):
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
