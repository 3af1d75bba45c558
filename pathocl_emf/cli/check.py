"""`pathocl check`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pathocl_emf.checking.kinds import CheckerKind
from pathocl_emf.cli.common import DialectOption, UseHomeOption, finish, note, print_row, warn

if TYPE_CHECKING:
    from pathocl_emf.checking.verdicts import Verdict
    from pathocl_emf.errors import InputError


class CheckFormat(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    SARIF = "sarif"
    JUNIT = "junit"


def command(
    model: Annotated[
        Path,
        typer.Argument(
            metavar="MODEL", help="The class model, a folder of models, or a suite that imports one."
        ),
    ],
    suites: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[SUITE...]", help=".ocl, .use or .jsonl. By default the model's own constraints."
        ),
    ] = None,
    checker: Annotated[
        CheckerKind,
        typer.Option(help="The built-in checker, the real USE, or both with their disagreements."),
    ] = CheckerKind.EMBEDDED,
    dialect: DialectOption = None,
    output: Annotated[
        CheckFormat, typer.Option("--format", help="Text, JSON Lines, SARIF 2.1.0 or JUnit XML.")
    ] = CheckFormat.TEXT,
    use_home: UseHomeOption = None,
) -> None:
    """Check OCL constraints against their class model."""
    from pathocl_emf.checking.runs import CheckRun

    with CheckRun(checker, dialect, use_home, warn) as run:
        _report(run.verdicts(model, suites or []), run.unreadable, output)
    for error in run.unreadable:
        note(f"pathocl: error: {error}")
    if run.unreadable:
        raise typer.Exit(2)
    finish(findings=run.has_findings)


def _report(verdicts: Iterator[Verdict], unreadable: list[InputError], output: CheckFormat) -> None:
    from pathocl_emf.reports.verdicts import text_report, verdict_row

    parts: Iterable[str] = ()
    if output is CheckFormat.JSONL:
        for verdict in verdicts:
            print_row(verdict_row(verdict))
    elif output is CheckFormat.TEXT:
        parts = text_report(
            verdicts, colour=sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.name != "nt"
        )
    elif output is CheckFormat.SARIF:
        from pathocl_emf.reports.sarif import sarif_report

        parts = [sarif_report(verdicts, unreadable)]
    else:
        from pathocl_emf.reports.junit import junit_report

        parts = [junit_report(verdicts, unreadable)]
    for part in parts:
        print(part)
