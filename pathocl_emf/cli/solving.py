"""What `compare`, `explain` and `analyze` share."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pathocl_emf.cli.common import note, warn
from pathocl_emf.errors import InputError
from pathocl_emf.source import Source
from pathocl_emf.storage import write_atomically

if TYPE_CHECKING:
    from pathocl_emf.analysis.encoding.decoding import Instance
    from pathocl_emf.checking.suites import CheckedSuites
    from pathocl_emf.model.class_model import ClassModel
    from pathocl_emf.ocl.checker import Checked
    from pathocl_emf.ocl.tree import Dialect

BoundOption = Annotated[
    int,
    typer.Option(
        "--bound", min=1, max=30, help="Cover instances with up to this many objects of each class."
    ),
]
TimeoutOption = Annotated[
    float, typer.Option("--timeout", min=0, max=1e6, metavar="SECONDS", help="The time for each question.")
]
ExportOption = Annotated[
    Path | None,
    typer.Option("--export", metavar="DIR", file_okay=False, help="Write the instances as .xmi and .soil."),
]

_SUITE_NAME = re.compile(r"(?!.*\bcontext\s)[^\n]*\.(ocl|use|jsonl)", re.IGNORECASE)


def open_suites(model: ClassModel, paths: list[Path], dialect: Dialect | None) -> CheckedSuites:
    """Check some suites, or the model's own constraints, and show their warnings."""
    from pathocl_emf.checking.suites import check_suites

    suites = check_suites(model, paths, dialect)
    for warning in suites.warnings:
        warn(warning)
    return suites


def read_argument(model: ClassModel, argument: str, name: str, dialect: Dialect | None) -> CheckedSuites:
    """The clauses of an argument that is OCL text, or the name of a suite."""
    from pathocl_emf.checking.suites import CheckedSuites, dialect_of
    from pathocl_emf.ocl.checker import check_candidate

    if _SUITE_NAME.fullmatch(argument):
        return open_suites(model, [Path(argument)], dialect)
    row = check_candidate(model, Source(argument, f"<{name}>"), dialect or dialect_of(model))
    return CheckedSuites(model, [row], list(row.constraints), [], [])


def fault(row: Checked) -> InputError | None:
    """The first error of some OCL, with its place."""
    return row.source.error(row.error.span.start, row.error.message) if row.error else None


def export_instance(instance: Instance, folder: Path, stem: str) -> None:
    """Write an instance in both formats. For a postcondition, write both states of the call."""
    from pathocl_emf.formats.instances import write_soil, write_xmi

    states = {stem: instance.state}
    if instance.call and instance.call.before is not instance.state:
        states = {f"{stem}-before": instance.call.before, f"{stem}-after": instance.state}
    for name, state in states.items():
        target = folder / f"{name}.xmi"
        write_atomically(target, write_xmi(state, target))
        write_atomically(folder / f"{name}.soil", write_soil(state))
        note(f"wrote {target} and {name}.soil")


def write_report(path: Path, page: str) -> None:
    write_atomically(path, page)
    note(f"wrote {path}")
