"""Code for what reads a state: properties, the model's operations, and `allInstances`."""

from collections.abc import Callable
from typing import Any

from pathocl_emf.model.state import EnumValue, Object, State
from pathocl_emf.model.types import BOOLEAN, ClassType, CollectionType, EnumType
from pathocl_emf.ocl.evaluation.calls import failure
from pathocl_emf.ocl.evaluation.frames import Code, Compiling, Frame, Scope
from pathocl_emf.ocl.evaluation.members import Reader
from pathocl_emf.ocl.evaluation.values import SET, Collection, EvaluationError, TupleValue, collection
from pathocl_emf.ocl.tree import AllInstances, Navigation, OperationCall, Variable


def carried(value: Any, state: State) -> Any:
    """A value with each object replaced by its namesake in another state, where it has one."""
    if isinstance(value, Object):
        return state.objects.get(value.name, value)
    if isinstance(value, Collection):
        return Collection(value.kind, [carried(item, state) for item in value.items])
    if isinstance(value, TupleValue):
        return TupleValue({name: carried(part, state) for name, part in value.parts.items()}, value.data_type)
    return value


def _at_pre(compiler: Compiling, function: Callable[..., Any]) -> Callable[..., Any]:
    """A function of an object and further values, asked in the earlier state and answered in the later."""
    before, after = compiler.before.state, compiler.members.state
    on_new = failure("@pre is applied to an object that did not exist", compiler.rules.use)

    def call(owner: Object, *values: Any) -> Any:
        if owner.name not in before.objects:
            return on_new()
        return carried(function(*[carried(value, before) for value in (owner, *values)]), after)

    return call


def _applied(
    compiler: Compiling, node: Navigation | OperationCall, function: Callable[..., Any], scope: Scope
) -> Code:
    source = compiler.code(node.source, scope)
    name, extra = (
        (node.property.name, node.qualifiers)
        if isinstance(node, Navigation)
        else (node.operation.name, node.arguments)
    )
    operands = [compiler.code(operand, scope) for operand in extra]
    on_null = failure(f"'{name}' is asked of null", compiler.rules.use or node.safe)
    if node.at_pre:
        function = _at_pre(compiler, function)
    if not operands:
        return lambda frame: on_null() if (owner := source(frame)) is None else function(owner)
    return lambda frame: (
        on_null()
        if (owner := source(frame)) is None
        else function(owner, *[code(frame) for code in operands])
    )


def navigation_code(compiler: Compiling, node: Navigation, scope: Scope) -> Code:
    members, member = compiler.before if node.at_pre else compiler.members, node.property
    if (owner := members.model.classes.get(member.owner)) is not None and owner.value_type:
        return _applied(compiler, node, lambda value: value.parts.get(member.name), scope)
    if node.qualifiers:

        def select(owner: Object, *qualifiers: Any) -> Any:
            found = members.qualified(owner, member, qualifiers)
            if isinstance(node.type, CollectionType):
                return collection(node.type.kind, found)
            return found[0] if len(found) == 1 else None

        return _applied(compiler, node, select, scope)
    read = members.reader(member)
    if node.at_pre or not members.is_plain(member):
        return _applied(compiler, node, read, scope)
    return _plain(compiler, node, read, scope)


def _plain(compiler: Compiling, node: Navigation, read: Reader, scope: Scope) -> Code:
    """The most frequent step of all, without a call for the reader or for a variable."""
    name = node.property.name
    on_null = failure(f"'{name}' is asked of null", compiler.rules.use or node.safe)
    if isinstance(node.source, Variable) and node.source.name not in scope.fallible:
        slot = scope.slots[node.source.name]

        def of_variable(frame: Frame) -> Any:
            if (owner := frame[slot]) is None:
                return on_null()
            return read(owner) if type(value := owner.values.get(name)) is list else value

        return of_variable
    source = compiler.code(node.source, scope)

    def of_source(frame: Frame) -> Any:
        if (owner := source(frame)) is None:
            return on_null()
        return read(owner) if type(value := owner.values.get(name)) is list else value

    return of_source


def operation_code(compiler: Compiling, node: OperationCall, scope: Scope) -> Code:
    members, operation = compiler.before if node.at_pre else compiler.members, node.operation
    return _applied(
        compiler, node, lambda owner, *arguments: members.call(owner, operation, arguments), scope
    )


def instances_code(compiler: Compiling, node: AllInstances) -> Code:
    state, referred = (compiler.before if node.at_pre else compiler.members).state, node.referred
    found: list[Any]
    if isinstance(referred, ClassType):
        found = state.instances(referred.name)
    elif isinstance(referred, EnumType):
        found = [EnumValue(referred.name, literal) for literal in state.model.enums[referred.name].literals]
    elif referred == BOOLEAN:
        found = [False, True]
    else:
        raise EvaluationError(f"the instances of {referred} cannot be listed")
    instances = Collection(SET, found)
    if node.at_pre:
        instances = carried(instances, compiler.members.state)
    return lambda frame: instances
