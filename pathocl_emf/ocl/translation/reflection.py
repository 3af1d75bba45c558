"""Eclipse's reflective operations, spelt out for USE over the classes that the model has."""

from collections.abc import Iterator

from pathocl_emf.model.elements import Property
from pathocl_emf.model.types import ANY, ClassType, MetaType, Type
from pathocl_emf.ocl.lexer import quote
from pathocl_emf.ocl.printer import Printer
from pathocl_emf.ocl.translation.refusal import Inexpressible
from pathocl_emf.ocl.tree import Call, Dialect, Expression, TypeLiteral

_MAX_CASES = 120


def template(printer: Printer, node: Call) -> str | None:
    if node.name == "oclContainer":
        return _container(printer, node.source.type)
    if node.name == "oclContents":
        return _contents(printer, node.source.type)
    if node.name == "typeName":
        return _type_name(printer, node.source)
    if node.name in ("=", "<>", "conformsTo") and isinstance(node.source.type, MetaType):
        test = _type_test(printer, node.source, node.arguments[0], exact=node.name != "conformsTo")
        return test and (f"not ({test})" if node.name == "<>" else test)
    return None


def _classes(printer: Printer, type_: Type, what: str) -> list[str]:
    """The classes that a value of a type can have."""
    model = printer.model
    if type_ is not ANY and not isinstance(type_, ClassType):
        raise Inexpressible(Dialect.USE, f"it has no '{what}' for {type_}")
    below = model.descendants(type_.name) if isinstance(type_, ClassType) else model.classes
    return [name for name in below if not model.classes[name].abstract]


def _few(cases: list[str], what: str) -> list[str]:
    if len(cases) > _MAX_CASES:
        raise Inexpressible(
            Dialect.USE, f"it has no '{what}', and there are more than {_MAX_CASES} cases to list"
        )
    return cases


def _written(printer: Printer, name: str) -> str:
    return printer.escaped(printer.type(ClassType(name)))


def _role(printer: Printer, reference: Property) -> str:
    return printer.escaped(printer.name(reference.name))


def _quoted(printer: Printer, name: str) -> str:
    return printer.escaped(quote(name.rpartition("::")[2]))


def _containments(printer: Printer) -> Iterator[Property]:
    return (
        p
        for owner in printer.model.classes.values()
        for p in owner.properties
        if p.containment and not p.derived
    )


def _container(printer: Printer, type_: Type) -> str:
    possible = {a for name in _classes(printer, type_, "oclContainer") for a in printer.model.ancestors(name)}
    holders = [
        f"{_written(printer, p.owner)}.allInstances()->select($x | $x.{_role(printer, p)}->includes($0))"
        for p in _containments(printer)
        if p.target in possible
    ]
    found = _union(_few(holders, "oclContainer"))
    return f"let $y : OclAny = {found}->any($x | true) in $y"


def _contents(printer: Printer, type_: Type) -> str:
    possible = {a for name in _classes(printer, type_, "oclContents") for a in printer.model.ancestors(name)}
    parts = [
        f"Set{{$0}}->selectByKind({_written(printer, p.owner)}).{_role(printer, p)}->asSet()"
        for p in _containments(printer)
        if p.owner in possible
    ]
    return f"let $y : Set(OclAny) = {_union(_few(parts, 'oclContents'))}->excluding(null) in $y"


def _union(sets: list[str]) -> str:
    return sets[0] + "".join(f"->union({other})" for other in sets[1:]) if sets else "Set{}"


def _typed_value(node: Expression) -> Expression | None:
    """The `x` of `x.oclType()`."""
    return node.source if isinstance(node, Call) and node.name == "oclType" else None


def _type_name(printer: Printer, type_: Expression) -> str | None:
    if isinstance(type_, TypeLiteral) and isinstance(type_.type, MetaType):
        return _quoted(printer, str(type_.type.referred))
    if (value := _typed_value(type_)) is None:
        return None
    names = _few(_classes(printer, value.type, "oclType"), "oclType")
    cases = (
        f"if $y.oclIsTypeOf({_written(printer, name)}) then {_quoted(printer, name)} else " for name in names
    )
    return f"let $y = {printer.verbatim(value)} in {''.join(cases)}null{' endif' * len(names)}"


def _type_test(printer: Printer, left: Expression, right: Expression, *, exact: bool) -> str | None:
    if exact and isinstance(left, TypeLiteral):
        left, right = right, left
    value, test = _typed_value(left), "oclIsTypeOf" if exact else "oclIsKindOf"
    if value is None:
        return None
    if isinstance(right, TypeLiteral) and isinstance(right.type, MetaType):
        return f"{printer.verbatim(value)}.{test}({printer.escaped(printer.type(right.type.referred))})"
    if (other := _typed_value(right)) is None:
        return None
    names = [_written(printer, name) for name in _few(_classes(printer, other.type, "oclType"), "oclType")]
    cases = " or ".join(f"$x.{test}({name}) and $y.oclIsTypeOf({name})" for name in names) or "false"
    return f"let $x = {printer.verbatim(value)}, $y = {printer.verbatim(other)} in {cases}"
