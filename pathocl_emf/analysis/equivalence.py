"""Whether two constraints accept the same instances, and whether one says anything at all."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from pathocl_emf.analysis.clauses import clashing_helper, split, subject
from pathocl_emf.analysis.defaults import DEFAULT_BOUND, DEFAULT_TIMEOUT
from pathocl_emf.analysis.limits import Deadline, reason_for
from pathocl_emf.analysis.questions import Instance, Question
from pathocl_emf.analysis.replay import broken, holds
from pathocl_emf.analysis.search import search, why_hollow
from pathocl_emf.analysis.workers import Workers
from pathocl_emf.jobs import Job
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.evaluation import EvaluationError
from pathocl_emf.ocl.tree import Constraint


@dataclass(frozen=True, slots=True)
class Comparison:
    """A verdict that covers the instances with up to `bound` objects of each class."""

    verdict: Literal["equivalent", "different", "unknown"]
    bound: int
    # A smallest instance on which the two differ, and which of them accepts it.
    witness: Instance | None = None
    accepted_by: Literal["a", "b"] | None = None
    # Why the verdict is unknown.
    reason: str | None = None
    # For `equivalent`: what was searched beyond the bound, and what was not.
    coverage: str | None = None


def compare(
    model: ClassModel,
    a: Sequence[Constraint],
    b: Sequence[Constraint],
    *,
    bound: int = DEFAULT_BOUND,
    timeout: float = DEFAULT_TIMEOUT,
    definitions: Sequence[Constraint] = (),
    job: Job | None = None,
) -> Comparison:
    """Compare two groups of clauses, each read as a conjunction, on the legal instances of a model.

    The model's own bodies and derivations apply, and so do further `definitions`. Whatever
    goes wrong gives `unknown`, but for the `CancelledError` of a job.
    """
    try:
        return _compare(model, a, b, bound, Deadline(timeout, job), definitions)
    except Exception as fault:
        return Comparison("unknown", bound, reason=reason_for(fault))


def _compare(
    model: ClassModel,
    a: Sequence[Constraint],
    b: Sequence[Constraint],
    bound: int,
    deadline: Deadline,
    definitions: Sequence[Constraint],
) -> Comparison:
    if name := clashing_helper(a, b):
        return Comparison(
            "unknown", bound, reason=f"both sides define '{name}', in different ways; rename one"
        )
    (first, second), known = split(model, (a, b), definitions)
    reason = coverage = None
    for judged in sorted(dict.fromkeys(map(subject, (*first, *second))), key=bool):
        ours, theirs = (tuple(c for c in side if subject(c) == judged) for side in (first, second))
        outcome = search(model, Question(ours, theirs, either_way=True), known, bound, deadline)
        if outcome.instance:
            shown = _differing(ours, theirs, outcome.instance, known)
            witness = replace(outcome.instance, constraints=shown, definitions=tuple(known))
            return Comparison("different", bound, witness, "a" if holds(ours, witness, known) else "b")
        reason, coverage = reason or outcome.reason, coverage or outcome.coverage
    if reason:
        return Comparison("unknown", bound, reason=reason)
    return Comparison("equivalent", bound, coverage=coverage)


def _differing(
    ours: Sequence[Constraint], theirs: Sequence[Constraint], witness: Instance, known: Sequence[Constraint]
) -> tuple[Constraint, ...]:
    """The clauses that a witness is about. Of two suites, those are only the ones that it breaks."""
    both = (*ours, *theirs)
    try:
        return both if len(both) <= 3 else tuple(broken(both, witness, known))
    except EvaluationError:
        return both


def compare_each(
    model: ClassModel,
    pairs: Sequence[tuple[Sequence[Constraint], Sequence[Constraint]]],
    *,
    bound: int = DEFAULT_BOUND,
    timeout: float = DEFAULT_TIMEOUT,
    workers: int = 1,
    job: Job | None = None,
) -> Generator[Comparison, None, None]:
    """`compare` for each of many pairs, in order, on up to `workers` processes."""
    make = partial(partial, compare, model, bound=bound, timeout=timeout)
    with Workers(make, [model], workers, job or Job()) as pool:
        yield from pool.map(
            _compare_pair, pairs, lambda _, reason: Comparison("unknown", bound, reason=reason)
        )


def _compare_pair(
    ask: Callable[..., Comparison], pair: tuple[Sequence[Constraint], Sequence[Constraint]]
) -> Comparison:
    return ask(*pair)


def triviality(
    model: ClassModel,
    constraints: Sequence[Constraint],
    *,
    bound: int = DEFAULT_BOUND,
    timeout: float = 2.0,
    definitions: Sequence[Constraint] = (),
    job: Job | None = None,
) -> Literal["always", "never"] | None:
    """Whether some clauses hold on every instance, or on none that has objects of their context classes.

    None means neither, or that it could not be shown in time, or that it is so only because some
    class has no objects.
    """
    deadline = Deadline(timeout, job)
    (judged,), known = split(model, [constraints], definitions)

    def possible(question: Question) -> bool:
        found = search(model, question, known, bound, deadline, "existence").found
        return found is not False or why_hollow(model, question, known, bound, deadline) is not None

    groups = [tuple(c for c in judged if subject(c) == key) for key in dict.fromkeys(map(subject, judged))]
    if groups and not any(possible(Question(failing=group)) for group in groups):
        return "always"
    if any(not possible(Question(group, populated=(group[0].context,))) for group in groups):
        return "never"
    return None
