"""A small instance that satisfies a constraint, and one that breaks it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from pathocl_emf.analysis.clauses import split, subject
from pathocl_emf.analysis.defaults import DEFAULT_BOUND, DEFAULT_TIMEOUT
from pathocl_emf.analysis.inquiry import Inquiry, without
from pathocl_emf.analysis.limits import Deadline
from pathocl_emf.analysis.obligations import suite_inquiry
from pathocl_emf.analysis.questions import Instance, Outcome, Question
from pathocl_emf.analysis.replay import evaluator_for
from pathocl_emf.analysis.search import search, undecided_on_fault, why_hollow
from pathocl_emf.analysis.wording import within
from pathocl_emf.analysis.workers import Workers
from pathocl_emf.jobs import Job
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.evaluation import EvaluationError
from pathocl_emf.ocl.tree import Constraint


@dataclass(frozen=True, slots=True)
class Examples:
    """Where an example is missing, its note says whether there is none or none was found."""

    satisfying: Instance | None
    violating: Instance | None
    bound: int
    satisfying_note: str | None = None
    violating_note: str | None = None
    # The names of the objects that break the constraint in `violating`.
    violators: tuple[str, ...] = ()


def find_examples(
    model: ClassModel,
    constraints: Sequence[Constraint],
    *,
    bound: int = DEFAULT_BOUND,
    timeout: float = DEFAULT_TIMEOUT,
    definitions: Sequence[Constraint] = (),
    suite: Inquiry | None = None,
    job: Job | None = None,
) -> Examples:
    """Examples for the first of some clauses, together with those judged on the same state or call.

    Wherever it can be, an example is not vacuous: its collections are filled and its premises hold.
    With a `suite`, it also obeys that suite's other invariants, or else its note says that it does not.
    """
    (judged,), known = split(model, [constraints], definitions)
    group = tuple(c for c in judged if subject(c) == subject(judged[0]))
    contexts = tuple(dict.fromkeys(constraint.context for constraint in group))
    deadline = Deadline(timeout, job)
    questions = Question(group, populated=contexts[:1]), Question(failing=group)
    good = search(model, questions[0], known, bound, deadline.share(0.5), "example")
    bad = search(model, questions[1], known, bound, deadline, "example")
    notes = [
        _note(good, f"No instance {within(bound)} satisfies it, except those without any {contexts[0]}."),
        _note(bad, f"No instance {within(bound)} breaks it."),
    ]
    for side, outcome in enumerate((good, bad)):
        if outcome.found is False and (cause := why_hollow(model, questions[side], known, bound, deadline)):
            notes[side] = f"{notes[side]} Note that {cause}."
    instances = [good.instance, bad.instance]
    for side, instance in enumerate(instances):
        if suite and instance:
            instances[side], notes[side] = _fitted(
                suite, questions[side], instance, deadline.share((side + 1) / 2)
            )
    violators = _violators(group, instances[1], known) if instances[1] else ()
    shown = [each and replace(each, constraints=group, definitions=tuple(known)) for each in instances]
    return Examples(shown[0], shown[1], bound, notes[0], notes[1], violators)


def examples_in_suite(
    model: ClassModel,
    clauses: Sequence[Constraint],
    definitions: Sequence[Constraint],
    *,
    bound: int = DEFAULT_BOUND,
    timeout: float = DEFAULT_TIMEOUT,
    workers: int = 1,
    job: Job | None = None,
) -> Iterator[Examples]:
    """The examples of each clause of a suite, in order, on up to `workers` processes."""
    if len(clauses) == 1:
        yield find_examples(model, clauses, bound=bound, timeout=timeout, definitions=definitions, job=job)
        return
    make = partial(suite_inquiry, model, [*definitions, *clauses], bound, timeout)

    def without_any(_: Constraint, reason: str) -> Examples:
        return Examples(None, None, bound, f"None was found: {reason}.", f"None was found: {reason}.")

    with Workers(make, [model, *clauses], workers, job or Job()) as pool:
        yield from pool.map(_examples_of, clauses, without_any)


def _examples_of(suite: Inquiry, clause: Constraint) -> Examples:
    return find_examples(
        suite.model,
        [clause],
        bound=suite.bound,
        timeout=suite.timeout,
        definitions=suite.definitions,
        suite=suite,
        job=suite.job,
    )


def _note(outcome: Outcome, if_none: str) -> str | None:
    if outcome.found is None:
        return f"None was found: {outcome.reason}."
    return None if outcome.found else if_none


def _fitted(
    suite: Inquiry, question: Question, example: Instance, deadline: Deadline
) -> tuple[Instance, str | None]:
    """An example that obeys the rest of a suite too; or the same one, with a note on why it does not."""
    others = without(suite.clauses, question.constraints)
    outcome = undecided_on_fault(lambda: suite.fitted(question, others, example, deadline))
    if outcome.instance:
        return outcome.instance, None
    side = "violating" if question.failing else "satisfying"
    why = "every one does" if outcome.found is False else f"no other was found, because {outcome.reason}"
    return example, f"The {side} example breaks other rules of the suite: {why}."


def _violators(
    constraints: Sequence[Constraint], instance: Instance, definitions: Sequence[Constraint]
) -> tuple[str, ...]:
    if instance.call:
        return (instance.call.receiver.name,)
    found = (evaluator_for(instance.state, c.dialect, definitions).violators(c) for c in constraints)
    try:
        return tuple(dict.fromkeys(violator.name for violators in found for violator in violators))
    except EvaluationError:
        # Confirming the example took only the first violator, and a later object may have no value.
        return ()
