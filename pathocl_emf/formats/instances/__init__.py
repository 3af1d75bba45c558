"""Instances of a class model, as EMF's `.xmi` files and USE's `.soil` scripts."""

from pathocl_emf.formats.instances.reading import read_instance
from pathocl_emf.formats.instances.soil_writing import write_soil
from pathocl_emf.formats.instances.xmi_writing import write_xmi

__all__ = ["read_instance", "write_soil", "write_xmi"]
