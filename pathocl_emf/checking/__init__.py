"""Verdicts on constraints, from the embedded checker or from USE."""
