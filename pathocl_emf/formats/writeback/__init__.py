"""Putting an accepted constraint into a model or a suite, changing only the lines that must change."""

from pathocl_emf.formats.writeback.adding import Written, add_constraint, preview
from pathocl_emf.formats.writeback.rules import InvalidConstraintError

__all__ = ["InvalidConstraintError", "Written", "add_constraint", "preview"]
