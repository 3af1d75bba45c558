"""The OCL of a UML model, as the annotations that Eclipse would give it in Ecore."""

import re
from collections.abc import Iterator

from pathocl_emf.formats.ecore.annotations import PIVOT_DELEGATE
from pathocl_emf.formats.ecore.files import EcoreFile, annotate
from pathocl_emf.formats.uml.xmi import Xmi, is_set, kind_of, name_of
from pathocl_emf.formats.xml_document import Element
from pathocl_emf.source import Source

_ROLES = {"precondition": "pre", "postcondition": "post", "bodyCondition": "body"}
# UML wants a body condition to be Boolean, so its specifications write `result = EXPRESSION`.
_RESULT = re.compile(r"\s*result\s*=\s*")


def attach_constraints(xmi: Xmi, file: EcoreFile, made: dict[Element, Element]) -> None:
    """Annotate the Ecore elements, which `made` gives for the UML ones."""
    for element, owner, key, expression in _expressions(xmi, made):
        if owner is None or owner not in made:
            place = ":".join(map(str, xmi.document.locate(element)))
            file.warnings.append(
                f"{place}: the constraint '{name_of(element)}' is on no class; it is ignored"
            )
            continue
        if key == "body" and (result := _RESULT.match(expression.text)):
            expression = expression.slice(result.end(), len(expression.text))
        annotation = annotate(made[owner], PIVOT_DELEGATE, {key: expression.text})
        file.texts[annotation[0]] = expression


def _expressions(
    xmi: Xmi, made: dict[Element, Element]
) -> Iterator[tuple[Element, Element | None, str, Source]]:
    roles = {
        rule: (operation, role)
        for operation in xmi.elements
        if operation.tag == "ownedOperation"
        for feature, role in _ROLES.items()
        for rule in (*xmi.targets(operation, feature), *operation.iterchildren(feature))
    }
    for element in xmi.elements:
        kind = kind_of(element)
        if kind == "Constraint" and (expression := xmi.ocl_of(element.find("specification"))):
            if element in roles:
                operation, role = roles[element]
                name = "" if role == "body" else name_of(element)
                yield element, operation, f"{role}_{name}" if name else role, expression
            else:
                yield element, _context(xmi, element, made), name_of(element), expression
        elif kind == "Property" and (expression := xmi.ocl_of(element.find("defaultValue"))):
            yield element, element, "derivation" if is_set(element, "isDerived") else "initial", expression
        elif kind in ("OpaqueBehavior", "FunctionBehavior") and (expression := xmi.ocl_of(element)):
            yield from ((element, each, "body", expression) for each in xmi.targets(element, "specification"))


def _context(xmi: Xmi, rule: Element, made: dict[Element, Element]) -> Element | None:
    """The class that owns an invariant, or else that of what it constrains."""
    for start in (*xmi.targets(rule, "context"), rule, *xmi.targets(rule, "constrainedElement")):
        for element in (start, *start.iterancestors()):
            if element in made and made[element].tag == "eClassifiers" and kind_of(element) != "Association":
                return element
    return None
