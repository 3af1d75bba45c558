"""Operations on numbers and dates."""

import math
import operator
from fractions import Fraction
from typing import Any

from pathocl_emf.ocl.evaluation.registry import operation
from pathocl_emf.ocl.evaluation.values import EvaluationError, Invalid

MIN_INT, MAX_INT = -(2**31), 2**31 - 1
_MAX_BITS = 1_000_000
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

for _name, _compare in COMPARISONS.items():
    operation("Number", _name)(_compare)
    operation("Date", _name)(_compare)
operation("Number", "+")(lambda a, b=None: a if b is None else a + b)
operation("Number", "-")(lambda a, b=None: -a if b is None else a - b)
operation("Number", "abs")(abs)


def wrap(number: int) -> int:
    """An integer as Java's 32 bits hold it."""
    return (number - MIN_INT) % 2**32 + MIN_INT


def _check_bits(bits: int) -> None:
    if bits > _MAX_BITS:
        raise EvaluationError(f"a number would have more than {_MAX_BITS:,} binary digits")


@operation("Number", "*")
def _multiply(a: Any, b: Any) -> Any:
    product = a * b
    if type(product) is int:
        _check_bits(product.bit_length())
    return product


def _divisor(number: Any) -> Any:
    if number == 0:
        raise Invalid("division by zero")
    return number


def _finite(number: float) -> float:
    if not math.isfinite(number):
        raise Invalid("the result is not a finite number")
    return number


operation("Number", "/")(lambda a, b: _finite(a / _divisor(b)))
operation("Number", "/", only="exact")(lambda a, b: Fraction(a) / Fraction(_divisor(b)))


@operation("Number", "div")
def _div(a: int, b: int) -> int:
    quotient: int = abs(a) // abs(_divisor(b))
    return quotient if (a < 0) == (b < 0) else -quotient


operation("Number", "mod")(lambda a, b: a - b * _div(a, b))


def _widened(result: Any, a: Any, b: Any) -> Any:
    return float(result) if type(a) is float or type(b) is float else result


@operation("Number", "max")
@operation("Date", "max")
def larger(a: Any, b: Any) -> Any:
    return _widened(max(a, b), a, b)


@operation("Number", "min")
@operation("Date", "min")
def smaller(a: Any, b: Any) -> Any:
    return _widened(min(a, b), a, b)


operation("Number", "floor")(math.floor)
operation("Number", "floor", only="exact")(math.floor)


@operation("Number", "round")
@operation("Number", "round", only="exact")
def _round(number: Any) -> int:
    whole: int = math.floor(number)
    return whole + 1 if 2 * (number - whole) >= 1 else whole


@operation("Number", "floor", only="use")
def _floor_as_java(number: float) -> int:
    return 0 if math.isnan(number) else math.floor(max(MIN_INT, min(MAX_INT, number)))


@operation("Number", "round", only="use")
def _round_as_java(number: float) -> int:
    # Java rounds to 64 bits, of which the caller keeps the lower 32.
    return 0 if math.isnan(number) else _round(max(-(2**63), min(2**63 - 1, number)))


@operation("Number", "pow")
def _power(base: Any, exponent: Any) -> float:
    return _finite(math.pow(base, exponent))


@operation("Number", "pow", only="exact")
def _exact_power(base: Any, exponent: Any) -> Fraction:
    if exponent != int(exponent):
        return Fraction(_power(base, exponent))
    exact = Fraction(base)
    _check_bits(abs(int(exponent)) * (max(abs(exact.numerator), exact.denominator).bit_length() - 1))
    return exact ** int(exponent)


operation("Number", "sqrt")(math.sqrt)
operation("Number", "sqrt", only="use")(lambda number: math.sqrt(number) if number >= 0 else math.nan)
operation("Number", "sqrt", only="exact")(lambda number: Fraction(math.sqrt(number)))
operation("Number", "toInteger")(int)


@operation("Number", "toUnlimitedNatural")
def _to_natural(number: int) -> int:
    if number < 0:
        raise Invalid(f"{number} is not a natural number")
    return number


@operation("Number", "compareTo")
@operation("Date", "compareTo")
@operation("String", "compareTo")
def _compare_to(a: Any, b: Any) -> int:
    return int(a > b) - int(a < b)
