"""Finds the derived properties that an expression needs and that have no definition to be evaluated."""

from collections.abc import Sequence

from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Operation, Property
from pathocl_emf.ocl.evaluation import EvaluationError
from pathocl_emf.ocl.tree import Constraint, Expression, Navigation, OperationCall, walk


class Definitions:
    def __init__(self, model: ClassModel, definitions: Sequence[Constraint]) -> None:
        self._bodies: dict[str, list[Expression]] = {}
        for definition in definitions:
            if definition.member is not None and definition.kind != "init":
                self._bodies.setdefault(definition.member.name, []).append(definition.body)
        self._written = {
            (clause.member.owner, clause.member.name): clause.expression.locate(0)
            for clause in model.constraints
            if clause.kind in ("derive", "body") and clause.member is not None
        }
        self.warnings: dict[str, None] = {}

    def require(self, expression: Expression) -> None:
        """Raise if a definition that it needs has an error, and warn where the model gives none in OCL."""
        pending, seen = [expression], set()
        while pending:
            for node in walk(pending.pop()):
                if isinstance(node, Navigation | OperationCall):
                    member = node.property if isinstance(node, Navigation) else node.operation
                    if member.name not in self._bodies:
                        self._undefined(member)
                    elif member.name not in seen:
                        seen.add(member.name)
                        pending += self._bodies[member.name]

    def _undefined(self, member: Property | Operation) -> None:
        name = f"{member.owner}::{member.name}"
        if place := self._written.get((member.owner, member.name)):
            raise EvaluationError(
                f"the definition of {name} at {place.path}:{place.line} has an error; see `pathocl check`"
            )
        if isinstance(member, Property) and member.derived and not member.union:
            self.warnings[
                f"{name} is derived but has no OCL derivation, so it is read as the instance gives it"
            ] = None
