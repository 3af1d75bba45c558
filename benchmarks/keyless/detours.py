"""A variant of a model in which one step of a sentence is several, as it often is in models that have grown.

The English of a rule stays as it is, so the network learns to find the steps that nobody says.
"""

import random
from dataclasses import replace

from pathocl_emf.engines.offline.ranking import forms as f
from pathocl_emf.engines.offline.ranking.catalogue import label_of
from pathocl_emf.engines.offline.ranking.forms import Form, Rule
from pathocl_emf.english import singular, split_identifier, written_words
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import MANY, ONE, OPTIONAL, Class, Property
from pathocl_emf.model.navigation import default_role
from pathocl_emf.model.types import INTEGER, ClassType, CollectionKind, CollectionType

_HOLDERS = """Spec Definition Details Info Config State Type Data Profile Header Settings Descriptor Record
    Version Template Properties Declaration Kind""".split()
_LINKS = "Ref Reference Part Entry Usage Binding Link End Assignment Instance Mapping Item Slot Proxy".split()
_POINTERS = "target ref element value definition type referenced original".split()
_CONTENTS = "elements contents children members items ownedElements parts entries nodes".split()
_ROOT = "ModelElement"


class Detours:
    """The variant, and the ways in it that stand for the features of the plain model."""

    def __init__(self, plain: ClassModel, chance: random.Random) -> None:
        self._plain, self._chance = plain, chance
        self._added: dict[str, Class] = {}
        # A name is a class to cast to.
        self._ways: dict[str, tuple[Property | str, ...]] = {}
        self._ways_on: list[Property] = []
        classes = {name: self._changed(declared) for name, declared in plain.classes.items()}
        if _ROOT in self._added:
            classes = {name: replace(c, supertypes=c.supertypes or (_ROOT,)) for name, c in classes.items()}
        self.model = replace(plain, classes=classes | self._added)

    def rule(self, plain: Rule) -> Rule | None:
        """The rule in the variant, or None if it takes no detour there."""
        body = f.rewritten(plain.body, self._followed)
        return None if body == plain.body else plain._replace(body=body)

    def _followed(self, form: Form) -> Form:
        if form.op in ("size", "empty", "present") and form.args[0].value in self._ways_on:
            # Links are counted in place of what they lead to.
            return form._replace(args=form.args[0].args)
        if form.op != "member" or not (way := self._ways.get(label_of(form.value))):
            return form
        form = form.args[0]
        for step in way:
            form = f.cast(form, step) if isinstance(step, str) else f.member(form, step)
        return form

    def _changed(self, declared: Class) -> Class:
        chance, kept = self._chance, list(declared.properties)
        if len(kept) > 1 and chance.random() < 0.2:
            self._move_to_holder(declared.name, chance.sample(kept, (len(kept) + 1) // 2))
        contents = Property(chance.choice(_CONTENTS), declared.name, _set_of(_ROOT), MANY)
        generalises = chance.random() < 0.4 and self._is_free(contents) and _ROOT not in self._plain.classes
        for reference in (p for p in kept if p.target and label_of(p) not in self._ways):
            if generalises and reference.many and self._goes_by_its_class(reference):
                self._added[_ROOT] = Class(_ROOT, abstract=True)
                self._ways[label_of(reference)] = (contents, str(reference.target))
            elif chance.random() < 0.13:
                self._reify(reference)
            elif chance.random() < 0.4 and self._goes_by_its_class(reference):
                name = chance.choice(_CONTENTS if reference.many else _POINTERS)
                if self._is_free(renamed := replace(reference, name=name, opposite=None)):
                    self._ways[label_of(reference)] = (renamed,)
        firsts = (self._ways.get(label_of(p), (p,))[0] for p in kept)
        return replace(
            declared, properties=tuple({p.name: p for p in firsts if isinstance(p, Property)}.values())
        )

    def _move_to_holder(self, owner: str, features: list[Property]) -> None:
        suffix = self._chance.choice(_HOLDERS)
        holder = self._chance.choice([owner, written_words(owner)[-1]]) + suffix
        name = default_role(
            self._chance.choice([suffix, suffix, holder, f"owned{suffix}", f"current{suffix}"])
        )
        way_in = Property(name, owner, ClassType(holder), self._chance.choice([ONE, OPTIONAL]))
        if self._is_new(holder) and self._is_free(way_in):
            moved = [replace(feature, owner=holder, opposite=None) for feature in features]
            self._added[holder] = Class(holder, properties=tuple(moved))
            self._ways |= {label_of(old): (way_in, new) for old, new in zip(features, moved, strict=True)}

    def _reify(self, reference: Property) -> None:
        suffix, target = self._chance.choice(_LINKS), str(reference.target)
        link = target + suffix
        longer = singular(reference.name) + suffix + "s" * reference.many
        way_in = Property(
            self._chance.choice([reference.name, longer.replace("ys", "ies")]),
            reference.owner,
            replace(reference.type, element=ClassType(link))
            if isinstance(reference.type, CollectionType)
            else ClassType(link),
            reference.multiplicity,
        )
        name = self._chance.choice([default_role(target), self._chance.choice(_POINTERS)])
        way_on = Property(name, link, ClassType(target), ONE)
        if self._is_new(link) and (way_in.name == reference.name or self._is_free(way_in)):
            other = Property(self._chance.choice(["index", "position", "weight", "rank"]), link, INTEGER)
            self._added[link] = Class(link, properties=(way_on, other))
            self._ways[label_of(reference)] = (way_in, way_on)
            self._ways_on.append(way_on)

    def _goes_by_its_class(self, reference: Property) -> bool:
        """Whether a sentence that names it also names its class, and can mean no other reference."""
        target = str(reference.target)
        rivals = [p for p in self._plain.properties(reference.owner).values() if p.target == target]
        said = {singular(word) for word in split_identifier(reference.name)}
        return len(rivals) == 1 and said <= set(split_identifier(target))

    def _is_new(self, class_name: str) -> bool:
        return class_name not in self._plain.classes and class_name not in self._added

    def _is_free(self, new: Property) -> bool:
        """Whether no relative of its class has a feature of its name, in the plain model or by a detour."""
        plain = self._plain
        relatives = {above for below in plain.descendants(new.owner) for above in plain.ancestors(below)}
        firsts = [way[0] for way in self._ways.values() if isinstance(way[0], Property)]
        others = [*firsts, *(p for name in relatives for p in plain.classes[name].properties)]
        return not any(other.name == new.name and other.owner in relatives for other in others)


def _set_of(class_name: str) -> CollectionType:
    return CollectionType(CollectionKind.SET, ClassType(class_name))
