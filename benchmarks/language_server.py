"""How long diagnostics take after an edit to a 200-constraint suite on UML.ecore, beside `pathocl check`."""

import asyncio
import tempfile
import time
from pathlib import Path
from statistics import median

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks.common import PATHOCL, measure_process, parser
from pathocl_emf.formats.loading import load_model
from pathocl_emf.ocl.lexer import spell
from pathocl_emf.ocl.tree import Dialect

CONSTRAINTS = 200
EDITS = 40


def suite_for(path: Path) -> str:
    """A different constraint with two iterators for each of the model's first many-valued references."""
    references = [p for c in load_model(path).declared_classes for p in c.properties if p.many and p.target]
    lines = [f"import '{path.as_posix()}'"]
    for number, reference in enumerate([p for p in references if not p.hidden][:CONSTRAINTS]):
        step = f"self.{spell(reference.name, Dialect.ECLIPSE)}"
        body = f"{step}->select(e | e <> null)->size() <= {number} or {step}->forAll(a, b | a = b)"
        lines += [f"context {reference.owner}", f"inv Rule{number}: {body}"]
    return "\n".join(lines)


async def edit_seconds(suite: Path) -> list[float]:
    """The time from each edit to its diagnostics. The edits misspell a name and mend it again, in turn."""
    client = LanguageClient("benchmark", "1")
    published: asyncio.Queue[types.PublishDiagnosticsParams] = asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.put_nowait(params))
    await client.start_io(*PATHOCL, "lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    uri, text = suite.as_uri(), suite.read_text()
    client.text_document_did_open(
        types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "ocl", 0, text))
    )
    if found := (await published.get()).diagnostics:
        raise SystemExit(f"the suite is not valid: {found[0].message}")
    times = []
    for version in range(1, EDITS + 1):
        edited = text.replace(f"Rule{version}: self.", f"Rule{version}: self.x") if version % 2 else text
        document = types.VersionedTextDocumentIdentifier(version=version, uri=uri)
        change = types.TextDocumentContentChangeWholeDocument(edited)
        start = time.perf_counter()
        client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        errors = len((await published.get()).diagnostics)
        times.append(time.perf_counter() - start)
        if errors != version % 2:
            raise SystemExit(f"edit {version} gave {errors} diagnostics")
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()  # type: ignore[no-untyped-call]
    return times


def main() -> None:
    data = parser(__doc__).parse_args().data
    model = max((data / "ecore-corpus").resolve().rglob("UML.ecore"), key=lambda path: path.stat().st_size)
    with tempfile.TemporaryDirectory() as folder:
        suite = Path(folder, "suite.ocl")
        suite.write_text(suite_for(model))
        times = asyncio.run(edit_seconds(suite))
        peer = measure_process([*PATHOCL, "check", model, suite]).seconds
    print(f"edit to diagnostics: median {median(times) * 1000:.0f} ms, slowest {max(times) * 1000:.0f} ms")
    print(f"pathocl check: {peer * 1000:.0f} ms, {peer / median(times):.1f} times as long")


if __name__ == "__main__":
    main()
