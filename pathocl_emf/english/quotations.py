"""Text in quotation marks, which a rule gives as it stands."""

import re
from collections.abc import Iterator

# A pattern without groups or blanks, so that it can be a part of any other. An apostrophe opens nothing.
# The first part also takes a straight mark with a curly one, as editors leave them.
QUOTATION = (
    r"(?<!\w)(?:['‘`][^'’`]*['’`]|'[^']*'|‘[^’]*’)(?!\w)"
    r"""|"[^"]*"|[“„][^”“]*[”“]|«[^»]*»|`[^`]*`"""
)


def quotations(sentence: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each text, and its place with the marks. French sets blanks inside its marks."""
    for found in re.finditer(QUOTATION, sentence):
        text = found[0][1:-1]
        yield text.strip() if found[0].startswith("«") else text, found.span()
