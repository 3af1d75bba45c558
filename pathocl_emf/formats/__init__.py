"""Reading and writing models, suites, instances and tables."""
