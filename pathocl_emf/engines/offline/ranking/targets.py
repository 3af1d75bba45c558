"""Which of the entries in view, and of the sentence's constants, can stand at a place in a rule."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, NamedTuple

from pathocl_emf.engines.offline.ranking import forms as f
from pathocl_emf.engines.offline.ranking.catalogue import NUMERIC, Catalogue, label_of, parameter_label
from pathocl_emf.engines.offline.ranking.forms import Form
from pathocl_emf.engines.offline.ranking.words import Text, Words
from pathocl_emf.english import Measure, Number, value_for
from pathocl_emf.model.elements import Operation, Property
from pathocl_emf.model.types import INTEGER, STRING, ClassType, CollectionType, EnumType, Type, element_type
from pathocl_emf.retrieval.linker import Indices, Kind

_MULTIPLYING = frozenset("times multiplied divided factor per each every x * /".split())
_UNSAID_NUMBERS = (0, 1, 2, 18, 100)
_KEYWORDS = """
    decline pre post and or implies xor iff self innermost second third all result blank end also holds not
    empty present = <> < <= > >= between kind cast previous + - * / mod moreBy lessBy abs size sum max min
    first last asSet union including excluding includes excludes includesAll excludesAll forAll exists select
    collect closure unique pairs startsWith endsWith toUpperCase toLowerCase
""".split()
# The actions of the decoder: these keywords, and then the targets.
KEYWORDS = {name: action for action, name in enumerate([*_KEYWORDS, *map(str, _UNSAID_NUMBERS)])}
# Bits of a hint: a member of the innermost variable, a value of the wanted type, the way back, the feature
# that it is compared with, and a member that its class does not inherit.
NEAREST, FITTING, BACK, ALIKE, OWN = 1, 2, 4, 8, 16
HINTS = 32


class Offer(NamedTuple):
    """A keyword, a class, a property or an operation, or a finished form such as a constant."""

    name: str
    value: Any = None
    hint: int = 0


class Wanted(NamedTuple):
    """What a value must be. A `type` of None is any single value."""

    type: Type | None
    # What it is compared with or added to.
    beside: Form | None = None
    # The operation whose factor it is.
    factor: str = ""
    one_or_many: bool = False


class Targets:
    def __init__(self, catalogue: Catalogue, rows: Indices, words: Words) -> None:
        self.model = catalogue.model
        self._catalogue = catalogue
        self.entries = {len(KEYWORDS) + place: catalogue.entries[row] for place, row in enumerate(rows)}
        self.given = dict(enumerate(words.constants, len(KEYWORDS) + len(rows)))
        self._multiplies = any(word.text in _MULTIPLYING for word in words.words)
        self._actions = {entry.label: action for action, entry in self.entries.items()}
        self._classes = {a: Offer(e.label) for a, e in self.entries.items() if e.element.kind is Kind.CLASS}
        self._members: dict[tuple[Type, Wanted | None], dict[int, Offer]] = {}
        self._subclasses: dict[str, dict[int, Offer]] = {}

    def contexts(self, context: str | None, operation: Operation | None) -> dict[int, Offer]:
        if context is not None:
            label = label_of(operation) if operation else context
            return {self._actions[label]: Offer(label, operation)}
        return {
            action: Offer(label, feature)
            for action, (label, element, feature) in self.entries.items()
            if element.kind in (Kind.CLASS, Kind.OPERATION) and not self.model.classes[element.owner].linked
        }

    def classes(self) -> dict[int, Offer]:
        return self._classes

    def subclasses(self, name: str) -> dict[int, Offer]:
        """The classes that some objects of a class have, but not all."""
        if name not in self._subclasses:
            possible = {above for c in self.model.descendants(name) for above in self.model.ancestors(c)}
            possible -= set(self.model.ancestors(name))
            self._subclasses[name] = {
                a: offer for a, offer in self._classes.items() if offer.name in possible
            }
        return self._subclasses[name]

    def parameters(self, operation: Operation) -> dict[int, Offer]:
        labelled = ((parameter_label(operation, p.name), p) for p in operation.parameters)
        return {
            self._actions[label]: Offer(label, f.variable(parameter.name, parameter.type))
            for label, parameter in labelled
            if label in self._actions
        }

    def members(self, source: Form, wanted: Wanted | None, *, nearest: bool = False) -> dict[int, Offer]:
        if not isinstance(source.base, ClassType):
            return {}
        key = (source.base, wanted and Wanted(wanted.type, one_or_many=wanted.one_or_many))
        if key not in self._members:
            self._members[key] = self._useful_members(source.base.name, wanted)
        offers = self._members[key]
        if nearest:
            offers = {
                action: Offer(name, value, hint | NEAREST) for action, (name, value, hint) in offers.items()
            }
        came_by = source.value if isinstance(source.value, Property) else None
        compared = wanted.beside.value if wanted and wanted.beside and wanted.beside.op == "member" else None
        for feature, bit in ((came_by and self.model.opposite(came_by), BACK), (compared, ALIKE)):
            if feature and (action := self._actions.get(label_of(feature))) in offers:
                offers = {**offers, action: offers[action]._replace(hint=offers[action].hint | bit)}
        return offers

    def _useful_members(self, class_name: str, wanted: Wanted | None) -> dict[int, Offer]:
        offers = {}
        for row in self._catalogue.members(class_name):
            label, element, feature = self._catalogue.entries[row]
            if label not in self._actions or element.type is None:
                continue
            if isinstance(feature, Operation) and not feature.callable:
                continue
            base = element_type(element.type)
            goal = element_type(wanted.type) if wanted and wanted.type else None
            fitting = goal is not None and self._comparable(base, goal)
            countable = goal in NUMERIC and (base == STRING or isinstance(element.type, CollectionType))
            if goal is None or fitting or countable or isinstance(base, ClassType):
                hint = FITTING * fitting | OWN * (element.owner == class_name)
                offers[self._actions[label]] = Offer(label, feature, hint)
        return offers

    def constants(self, wanted: Wanted) -> dict[int, Offer]:
        if isinstance(wanted.type, EnumType):
            literals = self.model.enums[wanted.type.name].literals
            labelled = ((f"{wanted.type.name}::{literal}", literal) for literal in literals)
            return {
                self._actions[label]: Offer(label, Form("literal", (), literal, wanted.type))
                for label, literal in labelled
                if label in self._actions
            }
        if wanted.type == STRING:
            texts = {a: given.value for a, given in self.given.items() if isinstance(given, Text)}
            return {a: Offer("text", f.text(value)) for a, value in (texts | {KEYWORDS["blank"]: ""}).items()}
        if wanted.type not in NUMERIC:
            return {}
        numbers = {action: given for action, given in self.given.items() if isinstance(given, Number)}
        if wanted.factor and not self._multiplies:
            numbers = {a: number for a, number in numbers.items() if not _is_plain_decimal(number)}
        said = {action: _value(number, wanted) for action, number in numbers.items()}
        values = {action: value for action, value in said.items() if value is not None}
        for value in _UNSAID_NUMBERS:
            if value not in values.values() and wanted.factor in ("", "*", "/", "mod"):
                values[KEYWORDS[str(value)]] = Fraction(value)
        return {action: Offer("number", f.number(value)) for action, value in values.items()}

    def fits(self, type_: Type, wanted: Wanted) -> bool:
        many = isinstance(type_, CollectionType)
        if wanted.type is None:
            return not many
        if not wanted.one_or_many and many != isinstance(wanted.type, CollectionType):
            return False
        return self._comparable(element_type(type_), element_type(wanted.type))

    def may_be_missing(self, form: Form) -> bool:
        if form.many or form.op in ("first", "last") or (form.op == "variable" and form.value[0] != "#"):
            return bool(form.value != "self")
        form = form.args[0] if form.op == "pre" else form
        return form.op == "member" and (
            isinstance(form.value, Operation) or self.model.can_be_null(form.value)
        )

    def _comparable(self, first: Type, second: Type) -> bool:
        if isinstance(first, ClassType) and isinstance(second, ClassType):
            return self.model.is_subclass(first.name, second.name) or self.model.is_subclass(
                second.name, first.name
            )
        return first == second or (first in NUMERIC and second in NUMERIC)


def _is_plain_decimal(number: Number) -> bool:
    return number.kind == "cardinal" and number.unit is None and number.value.denominator > 1


def _value(number: Number, wanted: Wanted) -> Fraction | None:
    """A sentence's number as it must be written at a place, or None where its unit does not allow it."""
    percent = number.unit is not None and number.unit.name == "percent"
    share = number.value / 100 if percent else number.value
    if wanted.factor in ("moreBy", "lessBy"):
        return 1 + share * (1 if wanted.factor == "moreBy" else -1) if percent or share < 1 else None
    if wanted.factor:
        # "3 times a week" is a rate, and multiplies nothing.
        return None if number.unit and number.unit.per else share
    if wanted.beside and wanted.beside.op == "size" and number.value.denominator > 1:
        return None
    if number.kind == "date":
        return None
    measure = _measure(wanted.beside) if wanted.beside else None
    if number.kind == "time" and not (measure and "min" in measure.name.lower()):
        return number.value / 60
    return value_for(number, measure) if measure else number.value


def _measure(form: Form) -> Measure | None:
    """The attribute or parameter in whose unit a value is."""
    if form.op == "member":
        return Measure(
            name=form.value.name, documentation=form.value.documentation, whole=form.base == INTEGER
        )
    if form.op == "variable":
        return Measure(name=form.value, whole=form.base == INTEGER)
    return _measure(form.args[0]) if form.op in ("sum", "max", "min", "abs", "pre", "+", "-") else None
