"""Operations on strings. Both USE and Eclipse run on Java, so positions count UTF-16 units."""

import re
from fractions import Fraction
from typing import Any

from pathocl_emf.model.state import EnumValue
from pathocl_emf.ocl.evaluation import patterns
from pathocl_emf.ocl.evaluation.numbers import COMPARISONS, MAX_INT, MIN_INT
from pathocl_emf.ocl.evaluation.printing import show
from pathocl_emf.ocl.evaluation.registry import operation
from pathocl_emf.ocl.evaluation.values import SEQUENCE, Collection, Invalid, check_size

_INTEGER = re.compile(r"[+-]?\d+")
_REAL = re.compile(r"\s*([+-]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,4})?|NaN|Infinity))[dDfF]?\s*", re.ASCII)
_WIDE = re.compile("[\U00010000-\U0010ffff]")
_BLANKS = "".join(map(chr, range(33)))


def _units(text: str) -> str:
    """`text` with a surrogate pair for each character beyond the basic plane."""
    if text.isascii():
        return text
    return _WIDE.sub(lambda c: chr(0xD7C0 + (ord(c[0]) >> 10)) + chr(0xDC00 + (ord(c[0]) & 0x3FF)), text)


def _joined(units: str) -> str:
    return (
        units
        if units.isascii()
        else units.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    )


for _name, _compare in COMPARISONS.items():
    operation("String", _name)(lambda a, b, compare=_compare: compare(_units(a), _units(b)))
operation("String", "size")(lambda text: len(_units(text)))
operation("String", "toUpperCase")(str.upper)
operation("String", "toLowerCase")(str.lower)
operation("String", "equalsIgnoreCase")(lambda a, b: a.lower() == b.lower())
operation("String", "startsWith")(str.startswith)
operation("String", "endsWith")(str.endswith)
operation("String", "trim")(lambda text: text.strip(_BLANKS))
operation("String", "characters")(lambda text: Collection(SEQUENCE, list(_units(text))))
operation("String", "indexOf")(lambda text, part: _units(text).find(_units(part)) + 1 if text else 0)
operation("String", "lastIndexOf")(lambda text, part: _units(text).rfind(_units(part)) + 1)
operation("String", "matches")(patterns.matches)
operation("String", "replaceAll")(lambda text, java, new: _limited(patterns.replace(text, java, new, 0)))
operation("String", "replaceFirst")(lambda text, java, new: _limited(patterns.replace(text, java, new, 1)))
operation("String", "substituteAll")(lambda text, old, new: _limited(text.replace(old, new)))
operation("String", "split")(lambda text, java: Collection(SEQUENCE, patterns.split(text, java)))
operation("String", "toBoolean", only="use")(lambda text: text.lower() == "true")
operation("String", "toBoolean")(lambda text: text == "true")
operation("String", "+", "concat")(lambda a, b: _limited(a + b))


def _limited(text: str) -> str:
    check_size(len(text), "a string", "characters")
    return text


@operation("String", "substituteFirst")
def _substitute_first(text: str, old: str, new: str) -> str:
    if old not in text:
        raise Invalid(f"'{text}' does not contain '{old}'")
    return text.replace(old, new, 1)


@operation("String", "substring")
def _substring(text: str, first: int, last: int) -> str:
    units = _units(text)
    if not 1 <= first <= last <= len(units):
        raise Invalid(f"{first}..{last} is outside a string of {len(units)} characters")
    return _joined(units[first - 1 : last])


@operation("String", "substring", only="use")
def _substring_or_nothing(text: str, first: int, last: int) -> str:
    try:
        return _substring(text, first, last)
    except Invalid:
        return ""


operation("String", "at")(lambda text, position: _substring(text, position, position))


@operation("String", "tokenize")
def _tokenize(text: str, delimiters: str = " \t\n\r\f", keep: bool = False) -> Collection:
    parts = re.split(f"([{re.escape(delimiters)}])", text) if delimiters else [text]
    return Collection(SEQUENCE, [part for part in parts[:: 1 if keep else 2] if part])


@operation("String", "toInteger")
@operation("String", "toInteger", only="exact")
def _to_integer(text: str) -> int:
    if not _INTEGER.fullmatch(text):
        raise Invalid(f"'{text}' is not an integer")
    return int(text)


@operation("String", "toInteger", only="use")
def _to_small_integer(text: str) -> int | None:
    number = _to_integer(text)
    return number if MIN_INT <= number <= MAX_INT else None


def _real_digits(text: str) -> str:
    if not (found := _REAL.fullmatch(text)):
        raise Invalid(f"'{text}' is not a number")
    return found[1]


operation("String", "toReal")(lambda text: float(_real_digits(text)))
operation("String", "toReal", only="exact")(lambda text: Fraction(_real_digits(text)))


def _to_string(value: Any) -> str:
    return value if isinstance(value, str) else value.literal if isinstance(value, EnumValue) else show(value)


operation("Any", "toString")(_to_string)
operation("Any", "toString", only="eclipse", nullable=(0,))(_to_string)
