"""Choosing the part of a model that a sentence speaks of."""
