"""Judges candidates: valid by a checker, correct by equivalence to a reference or by a person's word."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from importlib.metadata import version

from pathocl_emf.checking.checkers import Checker
from pathocl_emf.engines.chat import fingerprint
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.tree import Constraint, Dialect
from pathocl_emf.ocl.usage import needed_classes
from pathocl_emf.scoring.cases import Case
from pathocl_emf.scoring.recorded import judgement_key
from pathocl_emf.scoring.results import Attempt, Correctness, Judgement, Outcome
from pathocl_emf.scoring.runs import RunFolder
from pathocl_emf.source import read_bytes


class Comparisons:
    """Which pairs of constraints are known to be equivalent, so that a resumed run asks no solver twice."""

    def __init__(self, run: RunFolder | None, others: Iterable[RunFolder] = ()) -> None:
        self._run = run
        self._known: dict[str, bool | None] = {}
        for folder in (*others, *([run] if run else [])):
            self._known |= folder.comparisons()

    def equivalent(
        self, pair: str, model: ClassModel, first: Sequence[Constraint], second: Sequence[Constraint]
    ) -> bool | None:
        """None is unknown. It is not stored, because a faster machine may decide it."""
        if pair not in self._known:
            from pathocl_emf.analysis.equivalence import compare

            verdict = compare(model, first, second).verdict
            self._known[pair] = None if verdict == "unknown" else verdict == "equivalent"
            if self._run and verdict != "unknown":
                self._run.add_comparison(pair, verdict == "equivalent")
        return self._known[pair]


class Judge:
    """Judges the cases of one model. Without `comparisons` only a person can call a candidate correct."""

    def __init__(
        self,
        model: ClassModel,
        dialect: Dialect,
        comparisons: Comparisons | None,
        by_person: Mapping[tuple[str, str], bool],
    ) -> None:
        self._model, self._dialect, self._comparisons, self._by_person = (
            model,
            dialect,
            comparisons,
            by_person,
        )
        self._validity: dict[str, Judgement] = {}

    def check(self, checker: Checker, attempts: Iterable[Attempt]) -> None:
        """Get the verdicts for all that `outcome` will be given, in one go, which is what makes USE fast."""
        texts = (text for a in attempts for text in (a.answer, *(c.ocl for c in a.candidates)))
        distinct = [text for text in dict.fromkeys(texts) if text is not None]
        for text, verdict in zip(distinct, checker.check(distinct), strict=True):
            self._validity[text] = Judgement(verdict.valid, verdict.category, verdict.message)

    def outcome(self, case: Case, attempt: Attempt) -> Outcome:
        references = self._references(case)
        judged = {
            text: self._judge(case, text, references)
            for text in dict.fromkeys((attempt.answer, *(c.ocl for c in attempt.candidates)))
        }
        first_valid = next((c.ocl for c in attempt.candidates if judged[c.ocl].valid), None)
        answer = attempt.answer if attempt.chose else first_valid
        needed = case.classes or [
            name for c in references.get(case.ocl or "", ()) for name in needed_classes(c)
        ]
        return Outcome(
            case,
            attempt,
            tuple(judged[candidate.ocl] for candidate in attempt.candidates),
            answer,
            judged.get(answer, Judgement()),
            has_reference=bool(references),
            needed=frozenset(needed),
            model_classes=len(self._model.declared_classes),
            whole_chars=self._whole_chars + len(case.english) if attempt.prompts else 0,
        )

    def _references(self, case: Case) -> dict[str, Sequence[Constraint]]:
        """The reference and its alternatives that compile. An Ecore model's may be written for Eclipse."""
        dialects = [self._dialect] if self._model.format == "use" else [self._dialect, *Dialect]
        found: dict[str, Sequence[Constraint]] = {}
        for text in filter(None, (case.ocl, *case.alternatives)):
            checks = (check_candidate(self._model, text, dialect) for dialect in dialects)
            if checked := next((checked for checked in checks if checked.valid), None):
                found[text] = checked.constraints
        return found

    def _judge(
        self, case: Case, text: str | None, references: Mapping[str, Sequence[Constraint]]
    ) -> Judgement:
        if text is None:
            return Judgement()
        judgement = self._validity[text]
        if not judgement.valid:
            return judgement
        if (word := self._by_person.get(judgement_key(case.id, text))) is not None:
            return replace(judgement, correctness="correct" if word else "wrong", by_person=True)
        if not references or self._comparisons is None:
            return judgement
        return replace(judgement, correctness=self._correctness(text, references, self._comparisons))

    def _correctness(
        self, text: str, references: Mapping[str, Sequence[Constraint]], comparisons: Comparisons
    ) -> Correctness:
        if text in references:
            return "correct"
        checked = check_candidate(self._model, text, self._dialect)
        if not checked.valid:
            return "unknown"
        undecided = False
        for reference, constraints in references.items():
            pair = fingerprint(self._fingerprint, text, reference)
            same = comparisons.equivalent(pair, self._model, checked.constraints, constraints)
            if same:
                return "correct"
            undecided |= same is None
        return "unknown" if undecided else "wrong"

    @cached_property
    def _fingerprint(self) -> str:
        files = [sha256(read_bytes(file)).hexdigest() for file in self._model.files]
        return fingerprint(version("pathocl"), self._dialect, files)

    @cached_property
    def _whole_chars(self) -> int:
        from pathocl_emf.generation.prompts import build_prompt
        from pathocl_emf.retrieval.strategy import Strategy

        names = [declared.name for declared in self._model.declared_classes]
        return build_prompt(self._model, "", names, Strategy.WHOLE).chars
