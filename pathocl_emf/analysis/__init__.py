"""Bounded search for instances: examples, equivalence and conflicts."""
