"""Reads a constraint back in plain English."""

from pathocl_emf.ocl.reading.sentences import read_back

__all__ = ["read_back"]
