"""The `pathocl` command. It imports only the module of the command asked for, so that it starts fast."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import typer

from pathocl_emf.cli.settings import defaults_for, find_settings, read_settings
from pathocl_emf.errors import PathOCLError

COMMANDS = (
    "generate",
    "paths",
    "check",
    "explain",
    "compare",
    "analyze",
    "validate",
    "query",
    "add",
    "inspect",
    "export",
    "score",
    "triage",
    "nfr",
    "lsp",
    "examples",
    "doctor",
)


def build_app(names: Sequence[str] = COMMANDS) -> typer.Typer:
    """The application, with the named commands."""
    app = typer.Typer(
        add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )

    @app.callback()
    def root() -> None:
        """English rules and a class model in, checked and explained OCL out."""

    for name in names:
        module = import_module(f"pathocl_emf.cli.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name, context_settings=getattr(module, "CONTEXT_SETTINGS", None))(module.command)
    return app


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    app = build_app(arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS)
    try:
        command = typer.main.get_command(app)
        command(list(arguments), prog_name="pathocl", default_map=_defaults(command))
    except SystemExit as done:
        return done.code if isinstance(done.code, int) else 0
    except (PathOCLError, OSError) as error:
        print(f"pathocl: error: {error}", file=sys.stderr)
        return 2
    return 0


def _defaults(command: object) -> dict[str, object] | None:
    if (path := find_settings(Path.cwd())) is None:
        return None
    settings = read_settings(path, COMMANDS)
    return defaults_for(command, settings, settings, path)


def main() -> None:
    """The console script."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Piped output is UTF-8 everywhere, and no character of a user's text can end a run.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    # A cancelled CI job unwinds as after Ctrl-C, so that USE and its folder are cleaned up.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.exit(run(sys.argv[1:]))
