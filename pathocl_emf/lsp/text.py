"""An editor's text, and the way between its positions and places in a `Source`."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from lsprotocol.types import Position, Range

from pathocl_emf.source import Source, Span, with_plain_line_ends

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Text:
    """One version of a document. `encoding` is the unit in which the client counts characters.

    pygls keeps documents too, but ends a line wherever Python does, as at U+2028; the protocol does not.
    """

    def __init__(self, path: Path, content: str, encoding: str, version: int = 0) -> None:
        self.path, self.encoding, self.version = path, encoding, version
        self.line_end = "\r\n" if "\r\n" in content else "\n"
        self._content = with_plain_line_ends(content)
        # A byte order mark that the editor passes on still counts in its positions.
        self._shift = int(content.startswith("\ufeff"))
        self.source = Source(self._content[self._shift :], str(path))

    @cached_property
    def lines(self) -> list[str]:
        return self._content.split("\n")

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines)]

    def edited(self, changed: Range | None, replacement: str, version: int) -> "Text":
        if changed is None:
            return Text(self.path, replacement, self.encoding, version)
        start, end = (self.offset(position) + self._shift for position in (changed.start, changed.end))
        content = self._content[:start] + with_plain_line_ends(replacement) + self._content[end:]
        return Text(self.path, content.replace("\n", self.line_end), self.encoding, version)

    def offset(self, position: Position) -> int:
        """The offset in `source`. A position past the end of its line means that end."""
        if position.line >= len(self.lines):
            return len(self.source.text)
        line = self.lines[position.line]
        column = (
            bisect_right(range(len(line) + 1), position.character, key=lambda n: self._units(line[:n])) - 1
        )
        return self._starts[position.line] + column - self._shift

    def position(self, line: int, column: int) -> Position:
        """The position of a line and a column that count from 1, in characters."""
        row = min(line, len(self.lines)) - 1
        return Position(row, self._units(self.lines[row][: column - 1 + (0 if row else self._shift)]))

    def range(self, source: Source, span: Span) -> Range:
        """Where a span of this text, or of a piece cut out of it, stands."""
        return Range(*(self.position(*source.locate(offset)[1:]) for offset in span))

    def offset_in(self, piece: Source, position: Position) -> int | None:
        """The offset of a position in a piece cut out of this text, if it lies within."""
        place = self.source.locate(max(self.offset(position), 0))[1:]
        if not piece.locate(0)[1:] <= place <= piece.locate(len(piece.text))[1:]:
            return None
        return bisect_right(range(len(piece.text) + 1), place, key=lambda at: piece.locate(at)[1:]) - 1

    def _units(self, text: str) -> int:
        codec, size = _CODECS[self.encoding]
        return len(text.encode(codec, "surrogatepass")) // size
