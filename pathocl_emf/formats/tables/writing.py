"""Write CSV, TSV, xlsx and JSON Lines in which every text stays text."""

import csv
import datetime
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from pathocl_emf.errors import InputError
from pathocl_emf.formats.tables.grid import cell_text
from pathocl_emf.storage import write_atomically

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"[+-]\d+(?:[.,]\d+)?")
# What XML cannot hold, and an underscore that Excel would take for the start of such an escape.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_LONGEST_CELL = 32767
_WIDEST_COLUMN = 80


def check_table_path(path: str | Path) -> None:
    """Refuse a name that says no format. Call this before a long job, so that none of it is lost."""
    if Path(path).suffix.lower() not in _SUFFIXES:
        raise InputError(path, f"the name of a table must end in one of {', '.join(_SUFFIXES)}")


def write_table(path: str | Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """Write rows in the format that the file's name says."""
    check_table_path(path)
    suffix = Path(path).suffix.lower()
    if suffix == ".xlsx":
        write_atomically(path, _workbook(path, [columns, *([row.get(c) for c in columns] for row in rows)]))
    elif suffix == ".jsonl":
        objects = ({column: row.get(column) for column in columns} for row in rows)
        write_atomically(
            path, "".join(json.dumps(o, ensure_ascii=False, default=cell_text) + "\n" for o in objects)
        )
    else:
        text = format_csv(columns, rows, "\t" if suffix == ".tsv" else ",")
        # Without the mark, Excel reads UTF-8 as the local code page.
        write_atomically(path, text if text.isascii() else "\ufeff" + text)


def format_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]], separator: str = ",") -> str:
    """CSV text. An apostrophe goes before any cell that a spreadsheet would run as a formula."""
    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator, lineterminator="\n")
    writer.writerow(map(_guarded, columns))
    writer.writerows([_guarded(row.get(column)) for column in columns] for row in rows)
    return out.getvalue()


def _guarded(value: object) -> str:
    text = value if isinstance(value, str) else cell_text(value)
    return "'" + text if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def _workbook(path: str | Path, grid: Sequence[Sequence[object]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    sheet = book.worksheets[0]
    wrapped = Alignment(wrap_text=True, vertical="top")
    for line, values in enumerate(grid, 1):
        for at, value in enumerate(values, 1):
            cell = sheet.cell(line, at)
            cell.alignment = wrapped
            if isinstance(value, int | float | datetime.date | datetime.time | None):
                cell.value = value
                continue
            text = value if isinstance(value, str) else cell_text(value)
            cell.value = text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
            # openpyxl takes text that starts with "=" for a formula, and "#N/A" for an error.
            cell.data_type = "s"
            if len(text) > _LONGEST_CELL:
                raise InputError(
                    path, f"a cell holds at most {_LONGEST_CELL} characters; write .csv", line, at
                )
    for at, column in enumerate(zip(*grid, strict=True), 1):
        sheet.cell(1, at).font = Font(bold=True)
        longest = max(len(cell_text(value)) for value in column)
        sheet.column_dimensions[get_column_letter(at)].width = min(longest + 4, _WIDEST_COLUMN)
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = sheet.dimensions
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
