"""Test data: one instance of a chosen size that obeys a model and a whole suite.

It grows by batches of objects. A batch is steered until the suite holds again, and one that cannot be is
split. The solver is asked only about a class that steering has failed to give an object.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from pathocl_emf.analysis.causes import class_cause
from pathocl_emf.analysis.defaults import DEFAULT_BOUND, DEFAULT_TIMEOUT
from pathocl_emf.analysis.inquiry import Inquiry, without
from pathocl_emf.analysis.limits import Deadline, OutOfTime
from pathocl_emf.analysis.obligations import suite_inquiry
from pathocl_emf.analysis.questions import Instance, Outcome, Question, object_of
from pathocl_emf.analysis.replay import answers
from pathocl_emf.analysis.sampling.draft import FAILED_TRY, Draft
from pathocl_emf.analysis.sampling.growing import containment_depths, furnish, joined
from pathocl_emf.analysis.sampling.mending import mended
from pathocl_emf.analysis.sampling.reading import DraftReader
from pathocl_emf.analysis.sampling.sampler import Sampler
from pathocl_emf.analysis.sampling.shrinking import renumbered
from pathocl_emf.analysis.workers import Workers
from pathocl_emf.errors import PathOCLError
from pathocl_emf.jobs import Job
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.state import State
from pathocl_emf.ocl.tree import Constraint

# Growth ends after this many batches in a row have added nothing.
_PATIENCE = 40
_ROUNDS = 6
_CULLS = 4


@dataclass(frozen=True, slots=True, kw_only=True)
class LeftOut:
    """A class without an object."""

    name: str
    reason: str
    # Whether it is shown to be unable to have one, within the bound.
    impossible: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Population:
    state: State
    left_out: tuple[LeftOut, ...]


def populate(
    model: ClassModel,
    constraints: Sequence[Constraint],
    objects: int = 0,
    *,
    seed: int = 0,
    bound: int = DEFAULT_BOUND,
    timeout: float = DEFAULT_TIMEOUT,
    job: Job | None = None,
) -> Population:
    """An instance with an object of every class that can have one, grown to `objects` if that is more."""
    job = job or Job()
    inquiry = suite_inquiry(model, constraints, bound, timeout, job)
    growth = _Growth(inquiry, seed, job)
    classes = [declared.name for declared in model.declared_classes if not declared.abstract]
    left_out = growth.cover(classes)
    growth.reach(objects, [name for name in classes if growth.has(name)])
    return Population(state=renumbered(growth.draft.state), left_out=tuple(left_out))


def breaking_instances(
    model: ClassModel,
    invariants: Sequence[Constraint],
    definitions: Sequence[Constraint],
    *,
    bound: int = DEFAULT_BOUND,
    timeout: float = DEFAULT_TIMEOUT,
    workers: int = 1,
    job: Job | None = None,
) -> Iterator[Outcome]:
    """For each invariant, a small instance that breaks only that one."""
    make = partial(suite_inquiry, model, [*definitions, *invariants], bound, timeout)
    with Workers(make, [model, *invariants], workers, job or Job()) as pool:
        yield from pool.map(_breaking, invariants, lambda _, reason: Outcome(found=None, reason=reason))


def _breaking(suite: Inquiry, invariant: Constraint) -> Outcome:
    others = without(suite.clauses, [invariant])
    if len(others) == len(suite.clauses):
        return Outcome(found=None, reason="it reads something that a file cannot hold")
    return suite.smallest(Question(failing=(invariant,)), others)


class _Growth:
    """Holds a draft that obeys the suite, and replaces it by larger ones."""

    def __init__(self, inquiry: Inquiry, seed: int, job: Job) -> None:
        self._inquiry = inquiry
        self._job = job
        self._suite = Question(background=tuple(inquiry.clauses))
        self._sampler = Sampler(inquiry.usage, Deadline(math.inf, job), seed=seed, everyday=True)
        self.draft = self._sampler.draft()
        self.draft.sharing, self.draft.variety = 1, 0.3
        # The classes that must keep an object of their very own.
        self._covered: set[str] = set()

    def has(self, name: str) -> bool:
        return name in self._covered

    def cover(self, classes: Sequence[str]) -> list[LeftOut]:
        """Give each class an object. Those that cannot get one are returned."""
        self._start()
        left_out = []
        possible = [name for name in classes if name in self.draft.usage.requirements.possible(name)]
        with self._job.stage("Finding an object of each class", len(classes)) as advance:
            # Containers come before their parts, which then have somewhere to go.
            self._add_all(sorted(possible, key=containment_depths(self.draft.model).__getitem__))
            for name in classes:
                if not self.has(name) and (missing := self._add_by_search(name)):
                    left_out.append(missing)
                advance()
        return [missing for missing in left_out if not self.has(missing.name)]

    def _start(self) -> None:
        """A suite may demand objects, and then the empty instance does not obey it."""
        outcome, _ = self._inquiry.under(Question(), self._inquiry.clauses)
        if outcome.instance is None or not self._adopt(outcome.instance.state):
            raise PathOCLError(
                f"no instance that obeys the suite was found: {outcome.reason or 'it contradicts itself'}"
            )

    def _add_all(self, classes: Sequence[str]) -> None:
        classes = [name for name in classes if not self.has(name)]
        if classes and not self._add(classes) and len(classes) > 1:
            self._add_all(classes[: len(classes) // 2])
            self._add_all(classes[len(classes) // 2 :])

    def _add_by_search(self, name: str) -> LeftOut | None:
        inquiry, wanted = self._inquiry, object_of(name)
        outcome, active = inquiry.under(Question((wanted,)), inquiry.clauses)
        if outcome.found is False:
            causes = inquiry.minimal(Question((wanted,)), active)
            names = " and ".join(
                f"{cause.context}::{cause.name}" if cause.name else f"a rule on {cause.context}"
                for cause in causes
            )
            cause = class_cause(inquiry.model, name, {cause.context for cause in causes})
            reason = "; ".join(
                filter(None, (cause, names and f"{names} allow{'s' * (len(causes) == 1)} none"))
            )
            return LeftOut(name=name, reason=reason or "the multiplicities allow none", impossible=True)
        if outcome.instance is None:
            return LeftOut(name=name, reason=f"none was found, because {outcome.reason}", impossible=False)
        if any(self._adopt(outcome.instance.state) and self.has(name) for _ in range(3)):
            return None
        return LeftOut(
            name=name, reason="none was found that fits beside the other objects", impossible=False
        )

    def _adopt(self, state: State) -> bool:
        """Take in the objects of an instance that obeys the suite on its own."""
        with suppress(*FAILED_TRY, OutOfTime):
            trial = joined(self.draft, state)
            trial.deadline, trial.most_objects = self._inquiry.deadline(), len(trial.state.objects) + 200
            return self._accept(mended(trial, self._suite, 10 + len(state.objects)))
        return False

    def _add(self, classes: Sequence[str], most: float = math.inf) -> bool:
        """Add an object of each of some classes. Those that cannot be made to fit are dropped again."""
        with suppress(*FAILED_TRY, OutOfTime):
            trial = self.draft.copy()
            trial.deadline = self._inquiry.deadline()
            trial.most_objects = len(trial.state.objects) + 4 * len(classes) + 200
            for name in classes:
                furnish(trial, trial.create(name))
            if not self._sampler.pursue(trial, self._suite, _ROUNDS):
                self._cull(trial)
            fits = len(self.draft.state.objects) < len(trial.state.objects) <= most
            covered = len(self._covered)
            accepted = fits and self._accept(trial)
            return accepted and (most < math.inf or len(self._covered) >= covered + len(classes))
        return False

    def _cull(self, trial: Draft) -> None:
        """Remove the new objects that break the suite, and then those that their going leaves wanting."""
        trial.complete()
        reader = DraftReader(trial)
        for _ in range(_CULLS):
            for _, subject in reader.faults(self._suite.background):
                if subject and subject.name not in self.draft.state.objects:
                    trial.remove(subject)
            trial.prune()

    def _accept(self, trial: Draft | None) -> bool:
        if trial is None:
            return False
        present = {found.class_name for found in trial.state.objects.values()}
        instance = Instance(trial.state)
        if not (
            self._covered <= present
            and answers(self._suite, instance, self._inquiry.definitions, trial.deadline)
        ):
            return False
        self.draft, self._covered = trial, present
        return True

    def reach(self, objects: int, classes: Sequence[str]) -> None:
        """Grow to a number of objects, with more parts than containers, as far as the suite allows."""
        depths = containment_depths(self.draft.model)
        weights = {name: 2.0 ** min(depths[name], 4) for name in classes}
        failures, batch = 0, len(classes)
        while classes and failures < _PATIENCE and (size := len(self.draft.state.objects)) < objects:
            self._job.report("Adding objects", size, objects)
            batch = max(1, min(batch, (objects - size) // 2))
            names = sorted(
                self.draft.rng.choices(classes, list(weights.values()), k=batch), key=depths.__getitem__
            )
            if self._add(names, objects):
                failures, batch = 0, min(2 * batch, size // 2 + 1)
                continue
            failures, batch = failures + (batch == 1), batch // 3
            for name in names if len(names) < 8 else ():
                weights[name] /= 2
        self._job.report("Adding objects", objects, objects)
