"""Whether the numbers of a constraint are those of its sentence, in the right units."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import isclose
from typing import Literal

from pathocl_emf.english.identifiers import split_identifier
from pathocl_emf.english.numbers import Number, find_numbers, plain
from pathocl_emf.english.units import CURRENCIES, Unit, convert, unit_of

# Names of attributes that hold a percentage or a ratio without saying which.
_SHARES = frozenset(
    """rate ratio share discount interest probability humidity level progress score margin tax vat abv alcohol
    occupancy utilization utilisation coverage commission charge battery load efficiency accuracy confidence
    completion attendance allocation fraction saturation moisture purity apr soc grade mark""".split()
)
_FORBIDDEN_COUNT = re.compile(r"(\bnot?|\bnever|\bcannot|n't)\b(?!.*\b(than|most|least|exceed|over)\b)", re.I)
# Before "two" these speak of a pair, and need no 2 in the constraint.
_PAIR = re.compile(
    r"\b(no|any|every|the|all|if|when|whenever|same|these|those|its|their|for|between|of)\s+$|^\W*$", re.I
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Measure:
    """An attribute, parameter or operation that a number is compared with."""

    name: str
    documentation: str = ""
    whole: bool = False
    # Added up over several objects.
    summed: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class NumberUse:
    """A number in a constraint."""

    value: Fraction
    # What it is compared with or added to. A count of objects has no measure.
    measures: tuple[Measure, ...] = ()
    role: Literal["bound", "term", "factor"] = "bound"
    # Compared with whole numbers by `<` or `>`, so that `> 17` says "at least 18".
    strict_on_whole: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class NumberMismatch:
    """`assumed-unit` is worth a note. Every other kind makes the constraint suspect."""

    kind: Literal["invented", "dropped", "wrong-unit", "ambiguous", "assumed-unit"]
    message: str
    # The words of the sentence, unless the number is not there.
    span: tuple[int, int] | None = None

    @property
    def serious(self) -> bool:
        return self.kind != "assumed-unit"


def value_for(number: Number, measure: Measure) -> Fraction | None:
    """A sentence's number in the unit of an attribute, or None where it cannot be had exactly.

    If either has no unit the value stays as it is.
    """
    source, target = number.unit, unit_of(measure.name, measure.documentation)
    if source is None:
        return number.value
    # The hours of all shifts are not hours a day.
    if source.per and measure.summed and not (target and target.per):
        return None
    if source.name == "percent" and (target is None or not target.name):
        return None if _SHARES.isdisjoint(split_identifier(measure.name)) else number.value
    if target is None:
        # "250 a night" may be any rate, but "3 times a week" is no amount.
        often = not source.name and (number.kind == "multiple" or "time" in number.text.lower())
        return None if often else number.value
    value = convert(number.value, source, target)
    if value is not None and value != number.value and measure.whole and value.denominator != 1:
        return None
    return value


def number_mismatches(
    sentence: str, uses: Sequence[NumberUse], names: Iterable[str] = ()
) -> tuple[NumberMismatch, ...]:
    """What the numbers of a constraint add to its sentence, and what they drop from it.

    `names` are the constraint's identifiers and strings, which may hold a number too: `Phase::two`.
    """
    numbers = find_numbers(sentence)
    named = {n.value for name in names for n in find_numbers(" ".join(split_identifier(name)) + " ; " + name)}
    found, explained = [], set()
    for number in numbers:
        fitting = [use for use in uses if _says(use, number)] or _ratio(uses, number)
        if _FORBIDDEN_COUNT.search(sentence[: number.span[0]]):
            # "cannot have three" allows two.
            fitting += [use for use in uses if not use.measures and use.value == number.value - 1]
        copied = [use for use in uses if use.value == number.value]
        explained.update(fitting or copied)
        if number.rival is not None and number.value not in named:
            message = (
                f"'{number.text}' may be {plain(number.value)} or {plain(number.rival)}; write one of these"
            )
            found.append(NumberMismatch(kind="ambiguous", message=message, span=number.span))
        elif fitting:
            found += _assumptions(number, fitting)
        elif copied:
            found.append(
                NumberMismatch(kind="wrong-unit", message=_misfit(number, copied[0]), span=number.span)
            )
        elif number.value not in named and _needs_a_literal(number, sentence):
            message = f"the rule says '{number.text}', and the constraint does not"
            found.append(NumberMismatch(kind="dropped", message=message, span=number.span))
    free = {0, 1, *([100] if re.search(r"%|per ?cent", sentence, re.I) else [])}
    for value in dict.fromkeys(use.value for use in uses if use not in explained and use.value not in free):
        message = f"the constraint has the number {plain(value)}, and the rule does not"
        found.append(NumberMismatch(kind="invented", message=message))
    return tuple(found)


def _says(use: NumberUse, number: Number) -> bool:
    values = _values(number, use)
    if use.role != "bound":
        values += [-value for value in values]
    if use.role == "factor":
        values += [1 / value for value in values if value]
    if use.strict_on_whole:
        values += [value + step for value in values for step in (-1, 1)]
    return any(isclose(use.value, value, rel_tol=1e-3 if value.denominator > 1 else 0) for value in values)


def _ratio(uses: Sequence[NumberUse], number: Number) -> list[NumberUse]:
    """The factors of `* 2 / 3`, which say two thirds only together."""
    parts = set(number.value.as_integer_ratio())
    found = [use for use in uses if use.role == "factor" and use.value in parts]
    return found if {use.value for use in found} == parts else []


def _values(number: Number, use: NumberUse) -> list[Fraction]:
    """The literals that would say a number at the place of a use."""
    value, percent = number.value, number.unit is not None and number.unit.name == "percent"
    if number.kind == "time":
        return [value, value / 60, value * 60, value // 60 * 100 + value % 60]
    if use.role == "factor":
        if percent:
            return [value, 100 + value, 100 - value, value / 100, 1 + value / 100, 1 - value / 100]
        return [value]
    if not use.measures:
        if percent:
            return [value, value / 100]
        return [value] if number.rival is None else [value, number.rival]
    values = []
    for measure in use.measures:
        if (converted := value_for(number, measure)) is not None:
            values.append(converted)
        if unit_of(measure.name, measure.documentation) is None and number.unit is not None:
            # The model does not say, so the usual smaller unit is as good a guess.
            values += [value * factor for factor in _USUAL_FACTORS.get(number.unit.name, ())]
    return values if number.rival is None else [*values, number.rival]


_USUAL_FACTORS: dict[str, tuple[Fraction | int, ...]] = {
    "percent": (Fraction(1, 100),),
    "cent": (Fraction(1, 100),),
    "minute": (60, Fraction(1, 60)),
    "hour": (60, 3600),
    "day": (24,),
    "week": (7,),
    "year": (12, 365),
    "gram": (Fraction(1, 1000),),
    "tonne": (1000,),
}


def _assumptions(number: Number, uses: Sequence[NumberUse]) -> list[NumberMismatch]:
    """A note where the sentence gives a unit and the model gives none."""
    unit = number.unit
    measures = [measure for use in uses if use.role != "factor" for measure in use.measures]
    if unit is None or unit.name in {"", "percent", "degree", *CURRENCIES} or not measures:
        return []
    if any((unit_of(measure.name, measure.documentation) or Unit("")).name for measure in measures):
        return []
    message = (
        f"the model gives no unit for '{measures[0].name}',"
        f" so '{number.text}' is taken as {plain(uses[0].value)}; put the unit in its name or documentation"
    )
    return [NumberMismatch(kind="assumed-unit", message=message, span=number.span)]


def _misfit(number: Number, use: NumberUse) -> str:
    measure = use.measures[0]
    unit = unit_of(measure.name, measure.documentation)
    if unit is None or (number.unit and number.unit.per and not unit.per):
        return f"the rule says '{number.text}', and nothing shows that '{measure.name}' is in {number.unit}"
    value = value_for(number, measure)
    outcome = "which it does not convert to exactly" if value is None else f"which makes it {plain(value)}"
    return f"the rule says '{number.text}', and '{measure.name}' is in {unit}, {outcome}"


def _needs_a_literal(number: Number, sentence: str) -> bool:
    """False for what OCL can say without a number: "at least one", "no two", "the first"."""
    if number.unit is not None and number.unit.name and number.value:
        return True
    if number.value in (0, 1) or (number.kind == "ordinal" and number.text.isalpha()):
        return False
    if number.value == 2 and number.text.isalpha():
        pair = re.match(r"\s+(different|distinct)\b", sentence[number.span[1] :])
        return not (number.kind == "multiple" or pair or _PAIR.search(sentence[: number.span[0]]))
    return True
