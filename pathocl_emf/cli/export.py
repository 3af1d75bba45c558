"""`pathocl export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from pathocl_emf.cli.common import DialectOption, ModelArgument, open_model, warn


class Target(StrEnum):
    USE = "use"


def command(
    model: ModelArgument,
    suites: Annotated[
        list[Path] | None, typer.Argument(metavar="[SUITE...]", help="Constraints to add to the model's own.")
    ] = None,
    to: Annotated[Target, typer.Option(help="The format to write.")] = Target.USE,
    without_constraints: Annotated[
        bool,
        typer.Option("--without-constraints", help="Leave out invariants, preconditions and postconditions."),
    ] = False,
    dialect: DialectOption = None,
) -> None:
    """Print a class model and its constraints as a .use file."""
    from pathocl_emf.checking.exporting import export_with_suites

    text, warnings = export_with_suites(
        open_model(model), suites or [], dialect, conditions=not without_constraints
    )
    for warning in warnings:
        warn(warning)
    print(text, end="")
