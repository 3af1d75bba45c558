"""Operations that ask about an object's place in its state, or about the type of a value."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from pathocl_emf.model import types
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.state import EnumValue, Object
from pathocl_emf.model.types import ClassType, CollectionType, EnumType, TupleType, Type
from pathocl_emf.ocl.conformance import Types
from pathocl_emf.ocl.evaluation.frames import Compiling
from pathocl_emf.ocl.evaluation.members import Members
from pathocl_emf.ocl.evaluation.registry import Implementation
from pathocl_emf.ocl.evaluation.values import (
    SET,
    UNLIMITED,
    Collection,
    EvaluationError,
    MapValue,
    TupleValue,
    TypeValue,
)
from pathocl_emf.ocl.tree import Call, Dialect

_PRIMITIVES: dict[type, Type] = {
    type(None): types.VOID,
    bool: types.BOOLEAN,
    int: types.INTEGER,
    float: types.REAL,
    Fraction: types.REAL,
    str: types.STRING,
    type(UNLIMITED): types.UNLIMITED_NATURAL,
}


def type_rules(compiler: Compiling) -> Types:
    return Types.of(compiler.members.model, Dialect.USE if compiler.rules.use else Dialect.ECLIPSE)


def type_of(value: Any, rules: Types) -> Type:
    """The most specific type of a value."""
    match value:
        case Object():
            return ClassType(value.class_name)
        case EnumValue():
            return EnumType(value.enum)
        case Collection():
            element: Type = types.VOID
            for found in {type_of(item, rules): None for item in value.items}:
                element = rules.common(element, found) or types.ANY
            return CollectionType(value.kind, element)
        case TupleValue() if value.data_type:
            return ClassType(value.data_type)
        case TupleValue():
            return TupleType(tuple((name, type_of(value.parts[name], rules)) for name in sorted(value.parts)))
        case MapValue():
            return types.MapType(types.ANY, types.ANY)
        case TypeValue():
            return types.MetaType(value.type)
    return _PRIMITIVES[type(value)]


def type_test(compiler: Compiling, referred: Type, declared: Type, *, exact: bool) -> Callable[[Any], bool]:
    """Whether a value whose expression has the type `declared` is of the type `referred`, or of its kind."""
    rules = type_rules(compiler)
    names = _class_names(compiler.members.model, referred, exact)

    def test(value: Any) -> bool:
        if names is not None and type(value) is Object:
            return value.class_name in names
        # A date or an opaque value is held as a number or a string, which does not tell its type.
        opaque = value is not None and (declared == types.DATE or isinstance(declared, types.DataType))
        found = declared if opaque else type_of(value, rules)
        return found == referred if exact else rules.conforms(found, referred)

    return test


def _class_names(model: ClassModel, referred: Type, exact: bool) -> frozenset[str] | None:
    # Every object is an `EObject`, whether or not its class says so.
    if not isinstance(referred, ClassType) or referred.name == "EObject":
        return None
    return frozenset([referred.name] if exact else model.descendants(referred.name))


def _all_contents(members: Members, whole: Object) -> Collection:
    found: dict[Object, None] = {}
    stack = members.contents(whole)[::-1]
    while stack:
        if (part := stack.pop()) not in found:
            found[part] = None
            stack.extend(reversed(members.contents(part)))
    return Collection(SET, list(found))


def _by_name(members: Members, kind: TypeValue, name: str) -> Object | None:
    found = members.state.objects.get(name)
    return found if found and members.model.is_subclass(found.class_name, str(kind.type)) else None


def _in_state(owner: Object, state: str) -> bool:
    raise EvaluationError(f"an instance does not record whether {owner.name} is in the state '{state}'")


def object_operation(compiler: Compiling, node: Call) -> Implementation | None:
    """The function for a call that needs the state or the model."""
    members = compiler.members
    if (node.family, node.name) == ("Any", "oclType"):
        return Implementation(lambda value: TypeValue(type_of(value, type_rules(compiler))), (0,))
    functions: dict[str, Callable[..., Any]] = {
        "oclIsNew": lambda owner: owner.name not in compiler.before.state.objects,
        "oclIsInState": _in_state,
        "oclContainer": members.container,
        "oclContents": lambda whole: Collection(SET, members.contents(whole)),
        "eAllContents": lambda whole: _all_contents(members, whole),
        "useToId": lambda owner: owner.name,
        "byUseId": lambda kind, name: _by_name(members, kind, name),
        "conformsTo": lambda kind, other: type_rules(compiler).conforms(kind.type, other.type),
        "typeName": lambda kind: str(kind.type).rpartition("::")[2],
    }
    function = functions.get(node.name) if node.family == "Object" else None
    return None if function is None else Implementation(function, ())
