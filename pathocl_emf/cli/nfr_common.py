"""What the `nfr` commands share: options, the encoder that they hand in, and the way errors come back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pathocl_emf.errors import PathOCLError

if TYPE_CHECKING:
    from pathocl_emf.retrieval.encoder import Vectors

LabelledArgument = Annotated[
    Path,
    typer.Argument(metavar="FILE", help="A table with the columns `text`, `label` and, if known, `project`."),
]
LabelColumnOption = Annotated[str | None, typer.Option(help="The column of the labels, if not `label`.")]
SheetOption = Annotated[
    str | None, typer.Option(help="The sheet of a workbook. By default the first that has the column.")
]


def encode(texts: Sequence[str]) -> "Vectors":
    """MiniLM on onnxruntime, which is loaded only if a classifier asks for it."""
    from nfr.errors import UnavailableError
    from pathocl_emf.retrieval.encoder import load_encoder

    try:
        return load_encoder()(texts)
    except PathOCLError as error:
        raise UnavailableError(str(error)) from error


@contextmanager
def reporting_errors() -> Iterator[None]:
    """Report an error of the `nfr` package as the command line reports its own."""
    from nfr import NfrError

    try:
        yield
    except NfrError as error:
        raise PathOCLError(str(error)) from error
