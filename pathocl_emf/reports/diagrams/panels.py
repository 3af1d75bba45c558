"""Cuts a drawing that is too large to read into panels of closely related boxes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pathocl_emf.reports.diagrams.drawing import Box, Drawing, Edge

_WHOLE = 18
_PANEL_BOXES = 12
_PANEL_EDGES = 22


def panels(drawing: Drawing) -> list[Drawing]:
    """The highlighted boxes come first. An edge between two panels becomes a line of text in its boxes."""
    linked = {end.box for edge in drawing.edges for end in (edge.first, edge.second)}
    small = len(linked) <= _WHOLE and max(len(drawing.edges), len(drawing.boxes)) <= 2 * _WHOLE
    if small or drawing.kind == "object":
        return [drawing]
    clusters = _clusters(drawing)
    place = {box.key: number for number, cluster in enumerate(clusters) for box in cluster}
    inside: list[list[Edge]] = [[] for _ in clusters]
    across: list[Edge] = []
    for edge in drawing.edges:
        own = inside[place[edge.first.box]]
        fits = place[edge.first.box] == place[edge.second.box] and len(own) < 2 * _PANEL_EDGES
        (own if fits else across).append(edge)
    boxes = {box.key: box for box in _with_edges_as_text(drawing.boxes, across)}
    return [
        replace(drawing, boxes=tuple(boxes[box.key] for box in cluster), edges=tuple(edges))
        for cluster, edges in zip(clusters, inside, strict=True)
    ]


def thinned(panel: Drawing) -> Drawing | None:
    """A panel with a quarter of its associations as text, those at the busiest boxes. None if it has none."""
    marked = {box.key for box in panel.boxes if box.highlighted}
    optional = [
        e for e in panel.edges if e.kind != "generalization" and not {e.first.box, e.second.box} <= marked
    ]
    if not optional or panel.kind == "object":
        return None
    load = Counter(end.box for edge in optional for end in (edge.first, edge.second))
    optional.sort(
        key=lambda edge: (edge.kind != "association", -max(load[edge.first.box], load[edge.second.box]))
    )
    gone = optional[: len(optional) // 4 + 1]
    kept = tuple(edge for edge in panel.edges if edge not in gone)
    return replace(panel, boxes=tuple(_with_edges_as_text(panel.boxes, gone)), edges=kept)


def _with_edges_as_text(boxes: Sequence[Box], edges: Sequence[Edge]) -> Iterator[Box]:
    titles = {box.key: box.title for box in boxes}
    parents: defaultdict[str, list[str]] = defaultdict(list)
    references: defaultdict[str, list[str]] = defaultdict(list)
    for edge in edges:
        if edge.kind == "generalization":
            parents[edge.second.box].append(f"extends {titles[edge.first.box]}")
        for near, far in ((edge.first, edge.second), (edge.second, edge.first)):
            if far.role:
                references[near.box].append(f"{far.role} → {titles[far.box]} [{far.multiplicity}]")
    return (replace(box, lines=(*parents[box.key], *box.lines, *references[box.key])) for box in boxes)


def _clusters(drawing: Drawing) -> list[list[Box]]:
    ties: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for edge in drawing.edges:
        ties[edge.first.box][edge.second.box] += 1
        ties[edge.second.box][edge.first.box] += 1
    groups = {group: number for number, group in enumerate(dict.fromkeys(box.group for box in drawing.boxes))}
    order = sorted(
        drawing.boxes, key=lambda box: (not box.highlighted, groups[box.group], -len(ties[box.key]))
    )
    left = {box.key: box for box in order}
    clusters = []
    while left:
        cluster: list[Box] = []
        pull: Counter[str] = Counter()
        edges = 0
        while left and len(cluster) < _PANEL_BOXES and edges < _PANEL_EDGES:
            box = next(iter(left.values()))
            near = [left[key] for key in pull if key in left]
            if near and not box.highlighted:
                box = max(
                    near, key=lambda b: (b.group == cluster[0].group, pull[b.key] ** 2 / ties[b.key].total())
                )
            cluster.append(left.pop(box.key))
            edges += pull[box.key]
            pull.update(ties[box.key])
        clusters.append(cluster)
    return clusters
