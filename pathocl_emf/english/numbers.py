"""Every number of a sentence, in digits or in words, with its unit."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from pathocl_emf.english.quotations import QUOTATION
from pathocl_emf.english.units import UNIT_WORD, Unit, convert, leading_period, leading_unit

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()
_CARDINALS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_MULTIPLES = {"once": 1, "twice": 2, "double": 2, "thrice": 3, "triple": 3}

_START = re.compile(
    rf"(?<![\w'])(?:{QUOTATION})"
    r"""
      | (?<![\w.])(?P<date>\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})(?!\d)
      | (?<![\w.])(?P<time>\d\d?:\d\d(?!\d)(?:\s?[ap]\.?m\b)?|\d\d?\s?[ap]\.?m\b)
      | (?P<sign>(?<![\w)%°])[-−–](?=[€$£¥₹]?\.?\d))?(?P<currency>[€$£¥₹]\s?|\b(?:EUR|USD|GBP|CHF)\s?)?
        (?P<digits>
            \d{1,3}(?:[ \u00a0\u202f\u2009'’_]\d{3}(?!\d))+(?:[.,]\d+)?
          | \d{1,9}/[1-9]\d{0,8}
          | (?:\d{1,40}(?:[.,]\d{1,40})*|(?<![\w.])\.\d{1,40})(?:e[-+]?\d\d?(?!\w)|\^\d\d?(?!\d))?)
      | (?P<part>[½¼¾])
      | (?P<word>[^\W\d]\w*)""",
    re.VERBOSE | re.IGNORECASE,
)
_NEXT_WORD = re.compile(r"[\s-]+([^\W\d]+)\b")
_NEXT_UNIT_WORD = re.compile(rf"[\s-]?({UNIT_WORD.pattern})(?!(?<=\w)\w)")


@dataclass(frozen=True, slots=True, kw_only=True)
class Number:
    value: Fraction
    # Where it stands in the sentence with its unit, and what is written there.
    span: tuple[int, int]
    text: str
    # Where the number itself ends, and the words of its unit start.
    unit_start: int
    # A time of day counts minutes from midnight. A date's value is its year.
    kind: Literal["cardinal", "ordinal", "multiple", "fraction", "time", "date"] = "cardinal"
    unit: Unit | None = None
    # The other value that it may have: "1.000" is 1 to some writers and 1000 to others.
    rival: Fraction | None = None


def find_numbers(sentence: str) -> tuple[Number, ...]:
    """The numbers outside quotes and identifiers, from left to right.

    >>> [(str(n.value), n.text) for n in find_numbers("Take 0,5 g twice a day.")]
    [('1/2', '0,5 g'), ('2', 'twice a day')]
    """
    found: list[Number] = []
    position = 0
    while start := _START.search(sentence, position):
        position = start.end()
        for number in _numbers_at(start, sentence):
            number = _with_unit(number, sentence)
            position = max(position, number.span[1])
            if found and (whole := _compound(found[-1], number, sentence)):
                found[-1] = whole
            else:
                found.append(number)
    return tuple(_sharing_units(found, sentence))


def plain(value: Fraction) -> int | float:
    """A value as an OCL literal holds it."""
    return int(value) if value.denominator == 1 else float(value)


def _numbers_at(start: re.Match[str], sentence: str) -> list[Number]:
    here = Number(value=Fraction(0), span=start.span(), text=start[0], unit_start=start.end())
    if start["date"]:
        return [replace(here, value=Fraction(max(re.findall(r"\d+", start[0]), key=len)), kind="date")]
    if start["time"]:
        hours, minutes = [*map(int, re.findall(r"\d+", start[0])), 0][:2]
        if "m" in start[0].lower():
            hours = hours % 12 + 12 * ("p" in start[0].lower())
        return [replace(here, value=Fraction(60 * hours + minutes), kind="time")]
    if start["part"]:
        return [replace(here, value=Fraction("¼½¾".index(start[0]) + 1, 4), kind="fraction")]
    if start["digits"]:
        return _in_digits(start, here, sentence)
    return _in_words(here, sentence) if start["word"] else []


def _in_digits(start: re.Match[str], here: Number, sentence: str) -> list[Number]:
    digits, end = start["digits"], start.end()
    listing = re.match(r",? (?:or|and) \d+(?![.,]?\d)", sentence[end:]) and not digits.startswith("0,")
    values = _digit_values(digits)
    if not values or (listing and re.fullmatch(r"\d+,\d\d?", digits)):
        # "1,2 or 3" is a list.
        offset = start.start("digits")
        return [
            _spanning(
                replace(here, value=Fraction(item[0])), offset + item.start(), offset + item.end(), sentence
            )
            for item in re.finditer(r"\d+", digits)
        ]
    negative = start["sign"] and not re.search(r"\d\s$", sentence[: start.start()])
    value, *rivals = (-value if negative else value for value in values)
    if start["sign"] and not negative:
        here = _spanning(here, start.end("sign"), end, sentence)
    here = replace(here, value=value, rival=rivals[0] if rivals else None)
    if start["currency"] and (currency := leading_unit([start["currency"].strip().lower()])):
        here = replace(here, unit=currency[0])
    if re.match(r"(?:st|nd|rd|th)\b", sentence[end:]):
        return [_spanning(replace(here, kind="ordinal"), here.span[0], end + 2, sentence)]
    if re.match(r"s\b", sentence[end:]) and re.search(r"\b(under|over)-$", sentence[: start.start()], re.I):
        # "the over-65s" are no seconds.
        return [_spanning(here, here.span[0], end + 1, sentence)]
    short = re.match(r"\s?(k|K|bn)\b|(M|m)\b" if here.unit else r"\s?(k|bn)\b|(K|M)\b", sentence[end:])
    if short:
        scale = {"k": 1000, "m": 10**6, "bn": 10**9}[short[0].strip().lower()]
        return [_spanning(replace(here, value=value * scale), here.span[0], end + short.end(), sentence)]
    return [_continued(here, sentence, spelt=False)]


def _digit_values(digits: str) -> tuple[Fraction, ...]:
    """What digits with separators may mean, the likelier first; nothing if they are not one number."""
    digits = re.sub(r"[\s'’_]", "", digits)
    if re.fullmatch(r"\d+\^\d+", digits):
        base, exponent = map(int, digits.split("^"))
        return (Fraction(base**exponent),)
    if re.fullmatch(r"[1-9]\d{0,2}\.\d\d0", digits):
        return Fraction(digits), Fraction(digits.replace(".", ""))
    if re.fullmatch(r"\d+/\d+", digits):
        return (Fraction(digits),)
    if re.fullmatch(r"\d*\.?\d+(e[-+]?\d+)?", digits, re.IGNORECASE):
        return (Fraction(Decimal(digits)),)
    if re.fullmatch(r"[1-9]\d{0,2}(,\d\d)*(,\d{3})+(\.\d+)?", digits):
        return (Fraction(digits.replace(",", "")),)
    if re.fullmatch(r"\d+,\d+|[1-9]\d{0,2}(\.\d{3})+(,\d+)?", digits):
        return (Fraction(digits.replace(".", "").replace(",", ".")),)
    return ()


def _in_words(here: Number, sentence: str) -> list[Number]:
    word, (start, end) = here.text.lower(), here.span
    following = _NEXT_WORD.match(sentence, end)
    after = following[1].lower() if following else ""
    if word in _CARDINALS:
        return [_continued(replace(here, value=Fraction(_CARDINALS[word])), sentence, spelt=True)]
    if word.removesuffix("s") in _CARDINALS and re.search(r"\b(under|over)[- ]$", sentence[:start], re.I):
        # "under-eighteens"
        return [replace(here, value=Fraction(_CARDINALS[word[:-1]]))]
    if word in _SCALES:
        return [_continued(replace(here, value=Fraction(_SCALES[word])), sentence, spelt=True)]
    if word in ("minus", "negative") and not re.search(r"\d\s*$", sentence[:start]):
        # After a noun it is a subtraction: "the price minus 5".
        signed = re.search(
            r"(?:^|\b(?:is|be|than|least|most|to|at|of|below|above|between|and|or|exceed)\s+)$",
            sentence[:start],
        )
        rest = _START.match(sentence, end + 1) if signed else None
        return [
            _spanning(replace(number, value=-number.value), start, number.span[1], sentence)
            for number in (_numbers_at(rest, sentence)[:1] if rest else ())
        ]
    if word in ("a", "an"):
        part = after in _PARTS and (after == "quarter" or re.match(r"\s+\w+ (of|the)\b", sentence[end:]))
        bounded = re.search(
            r"\b(?:than|least|most|within|exceeds?|under|over|to|after)\s+$", sentence[:start]
        )
        timely = bounded and len(after) > 2 and leading_unit([after]) and after != "second"
        one = replace(here, value=Fraction(1))
        return [_continued(one, sentence, spelt=True)] if after in _SCALES or part or timely else []
    if word == "half":
        half = replace(here, value=Fraction(1, 2), kind="fraction")
        article = re.match(r"\s+an?(?=\s+(\w+))", sentence[end:])
        if article and (article[1] in _SCALES or leading_unit([article[1].lower()])):
            half = _spanning(replace(half, kind="cardinal"), start, end + article.end(), sentence)
            return [_continued(half, sentence, spelt=False)]
        return [half]
    if word in _MULTIPLES:
        return [replace(here, value=Fraction(_MULTIPLES[word]), kind="multiple")]
    if word in _ORDINALS and not sentence[:start].endswith("per "):
        return [replace(here, value=Fraction(_ORDINALS.index(word) + 1), kind="ordinal")]
    return []


def _continued(number: Number, sentence: str, *, spelt: bool) -> Number:
    """A number with the words that belong to it: "two hundred and fifty", "1.5 million", "two thirds"."""
    value, kind, end = number.value, number.kind, number.span[1]
    while following := _NEXT_WORD.match(sentence, end):
        word = following[1].lower()
        if half := re.compile(r"\s+and a half\b").match(sentence, end):
            value, end = value + Fraction(1, 2), half.end()
            continue
        if (
            word == "and"
            and spelt
            and value >= 100
            and value % 100 == 0
            and not _opens_range(number, sentence)
        ):
            following = _NEXT_WORD.match(sentence, following.end())
            if not following or (word := following[1].lower()) not in _CARDINALS:
                break
        if word in _SCALES:
            # In "two thousand five hundred" the last word scales only the five.
            small = value % (1000 * _SCALES[word] if _SCALES[word] >= 1000 else 1000) if spelt else value
            value += small * (_SCALES[word] - 1)
        elif (
            spelt
            and word in _CARDINALS
            and value >= 20
            and value % (10 if _CARDINALS[word] < 10 else 100) == 0
        ):
            value += _CARDINALS[word]
        elif spelt and word.removesuffix("s") in _PARTS and value < _PARTS[word.removesuffix("s")]:
            value, kind = value / _PARTS[word.removesuffix("s")], "fraction"
        else:
            break
        end = following.end()
    rival = number.rival and number.rival * value / number.value
    return _spanning(replace(number, value=value, kind=kind, rival=rival), number.span[0], end, sentence)


def _opens_range(number: Number, sentence: str) -> bool:
    """Whether the one "and" after a number is that of "between … and …"."""
    return sentence[: number.span[0]].endswith("between ") and sentence[number.span[1] :].count(" and ") == 1


def _spanning(number: Number, start: int, end: int, sentence: str) -> Number:
    return replace(number, span=(start, end), text=sentence[start:end], unit_start=end)


def _with_unit(number: Number, sentence: str) -> Number:
    if number.kind in ("ordinal", "time", "date"):
        return number
    words: list[str] = []
    ends = [number.span[1]]
    if number.kind == "fraction" and (article := re.compile(r" of an?(?= )").match(sentence, ends[0])):
        ends = [article.end()]
    while len(words) < 5 and (word := _NEXT_UNIT_WORD.match(sentence, ends[-1])):
        words.append(word[1].lower())
        ends.append(word.end())
    unit, used = leading_unit(words) or (number.unit, 0)
    counted = unit is None and words[:1] in (["times"], ["time"])
    if period := leading_period(words[used + counted :]):
        unit, used = Unit(unit.name if unit else "", period[0]), used + counted + period[1]
    if not used:
        return number
    start = number.span[0]
    return replace(number, unit=unit, span=(start, ends[used]), text=sentence[start : ends[used]])


def _compound(first: Number, second: Number, sentence: str) -> Number | None:
    """ "1 hour and 30 minutes" as 90 minutes."""
    joint = sentence[first.span[1] : second.span[0]].strip()
    if not (first.unit and second.unit and first.unit.name and second.unit.name and joint in ("", "and")):
        return None
    if first.unit == second.unit or (joint and sentence[: first.span[0]].endswith("between ")):
        return None
    size = convert(Fraction(1), first.unit, second.unit)
    if size is None or second.value >= size:
        return None
    whole = replace(second, value=first.value * size + second.value)
    return replace(whole, span=(first.span[0], second.span[1]), text=sentence[first.span[0] : second.span[1]])


def _sharing_units(numbers: list[Number], sentence: str) -> list[Number]:
    """In "between 2 and 5 kg" and "1, 2 or 3 hours" the last unit is that of all."""
    for place in range(len(numbers) - 2, -1, -1):
        first, second = numbers[place : place + 2]
        joint = sentence[first.span[1] : second.span[0]].strip()
        if (
            first.unit is None
            and first.kind == "cardinal"
            and joint in ("and", "or", "to", ",", "-", "–", "..")
        ):
            numbers[place] = replace(first, unit=second.unit)
    return numbers
