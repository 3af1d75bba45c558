"""The part of a model that matters to one sentence, with what speaks for each link, as arrays."""

from __future__ import annotations

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pathocl_emf.engines.offline.ranking.catalogue import TRAITS, Catalogue, traits_vector
from pathocl_emf.engines.offline.ranking.words import WORD_TRAITS, Text, Words, overlap
from pathocl_emf.english import Number, convert, singular
from pathocl_emf.retrieval.encoder import MiniLM, Vectors, unit
from pathocl_emf.retrieval.linker import Indices, Kind, Likeness

LINK_FEATURES = 33
# How a target lies from the type of another: it is a member, a class that its objects may have, a member of
# such a class, or one of these after one or two more steps.
HOLDS, CALLED, BELOW, SECOND, THIRD = REACHES = range(1, 6)
_MOST_ENTRIES = 110
_BEST_NAMED = 12
_LONGEST_NAME = 8
# The features that are also given as the gap to the best entry for the word, and to the best word.
_BY_ENTRY, _BY_WORD = [2, 4, 6, 7, 8, 9], [7, 8]
_ARTICLES = frozenset({"a", "an", "the"})


class Inputs(NamedTuple):
    """What the network reads. Its targets are the entries in view, and then the sentence's constants."""

    # For each word: its vector in the sentence beside its vector alone, and its traits.
    vectors: Vectors
    word_traits: Vectors
    # For each word and target.
    links: Vectors
    # For each target: the vector of its name, and its traits.
    names: Vectors
    traits: Vectors
    # For two targets: one of `REACHES`, or 0.
    reach: NDArray[np.int8]


class Evidence:
    """A sentence of at least one word beside every entry of a model."""

    def __init__(self, catalogue: Catalogue, words: Words, encoder: MiniLM | None = None) -> None:
        self.catalogue, self.words = catalogue, words
        initials = "".join(word.text[0] for word in words.words)
        self.likeness = Likeness(catalogue.linker, words.spaced, words.terms, initials, encoder)
        self.association = catalogue.linker.association(words.terms)

    def rows_in_view(self, context: str | None, required: Collection[int] = ()) -> Indices:
        """All entries of a small model. Of a large one, those that are named or lead to what is named."""
        catalogue = self.catalogue
        if len(catalogue.entries) <= _MOST_ENTRIES:
            return np.arange(len(catalogue.entries))
        like, names = self.likeness, catalogue.linker.name_of
        own = (0.4 * like.meant + 0.3 * like.spelt + 0.3 * like.used.max(axis=0))[names]
        own += 0.3 * np.minimum(self.verbatim.max(axis=0), 1) + 0.1 * like.described.max(axis=0)
        is_class = catalogue.kinds == Kind.CLASS
        classes = np.flatnonzero(is_class)
        starts = [catalogue.place[context]] if context else classes[np.argsort(-own[classes])[:4]].tolist()
        if any(isinstance(c, Text) and (c.quoted or c.qualified) for c in self.words.constants):
            own += 0.2 * catalogue.traits[:, TRAITS.index("takes_text")]
        # How much a reference promises: by its own name, by its class's, or by the best member beyond it.
        beyond = np.where(catalogue.holds | catalogue.below, own, 0).max(axis=1)[catalogue.target]
        named = np.append(own, 0)[catalogue.target_class]
        promise = np.where(is_class, own, np.maximum(own, 0.35 * named + 0.25 * beyond + 0.3 * own))
        closeness = np.where(is_class, 0.25, 0.2 * np.append(own, 0)[catalogue.owner])
        frontier = np.array(starts)
        for bonus in (0.5, 0.3, 0.2):
            reached = catalogue.holds[catalogue.target[frontier]].any(axis=0)
            kinds = catalogue.called[catalogue.target[frontier]].any(axis=0)
            fresh = np.flatnonzero((reached | kinds) & (closeness < bonus))
            closeness[fresh] = bonus - 0.1 * is_class[fresh]
            frontier = fresh[np.argsort(-promise[fresh])[:10]]
        priority = promise + closeness - 0.1 * (catalogue.kinds == Kind.OPERATION)
        priority[catalogue.kinds == Kind.PARAMETER] -= 0.2
        # What is named best is of no use without the class that has it, which a rule may have to cast to.
        best = np.argsort(-np.where(is_class, 0, promise))[:_BEST_NAMED]
        best = best[catalogue.owner[best] >= 0]
        np.maximum.at(priority, catalogue.owner[best], priority[best])
        priority[[*starts, *required]] = np.inf
        return np.sort(np.argsort(-priority, kind="stable")[:_MOST_ENTRIES])

    def inputs(self, rows: Indices) -> Inputs:
        catalogue, words, like = self.catalogue, self.words, self.likeness
        count = len(rows) + len(words.constants)
        links = np.zeros((len(words.words), count, LINK_FEATURES), np.float32)
        links[:, : len(rows)] = self._links(rows)
        for column, constant in enumerate(words.constants, len(rows)):
            within = np.array([overlap(word.span, constant.span) for word in words.words])
            links[:, column, -len(_BY_ENTRY) - len(_BY_WORD) - 1 : -1] = -1.0 * ~within[:, None]
            links[:, column, :10] = links[:, column, -1:] = within[:, None]
        names = np.zeros((count, like.whole.size), np.float32)
        names[: len(rows)] = catalogue.linker.name_vectors[catalogue.linker.name_of[rows]]
        traits = np.zeros((count, len(TRAITS)), np.float32)
        traits[: len(rows)] = catalogue.traits[rows]
        for row, constant in enumerate(words.constants, len(rows)):
            traits[row] = traits_vector(_traits(constant))
        reach = np.zeros((count, count), np.int8)
        reach[: len(rows), : len(rows)] = self._reach(rows)
        word_traits = [[trait in word.traits for trait in WORD_TRAITS] for word in words.words]
        vectors = np.hstack([like.inner_vectors, like.term_vectors])
        return Inputs(vectors, np.array(word_traits, np.float32), links, names, traits, reach)

    @cached_property
    def verbatim(self) -> Vectors:
        """For each word and entry: the length of the name, if the word is in a run that spells it out."""
        words = [word.text for word in self.words.words]
        found = np.zeros((len(words), len(self.catalogue.entries)), np.float32)
        for start, first in enumerate(self.words.words):
            if "upper" in first.traits:
                found[start, self.catalogue.acronyms.get(first.text, [])] = 0.8
            for end in range(start + 1, min(start + _LONGEST_NAME, len(words)) + 1):
                *head, last = words[start:end]
                if last in _ARTICLES:
                    continue
                for ending, exactness in ((f"{last}s", 0.8), (singular(last), 0.8), (last, 1)):
                    for name in ((*head, ending), ("is", *head, ending)):
                        if rows := self.catalogue.spellings.get(name):
                            found[start:end, rows] = end - start - 1 + exactness
        return found

    def _reach(self, rows: Indices) -> NDArray[np.intp]:
        catalogue = self.catalogue
        tables = (catalogue.holds, catalogue.called, catalogue.below)
        holds, called, below = (table[np.ix_(catalogue.target[rows], rows)] for table in tables)
        step = holds.astype(np.float32)
        second = (step + below) @ (step + called)
        return np.select([holds, called, below, second > 0, step @ second > 0], list(REACHES))

    def _links(self, rows: Indices) -> Vectors:
        catalogue, like = self.catalogue, self.likeness
        linker = catalogue.linker
        names = linker.name_of[rows]
        parts, shares = linker.name_words[names].T, linker.shares[names].T
        spelling, verbatim = like.spelling[:, parts], self.verbatim[:, rows]
        spelt = spelling.max(axis=1)
        pairs = unit(like.term_vectors[:-1] + like.term_vectors[1:]) @ linker.name_vectors[names].T
        phrase = like.name[:, names].copy()
        phrase[:-1], phrase[1:] = np.maximum(phrase[:-1], pairs), np.maximum(phrase[1:], pairs)
        target = catalogue.target_class[rows]
        owner = catalogue.owner[rows]
        is_member = catalogue.kinds[rows] != Kind.CLASS
        usual, loose, opposite = self.association[:, :, parts]
        # How much of a name the words round about say, in any way.
        said = np.maximum(like.spelling, 0.8 * self.association[0])
        said_near = like.nearby(said)[:, parts]
        columns = [
            spelt,
            spelling[:, -1],
            (like.spelling_near[:, parts] * shares).sum(axis=1) * (spelt > 0),
            np.minimum(verbatim, 1),
            np.minimum(verbatim, 4) / 2,
            like.spelt[names],
            like.meaning[:, parts].max(axis=1),
            like.name[:, names],
            like.used[:, names],
            like.distinct[:, names],
            phrase,
            (like.meaning_near[:, parts] * shares).sum(axis=1),
            like.synonymy[:, parts].any(axis=1),
            like.described[:, rows],
            like.topic[names],
            like.meant[linker.name_of[owner]] * (is_member & (owner >= 0)),
            like.name[:, linker.name_of[target]] * (is_member & (target >= 0)),
            np.minimum(self.verbatim[:, target], 2) / 2 * (is_member & (target >= 0)),
            like.spelling[:, linker.name_words[linker.name_of[target], -1]] * (is_member & (target >= 0)),
            self._same_dimension(rows),
            (usual & (spelling < 0.8)).any(axis=1),
            loose.any(axis=1),
            opposite.any(axis=1),
            (said_near * shares).sum(axis=1) * said[:, parts].max(axis=1),
        ]
        plain = np.stack(np.broadcast_arrays(*columns), axis=2).astype(np.float32)
        by_entry, by_word = plain[:, :, _BY_ENTRY], plain[:, :, _BY_WORD]
        gaps = (by_entry - by_entry.max(axis=1, keepdims=True), by_word - by_word.max(axis=0, keepdims=True))
        return np.concatenate([plain, *gaps, np.zeros_like(plain[:, :, :1])], axis=2)

    def _same_dimension(self, rows: Indices) -> Vectors:
        """For the words of a quantity: 1 at an attribute that its unit converts to, and -1 at others."""
        fits = np.zeros((len(self.words.words), len(rows)), np.float32)
        units = [self.catalogue.units[row] for row in rows]
        for number in self.words.constants:
            if isinstance(number, Number) and number.unit and number.unit.name:
                verdicts = {
                    other: -1 if convert(number.value, number.unit, other) is None else 1
                    for other in set(units)
                    if other and other.name
                }
                within = [overlap(word.span, number.span) for word in self.words.words]
                fits[within] = [verdicts.get(other, 0) if other else 0 for other in units]
        return fits


def _traits(constant: Number | Text) -> dict[str, bool]:
    if isinstance(constant, Text):
        lower = constant.value.islower() and constant.value.isalpha()
        return {"text": True, "quoted": constant.quoted, "qualified": constant.qualified, "lower": lower}
    return {
        "number": True,
        "real": constant.value.denominator > 1,
        "percent": constant.unit is not None and constant.unit.name == "percent",
        "multiple": constant.kind in ("multiple", "fraction"),
        "unit": constant.unit is not None,
        "zero": constant.value == 0,
        "one": constant.value == 1,
        "two": constant.value == 2,
        "large": constant.value >= 50,
        "ordinal": constant.kind == "ordinal",
    }
