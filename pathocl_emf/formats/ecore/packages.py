"""A pyecore package as Ecore XML, so that it is linked and mended like a file.

Its objects cannot simply be walked: pyecore downloads what an unresolved link names once it is touched.
"""

from types import ModuleType

from lxml import etree
from pyecore import ecore

from pathocl_emf.errors import PathOCLError
from pathocl_emf.formats.ecore.annotations import ECORE
from pathocl_emf.formats.ecore.files import XMI_ID, EcoreFile, add_element, annotate
from pathocl_emf.formats.ecore.mending import VALUES
from pathocl_emf.formats.ecore.resource import EObject
from pathocl_emf.formats.xml_document import Element

_KINDS = (
    "EEnumLiteral",
    "EPackage",
    "EClass",
    "EEnum",
    "EDataType",
    "EAttribute",
    "EReference",
    "EOperation",
    "EParameter",
)
_CONTENTS = (
    "eClassifiers",
    "eSubpackages",
    "eTypeParameters",
    "eGenericSuperTypes",
    "eStructuralFeatures",
    "eOperations",
    "eParameters",
    "eLiterals",
    "eGenericType",
    "eBounds",
    "eTypeArguments",
    "eUpperBound",
)
_LINKS = ("eSuperTypes", "eType", "eOpposite", "eClassifier", "eTypeParameter")


def package_files(package: EObject) -> list[EcoreFile]:
    """The package, then each package that it refers to. A module made by pyecoregen is a package too."""
    if isinstance(package, ModuleType):
        package = getattr(package, "eClass", None)
    if not isinstance(package, ecore.EPackage):
        raise PathOCLError(f"a model is a path or a pyecore EPackage, not {type(package).__name__}")
    return _Writer().run(package)


class _Writer:
    def __init__(self) -> None:
        self._files: list[EcoreFile] = []
        self._links: dict[EObject, str] = {}
        self._written: list[tuple[EObject, Element]] = []

    def run(self, package: EObject) -> list[EcoreFile]:
        self._add_file(package)
        for source, element in self._written:
            for feature in _LINKS:
                # A data type's `eType` is its Python class, and no link.
                if not isinstance(source, ecore.EDataType) and (targets := _values(source, feature)):
                    element.set(feature, " ".join(self._link(target) for target in targets))
        return self._files

    def _add_file(self, top: EObject) -> None:
        root = etree.Element("EPackage")
        address = f"memory:{len(self._files)}"
        path = top.eResource.uri.plain if top.eResource and top.eResource.uri else f"<{top.name}>"
        self._files.append(EcoreFile(path, [root], address=address))
        is_package = isinstance(top, ecore.EPackage)
        self._write(top, root if is_package else add_element(root, "eClassifiers", _kind(top)), address)

    def _write(self, source: EObject, element: Element, address: str) -> None:
        element.set(XMI_ID, key := f"n{len(self._written)}")
        self._links[source] = f"{address}#{key}"
        self._written.append((source, element))
        for name in ("name", *VALUES.get(_kind(source) or "", ())):
            if (value := getattr(source, name, None)) is not None:
                element.set(name, str(value))
        for annotation in getattr(source, "eAnnotations", ()):
            annotate(
                element, annotation.source or "", {k or "": v or "" for k, v in annotation.details.items()}
            )
        # An enum has its literals as Python attributes, whatever they are called.
        for feature in ("eLiterals",) if isinstance(source, ecore.EEnum) else _CONTENTS:
            for child in _values(source, feature):
                if type(child) is not ecore.EProxy:
                    self._write(child, add_element(element, feature, _kind(child)), address)

    def _link(self, target: EObject) -> str:
        if type(target) is ecore.EProxy:
            return str(target._proxy_path).replace(" ", "%20")
        if target not in self._links:
            top = target
            while (above := _unwrapped(top.eContainer())) is not None:
                top = above
            if top is ecore.eClass:
                return f"{ECORE}#//{target.name}"
            if top not in self._links and not isinstance(top, ecore.EStructuralFeature):
                self._add_file(top)
        return self._links.get(target, f"#//{target.name}")


def _kind(source: EObject) -> str | None:
    return next((kind for kind in _KINDS if isinstance(source, getattr(ecore, kind))), None)


def _values(source: EObject, feature: str) -> list[EObject]:
    value = getattr(source, feature, None)
    is_many = type(value) is not ecore.EProxy and isinstance(value, ecore.ECollection)
    return [_unwrapped(each) for each in (list(value or ()) if is_many else [value]) if each is not None]


def _unwrapped(value: EObject) -> EObject:
    """The object behind a resolved proxy, a generated class or a generated module."""
    while type(value) is ecore.EProxy and value.resolved:
        value = value._wrapped
    return value.eClass if issubclass(type(value), type | ModuleType) else value
