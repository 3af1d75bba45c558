"""Run templates over folds, keeping each finished fold so that a run can be resumed."""

import dataclasses
import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from nfr.embedding import has_ml_extra
from nfr.errors import NfrError, needs_extra
from nfr.study.settings import Tuning
from nfr.study.templates import Template

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Study:
    """Labelled texts, their test folds, a recipe, and the folder that keeps the predictions."""

    texts: Sequence[str]
    labels: Sequence[str]
    folds: Sequence[int]
    words: Mapping[str, Sequence[str]]
    tuning: Tuning
    folder: Path

    def run(self, template: Template, folds: Sequence[int]) -> Iterator[int]:
        """Train and test those folds that are not stored yet, yielding each before it starts."""
        pending = [fold for fold in folds if self.predictions(template, fold) is None]
        if not pending:
            return
        if not has_ml_extra():
            raise needs_extra("the prompt study")
        from nfr.study.tuner import PromptTuner

        self.folder.mkdir(parents=True, exist_ok=True)
        tuner = PromptTuner(template, self.words, self.tuning)
        for fold in pending:
            yield fold
            training = [row for row, own in enumerate(self.folds) if own != fold]
            losses = tuner.fit([self.texts[r] for r in training], [self.labels[r] for r in training])
            record = {
                "format_version": FORMAT_VERSION,
                "template": template.name,
                "fold": fold,
                "tuning": dataclasses.asdict(self.tuning),
                "losses": [round(loss, 3) for loss in losses],
                "predictions": tuner.predict([self.texts[row] for row in self.test_rows(fold)]),
            }
            path = self._path(template, fold)
            # Renamed into place, so that an interrupted run leaves no half record.
            path.with_suffix(".part").write_text(json.dumps(record), encoding="utf-8")
            path.with_suffix(".part").replace(path)

    def test_rows(self, fold: int) -> list[int]:
        """The rows that a fold holds out."""
        return [row for row, own in enumerate(self.folds) if own == fold]

    def predictions(self, template: Template, fold: int) -> list[str] | None:
        """The stored answers for a fold's test rows, or None if it has yet to be run."""
        path = self._path(template, fold)
        try:
            record = json.loads(path.read_text(encoding="utf-8"))
            version, predictions = int(record["format_version"]), record.get("predictions")
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None
        if version > FORMAT_VERSION:
            raise NfrError(f"{path}: format version {version} needs a newer PathOCL")
        complete = isinstance(predictions, list) and len(predictions) == len(self.test_rows(fold))
        return list(predictions) if complete else None

    def _path(self, template: Template, fold: int) -> Path:
        """Named after all that decides the result, so other data or settings never mix in."""
        inputs = [self.texts, self.labels, self.folds, list(self.words.items()), template.parts]
        described = json.dumps([*inputs, dataclasses.asdict(self.tuning)])
        return self.folder / f"{hashlib.sha256(described.encode()).hexdigest()[:16]}-{fold}.json"
