"""Options and output that several commands share."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.tree import Dialect


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"


ModelArgument = Annotated[
    Path, typer.Argument(metavar="MODEL", help="The class model: .ecore, UML .uml or .xmi, or .use.")
]
FormatOption = Annotated[Format, typer.Option("--format", help="Text for people, or JSON Lines for scripts.")]
DialectOption = Annotated[
    Dialect | None, typer.Option("--dialect", help="The OCL dialect. By default it follows the model.")
]
ReportOption = Annotated[
    Path | None, typer.Option("--report", metavar="FILE", help="Also write a self-contained HTML page.")
]
UseHomeOption = Annotated[
    Path | None, typer.Option("--use-home", help="USE's folder. By default USE_HOME, then `use` on PATH.")
]
SentenceArgument = Annotated[str | None, typer.Argument(metavar="[SENTENCE]", help="A rule in English.")]
SpecsOption = Annotated[
    Path | None,
    typer.Option("--specs", metavar="FILE", help="Many rules: .txt, .csv, .tsv, .xlsx or .jsonl."),
]
ColumnOption = Annotated[
    str | None, typer.Option("--column", help="The column of the sentences, if not `english` or `text`.")
]


def open_model(path: Path) -> ClassModel:
    """Load a model and show its warnings."""
    from pathocl_emf.formats.loading import load_model

    model = load_model(path)
    for warning in model.warnings:
        warn(warning)
    return model


def warn(message: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


def note(message: str) -> None:
    """Tell the user something that is not a result."""
    print(message, file=sys.stderr)


def print_row(row: Mapping[str, object], *, flush: bool = False) -> None:
    """Print one line of `--format jsonl`. Flush where rows come slowly, so that none is lost."""
    print(json.dumps(row, ensure_ascii=False), flush=flush)


def finish(*, findings: bool) -> None:
    """Exit with 1 if the command found something wrong."""
    if findings:
        raise typer.Exit(1)


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[], None]]:
    """Show a bar on a terminal's stderr during a long job. Call the result after each item."""
    if total < 2 or not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda: bar.advance(task)
