"""The closed classes of English: the words that carry a rule's logic, and those that carry nothing."""

from __future__ import annotations

import tomllib
from collections import defaultdict
from importlib.resources import files
from typing import Any


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text(encoding="utf-8"))


def _index(prepositions: list[str]) -> dict[tuple[str, ...], list[tuple[str, str]]]:
    found: dict[tuple[str, ...], list[tuple[str, str]]] = defaultdict(list)
    for word in prepositions:
        found[word,].append(("PREP", word))
    for category, values in _read("function_words.toml").items():
        for value, phrases in values.items():
            for phrase in phrases:
                found[tuple(phrase.split())].append((category, value))
    return dict(found)


_PLAIN = _read("plain_words.toml")

# The words of each phrase, with every category and value that it can have.
FUNCTION_PHRASES = _index(_PLAIN["prepositions"])
FILLERS = {tuple(text.split()): float(cost) for cost, texts in _PLAIN["fillers"].items() for text in texts}
LONGEST_PHRASE = max(map(len, (*FUNCTION_PHRASES, *FILLERS)))
GRAMMATICAL: frozenset[str] = frozenset(_PLAIN["grammatical"])
LIGHT_VERBS: frozenset[str] = frozenset(_PLAIN["light_verbs"])
CHOOSY_VERBS: frozenset[str] = frozenset(_PLAIN["choosy_verbs"])
