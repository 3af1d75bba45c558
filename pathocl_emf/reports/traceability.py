"""The traceability table of `pathocl triage`."""

from collections.abc import Mapping, Sequence

from pathocl_emf.formats.tables import Sentence
from pathocl_emf.generation.triage import Triaged

FINDINGS = ("kind", "ocl", "reading", "classes", "label", "confidence", "reason")


def traceability_row(sentence: Sentence, result: Triaged) -> dict[str, object]:
    """An open requirement keeps the classifier's best guess, as a hint for whoever takes it up."""
    answer, prediction, rule = result.answer, result.prediction, result.kind == "rule"
    findings = (
        result.kind,
        answer.ocl,
        answer.reading,
        answer.classes if rule else (),
        None if rule else prediction.label,
        None if rule else round(prediction.confidence, 3),
        answer.reason if result.kind == "open" else None,
    )
    return {
        **sentence.echo(),
        "line": sentence.line,
        "text": sentence.text,
        **dict(zip(FINDINGS, findings, strict=True)),
    }


def _cells(row: Mapping[str, object]) -> list[str]:
    result = row["ocl"] or row["reason"] or f"{row['label']} ({row['confidence']:.0%})"
    return [str(cell) for cell in (row.get("id", row["line"]), row["text"], row["kind"], result)]


def print_traceability(rows: Sequence[Mapping[str, object]]) -> None:
    from pathocl_emf.reports.grids import Grid, print_grids

    print_grids([Grid("", ["Id", "Requirement", "Kind", "Result"], [_cells(row) for row in rows], labels=4)])


def traceability_page(name: str, rows: Sequence[Mapping[str, object]]) -> str:
    from pathocl_emf.reports.page import render_page

    return render_page(f"Requirements of {name}", "traceability.html", rows=rows)
