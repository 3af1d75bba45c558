"""The edge to pyecore's XMI loader."""

import io
from typing import Any, TypeAlias

from lxml import etree
from pyecore.ecore import EClass, EEnum, EGenericType
from pyecore.resources import URI, ResourceSet
from pyecore.resources.xmi import XMIResource

from pathocl_emf.formats.xml_document import Element

# Any of pyecore's objects, which have no static types.
EObject: TypeAlias = Any


class _Memory(URI):  # type: ignore[misc]
    def __init__(self, data: bytes) -> None:
        super().__init__("mended.ecore")
        self._data = data

    def create_instream(self) -> io.BytesIO:
        return io.BytesIO(self._data)


class _Metamodel(XMIResource):  # type: ignore[misc]
    """Loads classes that will be read but never instantiated."""

    def _decode_node(self, parent: EObject, node: Element) -> EObject:
        decoded = super()._decode_node(parent, node)
        # These listeners mirror the model in Python classes. They compile operations' names as code, let a
        # literal called `name` overwrite its enum's, and patch pyecore's metaclass for a crossed hierarchy.
        if type(decoded[1]) in (EClass, EEnum, EGenericType):
            decoded[1]._eternal_listener.clear()
        return decoded

    def _resolve_nonhref(self, path: str) -> EObject:
        return self.uuid_dict[path]

    def _clean_registers(self) -> None:
        self._find_feature.cache_clear()


def load_packages(root: Element) -> list[EObject]:
    """The root packages of a mended document."""
    resource = _Metamodel(_Memory(etree.tostring(root)))
    resource.resource_set = ResourceSet()
    resource.load()
    return list(resource.contents)


def id_of(element: EObject) -> str:
    """The `xmi:id` that an object was loaded with."""
    return str(element._internal_id)


def details_of(element: EObject, source: str) -> dict[str, str]:
    """The details of all an element's annotations with this source."""
    return {k: v for a in element.eAnnotations if a.source == source for k, v in a.details.items()}
