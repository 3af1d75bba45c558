"""Which objects a search may use.

Classes that the constraints and the associations in play cannot tell apart form one group, and one class
stands for each group. So a constraint on the root of a large hierarchy needs only a handful of slots.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from pathocl_emf.analysis.encoding.usage import Usage
from pathocl_emf.analysis.encoding.values import Slot
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Association

MAX_RAISED = 8


def _required_links(model: ClassModel, association: Association, position: int) -> int:
    """How many objects an instance must store at one end. A derived end stores none."""
    end = association.ends[position]
    owners = (model.classes[other.class_name] for other in association.ends)
    members = (m for owner in owners for m in owner.properties if m.association == association.name)
    derived = end.multiplicity.lower and any(m.name == end.role and (m.derived or m.union) for m in members)
    return 0 if derived or end.qualifiers else end.multiplicity.lower


class Requirements:
    """The links without which an object of each class is not legal."""

    def __init__(self, model: ClassModel) -> None:
        self._model = model
        self._own: dict[str, list[tuple[str, str]]] = {}
        for association in model.associations.values():
            for position, end in enumerate(association.ends):
                needy = [association.name] if association.has_class else []
                if _required_links(model, association, position):
                    needy += [other.class_name for at, other in enumerate(association.ends) if at != position]
                for name in needy:
                    self._own.setdefault(name, []).append((association.name, end.class_name))
        # For each concrete class, roughly how many objects one of its own brings with it.
        self.costs = self._estimate_costs()

    def of(self, class_name: str) -> Iterator[tuple[str, str]]:
        """Each association that an object needs a link of, with the class at the far end."""
        for ancestor in self._model.ancestors(class_name):
            yield from self._own.get(ancestor, ())

    def cheapest(self, classes: Iterable[str]) -> str | None:
        """The class whose objects bring the fewest others with them, and of those the most general."""
        concrete = (name for name in classes if name in self.costs)
        return min(concrete, key=lambda n: (self.costs[n], len(self._model.ancestors(n)), n), default=None)

    def closure(self, classes: Iterable[str]) -> set[str]:
        """The associations that objects of some classes need, and that the objects they bring need."""
        found: set[str] = set()
        seen = set(classes)
        waiting = list(seen)
        while waiting:
            for association, target in self.of(waiting.pop()):
                found.add(association)
                chosen = self.cheapest(self._model.descendants(target))
                if chosen is not None and chosen not in seen:
                    seen.add(chosen)
                    waiting.append(chosen)
        return found

    def _estimate_costs(self) -> dict[str, int]:
        model = self._model
        needs = {
            n: [t for _, t in self.of(n)]
            for n, c in model.classes.items()
            if not (c.abstract or c.value_type)
        }
        targets = {target for wanted in needs.values() for target in wanted}
        costs = dict.fromkeys(needs, 1)
        for _ in range(3):
            best = {
                t: min((costs[n] for n in model.descendants(t) if n in costs), default=10**6) for t in targets
            }
            costs = {name: 1 + sum(best[target] for target in wanted) for name, wanted in needs.items()}
        return costs


@lru_cache(maxsize=8)
def requirements(model: ClassModel) -> Requirements:
    return Requirements(model)


class Layout:
    """The slots of a search, and the associations between them."""

    def __init__(self, usage: Usage, further: Iterable[str], bound: int, demand: Mapping[str, int]) -> None:
        model = self.model = usage.model
        self.associations = [model.associations[name] for name in sorted({*usage.associations, *further})]
        self._read = usage.associations
        reached = set(usage.reached)
        required: Counter[str] = Counter()
        self.largest_lower = 0
        for association in self.associations:
            reached.update([association.name] * association.has_class)
            for position, end in enumerate(association.ends):
                reached.add(end.class_name)
                lower = self.lower_bound(association, position)
                required[end.class_name] += lower + (lower > 1)
                self.largest_lower = max(self.largest_lower, lower)
        self.slots: list[Slot] = []
        for name in _representatives(usage, reached):
            wanted = max(
                max(min(required[a], 2 * bound - 1, MAX_RAISED), demand.get(a, 0))
                for a in model.ancestors(name)
            )
            count = max(bound, wanted)
            self.slots += [Slot(len(self.slots) + offset, name) for offset in range(count)]
        self._of_class: dict[str, list[Slot]] = {}

    def lower_bound(self, association: Association, position: int) -> int:
        """The fewest objects at one end. A derived end that is read without a definition keeps its bound."""
        end = association.ends[position]
        if association.name in self._read and not end.qualifiers:
            return end.multiplicity.lower
        return _required_links(self.model, association, position)

    def of(self, class_name: str) -> list[Slot]:
        """The slots of a class and of its subclasses."""
        if class_name not in self._of_class:
            kinds = set(self.model.descendants(class_name))
            self._of_class[class_name] = [slot for slot in self.slots if slot.class_name in kinds]
        return self._of_class[class_name]

    def lacking(self, class_name: str) -> bool:
        """Whether the objects of a class need links that this layout has no room for."""
        present = {association.name for association in self.associations}
        return any(name not in present for name, _ in requirements(self.model).of(class_name))


def _representatives(usage: Usage, reached: set[str]) -> list[str]:
    model = usage.model
    telling = reached | usage.kinds
    groups: dict[tuple[frozenset[str], str | None], list[str]] = {}
    for name in model.classes:
        if not reached.isdisjoint(ancestors := model.ancestors(name)):
            key = frozenset(telling.intersection(ancestors)), name if name in usage.exact_types else None
            groups.setdefault(key, []).append(name)
    return sorted(filter(None, map(requirements(model).cheapest, groups.values())))
