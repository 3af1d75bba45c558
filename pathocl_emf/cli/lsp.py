"""`pathocl lsp`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from pathocl_emf.cli.common import DialectOption
from pathocl_emf.cli.engine_options import EngineOption, LlmOption
from pathocl_emf.engines.defaults import Engine


def command(
    model: Annotated[
        Path | None,
        typer.Option("--model", metavar="MODEL", help="The model of the suites that import none."),
    ] = None,
    dialect: DialectOption = None,
    engine: EngineOption = Engine.AUTO,
    llm: LlmOption = None,
    # Some clients add this to the command line of every server.
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,
) -> None:
    """Serve editors over standard input and output."""
    from pathocl_emf.lsp.server import create_server, log_only_faults

    log_only_faults()
    channel = sys.stdout.buffer
    # Anything that a library printed would corrupt the protocol.
    with redirect_stdout(sys.stderr):
        create_server(model, dialect, engine, llm).start_io(sys.stdin.buffer, channel)
