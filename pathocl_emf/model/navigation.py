"""The properties by which OCL navigates an association."""

from collections.abc import Iterator

from pathocl_emf.model.elements import MANY, ONE, Association, AssociationEnd, Property
from pathocl_emf.model.types import ClassType, CollectionKind, CollectionType, Type


def default_role(class_name: str) -> str:
    """The name that OCL gives an unnamed end, and an association class as its ends see it."""
    simple = class_name.rpartition("::")[2]
    return simple[:1].lower() + simple[1:]


def association_properties(
    association: Association, *, qualified_bags: bool = False
) -> Iterator[tuple[AssociationEnd | None, Property]]:
    """Every property that an association gives to a class, each with the end that it leads to.

    The end is None for the properties to and from an association class. The type of a qualified property
    is that of navigating it without a qualifier. With `qualified_bags` the types are USE's, where both
    directions of a qualified association can reach an object twice.
    """
    ends = association.ends
    repeats = qualified_bags and any(end.qualifiers for end in ends)
    seen: set[tuple[str, str]] = set()
    for position, source in enumerate(ends):
        others = ends[:position] + ends[position + 1 :]
        found: list[tuple[AssociationEnd | None, Property]] = [
            (end, _to_end(association, source, end, repeats, from_whole=position == 0)) for end in others
        ]
        if association.has_class:
            found.append((None, _to_class(association, source, others, qualified_bags)))
            found.append((None, _from_class(association, source)))
        for end, member in found:
            # A class at two ends reaches the third end, and the association class, by one name.
            if (member.owner, member.name) not in seen:
                seen.add((member.owner, member.name))
                yield end, member


def _to_end(
    association: Association, source: AssociationEnd, end: AssociationEnd, repeats: bool, from_whole: bool
) -> Property:
    binary = len(association.ends) == 2
    many = end.multiplicity.many or bool(end.qualifiers) or not binary
    return Property(
        end.role,
        source.class_name,
        _type(end.class_name, many, end.ordered, end.unique and not repeats),
        # The bounds of an n-ary end hold for a combination of the others, not for one object.
        end.multiplicity if binary else MANY,
        association.name,
        opposite=source.role if binary else None,
        hidden=end.hidden,
        containment=from_whole and association.kind == "composition",
        qualifiers=end.qualifiers,
    )


def _to_class(
    association: Association, source: AssociationEnd, others: tuple[AssociationEnd, ...], bags: bool
) -> Property:
    # In a binary association there is one link object for each object at the other end.
    far = others[0] if len(others) == 1 else AssociationEnd(association.name, "")
    many = far.multiplicity.many or bool(far.qualifiers)
    return Property(
        default_role(association.name),
        source.class_name,
        _type(association.name, many, far.ordered, not (bags and far.qualifiers)),
        far.multiplicity,
        association.name,
        qualifiers=far.qualifiers,
    )


def _from_class(association: Association, end: AssociationEnd) -> Property:
    return Property(end.role, association.name, ClassType(end.class_name), ONE, association.name)


def _type(class_name: str, many: bool, ordered: bool, unique: bool) -> Type:
    element = ClassType(class_name)
    return CollectionType(CollectionKind.of(ordered=ordered, unique=unique), element) if many else element
