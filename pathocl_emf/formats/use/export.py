"""Any class model, with its constraints, as one `.use` file."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pathocl_emf.formats.use.clauses import CONDITIONS, ClauseWriter, UseClause
from pathocl_emf.formats.use.names import Member, UseNames
from pathocl_emf.formats.use.reader import read_use
from pathocl_emf.formats.use.stripping import UseText
from pathocl_emf.formats.use.structure import StructureWriter, Value
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Operation, Property
from pathocl_emf.model.types import CollectionType
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.translation import Inexpressible
from pathocl_emf.ocl.tree import Constraint, Dialect
from pathocl_emf.source import Source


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
    exported = model
    if constraints and model.source is None:
        exported = read_use(Source(StructureWriter(writer.names).text()))
    values: dict[Member, Value] = {}
    written: list[tuple[Constraint, UseClause]] = []
    left_out = []
    for constraint in constraints:
        try:
            clause = writer.write(constraint)
            # One clause that USE refuses would cost the user the whole file.
            if refusal := check_candidate(exported, clause.candidate, Dialect.USE).error:
                raise Inexpressible(Dialect.USE, writer.names.restore(refusal.message))
            if constraint.kind in CONDITIONS:
                written.append((constraint, clause))
            else:
                _place(writer, constraint, clause, values)
        except Inexpressible as error:
            left_out.append((constraint, error.reason))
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
        raise Inexpressible(Dialect.USE, "in a .use model, a member's value is written in its class")
    if isinstance(member, Operation):
        if member.result is None:
            raise Inexpressible(Dialect.USE, "an operation without a result can have no OCL body")
        values[member] = Value("", text)
        return
    if member.owner != constraint.context or writer.names.is_inherited(member):
        raise Inexpressible(Dialect.USE, "a subclass cannot give an inherited property another value")
    if member.association:
        text = _for_end(writer.model, constraint, member, values, text)
    if constraint.kind != "init" or member not in values:
        values[member] = Value("init" if constraint.kind == "init" else "derived", text)


def _for_end(
    model: ClassModel, constraint: Constraint, member: Property, values: dict[Member, Value], text: str
) -> str:
    if constraint.kind == "init":
        raise Inexpressible(Dialect.USE, "an association end can have no initial value")
    opposite = model.opposite(member)
    if opposite is None or opposite in values or member.qualifiers:
        raise Inexpressible(Dialect.USE, "only one end of a plain binary association can be derived")
    if isinstance(member.type, CollectionType) and not member.type.kind.unique:
        return f"({text})->as{'OrderedSet' if member.type.kind.ordered else 'Set'}()"
    return text


def _section(names: UseNames, written: list[tuple[Constraint, UseClause]], model_text: str) -> str:
    """The `constraints` section. No name repeats, or clashes with one that USE gives an unnamed clause."""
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
