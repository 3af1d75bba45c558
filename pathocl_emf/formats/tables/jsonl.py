"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pathocl_emf.errors import InputError
from pathocl_emf.source import Source, read_source

# Not strict, so that a tab typed inside a string is taken as a tab.
_DECODER = json.JSONDecoder(strict=False)


def read_jsonl(file: str | Path | Source) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with the number of its line. Blank lines are passed over."""
    source = file if isinstance(file, Source) else read_source(file)
    path = source.path
    # Only "\n" ends a line: U+2028 and the like may stand inside a string.
    for number, line in enumerate(source.text.split("\n"), 1):
        # Files that were joined end to end have byte order marks in the middle.
        if not (content := line.replace("\ufeff", " ", 1) if line[:1] == "\ufeff" else line).strip():
            continue
        try:
            value = _DECODER.decode(content)
        except json.JSONDecodeError as error:
            cause = f"is not JSON Lines, which has one whole object a line ({error.msg.removesuffix(' at')})"
            raise InputError(path, cause, number, error.colno) from error
        except (RecursionError, ValueError) as error:
            raise InputError(path, "holds JSON that is too deeply nested or too large", number) from error
        if not isinstance(value, dict):
            raise InputError(path, "each line must hold one JSON object, {...}", number)
        yield number, value
