"""`pathocl inspect`: what PathOCL reads in a model, as text, counts or a class diagram."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from pathocl_emf.cli.common import ReportOption, note, open_model, print_row
from pathocl_emf.errors import InputError, PathOCLError
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.storage import write_atomically


class View(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    PLANTUML = "plantuml"
    MERMAID = "mermaid"


def command(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="MODEL...", help="Class models: .ecore, UML .uml or .xmi, or .use."),
    ],
    names: Annotated[
        list[str] | None,
        typer.Option("--class", metavar="NAME", help="List and highlight this class. May be repeated."),
    ] = None,
    view: Annotated[
        View, typer.Option("--format", help="Text, JSON Lines, or a diagram's source.")
    ] = View.TEXT,
    report: ReportOption = None,
) -> None:
    """Show a model's classes and constraints, or draw it. Of several models, show one line each."""
    from pathocl_emf.reports.outline import model_page

    reported, failed = [], False
    for path in paths:
        try:
            model = open_model(path)
            chosen = [_class_key(model, name) for name in names or ()]
        except PathOCLError as error:
            failed = True
            note(f"pathocl: error: {error}")
            if view is View.JSONL:
                print_row({"path": str(path), "error": str(error)}, flush=True)
            continue
        _show(model, chosen, view, in_full=len(paths) == 1)
        if report:
            reported.append((model, chosen))
    if report and reported:
        write_atomically(report, model_page(reported))
    if failed:
        raise typer.Exit(2)


def _show(model: ClassModel, chosen: Sequence[str], view: View, *, in_full: bool) -> None:
    from pathocl_emf.reports.outline import classes_to_draw, model_row, outline, summary

    if view is View.JSONL:
        print_row(model_row(model), flush=True)
    elif view is View.TEXT:
        print(
            f"{model.path}: {summary(model)}",
            *(outline(model, chosen) if in_full or chosen else ()),
            sep="\n",
        )
    else:
        from pathocl_emf.reports.diagrams import class_diagram

        drawn = classes_to_draw(model, chosen)
        print(class_diagram(model, drawn, chosen, "mermaid" if view is View.MERMAID else "plantuml").rstrip())


def _class_key(model: ClassModel, name: str) -> str:
    from pathocl_emf.ocl.spelling import did_you_mean, guesses

    if name in model.classes:
        return name
    raise InputError(
        model.path or model.name, f"has no class '{name}'{did_you_mean(guesses(name, tuple(model.classes)))}"
    )
