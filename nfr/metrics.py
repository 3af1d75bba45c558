"""Precision, recall, F1 and calibration error. They need no `ml` extra; tests hold them to scikit-learn."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_BINS = 10


class Scores(NamedTuple):
    """From 0 to 1. All but `macro_f1` weigh each class by its number of rows."""

    precision: float
    recall: float
    f1: float
    macro_f1: float


def score(truth: Sequence[str], answers: Sequence[str]) -> Scores:
    labels = sorted({*truth, *answers})
    hits = (label for label, answer in zip(truth, answers, strict=True) if label == answer)
    right, rows, given = (
        np.array([count[k] for k in labels]) for count in map(Counter, (hits, truth, answers))
    )
    f1 = 2 * right / (rows + given)
    by_class = (right / np.maximum(given, 1), right / np.maximum(rows, 1), f1)
    precision, recall, weighted = (float(np.average(values, weights=rows)) for values in by_class)
    return Scores(precision, recall, weighted, float(f1.mean()))


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """The expected gap between confidence and accuracy, over ten bins of equal width."""
    bins = np.minimum((np.array(confidences) * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, np.subtract(confidences, right))).sum() / len(bins))
