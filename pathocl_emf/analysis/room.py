"""How many objects of each class it takes before a few objects have all the links that they must have."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterable

from pathocl_emf.analysis.requirements import requirements
from pathocl_emf.analysis.usage import Usage
from pathocl_emf.model.elements import Association

# From here on, the search for large counts lets one object stand for the rest.
_SEVERAL = 2
_MOST_STEPS = 2_000


def room_for(usage: Usage, classes: Iterable[str], associations: Collection[str]) -> Counter[str]:
    """An estimate of the objects that some associations demand, if any one of some classes has several."""
    room: Counter[str] = Counter()
    for name in classes:
        ancestors = usage.model.ancestors(name)
        if not usage.reached.isdisjoint(ancestors):
            count = max(_SEVERAL, *(usage.variables[ancestor] for ancestor in ancestors))
            room |= _brought_by(usage, name, count, associations)
    return room


def _brought_by(usage: Usage, start: str, count: int, associations: Collection[str]) -> Counter[str]:
    needs = requirements(usage.model)
    owned: Counter[str] = Counter({start: count})
    shared: Counter[str] = Counter()
    # Some objects of a class, the end that they were reached from, and the classes on the way there.
    waiting: list[tuple[str, int, tuple[Association, int] | None, tuple[str, ...]]] = [
        (start, count, None, ())
    ]
    for _ in range(_MOST_STEPS):
        if not waiting:
            break
        here, many, back, way = waiting.pop(0)
        for association, far in needs.bounded_ends(here):
            if association.name not in associations:
                continue
            lower = min(usage.lower_bound(association, far), _SEVERAL) - (back == (association, far))
            there = needs.cheapest(usage.model.descendants(association.ends[far].class_name))
            if lower <= 0 or there is None:
                continue
            is_part = far == 1 and association.kind == "composition"
            if (users := 1 if is_part else association.ends[1 - far].multiplicity.upper) is None:
                number = lower
                shared[there] = max(shared[there], number)
            else:
                number = max(lower, math.ceil(many * lower / max(users, 1)))
                owned[there] += number
            if association.has_class and (
                carrier := needs.cheapest(usage.model.descendants(association.name))
            ):
                owned[carrier] += many * lower
                if carrier not in (*way, here):
                    waiting.append((carrier, many * lower, None, (*way, here)))
            if there not in (*way, here):
                waiting.append((there, number, (association, 1 - far), (*way, here)))
    return owned | shared
