"""The HTML page of an experiment, and the result files of a run's folder."""

import json
from base64 import b64encode
from pathlib import Path

from pathocl_emf.formats.tables import write_table
from pathocl_emf.reports.scores.data import VERDICT_COLUMNS, document, score_rows, verdict_rows
from pathocl_emf.reports.scores.tables import grids, headline
from pathocl_emf.scoring.results import Experiment
from pathocl_emf.scoring.summary import Summary
from pathocl_emf.storage import write_atomically


def score_page(experiment: Experiment, summary: Summary) -> str:
    from pathocl_emf.reports.page import render_page
    from pathocl_emf.reports.scores.plots import plots

    drawn = plots(summary, correctness=not experiment.validity_only)
    return render_page(
        "Scores of generated OCL",
        "scores.html",
        headline=headline(experiment, summary),
        notes=experiment.notes,
        grids=grids(experiment, summary),
        plots=[(title, b64encode(svg).decode()) for title, svg in drawn],
        names=[method.name for method in experiment.methods],
        cases=list(zip(*(method.outcomes for method in experiment.methods), strict=True)),
    )


def write_results(folder: Path, experiment: Experiment, summary: Summary) -> None:
    """Write what can be made again from the run's record: the verdicts and the figures."""
    rows, verdicts = score_rows(experiment, summary), list(verdict_rows(experiment))
    write_atomically(folder / "scores.json", json.dumps(document(experiment, summary), indent=2) + "\n")
    write_table(folder / "scores.csv", list(rows[0]), rows)
    write_table(folder / "verdicts.jsonl", VERDICT_COLUMNS, verdicts)
    write_table(folder / "verdicts.csv", VERDICT_COLUMNS, verdicts)
