"""The search for an instance that answers a question, within a bound on the number of objects.

It starts from the part of the model that the constraints read. Leaving out the rest only allows more
instances, so if that part has no answer, the whole model has none. If it has one, the links that its
objects require are added and the search runs again, until the answer is a legal instance of the whole model.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from pathocl_emf.analysis.chains import Relay, alternates, longest_paths
from pathocl_emf.analysis.encoding.approximations import informed, sampled_strings
from pathocl_emf.analysis.encoding.backend import Solution, Solver
from pathocl_emf.analysis.encoding.decoding import MAX_OBJECTS, Decoder
from pathocl_emf.analysis.encoding.formulas import Term, all_of, any_of, eq, le, not_, or_
from pathocl_emf.analysis.encoding.layout import MAX_RAISED, Layout
from pathocl_emf.analysis.encoding.links import in_a_row, without_cycles
from pathocl_emf.analysis.encoding.polishing import Polisher
from pathocl_emf.analysis.encoding.population import Scale
from pathocl_emf.analysis.encoding.problem import Problem
from pathocl_emf.analysis.encoding.world import World
from pathocl_emf.analysis.limits import Deadline, OverBudget, Undecided, metered
from pathocl_emf.analysis.questions import Instance, Outcome, Purpose, Question
from pathocl_emf.analysis.replay import answers
from pathocl_emf.analysis.requirements import requirements
from pathocl_emf.analysis.room import room_for
from pathocl_emf.analysis.usage import Usage
from pathocl_emf.ocl.evaluation import EvaluationError
from pathocl_emf.ocl.tree import Constraint

_REPLAYS = 4
_MANY_SLOTS = 32
_MAX_SPELT = 13
_LONGEST_CHAIN = 32
_MOST_REQUIRED = 16
_GOOD_MEASURE_SECONDS = 2
_CHAIN_SECONDS = 5
# After this many rounds of adding required links, a legal instance is worth more than the very smallest.
_PATIENT_ROUNDS = 3


class _Unconfirmed(Undecided):
    """The solver has a solution, but none that the evaluator agrees with."""


class BoundedSearch:
    """One question put to z3. `run` raises `Undecided` if it cannot be answered."""

    def __init__(
        self, usage: Usage, question: Question, bound: int, deadline: Deadline, purpose: Purpose
    ) -> None:
        self._usage = usage
        self._model = usage.model
        self._question = question
        self._promised = bound
        # The bound of the attempt at hand.
        self._bound = bound
        self._deadline = deadline
        self._purpose = purpose
        # The objects that some classes must have room for beyond the bound, before there is a verdict.
        self._needed: Mapping[str, int] = {}
        # Associations that no constraint reads, but that the objects of an answer need.
        self._further: set[str] = set()
        self._most_objects = MAX_OBJECTS
        self._in_a_row = False

    def run(self) -> Outcome:
        slots = len(self._layout({}).slots)
        tiny = self._purpose == "any" or slots > 4 * _MANY_SLOTS or self._usage.reads_characters
        small = tiny or self._purpose == "existence" or slots > _MANY_SLOTS or self._usage.unfolds
        sizes = (1, 2) if tiny else (2,) if small else ()
        return self._with_few(Scale.SINGLE, sizes, self._deadline) or self._in_full()

    def glance(self) -> Outcome:
        """Whether two objects of each class give an answer. Finding none is a guess, and no verdict."""
        for size in range(1, min(2, self._promised) + 1):
            self._bound = size
            if (outcome := self._attempt(Scale.SINGLE, {}, self._deadline)).found:
                return outcome
        return Outcome(found=False)

    def lacks_room(self) -> Mapping[str, int]:
        """After `run`: the classes whose objects the required links may have used up, and their numbers."""
        layout = self._layout({})
        classes = Counter(slot.class_name for slot in layout.slots)
        room = room_for(self._usage, classes, {association.name for association in layout.associations})
        wanted = self._layout(room)
        more = Counter(slot.class_name for slot in wanted.slots) - classes
        return {name: classes[name] + count for name, count in more.items()}

    def with_room(self) -> Outcome:
        """Search again, until the required links leave room for what the constraints are about."""
        outcome = Outcome(found=False)
        while not outcome.found and (room := self.lacks_room()):
            name = max(room, key=room.__getitem__)
            if room[name] > max(_MOST_REQUIRED, self._bound):
                raise Undecided(
                    f"the links that the model requires may take {room[name]:,} objects of `{name}`,"
                    " which is beyond the bound"
                )
            self._needed = Counter(self._needed) | Counter(room)
            outcome = self._in_full()
        return outcome

    def _with_few(self, scale: Scale, sizes: Sequence[int], deadline: Deadline) -> Outcome | None:
        """An answer with one or two slots for each class. That mostly does, at a fraction of the cost."""
        if self._purpose == "example":
            # One object of a class seldom shows what a constraint is about.
            sizes = sorted(
                sizes, key=lambda size: size == 1 and len(self._layout({}).slots) <= 4 * _MANY_SLOTS
            )
        found = Outcome(found=False)
        for size in (size for size in sizes if size < self._promised):
            self._bound = size
            with suppress(_Unconfirmed, OverBudget):
                if (found := self._attempt(scale, {}, deadline.share(0.4))).found:
                    break
        self._bound = self._promised
        if self._purpose == "witness" and found.instance and len(found.instance.state.objects) > 2:
            # A smaller witness may have been missed, one that takes more slots of a single class.
            self._most_objects = len(found.instance.state.objects) - 1
            with suppress(Undecided):
                if (smaller := self._attempt(scale, {}, deadline.share(0.25))).found:
                    return smaller
        return found if found.found else None

    def _in_full(self) -> Outcome:
        outcome = self._attempt(Scale.SINGLE, {}, self._deadline)
        for further in (self._for_spelt_counts, self._for_counts, self._for_relays, self._for_good_measure):
            if not outcome.found:
                coverage, outcome = outcome.coverage, further()
                if not outcome.found:
                    outcome = replace(
                        outcome, coverage=" ".join(filter(None, (coverage, outcome.coverage))) or None
                    )
        return outcome

    def _for_spelt_counts(self) -> Outcome:
        """Make room for an object for each variable, each step of a path, and each value that is listed."""
        usage = self._usage
        needed = +usage.variables
        if usage.listed >= self._bound:
            needed |= Counter(dict.fromkeys(usage.demand, usage.listed + 1))
        if (most := max(needed.values(), default=0)) > max(_MAX_SPELT, self._bound):
            raise Undecided(f"it may take {most:,} objects that all differ, which is beyond the bound")
        paths = longest_paths(usage, self._question.constraints)
        if (most := max(paths.values(), default=0)) > max(_LONGEST_CHAIN, self._bound):
            raise Undecided(f"a path may pass {most:,} objects of one class, which is beyond the bound")
        outcome = self._with_chain(paths) or self._with_more(needed | paths, self._deadline)
        self._needed = Counter(self._needed) | needed | paths
        return outcome

    def _for_counts(self) -> Outcome:
        """Settle what depends on numbers of objects, however large."""
        lower = self._layout({}).largest_lower
        if not (self._usage.counts or lower > 1):
            return Outcome(found=False)
        needed = max(self._usage.reach_of_counts, lower + 1)
        small = needed <= max(MAX_RAISED, self._bound)
        try:
            return self._with_crowds(self._deadline.share(0.25 if small else 1))
        except Undecided as doubt:
            if not small:
                raise Undecided(f"it depends on numbers of objects beyond the bound, and {doubt}") from doubt
        # The numbers can be reached with objects that all stand for themselves, beside the one that counts.
        demand = dict.fromkeys(self._model.classes, math.ceil(needed))
        demand.update(dict.fromkeys(self._usage.contexts, math.ceil(needed) + 1))
        outcome = self._with_more(demand, self._deadline)
        # Room for the counts of one object is no room for those of all the objects that it counts.
        held = (clause for group in self._held() for clause in group)
        counting = [c for c in held if Usage(self._model, [c], self._usage.definitions, ()).counts]
        if not (outcome.found or self._is_ruled_out_locally(counting, demand, self._deadline)):
            raise Undecided("each object that it asks for may ask for more, which is beyond the bound")
        return outcome

    def _for_relays(self) -> Outcome:
        """Settle what rests on values that one object hands on to the next, as `depth = parent.depth + 1`."""
        question, usage = self._question, self._usage
        nested = any(alternates(clause.body) for clause in question.constraints)
        relays = [Relay(usage, group) for group in (*self._held(), question.failing if nested else ())]
        length, computes = max(relay.length for relay in relays), any(relay.computes for relay in relays)
        if not (computes or length > self._bound) or (not nested and self._needs_no_chain()):
            return Outcome(found=False)
        if length > self._bound:
            if outcome := self._with_chain(dict.fromkeys(usage.demand, min(length, _LONGEST_CHAIN))):
                return outcome
            if computes:
                raise Undecided(
                    f"one value rests on another, and it may take a chain of {length:,}, beyond the bound"
                )
        return Outcome(found=False, coverage="One value rests on another, so a longer chain may matter.")

    def _needs_no_chain(self) -> bool:
        """Whether one object, or one with its neighbours, is enough to rule out an answer."""
        held = [clause for group in self._held() for clause in group]
        demand = self._usage.demand
        beyond = {name: min(2 * count, MAX_RAISED) for name, count in demand.items()}
        with suppress(OverBudget):
            return self._is_ruled_out_locally(
                held, demand, self._deadline.share(0.2)
            ) or self._is_ruled_out_locally(held, beyond, self._deadline.share(0.3), neighbours=True)
        return False

    def _with_chain(self, demand: Mapping[str, int]) -> Outcome | None:
        """An answer whose objects stand in a row. That spares z3 the many orders that they could stand in."""
        self._in_a_row, outcome = True, Outcome(found=False)
        with suppress(Undecided):
            outcome = self._with_more(demand, self._deadline.share(0.5, _CHAIN_SECONDS))
        self._in_a_row = False
        return outcome if outcome.found else None

    def _held(self) -> list[list[Constraint]]:
        """Each group of clauses that may have to hold together."""
        question = self._question
        sides = (question.holding, question.failing) if question.either_way else (question.holding,)
        return [[*side, *question.background] for side in sides]

    def _is_ruled_out_locally(
        self,
        local: Sequence[Constraint],
        demand: Mapping[str, int],
        deadline: Deadline,
        *,
        neighbours: bool = False,
    ) -> bool:
        """Whether there is no answer even if some invariants need hold of only one object."""
        question = self._question
        if not local or question.conditions:
            return True
        with metered(deadline), Solver() as solver:
            problem = self._problem(Scale.SINGLE, demand, deadline)
            problem.goal = problem.locally(question, local, neighbours=neighbours)
            return not self._is_satisfiable(problem, solver, deadline)

    def _for_good_measure(self) -> Outcome:
        """Give long chains and many conditions more objects than promised, as far as time allows."""
        wanted = self._usage.demand if self._question.either_way else self._usage.joint_demand
        demand = {name: min(count, MAX_RAISED) for name, count in wanted.items()}
        with suppress(OverBudget):
            outcome = self._with_more(demand, self._deadline.share(0.25, _GOOD_MEASURE_SECONDS))
            if outcome.found or max(wanted.values(), default=0) <= max(MAX_RAISED, self._bound):
                return outcome
        return Outcome(
            found=False, coverage="Its paths and conditions may take more objects than were searched."
        )

    def _with_more(self, demand: Mapping[str, int], deadline: Deadline) -> Outcome:
        """Search again with more objects of some classes, and more values in attributes, than so far."""
        wider, usual = self._layout(demand), self._layout({})
        if (wider.slots, wider.capacity) == (usual.slots, usual.capacity):
            return Outcome(found=False)
        return self._attempt(Scale.SINGLE, demand, deadline)

    def _with_crowds(self, deadline: Deadline) -> Outcome:
        """Let each object stand for a crowd, so that a count can reach any number."""
        if self._is_ruled_out(deadline.share(0.5)):
            return Outcome(found=False)
        if self._purpose == "existence":
            return Outcome(found=True)
        further = set(self._further)
        if found := self._with_few(Scale.COPIES, (2,), deadline):
            return found
        for scale in (Scale.COPIES, Scale.NESTED):
            with suppress(_Unconfirmed, OverBudget):
                if (outcome := self._attempt(scale, {}, deadline.share(0.5))).found:
                    return outcome
        if further != self._further and self._is_ruled_out(deadline):
            return Outcome(found=False)
        raise Undecided("no large instance was found that settles it")

    def _is_ruled_out(self, deadline: Deadline) -> bool:
        """Whether there is shown to be no answer, whatever numbers the counts take."""
        with suppress(OverBudget), metered(deadline), Solver() as solver:
            return not self._is_satisfiable(self._problem(Scale.LOOSE, {}, deadline), solver, deadline)
        return False

    def _layout(self, demand: Mapping[str, int]) -> Layout:
        return Layout(self._usage, self._further, self._bound, Counter(demand) | Counter(self._needed))

    def _problem(self, scale: Scale, demand: Mapping[str, int], deadline: Deadline) -> Problem:
        two_states = any(constraint.kind == "post" for constraint in self._question.constraints)
        # Products of weights are hard on the solver, and one crowd beside one other object mostly does.
        layout = Layout(self._usage, self._further, 2, {}) if scale is Scale.NESTED else self._layout(demand)
        world = World(self._usage, layout, scale, self._bound, deadline, two_states=two_states)
        return Problem(
            world, self._question, exercising=self._purpose == "example" and scale is not Scale.LOOSE
        )

    @staticmethod
    def _is_satisfiable(problem: Problem, solver: Solver, deadline: Deadline) -> Solution | None:
        world = problem.world
        solver.add(all_of([*world.take_facts(), or_(problem.goal, *world.cut_short)]), deadline)
        return solver.check([], deadline)

    def _attempt(self, scale: Scale, demand: Mapping[str, int], deadline: Deadline) -> Outcome:
        rounds = 0
        while True:
            with metered(deadline), Solver() as solver:
                problem = self._problem(scale, demand, deadline)
                for links in problem.world.links.values() if self._in_a_row else ():
                    problem.world.facts += in_a_row(links)
                if self._usage.reads_characters and self._bound == 1 < self._promised:
                    solver.add(sampled_strings(problem.world), deadline)
                solution = self._is_satisfiable(problem, solver, deadline)
                solution = solution and informed(problem.world, solver, solution, deadline)
                if solution is None or self._purpose == "existence":
                    return Outcome(found=solution is not None)
                patient = rounds < _PATIENT_ROUNDS
                if instance := self._confirmed(problem, solver, solution, deadline, patient=patient):
                    return Outcome(found=True, instance=instance)
            rounds += 1

    def _confirmed(
        self, problem: Problem, solver: Solver, first: Solution, deadline: Deadline, *, patient: bool
    ) -> Instance | None:
        """An instance that the evaluator agrees with; or None, after adding associations that it needs."""
        world = problem.world
        population, layout = world.population, world.layout
        exact = all_of(
            [world.faithful, not_(any_of(world.cut_short)), le(population.size(), self._most_objects)]
        )
        solver.add(exact, deadline)
        solution = first if first.holds(exact) else solver.check([], deadline)
        reason = "the constraint uses something that the solver can only approximate"
        lacking = {slot for slot in layout.slots if layout.lacking(slot.class_name)}
        for _ in range(_REPLAYS):
            if solution is None:
                break
            polisher = Polisher(problem, solver, solution, deadline)
            if not patient:
                polisher.prefer([not_(any_of(population.used(slot) for slot in sorted(lacking)))])
            if self._purpose == "example":
                plainly_false = [problem.plainly_false] if self._question.failing else []
                polisher.prefer([*plainly_false, *problem.exercising])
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
        raise _Unconfirmed(world.unencoded[0] if world.unencoded else reason)

    def _replayed(self, problem: Problem, solution: Solution) -> Instance | None:
        outline = Decoder(problem, solution, expand=False)
        for varied in (False, True) if outline.crowds else (False,):
            instance = Decoder(problem, solution, varied=varied).instance()
            if answers(self._question, instance, self._usage.definitions.constraints, problem.world.deadline):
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
