"""How a constraint gets from one class to another, and the shape that this gives a set of classes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.types import ClassType, element_type

MAX_SIZE = 6
_REFERENCE, _TO_ONE, _SIGNATURE, _CAST = 1, 2, 4, 8


class Shapes(NamedTuple):
    """A row for each set of classes."""

    traits: NDArray[np.float32]
    # The members that can be the context, as they reach as many others as any does.
    roots: NDArray[np.bool_]
    # The members without which the set falls apart. They need no word in the sentence.
    bridges: NDArray[np.bool_]


class Joins:
    """Ordered pairs of classes that a reference, an operation's signature or a cast to a subclass joins."""

    def __init__(self, model: ClassModel, place: Mapping[str, int]) -> None:
        self._count = len(place)
        ways: dict[int, int] = defaultdict(int)
        near: list[set[int]] = [set() for _ in place]
        for name, source in place.items():
            for other, way in _ways_from(model, name):
                if (target := place.get(other)) is not None:
                    ways[source * self._count + target] |= way
                    near[source].add(target)
                    near[target].add(source)
        # The last entry stands for every pair that nothing joins.
        ways[self._count**2] = 0
        self._keys = np.array(sorted(ways), np.int64)
        self._ways = np.array([ways[key] for key in self._keys.tolist()], np.uint8)
        self.neighbours = [np.array(sorted(others), np.intp) for others in near]

    def __len__(self) -> int:
        return len(self._keys)

    def find(self, sources: NDArray[np.intp], targets: NDArray[np.intp]) -> NDArray[np.intp]:
        """The number of each pair's join."""
        keys = sources * self._count + targets
        found = np.searchsorted(self._keys, keys)
        return np.where(self._keys[found] == keys, found, len(self._keys) - 1)

    def shapes(self, among: NDArray[np.intp]) -> Shapes:
        """The shapes of sets of one size, given by the joins `among` their members."""
        count, size, _ = among.shape
        itself = np.eye(size, dtype=np.bool_)
        ways = np.where(itself, 0, self._ways[among])
        leads, casts = ways > 0, (ways & _CAST) > 0
        navigated = (ways & (_REFERENCE | _SIGNATURE)).any(axis=1)
        touches = leads | leads.transpose(0, 2, 1)
        reached = _closure(leads | itself).sum(axis=2)
        pieces = (1 / _closure(touches | itself).sum(axis=2)).sum(axis=1)
        # For each member: how far the others reach without it.
        without = (touches | itself)[:, None] & ~itself[:, :, None] & ~itself[:, None, :]
        bridges = (_closure(without).sum(axis=3).max(axis=2) < size - 1) & (pieces < 1.5)[:, None]
        traits = [
            *(np.full(count, size > smaller) for smaller in range(1, MAX_SIZE)),
            np.full(count, (size - 1) * np.log(self._count / 12) / 2),
            pieces - 1,
            reached.max(axis=1) < size,
            touches.sum(axis=(1, 2)) / 2 > size - pieces + 0.5,
            casts.any(axis=1).sum(axis=1),
            # A superclass is needed as the type of a navigation, not for what it hands down.
            (casts.any(axis=2) & ~navigated).sum(axis=1),
            (casts.any(axis=1) & navigated).sum(axis=1),
            (ways & _SIGNATURE).any(axis=(1, 2)),
            (ways & _TO_ONE).any(axis=1).sum(axis=1) / 2,
            (touches.sum(axis=2) > 2).any(axis=1),
            bridges.sum(axis=1),
            (reached == size).sum(axis=1) < size,
        ]
        return Shapes(np.array(traits, np.float32).T, reached == reached.max(axis=1, keepdims=True), bridges)


def _ways_from(model: ClassModel, name: str) -> list[tuple[str, int]]:
    ways = [(below, _CAST) for below in model.descendants(name)[1:]]
    for ancestor in model.ancestors(name):
        for member in model.classes[ancestor].properties:
            if member.target and not member.hidden:
                ways.append((member.target, _REFERENCE if member.many else _REFERENCE | _TO_ONE))
    for operation in model.classes[name].operations:
        for type_ in (operation.result, *(parameter.type for parameter in operation.parameters)):
            if type_ and isinstance(element := element_type(type_), ClassType):
                ways.append((element.name, _SIGNATURE))
    return ways


def _closure(steps: NDArray[np.bool_]) -> NDArray[np.bool_]:
    walks = steps.astype(np.float32)
    for _ in range((steps.shape[1] - 2).bit_length()):
        walks = walks @ walks
    return walks > 0
