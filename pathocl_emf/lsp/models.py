"""The models behind open documents: from the editor's own text where it has one, else from disk."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pathocl_emf.errors import InputError
from pathocl_emf.formats.loading import load_model, load_model_text
from pathocl_emf.lsp.text import Text
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.source import read_source


class Stamps:
    """What some files were like, to tell later whether any has changed."""

    def __init__(self, paths: Iterable[str | Path] = ()) -> None:
        self._stamps: dict[Path, tuple[int, ...] | None] = {}
        self.add(paths)

    def add(self, paths: Iterable[str | Path]) -> None:
        for path in map(Path, paths):
            self._stamps.setdefault(path, _stamp(path))

    def update(self, other: "Stamps") -> None:
        self._stamps |= other._stamps

    @property
    def changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class Loaded(NamedTuple):
    """With an `error`, `model` is the last one that loaded, so a half-typed model spares its suites."""

    model: ClassModel | None
    error: InputError | None
    text: Text | None
    stamps: Stamps


class Models:
    def __init__(self) -> None:
        self._loaded: dict[Path, Loaded] = {}

    def get(self, path: Path, open_texts: Mapping[Path, Text]) -> Loaded:
        known, text = self._loaded.get(path), open_texts.get(path)
        if known and known.text is text and not known.stamps.changed:
            return known
        stamps = Stamps([path])
        try:
            model = _load(path, text)
            stamps.add(model.files)
            self._loaded[path] = Loaded(model, None, text, stamps)
        except InputError as error:
            stamps.add([error.path])
            self._loaded[path] = Loaded(known.model if known and text else None, error, text, stamps)
        return self._loaded[path]


def _load(path: Path, text: Text | None) -> ClassModel:
    saved = None
    with suppress(InputError):
        saved = text and read_source(path).text
    # A saved model comes from the cache, which is many times faster.
    return load_model(path) if text is None or text.source.text == saved else load_model_text(text.source)
