"""Shows by counting links and objects that a class has no object in an instance of any size."""

from __future__ import annotations

from collections.abc import Sequence

from pathocl_emf.analysis.causes import why_impossible
from pathocl_emf.analysis.definitions import gathering_associations
from pathocl_emf.analysis.encoding.backend import Solver
from pathocl_emf.analysis.encoding.formulas import Sort, Term, all_of, implies, le, multiply, total, variable
from pathocl_emf.analysis.limits import Deadline
from pathocl_emf.analysis.requirements import required_links, requirements
from pathocl_emf.analysis.vacancy import census
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Association


def why_none(model: ClassModel, classes: Sequence[str], deadline: Deadline) -> str | None:
    """That none of some classes can have an object, and what forces it. The first class names them."""
    name = classes[0]
    if cause := why_impossible(model, name):
        return cause
    counted = census(model).counted
    if (key := tuple(classes)) not in counted:
        counted[key] = _forbidding(model, classes, deadline)
    if not (associations := counted[key]):
        return None
    names = ", ".join(f"`{association}`" for association in associations)
    parts = sum(model.associations[association].kind == "composition" for association in associations)
    return f"`{name}` can have no object: no numbers of objects fit the multiplicities of {names}" + (
        ", as a part has only one whole" * (parts > 1)
    )


def _forbidding(model: ClassModel, classes: Sequence[str], deadline: Deadline) -> list[str] | None:
    """Associations whose multiplicities leave some classes without objects, with none to spare."""
    numbers = {name: variable(Sort.REAL) for name in requirements(model).costs}
    objects = {
        name: total(numbers[below] for below in model.descendants(name) if below in numbers)
        for name in model.classes
    }
    associations = _counted(model)
    links = {association.name: variable(Sort.REAL) for association in associations}
    obeyed = {name: variable(Sort.BOOL) for name in links}
    facts = [le(0, number) for number in (*numbers.values(), *links.values())]
    facts.append(le(1, total(numbers[name] for name in classes if name in numbers)))
    for association in associations:
        count, bounds = links[association.name], list[Term]()
        for far, end in enumerate(association.ends):
            near = objects[association.ends[1 - far].class_name]
            bounds.append(le(multiply(required_links(model, association, far), near), count))
            if end.multiplicity.upper is None:
                bounds.append(implies(le(near, 0), le(count, 0)))
            else:
                bounds.append(le(count, multiply(end.multiplicity.upper, near)))
        facts.append(implies(obeyed[association.name], all_of(bounds)))
    compositions = [association for association in associations if association.kind == "composition"]
    for part in dict.fromkeys(association.ends[1].class_name for association in compositions):
        inside = (links[a.name] for a in compositions if model.is_subclass(a.ends[1].class_name, part))
        facts.append(le(total(inside), objects[part]))
    with Solver() as solver:
        solver.add(all_of(facts), deadline)
        if solver.check(list(obeyed.values()), deadline):
            return None
        kept = list(obeyed)
        for name in obeyed:
            fewer = [other for other in kept if other != name]
            if not solver.check([obeyed[other] for other in fewer], deadline):
                kept = fewer
        return kept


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
