"""Checks an open document against its model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lsprotocol.types import Position

from pathocl_emf.checking.projects import XML_MODELS, model_near
from pathocl_emf.checking.suites import check_suite
from pathocl_emf.errors import InputError
from pathocl_emf.formats.model_cache import collector_paused
from pathocl_emf.formats.suites import is_use_model, ocl_imports
from pathocl_emf.lsp.models import Models, Stamps
from pathocl_emf.lsp.text import Text
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import EmbeddedOcl
from pathocl_emf.ocl.checker import Checked
from pathocl_emf.ocl.tree import Dialect
from pathocl_emf.source import Source

_NO_MODEL = (
    "no class model was found for this suite; add `import 'model.ecore'`, or start the server with --model"
)


class Cursor(NamedTuple):
    """An offset in a suite, or in the expression of `embedded`."""

    source: Source
    offset: int
    embedded: EmbeddedOcl | None


@dataclass(slots=True)
class Analysis:
    """`error` is why there is no model. `stamps` and `model_text` are what else the result depends on."""

    text: Text
    stamps: Stamps = field(default_factory=Stamps)
    model_path: Path | None = None
    model_text: Text | None = None
    model: ClassModel | None = None
    dialect: Dialect = Dialect.ECLIPSE
    rows: Sequence[Checked] = ()
    error: InputError | None = None
    warnings: Sequence[str] = ()

    @property
    def is_model(self) -> bool:
        return self.model_path == self.text.path

    @property
    def is_xml(self) -> bool:
        return self.text.path.suffix.lower() in XML_MODELS

    def is_current(self, open_texts: Mapping[Path, Text]) -> bool:
        same_model = self.model_path is None or open_texts.get(self.model_path) is self.model_text
        return open_texts.get(self.text.path) is self.text and same_model and not self.stamps.changed

    def cursor(self, position: Position) -> Cursor | None:
        """The OCL at a position, if there is any."""
        if self.model is None:
            return None
        if not self.is_model:
            return Cursor(self.text.source, max(self.text.offset(position), 0), None)
        pieces: list[tuple[Source, EmbeddedOcl | None]] = [(piece, None) for piece in self.model.documents]
        pieces += [(found.expression, found) for found in self.model.constraints if not found.linked]
        for piece, embedded in pieces:
            if (offset := self.text.offset_in(piece, position)) is not None:
                return Cursor(piece, offset, embedded)
        return None


class Analyser:
    """`model` serves the suites that import none, and `root` is where else to look for theirs."""

    def __init__(self, model: Path | None, dialect: Dialect | None) -> None:
        self.models = Models()
        self.root: Path | None = None
        self._model, self._dialect = model, dialect
        self._near: dict[Path, tuple[Stamps, Path | None]] = {}

    def analyse(self, text: Text, open_texts: Mapping[Path, Text]) -> Analysis:
        analysis = Analysis(text)
        is_model = analysis.is_xml or is_use_model(text.source)
        path = analysis.model_path = text.path if is_model else self._model_of(analysis)
        if path is None:
            analysis.error = InputError(text.path, _NO_MODEL)
            return analysis
        loaded = self.models.get(path, open_texts)
        analysis.model_text = loaded.text
        analysis.stamps.update(loaded.stamps)
        if loaded.model is None or (is_model and loaded.error):
            analysis.error = loaded.error
            return analysis
        try:
            with collector_paused():
                suite = check_suite(loaded.model, None if is_model else text.source, self._dialect)
        except InputError as error:
            analysis.error = error
            return analysis
        analysis.model, analysis.dialect, analysis.rows = suite.model, suite.dialect, suite.rows
        analysis.warnings = loaded.model.warnings if is_model else suite.warnings
        return analysis

    def _model_of(self, analysis: Analysis) -> Path | None:
        suite = analysis.text.path
        imports = ocl_imports(analysis.text.source)
        files = [found.file.resolve() for found in imports if found.file]
        analysis.stamps.add([*files, suite.parent])
        if imported := next((file for file in files if file.suffix.lower() != ".ocl"), self._model):
            return imported
        if suite not in self._near or self._near[suite][0].changed:
            self._near[suite] = Stamps([suite.parent]), model_near(suite, self.root)
        return self._near[suite][1]
