"""A bottom-up chart parser that keeps the few cheapest phrases of each category and span."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, product
from math import inf
from typing import Any, NamedTuple, TypeAlias

# How much dearer than the best phrase of its category and span another one may be.
_MARGIN = 1.3


class Item(NamedTuple):
    """A phrase from some position up to `end`. The category of a literal word is that word."""

    category: str
    end: int
    cost: float
    value: Any


class _Rule(NamedTuple):
    category: str
    rest: tuple[str, ...]
    # For each argument of `build`, the child that it takes; None for an optional one that is absent.
    arguments: tuple[int | None, ...]
    build: Callable[..., object]
    cost: float


_Cells: TypeAlias = dict[str, dict[int, list[Item]]]


class Grammar:
    """Rules such as `VP: VERB PREP? NP` or `CLAUSE: if CLAUSE then|, CLAUSE`.

    A symbol in capitals is a category, whose value is passed to the rule's function; any other is a literal
    word. `?` makes a symbol optional and `|` gives alternatives. A function refuses by returning None.
    """

    def __init__(self) -> None:
        # By their first symbol and then their second.
        self._rules: dict[str, dict[str, list[_Rule]]] = defaultdict(lambda: defaultdict(list))
        self.words: set[str] = set()

    def add(self, text: str, build: Callable[..., object] = lambda value: value, cost: float = 0) -> None:
        category, _, body = text.partition(": ")
        symbols = body.split()
        choices = [[*s.removesuffix("?").split("|"), *([""] if s.endswith("?") else [])] for s in symbols]
        for chosen in product(*choices):
            present = [symbol for symbol in chosen if symbol]
            self.words.update(symbol for symbol in present if not symbol.isupper())
            arguments = tuple(
                sum(map(bool, chosen[:place])) if chosen[place] else None
                for place, symbol in enumerate(symbols)
                if symbol.isupper()
            )
            self._rules[present[0]]["".join(present[1:2])].append(
                _Rule(category, tuple(present[1:]), arguments, build, cost)
            )

    def parse(
        self, leaves: Sequence[Iterable[Item]], goal: str, beam: int, ceiling: float, most: float = inf
    ) -> list[Item]:
        """The phrases of the category `goal` that begin at the first position, cheapest first.

        There are none if more than `most` phrases have to be tried.
        """
        chart: list[_Cells] = [{} for _ in range(len(leaves) + 1)]
        for start in reversed(range(len(leaves))):
            for _ in self._fill(chart, start, leaves[start], beam, ceiling):
                if (most := most - 1) < 0:
                    return []
        found = [item for cell in chart[0].get(goal, {}).values() for item in cell]
        return sorted(found, key=lambda item: item.cost)

    def _fill(
        self, chart: list[_Cells], start: int, leaves: Iterable[Item], beam: int, ceiling: float
    ) -> Iterator[None]:
        """Find every phrase that begins at `start`, short and cheap ones first. Later positions are done.

        It yields once for each phrase that it takes from the agenda.
        """
        order = count()
        agenda: list[tuple[int, float, int, _Rule | None, tuple[Item, ...]]] = [
            (leaf.end, leaf.cost, next(order), None, (leaf,)) for leaf in leaves
        ]
        heapq.heapify(agenda)
        cells = chart[start]
        while agenda:
            yield
            end, cost, _, rule, children = heapq.heappop(agenda)
            category = rule.category if rule else children[0].category
            cell = cells.get(category, {}).get(end, [])
            if cell and (len(cell) >= beam * (1 if start else 3) or cost > cell[0].cost + _MARGIN):
                continue
            value = _built(rule, children) if rule else children[0].value
            if value is None or any(value == known.value for known in cell):
                continue
            item = Item(category, end, cost, value)
            cells.setdefault(category, {}).setdefault(end, cell).append(item)
            ahead, width = chart[end], beam * 2 // len(cell) or 1
            for following, rules in self._rules.get(category, {}).items():
                for wider in rules if not following or following in ahead else ():
                    spent = cost + wider.cost
                    for total, rest in _matches(chart, wider.rest, end, width, spent, ceiling):
                        reach = rest[-1].end if rest else end
                        heapq.heappush(agenda, (reach, total, next(order), wider, (item, *rest)))


def _built(rule: _Rule, children: tuple[Item, ...]) -> object:
    return rule.build(*(None if place is None else children[place].value for place in rule.arguments))


def _matches(
    chart: list[_Cells], symbols: tuple[str, ...], start: int, width: int, spent: float, ceiling: float
) -> Iterator[tuple[float, tuple[Item, ...]]]:
    """The ways to go on from `start`. The product of the children's ranks stays within `width`."""
    if not symbols:
        yield spent, ()
        return
    later = symbols[1:]
    for end, cell in chart[start].get(symbols[0], {}).items():
        if later and later[0] not in chart[end]:
            continue
        for rank, item in enumerate(cell[:width], 1):
            if spent + item.cost > ceiling:
                break
            for total, rest in _matches(chart, later, end, width // rank, spent + item.cost, ceiling):
                yield total, (item, *rest)
