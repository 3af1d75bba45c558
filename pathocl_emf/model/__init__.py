"""The immutable class model, its types, and object states."""
