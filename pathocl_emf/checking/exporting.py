"""A model and its suites as one `.use` file, with a word on each constraint that stays out of it."""

from collections.abc import Sequence
from pathlib import Path

from pathocl_emf.checking.suites import check_suites
from pathocl_emf.formats.use.clauses import CONDITIONS
from pathocl_emf.formats.use.export import export_use
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.checker import Checked
from pathocl_emf.ocl.tree import Constraint, Dialect


def export_with_suites(
    model: ClassModel, suites: Sequence[Path], dialect: Dialect | None = None, *, conditions: bool = True
) -> tuple[str, list[str]]:
    """The text, and the warnings. Invalid constraints are told apart from those that USE cannot express."""
    # A `.use` model brings its own constraints in its text.
    parts = [] if model.source else [check_suites(model, (), dialect)]
    if suites:
        parts.append(check_suites(model, suites, dialect, with_own=False))
    rows = [row for part in parts for row in part.rows if conditions or row.kind not in CONDITIONS]
    constraints = [found for part in parts for found in (*part.definitions, *part.constraints)]
    export = export_use(parts[-1].model if parts else model, constraints, conditions=conditions)
    warnings = [warning for part in parts for warning in part.warnings]
    for row in rows:
        if error := row.error:
            warnings.append(
                str(row.source.error(error.span.start, f"left out, because it is invalid: {error.message}"))
            )
    by_constraint = {id(found): row for row in rows for found in row.constraints}
    warnings += [_left_out(found, by_constraint.get(id(found)), reason) for found, reason in export.left_out]
    return export.text, warnings


def _left_out(constraint: Constraint, row: Checked | None, reason: str) -> str:
    cause = f"left out, because USE cannot express this: {reason}"
    if row is None:
        name = constraint.member.name if constraint.member else constraint.name
        return f"{constraint.context}::{name}: {cause}"
    return str(row.source.error(constraint.span.start, cause))
