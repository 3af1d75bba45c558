"""Any class model, with its constraints, as one `.use` file."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pathocl_emf.formats.use.clauses import CONDITIONS, ClauseWriter, UseClause
from pathocl_emf.formats.use.names import Member, UseNames
from pathocl_emf.formats.use.stripping import UseText
from pathocl_emf.formats.use.structure import StructureWriter, Value
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Operation, Property
from pathocl_emf.model.types import CollectionType
from pathocl_emf.ocl.translation import Inexpressible
from pathocl_emf.ocl.tree import Constraint


class Export(NamedTuple):
    """The text, the names that it uses, and each constraint that USE cannot express, with the reason."""

    text: str
    names: UseNames
    left_out: list[tuple[Constraint, str]]


def export_use(
    model: ClassModel, constraints: Sequence[Constraint] = (), *, conditions: bool = True
) -> Export:
    """Write `model` for USE, with `constraints` translated and placed where USE wants them.

    A `.use` model keeps its own text, and `constraints` are added to it. Without `conditions` there are no
    invariants, preconditions or postconditions, only the values of operations and derived properties.
    """
    constraints = [found for found in constraints if conditions or found.kind not in CONDITIONS]
    writer = ClauseWriter(model, constraints)
    values: dict[Member, Value] = {}
    written: list[tuple[Constraint, UseClause]] = []
    left_out = []
    for constraint in constraints:
        try:
            clause = writer.write(constraint)
            if constraint.kind in CONDITIONS:
                written.append((constraint, clause))
            else:
                _place(writer, constraint, clause, values)
        except Inexpressible as reason:
            left_out.append((constraint, str(reason)))
    if model.source is not None:
        text = UseText(model.source).whole() if conditions else UseText(model.source).without_constraints()
    else:
        text = StructureWriter(writer.names, values).text()
    return Export(text + _section(writer.names, written, text), writer.names, left_out)


def _place(
    writer: ClauseWriter, constraint: Constraint, clause: UseClause, values: dict[Member, Value]
) -> None:
    member, text = writer.declared(constraint), clause.expression
    assert member is not None
    if writer.model.source is not None:
        raise Inexpressible("in a .use model, a member's value is written in its class")
    if isinstance(member, Operation):
        if member.result is None:
            raise Inexpressible("an operation without a result has no OCL body in USE")
        values[member] = Value("", text)
        return
    if member.owner != constraint.context or writer.names.is_inherited(member):
        raise Inexpressible("a subclass cannot give an inherited property another value in USE")
    if member.association:
        text = _for_end(writer.model, constraint, member, values, text)
    if constraint.kind != "init" or member not in values:
        values[member] = Value("init" if constraint.kind == "init" else "derived", text)


def _for_end(
    model: ClassModel, constraint: Constraint, member: Property, values: dict[Member, Value], text: str
) -> str:
    if constraint.kind == "init":
        raise Inexpressible("an association end has no initial value in USE")
    opposite = model.opposite(member)
    if opposite is None or opposite in values or member.qualifiers:
        raise Inexpressible("USE derives only one end of an association, and only of a plain binary one")
    if isinstance(member.type, CollectionType) and not member.type.kind.unique:
        return f"({text})->as{'OrderedSet' if member.type.kind.ordered else 'Set'}()"
    return text


def _section(names: UseNames, written: list[tuple[Constraint, UseClause]], model_text: str) -> str:
    """The `constraints` section. Names are made unique, also among those that USE gives to unnamed clauses."""
    lines = ["", "constraints"] if written else []
    own = set(re.findall(r"\b(?:inv|pre|post)\s+(\w+)\s*:", model_text))
    numbered = any(re.fullmatch(r"(inv|pre|post)\d+", n) for n in (*own, *(c.name or "" for c, _ in written)))
    taken: set[tuple[str, str]] = set()
    context = None
    for constraint, clause in written:
        head = "existential " * constraint.existential + constraint.kind
        if constraint.name or numbered:
            stem = name = names.word(constraint.name or "unnamed")
            repeats = 1
            while (
                (constraint.context, name) in taken or name in own or (own and re.fullmatch(r"inv\d+", name))
            ):
                repeats += 1
                name = f"{stem}_{repeats}"
            taken.add((constraint.context, name))
            head += f" {name}"
        if clause.context != context:
            context = clause.context
            lines += ["", context]
        lines.append(f"  {head}: {clause.expression}")
    return "".join(f"{line}\n" for line in lines)
