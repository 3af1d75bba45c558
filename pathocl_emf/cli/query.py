"""`pathocl query`: the value of an expression."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pathocl_emf.cli import common
from pathocl_emf.cli.common import DialectOption, Format, FormatOption, ModelArgument
from pathocl_emf.errors import InputError, PathOCLError
from pathocl_emf.source import Source, read_source

if TYPE_CHECKING:
    from pathocl_emf.analysis.validation.queries import Queries

# An expression may start with a minus sign.
CONTEXT_SETTINGS = {"ignore_unknown_options": True}


def command(
    model: ModelArgument,
    expression: Annotated[
        str | None, typer.Argument(metavar="[EXPRESSION]", help="An OCL expression.")
    ] = None,
    expressions: Annotated[
        Path | None,
        typer.Option("--expressions", metavar="FILE", help="Many: one a line, or .jsonl with `expression`."),
    ] = None,
    instance: Annotated[
        Path | None,
        typer.Option("--instance", metavar="FILE", help=".xmi or .soil. Its objects' names are variables."),
    ] = None,
    suites: Annotated[
        list[Path] | None,
        typer.Option("--suite", metavar="FILE", help="A suite whose definitions may be used."),
    ] = None,
    dialect: DialectOption = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Evaluate an OCL expression, on an instance if one is given."""
    from pathocl_emf.analysis.validation.queries import Queries
    from pathocl_emf.checking.suites import check_suites, dialect_of, is_candidates
    from pathocl_emf.formats.instances import read_instance
    from pathocl_emf.model.state import State
    from pathocl_emf.ocl.tree import Dialect

    if (expression is None) == (expressions is None):
        raise PathOCLError("give either an EXPRESSION or --expressions FILE")
    checked = check_suites(common.open_model(model), suites or ())
    rows: list[dict[str, object]] = _read(expressions) if expressions else [{"expression": expression}]
    state = read_instance(checked.model, instance) if instance else State(checked.model)
    usual = Dialect.USE if expressions and is_candidates(expressions) else dialect_of(checked.model)
    queries = Queries(state, dialect or usual, checked.definitions)
    for row in rows:
        _answer(queries, row, output, alone=expressions is None)
    for warning in (*checked.warnings, *queries.needs.warnings):
        common.warn(warning)
    common.finish(findings=any("error" in row for row in rows))


def _read(path: Path) -> list[dict[str, object]]:
    from pathocl_emf.checking.suites import is_candidates
    from pathocl_emf.formats.tables.jsonl import read_jsonl

    source = read_source(path)
    if not is_candidates(path):
        lines = (line.strip() for line in source.text.split("\n"))
        return [{"expression": line} for line in lines if line and not line.startswith("--")]
    rows: list[dict[str, object]] = []
    for number, row in read_jsonl(source):
        if not isinstance(row.get("expression"), str):
            raise InputError(path, "a line needs the field 'expression', with text", number)
        rows.append({name: row[name] for name in ("id", "expression") if name in row})
    return rows


def _answer(queries: Queries, row: dict[str, object], output: Format, *, alone: bool) -> None:
    """Add the value or the error to a row, and print it."""
    from pathocl_emf.ocl.evaluation import EvaluationError, Invalid, show

    text, value = str(row["expression"]), None
    try:
        value, error = queries.ask(text)
        row |= {"error": error.message} if error else {"value": show(value)}
    except EvaluationError as failure:
        if alone and output is Format.TEXT:
            raise
        row["error"] = str(failure)
    if output is Format.JSONL:
        common.print_row(row)
    elif not alone:
        print(f"{text}\n  {row['value'] if 'value' in row else 'error: ' + str(row['error'])}")
    elif error is not None:
        from pathocl_emf.reports.verdicts import describe

        common.note(describe(error, Source(text, "<expression>")))
    else:
        print(row["value"])
        if isinstance(value, Invalid):
            common.note(f"cause: {value}")
