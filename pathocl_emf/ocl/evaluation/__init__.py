"""Evaluates the typed tree on object states, with USE's semantics or with those of OCL 2.4."""

from pathocl_emf.ocl.evaluation.evaluator import Evaluator, Violation
from pathocl_emf.ocl.evaluation.printing import show
from pathocl_emf.ocl.evaluation.values import Collection, EvaluationError, Invalid, Value

__all__ = ["Collection", "EvaluationError", "Evaluator", "Invalid", "Value", "Violation", "show"]
