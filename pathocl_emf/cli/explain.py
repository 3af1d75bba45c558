"""`pathocl explain`."""

from typing import Annotated

import typer

from pathocl_emf.analysis.defaults import DEFAULT_BOUND, DEFAULT_TIMEOUT
from pathocl_emf.cli import common, solving
from pathocl_emf.errors import InputError


def command(
    model_path: common.ModelArgument,
    constraint: Annotated[
        str | None,
        typer.Argument(
            metavar="[CONSTRAINT]", help="OCL text, or a suite's file. By default the model's own."
        ),
    ] = None,
    bound: solving.BoundOption = DEFAULT_BOUND,
    timeout: solving.TimeoutOption = DEFAULT_TIMEOUT,
    dialect: common.DialectOption = None,
    output: common.FormatOption = common.Format.TEXT,
    export: solving.ExportOption = None,
    report: common.ReportOption = None,
) -> None:
    """Read a constraint back in English, with an instance that satisfies it and one that breaks it."""
    from pathocl_emf.analysis.examples import find_examples
    from pathocl_emf.reports import meaning

    model = common.open_model(model_path)
    if constraint is None:
        suites = solving.open_suites(model, [], dialect)
    else:
        suites = solving.read_argument(model, constraint, "CONSTRAINT", dialect)
    errors = list(filter(None, map(solving.fault, suites.rows)))
    clauses = meaning.clauses_of(suites.model, suites.rows)
    judged = [clause for clause in clauses if clause.constraint.kind in ("inv", "pre", "post")] or clauses
    if errors and len(errors) == len(suites.rows):
        raise errors[0]
    if not judged:
        raise InputError(constraint or model_path, "holds no constraint to explain")
    for error in errors:
        common.warn(f"{error}; this clause is left out")
    definitions = [*suites.definitions, *(clause.constraint for clause in clauses)]
    results: list[meaning.Explanation] = []
    with common.progress("Explaining", len(judged)) as advance:
        for number, clause in enumerate(judged, 1):
            found = find_examples(
                suites.model, [clause.constraint], bound=bound, timeout=timeout, definitions=definitions
            )
            results.append(meaning.Explanation(clause, found))
            if output is common.Format.JSONL:
                common.print_row(meaning.explanation_row(results[-1]), flush=True)
            else:
                print("\n" * (number > 1) + meaning.explanation_text(results[-1]), flush=True)
            for name, instance in (("satisfying", found.satisfying), ("violating", found.violating)):
                if export and instance:
                    solving.export_instance(instance, export, f"{name}-{number}" if len(judged) > 1 else name)
            advance()
    if report:
        solving.write_report(report, meaning.explanation_page(suites.model, results))
    common.finish(findings=bool(errors))
