"""The one way in for an instance, whatever its format."""

from os import PathLike
from pathlib import Path

from pathocl_emf.formats.model_cache import collector_paused
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.state import State
from pathocl_emf.source import detect_encoding, read_bytes


def read_instance(model: ClassModel, path: str | PathLike[str]) -> State:
    """Read an `.xmi` or `.soil` file. Its content tells which, since EMF lets each model choose a suffix.

    Raises `InputError` for what does not fit the model. Broken multiplicities are for validation to find.
    """
    file = Path(path)
    data = read_bytes(file)
    codec, mark = detect_encoding(data[:4000])
    start = data[len(mark) : 4000].decode(codec, "ignore").lstrip()
    with collector_paused():
        if start.startswith("<") or file.suffix.lower() in (".xmi", ".xml"):
            from pathocl_emf.formats.instances.xmi import read_xmi

            return read_xmi(model, file, data)
        from pathocl_emf.formats.instances.soil import read_soil

        return read_soil(model, file, data)
