"""`pathocl analyze`."""

from pathlib import Path
from typing import Annotated

import typer

from pathocl_emf.analysis.defaults import DEFAULT_BOUND, DEFAULT_TIMEOUT
from pathocl_emf.cli import common, solving


def command(
    model_path: common.ModelArgument,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[SUITE]...", help=".ocl, .use or .jsonl. By default the model's own constraints."
        ),
    ] = None,
    bound: solving.BoundOption = DEFAULT_BOUND,
    timeout: solving.TimeoutOption = DEFAULT_TIMEOUT,
    dialect: common.DialectOption = None,
    output: common.FormatOption = common.Format.TEXT,
    report: common.ReportOption = None,
) -> None:
    """Find constraints that are always true, never true, implied or in conflict, and empty classes."""
    from pathocl_emf.analysis.suite import analyze, count_steps
    from pathocl_emf.reports import findings, meaning

    suites = solving.open_suites(common.open_model(model_path), paths or [], dialect)
    model = suites.model
    with common.progress("Analyzing", count_steps(model, suites.constraints)) as advance:
        found = analyze(
            model, [*suites.definitions, *suites.constraints], bound=bound, timeout=timeout, advance=advance
        )
    result = findings.Review.of(model, suites.rows, meaning.clauses_of(model, suites.rows), found, bound)
    if output is common.Format.JSONL:
        for entry in result.entries:
            common.print_row(findings.entry_row(entry))
    else:
        print(findings.review_text(result))
    if report:
        solving.write_report(report, findings.review_page(result))
    common.finish(findings=bool(result.entries))
