"""`pathocl compare`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from pathocl_emf.analysis.defaults import DEFAULT_BOUND, DEFAULT_TIMEOUT
from pathocl_emf.cli import common, solving
from pathocl_emf.errors import InputError, PathOCLError
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.tree import Dialect
from pathocl_emf.source import Source

if TYPE_CHECKING:
    from pathocl_emf.ocl.checker import Checked
    from pathocl_emf.reports.meaning import ComparedPair


class _Pair(NamedTuple):
    model: ClassModel
    a: list[Checked]
    b: list[Checked]
    title: str = ""
    echoed: dict[str, object] | None = None


def command(
    model_path: common.ModelArgument,
    a: Annotated[str | None, typer.Argument(metavar="[A]", help="A constraint, or a suite's file.")] = None,
    b: Annotated[str | None, typer.Argument(metavar="[B]", help="The one to compare it with.")] = None,
    pairs: Annotated[
        Path | None, typer.Option("--pairs", metavar="FILE", help="Many pairs: .jsonl with `a` and `b`.")
    ] = None,
    bound: solving.BoundOption = DEFAULT_BOUND,
    timeout: solving.TimeoutOption = DEFAULT_TIMEOUT,
    dialect: common.DialectOption = None,
    output: common.FormatOption = common.Format.TEXT,
    export: solving.ExportOption = None,
    report: common.ReportOption = None,
) -> None:
    """Decide whether two constraints accept the same instances."""
    if (b is None) == (pairs is None) or (pairs and a is not None):
        raise PathOCLError("give either two constraints or --pairs FILE")
    from pathocl_emf.reports import meaning

    model = common.open_model(model_path)
    jobs = _read_pairs(model, pairs, dialect) if pairs else [_given_pair(model, a or "", b or "", dialect)]
    results: list[ComparedPair] = []
    findings = False
    with common.progress("Comparing", len(jobs)) as advance:
        for number, job in enumerate(jobs, 1):
            result = _compare(job, bound, timeout)
            if output is common.Format.JSONL:
                common.print_row((job.echoed or {}) | meaning.comparison_row(result.comparison), flush=True)
            else:
                print(meaning.comparison_text(result), flush=True)
            if export and result.comparison.witness:
                solving.export_instance(
                    result.comparison.witness, export, f"witness-{number}" if pairs else "witness"
                )
            findings |= result.comparison.verdict != "equivalent"
            results += [result] * bool(report)
            advance()
    if report:
        solving.write_report(report, meaning.comparison_page(model, results))
    common.finish(findings=findings)


def _given_pair(model: ClassModel, a: str, b: str, dialect: Dialect | None) -> _Pair:
    first = solving.read_argument(model, a, "A", dialect)
    second = solving.read_argument(first.model, b, "B", dialect)
    for row in (*first.rows, *second.rows):
        if error := solving.fault(row):
            raise error
    return _Pair(second.model, first.rows, second.rows)


def _read_pairs(model: ClassModel, path: Path, dialect: Dialect | None) -> list[_Pair]:
    from pathocl_emf.formats.tables.jsonl import read_jsonl
    from pathocl_emf.ocl.checker import check_candidate

    found = []
    for line, row in read_jsonl(path):
        for key in ("a", "b"):
            if key not in row or not isinstance(row[key], str | None):
                raise InputError(path, f"each row needs a constraint as text in `{key}`", line)
        a, b = (
            [check_candidate(model, Source(row[key] or "", key), dialect or Dialect.USE)]
            for key in ("a", "b")
        )
        found.append(
            _Pair(model, a, b, str(row.get("id", f"line {line}")), {"id": row["id"]} if "id" in row else {})
        )
    if not found:
        common.warn(f"{path} holds no pairs")
    return found


def _compare(job: _Pair, bound: int, timeout: float) -> ComparedPair:
    from pathocl_emf.analysis.equivalence import Comparison, compare
    from pathocl_emf.reports.meaning import ComparedPair

    if error := next(filter(None, map(solving.fault, (*job.a, *job.b))), None):
        comparison = Comparison("unknown", bound, reason=f"`{error.path}` is not valid OCL: {error.cause}")
    else:
        a, b = ([constraint for row in side for constraint in row.constraints] for side in (job.a, job.b))
        comparison = compare(job.model, a, b, bound=bound, timeout=timeout)
    return ComparedPair(job.title, job.a, job.b, comparison)
