"""The edge to pyecore, which decodes an XMI document into a tree of objects.

It gets a flat mirror of the class model in which every value and reference is text. So no name of the
user's becomes a Python name, no link is fetched, and the caller can say where a bad value stands.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pyecore.ecore import EAttribute, EClass, EObject, EReference, EString
from pyecore.resources.xmi import XMIResource

from pathocl_emf.formats.instances.faults import Fault, require_concrete, unknown
from pathocl_emf.formats.instances.xmi_values import EXTENDER, xml_name
from pathocl_emf.formats.xml_document import XSI_TYPE, Element, XmlDocument, local_name, xmi_attribute
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Property

_NOT_OBJECTS = ("Documentation", "Extension")
# Stands for `xsi:nil` among the texts; XML cannot hold this character.
NIL = "\0"


class Decoded(NamedTuple):
    """One object of a document. `handle` is pyecore's, by which containments refer to it."""

    handle: Any
    class_name: str
    element: Element
    xmi_id: str | None


class Mirror:
    """pyecore's classes and features, each made when a document first uses it."""

    def __init__(self, model: ClassModel) -> None:
        self.model = model
        self.members: dict[Any, Property] = {}
        self._classes: dict[str, Any] = {}
        self._features: dict[tuple[Any, str], Any] = {}
        self._names: dict[tuple[str | None, str], str] = {}
        self.keys: dict[Any, str] = {}

    def class_named(self, uri: str | None, name: str) -> str:
        """The class with a name, in the package with a namespace if several have that name."""
        if (uri, name) not in self._names:
            found = [c for c in self.model.classes.values() if xml_name(c.simple_name) == name]
            if not found:
                raise unknown(f"the model {self.model.name} has no class", name, self.model.classes)
            paths = [package.path for package in self.model.packages if package.uri == uri]
            self._names[uri, name] = max(found, key=lambda c: c.package in paths).name
        return self._names[uri, name]

    def eclass(self, key: str) -> Any:
        if key not in self._classes:
            require_concrete(self.model, key)
            self._classes[key] = EClass(f"C{len(self._classes)}")
            self.keys[self._classes[key]] = key
        return self._classes[key]

    def feature(self, eclass: Any, name: str) -> Any:
        if (eclass, name) not in self._features:
            members = {xml_name(key): m for key, m in self.model.properties(self.keys[eclass]).items()}
            if name not in members:
                raise unknown(f"{self.keys[eclass]} has no property", name, members)
            self._add(eclass, members[name])
        return self._features[eclass, name]

    def nesting(self, eclass: Any, member: Property) -> Any:
        """The feature for the objects that are nested in an element under a property's name."""
        if (eclass, f"<{member.name}") not in self._features:
            nested = EReference(f"f{len(self.members)}", EObject, upper=-1, unique=False, containment=True)
            self._register(eclass, f"<{member.name}", nested, member)
        return self._features[eclass, f"<{member.name}"]

    def _add(self, eclass: Any, member: Property) -> None:
        upper = -1 if member.many or member.target is not None else 1
        self._register(
            eclass,
            xml_name(member.name),
            EAttribute(f"f{len(self.members)}", EString, upper=upper, unique=False),
            member,
        )

    def _register(self, eclass: Any, name: str, feature: Any, member: Property) -> None:
        eclass.eStructuralFeatures.append(feature)
        self._features[eclass, name] = feature
        self.members[feature] = member

    def settings(self, handle: Any) -> Iterator[tuple[Property, bool, Any]]:
        """Each property that an object's element sets, whether by nested objects, and to what."""
        for feature in handle._isset:
            yield self.members[feature], feature.is_reference, getattr(handle, feature.name)


class Resource(XMIResource):  # type: ignore[misc]
    def __init__(self, mirror: Mirror, document: XmlDocument) -> None:
        super().__init__()
        self._mirror = mirror
        self._document = document
        self.objects: list[Decoded] = []
        self.roots: list[Any] = []

    def decode(self) -> None:
        top = self._document.root
        for root in top if local_name(top) == "XMI" else [top]:
            if local_name(root) in _NOT_OBJECTS and "omg.org" in str(root.tag):
                continue
            try:
                handle, values = self._created(root, self._class_of(root, None))
            except Fault as fault:
                raise self._document.error(root, str(fault)) from None
            self.roots.append(handle)
            for feature, text in values:
                self._decode_eattribute_value(handle, feature, text)
            for child in root:
                self._decode_eobject(child, handle)

    def _decode_node(self, parent: Any, node: Element) -> tuple[Any, Any, Any, Any, bool]:
        """For pyecore: the containment, the object, its values, its references, and if a value is whole."""
        name = local_name(node)
        if name in _NOT_OBJECTS and "omg.org" in str(node.tag):
            for child in node if node.get("extender") == EXTENDER else ():
                self._decode_eobject(child, parent)
            return None, None, (), (), False
        try:
            feature = self._mirror.feature(parent.eClass, name)
            member = self._mirror.members[feature]
            if self._is_none_node(node):
                return None, parent, [(feature, NIL)], (), True
            address = node.get("href") or xmi_attribute(node, "idref")
            if address or member.target is None or (not member.containment and (node.text or "").strip()):
                return None, parent, [(feature, address or node.text or "")], (), True
            handle, values = self._created(node, self._class_of(node, member))
        except Fault as fault:
            raise self._document.error(node, str(fault)) from None
        return self._mirror.nesting(parent.eClass, member), handle, values, (), False

    def _class_of(self, node: Element, member: Property | None) -> str:
        stated = node.get(XSI_TYPE) or xmi_attribute(node, "type")
        if stated:
            prefix, _, name = stated.rpartition(":")
            return self._mirror.class_named(node.nsmap.get(prefix or None), name)
        if member is not None and member.target is not None:
            return member.target
        return self._mirror.class_named(str(node.tag)[1:].rpartition("}")[0], local_name(node))

    def _created(self, node: Element, key: str) -> tuple[Any, list[tuple[Any, str]]]:
        eclass = self._mirror.eclass(key)
        handle, values, xmi_id = eclass(), [], None
        for name, text in node.items():
            if name[0] != "{":
                values.append((self._mirror.feature(eclass, str(name)), str(text)))
            elif str(name).endswith("}id"):
                xmi_id = str(text)
        self.objects.append(Decoded(handle, key, node, xmi_id))
        return handle, values
