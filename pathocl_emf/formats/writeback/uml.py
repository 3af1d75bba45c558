"""A constraint in a UML 2 file, as the `ownedRule` that Eclipse UML2 and Papyrus write."""

import hashlib

from pathocl_emf.errors import InputError
from pathocl_emf.formats.writeback.rules import Rule
from pathocl_emf.formats.writeback.xml_editor import Address, Node, XmlEditor
from pathocl_emf.formats.xml_document import xmi_attribute

_ROLES = {"pre": "precondition", "post": "postcondition", "body": "bodyCondition"}


def add_to_uml(editor: XmlEditor, owner: Address, rule: Rule, name: str | None, english: str | None) -> None:
    """Give the class or operation at `owner` a rule."""
    element, kind, path = editor.element(owner), rule.constraint.kind, editor.document.source.path
    key = xmi_attribute(element, "id")
    if key is None or not {"xmi", "uml"} <= set(element.nsmap):
        raise InputError(path, "is not UML 2 with ids, so it cannot be written; use a Complete OCL file")
    if kind not in ("inv", *_ROLES):
        raise InputError(path, f"cannot be given a `{kind}`; add it to a Complete OCL file")
    body = f"Tuple{{message = {rule.message}, status = {rule.body}}}.status" if rule.message else rule.body
    new = "_" + hashlib.sha256(f"{key} {kind} {name} {body}".encode(errors="replace")).hexdigest()[:22]
    parts = [Node("language", {}, "OCL"), Node("body", {}, f"result = ({body})" if kind == "body" else body)]
    content = [Node("specification", {"xmi:type": "uml:OpaqueExpression", "xmi:id": f"{new}s"}, parts)]
    if english:
        comment = {"xmi:type": "uml:Comment", "xmi:id": f"{new}c", "annotatedElement": new}
        content.insert(0, Node("ownedComment", comment, [Node("body", {}, english)]))
    attributes = {
        "xmi:type": "uml:Constraint",
        "xmi:id": new,
        "name": name or kind,
        "constrainedElement": key,
    }
    editor.insert(
        element, Node("ownedRule", attributes, content), ["eAnnotations", "ownedComment", "ownedRule"]
    )
    if kind in _ROLES:
        editor.add_word(editor.element(owner), _ROLES[kind], new)
