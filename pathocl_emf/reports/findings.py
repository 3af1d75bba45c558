"""The findings of `analyze` as text, JSON Lines and a page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from textwrap import indent
from typing import NamedTuple

from pathocl_emf.analysis.suite import Finding
from pathocl_emf.analysis.wording import within
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.checker import Checked
from pathocl_emf.reports.meaning import Clause, classes_figure
from pathocl_emf.source import Location


class Entry(NamedTuple):
    """A finding in words, or a clause that is not valid OCL."""

    kind: str
    message: str
    bound: int
    place: Location | None
    clauses: Sequence[Clause] = ()
    causes: Sequence[Clause] = ()
    classes: Sequence[str] = ()


class Review(NamedTuple):
    model: ClassModel
    entries: list[Entry]
    summary: str

    @staticmethod
    def of(
        model: ClassModel,
        rows: Sequence[Checked],
        clauses: Sequence[Clause],
        findings: Sequence[Finding],
        bound: int,
    ) -> Review:
        known = {id(clause.constraint): clause for clause in clauses}
        entries = [
            Entry(
                "invalid",
                f"This is left out: {row.error.message}",
                bound,
                row.source.locate(row.error.span.start),
            )
            for row in rows
            if row.error
        ]
        for finding in findings:
            own, causes = ([known[id(c)] for c in group] for group in (finding.constraints, finding.causes))
            place = own[0].place if own else model.classes[finding.classes[0]].location
            message = _message(finding, _listed([c.name for c in own]), _listed([c.name for c in causes]))
            entries.append(Entry(finding.kind, message, finding.bound, place, own, causes, finding.classes))
        judged = sum(clause.constraint.kind in ("inv", "pre", "post") for clause in clauses)
        counts = ", ".join(f"{count} {kind}" for kind, count in Counter(e.kind for e in entries).items())
        scope = f"{judged} constraint{'s' * (judged != 1)}, on instances {within(bound)}"
        summary = f"{scope}: {counts or 'no findings'}."
        return Review(model, entries, summary)


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def _message(finding: Finding, own: str, causes: str) -> str:
    classes = _listed(finding.classes)
    first = finding.constraints[0] if finding.constraints else None
    match finding.kind:
        case "always-true":
            claim = f"{own} is always true, so it rules nothing out"
        case "never-true" if first and first.kind == "inv":
            claim = f"{own} is never true while there is an object of {first.context}"
        case "never-true":
            claim = f"{own} is true of no call"
        case "implied":
            claim = f"{own} follows from {causes}"
        case "conflict" if classes:
            claim = f"{own} conflict: together they allow no object of {classes}"
        case "conflict":
            claim = f"{own} conflict: together they allow no call"
        case "empty-class":
            claim = f"{classes} can have no object, because of {causes or 'the multiplicities'}"
        case _:
            return f"{own or classes}: {finding.reason}."
    return f"{claim} (bound {finding.bound})."


def entry_row(entry: Entry) -> dict[str, object]:
    return {
        "kind": entry.kind,
        "message": entry.message,
        "constraints": [clause.name for clause in entry.clauses],
        "causes": [clause.name for clause in entry.causes],
        "classes": list(entry.classes),
        "bound": entry.bound,
        "path": entry.place and entry.place.path,
        "line": entry.place and entry.place.line,
    }


def review_text(review: Review) -> str:
    lines = []
    for entry in review.entries:
        place = f"{entry.place.path}:{entry.place.line}: " if entry.place else ""
        lines.append(f"{place}{entry.kind}: {entry.message}")
        if entry.kind not in ("empty-class", "undecided"):
            lines += (indent(clause.ocl, "    ") for clause in (*entry.clauses, *entry.causes))
    return "\n".join([*lines, review.summary])


def review_page(review: Review) -> str:
    from pathocl_emf.reports.page import render_page

    model = review.model
    sections = [
        (entry, classes_figure(model, shown, entry.classes) if shown or entry.classes else "")
        for entry in review.entries
        for shown in [[*entry.clauses, *entry.causes]]
    ]
    return render_page(
        f"Analysis of {model.name}", "findings.html", summary=review.summary, sections=sections
    )
