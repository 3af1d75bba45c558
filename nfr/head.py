"""A linear classifier with calibrated probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nfr.embedding import Vectors
from nfr.features import Features


@dataclass(frozen=True)
class Head:
    """Weights have a column for each label, and already include the calibrating temperature."""

    labels: tuple[str, ...]
    features: Features
    dense_weights: Vectors
    term_weights: Vectors
    bias: Vectors

    def probabilities(self, texts: Sequence[str], vectors: Vectors) -> Vectors:
        """A row for each text and a column for each label."""
        scores = self.features.dense(vectors) @ self.dense_weights + self.bias
        for row, text in enumerate(texts):
            positions, values = self.features.sparse(text)
            scores[row] += values @ self.term_weights[positions]
        return softmax(scores)


def softmax(scores: Vectors) -> Vectors:
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Vectors = raised / raised.sum(axis=1, keepdims=True)
    return shares
