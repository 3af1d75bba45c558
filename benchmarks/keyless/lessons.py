"""Samples as the arrays that training reads."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from benchmarks.keyless.corpus import Sample
from benchmarks.keyless.ordering import in_order_said
from pathocl_emf.engines.offline.ranking.catalogue import Catalogue
from pathocl_emf.engines.offline.ranking.choices import ROLES, SITES, Builder
from pathocl_emf.engines.offline.ranking.derivation import Taken, derivation, labels_in
from pathocl_emf.engines.offline.ranking.forms import Rule
from pathocl_emf.engines.offline.ranking.targets import KEYWORDS, Targets
from pathocl_emf.engines.offline.ranking.view import Evidence, Inputs
from pathocl_emf.engines.offline.ranking.words import read_words
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.retrieval.encoder import MiniLM, Vectors, load_minilm
from pathocl_emf.retrieval.linker import Indices, Kind

# Lessons keep their inputs in a byte each, as multiples of these steps. With 0 they are half floats.
STEPS = (0, 1, 1 / 60, 1 / 400, 1, 1)


class Lesson(NamedTuple):
    model: str
    words: tuple[str, ...]
    inputs: Inputs
    # For each step: the right action, what is chosen, which actions are offered, and the targets' hints.
    actions: np.ndarray
    sites: np.ndarray
    roles: np.ndarray
    offered: np.ndarray
    hints: np.ndarray
    # The target that a user would give as the context, or -1, and how likely they are to.
    context: int
    told: float


class BatchingEncoder(MiniLM):
    """Encoding is most of the work of preparing, and the same words come up again and again."""

    def __init__(self) -> None:
        super().__init__(load_minilm().folder)
        self._known: dict[object, np.ndarray] = {}

    def prepare(self, sentences: Iterable[str]) -> None:
        """Encode sentences and their words in batches, which is several times faster than one by one."""
        read = [read_words(sentence) for sentence in set(sentences)]
        self(list({term.word for words in read for term in words.terms}))
        tokens = {tuple(self._tokenize(words.spaced).ids) for words in read}
        new = sorted((ids for ids in tokens if ids not in self._known), key=len)
        for length, alike in groupby(new, len):
            texts, size = list(alike), 1024 // length
            for start in range(0, len(texts), size):
                batch = texts[start : start + size]
                self._known.update(
                    zip(batch, super()._hidden(list(map(list, batch))).astype(np.float16), strict=True)
                )

    def __call__(self, texts: Sequence[str]) -> Vectors:
        new = [text for text in texts if text not in self._known]
        self._known.update(zip(new, super().__call__(new).astype(np.float16), strict=True))
        return np.array([self._known[text] for text in texts], np.float32)

    def _hidden(self, batch: list[list[int]]) -> Vectors:
        if len(batch) == 1 and tuple(batch[0]) in self._known:
            return self._known[tuple(batch[0])][None].astype(np.float32)
        return super()._hidden(batch)


@cache
def catalogue_of(model: ClassModel) -> Catalogue:
    return Catalogue(model)


def lesson(sample: Sample, rule: Rule | None, encoder: MiniLM, *, without: str = "") -> Lesson | None:
    """How to reach `rule`, or to decline if there is none or if an entry that it needs is taken away."""
    catalogue = catalogue_of(sample.model)
    evidence = Evidence(catalogue, read_words(sample.english), encoder)
    needed = [
        catalogue.place[label] for label in (labels_in(rule) if rule else ()) if label in catalogue.place
    ]
    rows = evidence.rows_in_view(rule.context if rule and sample.remark else None, needed)
    if without:
        rows = rows[rows != catalogue.place[without]]
    start = Builder(Targets(catalogue, rows, evidence.words)).start()
    way = [Taken(start, KEYWORDS["decline"])]
    context = -1
    if rule is not None:
        ways = (derivation(start, r, sample.model) for r in (in_order_said(rule, evidence), rule))
        if (found := next(filter(None, ways), None)) is None and not without:
            return None
        way = way if without or found is None else found
        label = f"{rule.operation.owner}.{rule.operation.name}()" if rule.operation else rule.context
        context = int(np.searchsorted(rows, catalogue.place[label]))
    return _arrays(sample, evidence, rows, way, context)


def removable(sample: Sample, rule: Rule) -> list[str]:
    """The attributes and literals that a rule needs, and for which nothing of the same name could stand."""
    catalogue = catalogue_of(sample.model)
    names = [entry.element.name for entry in catalogue.entries]
    entries = (
        catalogue.entries[catalogue.place[label]] for label in labels_in(rule) if label in catalogue.place
    )
    return sorted(
        label
        for label, element, _ in entries
        if element.kind in (Kind.ATTRIBUTE, Kind.LITERAL) and names.count(element.name) == 1
    )


def _arrays(sample: Sample, evidence: Evidence, rows: Indices, way: Sequence[Taken], context: int) -> Lesson:
    inputs = evidence.inputs(rows)
    offered = np.zeros((len(way), len(KEYWORDS) + len(inputs.traits)), np.bool_)
    hints = np.zeros(offered.shape, np.int8)
    for step, (choice, _) in enumerate(way):
        offered[step, list(choice.offers)] = True
        hints[step, list(choice.offers)] = [offer.hint for offer in choice.offers.values()]
    return Lesson(
        sample.model.path or sample.model.name,
        tuple(word.text for word in evidence.words.words),
        Inputs._make(_small(np.asarray(array), step) for array, step in zip(inputs, STEPS, strict=True)),
        np.array([taken.action for taken in way]),
        np.array([SITES.index(taken.choice.site) for taken in way]),
        np.array([ROLES.index(taken.choice.role) for taken in way]),
        offered,
        hints[:, len(KEYWORDS) :],
        context,
        0.8 if sample.remark else 0.2,
    )


def _small(array: np.ndarray, step: float) -> np.ndarray:
    return np.rint(array / step).clip(-127, 127).astype(np.int8) if step else array.astype(np.float16)
