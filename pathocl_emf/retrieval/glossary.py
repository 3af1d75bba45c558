"""A project's own words for the parts of its model, and the file that keeps them.

    version = 1

    [words]
    cabinet = "Rack"
    "power strip" = "Rack.pdus"
    grown-up = "person aged 18 or over"

A meaning is a model element (`Class`, `Class.member`, `Enum::literal`) or any paraphrase. Each entry is one
line, and a new one goes in at its alphabetical place, so that two people's additions seldom conflict.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pathocl_emf.english import QUOTATION
from pathocl_emf.errors import InputError, PathOCLError
from pathocl_emf.source import Span, read_source
from pathocl_emf.storage import write_atomically

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

GLOSSARY_FILE = "glossary.toml"
_VERSION = 1
_QUALIFIED_NAME = re.compile(r"[^\W\d]\w*(?:(?:\.|::)[^\W\d]\w*)+(?:\(\))?")


class Replacement(NamedTuple):
    original: Span
    rewritten: Span


@dataclass(frozen=True, kw_only=True)
class Rewriting:
    """A sentence with the glossary's phrases replaced by what they mean."""

    text: str
    replacements: tuple[Replacement, ...] = ()

    def origin(self, span: Span) -> Span:
        """Where a part of `text` stands in the sentence as the user wrote it."""
        start, end = span
        for original, rewritten in self.replacements:
            if span.start >= rewritten.end:
                start = span.start - rewritten.end + original.end
            elif span.start >= rewritten.start:
                start = original.start
            if span.end > rewritten.start:
                end = max(span.end - rewritten.end, 0) + original.end
        return Span(start, end)


def rewrite(sentence: str, glossary: Mapping[str, str]) -> Rewriting:
    """Put the model's words in place of the user's. Longer phrases win, and quoted text is left alone."""
    entries = sorted(entries_in(sentence, glossary).items(), key=lambda entry: -len(entry[0]))
    if not entries:
        return Rewriting(text=sentence)
    phrases = "|".join(f"({_pattern(phrase)})" for phrase, _ in entries)
    text, done, replacements = "", 0, []
    for found in re.finditer(f"{QUOTATION}|{phrases}", sentence, re.IGNORECASE):
        if found.lastindex:
            wording = _wording(entries[found.lastindex - 1][1])
            text += sentence[done : found.start()]
            replacements.append(Replacement(Span(*found.span()), Span(len(text), len(text) + len(wording))))
            text, done = text + wording, found.end()
    return Rewriting(text=text + sentence[done:], replacements=tuple(replacements))


def entries_in(sentence: str, glossary: Mapping[str, str]) -> dict[str, str]:
    """The entries whose phrases a sentence uses, which is all that a prompt needs to show."""
    return {
        phrase: meaning
        for phrase, meaning in glossary.items()
        if phrase.strip() and re.search(_pattern(phrase), sentence, re.IGNORECASE)
    }


def read_glossary(path: str | Path) -> dict[str, str]:
    """The phrases of a glossary file with their meanings. A file that does not exist yet has none."""
    return dict(_document(Path(path)).unwrap()["words"])


def add_to_glossary(path: str | Path, phrase: str, meaning: str) -> None:
    """Add or change one entry. Comments and the other entries stay as they are."""
    phrase, meaning = " ".join(phrase.split()), " ".join(meaning.split())
    if not phrase or not meaning:
        raise PathOCLError("a glossary entry needs both a phrase and its meaning")
    import tomlkit

    document = _document(Path(path))
    words = document.item("words")
    assert isinstance(words, tomlkit.items.AbstractTable)
    phrase = next((known for known in words if known.casefold() == phrase.casefold()), phrase)
    earlier = [known for known in words if known.casefold() < phrase.casefold()]
    if phrase in words or len(earlier) == len(words) or not isinstance(words, tomlkit.items.Table):
        words[phrase] = meaning
    else:
        # tomlkit only appends, so the table is filled again around the new line.
        table = tomlkit.table()
        for key, item in words.value.body:
            if key is not None and phrase not in table and key.key not in earlier:
                table.add(phrase, meaning)
            table.append(key, item)
        document["words"] = table
    write_atomically(path, tomlkit.dumps(document))


def _document(path: Path) -> TOMLDocument:
    import tomlkit

    text = read_source(path).text if path.exists() else ""
    try:
        document = tomlkit.parse(text if text.strip() else f"version = {_VERSION}\n\n[words]\n")
    except tomlkit.exceptions.TOMLKitError as error:
        raise InputError(path, f"is not a glossary in TOML: {error}") from error
    if (version := document.get("version")) != _VERSION:
        newer = isinstance(version, int) and version > _VERSION
        cause = "was written by a later PathOCL" if newer else f"must start with `version = {_VERSION}`"
        raise InputError(path, cause)
    if stray := [key for key in document if key not in ("version", "words")]:
        raise InputError(path, f"'{stray[0]}' must stand under `[words]`")
    words = document.setdefault("words", tomlkit.table())
    if not isinstance(words, Mapping):
        raise InputError(path, "`words` must be a table: `[words]`")
    for phrase, meaning in words.items():
        if not (phrase.strip() and isinstance(meaning, str) and meaning.strip()):
            raise InputError(path, f"the meaning of '{phrase}' must be a text in quotes")
    return document


def _pattern(phrase: str) -> str:
    """A phrase with any spacing, and its regular plural."""
    spelt = r"[\s-]+".join(map(re.escape, phrase.replace("-", " ").split()))
    plural = spelt[:-1] + "(?:ys?|ies)" if spelt.endswith("y") else spelt + "(?:e?s)?"
    return rf"(?<!\w){plural}(?!\w)"


def _wording(meaning: str) -> str:
    """An element stands in a sentence by its own name: `Rack.pdus` is "pdus"."""
    if _QUALIFIED_NAME.fullmatch(meaning):
        return re.split(r"\.|::", meaning.removesuffix("()"))[-1]
    return meaning
