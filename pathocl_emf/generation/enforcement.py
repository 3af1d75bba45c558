"""Tells a rule that the model already enforces from one that says nothing.

Both hold in every instance. But "an order has a customer" is a faithful translation even where a multiplicity
says the same, and `self.lines->size() >= 0` is none.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from pathocl_emf.analysis.equivalence import triviality
from pathocl_emf.jobs import Job
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import MANY, OPTIONAL, Property
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.printer import print_constraint
from pathocl_emf.ocl.tree import Constraint, Dialect


def rests_on_model(model: ClassModel, clauses: Sequence[Constraint], timeout: float, job: Job) -> bool:
    """Whether clauses that always hold could fail without the model's bounds, opposites and derivations."""
    bare = _bare(model)
    text = "\n".join(print_constraint(clause, model, clause.dialect) for clause in clauses)
    # USE has no `->` after a single reference that is not the end of an association.
    checks = (check_candidate(bare, text, dialect) for dialect in (clauses[0].dialect, Dialect.ECLIPSE))
    checked = next((each for each in checks if each.valid), None)
    return checked is not None and triviality(bare, checked.constraints, timeout=timeout, job=job) is None


@lru_cache(maxsize=4)
def _bare(model: ClassModel) -> ClassModel:
    """Only names and types. It counts as Ecore, where a collection that is not set is empty and not null."""
    classes = {
        name: replace(
            declared,
            properties=tuple(
                Property(p.name, p.owner, p.type, MANY if p.many else OPTIONAL)
                for p in declared.properties
                if not p.hidden
            ),
        )
        for name, declared in model.classes.items()
    }
    return ClassModel(model.name, classes, model.enums, data_types=model.data_types, packages=model.packages)
