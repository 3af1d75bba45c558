"""Comparisons, and the operators and dimensions that they are made of."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from pathocl_emf.engines.offline.english import syntax as s
from pathocl_emf.engines.offline.lexicon.senses import Name

# An operator, with the adjective that says what is compared.
Scale: TypeAlias = tuple[str, Name | None]

TIME = Name("time", ("time",))
LIMIT = Name("limit", ("limit",), implied=True)
DURATION = Name("duration", ("duration",), implied=True)
NAMING = Name("name", ("name",), implied=True)

_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "<>", "<>": "="}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def negated(operator: str) -> str:
    return _NEGATED[operator]


def mirrored(operator: str) -> str:
    return _MIRRORED.get(operator, operator)


def signed(sign: str) -> s.Compare:
    return s.Compare(sign.split()[0], s.Number(0))


def threshold(attribute: str, operator: str, limit: str) -> s.Compare:
    """What words such as "free" and "adult" say of an attribute."""
    return s.Compare(operator, s.Number(int(limit)), Name(attribute, (attribute,), implied=True))


def or_equal(scale: Scale) -> Scale | None:
    return (scale[0] + "=", scale[1]) if scale[0] in ("<", ">") else None


def as_much(operator: str | None, scale: Scale) -> Scale:
    operator = operator or ">="
    return operator if scale[0] == ">" else mirrored(operator), scale[1]


def compared(scale: Scale, standard: s.Phrase) -> s.Compare:
    operator, dimension = scale
    return s.Compare(operator, standard, None if dimension is TIME else dimension, dimension is TIME)


def by_margin(bound: str | None, margin: s.Phrase, scale: Scale, standard: s.Phrase) -> s.Compare | None:
    if scale[0] not in ("<", ">"):
        return None
    return replace(compared(scale, standard), margin=s.Bound(bound or "=", margin))


def between(low: s.Phrase, high: s.Phrase) -> s.Junction:
    if isinstance(low, s.Number) and isinstance(high, s.Number) and low.unit is None:
        low = replace(high, value=low.value)
    if isinstance(low, s.Noun) and isinstance(high, s.Noun) and high.determiner == "bare":
        high = replace(high, determiner="the", owner=low.owner and s.THAT)
    return s.Junction("and", s.Compare(">=", low), s.Compare("<=", high))


def along(dimension: Name, comparison: s.Predicate) -> s.Predicate | None:
    def change(part: s.Predicate) -> s.Predicate | None:
        if not isinstance(part, s.Compare):
            return None
        # In "lasts longer than" the verb says what the adjective says.
        return part if part.dimension and not dimension.senses else replace(part, dimension=dimension)

    return _inside(comparison, change)


def summed(predicate: s.Predicate) -> s.Predicate | None:
    return _inside(
        predicate, lambda part: replace(part, summed=True) if isinstance(part, s.Compare) else None
    )


def _inside(
    predicate: s.Predicate, change: Callable[[s.Predicate], s.Predicate | None]
) -> s.Predicate | None:
    """Change what stands under negations and conjunctions."""
    if isinstance(predicate, s.Not):
        inner = _inside(predicate.predicate, change)
        return inner and s.Not(inner)
    if isinstance(predicate, s.Junction):
        left, right = _inside(predicate.left, change), _inside(predicate.right, change)
        return left and right and s.Junction(predicate.connective, left, right)
    return change(predicate)
