"""The leaves of the chart: function words, names in the model, numbers and strings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pathocl_emf.engines.offline.english.chart import Item
from pathocl_emf.engines.offline.english.function_words import (
    CHOOSY_VERBS,
    FILLERS,
    FUNCTION_PHRASES,
    GRAMMATICAL,
    LIGHT_VERBS,
    LONGEST_PHRASE,
)
from pathocl_emf.engines.offline.english.syntax import Text
from pathocl_emf.engines.offline.english.tokens import Token, lemma_of
from pathocl_emf.engines.offline.lexicon.grounding import Lexicon, Word
from pathocl_emf.engines.offline.lexicon.senses import Name, Sense
from pathocl_emf.engines.offline.lexicon.thesaurus import COMPARATIVES, PHRASAL, SCALES, UNITS
from pathocl_emf.english import identifier_words, singular
from pathocl_emf.model.elements import Association, Class, Operation, Property

_PLAIN = (
    LIGHT_VERBS
    | UNITS
    | set(PHRASAL.values())
    | {phrase[0] for phrase in (*FUNCTION_PHRASES, *FILLERS) if len(phrase) == 1}
)
_PARTS_OF_PHRASES = {word for phrase in FUNCTION_PHRASES for word in phrase}
_COMPARING = {p for p, uses in FUNCTION_PHRASES.items() if any(c in ("RELATION", "RELATES") for c, _ in uses)}
_RATES = frozenset({"annual", "yearly", "monthly", "weekly", "daily", "hourly"})
_SELECTIVE = frozenset(
    {"available", "valid", "remaining", "planned", "scheduled", "selected", "chosen", "requested", "official"}
)
_LONGEST_NAME = 5
_MOST_SKIPPED = 1.5
# A sense dearer than this is too far from the words to be worth trying.
_DEAREST_SENSE = 2.3
# Where no reading is found, a word with only dearer senses than this is what the model lacks.
_LOOSEST_KNOWN = 1.25
_CLOSE = 0.4


class Leaves:
    """What each stretch of one sentence can be."""

    def __init__(self, tokens: Sequence[Token], lexicon: Lexicon) -> None:
        self._tokens = tokens
        self._lexicon = lexicon
        self._words = [_words(token) for token in tokens]
        self._phrasal = {
            (start, end): Word(PHRASAL[phrase], lemma_of(PHRASAL[phrase]))
            for start in range(len(tokens))
            for end, phrase in self._phrases(start)
            if phrase in PHRASAL
        }
        every = (word for words in (*self._words, self._phrasal.values()) for word in words)
        content = (word for word in every if word.text not in GRAMMATICAL and not word.text[0].isdigit())
        self._alike = lexicon.likenesses(dict.fromkeys(content), _PLAIN)
        self.names = {span: name for span in self._spans() if (name := self._name(*span))}
        self._skips = [self._skips_from(start) for start in range(len(tokens))] + [{len(tokens): 0.0}]

    def items(self) -> list[list[Item]]:
        """The leaves by the position where they begin. Each may begin with words that it leaves out."""
        plain = [list(self._items_at(start)) for start in range(len(self._tokens))] + [[]]
        return [
            [item._replace(cost=item.cost + cost) for to, cost in skips.items() for item in plain[to]]
            for skips in self._skips[:-1]
        ]

    def cost_of_rest(self, position: int) -> float | None:
        """What it costs to leave out everything from a position on, if that can be done."""
        return self._skips[position].get(len(self._tokens))

    def unknown_words(self, literals: set[str]) -> tuple[str, ...]:
        """The words that neither English grammar nor the model accounts for."""
        known = self._named_within(_LOOSEST_KNOWN)
        for start in range(len(self._tokens)):
            for end, phrase in self._phrases(start):
                if phrase in FUNCTION_PHRASES or (phrase in FILLERS and not self._restricts(start, end)):
                    known.update(range(start, end))
        plain = GRAMMATICAL | LIGHT_VERBS | UNITS | literals
        strange = (
            t
            for place, t in enumerate(self._tokens)
            if place not in known and t.kind == "word" and not t.quantity
        )
        return tuple(dict.fromkeys(t.text for t in strange if not {t.word, t.lemma} & plain))

    def model_words(self) -> set[str]:
        """The words that are the model's own, or nearly so."""
        return {self._tokens[place].word for place in self._named_within(_CLOSE)}

    def is_plain(self, span: tuple[int, int]) -> bool:
        """Whether words have a meaning in the grammar too, as "number", "days" and "total" have."""
        tokens = self._tokens[span[0] : span[1]]
        return all(
            token.quantity or {token.word, token.lemma} & (_PLAIN | _PARTS_OF_PHRASES) for token in tokens
        )

    def _named_within(self, cost: float) -> set[int]:
        close = (span for span, name in self.names.items() if name.senses and name.senses[0].cost <= cost)
        return {place for span in close for place in range(*span)}

    def _spans(self) -> Iterator[tuple[int, int]]:
        for start in range(len(self._tokens)):
            for end in range(start + 1, min(start + _LONGEST_NAME, len(self._tokens)) + 1):
                if not self._words[end - 1]:
                    break
                if any(token.word not in GRAMMATICAL for token in self._tokens[start:end]):
                    yield start, end

    def _name(self, start: int, end: int) -> Name | None:
        tokens = self._tokens[start:end]
        words = [word for place in range(start, end) for word in self._words[place]]
        senses = tuple(s for s in self._lexicon.senses(words, self._alike) if s.cost <= _DEAREST_SENSE)
        if (meant := self._phrasal.get((start, end))) and (
            others := [s for s in self._lexicon.senses([meant], self._alike) if s.cost <= 1.25]
        ):
            senses = tuple(sorted((*senses, *others), key=lambda sense: sense.cost))
            participle = meant.text.endswith(("ed", "ing", "paid", "active"))
            return Name(meant.text, (meant.lemma,), senses, participle=participle, verbal=True)
        if tokens[-1].called:
            senses = tuple(sense for sense in senses if isinstance(sense.element, Operation))
        if len(tokens) > 1 and not senses:
            return None
        return Name(
            " ".join(token.text for token in tokens),
            tuple(word.lemma for word in words),
            senses,
            plural=singular(words[-1].text) != words[-1].text,
            participle=tokens[0].tag in ("VBN", "VBD") or tokens[0].word.endswith("ed"),
            verbal=tokens[0].tag.startswith("VB")
            or (start > 0 and self._tokens[start - 1].tag in ("MD", "TO")),
        )

    def _phrases(self, start: int) -> Iterator[tuple[int, tuple[str, ...]]]:
        words = tuple(token.word for token in self._tokens[start : start + LONGEST_PHRASE])
        return ((start + length, words[:length]) for length in range(1, len(words) + 1))

    def _skips_from(self, start: int) -> dict[int, float]:
        """The positions that can be reached by leaving words out."""
        reached = {start: 0.0}
        for position in range(start, len(self._tokens)):
            if position in reached:
                for end, cost in self._skippable(position):
                    if (total := reached[position] + cost) <= reached.get(end, _MOST_SKIPPED):
                        reached[end] = total
        return reached

    def _skippable(self, start: int) -> Iterator[tuple[int, float]]:
        tokens = self._tokens
        for end, phrase in self._phrases(start):
            # "out of" reverses what follows it.
            reversing = [token.word for token in tokens[start : start + 2]] == ["out", "of"]
            if phrase in FILLERS and not reversing and not self._restricts(start, end):
                name = self.names.get((start, end))
                near = 0.8 if (start, end) in self._phrasal else 0.3
                named = name is not None and any(sense.cost < near for sense in name.senses)
                yield end, FILLERS[phrase] + 0.7 * named
        if tokens[start].word in ("(", ")"):
            yield start + 1, 0.02
        if tokens[start].aside and not (start and tokens[start - 1].aside):
            end = next((n for n in range(start, len(tokens)) if not tokens[n].aside), len(tokens))
            if not any(token.kind == "number" or token.word in _LOGICAL for token in tokens[start:end]):
                yield end, 0.4

    def _restricts(self, start: int, end: int) -> bool:
        """Whether a filler picks out some objects or sets a rate: "new members", "five visits weekly"."""
        word = self._tokens[start].word
        # "cannot all" denies the whole, and not each.
        if word in ("all", "each") and start and self._tokens[start - 1].word in ("not", "never"):
            return True
        following = [name for (at, _), name in self.names.items() if at == end and name.senses]
        objects = [name for name in following if _names_objects(name)]
        if word in _RATES:
            return bool(objects) or not following
        if word == "new":
            # What an operation is given or makes is new to it.
            senses = (sense for name in self.names.values() for sense in name.senses)
            return bool(objects) and not any(isinstance(s.element, Operation) and s.cost < 1 for s in senses)
        return (word == "first" and bool(objects)) or (word in _SELECTIVE and any(n.plural for n in objects))

    def _items_at(self, start: int) -> Iterator[Item]:
        token = self._tokens[start]
        yield Item(token.word, start + 1, 0, token.word)
        for end, phrase in self._phrases(start):
            # The "one" of "only one book" counts; it is not "somebody".
            limited = start > 0 and self._tokens[start - 1].word in ("only", "just")
            if phrase == ("one",) and limited and (end, end + 1) in self.names:
                continue
            # "A room is ..." speaks of all rooms, and "Some room is ..." does not.
            if phrase in (("some",), ("some", "of", "the")) and not start:
                yield Item("DET", end, 0, "one of")
                continue
            # "A single dose is ..." speaks of each dose by itself.
            if phrase == ("a", "single") and not start and 1 not in self._named_within(_CLOSE):
                yield Item("DET", end, 0, "every")
                continue
            for category, value in FUNCTION_PHRASES.get(phrase, ()):
                yield Item(category, end, 0, Name(value, (value,)) if category == "VERB" else value)
        if token.word in self._lexicon.whole:
            yield Item("WHOLE", start + 1, 0, token.word)
        if token.kind == "number":
            yield Item("NUMBER", start + 1, 0, token.number)
        if token.kind == "text":
            yield Item("TEXT", start + 1, 0, Text(token.text))
        yield from self._unquoted_texts(start)
        for end in range(start + 1, start + _LONGEST_NAME + 1):
            if name := self.names.get((start, end)):
                yield from self._name_items(name, start, end)

    def _unquoted_texts(self, start: int) -> Iterator[Item]:
        token = self._tokens[start]
        if token.kind != "word" or (token.word in GRAMMATICAL and len(token.text) > 1) or not start:
            return
        end = start
        while end < len(self._tokens) and self._tokens[end].text[:1].isupper():
            end += 1
        if end > start:
            yield Item("TEXT", end, 0.6, Text(" ".join(t.text for t in self._tokens[start:end])))
        elif (token.word,) not in FUNCTION_PHRASES:
            labelled = (
                self._tokens[start - 1].word in ("name", "named", "called", "titled")
                and token.tag[:2] != "VB"
            )
            yield Item("TEXT", start + 1, 0.5 if labelled else 1.0, Text(token.text, evident=labelled))

    def _name_items(self, name: Name, start: int, end: int) -> Iterator[Item]:
        first, last = self._tokens[start], self._tokens[end - 1]
        things = tuple(sense for sense in name.senses if not isinstance(sense.element, Association))
        verbal = name.verbal
        # "banned from X" denies a link with X, which no loose sense of the word does.
        denying = last.lemma in CHOOSY_VERBS and [t.word for t in self._tokens[end : end + 1]] == ["from"]
        if (denying and not any(sense.cost <= _CLOSE for sense in name.senses)) or (
            first.word in _RATES and not name.senses
        ):
            return
        if things:
            noun = replace(name, senses=things, floor=things[0].cost)
            yield Item("NAME", end, _unavoidable(noun.floor) + 0.4 * (last.tag in ("VB", "VBZ", "VBP")), noun)
        if operations := _only_operations(name.senses):
            yield Item(
                "OPERATION",
                end,
                operations[0].cost,
                replace(name, senses=operations, floor=operations[0].cost),
            )
        if things and end > start + 1 and first.word in GRAMMATICAL | {"out"}:
            yield Item("IDIOM", end, _unavoidable(noun.floor), noun)
        if first.kind != "word" or (first.word in GRAMMATICAL and (start, end) not in self._phrasal):
            return
        if not things and first.tag.startswith("NN") and singular(first.word) not in _PLAIN:
            yield Item("STRANGER", end, 0, name)
        name = replace(name, floor=min(0.5, 0.5 * name.senses[0].cost)) if name.senses else name
        # "is limited to" and "exceeds" mean something of their own.
        logical = 0.3 * (not name.senses and any(p in _COMPARING for _, p in self._phrases(start)))
        if verbal or name.participle or (end == start + 1 and first.tag.startswith(("NN", "JJ"))):
            yield Item("VERB", end, logical + (0 if verbal or name.participle else 0.7), name)
        if name.participle or name.text.split()[0].endswith("ing"):
            yield Item("PARTICIPLE", end, logical, name)
        if end == start + 1:
            yield from _word_items(name, first, end)


_LOGICAL = frozenset({"not", "no", "unless", "except", "only", "if", "excluding", "when", "but", "never"})


def _word_items(name: Name, token: Token, end: int) -> Iterator[Item]:
    if singular(token.word) in UNITS or token.quantity:
        yield Item("UNIT", end, 0, name)
    if token.word in COMPARATIVES:
        yield Item("COMPARATIVE", end, 0, (SCALES[COMPARATIVES[token.word]], name))
    if token.word in SCALES or (name.senses and token.tag == "JJ"):
        yield Item("DEGREE", end, 0, (SCALES.get(token.word, ">"), name))
    if token.word in ("worth", "aged", "due") or (token.tag == "JJ" and not name.senses):
        # As in "responsible for": with a preposition an adjective relates two things, like a verb.
        yield Item("PARTICIPLE", end, 0.3, name)


def _names_objects(name: Name) -> bool:
    element = name.senses[0].element
    return isinstance(element, Class) or (isinstance(element, Property) and element.target is not None)


def _unavoidable(cost: float) -> float:
    """What a word costs in its best sense. A sentence full of synonyms is no less sound for that."""
    return cost - 0.55 * min(cost, 0.9)


def _only_operations(senses: tuple[Sense, ...]) -> tuple[Sense, ...]:
    return tuple(sense for sense in senses if isinstance(sense.element, Operation))


def _words(token: Token) -> tuple[Word, ...]:
    """A token's words: several for an identifier or a quoted string, none for a mark."""
    if token.kind == "mark":
        return ()
    words = identifier_words(token.text)
    if token.kind == "number" or token.word in GRAMMATICAL or len(words) == 1:
        text = token.text.lower()
        return (Word(text, COMPARATIVES.get(text) or (token.lemma if token.kind == "word" else text)),)
    return tuple(Word(word, singular(word)) for word in words)
