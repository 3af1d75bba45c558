"""Fit the judge to the candidates of sentences that the network has not seen."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from benchmarks.keyless.corpus import Sample, rule_of
from benchmarks.keyless.lessons import catalogue_of
from pathocl_emf.engines.offline.engine import CANDIDATES, PARSES
from pathocl_emf.engines.offline.ranking.candidates import Given, Pool
from pathocl_emf.engines.offline.ranking.decoding import Network
from pathocl_emf.engines.offline.ranking.judging import signs
from pathocl_emf.engines.offline.ranking.sameness import meaning_key
from pathocl_emf.engines.offline.ranking.words import read_words
from pathocl_emf.engines.offline.synthesizer import Synthesizer
from pathocl_emf.retrieval.encoder import MiniLM

_PENALTY = 3.0
_grammar_of = cache(Synthesizer)


class Trial(NamedTuple):
    """For each candidate of one sentence: its signs, and whether it is right."""

    signs: list[dict[str, float]]
    right: list[bool]


def trials(samples: Iterable[Sample], network: Network, encoder: MiniLM) -> list[Trial]:
    found = []
    for sample in samples:
        rules = [rule for text in sample.references if (rule := rule_of(sample.model, text))]
        given = Given(rules[0].context, rules[0].operation) if sample.context and rules else None
        synthesis = _grammar_of(sample.model).synthesize(sample.english, given and given.written, PARSES)
        words = read_words(sample.english)
        pool = Pool(catalogue_of(sample.model), network, words, given, synthesis, CANDIDATES, encoder)
        keys = {meaning_key(rule, sample.model) for rule in rules}
        found.append(Trial(signs(pool), [c.key in keys for c in pool.candidates]))
    return found


def fitted_weights(found: Sequence[Trial], penalty: float = _PENALTY) -> dict[str, float]:
    """A softmax over each sentence's candidates and "none of these", by maximum likelihood."""
    names = sorted({name for trial in found for candidate in trial.signs for name in candidate})
    # The last place of each sentence is "none of these".
    table = np.zeros((len(found), max(len(trial.right) for trial in found) + 1, len(names)))
    present, right = np.zeros((2, *table.shape[:2]), np.bool_)
    for row, trial in enumerate(found):
        for place, candidate in enumerate(trial.signs):
            table[row, place] = [candidate.get(name, 0) for name in names]
        present[row, : len(trial.right)], right[row, : len(trial.right)] = True, trial.right
    present[:, -1], right[:, -1] = True, ~right.any(axis=1)
    # Weights are drawn towards the network's own ranking, and the bias is free.
    start = np.array([0.6 * (name == "score") for name in names])
    pull = penalty * np.array([name != "bias" for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances = np.exp(log_softmax(np.where(present, table @ weights, -np.inf), axis=1))
        hit = (chances * right).sum(axis=1, keepdims=True)
        slope = np.einsum("sc,scn->n", chances - chances * right / hit, table)
        return -np.log(hit).sum() + pull @ (weights - start) ** 2 / 2, slope + pull * (weights - start)

    weights = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 4) for name, weight in zip(names, weights, strict=True)}
