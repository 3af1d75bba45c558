"""An editor for the tests: pygls's own client, talking to `pathocl lsp` in a process of its own."""

import asyncio
import os
import re
import shutil
import sys
import threading
from collections import defaultdict
from queue import Queue

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.protocol import default_converter

from tests.endpoint import Endpoint

PATIENCE = 120


def _converter():
    """lsprotocol takes every code action that has a command for a bare command."""
    converter = default_converter()
    converter.register_structure_hook(
        types.Command | types.CodeAction, lambda value, _: converter.structure(value, types.CodeAction)
    )
    return converter


class Editor:
    """Counts characters in UTF-16, as Eclipse does."""

    def __init__(self, folder, environment):
        self.texts, self.versions = {}, defaultdict(int)
        self.published, self.messages, self.edits = defaultdict(Queue), Queue(), Queue()
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        self.client = LanguageClient("tests", "1", converter_factory=_converter)
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda p: self.published[p.uri].put(p))
        self.client.feature(types.WINDOW_SHOW_MESSAGE)(lambda p: self.messages.put(p.message))
        self.client.feature(types.WORKSPACE_APPLY_EDIT)(
            lambda p: self.edits.put(p.edit) or types.ApplyWorkspaceEditResult(applied=True)
        )
        self.call("start_io", sys.executable, "-m", "pathocl_emf", "lsp", env=environment)
        self.call(
            "initialize_async", types.InitializeParams(types.ClientCapabilities(), root_uri=folder.as_uri())
        )
        self.call("initialized", types.InitializedParams())

    def start(self, method, *arguments, **keywords):
        async def run():
            result = getattr(self.client, method)(*arguments, **keywords)
            return result and await result

        return asyncio.run_coroutine_threadsafe(run(), self.loop)

    def call(self, method, *arguments, **keywords):
        return self.start(method, *arguments, **keywords).result(PATIENCE)

    def open(self, path, text=None):
        uri = path.as_uri()
        self.texts[uri] = path.read_text() if text is None else text
        item = types.TextDocumentItem(uri, "ocl", 0, self.texts[uri])
        self.call("text_document_did_open", types.DidOpenTextDocumentParams(item))
        return uri

    def position(self, uri, before):
        """The position just after the first `before`."""
        lines = re.split(r"\r?\n", self.texts[uri][: self.texts[uri].index(before) + len(before)])
        return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)

    def offset(self, uri, position):
        lines = self.texts[uri].split("\n")
        start = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
        return sum(len(line) + 1 for line in lines[: position.line]) + len(start)

    def marked(self, uri, span):
        return self.texts[uri][self.offset(uri, span.start) : self.offset(uri, span.end)]

    def replace(self, uri, span, new):
        text = self.texts[uri]
        self.texts[uri] = text[: self.offset(uri, span.start)] + new + text[self.offset(uri, span.end) :]
        self.versions[uri] += 1
        document = types.VersionedTextDocumentIdentifier(version=self.versions[uri], uri=uri)
        change = types.TextDocumentContentChangePartial(range=span, text=new)
        self.call("text_document_did_change", types.DidChangeTextDocumentParams(document, [change]))

    def type(self, uri, after, new):
        self.replace(uri, types.Range(*[self.position(uri, after)] * 2), new)

    def apply(self, edit):
        ((uri, (change,)),) = edit.changes.items()
        self.replace(uri, change.range, change.new_text)

    def diagnostics(self, uri, until=lambda found: True):
        while True:
            params = self.published[uri].get(timeout=PATIENCE)
            if params.version == self.versions[uri] and until(params.diagnostics):
                return list(params.diagnostics)

    def ask(self, what, uri, after):
        kind = getattr(types, f"{what.title()}Params")
        params = kind(text_document=types.TextDocumentIdentifier(uri), position=self.position(uri, after))
        return self.call(f"text_document_{what}_async", params)

    def actions(self, uri, after):
        span = types.Range(*[self.position(uri, after)] * 2)
        params = types.CodeActionParams(types.TextDocumentIdentifier(uri), span, types.CodeActionContext([]))
        return self.call("text_document_code_action_async", params)

    def execute(self, name, *arguments):
        return self.start(
            "workspace_execute_command_async", types.ExecuteCommandParams(name, list(arguments))
        )

    def quit(self):
        self.call("shutdown_async", None)
        self.call("exit", None)
        self.call("stop")
        self.loop.call_soon_threadsafe(self.loop.stop)


@pytest.fixture(scope="session")
def llm():
    server = Endpoint()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def editor(tmp_path_factory, llm):
    folder = tmp_path_factory.mktemp("workspace")
    environment = {name: value for name, value in os.environ.items() if name != "OPENAI_API_KEY"}
    started = Editor(folder, environment | {"OPENAI_BASE_URL": llm.url})
    yield started
    started.quit()


@pytest.fixture
def airport(models, tmp_path):
    (folder := tmp_path / "Flüge und mehr").mkdir()
    shutil.copy(models / "airport.ecore", folder)
    return folder / "airport.ecore"
