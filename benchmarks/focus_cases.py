"""Sentences with the classes that their constraints need, for training and measuring `focus`."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pathocl_emf.formats.loading import load_model
from pathocl_emf.model.class_model import ClassModel

OWN = Path(__file__).parent / "data" / "focus"
LARGE = 50


class Case(NamedTuple):
    id: str
    model: ClassModel
    english: str
    classes: frozenset[str]
    group: str


def public_cases(data: Path) -> list[Case]:
    folder = data / "nl2ocl"
    return [
        _case(row, _load(folder / "models" / f"{row['model']}.ecore"), "nl2ocl")
        for row in _rows(folder / "cases.jsonl")
    ]


def own_cases(data: Path, part: str) -> list[Case]:
    """The `tuning` or the `final` part. The final one is for measuring only."""
    cases = []
    for row in _rows(OWN / f"{part}.jsonl"):
        path = str(row["model"])
        model = _load((OWN if path.startswith("models/") else data) / path)
        cases.append(_case(row, model, f"{part}, {'large' if len(model.classes) >= LARGE else 'small'}"))
    return cases


def _case(row: dict[str, str], model: ClassModel, group: str) -> Case:
    if unknown := set(row["classes"]) - set(model.classes):
        raise SystemExit(f"{row['id']}: the model has no class {', '.join(sorted(unknown))}")
    return Case(row["id"], model, row["english"], frozenset(row["classes"]), group)


def _rows(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@cache
def _load(path: Path) -> ClassModel:
    return load_model(path)
