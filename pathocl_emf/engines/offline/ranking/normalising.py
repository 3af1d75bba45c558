"""From a checked constraint to its normal form, which the decoder learns and can score."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import count

from pathocl_emf.engines.offline.ranking import forms as f
from pathocl_emf.engines.offline.ranking.casts import without_tests
from pathocl_emf.engines.offline.ranking.forms import Form, Rule
from pathocl_emf.model.elements import Operation, Property
from pathocl_emf.model.types import BOOLEAN, INTEGER, STRING, ClassType, element_type
from pathocl_emf.ocl import tree

_NULL, _TRUE, _FALSE = Form("null"), Form("true"), Form("false")
# These last only until the operation around them is normalised. `count` is `->size()` of one value.
_PASSING = frozenset({"null", "true", "false", "if", "set", "count", "intersection", "substring"})
_TRANSPARENT = frozenset({"oclAsSet", "flatten", "asBag", "asSequence", "asOrderedSet"})
_SYNONYMS = {
    "isEmpty": "empty",
    "oclIsUndefined": "empty",
    "isUndefined": "empty",
    "notEmpty": "present",
    "isDefined": "present",
    "toUpper": "toUpperCase",
    "toLower": "toLowerCase",
}
_KEPT = frozenset(
    """size sum max min first last abs asSet including excluding includesAll excludesAll startsWith
    endsWith toUpperCase toLowerCase xor substring""".split()
)
_COUNT_TESTS = {
    **dict.fromkeys([(">", 0), (">=", 1), ("<>", 0)], "present"),
    **dict.fromkeys([("=", 0), ("<", 1), ("<=", 0)], "empty"),
}


class Unusual(Exception):
    """A constraint says something that the normal form has no way to say."""


def normalised(constraint: tree.Constraint) -> Rule:
    """The constraint as a rule."""
    this = f.variable("self", ClassType(constraint.context))
    if len(constraint.variables) > 1 or constraint.existential:
        raise Unusual("its context has several variables")
    body = _Normaliser().form(constraint.body, dict.fromkeys(constraint.variables, this))
    kind, feature = constraint.kind, constraint.member
    if kind == "derive" and isinstance(feature, Property):
        kind, body = "inv", _comparison("=", f.member(this, feature), body)
    elif kind == "body":
        kind, body = "post", _comparison("=", f.variable("result", body.type), body)
    elif kind not in ("inv", "pre", "post"):
        raise Unusual(f"it is a {kind} clause")
    body = f.rewritten(_about_self(body, this), without_tests)
    if stray := next((part for part in f.walk(body) if part.op in _PASSING), None):
        raise Unusual(f"it has a stray {stray.op}")
    return Rule(kind, constraint.context, feature if isinstance(feature, Operation) else None, body)


def tidied(form: Form) -> Form:
    """A decoded form in the normal form, which the choices do not enforce: `size >= 1` is `present`.

    It also loses the guards that only keep null out of an operation.
    """
    form = form._replace(args=tuple(map(tidied, form.args)))
    if form.op in f.COMPARISONS:
        return _comparison(form.op, *form.args)
    if form.op in ("forAll", "exists", "select"):
        return _iteration(form.op, form.args[0], form.value, form.args[1])
    if form.op == "pairs":
        return _pairs(form.args[0], form.value, form.args[1])
    if form.op == "implies":
        return _unguarded(*form.args)
    if form.op == "or" and (guard := form.args[0]).op == "empty" and _needs(form.args[1], guard.args[0]):
        return f.joined("or", *form.args[1:])
    if form.op in ("empty", "present", "includes", "excludes"):
        return _call(form.op, *form.args)
    return without_tests(f.joined(form.op, *form.args)) if form.op in ("and", "or") else form


def _about_self(body: Form, this: Form) -> Form:
    """What is said of all instances is said of `self`, and what sets it apart from its like, of them all."""
    if body.op in ("=", "<=") and body.args[1] == f.number(1) and body.args[0].op == "size":
        alike = body.args[0].args[0]
        if alike.op == "select" and _holds_self(alike.args[0], this):
            found = _pairs(alike.args[0], (alike.value, "self"), f.negation(alike.args[1]))
            return found if found.op == "unique" else body
    if body.op != "forAll" or not _holds_self(body.args[0], this):
        return body
    if body.args[0].op == "all" and not f.mentions(body, "self"):
        return f.substituted(body.args[1], {body.value: this})
    found = _pairs(body.args[0], (body.value, "self"), body.args[1])
    return found if found.op == "unique" else body


def _holds_self(source: Form, this: Form) -> bool:
    """Whether a collection is all instances of the context class, or is reached by a step there and back."""
    if source.op != "member" or not isinstance(back := source.value, Property):
        return source == f.instances(str(this.type))
    there = source.args[0]
    return there.args == (this,) and isinstance(there.value, Property) and there.value.name == back.opposite


class _Normaliser:
    def __init__(self) -> None:
        self._names = (f"#{n}" for n in count())

    def form(self, node: tree.Expression, known: Mapping[str, Form]) -> Form:
        match node:
            case tree.Literal():
                return _constant(node.value)
            case tree.EnumLiteral():
                return Form("literal", (), node.literal, node.type)
            case tree.Variable():
                return known.get(node.name) or f.variable(node.name, node.type)
            case tree.AllInstances():
                return f.instances(str(node.referred))
            case tree.Let():
                return self.form(node.body, {**known, node.variable.name: self.form(node.value, known)})
            case tree.Iteration():
                return self._iteration(node, known)
        operands = [self.form(child, known) for child in tree.children(node)]
        match node:
            case tree.Navigation() | tree.OperationCall():
                feature = node.property if isinstance(node, tree.Navigation) else node.operation
                found = f.member(operands[0], feature, *operands[1:])
                return f.applied("pre", found) if node.at_pre else found
            case tree.TypeOperation() if isinstance(node.referred, ClassType):
                if node.name.startswith("oclIs"):
                    if operands[0] == f.variable("self", node.referred):
                        return _TRUE
                    return Form("kind", (operands[0],), node.referred.name)
                return _cast(operands[0], node.referred.name)
            case tree.Call(family="Collection", name="size") if not operands[0].many:
                return Form("count", (operands[0],), None, INTEGER)
            case tree.Call():
                return _call(_SYNONYMS.get(node.name, node.name), *operands)
            case tree.If():
                return _choice(*operands)
            case tree.CollectionLiteral() | tree.TupleLiteral():
                return Form("set", tuple(operands), None, node.type)
        raise Unusual(type(node).__name__)

    def _iteration(self, node: tree.Iteration, known: Mapping[str, Form]) -> Form:
        source = self.form(node.source, known)
        names = [next(self._names) for _ in node.variables]
        inner = {v.name: f.variable(name, v.type) for v, name in zip(node.variables, names, strict=True)}
        if node.name == "collect" and _is_path(node.body, node.variables[0].name):
            return self.form(node.body, {**known, node.variables[0].name: source})
        body = self.form(node.body, {**known, **inner})
        if len(names) == 2 and node.name in ("forAll", "exists"):
            if node.name == "forAll":
                return _pairs(source, (names[0], names[1]), body)
            return f.negation(_pairs(source, (names[0], names[1]), f.negation(body)))
        if len(names) > 1:
            raise Unusual("an iterator with several variables")
        return _iteration(node.name, source, names[0], body)


def _is_path(node: tree.Expression, start: str) -> bool:
    while True:
        match node:
            case tree.Navigation() | tree.OperationCall(arguments=()) | tree.TypeOperation(name="oclAsType"):
                node = node.source
            case _:
                return isinstance(node, tree.Variable) and node.name == start


def _constant(value: bool | int | float | str | None) -> Form:
    if value is None:
        return _NULL
    if isinstance(value, bool):
        return _TRUE if value else _FALSE
    return f.text(value) if isinstance(value, str) else f.number(Fraction(str(value)))


def _cast(source: Form, class_name: str) -> Form:
    return source if source.base == ClassType(class_name) else f.cast(source, class_name)


def _choice(condition: Form, then: Form, otherwise: Form) -> Form:
    if then.type != BOOLEAN or _NULL in (then, otherwise):
        return Form("if", (condition, then, otherwise), None, then.type)
    if {then, otherwise} == {_TRUE, _FALSE}:
        return condition if then == _TRUE else _denial(condition)
    if _TRUE in (then, otherwise):
        return _implies(condition, then) if otherwise == _TRUE else _implies(f.negation(condition), otherwise)
    if _FALSE in (then, otherwise):
        holds = (condition, then) if otherwise == _FALSE else (f.negation(condition), otherwise)
        return f.joined("and", *dict.fromkeys(holds))
    return f.joined("and", _implies(condition, then), _implies(f.negation(condition), otherwise))


def _call(name: str, source: Form, *arguments: Form) -> Form:
    if name in _TRANSPARENT:
        return source
    if name in f.COMPARISONS:
        return _comparison(name, source, *arguments)
    if name in f.ARITHMETIC:
        return _calculation(name, source, *arguments)
    match name:
        case "not":
            return _denial(source)
        case "and":
            return f.joined(name, *(dict.fromkeys(p for p in (source, *arguments) if p != _TRUE) or [_TRUE]))
        case "or" if source.op == "empty" and _needs(arguments[0], source.args[0]):
            return _implies(f.negation(source), arguments[0])
        case "or":
            return f.joined(name, source, *arguments)
        case "implies":
            return _implies(source, *arguments)
        case "empty" | "present":
            return _emptiness(name, source)
        case "includes":
            return _includes(source, *arguments)
        case "excludes":
            return _denial(_includes(source, *arguments))
        case "sum" if source.op == "collect" and source.args[1].op == "size":
            return _total_size(source)
        case "excluding" if arguments == (_NULL,):
            return source
        case "union" | "intersection":
            return f.applied(name, *map(_without_as_set, (source, *arguments)))
        case "max" | "min" if arguments:
            raise Unusual(name)
    if name not in _KEPT:
        raise Unusual(name)
    return f.applied(name, source, *arguments)


def _without_as_set(form: Form) -> Form:
    return form.args[0] if form.op == "asSet" else form


def _total_size(sizes: Form) -> Form:
    source, (counted,) = sizes.args[0], sizes.args[1].args
    if counted.op == "member" and counted.many and counted.args[0].value == sizes.value:
        return f.applied("size", f.member(source, counted.value))
    return f.applied("sum", sizes)


def _denial(form: Form) -> Form:
    denied = f.negation(form)
    if denied.op in ("forAll", "exists"):
        return _iteration(denied.op, denied.args[0], denied.value, denied.args[1])
    return _implies(*denied.args) if denied.op == "implies" else denied


def _implies(condition: Form, consequence: Form) -> Form:
    tests = [test for test in f.parts("and", condition) if test != _TRUE]
    return f.implication(f.joined("and", *tests), consequence) if tests else consequence


def _unguarded(condition: Form, consequence: Form) -> Form:
    condition, consequence = f.implication(condition, consequence).args
    tests = f.parts("and", condition)
    kept = [
        test
        for test in tests
        if not (test.op == "present" and any(_needs(other, test.args[0]) for other in (*tests, consequence)))
    ]
    return _implies(f.joined("and", *kept), consequence) if kept else consequence


def _needs(form: Form, value: Form) -> bool:
    """Whether a formula does something with a single value that cannot be done with null."""
    strict = ("member", "size", "cast", *f.ORDERINGS, *f.ARITHMETIC)
    return not value.many and any(part.op in strict and value in part.args for part in f.walk(form))


def _emptiness(op: str, source: Form) -> Form:
    if source.op == "asSet":
        return _emptiness(op, source.args[0])
    if source.op == "intersection":
        each = f.variable("#shared", source.base)
        shared = f.iteration("exists", source.args[0], each.value, Form("includes", (source.args[1], each)))
        return shared if op == "present" else Form("excludesAll", source.args)
    if source.op == "select":
        some = _iteration("exists", source.args[0], source.value, source.args[1])
        return some if op == "present" else _denial(some)
    return Form(op, (source,))


def _includes(whole: Form, part: Form) -> Form:
    if whole.op == "set":
        return f.joined("or", *(_comparison("=", part, item) for item in whole.args))
    if whole.op == "asSet":
        return _includes(whole.args[0], part)
    if not whole.many:
        return _comparison("=", whole, part)
    if whole.op == "member" and part.op in f.CONSTANTS and not f.member(_NULL, whole.value).many:
        each = f.variable("#each", whole.args[0].base)
        return f.iteration(
            "exists", whole.args[0], each.value, Form("=", (f.member(each, whole.value), part))
        )
    return Form("includes", (whole, part))


def _comparison(op: str, left: Form, right: Form) -> Form:
    if left.op in (*f.CONSTANTS, "null", "true", "false", "if") and right.op not in f.CONSTANTS:
        op, left, right = f.MIRRORED[op], right, left
    if right == _NULL:
        return _emptiness("empty" if op == "=" else "present", left)
    if right in (_TRUE, _FALSE):
        return left if (right == _TRUE) == (op == "=") else _denial(left)
    if left.op == "substring" and right.op == "text" and op in ("=", "<>"):
        whole, *bounds = left.args
        if bounds == [f.number(1), f.number(len(right.value))]:
            starts = f.applied("startsWith", whole, right)
            return starts if op == "=" else f.negation(starts)
    if right.op == "if":
        return _choice(right.args[0], *(_comparison(op, left, branch) for branch in right.args[1:]))
    if op == "=" and right == f.number(1) and left.op in ("count", "+"):
        counts = left.args if left.op == "+" else (left,)
        if all(part.op == "count" for part in counts):
            tests = tuple(Form("present", part.args) for part in counts)
            return Form("xor", tests) if len(tests) == 2 else tests[0]
    if (
        left.op in ("size", "count")
        and right.op == "number"
        and (test := _COUNT_TESTS.get((op, right.value)))
    ):
        (counted,) = left.args
        if left.op == "size" and counted.type == STRING:
            return Form("<>" if test == "present" else "=", (counted, f.text("")))
        return _emptiness(test, counted)
    if left.type == BOOLEAN and not {left.op, right.op} <= {"member", "pre", "variable"}:
        return Form("iff" if op == "=" else "xor", (left, right))
    if left.many and right.many:
        left, right = _without_as_set(left), _without_as_set(right)
    return Form(op, (left, right))


def _calculation(op: str, left: Form, right: Form | None = None) -> Form:
    if right is None:
        return _calculation("*", left, f.number(-1))
    if op == "/" and right.op == "number" and right.value:
        return _calculation("*", left, f.number(1 / right.value))
    if left.op == right.op == "number" and op in "+-*":
        values = {"+": left.value + right.value, "-": left.value - right.value, "*": left.value * right.value}
        return f.number(values[op])
    if left.op == "number" and op in "+*":
        left, right = right, left
    if op == "*" == left.op and right.op == "number" == left.args[1].op:
        return _calculation("*", left.args[0], f.number(left.args[1].value * right.value))
    return f.applied(op, left, right)


def _iteration(op: str, source: Form, name: str, body: Form) -> Form:
    match op:
        case "reject":
            return _iteration("select", source, name, _denial(body))
        case "one":
            return Form("=", (f.applied("size", _iteration("select", source, name, body)), f.number(1)))
        case "isUnique":
            return f.iteration("unique", source, name, *(body.args if body.op == "set" else (body,)))
        case "closure" if source.op == "set" and len(source.args) == 1:
            return f.iteration(op, source.args[0], name, body)
        case "collect" | "closure":
            return f.iteration(op, source, name, body)
    if op not in ("forAll", "exists", "select"):
        raise Unusual(op)
    if source.op == "asSet" and op != "select":
        return _iteration(op, source.args[0], name, body)
    if source.op == "select":
        test = f.substituted(source.args[1], {source.value: f.variable(name, source.base)})
        whole = _implies(test, body) if op == "forAll" else f.joined("and", test, body)
        return _iteration(op, source.args[0], name, whole)
    if not source.many and op != "select":
        return f.substituted(body, {name: source})
    return _narrowed(op, source, name, body) or _shortened(op, source, name, body)


def _narrowed(op: str, source: Form, name: str, body: Form) -> Form | None:
    """A test of the variable's class becomes a part of the source."""
    conditional = op == "forAll" and body.op == "implies"
    tests = f.parts("and", body.args[0] if conditional else body if op != "forAll" else f.negation(body))
    kind = next((test for test in tests if test.op == "kind" and test.args[0].value == name), None)
    if kind is None or (op == "forAll" and not conditional and len(tests) > 1):
        return None
    source, each = _cast(source, kind.value), f.variable(name, ClassType(kind.value))
    rest = [test for test in tests if test is not kind]
    if conditional:
        body = f.implication(f.joined("and", *rest), body.args[1]) if rest else body.args[1]
    elif rest:
        body = f.joined("and", *rest)
    else:
        return source if op == "select" else Form("present" if op == "exists" else "empty", (source,))
    body = f.rewritten(
        f.substituted(body, {name: each}), lambda p: each if p == f.cast(each, kind.value) else p
    )
    return _iteration(op, source, name, body)


def _shortened(op: str, source: Form, name: str, body: Form) -> Form:
    """Quantifiers that only test membership, or only lead on to another collection."""
    each = f.variable(name, source.base)
    if (op, body.op) in (("exists", "="), ("forAll", "<>")) and each in body.args:
        other = body.args[body.args[0] == each]
        if not f.mentions(other, name):
            return Form("includes" if op == "exists" else "excludes", (source, other))
    if op == "forAll" and body.op in ("includes", "excludes") and body.args[1] == each:  # noqa: SIM102
        if not f.mentions(body.args[0], name):
            return Form(f"{body.op}All", (body.args[0], source))
    if op == body.op != "select" and not f.mentions(body.args[1], name):
        step = body.args[0]
        if step.op == "member" and step.args == (each,):
            return f.iteration(op, f.member(source, step.value), body.value, body.args[1])
    if op == body.op == "forAll" and body.args[0] == source:
        return _pairs(source, (name, body.value), body.args[1])
    return f.iteration(op, source, name, body)


def _pairs(source: Form, names: tuple[str, str], body: Form) -> Form:
    first, second = (f.variable(name, element_type(source.type)) for name in names)
    body = f.substituted(body, {second.value: second})
    same = {Form("=", (first, second)), Form("=", (second, first))}
    options = [option for option in f.alternatives(body) if option not in same]
    keys = list(_keys(options, first, second))
    if options and len(keys) == len(options):
        return f.iteration("unique", source, names[0], *keys)
    if body.op == "implies":
        rest = [test for test in f.parts("and", body.args[0]) if f.negation(test) not in same]
        body = f.implication(f.joined("and", *rest), body.args[1]) if rest else body.args[1]
    elif options:
        body = f.joined("or", *options)
    return Form("pairs", (source, body), names)


def _keys(options: list[Form], first: Form, second: Form) -> Iterator[Form]:
    for option in options:
        if option.op == "<>":
            mine, theirs = sorted(option.args, key=lambda side: f.mentions(side, second.value))
            if f.substituted(mine, {first.value: second}) == theirs:
                yield mine
