"""Excel workbooks."""

import io
import logging
import warnings
import zipfile
from pathlib import Path

from pathocl_emf.errors import InputError
from pathocl_emf.formats.tables.grid import Record, Table, bare_list, filled, find_header, table_below
from pathocl_emf.source import MAX_FILE_BYTES, with_plain_line_ends

_log = logging.getLogger(__name__)


def read_workbook(path: str | Path, data: bytes, column: str | None, sheet: str | None) -> Table:
    """Read the named sheet, or else the first visible one that has the column of sentences."""
    sheets = _sheets(path, data, sheet)
    headers = {name: header for name, records in sheets.items() if (header := find_header(records, column))}
    if not headers:
        return bare_list(path, max(sheets.values(), key=len, default=[]), column)
    # A cover sheet may well say "Requirements" or "Description", and have nothing under it.
    name = max(headers, key=lambda name: (len(sheets[name]) > headers[name].position + 1, headers[name].ours))
    if others := [other for other in headers if other != name]:
        _log.warning("%s: read the sheet %r, and not %s", path, name, ", ".join(map(repr, others)))
    return table_below(path, sheets[name], headers[name], column)


def _sheets(path: str | Path, data: bytes, only: str | None) -> dict[str, list[Record]]:
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_FILE_BYTES:
            raise InputError(path, f"unpacks to more than the limit of {MAX_FILE_BYTES // 2**20} MiB")
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            if only is not None and only not in book.sheetnames:
                raise InputError(path, f"has no sheet {only!r} (found: {', '.join(book.sheetnames)})")
            grids = {}
            for sheet in book.worksheets:
                if sheet.title == only or (only is None and sheet.sheet_state == "visible"):
                    # Some programs write a wrong size, which would cut the sheet short.
                    sheet.reset_dimensions()  # type: ignore[union-attr, attr-defined, unused-ignore]
                    rows = enumerate(sheet.iter_rows(values_only=True), 1)
                    grids[sheet.title] = _padded(filled(Record(line, cells) for line, cells in rows))
            return grids
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise InputError(path, f"is not a readable .xlsx workbook ({error})") from error


def _padded(records: list[Record]) -> list[Record]:
    """Rows of one width, with the control characters that Excel writes as `_x000D_` put back."""
    from openpyxl.utils.escape import unescape

    width = max((len(record.cells) for record in records), default=0)
    return [
        Record(
            line,
            [with_plain_line_ends(unescape(cell)) if isinstance(cell, str) else cell for cell in cells]
            + [None] * (width - len(cells)),
        )
        for line, cells in records
    ]
