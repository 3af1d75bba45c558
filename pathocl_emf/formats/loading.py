"""The one way in for a class model, whatever its format."""

from __future__ import annotations

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from pathocl_emf.formats.model_cache import Inputs, collector_paused, digest, recall, remember
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.source import Source, read_bytes

if TYPE_CHECKING:
    from pyecore.ecore import EPackage


def load_model(source: str | PathLike[str] | EPackage) -> ClassModel:
    """Load an Ecore, UML or `.use` file, or a pyecore package. The network is never touched.

    Raises `InputError` if the file is not a class model. A link that cannot be followed is no error:
    it gives a stub and one of the model's `warnings`.
    """
    if not isinstance(source, str | PathLike):
        from pathocl_emf.formats.ecore.reading import read_package

        with collector_paused():
            return read_package(source)
    path = Path(source)
    if path.suffix.lower() == ".use":
        from pathocl_emf.formats.use import read_use

        return read_use(path)
    with collector_paused():
        return _load_xmi(path)


def _load_xmi(path: Path) -> ClassModel:
    data = read_bytes(path)
    content = digest(data)
    if (model := recall(path, content)) is None:
        from pathocl_emf.formats.ecore.reading import read_model

        inputs = Inputs()
        model = replace(read_model(path, data, inputs), digest=content)
        remember(path, model, inputs)
    return model


def load_model_text(source: Source) -> ClassModel:
    """Load a model that is not saved yet. Its links are followed from `source.path`."""
    if source.path.lower().endswith(".use"):
        from pathocl_emf.formats.use import read_use

        return read_use(source)
    from pathocl_emf.formats.ecore.reading import read_model

    # The byte order mark overrules whichever encoding the text declares.
    return read_model(Path(source.path), source.text.encode("utf-8-sig", "replace"), Inputs())
