"""`pathocl validate`: does an instance keep the rules?"""

from pathlib import Path
from typing import Annotated

import typer

from pathocl_emf.cli import common
from pathocl_emf.cli.common import DialectOption, Format, FormatOption, ModelArgument, ReportOption


def command(
    model: ModelArgument,
    instance: Annotated[
        Path, typer.Argument(metavar="INSTANCE", help="The objects: EMF .xmi, or USE .soil.")
    ],
    suites: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[SUITE]...", help=".ocl, .use or .jsonl. By default the model's own constraints."
        ),
    ] = None,
    dialect: DialectOption = None,
    output: FormatOption = Format.TEXT,
    report: ReportOption = None,
) -> None:
    """Check invariants and multiplicities on an instance, and show why each violating object fails."""
    from pathocl_emf.analysis.validation.invariants import validate
    from pathocl_emf.checking.suites import check_suites
    from pathocl_emf.formats.instances import read_instance
    from pathocl_emf.formats.model_cache import collector_paused
    from pathocl_emf.reports.validation import validation_page, validation_rows, validation_text
    from pathocl_emf.storage import write_atomically

    checked = check_suites(common.open_model(model), suites or (), dialect)
    with collector_paused():
        validation = validate(read_instance(checked.model, instance), checked)
        for warning in (*checked.warnings, *validation.warnings):
            common.warn(warning)
        if output is Format.JSONL:
            for row in validation_rows(validation):
                common.print_row(row)
        else:
            print("\n".join(validation_text(validation)))
    if report is not None:
        write_atomically(report, validation_page(validation, instance.name))
    common.finish(findings=not validation.passed)
