"""A small normal form of OCL, with one way to say each common thing, so that a decoder has few choices.

| `op` | `args` | `value` |
|---|---|---|
| `variable` | | its name |
| `number`, `text`, `literal` | | a `Fraction`, a string, an enumeration literal's name |
| `all` | | the class |
| `member` | source, then arguments | the property or operation; on a collection it collects |
| `pre` | a `member` | |
| `kind`, `cast` | source | the class; `cast` tests one value too, and selects from many |
| `forAll`, `exists`, `select`, `collect`, `closure` | source, body | the variable's name |
| `unique` | source, then the parts of the key | the variable's name |
| `pairs` | source, what holds of any two different elements | the two names |
| `and`, `or` | two or more | |
| any other | the operands of the OCL operation of that name | |

`empty` and `present` stand for all tests of null and of emptiness. `not` stands only before an atom.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from pathocl_emf.model.elements import ClauseKind, Operation, Property
from pathocl_emf.model.types import (
    BOOLEAN,
    INTEGER,
    REAL,
    STRING,
    VOID,
    ClassType,
    CollectionKind,
    CollectionType,
    Type,
    element_type,
)

ORDERINGS = ("<", "<=", ">", ">=")
COMPARISONS = ("=", "<>", *ORDERINGS)
CONNECTIVES = ("and", "or", "implies", "xor", "iff")
ARITHMETIC = ("+", "-", "*", "/", "mod")
CONSTANTS = ("number", "text", "literal")
BINDERS = ("forAll", "exists", "select", "collect", "closure", "unique", "pairs")
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "<>": "<>"}
_CONTRARIES = {"<": ">=", "<=": ">", "=": "<>", "empty": "present", "includes": "excludes", "iff": "xor"}
CONTRARY = _CONTRARIES | {second: first for first, second in _CONTRARIES.items()}


class Form(NamedTuple):
    op: str
    args: tuple[Form, ...] = ()
    value: Any = None
    type: Type = BOOLEAN

    @property
    def many(self) -> bool:
        return isinstance(self.type, CollectionType)

    @property
    def base(self) -> Type:
        """The type of the value, or of each of the values."""
        return element_type(self.type)

    @property
    def bound(self) -> tuple[str, ...]:
        """The variables that it declares."""
        if self.op not in BINDERS:
            return ()
        return tuple(self.value) if self.op == "pairs" else (self.value,)


class Rule(NamedTuple):
    """A form with its context."""

    kind: ClauseKind
    context: str
    operation: Operation | None
    body: Form


def variable(name: str, type_: Type) -> Form:
    return Form("variable", (), name, type_)


def number(value: Fraction | int) -> Form:
    return Form("number", (), Fraction(value), INTEGER if Fraction(value).denominator == 1 else REAL)


def text(value: str) -> Form:
    return Form("text", (), value, STRING)


def instances(class_name: str) -> Form:
    return Form("all", (), class_name, CollectionType(CollectionKind.SET, ClassType(class_name)))


def type_of(feature: Property | Operation) -> Type:
    return feature.type if isinstance(feature, Property) else feature.result or VOID


def member(source: Form, feature: Property | Operation, *arguments: Form) -> Form:
    type_ = type_of(feature)
    return Form("member", (source, *arguments), feature, collected(source, type_) if source.many else type_)


def collected(source: Form, type_: Type) -> Type:
    """The type of a collection with a value of `type_` for each element of `source`."""
    ordered = isinstance(source.type, CollectionType) and source.type.kind.ordered
    return CollectionType(CollectionKind.of(ordered=ordered, unique=False), element_type(type_))


def cast(source: Form, class_name: str) -> Form:
    source = source.args[0] if source.op == "cast" else source
    type_: Type = ClassType(class_name)
    if isinstance(source.type, CollectionType):
        type_ = CollectionType(source.type.kind, type_)
    return Form("cast", (source,), class_name, type_)


def applied(op: str, source: Form, *arguments: Form) -> Form:
    """An operation of the standard library, with its result's type."""
    type_: Type = BOOLEAN
    if op in ("size", "mod"):
        type_ = INTEGER
    elif op in ARITHMETIC:
        whole = op != "/" and source.type == arguments[0].type == INTEGER
        type_ = INTEGER if whole else REAL
    elif op in ("sum", "max", "min", "first", "last", "abs", "toUpperCase", "toLowerCase"):
        type_ = source.base
    elif op in ("asSet", "union", "intersection"):
        type_ = CollectionType(CollectionKind.SET, source.base)
    elif op in ("pre", "including", "excluding"):
        type_ = source.type
    return Form(op, (source, *arguments), None, type_)


def iteration(op: str, source: Form, name: str, *bodies: Form) -> Form:
    type_: Type = BOOLEAN
    if op == "select":
        type_ = source.type
    elif op == "collect":
        type_ = collected(source, bodies[0].type)
    elif op == "closure":
        type_ = CollectionType(CollectionKind.SET, bodies[0].base)
    return Form(op, (source, *bodies), name, type_)


def parts(op: str, form: Form) -> tuple[Form, ...]:
    """The operands of an `and` or an `or`. Any other form is its own only part."""
    return form.args if form.op == op else (form,)


def joined(op: str, *operands: Form) -> Form:
    flat = tuple(part for operand in operands for part in parts(op, operand))
    return flat[0] if len(flat) == 1 else Form(op, flat)


def implication(condition: Form, consequence: Form) -> Form:
    if consequence.op == "implies":
        return Form("implies", (joined("and", condition, consequence.args[0]), consequence.args[1]))
    return Form("implies", (condition, consequence))


def negation(form: Form) -> Form:
    if form.op in CONTRARY:
        return form._replace(op=CONTRARY[form.op])
    match form.op:
        case "not":
            return form.args[0]
        case "or":
            return joined("and", *map(negation, form.args))
        case "and":
            return implication(joined("and", *form.args[:-1]), negation(form.args[-1]))
        case "implies":
            return joined("and", form.args[0], negation(form.args[1]))
        case "forAll" | "exists":
            dual = "exists" if form.op == "forAll" else "forAll"
            return Form(dual, (form.args[0], negation(form.args[1])), form.value)
    return Form("not", (form,))


def alternatives(form: Form) -> tuple[Form, ...]:
    """A formula as a list of things of which one must hold."""
    if form.op == "implies":
        denied = (negation(condition) for condition in parts("and", form.args[0]))
        return tuple(found for part in (*denied, form.args[1]) for found in alternatives(part))
    if form.op == "or":
        return tuple(found for part in form.args for found in alternatives(part))
    return (form,)


def walk(form: Form) -> Iterator[Form]:
    yield form
    for argument in form.args:
        yield from walk(argument)


def mentions(form: Form, name: str) -> bool:
    return any(part.op == "variable" and part.value == name for part in walk(form))


def rewritten(form: Form, change: Callable[[Form], Form]) -> Form:
    """A form with `change` applied to every part, from the leaves up."""
    return change(form._replace(args=tuple(rewritten(argument, change) for argument in form.args)))


def substituted(form: Form, values: dict[str, Form]) -> Form:
    return rewritten(form, lambda part: values.get(part.value, part) if part.op == "variable" else part)
