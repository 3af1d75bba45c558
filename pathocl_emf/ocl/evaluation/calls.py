"""Code for calls of the standard library, with each dialect's treatment of null and invalid."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from pathocl_emf.model.types import INTEGER, REAL, STRING, ClassType, CollectionType, EnumType
from pathocl_emf.ocl.evaluation import collections, strings  # noqa: F401 (they fill the registry)
from pathocl_emf.ocl.evaluation.frames import Code, Compiling, Frame, Scope
from pathocl_emf.ocl.evaluation.numbers import COMPARISONS, MAX_INT, MIN_INT, wrap
from pathocl_emf.ocl.evaluation.objects import object_operation
from pathocl_emf.ocl.evaluation.registry import Implementation, Rules, implementation, operation
from pathocl_emf.ocl.evaluation.values import (
    SET,
    Collection,
    EvaluationError,
    Invalid,
    collection,
    equal,
    nearly_equal,
)
from pathocl_emf.ocl.tree import Call, Literal, Navigation

# What Python raises where Java's arithmetic or indexing fails, or where USE types a real as an integer.
_FAILURES = (ArithmeticError, ValueError, IndexError, TypeError)

operation("Any", "oclAsSet", nullable=(0,))(
    lambda value: value if type(value) is Collection else Collection(SET, () if value is None else (value,))
)
operation("Any", "isDefined", nullable=(0,))(lambda value: value is not None)
operation("Boolean", "xor", nullable=(0, 1))(lambda a, b: None if a is None or b is None else a is not b)


def call_code(compiler: Compiling, node: Call, scope: Scope) -> Code:
    if special := _SPECIAL.get((node.family, node.name)):
        return special(compiler, node, scope)
    found = object_operation(compiler, node) or implementation(node.family, node.name, compiler.rules)
    if found is None:
        raise EvaluationError(f"the operation '{node.name}' cannot be evaluated")
    if node.safe:
        found = _null_safe(found)
    operands = [compiler.code(operand, scope) for operand in (node.source, *node.arguments)]
    if node.family == "Number" and node.name in COMPARISONS:
        return _comparison(node, operands, compiler.rules)
    if _sums_use_attribute(compiler, node):
        total = found.function
        found = Implementation(lambda c: total(c) if c.items else 0.0, ())
    return _converted(node, _strict(node.name, found, operands, compiler.rules.use), compiler.rules)


def _sums_use_attribute(compiler: Compiling, node: Call) -> bool:
    """USE forgets the element type of an empty collection that it stores, and sums it as reals."""
    stored = isinstance(node.source, Navigation) and node.source.property.association is None
    return (
        node.name == "sum"
        and stored
        and compiler.rules.machine_numbers
        and compiler.members.model.format == "use"
    )


def _null_safe(found: Implementation) -> Implementation:
    def call(source: Any, *arguments: Any) -> Any:
        return None if source is None else found.function(source, *arguments)

    return Implementation(call, (0, *found.nullable))


def failure(cause: str, use: bool) -> Callable[[], None]:
    """What a failed expression does: it is null in USE, and invalid in OCL 2.4."""

    def fail() -> None:
        if not use:
            raise Invalid(cause)

    return fail


def _strict(name: str, found: Implementation, operands: list[Code], use: bool) -> Code:
    function = found.function
    required = [position for position in range(len(operands)) if position not in found.nullable]
    on_null = failure(f"'{name}' is applied to null", use)
    caught = (*_FAILURES, Invalid) if use else _FAILURES
    on_error = failure(f"'{name}' has no result for these values", use)
    first, last = operands[0], operands[-1]

    def unary(frame: Frame) -> Any:
        if (a := first(frame)) is None:
            return on_null()
        try:
            return function(a)
        except caught:
            return on_error()

    def binary(frame: Frame) -> Any:
        a, b = first(frame), last(frame)
        if a is None or b is None:
            return on_null()
        try:
            return function(a, b)
        except caught:
            return on_error()

    def lenient(frame: Frame) -> Any:
        a, b = first(frame), last(frame)
        if a is None and required:
            return on_null()
        try:
            return function(a, b)
        except caught:
            return on_error()

    def general(frame: Frame) -> Any:
        values = [operand(frame) for operand in operands]
        for position in required:
            if values[position] is None:
                return on_null()
        try:
            return function(*values)
        except caught:
            return on_error()

    if len(operands) == 2 and 1 in found.nullable:
        return lenient
    return general if found.nullable or len(operands) > 2 else unary if len(operands) == 1 else binary


def _comparison(node: Call, operands: list[Code], rules: Rules) -> Code:
    compare = COMPARISONS[node.name]
    left, right = operands
    on_null = failure(f"'{node.name}' is applied to null", rules.use)
    if isinstance(node.arguments[0], Literal) and (bound := node.arguments[0].value) is not None:
        bound = right([])
        return lambda frame: on_null() if (a := left(frame)) is None else compare(a, bound)

    def code(frame: Frame) -> Any:
        a, b = left(frame), right(frame)
        return on_null() if a is None or b is None else compare(a, b)

    return code


def _converted(node: Call, code: Code, rules: Rules) -> Code:
    """Code whose result is what the call's type asks for."""
    if node.name == "sum" and node.type == REAL:
        real = Fraction if rules.exact else float
        return lambda frame: real(total) if type(total := code(frame)) is int else total
    if rules.machine_numbers and (node.family == "Number" or node.name == "sum"):
        return lambda frame: wrap(n) if type(n := code(frame)) is int and not MIN_INT <= n <= MAX_INT else n
    if node.name in ("union", "intersection") and not rules.use and isinstance(node.type, CollectionType):
        kind = node.type.kind
        if kind != "Collection":
            return lambda frame: c if (c := code(frame)).kind is kind else collection(kind, c.items)
    return code


def _equality(compiler: Compiling, node: Call, scope: Scope) -> Code:
    sides = node.source, node.arguments[0]
    left, right = (compiler.code(side, scope) for side in sides)
    wanted = node.name == "="
    if any(isinstance(side.type, ClassType | EnumType) or side.type == STRING for side in sides) or all(
        side.type == INTEGER for side in sides
    ):
        if wanted:
            return lambda frame: left(frame) == right(frame)
        return lambda frame: left(frame) != right(frame)
    same = nearly_equal if compiler.rules.machine_numbers else equal
    return lambda frame: same(left(frame), right(frame)) is wanted


def _negation(compiler: Compiling, node: Call, scope: Scope) -> Code:
    source = compiler.code(node.source, scope)
    return lambda frame: None if (value := source(frame)) is None else not value


def _junction(compiler: Compiling, node: Call, scope: Scope) -> Code:
    """`and`, `or` and `implies`: a deciding operand on either side wins over null and invalid."""
    left, right = compiler.code(node.source, scope), compiler.code(node.arguments[0], scope)
    result = node.name != "and"
    deciding = node.name == "or"

    def code(frame: Frame) -> Any:
        try:
            first = left(frame)
        except Invalid:
            if right(frame) is result:
                return result
            raise
        if first is deciding:
            return result
        second = right(frame)
        return second if first is not None or second is result else None

    return code


def _undefinedness(compiler: Compiling, node: Call, scope: Scope) -> Code:
    source = compiler.code(node.source, scope)
    null_counts = node.name == "oclIsUndefined"

    def code(frame: Frame) -> bool:
        try:
            return source(frame) is None and null_counts
        except Invalid:
            return True

    return code


_SPECIAL: dict[tuple[str, str], Callable[[Compiling, Call, Scope], Code]] = {
    ("Any", "="): _equality,
    ("Any", "<>"): _equality,
    ("Any", "oclIsUndefined"): _undefinedness,
    ("Any", "oclIsInvalid"): _undefinedness,
    ("Boolean", "not"): _negation,
    ("Boolean", "and"): _junction,
    ("Boolean", "or"): _junction,
    ("Boolean", "implies"): _junction,
}
