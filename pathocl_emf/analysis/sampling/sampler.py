"""Generates legal instances for some constraints, and looks among them for the answer to a question."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from random import Random

from pathocl_emf.analysis.definitions import Definitions
from pathocl_emf.analysis.limits import Deadline
from pathocl_emf.analysis.questions import Instance, Question
from pathocl_emf.analysis.replay import answers, is_legal
from pathocl_emf.analysis.sampling.calls import random_call
from pathocl_emf.analysis.sampling.choices import ValueChoices
from pathocl_emf.analysis.sampling.copying import copied
from pathocl_emf.analysis.sampling.draft import FAILED_TRY, Draft
from pathocl_emf.analysis.sampling.mending import mended
from pathocl_emf.analysis.sampling.reading import DraftReader
from pathocl_emf.analysis.sampling.steering import Steering
from pathocl_emf.analysis.usage import Usage
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.state import Object, State
from pathocl_emf.ocl.tree import Constraint, operands

_ROUNDS = 7
# Up to this size, a class is as likely to have few objects as many.
_SMALL = 3
_STEPS = 40
_FRUGAL_OBJECTS = 80
# Large instances are slow to judge, so `answer` makes fewer of them.
_OBJECTS_PER_TRY = 400
_MAX_CLASSES = 12
_EVALUATIONS = 10
_LARGE_NUMBER = 20


class Sampler:
    """Draws instances that vary in what some constraints read, with values around their literals.

    The same seed gives the same instances. One sampler serves one thread.
    """

    def __init__(
        self, usage: Usage, deadline: Deadline | None = None, *, seed: int = 0, everyday: bool = False
    ) -> None:
        self.usage = usage
        self.deadline = deadline or Deadline(math.inf)
        self._rng = Random(seed)
        self._choices = ValueChoices(usage, self._rng, everyday=everyday)
        # How many instances `answer` has judged, and the most objects in one.
        self.judged = self.largest = 0
        self._objects_judged = 0
        # The context classes of which none of those instances had an object.
        self.unseen = set(usage.contexts)

    @classmethod
    def of(
        cls,
        model: ClassModel,
        constraints: Sequence[Constraint],
        definitions: Sequence[Constraint] = (),
        *,
        deadline: Deadline | None = None,
        seed: int = 0,
    ) -> Sampler:
        """`definitions` are as `replay.definitions_for` gives them."""
        return cls(Usage(model, constraints, Definitions(model, definitions), ()), deadline, seed=seed)

    def draft(self, state: State | None = None) -> Draft:
        """An empty draft, or one that starts as a copy of a legal state."""
        return Draft(self.usage, self._choices, self._rng, self.deadline, state and copied(state))

    def instances(self, sizes: Iterable[int], conditions: Sequence[Constraint] = ()) -> Iterator[Instance]:
        """For each size, a legal instance with about that many objects of each class that is read.

        With `conditions`, of one operation, each is a call. A try that fails is passed over.
        """
        for size in sizes:
            with suppress(*FAILED_TRY):
                draft = self.scattered(size)
                instance = random_call(draft, conditions) if conditions else Instance(draft.state)
                if is_legal(instance.state):
                    yield instance

    def scattered(self, size: int) -> Draft:
        """A draft with random objects, up to `size` of each class that is read, and random links."""
        draft, rng, usage = self.draft(), self._rng, self.usage
        draft.sharing = rng.choice((0.2, 0.6, 1))
        if size == 0:
            return draft
        others = sorted(usage.reached.difference(usage.contexts))
        for name in [*usage.contexts[:_MAX_CLASSES], *rng.sample(others, min(len(others), _MAX_CLASSES))]:
            least = int(name in usage.contexts and (len(usage.contexts) == 1 or rng.random() < 0.7))
            count = min(size, max(least, rng.randint(0, size + 1)))
            if size > _SMALL and (least or rng.random() < 0.5):
                count = size
            for _ in range(count if draft.usage.requirements.possible(name) else 0):
                draft.create(draft.pick_class(name))
        for name in sorted(usage.associations):
            association = usage.model.associations[name]
            groups = [draft.instances(end.class_name) for end in association.ends]
            for _ in range(round(max(map(len, groups)) * rng.choice((0.3, 1, 1, 3))) if all(groups) else 0):
                draft.connect(association, tuple(map(rng.choice, groups)), displace=False)
        draft.complete()
        return draft

    def answer(self, question: Question, sizes: Iterable[int], patient: bool = True) -> Instance | None:
        """An answer that the evaluator confirms, from one try for each size. Size 0 starts from nothing.

        Unless `patient`, a try ends once it has cost more than the constraints' numbers give reason for.
        """
        largest = max(self.usage.numbers, default=0)
        effort = math.inf if patient or largest > _LARGE_NUMBER else _EVALUATIONS * (4 + largest)
        definitions = self.usage.definitions.constraints
        # What a call changes is not steered, so it takes more tries.
        tries = list(sizes) * (_ROUNDS if question.conditions else 1)
        enough = self._objects_judged + _OBJECTS_PER_TRY * len(tries)
        for size in takewhile(lambda _: self._objects_judged < enough, tries):
            with suppress(*FAILED_TRY):
                if question.conditions:
                    instance = random_call(
                        self.scattered(max(size, 1)), question.conditions, self._goals(question)
                    )
                elif self.pursue(draft := self.scattered(size), question, effort=effort):
                    instance = Instance(draft.state)
                else:
                    continue
                if answers(question, instance, definitions, self.deadline):
                    return instance
                self._count(instance.state)
        return None

    def answer_frugally(
        self,
        question: Question,
        start: State | None = None,
        tries: int = 1,
        exemplars: Mapping[str, Object] | None = None,
    ) -> Instance | None:
        """As `answer`, for a one-way question with many invariants. It adds little to `start`."""
        for attempt in range(tries):
            with suppress(*FAILED_TRY):
                draft = self.draft(start)
                draft.exemplars = exemplars if exemplars and attempt % 3 < 2 else {}
                draft.most_objects = len(draft.state.objects) + _FRUGAL_OBJECTS
                draft.sharing, draft.variety = (0.9, 0.1) if attempt % 2 == 0 else (0.6, 0.5)
                if found := mended(draft, question, _STEPS + _STEPS * attempt // 2):
                    instance = Instance(found.state)
                    if answers(question, instance, self.usage.definitions.constraints, self.deadline):
                        return instance
        return None

    def _count(self, state: State) -> None:
        self.judged += 1
        self.unseen = {name for name in self.unseen if not state.instances(name)}
        self._objects_judged += len(state.objects)
        self.largest = max(self.largest, len(state.objects))

    def _sides(self, question: Question) -> tuple[Sequence[Constraint], Sequence[Constraint]]:
        """The clauses to make hold and those to make fail. Where either way will do, chance decides."""
        holding, failing = question.holding, question.failing
        turned = question.either_way and holding and (not failing or self._rng.random() < 0.5)
        return (failing, holding) if turned else (holding, failing)

    def _goals(self, question: Question) -> list[tuple[Constraint, bool]]:
        """What to steer a call towards. Half of all calls are left to chance."""
        if self._rng.random() < 0.5:
            return []
        holding, failing = self._sides(question)
        broken = [(self._rng.choice(self._breakable(failing, holding)), False)] if failing else []
        return [*broken, *((clause, True) for clause in (*holding, *question.background))]

    def _breakable(
        self, failing: Sequence[Constraint], holding: Sequence[Constraint]
    ) -> Sequence[Constraint]:
        """The parts of some clauses, without those that must hold because others demand the same."""
        shapes = self.usage.shapes
        kept = shapes.demands(holding)
        parts = [
            replace(clause, body=part)
            for clause in failing
            for part in ([clause.body] if clause.existential else operands(clause.body, "and"))
        ]
        return [part for part in parts if not shapes.demands([part]) <= kept] or failing

    def pursue(
        self, draft: Draft, question: Question, rounds: int = _ROUNDS, effort: float = math.inf
    ) -> bool:
        """Change a draft, step by step, until it answers a question about invariants or the rounds are up."""
        reader = DraftReader(draft)
        steering, rng = Steering(reader), self._rng
        holding, failing = self._sides(question)
        targets = self._breakable(failing, holding)
        for _ in range(rounds):
            for name in question.populated:
                draft.some(name)
            draft.complete()
            self._count(draft.state)
            faults, failures = reader.faults(holding), reader.faults(failing)
            if question.either_way and {o for _, o in failures} < {o for _, o in faults} and failures:
                # The sides disagree on some object, and mending the laxer one may leave it as it is.
                holding, failing, faults, failures = failing, holding, failures, faults
                targets = self._breakable(failing, holding)
            intact = not failures
            answered = question.is_answered(not faults, intact)
            if not answered and reader.evaluations > effort:
                break
            if failing and intact and not answered:
                clause = rng.choice(targets)
                steering.constraint(clause, draft.some(clause.context), False)
                continue
            faults = [*([] if answered else faults), *reader.faults(question.background)]
            if not faults:
                return True
            for clause, subject in faults:
                if reader.evaluations <= 2 * effort and (subject is None or draft.has(subject)):
                    steering.constraint(clause, subject or draft.some(clause.context), True)
        return False
