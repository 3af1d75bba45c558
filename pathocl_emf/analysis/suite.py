"""What is wrong with a suite as a whole: clauses that say nothing, repeat others or contradict them."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from typing import Literal, TypeAlias

from pathocl_emf.analysis.causes import class_cause, clause_cause
from pathocl_emf.analysis.clauses import judged_clauses, subject
from pathocl_emf.analysis.defaults import DEFAULT_BOUND, DEFAULT_TIMEOUT
from pathocl_emf.analysis.inquiry import Inquiry, without
from pathocl_emf.analysis.questions import Outcome, Question
from pathocl_emf.analysis.replay import definitions_for
from pathocl_emf.analysis.search import rests_on, why_hollow
from pathocl_emf.analysis.workers import Workers
from pathocl_emf.jobs import Job
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.tree import Constraint, Expression

Kind = Literal["always-true", "never-true", "implied", "conflict", "empty-class", "undecided"]
Clauses: TypeAlias = Sequence[Constraint]


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """Something that is true of all instances with up to `bound` objects of each class, or left undecided."""

    kind: Kind
    bound: int
    # What it is about: one clause, or a minimal conflicting set.
    constraints: tuple[Constraint, ...] = ()
    # A minimal set of the clauses that imply it, or that leave a class without objects.
    causes: tuple[Constraint, ...] = ()
    # The classes that can have no object.
    classes: tuple[str, ...] = ()
    # What was left undecided, and why.
    reason: str | None = None
    # What in the class model brings it about.
    explanation: str | None = None
    # What was searched beyond the bound, and what was not.
    coverage: str | None = None


def analyze(
    model: ClassModel,
    constraints: Clauses,
    *,
    bound: int = DEFAULT_BOUND,
    timeout: float = DEFAULT_TIMEOUT,
    workers: int = 1,
    job: Job | None = None,
) -> Generator[Finding, None, None]:
    """Each finding as it comes. The suite's own definitions apply, and `timeout` is for each question."""
    job = job or Job()
    clauses = judged_clauses(constraints)
    classes = [declared.name for declared in model.declared_classes if not declared.abstract]
    make = partial(_Questions, model, clauses, definitions_for(model, constraints), bound, timeout)
    with (
        Workers(make, [model, *clauses], workers, job) as pool,
        job.stage("Analyzing", 2 * len(clauses) + len(classes)) as advance,
    ):
        lost = Finding(kind="undecided", bound=bound)
        sound, binding = [], []
        alone = pool.map(
            _Questions.on_its_own,
            clauses,
            lambda clause, reason: replace(lost, constraints=(clause,), reason=reason),
        )
        for clause, finding in zip(clauses, alone, strict=True):
            advance()
            if finding is None:
                sound.append(clause)
            else:
                yield finding
                advance()
            if clause.kind == "inv" and (finding is None or finding.kind == "never-true"):
                binding.append(clause)
        contradictions: list[Clauses] = []
        for finding in chain(
            _class_findings(pool, classes, binding, lost, advance), pool.asker.condition_conflicts(sound)
        ):
            if finding.kind != "undecided":
                contradictions.append(finding.constraints or finding.causes)
            yield finding
        yield from _implications(pool, sound, contradictions, lost, advance)


def _class_findings(
    pool: Workers[_Questions],
    classes: Sequence[str],
    invariants: Clauses,
    lost: Finding,
    advance: Callable[[], None],
) -> Iterator[Finding]:
    """The empty classes, and then each conflict with all the classes that it empties."""
    conflicts: dict[tuple[int, ...], Finding] = {}
    asked = [(name, invariants) for name in classes]
    for findings in pool.map(
        _Questions.about_class, asked, lambda item, reason: [replace(lost, classes=item[:1], reason=reason)]
    ):
        for finding in findings:
            if finding.kind != "conflict":
                yield finding
            elif known := conflicts.get(key := tuple(map(id, finding.constraints))):
                conflicts[key] = replace(known, classes=(*known.classes, *finding.classes))
            else:
                conflicts[key] = finding
        advance()
    yield from conflicts.values()


def _implications(
    pool: Workers[_Questions],
    sound: Clauses,
    contradictions: Sequence[Clauses],
    lost: Finding,
    advance: Callable[[], None],
) -> Iterator[Finding]:
    """Of two clauses that say the same, the later one is the repeat.

    So a clause that follows from later ones must wait until it is known which of those stay.
    """
    places = {id(clause): place for place, clause in enumerate(sound)}
    implied: list[Constraint] = []
    waiting: list[Finding] = []

    def ask(clauses: Clauses, among: Clauses) -> Iterator[Finding | None]:
        asked = [(clause, among, contradictions) for clause in clauses]
        return pool.map(
            _Questions.implication,
            asked,
            lambda item, reason: replace(lost, constraints=item[:1], reason=reason),
        )

    for finding in ask(sound, sound):
        if finding and any(
            places[id(cause)] > places[id(finding.constraints[0])] for cause in finding.causes
        ):
            waiting.append(finding)
        elif finding:
            implied += finding.constraints if finding.kind == "implied" else ()
            yield finding
        advance()
    for first in reversed(waiting):
        (clause,) = first.constraints
        gone = [other for other in implied if places[id(other)] > places[id(clause)]]
        stands = len(without(first.causes, gone)) == len(first.causes)
        if finding := first if stands else next(ask([clause], without(sound, gone))):
            implied += finding.constraints if finding.kind == "implied" else ()
            yield finding


class _Questions(Inquiry):
    """The questions of an analysis. Each can be asked in any process."""

    @cached_property
    def _inhabited(self) -> set[str]:
        """The classes that have been seen to have an object."""
        return set()

    def _finding(self, kind: Kind, outcome: Outcome, *constraints: Constraint) -> Finding:
        return Finding(kind=kind, bound=self.bound, constraints=constraints, coverage=outcome.coverage)

    def on_its_own(self, clause: Constraint) -> Finding | None:
        broken = self.search(breaking := Question(failing=(clause,)))
        if broken.found is False:
            return self._explained(self._finding("always-true", broken, clause), breaking)
        keeping = Question((clause,), populated=(clause.context,))
        kept = self.search(keeping) if broken.found else broken
        if kept.found is None:
            return replace(
                self._finding("undecided", kept, clause), reason=f"it is left out, because {kept.reason}"
            )
        return None if kept.found else self._explained(self._finding("never-true", kept, clause), keeping)

    def _explained(self, finding: Finding, question: Question) -> Finding:
        deadline = self.deadline().share(0.25)

        def matters(part: Expression) -> bool:
            return rests_on(self.model, question, part, self.definitions, self.bound, deadline)

        (clause,) = finding.constraints
        return replace(
            finding, explanation=self._hollow(question) or clause_cause(self.model, clause, matters)
        )

    def _hollow(self, question: Question, causes: Clauses = ()) -> str | None:
        """The kind of object for want of which some clauses leave a question without an answer."""
        asked = replace(question, background=tuple(causes))
        return why_hollow(self.model, asked, self.definitions, self.bound, self.deadline().share(0.25))

    def about_class(self, asked: tuple[str, Clauses]) -> list[Finding]:
        """Whether a class can have an object under some invariants, and if not, the conflicts among them."""
        name, invariants = asked
        if name in self._inhabited:
            return []
        question = Question(populated=(name,))
        outcome, active = self.under(question, invariants)
        if outcome.instance:
            found = {made.class_name for made in outcome.instance.state.objects.values()}
            self._inhabited.update(ancestor for kind in found for ancestor in self.model.ancestors(kind))
            return []
        if outcome.found is None:
            reason = f"whether it can have an object is not known, because {outcome.reason}"
            return [replace(self._finding("undecided", outcome), classes=(name,), reason=reason)]
        causes = self.minimal(question, active)
        contexts = {cause.context for cause in causes}
        explanation = self._hollow(question, causes) or class_cause(self.model, name, contexts)
        empty = replace(
            self._finding("empty-class", outcome), causes=causes, classes=(name,), explanation=explanation
        )
        conflicts = self._conflicts(question, invariants, causes)
        return [
            empty,
            *(replace(self._finding("conflict", outcome, *found), classes=(name,)) for found in conflicts),
        ]

    def _conflicts(self, question: Question, clauses: Clauses, causes: Clauses) -> Iterator[Clauses]:
        """Minimal conflicting sets that share no clause, starting from one set that rules out an answer."""
        while causes:
            if len(causes) > 1:
                yield causes
            clauses = without(clauses, causes)
            outcome, active = self.under(question, clauses)
            causes = self.minimal(question, active) if outcome.found is False else ()

    def condition_conflicts(self, clauses: Clauses) -> Iterator[Finding]:
        conditions = [clause for clause in clauses if clause.kind != "inv"]
        for key in dict.fromkeys(map(subject, conditions)):
            group = [clause for clause in conditions if subject(clause) == key]
            for context in dict.fromkeys(clause.context for clause in group):
                binding = [clause for clause in group if self.model.is_subclass(context, clause.context)]
                question = Question(calling=next(clause for clause in binding if clause.context == context))
                if len(binding) < 2:
                    continue
                outcome = self.search(replace(question, background=tuple(binding)))
                if outcome.found is None:
                    reason = f"whether they conflict is not known, because {outcome.reason}"
                    yield replace(self._finding("undecided", outcome, *binding), reason=reason)
                elif not outcome.found:
                    conflict = self.minimal(question, binding)
                    if any(clause.context == context for clause in conflict):
                        yield self._finding("conflict", outcome, *conflict)

    def implication(self, asked: tuple[Constraint, Clauses, Sequence[Clauses]]) -> Finding | None:
        """Whether a clause follows from others, short of a known contradiction among them."""
        clause, clauses, contradictions = asked
        peers = [
            c for c in without(clauses, [clause]) if (subject(c), c.kind) == (subject(clause), clause.kind)
        ]
        question = Question(failing=(clause,))
        while peers:
            outcome, active = self.under(question, peers)
            if outcome.found is None:
                reason = f"whether others imply it is not known, because {outcome.reason}"
                return replace(self._finding("undecided", outcome, clause), reason=reason)
            if outcome.found:
                break
            causes = self.minimal(question, active)
            # A contradiction implies everything, which would say nothing more.
            absurd = next((found for found in contradictions if found and not without(found, causes)), None)
            if absurd is None:
                implied = self._finding("implied", outcome, clause)
                return replace(implied, causes=causes, explanation=self._hollow(question, causes))
            peers = without(peers, absurd[-1:])
        return None
