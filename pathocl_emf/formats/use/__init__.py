"""USE's `.use` files: `read_use` reads one, and `export.export_use` writes one for any class model."""

from pathocl_emf.formats.use.reader import read_use

__all__ = ["read_use"]
