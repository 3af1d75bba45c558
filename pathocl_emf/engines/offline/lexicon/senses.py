"""A run of words, with everything in the model that it may name."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from pathocl_emf.model.elements import Association, Class, Operation, Parameter, Property


class Literal(NamedTuple):
    enumeration: str
    name: str


Element: TypeAlias = Class | Property | Literal | Operation | Parameter | Association


class Sense(NamedTuple):
    element: Element
    # 0 for the element's very name; more for a part of it, a derived word or a synonym.
    cost: float
    # The words say the opposite of the element: "inactive" for `active`.
    negated: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Name:
    text: str
    # The dictionary form of each word.
    lemmas: tuple[str, ...]
    # Cheapest first. The chart has already charged `floor`, so using a sense costs only the rest.
    senses: tuple[Sense, ...] = ()
    floor: float = 0
    plural: bool = False
    participle: bool = False
    # Tagged as a verb.
    verbal: bool = False
    # "somebody" or "something": it stands for an object of any class.
    wildcard: bool = False
    # Not in the sentence but implied by it, as "age" is by "adult". It matches attributes by their words.
    implied: bool = False

    def __repr__(self) -> str:
        return f"<{self.text}>"

    @property
    def head(self) -> str:
        return self.lemmas[-1]

    def price(self, sense: Sense) -> float:
        return max(0.0, sense.cost - self.floor)

    def cost_of(self, element: Element | None) -> float | None:
        """What it costs to read these words as the element, if they can be."""
        return next((self.price(sense) for sense in self.senses if sense.element is element), None)
