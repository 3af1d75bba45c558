"""Cuts a drawing that is too large to read into panels of closely related boxes."""

from collections import Counter, defaultdict
from dataclasses import replace

from pathocl_emf.reports.diagrams.drawing import Box, Drawing, Edge

_WHOLE = 18
_PANEL_BOXES = 12
_PANEL_EDGES = 22


def panels(drawing: Drawing) -> list[Drawing]:
    """The highlighted boxes come first. An edge between two panels becomes a line of text in its boxes."""
    linked = {end.box for edge in drawing.edges for end in (edge.first, edge.second)}
    if drawing.kind == "object" or (
        len(linked) <= _WHOLE and len(drawing.edges) <= 2 * _WHOLE and len(drawing.boxes) <= 2 * _WHOLE
    ):
        return [drawing]
    clusters = _clusters(drawing)
    place = {box.key: number for number, cluster in enumerate(clusters) for box in cluster}
    titles = {box.key: box.title for box in drawing.boxes}
    inside: list[list[Edge]] = [[] for _ in clusters]
    parents: defaultdict[str, list[str]] = defaultdict(list)
    references: defaultdict[str, list[str]] = defaultdict(list)
    for edge in drawing.edges:
        if (
            place[edge.first.box] == place[edge.second.box]
            and len(inside[place[edge.first.box]]) < 2 * _PANEL_EDGES
        ):
            inside[place[edge.first.box]].append(edge)
        elif edge.kind == "generalization":
            parents[edge.second.box].append(f"extends {titles[edge.first.box]}")
        else:
            for near, far in ((edge.first, edge.second), (edge.second, edge.first)):
                if far.role:
                    references[near.box].append(f"{far.role} → {titles[far.box]} [{far.multiplicity}]")
    return [
        replace(
            drawing,
            boxes=tuple(
                replace(box, lines=(*parents[box.key], *box.lines, *references[box.key])) for box in cluster
            ),
            edges=tuple(edges),
        )
        for cluster, edges in zip(clusters, inside, strict=True)
    ]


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
