"""The class model as a directed graph of what OCL can navigate."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Operation

if TYPE_CHECKING:
    import networkx as nx


def class_graph(model: ClassModel) -> nx.DiGraph[str]:
    """A node for each class, and an edge wherever an own or inherited reference leads.

    A node has `attributes` and `operations` (own and inherited, by name), `supertypes` and `abstract`.
    An edge has `references`: every `Property` between its ends, with multiplicity, order and opposite.
    """
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph()
    for name in relevant_classes(model):
        graph.add_node(
            name,
            attributes=tuple(p.name for p in model.properties(name).values() if p.target is None),
            operations=tuple(model.operations(name)),
            supertypes=model.classes[name].supertypes,
            abstract=model.classes[name].abstract,
        )
    for name in graph:
        for member in model.properties(name).values():
            if member.target is not None and member.target in graph:
                known = graph.get_edge_data(name, member.target, {"references": ()})["references"]
                graph.add_edge(name, member.target, references=(*known, member))
    return graph


def is_validator(operation: Operation) -> bool:
    """Whether this is the operation that EMF makes of an invariant. No rule is about one, or calls one."""
    return [parameter.name for parameter in operation.parameters] == ["diagnostics", "context"]


def relevant_classes(model: ClassModel) -> tuple[str, ...]:
    """The file's own classes, and those of linked files that they lead to, in the model's order.

    Stubs are left out, as there is nothing to say of them.
    """
    pending = [name for name, found in model.classes.items() if not found.linked] or list(model.classes)
    reached = set(pending)
    while pending:
        for member in model.properties(pending.pop()).values():
            if member.target is not None and member.target not in reached:
                reached.add(member.target)
                pending.append(member.target)
    return tuple(name for name, found in model.classes.items() if name in reached and not found.stub)
