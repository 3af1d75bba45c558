"""What some constraints read of a model, directly or through definitions. The rest cannot affect them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from operator import itemgetter

from pathocl_emf.analysis.definitions import Definitions, contributors, member_key
from pathocl_emf.analysis.limits import Unsupported
from pathocl_emf.analysis.patterns import (
    adds_up,
    demand_of,
    inner_types,
    is_opaque,
    is_ordered,
    listed_values,
    nested_variables,
    tested_for_null,
    threshold,
)
from pathocl_emf.analysis.replay import MovingEvaluators
from pathocl_emf.analysis.requirements import Requirements, required_links, requirements
from pathocl_emf.analysis.shapes import Shapes
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import ONE, Association, Multiplicity, Operation, Property
from pathocl_emf.model.types import (
    ERROR,
    INTEGER,
    REAL,
    STRING,
    ClassType,
    CollectionType,
    MetaType,
    TupleType,
    Type,
    element_type,
)
from pathocl_emf.ocl import stdlib, tree
from pathocl_emf.ocl.evaluation.associations import specialisations
from pathocl_emf.ocl.stdlib import Trait
from pathocl_emf.ocl.tree import Call, Constraint, Expression, Literal


class Usage:
    """The classes, associations and kinds of operation that an encoding must provide for."""

    def __init__(
        self,
        model: ClassModel,
        constraints: Sequence[Constraint],
        definitions: Definitions,
        classes: Iterable[str],
        shapes: Shapes | None = None,
        left_unknown: frozenset[int] = frozenset(),
    ) -> None:
        """Parts whose shapes are `left_unknown` may have any value, so what they read is of no concern."""
        self.shapes = shapes or Shapes()
        self.left_unknown = left_unknown
        self.model = model
        self.definitions = definitions
        self._burdens = Counter(constraint.context for constraint in constraints)
        self.contexts = list(self._burdens)
        # Classes whose objects can be reached, and those that are told apart with or without subclasses.
        self.reached = set(classes)
        self.kinds: set[str] = set()
        self.exact_types: set[str] = set()
        self.associations: set[str] = set()
        # The names of the stored attributes that are read.
        self.attributes: set[str] = set()
        # The associations that are read with `@pre`, and whether a call may create or destroy objects.
        self.earlier: set[str] = set()
        self.turnover = False
        # Whether a body or a derivation is read.
        self.unfolds = False
        # Whether a real is divided, or a divisor is no literal. Then all quotients are taken as exact.
        self.divides_freely = False
        # Whether a member of a model that could not be loaded is read.
        self.unchecked = False
        self.reads_containers = False
        self.needs_order = False
        # Whether strings are taken apart or ordered, and not only compared and measured.
        self.reads_characters = False
        self.strings: set[str] = set()
        self.patterns: set[str] = set()
        self.numbers: set[float] = set()
        # Whether a number of objects goes into a value other than by a comparison with a literal.
        self._counts_freely = False
        # For each count that is compared with a literal, by its `id`, the number from which nothing changes.
        self._thresholds: dict[int, int] = {}
        self._thresholds_together = 0
        self._growth = 0.0
        # Attributes whose values are compared between objects.
        self.compared: set[str] = set()
        # The names of the variables and properties that are tested for null.
        self.nullable: set[str] = set()
        # Those among them that are themselves the operand of such a test.
        self.tested_directly: set[str] = set()
        # For each class, an estimate of the objects that it takes to exercise one constraint fully.
        self.demand: Counter[str] = Counter()
        # The most values that a constraint lists and may want an object for each of.
        self.listed = 0
        # For each class, the most variables that range over it at once. Each may want an object of its own.
        self.variables: Counter[str] = Counter()
        # Whether an attribute, an argument or a result is a collection, whose size the search must limit.
        self.holds_collections = False
        # The operations that are called and that some class has no body for.
        self.bodiless: dict[Operation, None] = {}
        self._filled: dict[tuple[str, bool], list[Property]] = {}
        self._members: set[Hashable] = set()
        self._seen: set[tuple[int, bool]] = set()
        for constraint in constraints:
            self._reach(ClassType(constraint.context))
            self._read(constraint, earlier=False)
        # What one constraint demands comes on top of what the others do.
        self.joint_demand = sum(map(demand_of, constraints), Counter[str]()) | self.demand
        if self.turnover:
            self.earlier |= self.associations

    @cached_property
    def named_classes(self) -> set[str]:
        """The classes that the constraints tell apart from others."""
        return self.reached | self.kinds | self.exact_types

    def groups(self, reached: set[str]) -> list[list[str]]:
        """The classes at or below some that are reached. Those of one group cannot be told apart."""
        telling = reached | self.kinds
        groups: dict[tuple[frozenset[str], str | None], list[str]] = {}
        for name in self.model.classes:
            if not reached.isdisjoint(ancestors := self.model.ancestors(name)):
                key = frozenset(telling.intersection(ancestors)), name if name in self.exact_types else None
                groups.setdefault(key, []).append(name)
        return list(groups.values())

    @cached_property
    def requirements(self) -> Requirements:
        """What objects need, where one costs the more, the more constraints it must obey."""
        return (
            Requirements(self.model, self._burdens) if self._burdens.total() > 2 else requirements(self.model)
        )

    @cached_property
    def evaluators(self) -> MovingEvaluators:
        """What evaluates the constraints on generated instances. It serves one thread."""
        return MovingEvaluators(self.definitions.constraints)

    def multiplicity(self, attribute: Property) -> Multiplicity:
        """How many values an attribute holds in the instances that count.

        Where a model cannot call an attribute required, it is, unless a constraint tests it for null.
        """
        if attribute.many:
            return attribute.multiplicity
        assumed = not (self.model.traits.required_attributes or attribute.target)
        if not self.model.can_be_null(attribute) or (assumed and attribute.name not in self.nullable):
            return ONE
        return attribute.multiplicity

    def filled(self, class_name: str, *, everyday: bool) -> list[Property]:
        """The attributes that a new object may get a value for: all in test data, and else few."""
        if (class_name, everyday) not in self._filled:
            self._filled[class_name, everyday] = [
                member
                for member in self.model.properties(class_name).values()
                if member.association is None
                if everyday
                or member.static
                or member.name in self.attributes
                or self.multiplicity(member).lower
                or (member.many and self.model.can_be_null(member))
            ]
        return self._filled[class_name, everyday]

    def may_be_unset(self, attribute: Property) -> bool:
        """Whether a many-valued attribute may be null, and not just empty."""
        return self.model.can_be_null(attribute) and attribute.name in self.tested_directly

    def lower_bound(self, association: Association, position: int) -> int:
        """The fewest objects at one end. A derived end that is read without a definition keeps its bound."""
        end = association.ends[position]
        if association.name in self.associations and not end.qualifiers:
            return end.multiplicity.lower
        return required_links(self.model, association, position)

    def is_settled(self, count: Expression) -> bool:
        """Whether a count only tells none, one and several apart."""
        return self._thresholds.get(id(count), 3) <= 2

    @property
    def counts(self) -> bool:
        """Whether a value depends on how many objects there are, beyond none, one or several."""
        return self._counts_freely or self.magnitude > 2

    @property
    def magnitude(self) -> float:
        """The most objects that a count must reach to pass every number that it may be compared with."""
        free = max(self.numbers, default=0) + self._growth + 1 if self._counts_freely else 0
        return max([free, *self._thresholds.values()])

    @property
    def reach_of_counts(self) -> float:
        """As `magnitude`, where the counts of one constraint concern different objects."""
        return max(self.magnitude, self._thresholds_together)

    def _read(self, constraint: Constraint, *, earlier: bool) -> None:
        if (id(constraint), earlier) in self._seen:
            return
        self._seen.add((id(constraint), earlier))
        if self.model.classes[constraint.context].value_type:
            raise Unsupported(f"values of the data type {constraint.context}")
        self.kinds.add(constraint.context)
        if isinstance(constraint.member, Operation):
            for parameter in constraint.member.parameters:
                self._reach(parameter.type)
            self._reach(constraint.member.result)
            if constraint.kind in ("pre", "post"):
                given = (
                    *(parameter.type for parameter in constraint.member.parameters),
                    constraint.member.result,
                )
                self.holds_collections |= any(isinstance(type_, CollectionType) for type_ in given)
        for node in self.parts(constraint.body):
            self._visit(node, earlier or constraint.kind == "pre")
        counts = filter(None, map(threshold, self.parts(constraint.body)))
        largest = {self.shapes.of(count).number: limit for count, limit in sorted(counts, key=itemgetter(1))}
        self._thresholds_together = max(self._thresholds_together, sum(n for n in largest.values() if n > 2))
        self.demand |= demand_of(constraint)
        self.variables |= nested_variables(constraint, self.is_left_unknown)
        self.nullable |= tested_for_null(constraint)
        self.tested_directly |= tested_for_null(constraint, directly=True)

    def is_left_unknown(self, node: Expression) -> bool:
        return bool(self.left_unknown) and self.shapes.of(node).number in self.left_unknown

    def parts(self, body: Expression) -> Iterator[Expression]:
        """The nodes of an expression, but for those that are left unknown."""
        waiting = [body]
        while waiting:
            if not self.is_left_unknown(node := waiting.pop()):
                yield node
                waiting += reversed(tree.children(node))

    def _visit(self, node: Expression, earlier: bool) -> None:
        # Ordered collections inside other values are told apart by their order.
        self.needs_order |= any(map(is_ordered, inner_types(node.type)))
        self.unchecked |= node.type == ERROR
        self.listed = max(self.listed, listed_values(node, self.model))
        # What has no encoding may be any collection.
        self.holds_collections |= isinstance(node.type, CollectionType) and is_opaque(node)
        match node:
            case Literal(value=str(text)):
                self.strings.add(text)
            case Literal(value=int(number) | float(number)) if not isinstance(number, bool):
                self.numbers.add(abs(number))
            case tree.Navigation():
                self._use(node.source.type, node.property, earlier or node.at_pre)
            case tree.OperationCall():
                self._use(node.source.type, node.operation, earlier or node.at_pre)
            case tree.AllInstances():
                self._reach(node.referred)
                self.turnover |= node.at_pre
            case tree.TypeOperation(referred=ClassType(name)):
                (self.exact_types if node.name in ("oclIsTypeOf", "selectByType") else self.kinds).add(name)
            case tree.Iteration():
                self.needs_order |= node.name in ("any", "one") or (
                    node.name == "isUnique" and is_ordered(node.body.type)
                )
                self.reads_characters |= node.name == "sortedBy" and node.body.type == STRING
                if node.name == "isUnique":
                    self._compare(node.body)
            case tree.Iterate():
                self.needs_order |= is_ordered(node.type) or not adds_up(node.body, node.accumulator.name)
                self._counts_freely = True
            case Call() if node.type != ERROR and node.source.type != ERROR:
                self._visit_call(node, earlier)

    def _visit_call(self, node: Call, earlier: bool) -> None:
        traits = stdlib.find(node.family, node.name).traits
        if found := threshold(node):
            self._thresholds[id(found[0])] = found[1]
        if node.family == "Collection":
            self._counts_freely |= Trait.COUNTS in traits and id(node) not in self._thresholds
            self.needs_order |= Trait.POSITIONAL in traits
            if node.name in ("asSet", "count"):
                self._compare(node.source)
        elif node.family == "String":
            self.reads_characters |= Trait.WHOLE_STRINGS not in traits
            if node.name == "matches" and isinstance(pattern := node.arguments[0], Literal):
                self.patterns.add(str(pattern.value))
        elif node.family == "Number" and node.name in ("+", "-"):
            constants = (part.value for part in tree.children(node) if isinstance(part, Literal))
            self._growth += sum(abs(number) for number in constants if isinstance(number, int | float))
        elif node.family == "Number" and node.name in ("*", "/", "div", "pow"):
            self._growth = math.inf
            plain = node.source.type == INTEGER and isinstance(node.arguments[0], Literal)
            self.divides_freely |= node.name == "/" and not plain
        elif node.name in ("=", "<>"):
            self.needs_order |= any(is_ordered(part.type) for part in tree.children(node))
            if not any(isinstance(part, Literal) for part in tree.children(node)):
                self._compare(node)
        elif node.name == "oclIsNew":
            self.turnover = True
        elif node.name == "oclType":
            self.exact_types.update(self._overlapping(node.source.type))
        elif node.name in ("oclContainer", "oclContents", "eAllContents"):
            self.reads_containers = True
            self._use_containment(node, earlier)

    def _compare(self, node: Expression) -> None:
        self.compared.update(
            part.property.name for part in tree.walk(node) if isinstance(part, tree.Navigation)
        )

    def _overlapping(self, type_: Type) -> set[str]:
        known = isinstance(type_, ClassType) and not self.model.classes[type_.name].linked
        return set(self.model.descendants(str(type_)) if known else self.model.classes)

    def _use_containment(self, node: Call, earlier: bool) -> None:
        sources = (
            self._overlapping(node.source.type) if node.name != "eAllContents" else set(self.model.classes)
        )
        for association in self.model.associations.values():
            near = association.ends[node.name == "oclContainer"]
            if association.kind == "composition" and sources & set(self.model.descendants(near.class_name)):
                self._use_association(association.name, earlier)

    def _use(self, source: Type, member: Operation | Property, earlier: bool) -> None:
        owner = source.name if isinstance(source, ClassType) else member.owner
        if isinstance(source, MetaType):
            self.kinds.add(owner)
        if (use := (owner, member.owner, member_key(member), earlier)) in self._members:
            return
        self._members.add(use)
        variants = self.definitions.variants(owner, member)
        self.unfolds |= bool(variants)
        for definition in variants:
            self._read(definition, earlier=earlier)
        if self._may_recurse(variants, member):
            self._counts_freely = True
        if isinstance(member, Operation):
            self._reach(member.result)
            if self.definitions.find(owner, member) is None:
                self.bodiless[member] = None
                self.holds_collections |= isinstance(member.result, CollectionType)
        elif self.definitions.find(owner, member) is None:
            self._use_stored(owner, member, earlier)
            if back := self.model.opposite(member):
                for definition in self.definitions.variants(back.owner, back):
                    self._read(definition, earlier=earlier)

    def _may_recurse(self, variants: Sequence[Constraint], member: Operation | Property) -> bool:
        """Whether a number may be built up along a chain of objects, by one definition calling another."""
        result = member.result if isinstance(member, Operation) else member.type
        return result in (INTEGER, REAL) and any(
            isinstance(node, tree.OperationCall)
            or (
                isinstance(node, tree.Navigation)
                and self.definitions.variants(node.property.owner, node.property)
            )
            for definition in variants
            for node in tree.walk(definition.body)
        )

    def _use_stored(self, owner: str, member: Property, earlier: bool) -> None:
        for name in self.model.descendants(owner):
            own = self.model.properties(name, hidden=True).get(member.name, member)
            self.kinds.add(own.owner)
            self._reach(own.type)
            if own.multiplicity.lower > 1:
                self._thresholds[id(own)] = own.multiplicity.lower + 1
            if own.association is None:
                self.attributes.add(own.name)
                self.holds_collections |= own.many
            else:
                self._use_association(own.association, earlier)
                for other in contributors(self.model, name, own):
                    self._use(ClassType(name), other, earlier)

    def _use_association(self, name: str, earlier: bool) -> None:
        names = [name, *(special.name for special in specialisations(self.model).get(name, ()))]
        self.associations.update(names)
        if earlier:
            self.earlier.update(names)

    def _reach(self, type_: Type | None) -> None:
        element = element_type(type_) if type_ else None
        if isinstance(element, ClassType):
            self.reached.add(element.name)
        elif isinstance(element, TupleType):
            for _, part in element.parts:
                self._reach(part)
