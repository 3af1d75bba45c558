"""UML 1.x (XMI 1.1 and 1.2, as from ArgoUML or Poseidon) in the shape of UML 2."""

from collections.abc import Iterator

from lxml import etree

from pathocl_emf.formats.ecore.files import XMI_ID
from pathocl_emf.formats.uml.xmi import Xmi
from pathocl_emf.formats.xml_document import XSI_TYPE, Element, XmlDocument, local_name

_PACKAGES = ("Model", "Package", "Subsystem")
_CLASSIFIERS = (
    "Class",
    "AssociationClass",
    "Association",
    "Interface",
    "DataType",
    "Enumeration",
    "Primitive",
)
# ArgoUML links to the types of its UML 1.4 profile by ids that end like this.
_ARGO_TYPES = {"087C": "Integer", "087D": "UnlimitedNatural", "087E": "String", "0880": "Boolean"}


def upgrade(document: XmlDocument) -> Xmi:
    return _Upgrade(document).run()


class _Upgrade:
    def __init__(self, document: XmlDocument) -> None:
        self._document = document
        self._origins: dict[Element, Element] = {}
        self._by_id: dict[str, Element] = {}
        self._generalizations: list[Element] = []

    def run(self) -> Xmi:
        content = self._document.root.find("XMI.content")
        top = etree.Element("XMI")
        for element in () if content is None else content:
            if "uml" in str(element.tag).lower():
                self._element(element, top)
        if not len(top):
            cause = "is XMI 1.0, MOF 1.x or another old format; export it as UML 2, or as UML 1.4 in XMI 1.2"
            raise self._document.error(self._document.root, cause)
        for link in self._generalizations:
            child = _reference(link, "child") or _reference(link, "subtype")
            if (special := self._by_id.get(child)) is not None:
                general = _reference(link, "parent") or _reference(link, "supertype")
                etree.SubElement(special, "generalization", general=general)
        return Xmi(self._document, list(top), self._origins)

    def _add(self, source: Element, parent: Element, tag: str, kind: str) -> Element:
        made = etree.SubElement(parent, tag, {XSI_TYPE: kind, "name": source.get("name", "")})
        made.set(XMI_ID, source.get("xmi.id") or f"anonymous{len(self._origins)}")
        self._origins[made] = source
        self._by_id[str(made.attrib[XMI_ID])] = made
        return made

    def _element(self, source: Element, parent: Element) -> None:
        kind = local_name(source)
        if kind == "Generalization":
            self._generalizations.append(source)
        if kind not in (*_PACKAGES, *_CLASSIFIERS) or source.get("xmi.idref"):
            return
        kind = {"Primitive": "PrimitiveType", "Subsystem": "Package"}.get(kind, kind)
        made = self._add(source, parent, "packagedElement", kind)
        made.set("isAbstract", source.get("isAbstract", ""))
        for literal in _values(source, "literal"):
            self._add(literal, made, "ownedLiteral", "EnumerationLiteral")
        for feature in _values(source, "feature"):
            self._feature(feature, made)
        self._connect(list(_values(source, "connection")), made)
        for child in _values(source, "ownedElement"):
            self._element(child, made)

    def _feature(self, source: Element, owner: Element) -> None:
        if local_name(source) == "Attribute":
            made = self._typed(source, owner, "ownedAttribute")
        elif local_name(source) == "Operation":
            made = self._add(source, owner, "ownedOperation", "Operation")
            for parameter in _values(source, "parameter"):
                self._typed(parameter, made, "ownedParameter").set("direction", parameter.get("kind", "in"))
        else:
            return
        made.set("isStatic", str(source.get("ownerScope") == "classifier"))

    def _connect(self, ends: list[Element], association: Element) -> None:
        made = [self._typed(end, association, "ownedEnd") for end in ends]
        for position, end in enumerate(ends):
            # UML 1 marks the whole and the qualified class, where UML 2 marks the end opposite them.
            opposite = made[position - 1]
            aggregation = end.get("aggregation", "none")
            opposite.set("aggregation", "shared" if aggregation == "aggregate" else aggregation)
            for qualifier in _values(end, "qualifier"):
                self._typed(qualifier, opposite, "qualifier")

    def _typed(self, source: Element, parent: Element, tag: str) -> Element:
        made = self._add(source, parent, tag, "Property")
        made.set("type", _reference(source, "participant") or _reference(source, "type"))
        made.set("isOrdered", str(source.get("ordering") == "ordered"))
        ranges = [each for value in _values(source, "multiplicity") for each in _values(value, "range")]
        if ranges:
            made.set("lower", ranges[0].get("lower", "0"))
            made.set("upper", ranges[-1].get("upper", "1"))
        elif stated := source.get("multiplicity"):
            made.set("lower", stated)
        return made


def _values(element: Element, feature: str) -> Iterator[Element]:
    """What stands inside `<UML:Anything.feature>`."""
    return (value for child in element if str(child.tag).endswith(f".{feature}") for value in child)


def _reference(element: Element, feature: str) -> str:
    value = next(_values(element, feature), None)
    if value is None:
        return element.get(feature, "")
    link = value.get("xmi.idref") or value.get("href", "")
    if "default-uml14.xmi#" in link and link[-4:] in _ARGO_TYPES:
        return f"{link.partition('#')[0]}#{_ARGO_TYPES[link[-4:]]}"
    return link
