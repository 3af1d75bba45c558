"""The classifiers of loaded packages: the key that each gets in the class model, and its OCL type."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from pyecore.ecore import EClass, EDataType, EEnum

from pathocl_emf.formats.ecore.annotations import EXTRAS, GENMODEL
from pathocl_emf.formats.ecore.datatypes import container_kind, is_java_primitive, notation_of, primitive_type
from pathocl_emf.formats.ecore.files import EcoreFile
from pathocl_emf.formats.ecore.mending import Mended
from pathocl_emf.formats.ecore.resource import EObject, details_of, id_of
from pathocl_emf.model.elements import Multiplicity, Notation, Package
from pathocl_emf.model.types import (
    ANY,
    ClassType,
    CollectionKind,
    CollectionType,
    DataType,
    EnumType,
    MapType,
    Type,
)
from pathocl_emf.source import Location


@dataclass(slots=True)
class Entry:
    """A classifier. `file` is None for a stub."""

    classifier: EObject
    key: str
    package: tuple[str, ...]
    file: EcoreFile | None
    linked: bool
    extras: dict[str, str]

    @property
    def is_class(self) -> bool:
        """False also for the `EClass` that only carries a UML association."""
        return type(self.classifier) is EClass and self.extras.get("keyword") != "association"


class Catalogue:
    def __init__(self, roots: list[EObject], mended: Mended) -> None:
        self.mended = mended
        self.packages: list[Package] = []
        self.entries: dict[EObject, Entry] = {}
        for root in roots:
            self._enter(root, ())
        self._name([e for e in self.entries.values() if e.is_class or type(e.classifier) is EEnum])
        self._types = {classifier: self._type(entry) for classifier, entry in self.entries.items()}

    def locate(self, element: EObject) -> Location | None:
        origin = self.mended.origins.get(id_of(element))
        return origin[0].locate(origin[1]) if origin else None

    def warn(self, element: EObject, message: str) -> None:
        origin = self.mended.origins.get(id_of(element))
        place = origin[0].place(origin[1]) if origin else self.mended.files[0].path
        self.mended.warnings.append(f"{place}: {message}")

    def type_of(self, typed: EObject) -> Type:
        """What OCL gets from a feature, a parameter or an operation: a collection if there can be many."""
        element = self.element_type(typed) or ANY
        if not multiplicity_of(typed).many:
            return element
        return CollectionType(CollectionKind.of(ordered=typed.ordered, unique=typed.unique), element)

    def element_type(self, typed: EObject) -> Type | None:
        if typed.eGenericType is not None:
            return self._erasure(typed.eGenericType, frozenset())
        return None if typed.eType is None else self._types[typed.eType]

    def is_primitive(self, typed: EObject) -> bool:
        data_type = typed.eType
        return type(data_type) is EDataType and is_java_primitive(data_type.name, _java_class(data_type))

    def notation(self, typed: EObject) -> Notation:
        data_type = typed.eType
        if type(data_type) is not EDataType:
            return ""
        file = self.entries[data_type].file
        return notation_of(
            data_type.name, _java_class(data_type), builtin=bool(file and file.format == "builtin")
        )

    def classifier_type(self, classifier: EObject) -> Type:
        return self._types[classifier]

    def _erasure(self, generic: EObject, open_parameters: frozenset[EObject]) -> Type:
        """A type parameter and a wildcard stand for their bound. Only collections keep their arguments."""
        if (classifier := generic.eClassifier) is None:
            parameter = generic.eTypeParameter
            bounds = [generic.eUpperBound] if parameter is None else list(parameter.eBounds)
            if not bounds or bounds[0] is None or parameter in open_parameters:
                return ANY
            return self._erasure(bounds[0], open_parameters | {parameter} - {None})
        if isinstance(self._types[classifier], DataType):
            kind = container_kind(classifier.name, _java_class(classifier))
            arguments = [self._erasure(argument, open_parameters) for argument in generic.eTypeArguments]
            if kind == "Map" and len(arguments) == 2:
                return MapType(*arguments)
            if kind not in ("Map", None) and len(arguments) == 1:
                return CollectionType(CollectionKind(str(kind)), arguments[0])
        return self._types[classifier]

    def _enter(self, package: EObject, above: tuple[str, ...]) -> None:
        origin = self.mended.origins.get(id_of(package))
        file = origin[0] if origin else None
        path = (*above, package.name) if package.name else above
        if file is not None and (
            file.format != "builtin" or any(type(c) is EClass for c in package.eClassifiers)
        ):
            self.packages.append(Package(path, package.nsURI or "", package.nsPrefix or ""))
        for classifier in package.eClassifiers:
            linked = file is not None and file is not self.mended.files[0]
            extras = details_of(classifier, EXTRAS)
            self.entries[classifier] = Entry(classifier, classifier.name, path, file, linked, extras)
        for child in package.eSubpackages:
            self._enter(child, path)

    def _name(self, entries: list[Entry]) -> None:
        """Qualify the names that are shared. A file's own class keeps its name beside a linked one's."""
        groups: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            if not entry.key:
                entry.key = "Unnamed"
                self.warn(entry.classifier, "a classifier has no name; it is called 'Unnamed' here")
            groups[entry.key].append(entry)
        taken = set(groups)
        for name, group in groups.items():
            if len(group) == 1:
                continue
            own = [entry for entry in group if entry.file is self.mended.files[0]]
            alone = own[:1] if len({entry.package for entry in own}) == 1 else []
            packages = {entry.package for entry in group}
            last = Counter(package[-1:] for package in packages)
            for entry in (entry for entry in group if not any(entry is first for first in alone)):
                prefix = entry.package[-1:] if last[entry.package[-1:]] == 1 else entry.package
                wanted = name if alone and entry.package == alone[0].package else "::".join((*prefix, name))
                entry.key = unused_name(wanted, taken)
                taken.add(entry.key)
                if entry.key != wanted and entry.file is self.mended.files[0] and entry.classifier.name:
                    self.warn(entry.classifier, f"'{name}' is declared twice; this one is '{entry.key}'")

    def _type(self, entry: Entry) -> Type:
        if type(entry.classifier) is EClass:
            return ClassType(entry.key) if entry.is_class else ANY
        if type(entry.classifier) is EEnum:
            return EnumType(entry.key)
        return primitive_type(entry.key, _java_class(entry.classifier)) or DataType(entry.key or "Unnamed")


def unused_name(wanted: str, taken: set[str]) -> str:
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted}_{number}"
    return name


def multiplicity_of(typed: EObject) -> Multiplicity:
    # An upper bound of -2, "unspecified", holds many values like -1.
    lower, upper = max(typed.lowerBound, 0), typed.upperBound
    return Multiplicity(lower, None if upper < 0 else upper)


def documentation_of(element: EObject) -> str:
    return details_of(element, GENMODEL).get("documentation", "").replace("\r\n", "\n").strip()


def _java_class(data_type: EObject) -> str | None:
    return data_type.instanceClassName or data_type.instanceTypeName or None
