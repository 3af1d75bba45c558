"""CSV and TSV, whatever the separator turns out to be."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from pathocl_emf.errors import InputError
from pathocl_emf.formats.tables.grid import (
    HEADER_WITHIN,
    Record,
    Table,
    bare_list,
    filled,
    find_header,
    table_below,
)
from pathocl_emf.source import MAX_FILE_BYTES, Source

_SEPARATORS = "\t,;|"
# For a file of one column, whose commas belong to the sentences.
_NO_SEPARATOR = "\x1f"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[ \t,;]*(?=\n)', re.IGNORECASE)
_GUARDED_FORMULA = re.compile(r"\A'(?=\s*[=+\-@])")


def read_delimited(source: Source, column: str | None) -> Table:
    """Read a table with the separator that gives the widest header."""
    text, separators = source.text, _SEPARATORS
    if hint := _EXCEL_HINT.match(text):
        text, separators = text[hint.end() :], hint[1]
    lines = [line + "\n" for line in text.split("\n")]
    starts = {separator: _start(source.path, lines, separator) for separator in separators}
    headers = {sep: found for sep, start in starts.items() if (found := find_header(start, column))}
    if not headers:
        separator = next((sep for sep, start in starts.items() if _splits_evenly(start, sep)), _NO_SEPARATOR)
        return bare_list(source.path, filled(_records(source.path, lines, separator)), column)

    def width(separator: str) -> tuple[int, int]:
        return headers[separator].width, len(starts[separator][headers[separator].position].cells)

    separator = max(headers, key=width)
    records = filled(_records(source.path, lines, separator if width(separator)[1] > 1 else _NO_SEPARATOR))
    header = find_header(records, column) or headers[separator]
    return table_below(source.path, records, header, column)


def _start(path: str, lines: Sequence[str], separator: str) -> list[Record]:
    """The first records, as far as they can be read with a separator that may be the wrong one."""
    records: list[Record] = []
    try:
        for record in islice((r for r in _records(path, lines, separator) if filled([r])), HEADER_WITHIN):
            records.append(record)
    except InputError:
        pass
    return records


def _splits_evenly(records: Sequence[Record], separator: str) -> bool:
    """Whether most rows have this separator, other than as punctuation, which a space follows."""
    split = [r for r in records if any(separator == "\t" or str(c)[:1] != " " for c in r.cells[1:])]
    return 2 * len(split) > len(records)


def _records(path: str, lines: Sequence[str], separator: str) -> Iterator[Record]:
    csv.field_size_limit(MAX_FILE_BYTES)
    start = 0
    while start < len(lines):
        rest = (lines[at] for at in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True)
        try:
            cells, taken = next(reader), reader.line_num
        except csv.Error:
            cells, taken = _typed_cells(path, lines, start, separator), 1
        if taken == 1 and f'{separator} "' in lines[start] and lines[start].count('"') % 2 == 0:
            cells = _typed_cells(path, lines, start, separator)
        yield Record(start + 1, [_GUARDED_FORMULA.sub("", cell) for cell in cells])
        start += taken


def _typed_cells(path: str, lines: Sequence[str], at: int, separator: str) -> list[str]:
    """A line as people type it: quotes inside a cell or escaped with a backslash, spaces around quotes."""
    line, mark = lines[at].removesuffix("\n"), re.escape(separator)
    cell = re.compile(rf' *"((?:""|\\"|[^"])*+)" *(?:{mark}|\Z)|([^{mark}]*)(?:{mark}|\Z)')
    cells = []
    for match in cell.finditer(line):
        if match[1] is not None:
            cells.append(re.sub(r'["\\]"', '"', match[1]))
        elif match[2].lstrip().startswith('"') and match[2].count('"') % 2:
            raise InputError(path, "a double quote opens a cell and is not closed", at + 1, match.start() + 1)
        elif match.start() < len(line) or line.endswith(separator):
            cells.append(match[2])
    return cells
