"""Turns the typed tree into closures, once, so that each object costs only the calls of those closures."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from math import isfinite
from operator import itemgetter
from typing import Any, NamedTuple, assert_never

from pathocl_emf.model import types
from pathocl_emf.model.elements import Operation
from pathocl_emf.model.state import EnumValue, State
from pathocl_emf.ocl import tree
from pathocl_emf.ocl.evaluation.budget import Budget
from pathocl_emf.ocl.evaluation.calls import call_code, failure
from pathocl_emf.ocl.evaluation.frames import Code, Frame, Variables
from pathocl_emf.ocl.evaluation.iterators import held, iterate_code, iteration_code
from pathocl_emf.ocl.evaluation.members import Members, Routine
from pathocl_emf.ocl.evaluation.navigation import instances_code, navigation_code, operation_code
from pathocl_emf.ocl.evaluation.objects import type_test
from pathocl_emf.ocl.evaluation.values import as_real, check_nesting
from pathocl_emf.ocl.limits import LEVELS_PER_STACK, on_fresh_stack
from pathocl_emf.ocl.stdlib import Rules
from pathocl_emf.ocl.stdlib.values import (
    UNLIMITED,
    Collection,
    EvaluationError,
    Invalid,
    MapValue,
    TupleValue,
    TypeValue,
    check_size,
    collection,
)
from pathocl_emf.ocl.tree import Constraint, Expression

_ATOMS = (tree.Literal, tree.EnumLiteral, tree.TypeLiteral, tree.AllInstances)
# What is no higher than this is not worth a stack of its own.
_SHALLOW = 15
_BUILDERS = (tree.CollectionLiteral, tree.TupleLiteral, tree.Call, tree.Iteration)


class _Facts(NamedTuple):
    node: Expression
    free: frozenset[str]
    height: int


class Compiler:
    """Compiles expressions for one state, which must not change afterwards."""

    def __init__(
        self,
        state: State,
        rules: Rules,
        definitions: Sequence[Constraint],
        budget: Budget,
        before: State | None = None,
    ) -> None:
        self.rules = rules
        self.budget = budget
        self.members = Members(state, rules, definitions, self._definition, budget)
        self._earlier = None if before in (None, state) else Compiler(before, rules, definitions, budget)
        # Each entry keeps its node alive, so that no other node can take over its `id`.
        self._facts: dict[int, _Facts] = {}
        # How many nodes are being compiled inside one another.
        self._depth = 0

    @property
    def before(self) -> Members:
        return (self._earlier or self).members

    def routine(self, node: Expression, names: Sequence[str], *, fallible: bool = False) -> Routine:
        """A function from the values of the named variables to the value of `node`."""
        scope = Variables()
        for name in names:
            scope, _ = scope.declare(name, fallible=fallible)
        code = self.code(node, scope)
        locals_ = scope.frame[len(names) :]
        return lambda *values: code([*values, *locals_])

    def _definition(self, definition: Constraint) -> tuple[Routine, int]:
        parameters = definition.member.parameters if isinstance(definition.member, Operation) else ()
        names = [*definition.variables[:1], *(p.name for p in parameters)]
        if definition.member and "result" in self.free(definition.body).difference(names):
            raise EvaluationError(
                f"the body of {definition.context}::{definition.member.name} reads 'result', so it cannot be "
                "evaluated; write the value itself"
            )
        routine = self.routine(definition.body, names)
        return routine, min(self._facts_of(definition.body).height, LEVELS_PER_STACK) + 1

    def free(self, node: Expression) -> frozenset[str]:
        return self._facts_of(node).free

    def _facts_of(self, root: Expression) -> _Facts:
        if id(root) not in self._facts:
            for node in reversed(list(tree.walk(root))):
                below = [self._facts[id(child)] for child in tree.children(node)]
                height = 1 + max((facts.height for facts in below), default=0)
                self._facts[id(node)] = _Facts(node, _free(node, [facts.free for facts in below]), height)
        return self._facts[id(root)]

    def code(self, node: Expression, scope: Variables) -> Code:
        if id(node) in scope.replaced:
            return scope.replaced[id(node)]
        height = self._facts_of(node).height
        self._depth += 1
        try:
            if self._depth % LEVELS_PER_STACK == 0 and height > _SHALLOW:
                code = _on_own_stack(on_fresh_stack(self._code, node, scope))
            else:
                code = self._code(node, scope)
        finally:
            self._depth -= 1
        if isinstance(node, _BUILDERS) and _holds_anything(node.type):
            code = _unnested(code)
        if isinstance(node, _ATOMS) or self.free(node):
            return code
        if scope.replaced and any(id(part) in scope.replaced for part in tree.walk(node)):
            return code
        return _once(code, self.members)

    def _code(self, node: Expression, scope: Variables) -> Code:
        match node:
            case tree.Literal():
                return self._literal(node)
            case tree.EnumLiteral():
                return _constant(EnumValue(str(node.type), node.literal))
            case tree.TypeLiteral():
                assert isinstance(node.type, types.MetaType)
                return _constant(TypeValue(node.type.referred))
            case tree.Variable():
                read = itemgetter(scope.slots[node.name])
                return (
                    _raising(read) if node.name in scope.fallible and not self.rules.fails_with_null else read
                )
            case tree.Range():
                return self._range(node, scope)
            case tree.CollectionLiteral():
                return self._collection(node, scope)
            case tree.TupleLiteral():
                parts = [(name, self.code(part, scope)) for name, part in node.parts]
                return lambda frame: TupleValue({name: part(frame) for name, part in parts})
            case tree.MapLiteral():
                entries = [(self.code(at, scope), self.code(value, scope)) for at, value in node.entries]
                return lambda frame: MapValue.of([(at(frame), value(frame)) for at, value in entries])
            case tree.Navigation():
                return navigation_code(self, node, scope)
            case tree.TuplePart():
                source, name = self.code(node.source, scope), node.name
                on_null = failure(f"'{name}' is asked of null", self.rules)
                return lambda frame: on_null() if (found := source(frame)) is None else found.parts[name]
            case tree.Call():
                return call_code(self, node, scope)
            case tree.OperationCall():
                return operation_code(self, node, scope)
            case tree.TypeOperation():
                return self._type_operation(node, scope)
            case tree.AllInstances():
                return instances_code(self, node)
            case tree.Iteration():
                return iteration_code(self, node, scope)
            case tree.Iterate():
                return iterate_code(self, node, scope)
            case tree.Let():
                return self._let(node, scope)
            case tree.If():
                return self._if(node, scope)
            case _:
                assert_never(node)

    def _literal(self, node: tree.Literal) -> Code:
        if node.type == types.ERROR:
            raise EvaluationError("an expression with an error cannot be evaluated")
        if node.type == types.INVALID:
            return _raising(_constant(Invalid("the literal 'invalid'")))
        if node.type == types.UNLIMITED_NATURAL and node.value is None:
            return _constant(UNLIMITED)
        if isinstance(number := node.value, float) and isfinite(number):
            return _constant(as_real(Decimal(repr(number)), self.rules))
        return _constant(node.value)

    def _range(self, node: tree.Range, scope: Variables) -> Code:
        first, last = self.code(node.first, scope), self.code(node.last, scope)
        on_null = failure("a bound of a range is null", self.rules)

        def code(frame: Frame) -> Sequence[Any]:
            low, high = first(frame), last(frame)
            if low is None or high is None:
                return [on_null()]
            if UNLIMITED in (low, high):
                raise EvaluationError("a range cannot have '*' as a bound")
            check_size(high - low + 1, f"the range {low}..{high}")
            # An element of a range takes memory as well as time, so it counts four times.
            self.budget.spend(4 * max(0, int(high - low)))
            return range(int(low), int(high) + 1)

        return code

    def _collection(self, node: tree.CollectionLiteral, scope: Variables) -> Code:
        assert isinstance(node.type, types.CollectionType)
        kind = types.CollectionKind.BAG if node.type.kind == "Collection" else node.type.kind
        parts = [(self.code(item, scope), isinstance(item, tree.Range)) for item in node.items]

        def code(frame: Frame) -> Collection:
            items: list[Any] = []
            for part, is_range in parts:
                items.extend(part(frame) if is_range else (part(frame),))
                check_size(len(items))
            return collection(kind, items)

        return code

    def _type_operation(self, node: tree.TypeOperation, scope: Variables) -> Code:
        source, declared = self.code(node.source, scope), node.source.type
        selects = node.name.startswith("select")
        if selects and isinstance(declared, types.CollectionType):
            declared = declared.element
        test = type_test(self, node.referred, declared, exact=node.name in ("oclIsTypeOf", "selectByType"))
        on_null = failure(f"'{node.name}' is applied to null", self.rules)
        if selects:
            takes_null = node.name == "selectByType" and node.referred is types.VOID
            return lambda frame: (
                on_null()
                if (found := source(frame)) is None
                else Collection(
                    found.kind, [item for item in found.items if (takes_null if item is None else test(item))]
                )
            )
        if node.name == "oclAsType":
            on_misfit = failure(f"the value is not of the type {node.referred}", self.rules)
            return lambda frame: found if (found := source(frame)) is None or test(found) else on_misfit()
        return lambda frame: test(source(frame))

    def _let(self, node: tree.Let, scope: Variables) -> Code:
        value = held(self.code(node.value, scope))
        inner, slot = scope.declare(node.variable.name, fallible=not self.rules.fails_with_null)
        body = self.code(node.body, inner)

        def code(frame: Frame) -> Any:
            frame[slot] = value(frame)
            return body(frame)

        return code

    def _if(self, node: tree.If, scope: Variables) -> Code:
        condition, then, otherwise = (self.code(part, scope) for part in tree.children(node))
        on_null = failure("the condition of 'if' is null", self.rules)
        return lambda frame: (
            on_null() if (c := condition(frame)) is None else (then if c else otherwise)(frame)
        )


def _free(node: Expression, used: list[frozenset[str]]) -> frozenset[str]:
    """The variables that a node uses and does not declare, given those of its children."""
    match node:
        case tree.Variable():
            return frozenset([node.name])
        case tree.Let():
            used[-1] -= {node.variable.name}
        case tree.Iteration():
            used[-1] -= {variable.name for variable in node.variables}
        case tree.Iterate():
            used[-1] -= {variable.name for variable in (node.accumulator, *node.variables)}
    return frozenset().union(*used)


def _holds_anything(type_: types.Type) -> bool:
    if isinstance(type_, types.TupleType):
        return any(part == types.ANY or _holds_anything(part) for _, part in type_.parts)
    return isinstance(type_, types.CollectionType) and (
        type_.element == types.ANY or _holds_anything(type_.element)
    )


def _on_own_stack(code: Code) -> Code:
    return lambda frame: on_fresh_stack(code, frame)


def _unnested(code: Code) -> Code:
    return lambda frame: check_nesting(code(frame))


def _constant(value: Any) -> Code:
    return lambda frame: value


def _raising(code: Code) -> Code:
    """Code that raises the `invalid` which `code` returns."""

    def read(frame: Frame) -> Any:
        if type(value := code(frame)) is Invalid:
            raise Invalid(*value.args)
        return value

    return read


def _once(code: Code, members: Members) -> Code:
    """Code for an expression without variables, whose value is the same for every object."""
    known: list[Any] = []
    members.on_move(known.clear)
    attempt = held(code)

    def read(frame: Frame) -> Any:
        if not known:
            known.append(attempt(frame))
        if type(known[0]) is Invalid:
            raise Invalid(*known[0].args)
        return known[0]

    return read
