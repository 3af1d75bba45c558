"""From an Ecore or UML file, or from a pyecore package, to the class model."""

import re
from pathlib import Path

from pathocl_emf.formats.ecore.building import build_model
from pathocl_emf.formats.ecore.files import EcoreFile, kind_of
from pathocl_emf.formats.ecore.mending import mend
from pathocl_emf.formats.ecore.packages import package_files
from pathocl_emf.formats.ecore.resource import EObject, load_packages
from pathocl_emf.formats.ecore.workspace import Workspace
from pathocl_emf.formats.model_cache import Inputs
from pathocl_emf.formats.uml.conversion import convert
from pathocl_emf.formats.uml.version1 import upgrade
from pathocl_emf.formats.uml.xmi import Xmi
from pathocl_emf.formats.xml_document import local_name, read_xml
from pathocl_emf.model.class_model import ClassModel

_UML = re.compile(r"\{[^}]*(uml|mof)[^}]*\}(Model|Package|Profile|Class|Component)$", re.IGNORECASE)


def read_model(path: Path, data: bytes, inputs: Inputs) -> ClassModel:
    """The model in `data`, the content of `path`. Linked files are read through `inputs`."""
    return _read([parse_file(path, data)], inputs)


def read_package(package: EObject) -> ClassModel:
    return _read(package_files(package), Inputs())


def parse_file(path: Path, data: bytes) -> EcoreFile:
    """A file as Ecore XML. Its content tells the format, not its name."""
    document = read_xml(path, data)
    root = document.root
    roots = list(root) if local_name(root) == "XMI" else [root]
    if default := root.nsmap.get(None):
        for element in (inner for each in roots for inner in each.iterdescendants(f"{{{default}}}*")):
            element.tag = local_name(element)
    if any(kind_of(each) == "EPackage" for each in roots):
        return EcoreFile(str(path), roots, document)
    if root.get("xmi.version"):
        return convert(upgrade(document))
    if any(_UML.match(str(each.tag)) for each in roots):
        return convert(Xmi(document, roots))
    found = next((each for each in roots if local_name(each) != "Documentation"), root)
    cause = f"is not a class model: it holds <{local_name(found)}>, not an Ecore package or a UML model"
    raise document.error(found, cause)


def _read(files: list[EcoreFile], inputs: Inputs) -> ClassModel:
    workspace = Workspace(inputs, parse_file)
    for file in files:
        workspace.add(file)
    mended = mend(files[0], workspace)
    return build_model(load_packages(mended.root), mended)
