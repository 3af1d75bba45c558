"""The standard library: one table of signatures for checking, completion and translation."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pathocl_emf.model import types as t
from pathocl_emf.model.types import CollectionKind, CollectionType, Type
from pathocl_emf.ocl.conformance import NUMBERS, Types
from pathocl_emf.ocl.tree import Dialect

ITERATORS = frozenset(
    "forAll exists one any select reject collect collectNested isUnique sortedBy closure".split()
)
TYPE_OPERATIONS = frozenset({"oclIsKindOf", "oclIsTypeOf", "oclAsType", "selectByKind", "selectByType"})
# The typed tree holds only the names on the right.
ALIASES = {
    Dialect.USE: {"isUndefined": "oclIsUndefined", "toUpper": "toUpperCase", "toLower": "toLowerCase"},
    Dialect.ECLIPSE: {
        "toUpper": "toUpperCase",
        "toLower": "toLowerCase",
        "eContainer": "oclContainer",
        "eContents": "oclContents",
        "eClass": "oclType",
    },
}

# A row is: dialects (u, e); receivers; names; parameters; result. The first row that fits is taken.
# T is the receiver's element type, widened to hold the arguments that are marked T; Self is its kind.
# USE takes `null` only where a row has `?`.
_TABLE = {
    "Boolean": """
        u;  Boolean?; and or xor implies; Boolean?; Receiver
        u;  Boolean?; not; ; Receiver
        e;  Boolean; and or xor implies; Boolean; Boolean
        e;  Boolean; not; ; Boolean
    """,
    "Number": """
        ue; Integer; + - * max min div mod; Integer; Integer
        ue; Real?; + - * max min; Real?; Real
        ue; Real; /; Real; Real
        ue; Real; < > <= >=; Real; Boolean
        ue; Real; -; ; Receiver
        u;  Real; +; ; Receiver
        ue; Integer Float; abs; ; Receiver
        ue; Real; floor round; ; Integer
        u;  Real; sqrt; ; Integer
        u;  Real; pow; Real; Real
        e;  Real; compareTo; Real; Integer
        e;  Integer; toInteger; ; Integer
        e;  Integer; toUnlimitedNatural; ; UnlimitedNatural
    """,
    "String": """
        ue; String; size toInteger; ; Integer
        ue; String; + concat; String; String
        ue; String; < > <= >= equalsIgnoreCase; String; Boolean
        ue; String; toUpperCase toLowerCase; ; String
        ue; String; substring; Integer Integer; String
        ue; String; at; Integer; String
        ue; String; indexOf; String; Integer
        ue; String; toReal; ; Real
        ue; String; toBoolean; ; Boolean
        ue; String; characters; ; Sequence(String)
        u;  String; split; String; Sequence(String)
        e;  String; matches startsWith endsWith; String; Boolean
        e;  String; trim; ; String
        e;  String; lastIndexOf compareTo; String; Integer
        e;  String; replaceAll replaceFirst substituteAll substituteFirst; String String; String
        e;  String; tokenize; ; Sequence(String)
        e;  String; tokenize; String; Sequence(String)
        e;  String; tokenize; String Boolean; Sequence(String)
    """,
    "Date": """
        ue; Date; < > <= >=; Date; Boolean
        ue; Date; max min; Date; Date
        e;  Date; compareTo; Date; Integer
    """,
    "Collection": """
        ue; Collection; size; ; Integer
        ue; Collection; isEmpty notEmpty; ; Boolean
        ue; Collection; includes excludes; Element; Boolean
        ue; Collection; count; Element; Integer
        ue; Collection; includesAll excludesAll; Collection(Element); Boolean
        ue; Summable; sum; ; T
        ue; Comparable; max min; ; T
        ue; Collection; asSet; ; Set(T)
        ue; Collection; asBag; ; Bag(T)
        ue; Collection; asSequence; ; Sequence(T)
        ue; Collection; asOrderedSet; ; OrderedSet(T)
        ue; Collection; flatten; ; Self(Flat)
        ue; Collection; product; Collection; Set(Pair)
        u;  Collection; single; ; T
        ue; Sequence; union; Sequence(T); Sequence(T)
        u;  OrderedSet; union; OrderedSet(T); OrderedSet(T)
        u;  Set; union intersection - symmetricDifference; Set(T); Set(T)
        u;  Set Bag; union; Bag(T); Bag(T)
        u;  Bag; union; Set(T); Bag(T)
        u;  Set; intersection; Bag(T); Set(T)
        u;  Bag; intersection; Bag(T); Bag(T)
        u;  Bag; intersection; Set(T); Set(T)
        u;  Set Bag Sequence OrderedSet; including excluding; T; Self(T)
        e;  Unique; union symmetricDifference; Unique(T); Set(T)
        e;  Collection; union; Collection(T); Bag(T)
        e;  Unique; intersection; Collection; Set(T)
        e;  Collection; intersection; Unique; Set(T)
        e;  Collection; intersection; Collection; Bag(T)
        e;  Unique; -; Unique; Receiver
        e;  Collection; including; T; Self(T)
        e;  Collection; excluding; Element; Receiver
        e;  Collection; includingAll; Collection(T); Self(T)
        e;  Collection; excludingAll; Collection; Receiver
        e;  Ordered; appendAll prependAll; Ordered(T); Self(T)
        ue; Ordered; append prepend; T; Self(T)
        ue; Ordered; insertAt; Integer T; Self(T)
        ue; Ordered; first last; ; T
        ue; Ordered; at; Integer; T
        ue; Ordered; indexOf; T; Integer
        ue; Ordered; reverse; ; Receiver
        ue; Sequence; subSequence; Integer Integer; Receiver
        ue; OrderedSet; subOrderedSet; Integer Integer; Receiver
        u;  Sequence; shuffle; ; Receiver
    """,
    "Map": """
        e;  Map; size; ; Integer
        e;  Map; isEmpty notEmpty; ; Boolean
        e;  Map; at; OclAny; Value
        e;  Map; keys; ; Set(Key)
        e;  Map; values; ; Bag(Value)
        e;  Map; includes excludes includesValue excludesValue; OclAny; Boolean
        e;  Map; includesAll excludesAll; Collection; Boolean
        e;  Map; including; OclAny OclAny; Receiver
        e;  Map; excluding; OclAny; Receiver
    """,
    "Object": """
        ue; Object; oclIsNew; ; Boolean
        u;  Object; useToId; ; String
        e;  Object OclAnyItself; oclContainer; ; OclAny
        e;  Object OclAnyItself; oclContents eAllContents; ; Set(OclAny)
        e;  Type; conformsTo; Type; Boolean
    """,
    "Any": """
        ue; OclAny; = <>; Relative; Boolean
        ue; OclAny; oclIsUndefined; ; Boolean
        u;  OclAny; isDefined; ; Boolean
        u;  Real Boolean? Enumeration; toString; ; String
        e;  OclAny; toString; ; String
        e;  OclAny; oclIsInvalid; ; Boolean
        e;  OclAny; oclAsSet; ; Set(Receiver)
        e;  OclAny; oclType; ; Type
    """,
}


class Overload(NamedTuple):
    family: str
    name: str
    dialects: frozenset[Dialect]
    receivers: tuple[str, ...]
    parameters: tuple[str, ...]
    result: str

    def signature(self, receiver: Type) -> str:
        """How it reads for one receiver, as in `includes(Flight) : Boolean`."""
        parameters = ", ".join(_shown(parameter, receiver) for parameter in self.parameters)
        return f"{self.name}({parameters}) : {_shown(self.result, receiver)}"


def _read_table() -> dict[str, list[Overload]]:
    found: dict[str, list[Overload]] = {}
    for family, rows in _TABLE.items():
        for row in rows.strip().splitlines():
            marks, receivers, names, parameters, result = (tuple(cell.split()) for cell in row.split(";"))
            dialects = frozenset(dialect for dialect in Dialect if dialect[0] in marks[0])
            for name in names:
                found.setdefault(name, []).append(
                    Overload(family, name, dialects, receivers, parameters, *result)
                )
    return found


OPERATIONS = _read_table()
_BASIC = {str(basic): basic for basic in (t.BOOLEAN, t.STRING, t.DATE, t.ANY, *NUMBERS)}
_KINDS: dict[str, tuple[CollectionKind, ...]] = {
    **{str(kind): (kind,) for kind in CollectionKind},
    "Collection": tuple(CollectionKind),
    "Ordered": (CollectionKind.SEQUENCE, CollectionKind.ORDERED_SET),
    "Unique": (CollectionKind.SET, CollectionKind.ORDERED_SET),
}
_SHAPES = {"Object": t.ClassType, "Enumeration": t.EnumType, "Map": t.MapType, "Type": t.MetaType}


@lru_cache(maxsize=8192)
def resolve(
    types: Types, name: str, receiver: Type, arguments: tuple[Type, ...]
) -> tuple[Overload, Type] | None:
    """The operation that a call means, and the type of its result."""
    for overload in overloads(types, name, receiver):
        if len(overload.parameters) == len(arguments):
            element = _bind(types, overload.parameters, receiver, arguments)
            if element is not None:
                return overload, _result(types, overload.result, receiver, element, arguments)
    return None


def overloads(types: Types, name: str, receiver: Type) -> list[Overload]:
    """The operations of a name that a value of type `receiver` has."""
    return [
        overload
        for overload in OPERATIONS.get(ALIASES[types.dialect].get(name, name), ())
        if types.dialect in overload.dialects and any(_fits(types, receiver, r) for r in overload.receivers)
    ]


@lru_cache(maxsize=1024)
def operation_names(types: Types, receiver: Type) -> tuple[str, ...]:
    """What can be called by name on a value of type `receiver`, iterators and type tests included."""
    names = [
        name for name in OPERATIONS if name.isalpha() and name not in ("and", "or", "xor", "implies", "not")
    ]
    names = [name for name in (*names, *ALIASES[types.dialect]) if overloads(types, name, receiver)]
    if isinstance(receiver, CollectionType):
        return (*names, *sorted(ITERATORS), "iterate", "selectByKind", "selectByType")
    return (*names, "oclIsKindOf", "oclIsTypeOf", "oclAsType")


def _fits(types: Types, given: Type, pattern: str) -> bool:
    if pattern == "OclAny" or (
        (given is t.VOID or given is t.INVALID) and (not types.use or pattern[-1] == "?")
    ):
        return True
    pattern = pattern.removesuffix("?")
    if pattern in _KINDS:
        return isinstance(given, CollectionType) and given.kind in _KINDS[pattern]
    if pattern == "Object" and isinstance(given, t.ClassType):
        found = types.model.classes.get(given.name)
        return found is not None and not found.value_type
    if pattern in _SHAPES:
        return isinstance(given, _SHAPES[pattern]) or (pattern == "Type" and types.is_metaclass(given))
    match pattern:
        case "Real":
            return given in NUMBERS
        case "Float":
            return given is t.REAL
        case "Integer":
            return given is t.INTEGER or (given is t.UNLIMITED_NATURAL and not types.use)
        case "OclAnyItself":
            return given is t.ANY
        case "Summable":
            return isinstance(given, CollectionType) and any(
                _fits(types, given.element, p) for p in ("Integer", "Float")
            )
        case "Comparable":
            return isinstance(given, CollectionType) and given.element in (*NUMBERS, t.DATE, t.VOID)
    return given is _BASIC[pattern]


def _bind(types: Types, parameters: Sequence[str], receiver: Type, arguments: Sequence[Type]) -> Type | None:
    """What T stands for, or None if an argument does not fit."""
    element: Type | None = receiver.element if isinstance(receiver, CollectionType) else receiver
    for parameter, argument in zip(parameters, arguments, strict=True):
        outer, _, inner = parameter.removesuffix(")").partition("(")
        if inner:
            if not _fits(types, argument, outer):
                return None
            outer, argument = inner, argument.element if isinstance(argument, CollectionType) else argument
        assert element is not None
        if outer == "T":
            element = types.common(element, argument)
        elif outer == "Element":
            element = types.common(argument, element) and element
        elif not (types.common(receiver, argument) if outer == "Relative" else _fits(types, argument, outer)):
            return None
        if element is None:
            return None
    return element


def _result(types: Types, pattern: str, receiver: Type, element: Type, arguments: Sequence[Type]) -> Type:
    outer, _, inner = pattern.removesuffix(")").partition("(")
    if inner:
        own = receiver.kind if isinstance(receiver, CollectionType) else CollectionKind.SET
        kind = own if outer == "Self" else CollectionKind(outer)
        return CollectionType(kind, _result(types, inner, receiver, element, arguments))
    match pattern:
        case "T":
            return element
        case "Receiver":
            return receiver
        case "Flat":
            return flattened(types, element)
        case "Pair":
            other = arguments[0].element if isinstance(arguments[0], CollectionType) else arguments[0]
            return t.TupleType((("first", element), ("second", other)))
        case "Key" | "Value":
            return (
                (receiver.key if pattern == "Key" else receiver.value)
                if isinstance(receiver, t.MapType)
                else receiver
            )
        case "Type":
            return t.MetaType(receiver)
    return _BASIC[pattern]


def flattened(types: Types, element: Type) -> Type:
    """An element type after `flatten` or `collect`: USE removes one level, Eclipse all."""
    return element.element if types.use and isinstance(element, CollectionType) else t.element_type(element)


def _shown(pattern: str, receiver: Type) -> str:
    outer, _, inner = pattern.removesuffix(")").partition("(")
    if inner:
        return f"{_shown(outer, receiver)}({_shown(inner, receiver)})"
    words = {"Receiver": str(receiver), "Relative": str(receiver), "Unique": "Set", "Ordered": "Sequence"}
    if isinstance(receiver, CollectionType):
        words |= dict.fromkeys(("T", "Element"), str(receiver.element))
        words |= {"Self": str(receiver.kind), "Flat": str(t.element_type(receiver)), "Pair": "Tuple"}
    return words.get(pattern, pattern.removesuffix("?"))
