import socket

import pytest

from pathocl_emf.formats.loading import load_model

_ECORE = """<?xml version="1.0" encoding="UTF-8"?>
<ecore:EPackage xmlns:xmi="http://www.omg.org/XMI" \
xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" \
xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore"
    name="{name}" nsURI="http://example.org/{name}" nsPrefix="{name}">
{body}
</ecore:EPackage>
"""
_UML = """<?xml version="1.0" encoding="UTF-8"?>
<uml:Model xmi:version="20131001" xmlns:xmi="http://www.omg.org/spec/XMI/20131001" \
xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML" xmi:id="m" name="{name}">
{body}
</uml:Model>
"""
_SHORTHAND = {
    "<class ": '<eClassifiers xsi:type="ecore:EClass" ',
    "</class>": "</eClassifiers>",
    "<datatype ": '<eClassifiers xsi:type="ecore:EDataType" ',
    "<enum ": '<eClassifiers xsi:type="ecore:EEnum" ',
    "</enum>": "</eClassifiers>",
    "<attr ": '<eStructuralFeatures xsi:type="ecore:EAttribute" ',
    "</attr>": "</eStructuralFeatures>",
    "<ref ": '<eStructuralFeatures xsi:type="ecore:EReference" ',
    "</ref>": "</eStructuralFeatures>",
    "<ocl>": '<eAnnotations source="http://www.eclipse.org/emf/2002/Ecore/OCL/Pivot">',
    "</ocl>": "</eAnnotations>",
    "ECORE#": "http://www.eclipse.org/emf/2002/Ecore#",
    "UML#": "pathmap://UML_LIBRARIES/UMLPrimitiveTypes.library.uml#",
}


@pytest.fixture(autouse=True)
def isolated(empty_cache, monkeypatch):
    """Each test has its own cache, and fails if anything opens a socket."""
    monkeypatch.setattr(socket, "socket", lambda *_, **__: pytest.fail("a socket was opened"))


@pytest.fixture
def write(tmp_path):
    """Write a model from the shorthand of its root's content, which begins on line 4 (Ecore) or 3 (UML)."""

    def call(body, name="shop.ecore"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        for short, long in _SHORTHAND.items():
            body = body.replace(short, long)
        frame = _ECORE if path.suffix == ".ecore" else _UML
        path.write_bytes(frame.format(name=path.stem, body=body.strip("\n")).encode())
        return path

    return call


@pytest.fixture
def load(write):
    return lambda *arguments: load_model(write(*arguments))


@pytest.fixture
def types():
    """A class's properties, own and inherited, with their types as text."""
    return lambda model, name, **options: {
        k: str(p.type) for k, p in model.properties(name, **options).items()
    }
