"""Classify requirements: sentences in, labels out."""
