"""What speaks for a link between a term of the sentence and an element of the model."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from pathocl_emf.retrieval.encoder import Vectors, load_minilm, unit
from pathocl_emf.retrieval.focus.index import Index, Indices, Kind
from pathocl_emf.retrieval.focus.terms import Sentence, Term
from pathocl_emf.retrieval.synonyms import SYNONYMS
from pathocl_emf.retrieval.words import abbreviates, stem

_LINKS_PER_TERM = 100
_MAX_ACRONYM = 6
# Terms this many tokens apart can be words of one phrase.
_PHRASE_SPAN = 3


class Evidence(NamedTuple):
    """The links worth weighing, a row each, and the traits of each class for this sentence."""

    terms: Indices
    elements: Indices
    link_traits: NDArray[np.float32]
    class_traits: NDArray[np.float32]


def gather_evidence(index: Index, sentence: Sentence) -> Evidence:
    """Compare a sentence, which has at least one term, with every name of the model."""
    match = _Match(index, sentence)
    promise = match.promise()
    kept = min(_LINKS_PER_TERM, promise.shape[1])
    elements = np.argpartition(-promise, kept - 1, axis=1)[:, :kept].ravel()
    terms = np.repeat(np.arange(len(promise)), kept)
    return Evidence(terms, elements, match.link_traits(terms, elements), match.class_traits())


class _Match:
    """Likeness in spelling and in meaning. Matrices have a row for each term."""

    def __init__(self, index: Index, sentence: Sentence) -> None:
        self.index = index
        self.sentence = sentence
        terms = sentence.terms
        positions = np.array([term.position for term in terms])
        self.near = abs(positions[:, None] - positions) <= _PHRASE_SPAN
        pairs = [row for row in range(len(terms) - 1) if self.near[row, row + 1]]
        phrases = [f"{terms[row].word} {terms[row + 1].word}" for row in pairs]
        vectors = _embed(index, [*(term.word for term in terms), *phrases])
        used = load_minilm().in_context(sentence.text, [term.span for term in terms])
        self.term_vectors, self.used_vectors, self.whole = vectors[: len(terms)], used[:-1], used[-1]

        self.spelling = _spelling(index, sentence)
        self.meaning = np.maximum(self.term_vectors @ index.word_vectors.T, 0.9 * self.spelling)
        for row, term in zip(self.meaning, terms, strict=True):
            synonyms = {*SYNONYMS.get(term.word, ()), *SYNONYMS.get(term.lemma, ())}
            columns = [index.words[word] for word in synonyms if word in index.words]
            row[columns] = np.maximum(row[columns], 0.55 + 0.35 * row[columns])
        # The more of its nouns the model has, the less a sentence needs classes that it does not name.
        nouns = [
            spelt > 0.7 for term, spelt in zip(terms, self.spelling.max(axis=1), strict=True) if term.is_noun
        ]
        self.literal = (sum(nouns) + 0.5) / (len(nouns) + 1) * 2 - 1
        with_names = vectors @ index.name_vectors.T
        self.name, self.topic = with_names[: len(terms)], index.name_vectors @ self.whole
        self.used = self.used_vectors @ index.name_vectors.T
        self.distinct = (
            unit(self.term_vectors + self.used_vectors - 2 * index.centre) @ index.distinct_vectors.T
        )
        self.phrase = self.name.copy()
        for row, cosines in zip(pairs, with_names[len(terms) :], strict=True):
            self.phrase[row : row + 2] = np.maximum(self.phrase[row : row + 2], cosines)
        # For each name: how much of it the whole sentence says.
        self.spelt = (self.spelling.max(axis=0)[index.name_words] * index.shares).sum(axis=1)
        self.meant = (self.meaning.max(axis=0)[index.name_words] * index.shares).sum(axis=1)

        self.described = np.zeros((len(terms), len(index.elements)), np.float32)
        for row, term in enumerate(terms):
            if (found := index.described_by.get(stem(term.word))) is not None:
                self.described[row, found] = 1 - np.log(len(found)) / np.log(1 + len(index.elements))

    def promise(self) -> NDArray[np.float32]:
        """A rough score of every link, which only decides whether it is looked at."""
        index = self.index
        word = self.meaning[:, index.name_words.T].max(axis=1)
        by_name = word + 0.7 * self.distinct + 0.5 * self.meant + 0.3 * self.topic
        by_owner = 0.5 * self.meant[index.owner_name] + 0.3 * self.topic[index.owner_name]
        promise: NDArray[np.float32] = by_name[:, index.name_of] + by_owner + 0.5 * self.described
        return promise

    def link_traits(self, terms: Indices, elements: Indices) -> NDArray[np.float32]:
        index = self.index
        names = index.name_of[elements]
        words, shares, rows = index.name_words[names], index.shares[names], terms[:, None]
        spelling, meaning = self.spelling[rows, words], self.meaning[rows, words]
        spelt_near = np.array([self.spelling[near].max(axis=0) for near in self.near])[rows, words]
        meant_near = np.array([self.meaning[near].max(axis=0) for near in self.near])[rows, words]
        word, name = meaning.max(axis=1), self.name[terms, names]
        is_class = index.kinds[elements] == Kind.CLASS
        best_class = self.name[:, index.class_name].max(axis=1)[terms]
        summary = (self.used_vectors @ index.summary_vectors.T)[terms, index.owner[elements]]
        profile = (self.term_vectors @ index.profile_vectors.T)[terms, index.owner[elements]]
        card = self.used_vectors @ index.card_vectors.T
        written = set(re.findall(r"\w+", self.sentence.text))
        quoted = [index.elements[element].name in written for element in elements.tolist()]
        several = shares[:, 1] > 0
        columns = [
            spelling.max(axis=1),
            spelling[:, -1],
            (spelt_near * shares).sum(axis=1),
            (spelt_near.min(axis=1) > 0.7) & (spelling.max(axis=1) > 0.7),
            (spelt_near.min(axis=1) > 0.7) & (spelling.max(axis=1) > 0.7) & several,
            self.spelt[names],
            self.spelling.max(axis=1)[terms],
            *(2 * (cosine - 0.4) for cosine in (word, meaning[:, -1], name, self.phrase[terms, names])),
            2 * ((meant_near * shares).sum(axis=1) - 0.4),
            2 * (self.meant[names] - 0.4),
            3 * (self.topic[names] - 0.2),
            3 * (word - self.meaning.max(axis=1)[terms]) + 1,
            3 * (name - self.name.max(axis=1)[terms]) + 1,
            3 * (name - best_class) * is_class,
            # Whether another term is the better match of this name.
            3 * (name - self.name.max(axis=0)[names]),
            3 * (self.used[terms, names] - 0.3),
            3 * (self.used[terms, names] - self.used.max(axis=1)[terms]) + 1,
            3 * (self.used[terms, names] - self.used.max(axis=0)[names]),
            3 * (self.distinct[terms, names] - 0.2),
            3 * (self.distinct[terms, names] - self.distinct.max(axis=1)[terms]) + 1,
            3 * (card[terms, index.owner[elements]] - card.max(axis=1)[terms]) + 1,
            # How much of the sentence's meaning lies in this term.
            3 * ((self.term_vectors @ self.whole)[terms] - 0.3),
            self.meant[index.owner_name[elements]] * ~is_class,
            3 * (profile - 0.3),
            3 * (summary - self.used[terms, names]) * is_class,
            self.described[terms, elements],
            np.minimum(self.described.sum(axis=0)[elements], 2),
            np.full(len(terms), self.literal),
            several,
            several & np.array(quoted),
            index.numeric[elements],
            index.numeric[elements] & self.sentence.has_number,
            index.boolean[elements],
            *(index.kinds[elements] == kind for kind in Kind),
            *np.array([term.traits for term in self.sentence.terms])[terms].T,
        ]
        return np.array(columns, np.float32).T

    def class_traits(self) -> NDArray[np.float32]:
        index = self.index
        topics = (
            self.topic[index.class_name],
            index.summary_vectors @ self.whole,
            index.profile_vectors @ self.whole,
            index.card_vectors @ self.whole,
        )
        columns = [
            *(5 * (topic - topic.max()) + 1 for topic in topics),
            self.spelt[index.class_name],
            self.spelt[index.class_name] > 0.8,
            self.meant[index.class_name],
            self.spelling[:, index.name_words[index.class_name, -1]].max(axis=0),
            np.full(len(index.classes), self.literal),
            np.full(len(index.classes), np.log(len(self.sentence.terms) / 4)),
            *index.class_traits.T,
        ]
        return np.array(columns, np.float32).T


def _embed(index: Index, texts: Sequence[str]) -> Vectors:
    new = list(dict.fromkeys(text for text in texts if text not in index.words))
    fresh = dict(zip(new, load_minilm()(new), strict=True))
    return np.array(
        [fresh[text] if text in fresh else index.word_vectors[index.words[text]] for text in texts]
    )


def _spelling(index: Index, sentence: Sentence) -> NDArray[np.float32]:
    """From 1 for the same word down to 0.5 for a possible abbreviation, and 0 for any other."""
    words = list(index.words)
    alike = process.cdist([term.word for term in sentence.terms], words, scorer=fuzz.ratio, score_cutoff=84)
    spelling = np.where(alike > 0, 0.6, 0).astype(np.float32)
    for row, term in zip(spelling, sentence.terms, strict=True):
        loose = _loosely_alike(index, term, sentence.initials)
        row[loose] = np.maximum(row[loose], 0.5)
        for form in (term.word, term.lemma):
            row[index.stems.get(stem(form), [])] = 0.8
        row[[index.words[form] for form in (term.word, term.lemma) if form in index.words]] = 1
    return spelling


def _loosely_alike(index: Index, term: Term, initials: str) -> list[int]:
    """The model's words that abbreviate a term, run it together with another, or are an acronym over it."""
    text = term.word
    found = [
        word
        for word in index.by_initial.get(text[0], ())
        if len(word) < len(text) and abbreviates(word, text)
    ]
    if len(text) > 3:
        found += [
            word for word in index.words if text in word and text in (word[: len(text)], word[-len(text) :])
        ]
    for start in range(max(term.position - _MAX_ACRONYM + 1, 0), term.position + 1):
        ends = range(max(start + 3, term.position + 1), min(start + _MAX_ACRONYM, len(initials)) + 1)
        found += [initials[start:end] for end in ends]
    return [index.words[word] for word in found if word in index.words]
