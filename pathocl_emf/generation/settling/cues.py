"""How well a piece of OCL fits the words and numbers of a sentence."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from pathocl_emf.english import Measure, find_numbers, identifier_words, quotations, stem, value_for
from pathocl_emf.model.class_model import ClassModel

_NAME = re.compile(r"(?:\.|::|Of\(|Kind\()(\w+)(?!\w*::)")
_CLASS = re.compile(r"(?:context |\b(?=\w+\.allInstances))(\w+)")
_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?(?:e[-+]?\d+)?")
_STRING = re.compile(r"'(?:\\.|[^'\\])*'")
_EMPTY_WORDS = frozenset("a an the of is has on at by to in for number no nr".split())
_SHORTEST_PREFIX = 4

# What each of these adds to the logarithm of a rule's weight.
_WORD_COVERED = 0.8
_NAME_UNSAID = -0.9
_NUMBER_USED = 1.5
_NUMBER_INVENTED = -1.0


class Cues:
    """`proposals` are an engine's candidates with their probabilities: the names in them count as said."""

    def __init__(self, model: ClassModel, sentence: str, proposals: Iterable[tuple[str, float]] = ()) -> None:
        self._stems = _stems(re.findall(r"[^\W\d]\w*", sentence))
        self._numbers = find_numbers(sentence)
        self.strings = list(dict.fromkeys(text for text, _ in quotations(sentence) if 0 < len(text) <= 60))
        self._names = {
            *(member.name for found in model.classes.values() for member in found.members),
            *(literal for enum in model.enums.values() for literal in enum.literals),
            *model.classes,
        }
        self._support: defaultdict[str, float] = defaultdict(float)
        self._said = {float(number.value) for number in self._numbers}
        self._proposed: set[float] = set()
        for text, probability in proposals:
            for name in {*_NAME.findall(text), *_CLASS.findall(text)}:
                self._support[name] += probability
            self._proposed.update(map(float, _NUMBER.findall(_STRING.sub("", text))))
        self._matches: dict[str, tuple[frozenset[str], float]] = {}

    def relevance(self, name: str) -> float:
        """From 0 to 1, how surely the sentence speaks of a class, a member or a literal."""
        return self._match(name)[1]

    def numbers(self, measure: str = "") -> list[int | float]:
        """The sentence's numbers, also in the unit of an attribute, and those that the engine proposed."""
        converted = (value_for(number, Measure(name=measure)) for number in self._numbers if measure)
        values = {*self._said, *self._proposed, *(float(value) for value in converted if value is not None)}
        return [int(value) if value.is_integer() else value for value in sorted(values)]

    def fit(self, text: str) -> float:
        """Higher where the text uses more of the sentence, and less that the sentence does not have."""
        text = _STRING.sub("", text)
        matches = [self._match(name) for name in sorted(self._names.intersection(_NAME.findall(text)))]
        classes = (self._match(name)[0] for name in _CLASS.findall(text))
        covered = frozenset[str]().union(*(stems for stems, _ in matches), *classes)
        numbers = set(map(float, _NUMBER.findall(text)))
        return (
            _WORD_COVERED * len(covered)
            + _NAME_UNSAID * sum(1 - relevance for _, relevance in matches)
            + _NUMBER_USED * len(numbers & self._said - {1})
            + _NUMBER_INVENTED * len(numbers - self._said - self._proposed - {0, 1})
        )

    def _match(self, name: str) -> tuple[frozenset[str], float]:
        if (known := self._matches.get(name)) is None:
            own = _stems([name]) or {name.lower()}
            found = [{said for said in self._stems if _alike(said, word)} for word in own]
            share = sum(map(bool, found)) / len(own)
            relevance = max(share**0.5, min(self._support[name], 1) ** 0.3)
            known = self._matches[name] = frozenset[str]().union(*found), relevance
        return known


def _stems(identifiers: Iterable[str]) -> set[str]:
    return {stem(word) for each in identifiers for word in identifier_words(each) if word not in _EMPTY_WORDS}


def _alike(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    return short == long or (len(short) >= _SHORTEST_PREFIX and long.startswith(short))
