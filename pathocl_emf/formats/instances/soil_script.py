"""Cuts a `.soil` script into its statements."""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from pathocl_emf.errors import InputError
from pathocl_emf.source import decode, read_bytes, with_plain_line_ends

_STRING = r"'(?:[^'\\\n]++|\\.)*+'"
_COMMENT = re.compile(rf"({_STRING})|--[^\n]*+|//[^\n]*+|/\*.*?\*/", re.DOTALL)
_STATEMENT = re.compile(rf"(?:{_STRING}|[^;])++")
# `@ada` is the object named ada.
_OBJECT_SIGN = re.compile(rf"({_STRING})|(?<![\w/)])@(?=\w)")
_INCLUDE = re.compile(r"(?:open|read|readq)\s+(?:-q\s+)?\"?(.*?)\"?")
# These commands of USE's shell only show something.
_HARMLESS = re.compile(r"\?|:|(?:check|info|help|step|coverage|q|quit|exit)\b")


def statements(path: Path, data: bytes, opened: tuple[Path, ...] = ()) -> Iterator[tuple[str, int, str]]:
    """The file, the line and the text of each statement, those of included scripts too. `reset` is one."""
    text = with_plain_line_ends(decode(data, path))
    if "--" in text or "//" in text or "/*" in text:
        text = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    if "@" in text:
        text = _OBJECT_SIGN.sub(lambda found: found[1] or "", text)
    name = str(path)
    for number, command in _commands(text):
        if command[0] == "!":
            body = command.lstrip("!")
            for statement in _STATEMENT.findall(body) if ";" in body else (body,):
                if statement := statement.strip():
                    yield name, number, statement
        elif command == "reset":
            yield name, number, command
        elif included := _INCLUDE.fullmatch(command):
            other = path.parent / included[1]
            if other.suffix == ".use":
                continue
            if other.resolve() in opened:
                raise InputError(path, f"'{included[1]}' is opened from within itself", number)
            try:
                content = read_bytes(other)
            except InputError as error:
                raise InputError(path, f"cannot open '{included[1]}': {error.cause}", number) from None
            yield from statements(other, content, (*opened, other.resolve()))
        elif not _HARMLESS.match(command):
            cause = (
                f"'{command[:40]}' is not a statement; an instance is XMI, or lines of !new, !set and !insert"
            )
            raise InputError(path, cause, number)


def _commands(text: str) -> Iterator[tuple[int, str]]:
    """One command a line, or all lines from a lone backslash to a lone full stop."""
    lines = enumerate(text.split("\n"), 1)
    for number, line in lines:
        if (command := line.strip()) == "\\":
            command = " ".join(
                takewhile(lambda part: part != ".", (more.strip() for _, more in lines))
            ).strip()
        if command:
            yield number, command
