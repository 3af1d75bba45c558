"""Contexts and clauses: what a body may refer to, and what type it must have."""

from dataclasses import replace as changed
from typing import NamedTuple

from pathocl_emf.model.elements import ClauseKind, Operation, Parameter, Property
from pathocl_emf.model.types import (
    BOOLEAN,
    ERROR,
    VOID,
    BasicType,
    ClassType,
    CollectionType,
    EnumType,
    TupleType,
    Type,
)
from pathocl_emf.ocl import syntax
from pathocl_emf.ocl.codes import replace
from pathocl_emf.ocl.printer import print_signature
from pathocl_emf.ocl.tree import Call, Expression, TuplePart, Variable
from pathocl_emf.ocl.typer.state import Typer
from pathocl_emf.source import Span

Member = Operation | Property
_WANTS: dict[str, tuple[type[Member] | None, str]] = {
    **dict.fromkeys(("inv", "def"), (None, "a class alone")),
    **dict.fromkeys(("pre", "post", "body"), (Operation, "an operation, as in 'context C::name()'")),
    **dict.fromkeys(("derive", "init"), (Property, "a property, as in 'context C::name : T'")),
}
_TITLES = {"inv": "an invariant", "pre": "a precondition", "post": "a postcondition"}


class Subject(NamedTuple):
    """What a context names."""

    owner: str
    member: Member | None = None
    variables: tuple[str, ...] = ("self",)


def subject(t: Typer, context: syntax.Context) -> Subject | None:
    """Look up a context. It is None if nothing under it can be checked."""
    assert context.type is not None
    path = context.type.path
    found = t.names.classifier([word.text for word in path], t.package)
    written = context.member
    if found is None and written is None and len(path) > 1 and not t.rules.exact_signatures:
        # `context Account::points`, without the property's type.
        found = t.names.classifier([word.text for word in path[:-1]], t.package)
        written = syntax.Signature(path[-1].start, path[-1].end, path[-1], None, None)
    if isinstance(found, EnumType) and t.rules.types_are_values and written is None:
        t.package = t.names.package_of(found.name)
        return Subject(found.name, None, tuple(word.text for word in context.variables) or ("self",))
    if not isinstance(found, ClassType):
        other = t.names.type([word.text for word in path], t.package)
        if isinstance(other, BasicType) and t.rules.types_are_values:
            message = (
                f"Eclipse takes {other} as a context, but PathOCL does not; define the helper on a class"
            )
            t.fail("unsupported", f"{message}, with the value as a parameter", context.type.span)
        elif other:
            t.fail("not-a-class", f"a context must be a class, but {other} is not one", context.type.span)
        else:
            t.unknown_type(path, "class", tuple(c.simple_name for c in t.names.model.classes.values()))
        return None
    if (
        t.rules.constructors
        and t.names.model.classes[found.name].value_type
        and t.names.model.traits.compiled_by_use
    ):
        t.fail("not-a-class", f"a context must be a class, but {found} is a data type", context.type.span)
    t.package = t.names.package_of(found.name)
    variables = tuple([word.text for word in context.variables]) if context.variables else ("self",)
    if len(variables) > 1 and len(set(variables)) < len(variables):
        t.fail("duplicate-name", "a variable of this context is declared twice", context.variables[-1].span)
    if written is None:
        return Subject(found.name, None, variables)
    member = (
        _property(t, found.name, written)
        if written.parameters is None
        else _operation(t, context.type, found.name, written)
    )
    return Subject(found.name, member) if member else None


def _property(t: Typer, owner: str, written: syntax.Signature) -> Property | None:
    properties, name = t.names.properties(owner), written.name
    found = properties.get(name.text)
    if found is None:
        t.fail_with(
            "unknown-property",
            f"{owner} has no property '{name.text}'",
            name.span,
            t.guesses(name.text, tuple(properties)),
        )
    elif written.result and not _agrees(t, t.type(written.result), found.type):
        fix = replace(written.result.span, str(found.type), safe=True)
        t.fail(
            "context-signature",
            f"{owner}::{name.text} has type {found.type}; write that",
            written.result.span,
            fix,
        )
    return found


def _agrees(t: Typer, written: Type, declared: Type) -> bool:
    """Whether a type in a context is the declared one. Eclipse is content with a related one."""
    if written == declared or written is ERROR or t.rules.exact_signatures:
        return written == declared or written is ERROR
    if isinstance(written, CollectionType) and isinstance(declared, CollectionType):
        return _agrees(t, written.element, declared.element)
    return t.types.conforms(written, declared) or t.types.conforms(declared, written)


def _operation(t: Typer, place: syntax.TypeName, owner: str, written: syntax.Signature) -> Operation | None:
    operations, name = t.names.operations(owner), written.name
    overloads = operations.get(name.text)
    if not overloads:
        t.fail_with(
            "unknown-operation",
            f"{owner} has no operation '{name.text}'",
            name.span,
            t.guesses(name.text, tuple(operations)),
        )
        return None
    if t.rules.exact_signatures and all(operation.owner != owner for operation in overloads):
        declaring = overloads[0].owner
        message = f"{owner} only inherits '{name.text}'; USE needs the declaring class, '{declaring}'"
        t.fail("unknown-operation", message, name.span, replace(place.span, declaring))
    known = len(t.diagnostics)
    parameters = _parameters(t, written)
    given = [parameter.type for parameter in parameters]
    fitting = (o for o in overloads if [p.type for p in o.parameters] == given)
    found = next(fitting, None) or next(
        (o for o in overloads if len(o.parameters) == len(given)), overloads[0]
    )
    if not _same_parameters(t, parameters, found):
        message = f"these are not the parameters of {found.owner}::{found.signature}"
        _mismatch(t, message, name.span, written, found, len(overloads) == 1)
    else:
        _check_result(t, written, found)
    if len(overloads) == 1:
        _mend_signature(t, known, written, found)
    named = (
        Parameter(
            p.name,
            found.parameters[n].type
            if n < len(found.parameters) and not (t.rules.exact_signatures and p.type is not ERROR)
            else p.type,
        )
        for n, p in enumerate(parameters)
    )
    return changed(found, parameters=tuple(named))


def _parameters(t: Typer, written: syntax.Signature) -> tuple[Parameter, ...]:
    found: list[Parameter] = []
    for declared in written.parameters or ():
        type_ = t.type(declared.type) if declared.type else ERROR
        if any(parameter.name == declared.name.text for parameter in found):
            t.fail(
                "duplicate-name",
                f"the parameter '{declared.name.text}' is declared twice",
                declared.name.span,
            )
        found.append(Parameter(declared.name.text, type_))
    return tuple(found)


def _same_parameters(t: Typer, written: tuple[Parameter, ...], declared: Operation) -> bool:
    # USE compares the names and not the types; Eclipse does the opposite.
    if t.rules.exact_signatures:
        return [p.name for p in written] == [p.name for p in declared.parameters]
    pairs = zip(written, declared.parameters, strict=False)
    return len(written) == len(declared.parameters) and all(_agrees(t, a.type, b.type) for a, b in pairs)


def _check_result(t: Typer, written: syntax.Signature, found: Operation) -> None:
    name = f"{found.owner}::{found.name}"
    if written.result is None:
        if found.result is not None and t.rules.exact_signatures:
            _mismatch(
                t, f"{name} returns {found.result}; add ': {found.result}'", written.name.span, written, found
            )
        return
    result = t.type(written.result)
    if found.result is None:
        if t.rules.exact_signatures or result not in (VOID, ERROR):
            _mismatch(
                t, f"{name} returns nothing; leave the result type out", written.result.span, written, found
            )
    elif not _agrees(t, result, found.result):
        _mismatch(t, f"{name} returns {found.result}, not {result}", written.result.span, written, found)


def _mismatch(
    t: Typer, message: str, span: Span, written: syntax.Signature, found: Operation, safe: bool = True
) -> None:
    signature = print_signature(found, t.names.model, t.names.dialect)
    t.fail(
        "context-signature",
        message,
        span,
        replace(written.span, signature, safe=safe and _may_rewrite(written, found)),
    )


def _may_rewrite(written: syntax.Signature, found: Operation) -> bool:
    """A parameter that the operation has no place for cannot just be dropped or renamed."""
    return len(written.parameters or ()) <= len(found.parameters) or not found.parameters


def _mend_signature(t: Typer, known: int, written: syntax.Signature, found: Operation) -> None:
    """Whatever is wrong in a signature, an unknown type included, the declared one mends it."""
    for index, diagnostic in enumerate(t.diagnostics[known:], known):
        if diagnostic.code == "unknown-type" and _may_rewrite(written, found):
            fix = replace(written.span, print_signature(found, t.names.model, t.names.dialect), safe=True)
            t.diagnostics[index] = changed(
                diagnostic, fixes=(fix, *(changed(f, safe=False) for f in diagnostic.fixes))
            )


def defined(t: Typer, owner: str, clause: syntax.Clause) -> Member:
    """The member that a `def` clause adds. Its type is ERROR until the body gives it, if none is written."""
    written = clause.defined
    assert written is not None
    type_ = t.type(written.result) if written.result else ERROR
    if written.parameters is None:
        return Property(written.name.text, owner, type_, derived=True, static=clause.static)
    for declared in written.parameters:
        if declared.type is None:
            t.fail(
                "unknown-type",
                f"the parameter '{declared.name.text}' needs ':' and its type",
                declared.name.span,
            )
    return Operation(written.name.text, owner, _parameters(t, written), type_, static=clause.static)


def is_in_place(t: Typer, kind: ClauseKind, about: Subject, span: Span) -> bool:
    shape, wanted = _WANTS[kind]
    if isinstance(about.member, shape) if shape else about.member is None:
        return True
    t.fail("misplaced-clause", f"the context of '{kind}' must be {wanted}", span)
    return False


def enter(t: Typer, kind: ClauseKind | None, about: Subject) -> None:
    """Bring into scope what the body of a clause may name."""
    own = EnumType(about.owner) if about.owner in t.names.model.enums else ClassType(about.owner)
    member = about.member
    t.package = t.names.package_of(about.owner)
    t.in_postcondition = kind == "post"
    t.variables = {p.name: p.type for p in member.parameters} if isinstance(member, Operation) else {}
    t.sources = []
    for name in about.variables:
        t.variables[name] = own
        t.sources.append(Variable(own, name))
    if (
        isinstance(member, Operation)
        and member.result
        and (kind == "post" or (kind == "body" and kind in t.rules.clauses))
    ):
        t.variables["result"] = member.result


def body(t: Typer, kind: ClauseKind, about: Subject, node: syntax.Node) -> Expression:
    """Check the body of a clause that was entered."""
    checked = t.check(node)
    if kind in _TITLES:
        if (
            isinstance(checked.type, TupleType)
            and t.rules.messages
            and ("status", BOOLEAN) in checked.type.parts
        ):
            return TuplePart(BOOLEAN, checked, "status", checked.span)
        t.require_boolean(checked, _TITLES[kind], null=t.rules.null_fits_anywhere or kind != "inv")
        return checked
    member = about.member
    wanted = member.type if isinstance(member, Property) else member.result if member else None
    value = t.fitted(checked, wanted, f"the value of '{member.name}'") if member and wanted else checked
    match value:
        # UML's form of a body, in which `result` has no value yet.
        case Call(name="=", source=Variable(name="result"), arguments=(given,)) if (
            kind == "body" and given.type is wanted is BOOLEAN and not _has_parameter(member, "result")
        ):
            return given
    return value


def _has_parameter(member: Member | None, name: str) -> bool:
    return isinstance(member, Operation) and any(parameter.name == name for parameter in member.parameters)
