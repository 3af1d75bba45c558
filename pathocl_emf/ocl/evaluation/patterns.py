"""Java's regular expressions, which both USE and Eclipse use, on Python's engine."""

import re
import unicodedata
import warnings
from functools import cache, lru_cache
from itertools import groupby

from pathocl_emf.ocl.evaluation.values import Invalid

_POSIX = {
    "Lower": "a-z",
    "Upper": "A-Z",
    "Alpha": "a-zA-Z",
    "Digit": "0-9",
    "Alnum": "a-zA-Z0-9",
    "XDigit": "0-9a-fA-F",
    "Punct": r"!-/:-@\[-`{-~",
    "Graph": "!-~",
    "Print": " -~",
    "Blank": r" \t",
    "Space": r"\s",
    "Cntrl": r"\x00-\x1f\x7f",
    "ASCII": r"\x00-\x7f",
}
_PIECE = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\([pP])(?:\{(\w+)\}|(\w))|\\.|\(\?<(?![=!])|.", re.DOTALL)


@lru_cache(maxsize=256)
def pattern(java: str) -> re.Pattern[str]:
    """Compile a pattern, or raise `Invalid`."""
    pieces = []
    depth = 0
    for found in _PIECE.finditer(java):
        piece = found[0]
        if found[1] is not None:
            piece = re.escape(found[1])
        elif found[2]:
            members = _class_members(found[3] or found[4])
            piece = members if depth else f"[{'^' * (found[2] == 'P')}{members}]"
        elif piece == "[":
            # A class inside a class adds its members.
            depth += 1
            piece *= depth == 1
        elif piece == "]" and depth:
            depth -= 1
            piece *= depth == 0
        elif not depth:
            piece = {r"\z": r"\Z", "(?<": "(?P<"}.get(piece, piece)
        pieces.append(piece)
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile("".join(pieces), re.ASCII)
    except re.error as error:
        raise Invalid(f"'{java}' is not a regular expression: {error.msg}") from None


@cache
def _class_members(name: str) -> str:
    if name in _POSIX:
        return _POSIX[name]
    category = name.removeprefix("Is")
    ranges = []
    for inside, run in groupby(range(0x10000), lambda c: unicodedata.category(chr(c)).startswith(category)):
        if inside:
            codes = list(run)
            ranges.append(f"\\u{codes[0]:04x}-\\u{codes[-1]:04x}")
    if not ranges:
        raise Invalid(f"the character class \\p{{{name}}} is not supported")
    return "".join(ranges)


def replace(text: str, java: str, replacement: str, count: int) -> str:
    """Replace matches; the replacement names groups as `$1`. A `count` of 0 replaces all."""

    def expand(found: re.Match[str]) -> str:
        return re.sub(r"\\(.)|\$(\d)", lambda part: part[1] or found[int(part[2])] or "", replacement)

    return pattern(java).sub(expand, text, count=count)


def split(text: str, java: str) -> list[str]:
    """Split as Java does: without groups, and without empty parts at the end."""
    parts, start = [], 0
    for found in pattern(java).finditer(text):
        if found.end() > 0:
            parts.append(text[start : found.start()])
            start = found.end()
    if not parts:
        return [text]
    parts.append(text[start:])
    while parts and not parts[-1]:
        parts.pop()
    return parts
