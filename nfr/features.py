"""What a head sees of a text: standardised encoder vectors, and TF-IDF of words and word pairs."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from nfr.embedding import Vectors, unit

# Keeps a dimension that hardly varies among a few training rows from being blown up.
_LEAST_SPREAD = 1e-3


@dataclass(frozen=True)
class Features:
    """The statistics of the training texts."""

    mean: Vectors
    spread: Vectors
    terms: tuple[str, ...]
    rarity: Vectors
    """Each term's inverse document frequency."""

    @classmethod
    def fit(cls, texts: Sequence[str], vectors: Vectors) -> "Features":
        documents = Counter(term for text in texts for term in set(_terms(text)))
        terms = tuple(sorted(documents))
        rarity = [1 + math.log((1 + len(texts)) / (1 + documents[term])) for term in terms]
        return cls(vectors.mean(0), vectors.std(0) + _LEAST_SPREAD, terms, np.array(rarity, np.float32))

    def dense(self, vectors: Vectors) -> Vectors:
        """One row of length 1 for each text, in which all blocks weigh the same."""
        return unit(unit((vectors - self.mean) / self.spread).reshape(len(vectors), self.mean.size))

    def sparse(self, text: str) -> tuple[NDArray[np.intp], Vectors]:
        """The positions of a text's known terms, and their weights, which have length 1."""
        counts = Counter(self._positions[term] for term in _terms(text) if term in self._positions)
        positions = np.fromiter(counts, np.intp)
        return positions, unit(
            (1 + np.log(np.fromiter(counts.values(), np.float32))) * self.rarity[positions]
        )

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {term: position for position, term in enumerate(self.terms)}


def _terms(text: str) -> list[str]:
    # That there is a number tells something; its value does not.
    words = re.findall(r"\w\w+", re.sub(r"\d+", "00", text.lower()))
    return words + [f"{first} {second}" for first, second in pairwise(words)]
