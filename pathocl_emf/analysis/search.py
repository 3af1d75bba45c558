"""Answers a question by two methods that share no code but the evaluator.

Generated instances come first, because they are cheap. z3 then searches every instance within the bound.
Whenever it finds none, or cannot tell, more instances are generated, well past the bound.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace

from pathocl_emf.analysis.defaults import DEFAULT_BOUND, DEFAULT_TIMEOUT
from pathocl_emf.analysis.definitions import Definitions
from pathocl_emf.analysis.limits import Deadline, Undecided, reason_for
from pathocl_emf.analysis.questions import Instance, Outcome, Purpose, Question, object_of
from pathocl_emf.analysis.replay import answers, definitions_for
from pathocl_emf.analysis.requirements import requirements
from pathocl_emf.analysis.sampling.sampler import Sampler
from pathocl_emf.analysis.sampling.shrinking import shrunk
from pathocl_emf.analysis.shapes import Shapes
from pathocl_emf.analysis.usage import Usage
from pathocl_emf.analysis.vacancy import census, without_lower_bounds
from pathocl_emf.jobs import Job
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.tree import Constraint, Expression

# The sizes that tries start from. See `Sampler.answer`.
_FIRST_TRIES = (0, 0, 1, 2)
_FIRST_SECONDS = 1
_GUARD_SECONDS = 3

_log = logging.getLogger(__name__)


def search(
    model: ClassModel,
    question: Question,
    definitions: Sequence[Constraint],
    bound: int,
    deadline: Deadline,
    purpose: Purpose = "witness",
) -> Outcome:
    """Look for an instance. Only for the purpose "existence" may one be found without being built.

    Nothing but `CancelledError` is raised: whatever else goes wrong leaves the question undecided.
    """
    searching = _Search(model, question, definitions, bound, deadline, purpose)
    outcome = undecided_on_fault(searching.run)
    agreed = outcome.found is False and question.either_way and not searching.is_about_spelling()
    if agreed and (cause := why_hollow(model, question, definitions, bound, deadline)):
        return Outcome(found=None, reason=f"no instance tells them apart, but {cause}")
    return outcome


def why_hollow(
    model: ClassModel, question: Question, definitions: Sequence[Constraint], bound: int, deadline: Deadline
) -> str | None:
    """For a question without an answer: the kind of object for want of which it may have none, if any."""
    try:
        return _Search(model, question, definitions, bound, deadline, "existence").hollow()
    except Exception as fault:
        return f"it is not known whether the classes in question can have objects: {reason_for(fault)}"


def _why_vacant(model: ClassModel, kind: tuple[str, ...], bound: int, deadline: Deadline) -> str | None:
    """Why no object is of any of some classes. None if one can be."""
    from pathocl_emf.analysis.counting import counts

    if cause := counts(model).why_none(kind, deadline):
        return cause
    searched = census(model).searched
    if (kind, bound) not in searched:
        searched[kind, bound] = _has_object(model, kind, bound, deadline)
    return None if searched[kind, bound] else f"no legal instance with an object of `{kind[0]}` was found"


def _has_object(model: ClassModel, kind: Sequence[str], bound: int, deadline: Deadline) -> bool:
    for name in kind:
        if name in requirements(model).costs:
            outcome = search(model, Question((object_of(name),)), (), bound, deadline, "any")
            if outcome.found is None:
                deadline.check()
            if outcome.found:
                return True
    return False


def rests_on(
    model: ClassModel,
    question: Question,
    part: Expression,
    definitions: Sequence[Constraint],
    bound: int,
    deadline: Deadline,
) -> bool:
    """Whether a question without an answer would have one, if some part of it could have any value."""
    searching = _Search(model, question, definitions, bound, deadline, "existence")
    return undecided_on_fault(lambda: searching.with_unknown(part)).found is True


def seems_ruled_out(
    model: ClassModel, question: Question, definitions: Sequence[Constraint], bound: int, deadline: Deadline
) -> bool:
    """A quick guess that a question has no answer, which only `search` can confirm."""
    searching = _Search(model, question, definitions, bound, deadline, "existence")
    return undecided_on_fault(searching.glance).found is False


def undecided_on_fault(step: Callable[[], Outcome]) -> Outcome:
    try:
        return step()
    except Exception as fault:
        return Outcome(found=None, reason=reason_for(fault))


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
        self._definitions = Definitions(model, definitions)
        self._bound = bound
        self._deadline = deadline
        self._purpose = purpose
        self._shapes = Shapes()
        self._tried = self._largest = 0

    def is_about_spelling(self) -> bool:
        question, demands = self._question, self._shapes.demands
        return question.either_way and demands(question.holding) == demands(question.failing)

    def run(self) -> Outcome:
        deadline = self._deadline
        deadline.check()
        if self.is_about_spelling():
            return Outcome(found=False, coverage="They differ only in spelling, so this holds at any size.")
        usage = self._usage()
        sample = self._sampled(
            usage,
            _FIRST_TRIES,
            deadline.share(0.1, _FIRST_SECONDS),
            seed=0,
            patient=self._purpose != "witness",
        )
        if sample and self._purpose in ("existence", "any"):
            return Outcome(found=True, instance=sample)
        if not sample and self._is_ruled_out_by_form():
            solved = Outcome(found=False)
        else:
            solved = self._solved(usage, deadline.share(0.25 if sample else 0.85), self._purpose)
        if solved.found:
            return solved
        sizes = (0, 0, 2, self._bound + 2, 0, 1, 0, 3, 2 * self._bound + 2) * (
            4 if solved.found is None else 1
        )
        if sample := sample or self._sampled(
            usage, sizes, deadline.share(0.7, _GUARD_SECONDS), seed=1, patient=solved.found is None
        ):
            if solved.found is False:
                _log.info("a generated instance overrules the solver")
            return Outcome(found=True, instance=self._tidied(usage, sample))
        return solved if solved.found is None else replace(solved, coverage=self._coverage(usage, solved))

    def glance(self) -> Outcome:
        from pathocl_emf.analysis.bounded import BoundedSearch

        usage, deadline = self._usage(), self._deadline
        if usage.counts:
            return Outcome(found=None)
        if self._sampled(usage, _FIRST_TRIES[:2], deadline.share(0.1, _FIRST_SECONDS), seed=0):
            return Outcome(found=True)
        return BoundedSearch(usage, self._question, self._bound, deadline, "existence").glance()

    def with_unknown(self, part: Expression) -> Outcome:
        return self._solved(
            self._usage(frozenset([self._shapes.of(part).number])), self._deadline, "existence"
        )

    def _usage(self, left_unknown: frozenset[int] = frozenset()) -> Usage:
        question = self._question
        read = (*question.constraints, *filter(None, [question.calling]))
        return Usage(self._model, read, self._definitions, question.populated, self._shapes, left_unknown)

    def _sampled(
        self, usage: Usage, sizes: Sequence[int], deadline: Deadline, seed: int, *, patient: bool = True
    ) -> Instance | None:
        if usage.unchecked:
            return None
        sampler = Sampler(usage, deadline, seed=seed)
        found = undecided_on_fault(
            lambda: Outcome(found=None, instance=sampler.answer(self._question, sizes, patient))
        )
        self._tried += sampler.judged
        self._largest = max(self._largest, sampler.largest)
        return found.instance

    def _solved(self, usage: Usage, deadline: Deadline, purpose: Purpose) -> Outcome:
        from pathocl_emf.analysis.bounded import BoundedSearch
        from pathocl_emf.analysis.counting import counts

        def solve() -> Outcome:
            bounded = BoundedSearch(usage, self._question, self._bound, deadline, purpose)
            outcome = bounded.run()
            if outcome.found or not bounded.lacks_room():
                return outcome
            if self._has_no_subject(deadline) or self._needs_no_links(usage, deadline.share(0.3)):
                return outcome
            try:
                return bounded.with_room()
            except Undecided as doubt:
                # More room is no help to a class that can have no object.
                kinds = census(self._model).doubtful(usage, deadline)
                causes = (counts(self._model).why_none(kind, deadline) for kind in kinds)
                raise Undecided(next(filter(None, causes), str(doubt))) from doubt

        return undecided_on_fault(solve)

    def _has_no_subject(self, deadline: Deadline) -> bool:
        """Whether an answer takes an object of a class that is shown to have none, at any size."""
        from pathocl_emf.analysis.counting import counts

        question, model = self._question, self._model

        def is_empty(name: str) -> bool:
            kind = model.descendants(name)
            return not census(model).can_build(kind, deadline) and counts(model).rules_out(kind, deadline)

        judged = (*question.failing, *(question.holding if question.either_way else ()))
        universal = bool(judged) and not any(clause.existential for clause in judged)
        return any(map(is_empty, question.populated)) or (
            universal and all(is_empty(clause.context) for clause in judged)
        )

    def _needs_no_links(self, usage: Usage, deadline: Deadline) -> bool:
        """Whether there is no answer even if the model requires no links."""
        from pathocl_emf.analysis.bounded import BoundedSearch

        lenient = self._on(without_lower_bounds(self._model), deadline)._usage(usage.left_unknown)
        bounded = BoundedSearch(lenient, self._question, self._bound, deadline, "existence")
        return undecided_on_fault(bounded.run).found is False

    def _on(self, model: ClassModel, deadline: Deadline) -> _Search:
        twin = _Search(
            model, self._question, self._definitions.constraints, self._bound, deadline, "existence"
        )
        twin._shapes = self._shapes
        return twin

    def hollow(self) -> str | None:
        """If it is for want of some kind of object that the question has no answer: which, and why."""
        usage, deadline, known = self._usage(), self._deadline, census(self._model)
        kinds = known.doubtful(usage, deadline)
        if kinds:
            lenient = self._on(known.lenient_for(kinds, usage, deadline), deadline.share(0.5))
            if undecided_on_fault(lenient.run).found is False:
                return None
            causes = (_why_vacant(self._model, kind, self._bound, deadline) for kind in kinds)
            return next(filter(None, causes), None)
        return None

    def _is_ruled_out_by_form(self) -> bool:
        """Whether there is no answer whatever values the parts have that both sides share."""
        shared = self._shapes.shared(self._question.holding, self._question.failing)
        return (
            bool(shared)
            and self._solved(self._usage(shared), self._deadline.share(0.2), "existence").found is False
        )

    def _tidied(self, usage: Usage, sample: Instance) -> Instance:
        if self._purpose in ("existence", "any"):
            return sample
        deadline = self._deadline.share(0.9, _GUARD_SECONDS)
        return shrunk(
            Sampler(usage, deadline),
            sample,
            lambda smaller: answers(self._question, smaller, self._definitions.constraints, deadline),
        )

    def _coverage(self, usage: Usage, solved: Outcome) -> str:
        if self._tried:
            checked = f"The evaluator agrees on {self._tried:,} instances of up to {self._largest:,} objects."
        else:
            checked = "No generated instance could be evaluated, so this rests on the solver alone."
        rounding = "The solver takes quotients as exact." if usage.divides_freely else None
        return " ".join(filter(None, (checked, solved.coverage, rounding)))


def find_instance(
    model: ClassModel,
    holding: Sequence[Constraint] = (),
    failing: Sequence[Constraint] = (),
    *,
    populated: Sequence[str] = (),
    definitions: Sequence[Constraint] = (),
    bound: int = DEFAULT_BOUND,
    timeout: float = DEFAULT_TIMEOUT,
    job: Job | None = None,
) -> Outcome:
    """A smallest instance where all of `holding` hold and, unless it is empty, not all of `failing`.

    Each class of `populated` has an object in it. The model's own definitions apply, and further ones.
    """
    question = Question(tuple(holding), tuple(failing), populated=tuple(populated))
    return search(model, question, definitions_for(model, definitions), bound, Deadline(timeout, job))
