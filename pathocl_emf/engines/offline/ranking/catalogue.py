"""Everything in a model that a decoded rule can point to, and how it hangs together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pathocl_emf.english import is_plural, singular, split_identifier, unit_of
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Operation, Property
from pathocl_emf.model.types import (
    BOOLEAN,
    DATE,
    INTEGER,
    REAL,
    STRING,
    UNLIMITED_NATURAL,
    ClassType,
    CollectionType,
    EnumType,
    element_type,
)
from pathocl_emf.retrieval.graph import is_validator
from pathocl_emf.retrieval.linker import Element, Kind, Linker

NUMERIC = (INTEGER, REAL, UNLIMITED_NATURAL)
_MANY_HEIRS = 10
# What the decoder knows of an element beside its name. The last ones are those of a sentence's constants.
TRAITS = """
    class member operation parameter literal boolean numeric real string enumeration object many required
    containment container recursive abstract general special measured plural ordered namesake widespread
    takes_text takes_number takes_object
    number text percent multiple unit zero one two large ordinal quoted qualified lower
""".split()


class Entry(NamedTuple):
    # `Class`, `Class.member`, `Class.operation()`, `Class.operation(parameter)` or `Enum::literal`.
    label: str
    element: Element
    feature: Property | Operation | None = None


class Catalogue:
    """The entries of one model. A type here is a class or an enumeration."""

    def __init__(self, model: ClassModel) -> None:
        self.model = model
        self.entries = list({entry.label: entry for entry in _entries(model)}.values())
        self.place = {entry.label: row for row, entry in enumerate(self.entries)}
        self.linker = Linker([entry.element for entry in self.entries])
        self.traits = np.array([traits_vector(_traits(entry, model)) for entry in self.entries])
        self.kinds = np.array([entry.element.kind for entry in self.entries])
        self.units = [
            unit_of(e.name, e.documentation) if e.type and element_type(e.type) in NUMERIC else None
            for _, e, _ in self.entries
        ]
        self.spellings: dict[tuple[str, ...], list[int]] = defaultdict(list)
        self.acronyms: dict[str, list[int]] = defaultdict(list)
        for row, entry in enumerate(self.entries):
            words = split_identifier(entry.element.name)
            self.spellings[words].append(row)
            if len(words) > 2:
                self.acronyms["".join(word[0] for word in words)].append(row)

        types = {name: row for row, name in enumerate([*model.classes, *model.enums])}
        # The type that each entry leads to. The last row of the tables below stands for none, and is empty.
        self.target = np.array([types.get(_target(entry), -1) for entry in self.entries])
        # For each type: its members or literals, the classes that its objects may have, and the members
        # that only some of those classes have.
        self.holds = np.zeros((len(types) + 1, len(self.entries)), np.bool_)
        self.called, self.below = np.zeros_like(self.holds), np.zeros_like(self.holds)
        declared: dict[str, list[int]] = defaultdict(list)
        for row, (_, element, _) in enumerate(self.entries):
            if element.kind not in (Kind.CLASS, Kind.PARAMETER):
                declared[element.owner].append(row)
        for name, row in types.items():
            for owner in model.ancestors(name) if name in model.classes else (name,):
                self.holds[row, declared[owner]] = True
            if name in model.classes:
                self.called[row, [self.place[c] for c in model.descendants(name) if c in self.place]] = True
                self.below[row, [r for c in model.descendants(name) if c != name for r in declared[c]]] = True
        self.owner = np.array([self.place.get(entry.element.owner, -1) for entry in self.entries])
        self.target_class = np.array([self.place.get(_target(entry), -1) for entry in self.entries])
        self.types = types

    def members(self, class_name: str) -> list[int]:
        """The rows of a class's own and inherited members, without those that it overrides."""
        operations = [op for overloads in self.model.operations(class_name).values() for op in overloads]
        features: list[Property | Operation] = [*self.model.properties(class_name).values(), *operations]
        return [self.place[label] for label in map(label_of, features) if label in self.place]


def label_of(feature: Property | Operation) -> str:
    return f"{feature.owner}.{feature.name}{'()' if isinstance(feature, Operation) else ''}"


def parameter_label(operation: Operation, name: str) -> str:
    return f"{operation.owner}.{operation.name}({name})"


def traits_vector(traits: dict[str, bool]) -> np.ndarray:
    return np.array([traits.get(name, False) for name in TRAITS], np.float32)


def _entries(model: ClassModel) -> Iterator[Entry]:
    for name, declared in model.classes.items():
        if declared.stub:
            continue
        yield Entry(name, Element(Kind.CLASS, name, declared.simple_name, None, declared.documentation))
        for p in declared.properties:
            if not (p.hidden or p.qualifiers):
                kind = Kind.REFERENCE if p.target else Kind.ATTRIBUTE
                yield Entry(label_of(p), Element(kind, name, p.name, p.type, p.documentation), p)
        for op in declared.operations:
            if not is_validator(op):
                yield Entry(
                    label_of(op), Element(Kind.OPERATION, name, op.name, op.result, op.documentation), op
                )
                for given in op.parameters:
                    element = Element(Kind.PARAMETER, name, given.name, given.type)
                    yield Entry(parameter_label(op, given.name), element, op)
    for name, enum in model.enums.items():
        for literal in enum.literals:
            yield Entry(f"{name}::{literal}", Element(Kind.LITERAL, name, literal))


def _target(entry: Entry) -> str:
    element = entry.element
    if element.kind is Kind.CLASS or (element.kind is Kind.OPERATION and element.type is None):
        return element.owner
    base = element_type(element.type) if element.type else None
    return base.name if isinstance(base, ClassType | EnumType) else ""


def _traits(entry: Entry, model: ClassModel) -> dict[str, bool]:
    """A query without arguments looks like a property, and a date like a whole number."""
    _, element, feature = entry
    base = element_type(element.type) if element.type else None
    called = feature if element.kind is Kind.OPERATION and isinstance(feature, Operation) else None
    taken = [element_type(parameter.type) for parameter in called.parameters] if called else []
    query = called is not None and base is not None and not taken
    target = model.classes.get(_target(entry)) if element.kind is not Kind.OPERATION or base else None
    reference = feature if isinstance(feature, Property) and feature.target else None
    back = model.opposite(reference) if reference else None
    return {
        "class": element.kind is Kind.CLASS,
        "member": query or isinstance(feature, Property),
        "operation": element.kind is Kind.OPERATION and not query,
        "parameter": element.kind is Kind.PARAMETER,
        "literal": element.kind is Kind.LITERAL,
        "boolean": base == BOOLEAN,
        "numeric": base in (*NUMERIC, DATE),
        "real": base == REAL,
        "string": base == STRING,
        "enumeration": isinstance(base, EnumType),
        "object": isinstance(base, ClassType),
        "many": isinstance(element.type, CollectionType),
        "required": bool(reference and not reference.many and reference.multiplicity.lower),
        "containment": bool(reference and reference.containment),
        "container": bool(back and back.containment),
        "recursive": bool(reference and target and model.is_subclass(element.owner, target.name)),
        "abstract": bool(target and target.abstract),
        "general": bool(target and len(model.descendants(target.name)) > 1),
        "special": bool(target and target.supertypes),
        "measured": base in NUMERIC and unit_of(element.name, element.documentation) is not None,
        "ordered": isinstance(element.type, CollectionType) and element.type.kind.ordered,
        "namesake": isinstance(base, ClassType) and _last_word(element.name) == _last_word(base.name),
        "widespread": feature is not None and len(model.descendants(feature.owner)) > _MANY_HEIRS,
        "takes_text": STRING in taken,
        "takes_number": any(type_ in NUMERIC for type_ in taken),
        "takes_object": any(isinstance(type_, ClassType) for type_ in taken),
        "plural": any(map(is_plural, split_identifier(element.name)[-1:])),
    }


def _last_word(name: str) -> list[str]:
    return [singular(word) for word in split_identifier(name)[-1:]]
