"""The engine that needs no key: typed, compositional synthesis."""

from pathocl_emf.engines.offline.synthesizer import Reading, Synthesis, Synthesizer

__all__ = ["Reading", "Synthesis", "Synthesizer"]
