"""A checker's answer on one constraint."""

from __future__ import annotations

from typing import NamedTuple

from pathocl_emf.model.elements import Operation
from pathocl_emf.ocl.checker import Checked
from pathocl_emf.ocl.diagnostics import Diagnostic
from pathocl_emf.ocl.tree import Dialect
from pathocl_emf.source import Source, Span
from use_bridge.categories import Category

CANNOT_EXPRESS = "use-cannot-express"


class Verdict(NamedTuple):
    """Whether a constraint is valid, and why not. Spans are offsets in `source`."""

    ocl: str
    checker: str
    dialect: Dialect
    diagnostics: tuple[Diagnostic, ...]
    source: Source
    span: Span
    name: str | None = None
    id: object = None
    # Set where a constraint was to be translated for USE. False leaves the embedded checker's verdict.
    expressible: bool | None = None
    # What each checker said, where both were asked and they differ.
    disagreement: str | None = None

    @staticmethod
    def of(checked: Checked, dialect: Dialect) -> Verdict:
        """The embedded checker's verdict."""
        text = checked.text if checked.embedded is None else f"{_header(checked)}: {checked.text.strip()}"
        return Verdict(
            text, "embedded", dialect, checked.diagnostics, checked.source, checked.span, checked.name
        )

    @property
    def first_problem(self) -> Diagnostic | None:
        """The first error, else the reason why USE cannot express the constraint."""
        for diagnostic in self.diagnostics:
            if diagnostic.severity == "error" or diagnostic.code == CANNOT_EXPRESS:
                return diagnostic
        return None

    @property
    def valid(self) -> bool:
        return all(diagnostic.severity != "error" for diagnostic in self.diagnostics)

    @property
    def is_finding(self) -> bool:
        """Whether it should fail a build."""
        return not self.valid or self.disagreement is not None

    @property
    def category(self) -> Category | None:
        first = self.first_problem
        return first.category if first and first.severity == "error" else None

    @property
    def message(self) -> str | None:
        first = self.first_problem
        return first.message if first else None

    @property
    def line(self) -> int | None:
        first = self.first_problem
        return self.source.locate(first.span.start).line if first else None

    @property
    def column(self) -> int | None:
        first = self.first_problem
        return self.source.locate(first.span.start).column if first else None


def _header(checked: Checked) -> str:
    """The `context` line that a constraint inside a model would have in a suite."""
    assert checked.embedded is not None
    member, name = checked.embedded.member, checked.embedded.name
    about = (
        ""
        if member is None
        else f"::{member.signature if isinstance(member, Operation) else f'{member.name} : {member.type}'}"
    )
    return f"context {checked.context}{about} {checked.kind}{f' {name}' if name else ''}"
