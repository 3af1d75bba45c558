"""Which objects a search may use.

Classes that the constraints and the associations in play cannot tell apart form one group, and one class
stands for each group. So a constraint on the root of a large hierarchy needs only a handful of slots.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

from pathocl_emf.analysis.encoding.values import Slot
from pathocl_emf.analysis.requirements import requirements
from pathocl_emf.analysis.usage import Usage
from pathocl_emf.model.elements import GappedMultiplicity

MAX_RAISED = 8


class Layout:
    """The slots of a search, and the associations between them."""

    def __init__(self, usage: Usage, further: Iterable[str], bound: int, demand: Mapping[str, int]) -> None:
        model = self.model = usage.model
        self.associations = [model.associations[name] for name in sorted({*usage.associations, *further})]
        self.usage = usage
        reached = set(usage.reached)
        required: Counter[str] = Counter()
        self.largest_lower = 0
        for association in self.associations:
            if association.has_class:
                reached.add(association.name)
            for position, end in enumerate(association.ends):
                reached.add(end.class_name)
                lower = usage.lower_bound(association, position)
                if isinstance(end.multiplicity, GappedMultiplicity):
                    # Its last range must be within reach too.
                    lower = max(each.lower for each in end.multiplicity.ranges)
                required[end.class_name] += lower + (lower > 1)
                self.largest_lower = max(self.largest_lower, lower)
        self.slots: list[Slot] = []
        for name in sorted(filter(None, map(requirements(model).cheapest, usage.groups(reached)))):
            wanted = max(
                max(min(required[a], 2 * bound - 1, MAX_RAISED), demand.get(a, 0))
                for a in model.ancestors(name)
            )
            count = max(bound, wanted)
            self.slots += [Slot(len(self.slots) + offset, name) for offset in range(count)]
        # The most values in an attribute, argument or result that is a collection.
        self.capacity = max([bound, *demand.values()]) if usage.holds_collections else bound
        self._of_class: dict[str, list[Slot]] = {}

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
