"""Which parts of a model a constraint needs."""

from pathocl_emf.model.types import ClassType, MetaType, Type, element_type
from pathocl_emf.ocl import tree
from pathocl_emf.ocl.tree import Constraint


def needed_classes(constraint: Constraint) -> frozenset[str]:
    """The context class, and every class that the body navigates to or names.

    A superclass is not needed just because it declares a feature that is used.
    """
    types: list[Type] = []
    for node in tree.walk(constraint.body):
        match node:
            case tree.TypeOperation() | tree.AllInstances():
                types.append(node.referred)
            case tree.TypeLiteral(type=MetaType(referred=referred)):
                types.append(referred)
            case tree.Navigation() | tree.OperationCall() | tree.Variable():
                types.append(node.type)
    classes = (element.name for element in map(element_type, types) if isinstance(element, ClassType))
    return frozenset((constraint.context, *classes))
