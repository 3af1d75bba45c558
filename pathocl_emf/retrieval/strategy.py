"""The ways to choose the classes of a prompt, and what they return."""

from enum import StrEnum
from typing import NamedTuple


class Strategy(StrEnum):
    FOCUS = "focus"
    JACCARD = "jaccard"
    COSINE = "cosine"
    WHOLE = "whole"


class RankedPath(NamedTuple):
    """The classes of one prompt. A cycle ends with its first class again, as in the paper's Listing 1."""

    classes: tuple[str, ...]
    score: float


class Ranking(NamedTuple):
    """The words that were looked for, and the best paths, best first."""

    elements: tuple[str, ...]
    paths: tuple[RankedPath, ...]
    # False where a search chose the paths, and a better one may exist.
    exact: bool
