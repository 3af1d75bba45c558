"""Operations that z3 has no theory for, such as `toUpperCase` and `matches`.

Each is an uninterpreted function, so that "no witness" stays true of the real one. Its true results on some
sample arguments are known, and a witness must keep to those.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import islice, product

from pathocl_emf.analysis.encoding.limits import Undecided
from pathocl_emf.analysis.encoding.operations import Semantics
from pathocl_emf.analysis.encoding.terms import Constant, Node, Sort, Term, all_of, any_of, eq, function
from pathocl_emf.analysis.encoding.values import Scalar
from pathocl_emf.analysis.encoding.world import SORTS, World
from pathocl_emf.errors import PathOCLError
from pathocl_emf.model.types import BOOLEAN, REAL, STRING, Type
from pathocl_emf.ocl.evaluation.registry import Rules, implementation
from pathocl_emf.ocl.evaluation.values import Invalid

_SAMPLES = (
    "Alice",
    "alice",
    "ALICE",
    "Bob",
    "",
    "a",
    "A",
    "1",
    "42",
    "2.5",
    "true",
    " a ",
    "a b",
    "a@b.org",
    "A1",
)
_MAX_ROWS = 200


def tabulated(where: Semantics, family: str, name: str, operands: Sequence[Scalar], result: Type) -> Scalar:
    """The result of a library operation, by way of the evaluator's own function for it."""
    world = where.world
    found = implementation(family, name, Rules(where.use, exact=True))
    assert found is not None
    sort = SORTS.get(result, world.texts.sort)
    label = f"{family}.{name}.{where.use}"

    def outcome(arguments: Sequence[Term]) -> tuple[Term, Term]:
        return function(label, arguments, sort), function(f"{label}.fails", arguments, Sort.BOOL)

    rows: list[Term] = []
    for row in islice(product(*(_samples(world, operand) for operand in operands)), _MAX_ROWS):
        arguments = [_as_term(world, constant) for constant in row]
        computed = _compute(found.function, row)
        value, fails = outcome(arguments)
        world.facts.append(eq(fails, computed is None))
        if computed is not None:
            world.facts.append(eq(value, _as_term(world, computed)))
        rows.append(all_of(eq(operand.term, term) for operand, term in zip(operands, arguments, strict=True)))
    world.faithful.append(any_of(rows))
    value, fails = outcome([operand.term for operand in operands])
    total = name in ("toUpperCase", "toLowerCase", "trim", "toString", "toBoolean", "matches", "lastIndexOf")
    return Scalar(result, value) if total else where.failing(Scalar(result, value), fails)


def _compute(operation: Callable[..., Constant | None], row: Sequence[Constant]) -> Constant | None:
    try:
        return operation(*row)
    except (Invalid, ArithmeticError, ValueError):
        return None
    except PathOCLError as error:
        raise Undecided(str(error)) from error


def _as_term(world: World, constant: Constant) -> Term:
    return world.texts.constant(constant) if isinstance(constant, str) else constant


def _samples(world: World, operand: Scalar) -> list[Constant]:
    usage = world.usage
    if not isinstance(operand.term, Node):
        text = world.texts.text_of(operand.term) if operand.type == STRING else None
        return [operand.term if text is None else text]
    if operand.type == BOOLEAN:
        return [False, True]
    near = sorted({int(number) + step for number in usage.numbers for step in (-1, 0, 1)})
    if operand.type != STRING:
        spelt = (int(text) for text in sorted(usage.strings) if text.isdecimal())
        numbers = dict.fromkeys([*near, *(n * n for n in near), *spelt, -1, 0, 1, 2, 4, 10])
        return [Fraction(number) if operand.type == REAL else number for number in numbers]
    named = [
        form for text in sorted(usage.strings) for form in (text, text.lower(), text.upper(), f"{text} ")
    ]
    sized = [letter * number for number in near if 0 < number < 100 for letter in "aA1"]
    return list(dict.fromkeys([*named, *_SAMPLES, *map(str, near), *sized]))
