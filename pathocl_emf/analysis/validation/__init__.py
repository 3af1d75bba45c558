"""Checks an instance against its model's multiplicities and against a suite of invariants."""
