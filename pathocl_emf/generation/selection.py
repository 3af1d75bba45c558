"""Tells valid candidates apart by what they mean, not by how they are spelt."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import pathocl_emf.analysis.bounded  # noqa: F401  Loading z3 must not use up the first sentence's time.
from pathocl_emf.analysis.defaults import DEFAULT_BOUND
from pathocl_emf.analysis.definitions import Definitions
from pathocl_emf.analysis.equivalence import Comparison, compare, triviality
from pathocl_emf.analysis.limits import Deadline, Undecided
from pathocl_emf.analysis.questions import Instance, Outcome, Question
from pathocl_emf.analysis.replay import definitions_for, holds
from pathocl_emf.analysis.sampling.sampler import Sampler
from pathocl_emf.analysis.search import search, undecided_on_fault
from pathocl_emf.analysis.shapes import Shapes
from pathocl_emf.analysis.usage import Usage
from pathocl_emf.errors import PathOCLError
from pathocl_emf.generation.enforcement import rests_on_model
from pathocl_emf.jobs import Job
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.printer import print_constraint
from pathocl_emf.ocl.tree import Constraint, Literal, walk


class Patience(NamedTuple):
    """The solver's processor seconds for one question, and for all those of a sentence."""

    question: float
    sentence: float
    # Whether two invariants count as the same if many generated instances agree on them, without a proof.
    trusts_samples: bool = False
    # For whether the answer says anything at all, which is worth a longer wait.
    answer: float = 3.0


# A user is waiting. What is undecided by then counts as a reading of its own, and as not trivial.
FOR_A_VOTE = Patience(question=3.0, sentence=10.0)
FOR_A_RANKING = Patience(question=0.08, sentence=0.25, trusts_samples=True, answer=0.5)
# The rest of the time is kept for telling candidates apart.
_SHARE_FOR_TRIVIALITY = 0.4
_MAX_SLOWDOWN = 8
_SAMPLE_SIZES = (2, 0, 3, 1, 0, 2, 6, 0, 3, 10) * 2
_ENOUGH_SAMPLES = 10

_TRIVIAL = {
    "always": "holds in every instance that the model allows",
    "never": "can never hold",
}

Clauses: TypeAlias = Sequence[Constraint]
_Spelling: TypeAlias = tuple[str, ...]


class Choice(NamedTuple):
    """The best rank of each meaning, the answer's first, and why other candidates were dropped."""

    ranks: Sequence[int]
    # What tells the answer from the next meaning, if there is one.
    comparison: Comparison | None
    dropped: Mapping[int, str]
    # How many candidates mean the same as the answer.
    votes: int


class Meanings:
    """The solver's word on the candidates of one sentence. No question is put twice.

    Most candidates differ on an instance that was found for others, which spares a search.
    """

    def __init__(self, model: ClassModel, job: Job, patience: Patience = FOR_A_VOTE) -> None:
        self._model, self._job, self._patience = model, job, patience
        self._definitions = definitions_for(model)
        self._shapes = Shapes()
        self._trivial: dict[_Spelling, str | None] = {}
        self._enforced: set[_Spelling] = set()
        self._same: dict[frozenset[_Spelling], bool] = {}
        self._instances: list[Instance] = []
        # z3 runs on threads of its own, so the time is that of the process.
        self._started, self._started_at = time.process_time(), time.monotonic()

    def choose(self, valid: Mapping[int, Clauses], *, vote: bool) -> Choice:
        """Choose among candidates by rank. With `vote` the largest group of equivalent ones wins."""
        groups: list[list[int]] = []
        dropped = {}
        for rank, clauses in valid.items():
            if cause := self.why_trivial(clauses, is_answer=not groups):
                dropped[rank] = cause
            elif same := next((group for group in groups if self.same(valid[group[0]], clauses)), None):
                same.append(rank)
            else:
                groups.append([rank])
        if vote:
            groups.sort(key=len, reverse=True)
        ranks = [group[0] for group in groups]
        comparison = None
        if ranks[1:]:
            first, second = (valid[rank] for rank in ranks[:2])
            comparison = compare(self._model, first, second, timeout=3 * self._seconds(), job=self._job)
        return Choice(ranks, comparison, dropped, len(groups[0]) if groups else 0)

    def why_trivial(self, clauses: Clauses, *, is_answer: bool = False) -> str | None:
        if (key := self._spelling(clauses)) not in self._trivial:
            verdict = None
            if (is_answer or self._has_time(_SHARE_FOR_TRIVIALITY)) and not self._is_seen_both_ways(clauses):
                seconds = self._seconds(is_answer=is_answer)
                verdict = triviality(self._model, clauses, timeout=seconds, job=self._job)
                if verdict == "always" and rests_on_model(self._model, clauses, seconds, self._job):
                    verdict = None
                    self._enforced.add(key)
            self._trivial[key] = verdict and _TRIVIAL[verdict]
        return self._trivial[key]

    def is_enforced(self, clauses: Clauses) -> bool:
        """Whether `why_trivial` has found that the model sees to them by itself."""
        return self._spelling(clauses) in self._enforced

    def same(self, first: Clauses, second: Clauses) -> bool:
        if len(key := frozenset(map(self._spelling, (first, second)))) == 1:
            return True
        if key not in self._same:
            self._same[key] = self._differ(first, second) is False
        return self._same[key]

    def _differ(self, first: Clauses, second: Clauses) -> bool | None:
        if _conditions(first) != _conditions(second):
            return True
        if not _are_invariants([*first, *second]):
            if not self._has_time():
                return None
            found = compare(self._model, first, second, timeout=self._seconds(), job=self._job)
            return None if found.verdict == "unknown" else found.verdict == "different"
        if self._shapes.demands(first) == self._shapes.demands(second):
            return False
        verdicts = ({self._holds(first, each), self._holds(second, each)} for each in self._instances)
        if any(both == {True, False} for both in verdicts):
            return True
        if not self._has_time():
            return None
        question = Question(tuple(first), tuple(second), either_way=True)
        deadline = Deadline(self._seconds(), self._job)
        if self._patience.trusts_samples:
            outcome = undecided_on_fault(lambda: self._sample(question, deadline))
        else:
            outcome = search(self._model, question, self._definitions, DEFAULT_BOUND, deadline, "any")
        self._instances += filter(None, [outcome.instance])
        return outcome.found

    def _sample(self, question: Question, deadline: Deadline) -> Outcome:
        """A difference shows within milliseconds, where a proof that there is none takes long."""
        usage = Usage(
            self._model, question.constraints, Definitions(self._model, self._definitions), (), self._shapes
        )
        if usage.unchecked:
            return Outcome(found=None)
        sampler = Sampler(usage, deadline, seed=0)
        try:
            if instance := sampler.answer(question, _SAMPLE_SIZES):
                return Outcome(found=True, instance=instance)
        except Undecided:
            # Two large counts differ only on a large instance, for which there may have been no time.
            if any(map(_has_large_number, question.constraints)):
                raise
        return Outcome(found=False if sampler.judged >= _ENOUGH_SAMPLES and not sampler.unseen else None)

    def _is_seen_both_ways(self, clauses: Clauses) -> bool:
        """Whether the known instances show objects that obey some invariants, and others that break them."""
        if not _are_invariants(clauses):
            return False
        populated = (each for each in self._instances if each.state.instances(clauses[0].context))
        return {self._holds(clauses, each) for each in populated} >= {True, False}

    def _holds(self, clauses: Clauses, instance: Instance) -> bool | None:
        try:
            return holds(clauses, instance, self._definitions, Deadline(self._seconds(), self._job))
        except (Undecided, PathOCLError):
            return None

    def _seconds(self, *, is_answer: bool = False) -> float:
        """A question's time by the clock. A busy machine gets longer, so that it decides as much."""
        slowdown = (time.monotonic() - self._started_at) / max(time.process_time() - self._started, 1e-6)
        seconds = self._patience.answer if is_answer else self._patience.question
        return seconds * min(max(slowdown, 1), _MAX_SLOWDOWN)

    def _has_time(self, share: float = 1.0) -> bool:
        return time.process_time() - self._started < share * self._patience.sentence

    def _spelling(self, clauses: Clauses) -> _Spelling:
        return tuple(
            print_constraint(replace(each, name=None), self._model, each.dialect) for each in clauses
        )


def _are_invariants(clauses: Clauses) -> bool:
    return all(clause.kind == "inv" for clause in clauses)


def _conditions(clauses: Clauses) -> set[str]:
    return {clause.kind for clause in clauses if clause.kind in ("pre", "post")}


def _has_large_number(clause: Constraint) -> bool:
    values = (node.value for node in walk(clause.body) if isinstance(node, Literal))
    return any(isinstance(value, int) and value > max(_SAMPLE_SIZES) for value in values)
