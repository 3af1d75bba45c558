"""The best simple paths of a graph whose nodes and edges carry sets of words.

A path's score depends on two numbers: how many different words it has, and the sum of their weights.
Sets of words are bit masks, and weights are integers, so that equal scores are exactly equal.
"""

from __future__ import annotations

import heapq
from bisect import insort
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Path: TypeAlias = tuple[int, ...]
# Sorts best first: the negated score, then the shorter path, then the order of the nodes.
_Rank: TypeAlias = tuple[float, int, Path]

MAX_LISTED_PATHS = 100_000
_MAX_TABLE_BYTES = 4_000_000
SEARCH_BUDGET = 8_000


@dataclass(frozen=True, slots=True)
class Measure:
    """A weight for each word of the graph. The score is their mean over a path, or else Jaccard's index."""

    weights: NDArray[np.int64]
    # For Jaccard's index: the size of the other set. The weight of a word is then 1 if it is in that set.
    jaccard_with: int | None = None

    def score(self, total: Any, size: Any) -> Any:
        """The score of one path, or of arrays of them."""
        return total / (size if self.jaccard_with is None else self.jaccard_with + size - total)


class Best(NamedTuple):
    paths: list[tuple[Path, float]]
    exact: bool


class _Table(NamedTuple):
    """Every path, with its row among the distinct sets of words."""

    paths: list[Path]
    rows: NDArray[np.intp]
    packed: NDArray[np.uint8]
    sizes: NDArray[np.int64]


class PathSpace:
    """Single nodes, simple paths, and paths that end at their first node. Every node has a word."""

    def __init__(
        self, nodes: Sequence[Iterable[str]], edges: Mapping[tuple[int, int], Iterable[str]]
    ) -> None:
        self.words: dict[str, int] = {}
        self.nodes = [self._mask(words) for words in nodes]
        # For each node: its neighbours, with the words of the edge and of the neighbour.
        self.forward: list[dict[int, int]] = [{} for _ in nodes]
        self.backward: list[dict[int, int]] = [{} for _ in nodes]
        for (source, target), words in edges.items():
            roles = self._mask(words)
            self.forward[source][target] = roles | self.nodes[target]
            self.backward[target][source] = roles | self.nodes[source]

    def best(self, measure: Measure, k: int, through: int | None = None) -> Best:
        """The top `k` paths, or the top `k` of those that pass `through` a node."""
        if self._table is None:
            return self.search(measure, k, through)
        paths, rows, packed, sizes = self._table
        weights = np.zeros(packed.shape[1] * 8, np.int64)
        weights[: len(self.words)] = measure.weights
        bits = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
        totals = np.zeros(len(packed), np.int64)
        for column, sums in zip(packed.T, weights.reshape(-1, 8) @ bits.T, strict=True):
            totals += sums[column]
        scores = measure.score(totals, sizes)[rows]
        found: list[tuple[Path, float]] = []
        for row in np.argsort(-scores, kind="stable"):
            if len(found) == k:
                break
            if through is None or through in paths[row]:
                found.append((paths[row], float(scores[row])))
        return Best(found, exact=True)

    def search(
        self, measure: Measure, k: int, through: int | None = None, budget: int = SEARCH_BUDGET
    ) -> Best:
        """A best-first search that tries about `budget` paths. It is exact if it ends before that."""
        return _Search(self, measure, k).run(range(len(self.nodes)) if through is None else [through], budget)

    def _mask(self, words: Iterable[str]) -> int:
        return sum({1 << self.words.setdefault(word, len(self.words)) for word in words})

    def _walk(self) -> Iterator[tuple[Path, int]]:
        stack: list[tuple[Path, int]] = [((node,), mask) for node, mask in enumerate(self.nodes)]
        while stack:
            path, mask = stack.pop()
            yield path, mask
            for node, words in self.forward[path[-1]].items():
                if node == path[0]:
                    yield (*path, node), mask | words
                elif node not in path:
                    stack.append(((*path, node), mask | words))

    @cached_property
    def _table(self) -> _Table | None:
        """All paths in the order that breaks ties, or None if they are too many."""
        width = (len(self.words) + 7) // 8
        masks: dict[int, int] = {}
        listed = []
        for path, mask in self._walk():
            listed.append((len(path), path, masks.setdefault(mask, len(masks))))
            if len(listed) > MAX_LISTED_PATHS or len(masks) * width > _MAX_TABLE_BYTES:
                return None
        listed.sort()
        packed = np.frombuffer(b"".join(mask.to_bytes(width, "little") for mask in masks), np.uint8)
        return _Table(
            [path for _, path, _ in listed],
            np.array([row for _, _, row in listed], np.intp),
            np.asfortranarray(packed.reshape(len(masks), width)),
            np.array([mask.bit_count() for mask in masks], np.int64),
        )


class _Search:
    """Grows the best path found so far at either end, so that a good middle finds its surroundings."""

    def __init__(self, space: PathSpace, measure: Measure, k: int) -> None:
        self._space = space
        self._measure = measure
        self._k = k
        self._weights: list[int] = measure.weights.tolist()
        self._shared = sum(1 << int(word) for word in np.flatnonzero(measure.weights))
        self._most_shared = self._shared.bit_count()
        self._sums: dict[int, tuple[int, int]] = {}
        self._seen: set[Path] = set()
        self._queue: list[tuple[_Rank, int, int, int]] = []
        self._top: list[_Rank] = []

    def run(self, starts: Sequence[int], budget: int) -> Best:
        for node in starts:
            self._try((node,), 0, 0, 0, self._space.nodes[node])
        # A role can be all that a path has in common with the sentence, so every edge is a start too.
        for entry in list(self._queue):
            self._grow(*entry)
        budget += len(self._seen) + self._k
        while self._queue and len(self._seen) < budget:
            self._grow(*heapq.heappop(self._queue))
        return Best([(path, -negated) for negated, _, path in self._top], exact=not self._queue)

    def _grow(self, rank: _Rank, mask: int, total: int, size: int) -> None:
        path = rank[2]
        if self._hopeless(len(path), total, size):
            return
        for node, words in self._space.forward[path[-1]].items():
            if node == path[0] or node not in path:
                self._try((*path, node), mask, total, size, words)
        for node, words in self._space.backward[path[0]].items():
            if node == path[-1] or node not in path:
                self._try((node, *path), mask, total, size, words)

    def _try(self, path: Path, mask: int, total: int, size: int, words: int) -> None:
        if path in self._seen:
            return
        self._seen.add(path)
        # Few different sets of words are ever shared with a path, so their sums are mostly known.
        known = mask & words
        (gained, count), (doubled, repeats) = self._weigh(words), self._weigh(known)
        total += gained - doubled
        size += count - repeats
        rank = (-self._measure.score(total, size), len(path), path)
        self._offer(rank)
        if len(path) > 1 and path[0] == path[-1]:
            # A cycle scores the same wherever it starts.
            for start in range(1, len(path) - 1):
                turned = path[start:] + path[1 : start + 1]
                self._seen.add(turned)
                self._offer((rank[0], len(path), turned))
        elif not self._hopeless(len(path), total, size):
            heapq.heappush(self._queue, (rank, mask | words, total, size))

    def _offer(self, rank: _Rank) -> None:
        if len(self._top) < self._k or rank < self._top[-1]:
            insort(self._top, rank)
            del self._top[self._k :]

    def _hopeless(self, length: int, total: int, size: int) -> bool:
        """Whether no longer path can enter the top, even if it gained every shared word and no other."""
        if self._measure.jaccard_with is None or len(self._top) < self._k:
            return False
        bound: float = self._measure.score(self._most_shared, size - total + self._most_shared)
        return (-bound, length + 1) > self._top[-1][:2]

    def _weigh(self, mask: int) -> tuple[int, int]:
        """The weight of some words, and their number."""
        if (found := self._sums.get(mask)) is None:
            total, rest = 0, mask & self._shared
            while rest:
                word = rest.bit_length() - 1
                total += self._weights[word]
                rest ^= 1 << word
            found = self._sums[mask] = total, mask.bit_count()
        return found
