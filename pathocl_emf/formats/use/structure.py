"""The classes and associations of an Ecore or UML model, written as `.use` text."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from pathocl_emf.formats.use.names import Member, UseNames, end_position
from pathocl_emf.formats.use.scopes import BUILT_IN
from pathocl_emf.model import types
from pathocl_emf.model.elements import (
    MANY,
    ONE,
    Association,
    AssociationEnd,
    Class,
    Multiplicity,
    Operation,
    Parameter,
    Property,
)
from pathocl_emf.model.types import Type

_LARGEST_BOUND = 2**31 - 1


class Value(NamedTuple):
    """USE's OCL for a member's value: `keyword` is "derived" or "init", or empty for an operation's body."""

    keyword: str
    text: str


def exported_type(type_: Type, names: UseNames, date: Type = types.REAL) -> Type:
    """The type that stands for `type_` in USE, which has no dates, maps or types as values."""
    match type_:
        case types.ClassType() | types.EnumType() | types.DataType():
            return type(type_)(names.type(type_.name))
        case types.CollectionType():
            return types.CollectionType(type_.kind, exported_type(type_.element, names, date))
        case types.TupleType():
            parts = ((names.word(name), exported_type(part, names, date)) for name, part in type_.parts)
            return types.TupleType(tuple(sorted(parts, key=lambda part: part[0])))
        case types.DATE:
            return date
        case types.BasicType() if type_.name in BUILT_IN:
            return type_
        case _:
            return types.ANY


class StructureWriter:
    """Writes a model without its constraints. An operation without a value gets the body `null`."""

    def __init__(
        self, names: UseNames, values: Mapping[Member, Value] | None = None, date: Type = types.REAL
    ) -> None:
        self._model = names.model
        self._names = names
        self._values = values or {}
        self._date = date
        self._bodies = {
            (m.owner, m.signature): value for m, value in self._values.items() if isinstance(m, Operation)
        }
        self._derived_ends = {
            (member.association, end_position(self._model.associations[member.association], member)): value
            for member, value in self._values.items()
            if isinstance(member, Property) and member.association
        }

    def text(self) -> str:
        model, names = self._model, self._names
        blocks = [f"model {names.word(model.name or 'Model')}"]
        for enum in model.enums.values():
            # USE has no empty enumeration.
            literals = [*map(names.word, dict.fromkeys(enum.literals))] or [names.word("no literal")]
            blocks.append(f"enum {names.type(enum.name)} {{{', '.join(literals)}}}")
        blocks += [f"dataType {names.type(name)} end" for name in names.data_types]
        blocks += ["\n".join(self._class(found)) for found in model.classes.values()]
        for association in model.associations.values():
            if not association.has_class or association.name in names.flattened:
                blocks += self._associations(association)
        return "\n\n".join(blocks) + "\n"

    def _class(self, found: Class) -> Iterator[str]:
        names = self._names
        association = self._model.associations.get(found.name)
        if association and (not association.has_class or found.name in names.flattened):
            association = None
        header = f"{'abstract ' * found.abstract}{'associationclass' if association else 'class'}"
        parents = ", ".join(map(names.type, self._supertypes(found)))
        yield f"{header} {names.type(found.name)}{f' < {parents}' if parents else ''}"
        if association:
            yield "between"
            yield from self._ends(association)
        attributes = (m for m in found.properties if m.association is None and not names.is_inherited(m))
        yield from _section("attributes", ((names.member(m), self._attribute(m)) for m in attributes))
        yield from _section("operations", ((names.member(m), self._operation(m)) for m in found.operations))
        if association and _kind(association) != "association":
            yield _kind(association)
        yield "end"

    def _supertypes(self, found: Class) -> list[str]:
        # The links that close an inheritance cycle are left out.
        return [p for p in dict.fromkeys(found.supertypes) if not self._model.is_subclass(p, found.name)]

    def _attribute(self, member: Property) -> str:
        value = self._values.get(member)
        return f" : {self._type(member.type)}" + (f" {value.keyword} = {value.text}" if value else "")

    def _operation(self, member: Operation) -> str:
        signature = self._parameters(member.parameters)
        if member.result is None:
            return signature
        # An operation that is declared again without a body keeps the body that it inherits.
        above = ((owner, member.signature) for owner in self._model.ancestors(member.owner))
        value = next((self._bodies[key] for key in above if key in self._bodies), None)
        return f"{signature} : {self._type(member.result)} = {value.text if value else 'null'}"

    def _parameters(self, parameters: Iterable[Parameter]) -> str:
        written: dict[str, Type] = {}
        for parameter in parameters:
            name = self._names.word(parameter.name)
            while name in written:
                name += "_"
            written[name] = parameter.type
        return f"({', '.join(f'{name} : {self._type(type_)}' for name, type_ in written.items())})"

    def _associations(self, association: Association) -> Iterator[str]:
        name = self._names.association(association.name)
        yield "\n".join((f"{_kind(association)} {name} between", *self._ends(association), "end"))
        if association.has_class:
            yield from self._carriers(association)

    def _carriers(self, association: Association) -> Iterator[str]:
        """Plain associations from each end to a class that cannot be an association class in USE."""
        names, ends = self._names, association.ends
        seen: set[str] = set()
        # A class that is also one of the ends already has the roles of the others.
        linked = {heir for end in ends for heir in self._model.descendants(end.class_name)}
        apart = linked.isdisjoint(self._model.descendants(association.name))
        for position, end in enumerate(ends):
            far = ends[1 - position] if len(ends) == 2 else AssociationEnd("", "")
            link = AssociationEnd(
                association.name, "", MANY if far.qualifiers else far.multiplicity, far.ordered
            )
            name = names.word(f"{association.name} {position + 1}")
            heirs = self._model.descendants(end.class_name)
            role = (
                names.role(association, len(ends)) if seen.isdisjoint(heirs) else names.word(f"link {name}")
            )
            seen.update(heirs)
            back = names.role(association, position) if apart else names.word(f"end {name}")
            near = self._end(AssociationEnd(end.class_name, "", ONE), back)
            yield f"association {name} between\n{near}\n{self._end(link, role)}\nend"

    def _ends(self, association: Association) -> Iterator[str]:
        ends = association.ends
        for position, end in enumerate(ends):
            line = self._end(end, self._names.role(association, position))
            if len(ends) == 2 and (qualifiers := ends[1 - position].qualifiers):
                line += f" qualifier {self._parameters(qualifiers)}"
            if value := self._derived_ends.get((association.name, position)):
                line += f" derived = {value.text}"
            # Without the semicolon, a class called `role` or `union` would be read as part of this end.
            yield f"{line};" if position + 1 < len(ends) and ends[position + 1].class_name.islower() else line

    def _end(self, end: AssociationEnd, role: str) -> str:
        ordered = " ordered" if end.ordered and end.multiplicity.many else ""
        return f"  {self._names.type(end.class_name)}[{_bounds(end.multiplicity)}] role {role}{ordered}"

    def _type(self, type_: Type) -> str:
        return str(exported_type(type_, self._names, self._date))


def _section(keyword: str, members: Iterable[tuple[str, str]]) -> list[str]:
    """Of the members that a faulty model declares twice, the first counts."""
    lines: dict[str, str] = {}
    for name, rest in members:
        lines.setdefault(name, f"  {name}{rest}")
    return [keyword, *lines.values()] if lines else []


def _kind(association: Association) -> str:
    return association.kind if len(association.ends) == 2 else "association"


def _bounds(multiplicity: Multiplicity) -> str:
    """USE refuses an upper bound of 0, and bounds that cross."""
    lower, upper = min(max(multiplicity.lower, 0), _LARGEST_BOUND), multiplicity.upper
    if upper is None or upper > _LARGEST_BOUND:
        return f"{lower}..*" if lower else "*"
    return str(Multiplicity(min(lower, max(upper, 1)), max(upper, 1)))
