"""Text in quotation marks, which a rule gives as it stands."""

import re
from collections.abc import Iterator

# A pattern without groups or blanks, so that it can be a part of any other. An apostrophe opens nothing.
QUOTATION = r"""(?<!\w)(?:'[^']*'|‘[^’]*’)(?!\w)|"[^"]*"|[“„][^”“]*[”“]|«[^»]*»|`[^`]*`"""


def quotations(sentence: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each text, and its place with the marks. French sets blanks inside its marks."""
    for found in re.finditer(QUOTATION, sentence):
        text = found[0][1:-1]
        yield text.strip() if found[0].startswith("«") else text, found.span()
