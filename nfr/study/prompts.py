"""Templates and label words as token ids."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from nfr.errors import NfrError
from nfr.study.templates import MASK, SEPARATOR, SOFT, START, TEXT, Template


@dataclass(frozen=True, slots=True)
class Prompt:
    """One requirement inside a template."""

    ids: tuple[int, ...]
    mask: int
    soft: tuple[int, ...]
    """The positions whose embeddings are replaced by the learnable ones."""


def fill(template: Template, text: str, tokenizer: Any, max_tokens: int) -> Prompt:
    """Put a requirement into the template. Markers inside the requirement stay plain text."""
    special = {
        START: tokenizer.cls_token_id,
        SEPARATOR: tokenizer.sep_token_id,
        MASK: tokenizer.mask_token_id,
        SOFT: tokenizer.mask_token_id,
    }
    ids: list[int] = []
    mask, soft = 0, []
    for part in template.parts:
        if part == MASK:
            mask = len(ids)
        elif part == SOFT:
            soft.append(len(ids))
        if part in special:
            ids.append(special[part])
        elif part == TEXT:
            ids += _pieces(text, tokenizer)[:max_tokens]
        else:
            ids += _pieces(part, tokenizer)
    return Prompt(tuple(ids), mask, tuple(soft))


def label_pieces(words: Mapping[str, Sequence[str]], tokenizer: Any) -> list[list[list[int]]]:
    """For each label, for each of its words, the word's token ids."""
    owners: dict[tuple[int, ...], str] = {}
    pieces = []
    for label, own_words in words.items():
        # The space makes byte-level tokenizers give the form found inside a sentence.
        encoded = [_pieces(" " + word, tokenizer) for word in own_words]
        for word, ids in zip(own_words, encoded, strict=True):
            if not ids or tokenizer.unk_token_id in ids:
                raise NfrError(f"the model's vocabulary cannot spell the label word {word!r}")
            if (owner := owners.setdefault(tuple(ids), label)) != label:
                raise NfrError(f"{owner!r} and {label!r} have the same label word {word!r}")
        pieces.append(encoded)
    return pieces


def _pieces(text: str, tokenizer: Any) -> list[int]:
    return list(tokenizer(text, add_special_tokens=False, split_special_tokens=True)["input_ids"])
