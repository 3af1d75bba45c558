"""What is wrong with one statement or element, before its place in the file is known."""

from collections.abc import Iterable

from pathocl_emf.errors import did_you_mean
from pathocl_emf.model.class_model import ClassModel


class Fault(Exception):
    """The reader turns it into an `InputError`."""


def unknown(cause: str, name: str, known: Iterable[str]) -> Fault:
    """A fault about a name, with the nearest known one."""
    return Fault(f"{cause} '{name}'{did_you_mean(name, known)}")


def require_concrete(model: ClassModel, class_name: str) -> None:
    if model.classes[class_name].abstract:
        concrete = [name for name in model.descendants(class_name) if not model.classes[name].abstract]
        hint = f"; use {' or '.join(concrete[:3])}" if concrete else ""
        raise Fault(f"the class {class_name} is abstract, so it has no objects of its own{hint}")
