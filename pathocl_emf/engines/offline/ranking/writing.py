"""A rule in the normal form as OCL text, which the checker then makes a constraint of."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import count

from pathocl_emf.engines.offline.ranking import forms as f
from pathocl_emf.engines.offline.ranking.casts import with_tests
from pathocl_emf.engines.offline.ranking.forms import Form, Rule
from pathocl_emf.english.identifiers import split_identifier
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Operation, Property
from pathocl_emf.model.types import BOOLEAN, ClassType, CollectionKind, CollectionType
from pathocl_emf.ocl.lexer import quote
from pathocl_emf.ocl.printer import Printer, print_signature
from pathocl_emf.ocl.tree import Dialect

_INFIX = {op: op for op in (*f.COMPARISONS, "+", "-", "*", "/", "and", "or", "xor", "implies")} | {"iff": "="}


def written(rule: Rule, model: ClassModel, dialect: Dialect) -> str:
    writer = _Writer(model, dialect, rule.operation)
    context = writer.printer.type(ClassType(rule.context))
    if rule.operation is not None:
        context += f"::{print_signature(rule.operation, model, dialect)}"
    return f"context {context} {rule.kind}: {writer.text(with_tests(rule.body), {})}"


def written_derivation(
    context: str, feature: Property, value: Form, model: ClassModel, dialect: Dialect
) -> str:
    writer = _Writer(model, dialect, None)
    body = writer.text(with_tests(value) if value.type == BOOLEAN else value, {})
    if isinstance(feature.type, CollectionType) and getattr(value.type, "kind", None) != feature.type.kind:
        body += f"->as{feature.type.kind}()"
    owner = writer.printer.type(ClassType(context))
    return f"context {owner}::{print_signature(feature, model, dialect)} derive: {body}"


class _Writer:
    """Every operator gets brackets. The printer later leaves out those that are not needed."""

    def __init__(self, model: ClassModel, dialect: Dialect, operation: Operation | None) -> None:
        self.printer = Printer(model, dialect)
        self._parameters = {parameter.name for parameter in operation.parameters} if operation else set()

    def text(self, form: Form, names: Mapping[str, str]) -> str:
        if form.bound:
            return self._iteration(form, names)
        op, args = form.op, [self.text(argument, names) for argument in form.args]
        arrow = "->" if form.args and form.args[0].many else "."
        if op in ("=", "<>") and form.args[0].many and _kinds_differ(*form.args):
            return f"({args[0]}->asSet() {op} {args[1]}->asSet())"
        if op == "*" and form.args[1].op == "number" and (scaled := _scaled(args[0], form.args[1].value)):
            return scaled
        if op in _INFIX:
            return f"({f' {_INFIX[op]} '.join(args)})"
        match op:
            case "variable":
                return names.get(form.value) or (
                    form.value if form.value == "self" else self._name(form.value)
                )
            case "number":
                return _number(form.value)
            case "text":
                return quote(form.value)
            case "literal":
                return f"{self.printer.type(form.type)}::{self._name(form.value)}"
            case "all":
                return f"{self.printer.type(form.base)}.allInstances()"
            case "member":
                call = f"({', '.join(args[1:])})" if isinstance(form.value, Operation) else ""
                return f"{args[0]}.{self._name(form.value.name)}{call}"
            case "pre":
                return f"{args[0][:-2]}@pre()" if args[0].endswith("()") else f"{args[0]}@pre"
            case "kind" | "cast":
                name = "oclIsKindOf" if op == "kind" else "selectByKind" if form.many else "oclAsType"
                return f"{args[0]}{arrow}{name}({self.printer.type(ClassType(form.value))})"
            case "not":
                return f"(not {args[0]})"
            case "empty" | "present" if form.args[0].many or isinstance(form.args[0].type, ClassType):
                return f"{args[0]}->{'isEmpty' if op == 'empty' else 'notEmpty'}()"
            case "empty" | "present":
                return f"({'not ' if op == 'present' else ''}{args[0]}.oclIsUndefined())"
            case "first" | "last" if not getattr(form.args[0].type, "kind", CollectionKind.SET).ordered:
                return f"{args[0]}->asSequence()->{op}()"
            case "union":
                return f"{args[0]}->asSet()->union({args[1]}->asSet())"
        return f"{args[0]}{arrow}{op}({', '.join(args[1:])})"

    def _name(self, name: str) -> str:
        return self.printer.name(name)

    def _iteration(self, form: Form, names: Mapping[str, str]) -> str:
        source = self.text(form.args[0], names)
        keys = form.args[1:]
        if form.op == "pairs" or len(keys) > 1:
            first, second = self._fresh(form, names, 2)
            if form.op == "pairs":
                body = self.text(keys[0], {**names, form.value[0]: first, form.value[1]: second})
            else:
                sides = [
                    [self.text(key, {**names, form.value: own}) for own in (first, second)] for key in keys
                ]
                body = f"({' or '.join(' <> '.join(pair) for pair in sides)})"
            return f"{source}->forAll({first}, {second} | {first} <> {second} implies {body})"
        (name,) = self._fresh(form, names, 1)
        op = "isUnique" if form.op == "unique" else form.op
        return f"{source}->{op}({name} | {self.text(keys[0], {**names, form.value: name})})"

    def _fresh(self, form: Form, names: Mapping[str, str], wanted: int) -> list[str]:
        """Variables named after the last word of their type."""
        initials = (word[0] for word in reversed(split_identifier(str(form.args[0].base))))
        letter = next((initial for initial in initials if initial.isascii() and initial.isalpha()), "x")
        taken = {*names.values(), *self._parameters}
        if wanted == 1 and letter not in taken:
            return [letter]
        free = (name for n in count(3 - wanted) if (name := f"{letter}{n}") not in taken)
        return [next(free) for _ in range(wanted)]


def _kinds_differ(left: Form, right: Form) -> bool:
    return getattr(left.type, "kind", None) != getattr(right.type, "kind", None)


def _scaled(term: str, factor: Fraction) -> str | None:
    """A half is `/ 2`, and two thirds are `* 2 / 3`."""
    if factor.numerator == 1 and 1 < factor.denominator < 10:
        return f"({term} / {factor.denominator})"
    return None if _is_decimal(factor) else f"({term} * {factor.numerator} / {factor.denominator})"


def _is_decimal(value: Fraction) -> bool:
    return 10**12 % value.denominator == 0


def _number(value: Fraction) -> str:
    if not _is_decimal(value):
        return f"({value.numerator} / {value.denominator})"
    digits = f"{Decimal(value.numerator) / value.denominator:f}"
    return f"({digits})" if value < 0 else digits
