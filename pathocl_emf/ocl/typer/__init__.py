"""From the syntax tree to the typed tree: looking names up, and checking types."""
