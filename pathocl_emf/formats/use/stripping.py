"""A `.use` model as its author wrote it, with its constraints taken out."""

import re
from collections.abc import Iterator

from pathocl_emf.formats.use.edits import Edited, apply_edits, prefixed
from pathocl_emf.formats.use.parser import parse_use
from pathocl_emf.formats.use.scopes import import_path
from pathocl_emf.formats.use.syntax import Clause
from pathocl_emf.source import Location, Source, Span

_CONDITIONS = ("inv", "pre", "post")


class UseText:
    """The text of a `.use` model. Each form names its imports in full, so it compiles in any folder."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._specification = parse_use(source)

    def whole(self) -> str:
        return self._edited([]).text

    def without_constraints(self) -> str:
        """The model with its operation bodies and derived values, and no invariant or condition."""
        spans = [clause.whole for clause in self._clauses() if clause.kind in ("pre", "post")]
        spans += [declaration.section for declaration in self._specification.declarations]
        spans += [Span(start - len("constraints"), end) for start, end in self._specification.sections]
        edits = [(self._with_leading_space(span), "") for span in spans if span.end]
        return re.sub(r"\s*\Z", "\n", self._edited(edits).text, count=1)

    def bare(self, keep: Location | None = None) -> Edited:
        """The model with no OCL that could be wrong, except the expression that begins at `keep`."""
        edits = [(span, "") for span in self._specification.sections]
        for clause in self._clauses():
            if self._source.locate(clause.expression.start) != keep:
                edits.append(
                    (clause.whole, "") if clause.kind in _CONDITIONS else (clause.expression, " null ")
                )
        return self._edited(edits)

    def constraints(self) -> list[Source]:
        """The invariants and conditions, in the file's order, each piece with its `context`."""
        source = self._source
        pieces = [(span, "") for span in self._specification.sections]
        for declaration in self._specification.declarations:
            context = f"context {declaration.name.text}"
            pieces += [(clause.whole, f"{context} ") for clause in declaration.invariants]
            for operation in declaration.operations:
                parameters = ", ".join(f"{p.name.text} : {p.type}" for p in operation.parameters)
                result = f" : {operation.type}" if operation.type else ""
                header = f"{context}::{operation.name.text}({parameters}){result} "
                pieces += [(c.whole, header) for c in operation.clauses if c.kind in _CONDITIONS]
        return [prefixed(header, source.slice(*span)) for span, header in sorted(pieces)]

    def _clauses(self) -> Iterator[Clause]:
        for declaration in self._specification.declarations:
            yield from declaration.invariants
            yield from (end.derivation for end in declaration.ends if end.derivation)
            for member in (*declaration.attributes, *declaration.operations):
                yield from member.clauses

    def _with_leading_space(self, span: Span) -> Span:
        """`span` from the end of the line before, unless what follows would then join a comment there."""
        text, start = self._source.text, span.start
        if text[span.end :].partition("\n")[0].strip():
            return span
        while start and text[start - 1].isspace():
            start -= 1
        return Span(start, span.end)

    def _edited(self, edits: list[tuple[Span, str]]) -> Edited:
        for statement in self._specification.imports:
            path = import_path(self._source, statement).resolve().as_posix()
            edits.append((Span(statement.target.start, statement.target.end), f'"{path}"'))
        text = self._source.text
        return Edited(apply_edits(text, Span(0, len(text)), edits))
