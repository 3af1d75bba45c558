"""A drawing as SVG. It has no ids, styles or scripts, so any number of them can stand in one page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from itertools import accumulate, pairwise
from unicodedata import east_asian_width

from pathocl_emf.reports.diagrams.drawing import Box, Drawing, Edge, End, one_line
from pathocl_emf.reports.diagrams.layout import Cell, lay_out
from pathocl_emf.reports.diagrams.panels import panels, thinned

_INK, _LINE, _MUTED, _ACCENT = "#1d2433", "#66718a", "#5d677d", "#b7791f"
_MARGIN, _PADDING, _LEADING, _GAP, _PORT = 12, 9, 16, 14, 18
_LABEL_ROW, _LOOP, _MAX_WIDTH = 40, 38, 1350
_MAX_LINES, _MAX_CHARACTERS = 14, 48
# Outlines that point up at the origin.
_HEADS = {
    "generalization": ("M0 0L7 12H-7Z", "#fff"),
    "composition": ("M0 0L5 8L0 16L-5 8Z", _LINE),
    "aggregation": ("M0 0L5 8L0 16L-5 8Z", "#fff"),
    "arrow": ("M-5 9L0 0L5 9", "none"),
}


def svg(drawing: Drawing) -> str:
    parts, width, top = [], 160.0, float(_MARGIN)
    drawn = [_fitted(panel) for panel in panels(drawing)]
    width = max(width, _text_width(drawing.note), *(panel.width for panel in drawn)) + 2 * _MARGIN
    for number, panel in enumerate(drawn, 1):
        if len(drawn) > 1:
            parts.append(_text(_MARGIN, top + 12, f"Part {number} of {len(drawn)}", f'fill="{_MUTED}"'))
            parts.append(f'<path d="M{_MARGIN} {top + 18:.0f}H{width - _MARGIN:.0f}" stroke="#dde2ea"/>')
            top += 32
        parts += [
            f'<g transform="translate({(width - panel.width) / 2:.0f} {top:.0f})">',
            *panel.shapes(),
            "</g>",
        ]
        top += panel.height + _MARGIN
    if drawing.note:
        parts.append(_text(_MARGIN, top + 10, drawing.note, f'fill="{_MUTED}"'))
        top += 22
    size = f'width="{width:.0f}" height="{top:.0f}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width:.0f} {top:.0f}" role="img"'
            f' font-family="Arial, Helvetica, sans-serif" font-size="12" fill="{_INK}">',
            f"<title>{escape(one_line(drawing.title))}</title>",
            f'<rect {size} fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )


def _fitted(drawing: Drawing) -> _Panel:
    """A page scales a picture down to its own width, and a very wide one could not be read."""
    panel = _Panel(drawing)
    while panel.width > _MAX_WIDTH and (thinner := thinned(drawing)) is not None:
        drawing, panel = thinner, _Panel(thinner)
    return panel


def _text_width(text: str, size: float = 12) -> float:
    """An upper estimate for Arial and its look-alikes."""
    total = 0.0
    for letter in text:
        if letter in "mwMW@%→…" or east_asian_width(letter) in "WF":
            total += 1.0
        else:
            total += 0.33 if letter in " .,:;'ijlftrI()[]/|!" else 0.73 if letter.isupper() else 0.58
    return total * size


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(text)}</text>'.replace(" >", ">", 1)


def _label(end: End) -> str:
    return f"{one_line(end.role, 32)} {end.multiplicity}".strip()


def _shortened(line: str) -> str:
    """A member that is too long loses the end of its name before it loses its type."""
    name, sign, rest = line.partition(" → " if " → " in line else " : ")
    room = max(16, _MAX_CHARACTERS - len(sign + rest))
    return one_line(one_line(name, room) + sign + rest if sign and "=" not in name else line, _MAX_CHARACTERS)


def _abridged(box: Box) -> Box:
    lines = [_shortened(line) for line in box.lines]
    if len(lines) > _MAX_LINES:
        lines[_MAX_LINES - 1 :] = [f"… {len(lines) - _MAX_LINES + 1} more"]
    return replace(box, title=one_line(box.title, 60), lines=tuple(lines))


def _header_height(box: Box) -> int:
    return 26 + 13 * bool(box.stereotype)


def _head(kind: str | None, x: float, y: float, angle: int, colour: str) -> str:
    if kind not in _HEADS:
        return ""
    outline, fill = _HEADS[kind]
    turned = f"translate({x:.0f} {y:.0f}) rotate({angle})"
    return f'<path d="{outline}" fill="{fill}" stroke="{colour}" transform="{turned}"/>'


def _line(path: str, colour: str) -> str:
    width = 1.8 if colour == _ACCENT else 1.1
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


class _Panel:
    def __init__(self, drawing: Drawing) -> None:
        self._underlined = drawing.kind == "object"
        self._boxes = {box.key: _abridged(box) for box in drawing.boxes}
        self._edges = [edge for edge in drawing.edges if edge.first.box != edge.second.box]
        self._loops = {
            key: [e for e in drawing.edges if e.first.box == e.second.box == key] for key in self._boxes
        }
        degrees = Counter(end.box for edge in self._edges for end in (edge.first, edge.second))
        self._sizes = {key: self._size(box, degrees[key]) for key, box in self._boxes.items()}
        labels = [(_text_width(_label(e.first), 11), _text_width(_label(e.second), 11)) for e in self._edges]
        self._layout = lay_out({key: self._extent(key) for key in self._boxes}, self._edges, labels)
        self._keys = {cell: key for key, cell in self._layout.boxes.items()}
        self._tops, self._heights = self._rows()
        self.width, self.height = self._layout.width, self._tops[-1] + self._heights[-1]

    def _size(self, box: Box, degree: int) -> tuple[float, float]:
        texts = [
            _text_width(box.title, 14),
            _text_width(f"«{box.stereotype}»", 11),
            *map(_text_width, box.lines),
        ]
        height = _header_height(box) + (len(box.lines) * _LEADING + 8) * bool(box.lines)
        return max(max(texts) + 2 * _PADDING, 70, degree * _PORT * 0.7), max(
            height, len(self._loops[box.key]) * _LOOP
        )

    def _extent(self, key: str) -> tuple[float, float]:
        half = self._sizes[key][0] / 2 + _GAP
        labels = [
            _text_width(_label(end), 11) for loop in self._loops[key] for end in (loop.first, loop.second)
        ]
        return half, half + (max(labels) + 30 if labels else 0)

    def _rows(self) -> tuple[list[float], list[float]]:
        """Where each row starts, and how high it is. Lines that go far sideways get more room."""
        count = max((cell.row for cell in self._keys), default=0) + 1
        heights, gaps = [0.0] * count, [24.0] * count
        for cell, key in self._keys.items():
            heights[cell.row] = max(heights[cell.row], self._sizes[key][1])
        for edge, route in zip(self._edges, self._layout.routes, strict=True):
            if edge.first.role or edge.second.role:
                heights[route[1].row] = heights[route[-2].row] = _LABEL_ROW
            for upper, lower in pairwise(route):
                gaps[upper.row] = max(gaps[upper.row], min(80, 22 + abs(upper.x - lower.x) / 7))
        return [0.0, *accumulate(h + gap for h, gap in zip(heights[:-1], gaps, strict=False))], heights

    def shapes(self) -> Iterator[str]:
        for edge, route in zip(self._edges, self._layout.routes, strict=True):
            yield from self._edge(edge, route)
        for cell, key in self._keys.items():
            width, height = self._sizes[key]
            yield from self._box(self._boxes[key], cell.x - width / 2, self._tops[cell.row], width, height)
            for number, loop in enumerate(self._loops[key]):
                yield from self._loop(loop, cell.x + width / 2, self._tops[cell.row] + number * _LOOP + 8)

    def _box(self, box: Box, x: float, y: float, width: float, height: float) -> Iterator[str]:
        header, body, border = (
            ("#ffe9a3", "#fffbea", _ACCENT) if box.highlighted else ("#eaeef5", "#fff", _LINE)
        )
        place = f'x="{x:.0f}" y="{y:.0f}" width="{width:.0f}"'
        head = _header_height(box)
        yield f'<rect {place} height="{height:.0f}" fill="{body}"/>'
        yield f'<rect {place} height="{head if box.lines else height:.0f}" fill="{header}"/>'
        outline = f'fill="none" stroke="{border}" stroke-width="{1 + box.highlighted}"'
        yield f'<rect {place} height="{height:.0f}" {outline}/>'
        if box.stereotype:
            yield _text(
                x + width / 2,
                y + 15,
                f"«{box.stereotype}»",
                f'text-anchor="middle" font-size="11" fill="{_MUTED}"',
            )
        style = ' text-decoration="underline"' * self._underlined + ' font-style="italic"' * (
            box.stereotype == "abstract"
        )
        yield _text(
            x + width / 2,
            y + head - 8,
            box.title,
            f'text-anchor="middle" font-size="13" font-weight="bold"{style}',
        )
        for number, line in enumerate(box.lines, 1):
            yield _text(x + _PADDING, y + head + number * _LEADING, line, 'xml:space="preserve"')

    def _port(self, box: Cell, toward: Cell) -> float:
        """Where a line meets a box: as straight as the other lines on that side allow."""
        cells = sorted(box.below if toward.row > box.row else box.above, key=lambda cell: cell.x)
        reach = self._sizes[self._keys[box]][0] / 2 - 10
        step = min(_PORT, 2 * reach / len(cells))
        x = box.x - reach - step
        for index, cell in enumerate(cells):
            x = min(max(cell.x, x + step), box.x + reach - step * (len(cells) - 1 - index))
            if cell is toward:
                break
        return x

    def _colour(self, edge: Edge) -> str:
        return (
            _ACCENT
            if self._boxes[edge.first.box].highlighted and self._boxes[edge.second.box].highlighted
            else _LINE
        )

    def _edge(self, edge: Edge, route: list[Cell]) -> Iterator[str]:
        top, bottom = route[0], route[-1]
        ends = [(edge.first, edge.kind), (edge.second, "arrow" if edge.one_way else "")]
        (upper, upper_head), (lower, lower_head) = ends if self._keys[top] == edge.first.box else ends[::-1]
        xs = [self._port(top, route[1]), *(cell.x for cell in route[1:-1]), self._port(bottom, route[-2])]
        start, end = self._tops[top.row] + self._sizes[self._keys[top]][1], self._tops[bottom.row]
        path = f"M{xs[0]:.0f} {start:.0f}"
        for cell, x, next_x in zip(route, xs, xs[1:], strict=False):
            leave = self._tops[cell.row] + self._heights[cell.row] + 14 * (cell is top)
            arrive = self._tops[cell.row + 1] - 14 * (cell is route[-2])
            middle = (leave + arrive) / 2
            path += f"V{leave:.0f}C{x:.0f} {middle:.0f} {next_x:.0f} {middle:.0f} {next_x:.0f} {arrive:.0f}"
        colour = self._colour(edge)
        yield _line(f"{path}V{end:.0f}", colour)
        yield _head(upper_head, xs[0], start, 0, colour) + _head(lower_head, xs[-1], end, 180, colour)
        for side, cell, drop in ((upper, route[1], 8), (lower, route[-2], _LABEL_ROW)):
            if side.role:
                yield _text(cell.x + 4, self._tops[cell.row] + drop, _label(side), 'font-size="11"')

    def _loop(self, edge: Edge, x: float, y: float) -> Iterator[str]:
        colour = self._colour(edge)
        yield _line(f"M{x:.0f} {y:.0f}h18a9 9 0 0 1 0 18h-18", colour)
        yield _head(edge.kind, x, y, -90, colour) + _head(
            "arrow" if edge.one_way else "", x, y + 18, -90, colour
        )
        yield _text(x + 30, y + 4, _label(edge.first), 'font-size="11"')
        yield _text(x + 30, y + 22, _label(edge.second), 'font-size="11"')
