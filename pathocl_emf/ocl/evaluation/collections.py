"""Operations on collections and maps."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any

from pathocl_emf.model.types import CollectionKind
from pathocl_emf.ocl.evaluation.numbers import larger, smaller
from pathocl_emf.ocl.evaluation.printing import in_order, show
from pathocl_emf.ocl.evaluation.registry import operation
from pathocl_emf.ocl.evaluation.values import (
    BAG,
    LARGE,
    ORDERED_SET,
    SEQUENCE,
    SET,
    Collection,
    Invalid,
    MapValue,
    TupleValue,
    check_size,
    collection,
    equal,
    key,
    keys,
    nearly_equal,
)

_C = "Collection"
_ELEMENT = (1,)

operation(_C, "size")(lambda c: len(c.items))
operation(_C, "isEmpty")(lambda c: not c.items)
operation(_C, "notEmpty")(lambda c: bool(c.items))


@operation(_C, "count", nullable=_ELEMENT)
def _count(c: Collection, item: Any) -> int:
    if len(c.items) >= LARGE or item in (0, 1):
        return c.counts[key(item)]
    return c.items.count(item)


@operation(_C, "count", only="use", nullable=(0, 1))
def _count_as_use(c: Collection | None, item: Any) -> int:
    if c is None:
        return 0
    if type(item) is float and c.kind is SEQUENCE:
        return sum(nearly_equal(held, item) for held in c.items)
    return _count(c, item)


operation(_C, "includes", nullable=_ELEMENT)(lambda c, item: _count(c, item) > 0)
operation(_C, "excludes", nullable=_ELEMENT)(lambda c, item: _count(c, item) == 0)
operation(_C, "includes", only="use", nullable=(0, 1))(lambda c, item: _count_as_use(c, item) > 0)
# On a null collection, USE's `includes` and `excludes` are both false.
operation(_C, "excludes", only="use", nullable=(0, 1))(
    lambda c, item: c is not None and not _count_as_use(c, item)
)
operation(_C, "includesAll")(lambda c, other: all(map(c.counts.__contains__, keys(other.items))))
operation(_C, "excludesAll")(lambda c, other: c.counts.keys().isdisjoint(other.counts.keys()))


def _numbers(c: Collection) -> Sequence[Any]:
    if None in c.items:
        raise Invalid("the collection holds null")
    return c.items


@operation(_C, "sum")
def _sum(c: Collection) -> Any:
    if float not in map(type, _numbers(c)):
        return sum(c.items)
    # Python's `sum` makes up for rounding, and Java's does not.
    return reduce(lambda total, item: total + item, in_order(c), 0.0)


def _some(items: Sequence[Any]) -> Sequence[Any]:
    if not items:
        raise Invalid("the collection is empty")
    return items


operation(_C, "max")(lambda c: reduce(larger, _some(_numbers(c))))
operation(_C, "min")(lambda c: reduce(smaller, _some(_numbers(c))))
operation(_C, "first")(lambda c: _some(c.items)[0])
operation(_C, "last")(lambda c: _some(c.items)[-1])
operation(_C, "single")(lambda c: c.items[0] if len(c.items) == 1 else None)
operation(_C, "asSet")(lambda c: c if c.kind is SET else collection(SET, c.items))
operation(_C, "asBag")(lambda c: Collection(BAG, c.items))
operation(_C, "asSequence")(lambda c: Collection(SEQUENCE, in_order(c)))
operation(_C, "asOrderedSet")(lambda c: collection(ORDERED_SET, in_order(c)))
operation(_C, "reverse")(lambda c: Collection(c.kind, c.items[::-1]))
# Any order is a shuffle, and the same one each time keeps results repeatable.
operation(_C, "shuffle")(lambda c: c)


@operation(_C, "product")
def _product(c: Collection, other: Collection) -> Collection:
    check_size(len(c.items) * len(other.items))
    return collection(SET, [TupleValue({"first": a, "second": b}) for a in c.items for b in other.items])


def leaves(items: Sequence[Any]) -> Iterator[Any]:
    """The elements of nested collections, at every depth."""
    for item in items:
        if type(item) is Collection:
            yield from leaves(item.items)
        else:
            yield item


operation(_C, "flatten")(lambda c: collection(c.kind, list(leaves(c.items))))


@operation(_C, "flatten", only="use")
def _flatten_one_level(c: Collection) -> Collection:
    if set(map(type, c.items)) - {type(None)} != {Collection}:
        return c
    return collection(c.kind, [inner for item in c.items if item is not None for inner in in_order(item)])


@operation(_C, "union")
def _union(c: Collection, other: Collection) -> Collection:
    kind = c.kind if c.kind is other.kind else SET if c.kind.unique and other.kind.unique else BAG
    return collection(kind, [*c.items, *other.items])


@operation(_C, "intersection")
def _intersection(c: Collection, other: Collection) -> Collection:
    if c.kind.unique or other.kind.unique:
        return collection(SET, [item for item in c.items if key(item) in other.counts])
    left = other.counts.copy()
    common = []
    for item in c.items:
        left[key(item)] -= 1
        if left[key(item)] >= 0:
            common.append(item)
    return Collection(BAG, common)


@operation(_C, "-", "excludingAll")
def _without_all(c: Collection, other: Collection) -> Collection:
    return Collection(c.kind, [item for item in c.items if key(item) not in other.counts])


@operation(_C, "symmetricDifference")
def _symmetric_difference(c: Collection, other: Collection) -> Collection:
    return Collection(SET, [*_without_all(c, other).items, *_without_all(other, c).items])


@operation(_C, "excluding", nullable=_ELEMENT)
def _without(c: Collection, item: Any) -> Collection:
    if not _count(c, item):
        return c
    return Collection(c.kind, [held for held in c.items if held != item or not equal(held, item)])


@operation(_C, "including", nullable=_ELEMENT)
@operation(_C, "append", only="use", nullable=_ELEMENT)
def _including(c: Collection, item: Any) -> Collection:
    return c if c.kind.unique and _count(c, item) else Collection(c.kind, [*c.items, item])


@operation(_C, "prepend", only="use", nullable=_ELEMENT)
def _prepend_if_new(c: Collection, item: Any) -> Collection:
    return c if c.kind.unique and _count(c, item) else Collection(c.kind, [item, *c.items])


operation(_C, "includingAll")(lambda c, other: collection(c.kind, [*c.items, *in_order(other)]))


@operation(_C, "appendAll")
def _append_all(c: Collection, other: Collection) -> Collection:
    kept = _without_all(c, other) if c.kind.unique else c
    return collection(c.kind, [*kept.items, *in_order(other)])


operation(_C, "prependAll")(lambda c, other: collection(c.kind, [*in_order(other), *c.items]))
operation(_C, "append", nullable=_ELEMENT)(lambda c, item: _append_all(c, Collection(SEQUENCE, [item])))
operation(_C, "prepend", nullable=_ELEMENT)(lambda c, item: collection(c.kind, [item, *c.items]))


def _index(position: int, size: int) -> int:
    if not 1 <= position <= size:
        raise Invalid(f"position {position} is outside 1..{size}")
    return position - 1


operation(_C, "at")(lambda c, position: c.items[_index(position, len(c.items))])


@operation(_C, "insertAt", only="use")
def _insert_at(c: Collection, position: int, item: Any) -> Collection:
    # USE lets an ordered set hold the item twice here.
    index = _index(position, len(c.items) + 1)
    return Collection(c.kind, [*c.items[:index], item, *c.items[index:]])


@operation(_C, "insertAt", nullable=(2,))
def _move_to(c: Collection, position: int, item: Any) -> Collection:
    return _insert_at(_without(c, item) if c.kind.unique else c, position, item)


@operation(_C, "subSequence", "subOrderedSet")
def _slice(c: Collection, first: int, last: int) -> Collection:
    return Collection(c.kind, c.items[_index(first, last) : _index(last, len(c.items)) + 1])


@operation(_C, "indexOf", nullable=_ELEMENT)
def _index_of(c: Collection, item: Any) -> int:
    if not _count(c, item):
        raise Invalid(f"the collection does not hold {show(item)}")
    return keys(c.items).index(key(item)) + 1


def map_side(value: MapValue, side: int, kind: CollectionKind) -> Collection:
    """The keys (side 0) or the values (side 1) of a map."""
    return Collection(kind, [entry[side] for entry in value.entries.values()])


@operation("Map", "at", nullable=_ELEMENT)
def _map_at(m: MapValue, at: Any) -> Any:
    if key(at) not in m.entries:
        raise Invalid(f"the map has no key {show(at)}")
    return m.entries[key(at)][1]


@operation("Map", "including", nullable=(1, 2))
def _map_with(m: MapValue, at: Any, item: Any) -> MapValue:
    return MapValue({**m.entries, key(at): (at, item)})


@operation("Map", "excluding", nullable=_ELEMENT)
def _map_without(m: MapValue, at: Any) -> MapValue:
    return MapValue({other: entry for other, entry in m.entries.items() if other != key(at)})


operation("Map", "size")(lambda m: len(m.entries))
operation("Map", "isEmpty")(lambda m: not m.entries)
operation("Map", "notEmpty")(lambda m: bool(m.entries))
operation("Map", "keys")(lambda m: map_side(m, 0, SET))
operation("Map", "values")(lambda m: map_side(m, 1, BAG))
operation("Map", "includes", nullable=_ELEMENT)(lambda m, at: key(at) in m.entries)
operation("Map", "excludes", nullable=_ELEMENT)(lambda m, at: key(at) not in m.entries)
operation("Map", "includesAll")(lambda m, c: m.entries.keys() >= c.counts.keys())
operation("Map", "excludesAll")(lambda m, c: m.entries.keys().isdisjoint(c.counts))
operation("Map", "includesValue", nullable=_ELEMENT)(lambda m, item: _count(map_side(m, 1, BAG), item) > 0)
operation("Map", "excludesValue", nullable=_ELEMENT)(lambda m, item: _count(map_side(m, 1, BAG), item) == 0)
