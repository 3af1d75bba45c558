"""A sentence as the decoder sees it: words, with the numbers and strings that a rule may copy."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from pathocl_emf.engines.offline.english.function_words import GRAMMATICAL
from pathocl_emf.english import Number, expand, find_numbers, quotations, singular, written_words
from pathocl_emf.retrieval.linker import Term
from pathocl_emf.source import Span

WORD_TRAITS = "capital upper joined plural quoted qualified bracketed number unit".split()
_TOKEN = re.compile(
    r"n['’]t\b|['’](?:s|re|ve|ll|d)\b|can(?=not\b)|\w+?(?=n['’]t\b)|\w+|[<>=!]=|<>|[,.;:()<>=%+*/-]"
)
# Without quotes, a string stands out by capitals, digits or the marks between its parts.
_BARE_TEXT = re.compile(
    r"\b(?!i\.e\b|e\.g\b)\w+(?:(?:::|[./@_])\w+)+|(?<=[\w,:=] )[A-Z]\w*|\b[A-Z][A-Z\d]+\b"
)
# Or it is a last word, or one of a list, that something is said to be.
_PLAIN_TEXT = re.compile(
    r"(?:\b(?:be|is|are|equals?|to|n?or|not|either|type|kind|values?)|[=,:]) ([a-z]\w+)"
    r"(?=\s*$|[,.;)]| n?or | and | then )|\b([a-z]\w+)(?= or [a-z]\w+(?:\s*$|[,.;)]))"
)
_QUALIFIED = re.compile(r"\w+(?:::\w+)+")
_BRACKETED = re.compile(r"\([^()]+\)")
_CONTRACTED = {"n't": "not", "ca": "can", "wo": "will", "sha": "shall", "'re": "are", "'ve": "have"}
_PEOPLE = frozenset("anybody anyone everybody everyone nobody somebody someone whoever".split())
_MOST_BARE_TEXTS = 7


class Word(NamedTuple):
    # In lower case. A number in digits, but for 0, 1 and 2, is "#".
    text: str
    span: Span
    traits: frozenset[str]


class Text(NamedTuple):
    """A string that the sentence gives."""

    value: str
    span: Span
    quoted: bool

    @property
    def qualified(self) -> bool:
        return "::" in self.value


class Words(NamedTuple):
    sentence: str
    words: tuple[Word, ...]
    constants: tuple[Number | Text, ...]

    @property
    def spaced(self) -> str:
        """The sentence with the words of each identifier apart, which is how an encoder knows them."""
        cuts = [0, *(word.span.start for word in self.words if "joined" in word.traits), len(self.sentence)]
        return " ".join(self.sentence[start:end] for start, end in pairwise(cuts))

    @property
    def terms(self) -> list[Term]:
        """The words, with their places in `spaced`."""
        shifts = accumulate(int("joined" in word.traits) for word in self.words)
        return [
            Term(singular(text), _lemma(text), place, (span.start + shift, span.end + shift))
            for place, ((text, span, _), shift) in enumerate(zip(self.words, shifts, strict=True))
        ]


def read_words(sentence: str) -> Words:
    quoted = [Text(text, Span(*place), quoted=True) for text, place in quotations(sentence)]
    numbers = find_numbers(sentence)
    places = [found.span() for found in _BARE_TEXT.finditer(sentence)]
    plain = (found.span(found.lastindex or 0) for found in _PLAIN_TEXT.finditer(sentence))
    places += [(start, end) for start, end in plain if sentence[start:end] not in GRAMMATICAL]
    marked: list[Number | Text] = [*numbers, *quoted]
    bare = [
        Text(sentence[start:end], Span(start, end), quoted=False)
        for start, end in places
        if not any(overlap((start, end), other.span) for other in marked)
    ]
    # Those that look least like ordinary words come first.
    bare.sort(key=lambda text: text.value.isalpha() and not text.value.isupper())
    constants = (*marked, *bare[:_MOST_BARE_TEXTS])
    return Words(sentence, tuple(_words(sentence, numbers, quoted)), constants)


def overlap(first: tuple[int, int], second: tuple[int, int]) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def _words(sentence: str, numbers: Sequence[Number], quoted: Sequence[Text]) -> Iterator[Word]:
    done = 0
    stretches: dict[str, list[tuple[int, int]]] = {
        "quoted": [text.span for text in quoted],
        "qualified": [found.span() for found in _QUALIFIED.finditer(sentence)],
        "bracketed": [found.span() for found in _BRACKETED.finditer(sentence)],
    }
    for token in _TOKEN.finditer(sentence):
        if token.start() < done:
            continue
        number = next((n for n in numbers if overlap(token.span(), n.span)), None)
        traits = {name for name, spans in stretches.items() if any(overlap(token.span(), s) for s in spans)}
        if number and token.start() < number.unit_start:
            done = number.unit_start
            written = sentence[token.start() : done].lower()
            telling = written in ("0", "1", "2") or (written.isalpha() and (number.value <= 2))
            yield Word(written if telling else "#", Span(token.start(), done), frozenset({"number"}))
            continue
        if number:
            traits.add("unit")
        start = token.start()
        pieces = written_words(token[0]) if re.fullmatch(r"\w+", token[0]) else ()
        for place, piece in enumerate(pieces or (token[0],)):
            start = max(sentence.find(piece, start, token.end()), start)
            lower = piece.lower().replace("’", "'")
            shape = {
                "capital": piece[0].isupper() and start > 0,
                "upper": len(piece) > 1 and piece.isupper(),
                "joined": place > 0,
                "plural": singular(lower) != lower,
            }
            own = frozenset({*traits, *(name for name, holds in shape.items() if holds)})
            yield Word(_CONTRACTED.get(lower, lower), Span(start, start + len(piece)), own)
            start += len(piece)


def _lemma(word: str) -> str:
    if word in _PEOPLE:
        return "person"
    full = expand(word)
    return singular(full[0] if len(full) == 1 and word != "no" else word)
