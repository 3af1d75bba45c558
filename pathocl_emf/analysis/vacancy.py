"""Classes that may have no object in any legal instance, and a model that gives them some.

Two rules agree wherever there is nothing to judge, and that says nothing about the rules.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from pathocl_emf.analysis.definitions import Definitions
from pathocl_emf.analysis.limits import Deadline
from pathocl_emf.analysis.replay import is_legal
from pathocl_emf.analysis.requirements import requirements
from pathocl_emf.analysis.sampling.draft import FAILED_TRY
from pathocl_emf.analysis.sampling.sampler import Sampler
from pathocl_emf.analysis.usage import Usage
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Association, Class, Multiplicity, Property

# For each try at building an object, how likely a link that it needs goes to an object that is there.
_SHARING = (1, 0.6, 0.9, 0.3)
_MOST_OBJECTS = 200


class Census:
    """The classes of one model that an object has been built of. Any thread may ask."""

    def __init__(self, model: ClassModel) -> None:
        self._model = model
        self._usage = Usage(model, [], Definitions(model, []), ())
        self._built: dict[str, bool] = {}
        # Once a try has failed, the links are counted before any other: a try that cannot succeed is slow.
        self._is_wary = False
        # For some concrete classes, and a bound: whether a search found an object of any of them.
        self.searched: dict[tuple[tuple[str, ...], int], bool] = {}

    def can_build(self, classes: Iterable[str], deadline: Deadline) -> bool:
        """Whether a legal instance with an object of exactly one of some classes is easily had."""
        costs = requirements(self._model).costs
        concrete = sorted((name for name in classes if name in costs), key=costs.__getitem__)
        return any(self._can_build(name, deadline) for name in concrete)

    def _can_build(self, name: str, deadline: Deadline) -> bool:
        if name not in self._built:
            self._built[name] = self._try_to_build(name, deadline)
        return self._built[name]

    def _try_to_build(self, name: str, deadline: Deadline) -> bool:
        needs = requirements(self._model)
        if not any(needs.of(name)):
            return True
        sampler = Sampler(self._usage, deadline)
        for sharing in _SHARING if name in needs.possible(name) else ():
            if self._is_wary and self._is_ruled_out(name, deadline):
                break
            with suppress(*FAILED_TRY):
                draft = sampler.draft()
                draft.sharing, draft.variety, draft.most_objects = sharing, 1 - sharing, _MOST_OBJECTS
                draft.create(name)
                draft.complete()
                if draft.instances(name) and is_legal(draft.state):
                    return True
            self._is_wary = True
        return False

    def _is_ruled_out(self, name: str, deadline: Deadline) -> bool:
        from pathocl_emf.analysis.counting import counts

        return counts(self._model).rules_out([name], deadline)

    def doubtful(self, usage: Usage, deadline: Deadline) -> list[tuple[str, ...]]:
        """Each kind of object that some constraints tell apart and that none was built of, as its classes."""
        model = self._model
        named = [*usage.contexts, *sorted(usage.named_classes.difference(usage.contexts))]
        kinds = [model.descendants(name) for name in named if not model.classes[name].value_type]
        concrete = requirements(model).costs
        # An abstract class beside concrete ones is meant to have no object of its own.
        kinds += [
            members
            for group in usage.groups(usage.reached)
            if (members := tuple(name for name in group if name in concrete))
        ]
        return [kind for kind in dict.fromkeys(kinds) if not self.can_build(kind, deadline)]

    def lenient_for(self, kinds: Sequence[Sequence[str]], usage: Usage, deadline: Deadline) -> ClassModel:
        """The model without the demands that keep some kinds of object away. It allows all that it did."""
        model = self._model
        wanted = {name for kind in kinds for name in kind}
        above = {ancestor for name in wanted for ancestor in model.ancestors(name)}
        excused = frozenset(name for name in above if not self.can_build(model.descendants(name), deadline))
        lenient = _lenient(model, excused, usage.reads_containers)
        if all(census(lenient).can_build(kind, deadline) for kind in kinds):
            return lenient
        return _lenient(model, frozenset(model.classes), usage.reads_containers)


@lru_cache(maxsize=16)
def census(model: ClassModel) -> Census:
    return Census(model)


def without_lower_bounds(model: ClassModel) -> ClassModel:
    return _lenient(model, frozenset(model.classes), keep_containers=True)


@lru_cache(maxsize=16)
def _lenient(model: ClassModel, excused: frozenset[str], keep_containers: bool) -> ClassModel:
    """A model in which objects of some classes need no links, and an abstract dead end is concrete."""
    concrete = requirements(model).costs

    def eased(association: Association) -> Association:
        near = [end.class_name in excused for end in association.ends]
        ends = tuple(
            replace(end, multiplicity=Multiplicity(0, end.multiplicity.upper)) if sum(near) > own else end
            for end, own in zip(association.ends, near, strict=True)
        )
        plain = any(near) and not keep_containers
        return replace(association, ends=ends, kind="association" if plain else association.kind)

    associations = {name: eased(association) for name, association in model.associations.items()}

    def eased_member(member: Property) -> Property:
        if (association := associations.get(member.association or "")) is None:
            return member
        lower = 0 if member.owner in excused else member.multiplicity.lower
        if lower != member.multiplicity.lower:
            member = replace(member, multiplicity=Multiplicity(lower, member.multiplicity.upper))
        return replace(member, containment=False) if association.kind == "association" else member

    def eased_class(declared: Class) -> Class:
        barren = declared.name in excused and concrete.keys().isdisjoint(model.descendants(declared.name))
        members = tuple(map(eased_member, declared.properties))
        return replace(declared, properties=members, abstract=declared.abstract and not barren)

    classes = {name: eased_class(declared) for name, declared in model.classes.items()}
    return replace(model, classes=classes, associations=associations)
