"""Picks one answer among valid candidates by what they mean, not by how they are spelt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from pathocl_emf.analysis.equivalence import Comparison, compare, triviality
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.printer import print_constraint
from pathocl_emf.ocl.tree import Constraint

# A user is waiting. What is undecided by then counts as a reading of its own, and as not trivial.
SOLVER_SECONDS = 3.0

_TRIVIAL = {
    "always": "holds in every instance that the model allows",
    "never": "can never hold",
}


@dataclass(slots=True, eq=False)
class _Group:
    constraints: Sequence[Constraint]
    ranks: list[int] = field(default_factory=list)


class Choice(NamedTuple):
    """Ranks of the answer and of the next reading, what tells them apart, and why others were dropped."""

    best: int | None
    second: int | None
    comparison: Comparison | None
    dropped: Mapping[int, str]


def choose(model: ClassModel, valid: Mapping[int, Sequence[Constraint]], *, vote: bool) -> Choice:
    """Choose among candidates by rank. With `vote` the largest group of equivalent ones wins."""

    @cache
    def compared(first: _Group, second: _Group) -> Comparison:
        return compare(model, first.constraints, second.constraints, timeout=SOLVER_SECONDS)

    spellings: dict[tuple[str, ...], _Group] = {}
    for rank, constraints in valid.items():
        spelling = tuple(print_constraint(replace(c, name=None), model, c.dialect) for c in constraints)
        spellings.setdefault(spelling, _Group(constraints)).ranks.append(rank)
    groups: list[_Group] = []
    dropped: dict[int, str] = {}
    for spelt in spellings.values():
        if verdict := triviality(model, spelt.constraints, timeout=SOLVER_SECONDS):
            dropped |= dict.fromkeys(spelt.ranks, _TRIVIAL[verdict])
        elif same := next((g for g in groups if compared(g, spelt).verdict == "equivalent"), None):
            same.ranks += spelt.ranks
        else:
            groups.append(spelt)
    if vote:
        groups.sort(key=lambda group: -len(group.ranks))
    if len(groups) < 2:
        return Choice(groups[0].ranks[0] if groups else None, None, None, dropped)
    return Choice(groups[0].ranks[0], groups[1].ranks[0], compared(groups[0], groups[1]), dropped)
