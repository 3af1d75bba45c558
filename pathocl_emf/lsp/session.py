"""The open documents of one editor, kept checked without ever holding up the connection."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from pathocl_emf.errors import InputError, PathOCLError
from pathocl_emf.lsp.analysis import Analyser, Analysis
from pathocl_emf.lsp.problems import diagnostics
from pathocl_emf.lsp.text import Text
from pathocl_emf.model.class_model import ClassModel

T = TypeVar("T")
# Not every client watches files, so the server looks for changed models itself.
WATCH_SECONDS = 0.5


class Lane:
    """Runs jobs one at a time beside the event loop, on daemon threads so that none delays the exit."""

    def __init__(self) -> None:
        self._turn = threading.Lock()

    async def run(self, job: Callable[[], T]) -> T:
        result: Future[T] = Future()

        def work() -> None:
            with self._turn:
                if result.set_running_or_notify_cancel():
                    try:
                        result.set_result(job())
                    except Exception as error:
                        result.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        return await asyncio.wrap_future(result)


def path_of(uri: str) -> Path:
    """The file of a URI or a path. A document that is no file gets a name in the current folder."""
    return Path(to_fs_path(uri) or uri).resolve()


class Session:
    """Checking has the `quick` lane. Language models and the solver have the `slow` one."""

    def __init__(self, server: LanguageServer, analyser: Analyser) -> None:
        self.server, self.analyser = server, analyser
        self.quick, self.slow = Lane(), Lane()
        self.texts: dict[Path, Text] = {}
        self._uris: dict[Path, str] = {}
        self._analyses: dict[Path, Analysis] = {}
        self._published: dict[Path, Analysis] = {}
        self._edited = asyncio.Event()

    def open(self, document: types.TextDocumentItem) -> None:
        path, encoding = path_of(document.uri), self.server.workspace.position_encoding or "utf-16"
        self._uris[path] = document.uri
        self.texts[path] = Text(path, document.text, getattr(encoding, "value", encoding), document.version)
        self._edited.set()

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        path, version = path_of(params.text_document.uri), params.text_document.version
        for change in params.content_changes if path in self.texts else ():
            self.texts[path] = self.texts[path].edited(getattr(change, "range", None), change.text, version)
        self._edited.set()

    def close(self, uri: str) -> None:
        for kept in (self.texts, self._uris, self._analyses, self._published):
            kept.pop(path_of(uri), None)
        self.server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        self._edited.set()

    async def analysis(self, path: Path) -> Analysis:
        """The analysis of an open document as it is now."""
        texts = dict(self.texts)
        if path not in texts:
            raise PathOCLError(f"{path} is not open")

        def current() -> Analysis:
            known = self._analyses.get(path)
            if known is None or not known.is_current(texts):
                known = self._analyses[path] = self.analyser.analyse(texts[path], texts)
            return known

        return await self.quick.run(current)

    async def model(self, path: Path) -> ClassModel:
        """The model in a file, or the model of an open suite."""
        if path in self.texts:
            analysis = await self.analysis(path)
            model, error = analysis.model, analysis.error
        else:
            texts = dict(self.texts)
            model, error, *_ = await self.quick.run(lambda: self.analyser.models.get(path, texts))
        if model is None:
            raise PathOCLError(str(error))
        return model

    async def keep_checked(self) -> None:
        """Publish diagnostics whenever a document or a file that it depends on has changed."""
        while True:
            try:
                async with asyncio.timeout(WATCH_SECONDS):
                    await self._edited.wait()
            except TimeoutError:
                pass
            self._edited.clear()
            for path in list(self.texts):
                known = self._published.get(path)
                if path in self.texts and not (known and known.is_current(self.texts)):
                    await self._publish(path)

    async def _publish(self, path: Path) -> None:
        text = self.texts[path]
        try:
            analysis = await self.analysis(path)
        except Exception as error:
            # One document must not end the checking of all the others.
            analysis = Analysis(text, error=InputError(path, f"could not be checked: {error!r}"))
        if self.texts.get(path) is analysis.text:
            self._published[path] = analysis
            shown = types.PublishDiagnosticsParams(
                self._uris[path], diagnostics(analysis), analysis.text.version
            )
            self.server.text_document_publish_diagnostics(shown)
