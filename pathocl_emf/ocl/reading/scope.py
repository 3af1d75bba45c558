"""What each variable is called at some point of a sentence."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.reading.grammar import Group, Statement, Term, mark
from pathocl_emf.ocl.tree import Expression, Variable


@dataclass(frozen=True, slots=True)
class Scope:
    model: ClassModel
    # Statements hold terms and terms hold statements; this is the way back.
    state: Callable[[Expression, Scope], Statement]
    names: Mapping[str, Term | Group] = field(default_factory=dict)
    # The nouns and labels that already stand for something.
    taken: frozenset[str] = frozenset()

    def statement(self, node: Expression) -> Statement:
        return self.state(node, self)

    def naming(self, name: str, meaning: Term | Group, *taken: str) -> Scope:
        return replace(self, names={**self.names, name: meaning}, taken=self.taken.union(taken))

    def introduce(self, variable: Variable, noun: str, *, labelled: bool = False) -> tuple[Scope, Term, str]:
        """Name a variable "the passenger", or by a label if that would be unclear. Returns the label too."""
        label = ""
        if labelled or noun in self.taken:
            stem = noun.strip("“")[:1] if variable.implicit else variable.name
            # A lone "a" would read as the article.
            stem = label = stem.upper() if len(stem) <= 2 else f"“{stem}”"
            while label in self.taken:
                label += "′"
        term = Term(mark(len(self.taken)) + (label or f"the {noun}"), short=True)
        return self.naming(variable.name, term, label or noun), term, label
