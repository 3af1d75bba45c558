"""Guards that keep a rule about an unset optional feature from ending in an exception in Eclipse.

A guarded rule has the original's value wherever that had one. Elsewhere it says what a modeler means: a
demand on a value applies only where there is one, and an unset value meets no condition and is not counted.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import NamedTuple

from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Property
from pathocl_emf.model.types import BOOLEAN, STRING, VOID, CollectionType
from pathocl_emf.ocl import tree
from pathocl_emf.ocl.dialects import Dialect
from pathocl_emf.ocl.limits import LEVELS_PER_STACK
from pathocl_emf.ocl.printer import print_expression
from pathocl_emf.ocl.tree import Call, Constraint, Expression, Iteration, Literal, Navigation, Variable

# Expressions that may be null, by their text, in the order in which they must be tested.
Optionals = dict[str, Expression]

_NULL = Literal(VOID, None)
_CONNECTIVES = frozenset({"and", "or", "implies"})
_NULL_SOURCE_IS_FINE = frozenset("= <> oclAsSet oclType toString concat".split())
_CATCH_FAILURES = frozenset({"oclIsUndefined", "oclIsInvalid", "isDefined"})
_NULL_ARGUMENT_FAILS = frozenset({"Number", "String", "Date", "Boolean"})
_NULL_ELEMENT_FAILS = frozenset({"sum", "max", "min"})
_CONDITIONAL = frozenset({"exists", "one", "any", "select", "reject"})


def guarded(constraint: Constraint, model: ClassModel) -> Constraint:
    """An invariant or condition with guards. It is the same object if it needs none, or is nested deeply."""
    if constraint.kind not in ("inv", "pre", "post") or _is_deep(constraint.body):
        return constraint
    body = _Guarder(model).formula(constraint.body, demanded=True)
    return constraint if body == constraint.body else replace(constraint, body=body)


def _is_deep(body: Expression) -> bool:
    level = [body]
    for _ in range(2 * LEVELS_PER_STACK):
        level = [child for node in level for child in tree.children(node)]
    return bool(level)


class _Binding(NamedTuple):
    """What is known of a variable: what its value needs, and whether it may be null."""

    needs: Optionals
    optional: bool


@dataclass(frozen=True, slots=True)
class _Guarder:
    """Guards the expressions at one place, where those in `known` are not null."""

    model: ClassModel
    known: frozenset[str] = frozenset()
    variables: Mapping[str, _Binding] = field(default_factory=dict)

    def formula(self, node: Expression, *, demanded: bool) -> Expression:
        """A Boolean with guards. What is `demanded` holds if its values are unset; a condition does not."""
        needs = self._needs(node) | self._if_optional(node)
        if not needs:
            return self._inside(node, demanded)
        test = reduce(_and, map(_is_set, needs.values()))
        body = self._knowing(needs)._inside(node, demanded)
        if demanded and not _asks_for_text(node):
            if _is(body, "implies"):
                return _joined("implies", _and(test, tree.children(body)[0]), tree.children(body)[1])
            return _joined("implies", test, body)
        return _and(test, body)

    def _inside(self, node: Expression, demanded: bool) -> Expression:
        match node:
            case Call(family="Boolean", name="and" | "or" | "implies"):
                left, right = node.source, node.arguments[0]
                # Either side decides where it can, even if the other one fails.
                beside_right = self._knowing(self._facts(right, node.name == "and"))
                tested = self._facts(left, node.name != "or")
                # `a = null or ...` is no choice between two demands: it says `a <> null implies ...`.
                is_choice = node.name == "or" and not tested
                left = beside_right.formula(left, demanded=demanded and node.name == "and")
                right = self._knowing(tested).formula(right, demanded=demanded and not is_choice)
                return replace(node, source=left, arguments=(right,))
            case Call(family="Boolean", name="not"):
                return replace(node, source=self.formula(node.source, demanded=False))
            case Call(name=name) if name in _CATCH_FAILURES:
                return node
            case Call(name=name) if name in _NULL_ELEMENT_FAILS and self._may_hold_null(node.source):
                source = self._part(node.source)
                return replace(node, source=Call(source.type, "Collection", "excluding", source, (_NULL,)))
            case tree.If():
                return replace(
                    node,
                    condition=self.formula(node.condition, demanded=False),
                    then=self._knowing(self._facts(node.condition, True))._part(node.then, demanded),
                    otherwise=self._knowing(self._facts(node.condition, False))._part(
                        node.otherwise, demanded
                    ),
                )
            case tree.Let():
                body = self._within(node)._part(node.body, demanded)
                return replace(node, value=self._inside(node.value, False), body=body)
            case Iteration():
                return self._loop(node, demanded)
            case Call() | tree.OperationCall():
                arguments = tuple(self._inside(argument, False) for argument in node.arguments)
                return replace(node, source=self._inside(node.source, False), arguments=arguments)
            case Navigation():
                safe = node.safe and self._key(node.source) not in self.known
                return replace(node, source=self._inside(node.source, False), safe=safe)
            case tree.TypeOperation() | tree.TuplePart():
                return replace(node, source=self._inside(node.source, demanded))
            case tree.TupleLiteral():
                parts = (
                    (name, self._part(value, demanded) if name == "status" else value)
                    for name, value in node.parts
                )
                return replace(node, parts=tuple(parts))
        return node

    def _part(self, node: Expression, demanded: bool = False) -> Expression:
        return self.formula(node, demanded=demanded) if node.type is BOOLEAN else self._inside(node, False)

    def _loop(self, node: Iteration, demanded: bool) -> Expression:
        source, each = self._inside(node.source, False), node.variables[0]
        inner = self._declaring(node.variables, _Binding({}, self._may_hold_null(node.source)))
        if isinstance(filtered := node.source, Iteration) and filtered.name == "select":
            # What the filter has tested need not be tested again.
            tested = inner._facts(filtered.body, True) if filtered.variables[0].name == each.name else {}
            inner = inner._knowing(tested)
        if node.name == "forAll" or node.name in _CONDITIONAL:
            body = inner.formula(node.body, demanded=demanded and node.name == "forAll")
            return replace(node, source=source, body=body)
        needs = inner._needs(node.body) | (inner._if_optional(node.body) if node.name == "sortedBy" else {})
        if needs and node.name != "closure":
            if list(needs) == [self._key(each)]:
                source = Call(source.type, "Collection", "excluding", source, (_NULL,))
            else:
                test = reduce(_and, map(_is_set, needs.values()))
                source = Iteration(source.type, "select", source, (each,), test)
        return replace(node, source=source, body=inner._knowing(needs)._inside(node.body, False))

    def _needs(self, node: Expression) -> Optionals:
        """What makes `node` fail by being null."""
        match node:
            case Variable():
                needs = self.variables[node.name].needs if node.name in self.variables else {}
                return {key: found for key, found in needs.items() if key not in self.known}
            case Navigation() | tree.OperationCall():
                parts = [self._needs(child) for child in tree.children(node)]
                return _all([parts[0], {} if node.safe else self._if_optional(node.source), *parts[1:]])
            case Call():
                return self._call_needs(node)
            case tree.TypeOperation() | tree.TuplePart() | Iteration() | tree.Iterate():
                return self._needs(node.source)
            case tree.CollectionLiteral() | tree.Range():
                return _all(map(self._needs, tree.children(node)))
            case tree.If():
                return self._needs(node.condition) if node.type is not BOOLEAN else {}
            case tree.Let():
                own = self._within(node)._needs(node.body)
                return {key: found for key, found in own.items() if not _uses(found, node.variable.name)}
        return {}

    def _call_needs(self, node: Call) -> Optionals:
        if node.name in _CATCH_FAILURES:
            return {}
        sides = [self._needs(side) for side in tree.children(node)]
        if node.family == "Boolean" and node.name in _CONNECTIVES:
            return {key: found for key, found in sides[0].items() if key in sides[1]}
        joins_text = node.name == "+" and node.type is STRING
        if not (node.safe or joins_text or node.name in _NULL_SOURCE_IS_FINE):
            sides[0] = sides[0] | self._if_optional(node.source)
            if node.family in _NULL_ARGUMENT_FAILS:
                sides += map(self._if_optional, node.arguments)
        return _all(sides)

    def _if_optional(self, node: Expression) -> Optionals:
        """`node` itself, if it may be null."""
        while isinstance(node, tree.TypeOperation) and node.name == "oclAsType":
            node = node.source
        if isinstance(node, Variable):
            optional = node.name in self.variables and self.variables[node.name].optional
        else:
            optional = isinstance(node, Navigation) and self._is_optional(node.property)
        # `a?.b` is also null where `a` is.
        before = self._if_optional(node.source) if isinstance(node, Navigation) and node.safe else {}
        return before | ({key: node} if optional and (key := self._key(node)) not in self.known else {})

    def _is_optional(self, member: Property) -> bool:
        may_be_unset = member.multiplicity.lower == 0 and member.default is None and not member.many
        return may_be_unset and self.model.can_be_null(member)

    def _may_hold_null(self, node: Expression) -> bool:
        if isinstance(node, Iteration) and node.name in ("collect", "collectNested"):
            return bool(self._declaring(node.variables, _Binding({}, False))._if_optional(node.body))
        keeps_elements = (isinstance(node, Iteration) and node.name in ("select", "reject")) or (
            isinstance(node, Call) and node.name.startswith("as") and isinstance(node.type, CollectionType)
        )
        return keeps_elements and self._may_hold_null(tree.children(node)[0])

    def _facts(self, node: Expression, value: bool) -> Optionals:
        """What cannot be null unless `node` has the opposite of `value`."""
        if (tested := tree.tested_for_null(node)) is not None and isinstance(node, Call):
            if value != (node.name in ("<>", "notEmpty", "isDefined")):
                return {}
            return {self._key(tested): tested} | (self._needs(tested) if node.name in _CATCH_FAILURES else {})
        if isinstance(node, Call) and node.family == "Boolean":
            if node.name == "not":
                return self._facts(node.source, not value)
            if node.name in _CONNECTIVES and value == (node.name == "and"):
                return self._facts(node.source, node.name != "or") | self._facts(node.arguments[0], value)
        return {}

    def _key(self, node: Expression) -> str:
        return print_expression(node, self.model, Dialect.ECLIPSE)

    def _knowing(self, facts: Optionals) -> _Guarder:
        return replace(self, known=self.known.union(facts))

    def _within(self, node: tree.Let) -> _Guarder:
        binding = _Binding(self._needs(node.value), bool(self._if_optional(node.value)))
        return self._declaring((node.variable,), binding)

    def _declaring(self, variables: Iterable[Variable], binding: _Binding) -> _Guarder:
        new = {variable.name: binding for variable in variables}
        # What was known of an outer variable of the same name no longer holds.
        known = frozenset(key for key in self.known if key.partition(".")[0] not in new)
        return replace(self, known=known, variables={**self.variables, **new})


def _all(parts: Iterable[Optionals]) -> Optionals:
    return {key: found for part in parts for key, found in part.items()}


def _uses(node: Expression, name: str) -> bool:
    return any(isinstance(inner, Variable) and inner.name == name for inner in tree.walk(node))


def _is(node: Expression, connective: str) -> bool:
    return isinstance(node, Call) and (node.family, node.name) == ("Boolean", connective)


def _is_set(node: Expression) -> Expression:
    return Call(BOOLEAN, "Any", "<>", node, (_NULL,))


def _joined(connective: str, left: Expression, right: Expression) -> Expression:
    return Call(BOOLEAN, "Boolean", connective, left, (right,))


def _and(left: Expression, right: Expression) -> Expression:
    return _joined("and", left, right)


def _asks_for_text(node: Expression) -> bool:
    """Whether a demand is only that a string has characters, which an unset one has not."""
    match node:
        case Call(source=Call(family="String", name="size"), arguments=(Literal(value=bound),)):
            return (node.name, bound) in ((">", 0), ("<>", 0), (">=", 1))
    return False
