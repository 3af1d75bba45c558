"""A layered layout. Rows of boxes alternate with rows in which each edge has room for its two labels.

Every edge has a cell in each row that it crosses, so no line runs through a box and no label meets another.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from random import Random
from statistics import fmean

from pathocl_emf.reports.diagrams.drawing import Edge

_ROW_WIDTH = 960
_ATTEMPTS = 6


@dataclass(eq=False, slots=True)
class Cell:
    """A box, or an edge's place in a row. It reaches `left` and `right` of `x`, where lines meet it."""

    row: int
    left: float
    right: float
    x: float = 0
    above: list[Cell] = field(default_factory=list)
    below: list[Cell] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Layout:
    boxes: dict[str, Cell]
    # For each edge, its cells from the upper box to the lower one, both included.
    routes: list[list[Cell]]
    width: float


def lay_out(
    extents: Mapping[str, tuple[float, float]], edges: Sequence[Edge], labels: Sequence[tuple[float, float]]
) -> Layout:
    """Place boxes of some left and right extents, and edges whose end labels have some widths."""
    attempts = [_attempt(extents, edges, labels, Random(seed)) for seed in range(_ATTEMPTS if edges else 1)]
    _, boxes, routes, rows = min(attempts, key=lambda attempt: attempt[0])
    _place(rows)
    cells = [cell for row in rows for cell in row]
    start = min((cell.x - cell.left for cell in cells), default=0)
    for cell in cells:
        cell.x -= start
    return Layout(boxes, routes, max((cell.x + cell.right for cell in cells), default=0))


def _attempt(
    extents: Mapping[str, tuple[float, float]],
    edges: Sequence[Edge],
    labels: Sequence[tuple[float, float]],
    chance: Random,
) -> tuple[float, dict[str, Cell], list[list[Cell]], list[list[Cell]]]:
    layers = _layers({key: sum(extent) for key, extent in extents.items()}, edges, chance)
    boxes = {key: Cell(2 * layer, *extents[key]) for key, layer in layers.items()}
    rows: list[list[Cell]] = [[] for _ in range(2 * max(layers.values(), default=0) + 1)]
    for cell in boxes.values():
        rows[cell.row].append(cell)
    routes = []
    for edge, widths in zip(edges, labels, strict=True):
        ends = sorted(
            zip((boxes[edge.first.box], boxes[edge.second.box]), widths, strict=True),
            key=lambda end: end[0].row,
        )
        (top, top_label), (bottom, bottom_label) = ends
        route = [top]
        for row in range(top.row + 1, bottom.row):
            label = max(top_label * (row == top.row + 1), bottom_label * (row == bottom.row - 1))
            route.append(Cell(row, 7, 7 + label))
            rows[row].append(route[-1])
        routes.append([*route, bottom])
        for upper, lower in pairwise(routes[-1]):
            upper.below.append(lower)
            lower.above.append(upper)
    crossings = _untangle(rows)
    widest = max(sum(cell.left + cell.right for cell in row) for row in rows)
    cost = crossings + sum(map(len, routes)) / 4 + len(rows) / 2 + max(0, widest - _ROW_WIDTH) / 40
    return cost, boxes, routes, rows


def _layers(widths: Mapping[str, float], edges: Sequence[Edge], chance: Random) -> dict[str, int]:
    """A layer for each box: below its supertypes, near its neighbours but never beside one, and with room."""
    ties: dict[str, list[tuple[str, int]]] = {key: [] for key in widths}
    for edge in edges:
        # How much it matters that the first end is the upper one.
        urge = {"generalization": 50, "association": 0}.get(edge.kind, 2)
        ties[edge.first.box].append((edge.second.box, urge))
        ties[edge.second.box].append((edge.first.box, -urge))
    layers: dict[str, int] = {}
    filled: Counter[int] = Counter()

    def cost(key: str, layer: int) -> float:
        total = 6 * max(0, filled[layer] + widths[key] - _ROW_WIDTH) / widths[key] * bool(filled[layer])
        for other, urge in ties[key]:
            if other in layers:
                gap = layers[other] - layer
                total += abs(gap) + abs(urge) * (gap * urge < 0) if gap else 1e6
        return total + 0.5 * (not filled[layer]) + layer / 1000 * (-1 if ties[key] else 1)

    order = _placing_order(ties, chance)
    for key in [key for key in order if ties[key]] * 3 + [key for key in order if not ties[key]]:
        if key in layers:
            filled[layers.pop(key)] -= int(widths[key])
        low, high = min(layers.values(), default=0), max(layers.values(), default=0)
        layers[key] = min(range(low - bool(ties[key]), high + 2), key=lambda layer: cost(key, layer))
        filled[layers[key]] += int(widths[key])
    used = sorted(set(layers.values()))
    return {key: used.index(layer) for key, layer in layers.items()}


def _placing_order(ties: Mapping[str, list[tuple[str, int]]], chance: Random) -> list[str]:
    """Supertypes before their subclasses, and otherwise each box soon after its neighbours."""
    luck = {key: chance.random() * 3 * bool(ties[key]) for key in ties}
    order: dict[str, None] = {}
    while len(order) < len(ties):
        ranked = {
            key: (
                all(other in order for other, urge in ties[key] if urge < -2),
                any(other in order for other, _ in ties[key]),
                len(ties[key]) + luck[key],
            )
            for key in ties
            if key not in order
        }
        order[max(ranked, key=ranked.__getitem__)] = None
    return list(order)


def _untangle(rows: list[list[Cell]]) -> int:
    """Order each row by the mean position of each cell's neighbours, and return the crossings left."""
    position = {cell: (index + 0.5) / len(row) for row in rows for index, cell in enumerate(row)}
    best, fewest = [list(row) for row in rows], None
    for sweep in range(10):
        for row in rows[:: -1 if sweep % 2 else 1]:
            near = {cell: cell.below if sweep % 2 else cell.above for cell in row}
            means = {cell: fmean([position[other] for other in near[cell] or [cell]]) for cell in row}
            row.sort(key=means.__getitem__)
            position.update((cell, (index + 0.5) / len(row)) for index, cell in enumerate(row))
        lines = ([(position[cell], position[other]) for cell in row for other in cell.below] for row in rows)
        crossings = sum((a - c) * (b - d) < 0 for row in lines for (a, b), (c, d) in combinations(row, 2))
        if fewest is None or crossings < fewest:
            best, fewest = [list(row) for row in rows], crossings
        if not fewest:
            break
    rows[:] = best
    return fewest or 0


def _place(rows: list[list[Cell]]) -> None:
    """Move each cell towards its neighbours, as far as the order and the widths in its row allow."""
    for sweep in range(30):
        for row in rows[:: -1 if sweep % 2 else 1]:
            offsets = [0.0]
            for before, cell in pairwise(row):
                offsets.append(offsets[-1] + before.right + cell.left)
            # Pooling adjacent violators gives the nearest positions that keep the order.
            pools: list[tuple[float, float, int]] = []
            for cell, offset in zip(row, offsets, strict=False):
                near = cell.above + cell.below
                weight = len(near) or 0.01
                total, count = ((fmean([other.x for other in near]) if near else 0) - offset) * weight, 1
                while pools and pools[-1][0] / pools[-1][1] >= total / weight:
                    more = pools.pop()
                    total, weight, count = total + more[0], weight + more[1], count + more[2]
                pools.append((total, weight, count))
            starts = (total / weight for total, weight, count in pools for _ in range(count))
            for cell, offset, start in zip(row, offsets, starts, strict=False):
                cell.x = start + offset
