"""Prompt templates, in the notation of the study."""

import re
from dataclasses import dataclass

from nfr.errors import NfrError

TEXT, MASK, SOFT, START, SEPARATOR = "{text}", "[M]", "[P]", "[CLS]", "[SEP]"
_MARKERS = re.compile(r"(\{text\}|\[(?:M|P|CLS|SEP)\])")

STUDY_TEMPLATES = {
    "P1": "[CLS] {text} [SEP] This requirement is related to [M]. [SEP]",
    "P2": "[CLS] Following text is [M] requirement. [SEP] {text} [SEP]",
    "P3": '[CLS] "{text}" is a requirement related to [M]. [SEP]',
    "P4": '[CLS] Given the following statement: "{text}" [SEP] '
    "Question: what type of requirement is it? [SEP] Answer: [M]",
    "P5": "[CLS] {text} [SEP] [P] [P] [M]. [SEP]",
    "P6": "[CLS] [P] [P] [M]. [SEP] {text} [SEP]",
    "P7": "[CLS] {text} [SEP] [P] [P] [P] [M]. [SEP]",
    "P8": "[CLS] [P] [P] [P] [M]. [SEP] {text} [SEP]",
    "P9": "[CLS] {text} [SEP] [P] [P] [P] [P] [M]. [SEP]",
    "P10": "[CLS] [P] [P] [P] [P] [M]. [SEP] {text} [SEP]",
}


@dataclass(frozen=True, slots=True)
class Template:
    """A pattern cut into markers and the written words between them."""

    name: str
    parts: tuple[str, ...]

    @property
    def soft_tokens(self) -> int:
        """How many learnable tokens the template has."""
        return self.parts.count(SOFT)


def parse_template(name_or_pattern: str) -> Template:
    """Read ``P1`` to ``P10``, or a pattern with one ``{text}``, one ``[M]`` and any ``[P]``."""
    name = name_or_pattern.strip()
    if name.upper() in STUDY_TEMPLATES:
        name = name.upper()
    pattern = STUDY_TEMPLATES.get(name, name).replace("[MASK]", MASK)
    if not pattern.startswith(START):
        pattern = START + pattern.removesuffix(SEPARATOR) + SEPARATOR
    parts = tuple(part.rstrip() for part in _MARKERS.split(pattern) if part.strip())
    for marker in (TEXT, MASK):
        if parts.count(marker) != 1:
            raise NfrError(
                f"template {name!r} must hold {marker} exactly once, as in "
                f"'{TEXT} This is about {MASK}.', or be one of P1 to P10"
            )
    return Template(name, parts)
