"""The embedded checker, the real USE, or both, behind one interface."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from os import PathLike
from typing import TYPE_CHECKING, Protocol

from pathocl_emf.checking.kinds import CheckerKind
from pathocl_emf.checking.suites import dialect_of
from pathocl_emf.checking.verdicts import Verdict
from pathocl_emf.errors import PathOCLError
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.checker import Checked, check_candidate
from pathocl_emf.ocl.diagnostics import Diagnostic
from pathocl_emf.ocl.tree import Constraint, Dialect
from pathocl_emf.source import Source
from use_bridge import Category, UseError

if TYPE_CHECKING:
    from use_bridge import UseShell


class Checker(Protocol):
    @property
    def name(self) -> str:
        """`embedded`, `use` or `both`."""

    def check(self, texts: Sequence[str | Source]) -> list[Verdict]:
        """A verdict on each candidate, as if it were the only constraint of the model."""

    def review(self, rows: Sequence[Checked], definitions: Sequence[Constraint] = ()) -> list[Verdict]:
        """A verdict on each clause of a suite, which the embedded checker has read with `definitions`."""


@contextmanager
def open_checker(
    model: ClassModel,
    checker: str = CheckerKind.EMBEDDED,
    dialect: Dialect | str | None = None,
    *,
    use_home: str | PathLike[str] | None = None,
    translate: bool = True,
    shell: UseShell | None = None,
) -> Iterator[Checker]:
    """A checker for one model. The dialect follows the model unless one is given.

    With `translate`, Eclipse's OCL is put into USE's dialect before USE sees it; without, only reserved
    names change. `shell` shares one running USE between models, and is left open.
    """
    chosen = Dialect(dialect) if dialect else dialect_of(model)
    embedded = EmbeddedChecker(model, chosen)
    if CheckerKind(checker) is CheckerKind.EMBEDDED:
        yield embedded
        return
    from pathocl_emf.checking.real_use import UseChecker

    with ExitStack() as stack:
        real = UseChecker(
            model, chosen, shell or stack.enter_context(open_use(use_home)), translate=translate
        )
        yield real if checker == CheckerKind.USE else BothCheckers(embedded, real)


@contextmanager
def open_use(use_home: str | PathLike[str] | None = None) -> Iterator[UseShell]:
    """One USE shell for any number of models. Its failures are raised as `PathOCLError`."""
    from use_bridge import UseShell, find_use

    try:
        with UseShell(find_use(use_home)) as shell:
            yield shell
    except UseError as error:
        raise PathOCLError(str(error)) from error


class EmbeddedChecker:
    name = "embedded"

    def __init__(self, model: ClassModel, dialect: Dialect) -> None:
        self._model = model
        self._dialect = dialect

    def check(self, texts: Sequence[str | Source]) -> list[Verdict]:
        return [
            Verdict.of(check_candidate(self._model, text, self._dialect), self._dialect) for text in texts
        ]

    def review(self, rows: Sequence[Checked], definitions: Sequence[Constraint] = ()) -> list[Verdict]:
        return [Verdict.of(row, self._dialect) for row in rows]


class BothCheckers:
    """USE decides. Where the embedded checker agrees, its diagnostics are shown, because they offer fixes."""

    name = "both"

    def __init__(self, embedded: Checker, real: Checker) -> None:
        self._embedded = embedded
        self._real = real

    def check(self, texts: Sequence[str | Source]) -> list[Verdict]:
        return list(map(_joined, self._embedded.check(texts), self._real.check(texts)))

    def review(self, rows: Sequence[Checked], definitions: Sequence[Constraint] = ()) -> list[Verdict]:
        return list(
            map(_joined, self._embedded.review(rows, definitions), self._real.review(rows, definitions))
        )


def _joined(ours: Verdict, theirs: Verdict) -> Verdict:
    if theirs.expressible is False:
        return theirs
    if ours.category == theirs.category:
        return ours._replace(checker="both", expressible=theirs.expressible)
    said = f"USE says {_opinion(theirs)}, but the embedded checker says {_opinion(ours)}"
    place = ours.first_problem or theirs.first_problem
    note = Diagnostic(
        "checkers-disagree", Category.OTHER, said, place.span if place else ours.span, (), "warning"
    )
    return theirs._replace(checker="both", diagnostics=(*theirs.diagnostics, note), disagreement=said)


def _opinion(verdict: Verdict) -> str:
    return "valid" if verdict.valid else f"{verdict.category} ({verdict.message})"
