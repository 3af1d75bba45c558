"""Comparisons and explanations as text, JSON Lines and pages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from textwrap import dedent, indent
from typing import NamedTuple

from pathocl_emf.analysis import wording
from pathocl_emf.analysis.encoding.decoding import Instance
from pathocl_emf.analysis.equivalence import Comparison
from pathocl_emf.analysis.examples import Examples
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.checker import Checked
from pathocl_emf.ocl.printer import print_constraint
from pathocl_emf.ocl.reading import read_back
from pathocl_emf.ocl.tree import Constraint
from pathocl_emf.ocl.usage import needed_classes
from pathocl_emf.source import Location


class Clause(NamedTuple):
    """A constraint as its author knows it."""

    constraint: Constraint
    name: str
    ocl: str
    reading: str
    place: Location


class ComparedPair(NamedTuple):
    title: str
    a: Sequence[Checked]
    b: Sequence[Checked]
    comparison: Comparison


class Explanation(NamedTuple):
    clause: Clause
    examples: Examples


class Figure(NamedTuple):
    """An instance for a page: lines to read first, and each state's diagram with its caption."""

    notes: list[str]
    diagrams: list[tuple[str, str]]


def clauses_of(model: ClassModel, rows: Iterable[Checked]) -> list[Clause]:
    """The valid clauses of some checked OCL."""
    found = []
    for row in rows:
        for constraint in row.constraints if row.valid else ():
            as_written = len(row.constraints) == 1 and row.embedded is None
            ocl = row.text if as_written else print_constraint(constraint, model, constraint.dialect)
            place = row.source.locate(row.span.start if len(row.constraints) == 1 else constraint.span.start)
            owner = "::".join([constraint.context, *([constraint.member.name] if constraint.member else [])])
            name = (
                f"{owner}::{constraint.name}"
                if constraint.name
                else f"{owner} {constraint.kind} (line {place.line})"
            )
            found.append(Clause(constraint, name, dedent(ocl).strip(), read_back(constraint, model), place))
    return found


def instance_row(instance: Instance | None) -> dict[str, object] | None:
    from pathocl_emf.formats.instances import write_soil

    return wording.instance_json(instance) | {"soil": write_soil(instance.state)} if instance else None


def comparison_row(comparison: Comparison) -> dict[str, object]:
    return {
        "verdict": comparison.verdict,
        "bound": comparison.bound,
        "witness": instance_row(comparison.witness),
        "accepted_by": comparison.accepted_by,
        "reason": comparison.reason,
    }


def comparison_text(pair: ComparedPair) -> str:
    found = pair.comparison
    details = wording.describe_witness(found, "A", "B") or wording.describe_verdict(found)
    return f"{pair.title}{': ' * bool(pair.title)}{found.verdict}\n{indent(details, '  ')}"


def explanation_row(explanation: Explanation) -> dict[str, object]:
    clause, examples = explanation
    return {
        "ocl": clause.ocl,
        "reading": clause.reading,
        "satisfying": instance_row(examples.satisfying),
        "violating": instance_row(examples.violating),
        "violators": list(examples.violators),
        "bound": examples.bound,
        "notes": [note for note in (examples.satisfying_note, examples.violating_note) if note],
    }


def explanation_text(explanation: Explanation) -> str:
    clause, examples = explanation
    lines = [clause.ocl, "", clause.reading]
    for heading, instance, note in _sides(examples):
        body = wording.describe_instance(instance) if instance else [note or ""]
        lines += ["", f"{heading}:", *(f"  {line}" for line in body)]
    return "\n".join(lines)


def _sides(examples: Examples) -> Iterator[tuple[str, Instance | None, str | None]]:
    yield "Allowed", examples.satisfying, examples.satisfying_note
    names = examples.violators
    blamed = ", ".join(names[:3]) + f" and {len(names) - 3:,} more" * (len(names) > 3)
    yield (
        f"Not allowed (broken by {blamed})" if names else "Not allowed",
        examples.violating,
        examples.violating_note,
    )


def _figure(instance: Instance, highlight: Sequence[str] = ()) -> Figure:
    from pathocl_emf.reports.diagrams import object_diagram

    shown = instance.outline or instance
    call = shown.call
    notes = [f"The call: {wording.describe_call(call)}"] if call else []
    notes += (f"{name} stands for {count:,} objects like it." for name, count in instance.crowds.items())
    states = {"": shown.state}
    if call and not wording.changes_nothing(call):
        states = {"Before the call": call.before, "After the call": call.after}
    diagrams = [
        (caption, object_diagram(state, [name for name in highlight if name in state.objects]))
        if state.objects
        else (f"{caption}{': ' * bool(caption)}No objects.", "")
        for caption, state in states.items()
    ]
    return Figure(notes, diagrams)


def classes_figure(model: ClassModel, clauses: Iterable[Clause], highlight: Iterable[str] = ()) -> str:
    """The class diagram of what some clauses read."""
    from pathocl_emf.reports.diagrams import class_diagram

    named = {name for clause in clauses for name in needed_classes(clause.constraint)}
    return class_diagram(model, sorted(named), highlight)


def comparison_page(model: ClassModel, pairs: Sequence[ComparedPair]) -> str:
    from pathocl_emf.reports.page import render_page

    sections = []
    for title, a, b, found in pairs:
        sides = [
            {
                "name": name,
                "clauses": clauses_of(model, rows),
                "faulty": [row.text for row in rows if not row.valid],
                "accepts": found.accepted_by and found.accepted_by == name.lower(),
            }
            for name, rows in (("A", a), ("B", b))
        ]
        figure = found.witness and _figure(found.witness)
        summary = wording.describe_verdict(found)
        sections.append(
            {"title": title, "verdict": found.verdict, "summary": summary, "sides": sides, "figure": figure}
        )
    return render_page(f"Comparison of constraints on {model.name}", "comparison.html", sections=sections)


def explanation_page(model: ClassModel, explanations: Sequence[Explanation]) -> str:
    from pathocl_emf.reports.page import render_page

    sections = [
        {
            "clause": clause,
            "classes": classes_figure(model, [clause], [clause.constraint.context]),
            "examples": [
                (
                    heading,
                    instance and _figure(instance, found.violators * (instance is found.violating)),
                    note,
                )
                for heading, instance, note in _sides(found)
            ],
        }
        for clause, found in explanations
    ]
    subject = "constraints mean" if len(sections) > 1 else "constraint means"
    return render_page(f"{model.name}: what the {subject}", "explanation.html", sections=sections)
