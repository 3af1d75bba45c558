"""Weka's ARFF, in which the PROMISE data sets are published."""

import re

from pathocl_emf.errors import InputError
from pathocl_emf.formats.tables.grid import Row, Table, named_table, unused_name
from pathocl_emf.source import Source

_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))\s*(string)?""", re.IGNORECASE)
# A quote closes a value only before a separator, because apostrophes are often left unescaped.
_VALUE = re.compile(
    r""" *(?:(['"])((?:\\.|[^\\])*?)\1 *|(?![ '"])([^,\t%]*))(?:(?P<more>[,\t])|%.*|\Z)""",
)
# PROMISE spells Windows-1252 punctuation by its hexadecimal code, as in "user\92s".
_ESCAPE = re.compile(r"\\(8[05]|9[1-79]|u[0-9a-fA-F]{4}|.)")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


def read_arff(source: Source, column: str | None) -> Table:
    """Read a dense ARFF file. Its only string attribute holds the sentences, whatever it is called."""
    lines = ((number, line.strip()) for number, line in enumerate(source.text.split("\n"), 1))
    content = ((number, line) for number, line in lines if line and not line.startswith("%"))
    columns: list[str] = []
    strings = []
    for _, line in content:
        if line.lower().startswith("@data"):
            break
        if match := _ATTRIBUTE.match(line):
            columns.append(unused_name(match[1] or match[2] or match[3] or "column", columns))
            if match[4]:
                strings.append(columns[-1])
    else:
        raise InputError(source.path, "is not ARFF: it has no @data line")
    rows = []
    for number, line in content:
        values = _values(source.path, number, line)
        if len(values) != len(columns):
            cause = f"has {len(values)} values, but {len(columns)} attributes are declared"
            raise InputError(source.path, cause, number)
        rows.append(Row(number, dict(zip(columns, values, strict=True))))
    return named_table(
        source.path, tuple(columns), rows, column or (strings[0] if len(strings) == 1 else None)
    )


def _values(path: str, number: int, line: str) -> list[str | None]:
    if line.startswith("{"):
        raise InputError(path, "sparse ARFF is not supported; save the file in the dense form", number)
    values: list[str | None] = []
    position = 0
    while match := _VALUE.match(line, position):
        if match[1]:
            values.append(_ESCAPE.sub(_unescaped, match[2]))
        else:
            values.append(None if match[3].strip() == "?" else match[3].strip())
        if not match["more"]:
            return values
        position = match.end()
    raise InputError(path, "a quote opens a value and is not closed", number, position + 1)


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) == 1:
        return _CONTROLS.get(code, code)
    return chr(int(code[1:], 16)) if code[0] == "u" else bytes.fromhex(code).decode("cp1252")
