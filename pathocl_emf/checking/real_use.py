"""Verdicts from the real USE, placed in the user's own text and in the model's own names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from pathocl_emf.checking.verdicts import CANNOT_EXPRESS, Verdict
from pathocl_emf.errors import InputError, PathOCLError
from pathocl_emf.formats.use.clauses import ClauseWriter, frame, with_definitions
from pathocl_emf.formats.use.edits import Edited, Piece, apply_edits
from pathocl_emf.formats.use.stripping import UseText
from pathocl_emf.formats.use.structure import StructureWriter
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.types import REAL, STRING, Type
from pathocl_emf.ocl.checker import Checked, check_candidate
from pathocl_emf.ocl.diagnostics import Diagnostic
from pathocl_emf.ocl.translation import Inexpressible
from pathocl_emf.ocl.tree import Constraint, Dialect
from pathocl_emf.source import Source, Span
from use_bridge import Category, UseError, UseModelError, UseShell, UseVerdict

# USE compiles the whole model with each file. From this size on, that dwarfs the constraint.
_LARGE_MODEL = 50
_WORD = re.compile(r"\w+|.?")


class _Question(NamedTuple):
    """What USE is asked about one constraint."""

    # The embedded checker's verdict, or an empty one where it was not asked.
    verdict: Verdict
    # The text in USE's dialect, still with the model's names.
    text: Edited
    # Already translated, and spelt for USE.
    translated: bool = False
    # Known to be whole and sound, so that it cannot affect its neighbours in a file.
    safe: bool = False


class UseChecker:
    name = "use"

    def __init__(
        self, model: ClassModel, dialect: Dialect, shell: UseShell, *, translate: bool = True
    ) -> None:
        self._model = model
        self._dialect = dialect
        self._shell = shell
        self._translates = translate and dialect is Dialect.ECLIPSE

    def check(self, texts: Sequence[str | Source]) -> list[Verdict]:
        if self._translates or len(self._model.classes) >= _LARGE_MODEL:
            dialect = self._dialect if self._translates else Dialect.USE
            return self._apart([check_candidate(self._model, text, dialect) for text in texts])
        questions = []
        for text in texts:
            source = Source(text) if isinstance(text, str) else text
            verdict = Verdict(source.text, "use", Dialect.USE, (), source, Span(0, len(source.text)))
            questions.append(_Question(verdict, Edited([Piece(source.text, 0, copied=True)])))
        return self._plain.answers(questions)

    def review(self, rows: Sequence[Checked], definitions: Sequence[Constraint] = ()) -> list[Verdict]:
        constraints = [*definitions, *(found for row in rows for found in row.constraints)]
        needs_own = self._translates and any(found.member for found in constraints)
        session = _Session(ClauseWriter(self._model, constraints), self._shell) if needs_own else self._plain
        asked = [self._question(row, session) for row in rows]
        answers = iter(session.answers([item for item in asked if isinstance(item, _Question)]))
        return [
            self._settled(item.verdict, next(answers)) if isinstance(item, _Question) else item
            for item in asked
        ]

    def _apart(self, rows: list[Checked]) -> list[Verdict]:
        """A candidate that adds a member to the model is judged alone, or the others could use it."""
        alone = [with_definitions(self._model, row.constraints) is not self._model for row in rows]
        others = iter(self.review([row for row, adds in zip(rows, alone, strict=True) if not adds]))
        return [
            self.review([row])[0] if adds else next(others) for row, adds in zip(rows, alone, strict=True)
        ]

    @cached_property
    def _plain(self) -> "_Session":
        return _Session(ClauseWriter(self._model), self._shell)

    def _question(self, row: Checked, session: "_Session") -> _Question | Verdict:
        verdict = Verdict.of(row, self._dialect)
        if not (self._translates and row.valid):
            if row.embedded and self._model.source and row.source.path == self._model.source.path:
                return session.in_place(verdict)
            return _Question(verdict, _as_written(row, self._model), safe=not row.diagnostics)
        try:
            text = "\n".join(session.writer.write(found).candidate for found in row.constraints)
        except Inexpressible as reason:
            note = Diagnostic(CANNOT_EXPRESS, Category.OTHER, str(reason), row.span, (), "warning")
            return verdict._replace(diagnostics=(note, *verdict.diagnostics), expressible=False)
        return _Question(
            verdict._replace(expressible=True), Edited([Piece(text, row.span.start)]), True, True
        )

    def _settled(self, ours: Verdict, theirs: Verdict) -> Verdict:
        """Invalid Eclipse OCL cannot be translated, so USE saw it as it was written."""
        if not self._translates or (theirs.valid and not ours.valid):
            return theirs._replace(dialect=Dialect.USE)
        # A syntax error that Eclipse does not see only tells of the dialect, and hides the real fault.
        foreign = not ours.valid and theirs.category is Category.PARSING_ERROR
        return ours if foreign and ours.category is not Category.PARSING_ERROR else theirs


class _Session:
    """One exported model in the shell."""

    def __init__(self, writer: ClauseWriter, shell: UseShell) -> None:
        self.writer = writer
        self._shell = shell
        self._model = writer.model
        self._texts: dict[Type, Edited] = {}

    def answers(self, questions: Sequence[_Question]) -> list[Verdict]:
        """USE has no dates. A constraint on them must compile with numbers and with strings instead."""
        verdicts = self._ask(questions, REAL)
        unproven = (at for at, found in enumerate(questions) if verdicts[at].valid and not found.translated)
        if dated := [at for at in unproven if self.writer.speller.mentions_dates(questions[at].text.text)]:
            for at, again in zip(dated, self._ask([questions[at] for at in dated], STRING), strict=True):
                if first := again.first_problem:
                    message = f"dates can only be compared; with String for Date, USE says: {first.message}"
                    verdicts[at] = again._replace(diagnostics=(replace(first, message=message),))
        return verdicts

    def in_place(self, verdict: Verdict) -> Verdict:
        """Judge an expression inside a class of a `.use` model, with all other OCL taken out."""
        assert self._model.source is not None
        self._check([], REAL)
        text = self._use_text.bare(keep=verdict.source.locate(0))
        answer = self._shell.compile(text.text)
        offset = verdict.span.start
        if answer.line and answer.column:
            place = self._model.source.locate(text.origin(answer.line, answer.column))
            offset = next(
                (at for at in range(*verdict.span) if verdict.source.locate(at) >= place), verdict.span.end
            )
        return self._verdict(verdict, answer, offset)

    def _ask(self, questions: Sequence[_Question], date: Type) -> list[Verdict]:
        spelt = [self._spelt(question, date) for question in questions]
        answers: dict[int, UseVerdict] = {}
        safe = [index for index, question in enumerate(questions) if question.safe]
        if len(self._model.classes) >= _LARGE_MODEL:
            answers = dict.fromkeys(self._pass_together(safe, spelt, date), UseVerdict(True))
        rest = [index for index in range(len(questions)) if index not in answers]
        answers |= zip(rest, self._check([spelt[index].text for index in rest], date), strict=True)
        return [
            self._placed(question, spelt[index], answers[index]) for index, question in enumerate(questions)
        ]

    def _pass_together(self, indices: list[int], spelt: list[Edited], date: Type) -> list[int]:
        """Those that USE accepts in groups, without a word. A group that it refuses is halved."""
        if len(indices) < 4:
            return []
        (answer,) = self._check(["\n".join(spelt[index].text for index in indices)], date)
        if answer.valid and not answer.warnings:
            return indices
        half = len(indices) // 2
        return self._pass_together(indices[:half], spelt, date) + self._pass_together(
            indices[half:], spelt, date
        )

    def _spelt(self, question: _Question, date: Type) -> Edited:
        text = question.text.text
        edits = [] if question.translated else self.writer.speller.edits(text, date=date)
        return Edited(apply_edits(text, Span(0, len(text)), edits))

    def _check(self, candidates: list[str], date: Type) -> list[UseVerdict]:
        if date not in self._texts:
            source = self._model.source
            self._texts[date] = (
                self._use_text.bare()
                if source
                else Edited([Piece(StructureWriter(self.writer.names, date=date).text(), 0)])
            )
        try:
            return self._shell.check(self._texts[date].text, candidates)
        except UseModelError as error:
            cause = f"USE refuses this model: {self.writer.names.restore(str(error))}"
            if self._model.source and error.line and error.column:
                raise self._model.source.error(
                    self._texts[date].origin(error.line, error.column), cause
                ) from error
            raise InputError(self._model.path or self._model.name, cause) from error
        except UseError as error:
            raise PathOCLError(str(error)) from error

    @cached_property
    def _use_text(self) -> UseText:
        assert self._model.source is not None
        return UseText(self._model.source)

    def _placed(self, question: _Question, spelt: Edited, answer: UseVerdict) -> Verdict:
        offset = question.verdict.span.start
        if answer.line and answer.column:
            offset = question.text.origin_of(spelt.origin(answer.line, answer.column))
        suffix = f" (in the translation: {' '.join(spelt.text.split())})" if question.translated else ""
        return self._verdict(question.verdict, answer, offset, suffix)

    def _verdict(self, verdict: Verdict, answer: UseVerdict, offset: int, suffix: str = "") -> Verdict:
        restore = self.writer.names.restore
        found = [
            Diagnostic("use-warning", Category.OTHER, restore(text), verdict.span, (), "warning")
            for text in answer.warnings
        ]
        if answer.category:
            word = _WORD.match(verdict.source.text, offset)
            span = Span(offset, word.end() if word else offset)
            code = "use-crash" if answer.crash else "use-error"
            found.insert(0, Diagnostic(code, answer.category, restore(answer.message or "") + suffix, span))
        else:
            # Each clause is compiled alone, so USE cannot see that a suite repeats a name.
            found += [d for d in verdict.diagnostics if d.code == "duplicate-name" and d.severity == "error"]
        return verdict._replace(checker="use", diagnostics=tuple(found))


def _as_written(row: Checked, model: ClassModel) -> Edited:
    """A clause with its context, as one constraint."""
    text = row.source.text
    body = Piece(text[row.span.start : row.span.end], row.span.start, copied=True)
    if found := row.embedded:
        before, after = frame(model, found.kind, found.context, found.member)
        return Edited([Piece(before, row.span.start), body, Piece(after, row.span.end)])
    if row.header is None:
        return Edited([body])
    header = Piece(text[row.header.start : row.header.end], row.header.start, copied=True)
    return Edited([header, Piece("\n", row.header.end), body])
