"""The network's array operations in numpy, for one sentence at a time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from pathocl_emf.engines.offline.ranking.network import Array
from pathocl_emf.retrieval.encoder import Vectors

Weights: TypeAlias = Mapping[str, Vectors]


class NumpyLayers:
    """`network.Layers` with fitted weights. It remembers the state of each hypothesis between steps."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._memory: dict[str, tuple[Array, Array]] = {}

    def go_on_from(self, rows: Sequence[int] | None) -> None:
        """Say which hypothesis of the last step each of the next continues. None starts anew."""
        kept = {} if rows is None else self._memory
        self._memory = {name: (state[rows], cell[rows]) for name, (state, cell) in kept.items()}

    def linear(self, name: str, x: Array, size: int) -> Array:
        product = (
            x.reshape(-1, x.shape[-1]) @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        )
        return product.reshape(*x.shape[:-1], size)

    def table(self, name: str, rows: int, size: int) -> Array:
        return self._weights[f"{name}.weight"]

    def both_ways(self, name: str, x: Array, present: Array, size: int) -> Array:
        forward = self._along(f"{name}_forward", x[0], size)
        backward = self._along(f"{name}_backward", x[0, ::-1], size)
        return np.hstack([forward, backward[::-1]])[None]

    def onward(self, name: str, x: Array, size: int) -> Array:
        blank = np.zeros((x.shape[1], size), np.float32)
        self._memory[name] = self._advanced(
            name, self._gates(name, x[0]), *self._memory.get(name, (blank, blank))
        )
        return self._memory[name][0][None]

    def _along(self, name: str, x: Array, size: int) -> Array:
        state = cell = np.zeros(size, np.float32)
        states = []
        for gates in self._gates(name, x):
            state, cell = self._advanced(name, gates, state, cell)
            states.append(state)
        return np.array(states)

    def _gates(self, name: str, x: Array) -> Array:
        bias = self._weights[f"{name}.bias_ih_l0"] + self._weights[f"{name}.bias_hh_l0"]
        return x @ self._weights[f"{name}.weight_ih_l0"].T + bias

    def _advanced(self, name: str, gates: Array, state: Array, cell: Array) -> tuple[Array, Array]:
        """One step of an LSTM, with the gates in torch's order."""
        enter, keep, new, show = np.split(gates + state @ self._weights[f"{name}.weight_hh_l0"].T, 4, axis=-1)
        cell = self.sigmoid(keep) * cell + self.sigmoid(enter) * np.tanh(new)
        return self.sigmoid(show) * np.tanh(cell), cell

    def dropout(self, x: Array, rate: float) -> Array:
        return x

    def concat(self, parts: list[Array], axis: int = -1) -> Array:
        return np.concatenate(parts, axis)

    def softmax(self, x: Array) -> Array:
        raised = np.exp(x - x.max(axis=-1, keepdims=True))
        return raised / raised.sum(axis=-1, keepdims=True)

    def sigmoid(self, x: Array) -> Array:
        return 0.5 + 0.5 * np.tanh(x / 2)

    def tanh(self, x: Array) -> Array:
        return np.tanh(x)

    def relu(self, x: Array) -> Array:
        return np.maximum(x, 0)

    def log(self, x: Array) -> Array:
        return np.log(x)

    def equal(self, x: Array, value: int) -> Array:
        return (x == value).astype(np.float32)

    def largest(self, x: Array, axis: int) -> Array:
        return x.max(axis=axis)

    def rows(self, x: Array, places: Array) -> Array:
        return np.take_along_axis(x, places[..., None], 1)

    def columns(self, x: Array, places: Array) -> Array:
        return np.take_along_axis(x, places, 2)
