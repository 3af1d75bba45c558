"""Ecore models: lxml follows links and mends, pyecore loads, and one step makes the class model."""
