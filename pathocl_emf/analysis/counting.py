"""Shows by counting links and objects that a class has no object in an instance of any size."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from pathocl_emf.analysis.causes import why_impossible
from pathocl_emf.analysis.definitions import gathering_associations
from pathocl_emf.analysis.encoding.backend import Solver
from pathocl_emf.analysis.encoding.formulas import Sort, Term, all_of, implies, le, multiply, total, variable
from pathocl_emf.analysis.limits import Deadline
from pathocl_emf.analysis.requirements import required_links, requirements
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Association


class Counts:
    """The inequalities between the numbers of objects and of links of one model. Any thread may ask."""

    def __init__(self, model: ClassModel) -> None:
        self._model = model
        self._numbers = {name: variable(Sort.REAL) for name in requirements(model).costs}
        self._associations = _counted(model)
        # For each association, whether its multiplicities apply.
        self._obeyed = {association.name: variable(Sort.BOOL) for association in self._associations}
        self._empty: set[str] | None = None
        self._causes: dict[tuple[str, ...], list[str]] = {}

    def rules_out(self, classes: Iterable[str], deadline: Deadline) -> bool:
        """Whether no instance has an object of exactly one of some classes."""
        if self._empty is None:
            left = set(self._numbers)
            with Solver() as solver:
                solver.add(all_of([*self._facts(), *self._obeyed.values()]), deadline)
                while left and (solution := solver.check([le(1, self._objects(sorted(left)))], deadline)):
                    left = {name for name in left if solution.holds(le(self._numbers[name], 0))}
            self._empty = left
        return all(name in self._empty for name in classes if name in self._numbers)

    def why_none(self, classes: Sequence[str], deadline: Deadline) -> str | None:
        """That none of some classes can have an object, and what forces it. The first class names them."""
        model, key = self._model, tuple(classes)
        if cause := why_impossible(model, key[0]):
            return cause
        if not self.rules_out(key, deadline):
            return None
        if key not in self._causes:
            self._causes[key] = self._forbidding(key, deadline)
        names = ", ".join(f"`{name}`" for name in self._causes[key])
        parts = sum(model.associations[name].kind == "composition" for name in self._causes[key])
        return f"`{key[0]}` can have no object: no numbers of objects fit the multiplicities of {names}" + (
            ", as a part has only one whole" * (parts > 1)
        )

    def _forbidding(self, classes: Sequence[str], deadline: Deadline) -> list[str]:
        """Associations whose multiplicities leave some classes without objects, with none to spare."""
        kept = list(self._obeyed)
        with Solver() as solver:
            solver.add(all_of([*self._facts(), le(1, self._objects(classes))]), deadline)
            for name in self._obeyed:
                fewer = [other for other in kept if other != name]
                if not solver.check([self._obeyed[other] for other in fewer], deadline):
                    kept = fewer
        return kept

    def _objects(self, classes: Iterable[str]) -> Term:
        return total(self._numbers[name] for name in classes if name in self._numbers)

    def _facts(self) -> Iterator[Term]:
        model = self._model
        links = {name: variable(Sort.REAL) for name in self._obeyed}
        yield from (le(0, number) for number in (*self._numbers.values(), *links.values()))
        for association in self._associations:
            count, obeyed = links[association.name], self._obeyed[association.name]
            for far, end in enumerate(association.ends):
                near = self._objects(model.descendants(association.ends[1 - far].class_name))
                yield implies(obeyed, le(multiply(required_links(model, association, far), near), count))
                if end.multiplicity.upper is None:
                    yield implies(obeyed, implies(le(near, 0), le(count, 0)))
                else:
                    yield implies(obeyed, le(count, multiply(end.multiplicity.upper, near)))
        compositions = [each for each in self._associations if each.kind == "composition"]
        for part in dict.fromkeys(each.ends[1].class_name for each in compositions):
            inside = (links[a.name] for a in compositions if model.is_subclass(a.ends[1].class_name, part))
            yield le(total(inside), self._objects(model.descendants(part)))


@lru_cache(maxsize=8)
def counts(model: ClassModel) -> Counts:
    return Counts(model)


def _counted(model: ClassModel) -> list[Association]:
    """The binary associations whose links are all their own."""
    members = (member for declared in model.classes.values() for member in declared.properties)
    refined = {m.association for m in members if m.subsets or m.redefines or m.union or m.derived}
    refined.update(gathering_associations(model))
    return [
        association
        for name, association in model.associations.items()
        if len(association.ends) == 2 and name not in refined
        if not any(end.qualifiers for end in association.ends)
    ]
