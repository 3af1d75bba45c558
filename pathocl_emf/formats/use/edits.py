"""Text made for USE from a user's text, with the way back from a place in the one to the other."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from pathocl_emf.source import Anchor, Source, Span


class Piece(NamedTuple):
    """Text, and the offset in the user's text that it stands for. A `copied` piece runs along with it."""

    text: str
    origin: int
    copied: bool = False


class Edited:
    """Pieces joined into one text."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self._pieces = list(pieces)
        self.text = "".join(piece.text for piece in self._pieces)

    def origin(self, line: int, column: int) -> int:
        """The offset in the user's text for a line and a column of this one, both from 1."""
        return self.origin_of(
            sum(len(before) + 1 for before in self.text.split("\n")[: line - 1]) + column - 1
        )

    def origin_of(self, offset: int) -> int:
        starts = [0]
        for piece in self._pieces[:-1]:
            starts.append(starts[-1] + len(piece.text))
        index = bisect_right(starts, offset) - 1
        piece = self._pieces[index]
        return piece.origin + (min(offset - starts[index], len(piece.text)) if piece.copied else 0)


def apply_edits(text: str, span: Span, edits: Iterable[tuple[Span, str]]) -> list[Piece]:
    """`span` of `text` with some parts replaced. Of two edits that overlap, the first in the text wins."""
    pieces, at = [], span.start
    for (start, end), replacement in sorted(edits, key=lambda edit: edit[0].start):
        if start >= at:
            pieces += [Piece(text[at:start], at, copied=True), Piece(replacement, start)]
            at = end
    return [*pieces, Piece(text[at : span.end], at, copied=True)]


def prefixed(prefix: str, piece: Source) -> Source:
    """`piece` behind text that the file only implies, with its own places kept."""
    anchors = (Anchor(a.offset + len(prefix), a.line, a.column) for a in piece.anchors)
    return Source(prefix + piece.text, piece.path, (piece.anchors[0], *anchors))
