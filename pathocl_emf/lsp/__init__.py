"""The language server: OCL in suites and inside models, for any editor."""
