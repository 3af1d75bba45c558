"""A beam search over the choices, guided by networks that were trained apart and share each decision."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pathocl_emf.engines.offline.ranking.choices import ROLES, SITES, Choice
from pathocl_emf.engines.offline.ranking.derivation import Taken
from pathocl_emf.engines.offline.ranking.forms import Rule
from pathocl_emf.engines.offline.ranking.layers import NumpyLayers, Weights
from pathocl_emf.engines.offline.ranking.network import Batch, Steps, encode, scores
from pathocl_emf.engines.offline.ranking.targets import KEYWORDS
from pathocl_emf.engines.offline.ranking.view import Inputs
from pathocl_emf.retrieval.encoder import Vectors

WEIGHTS = Path(__file__).parent / "weights"
NETWORK_FILE = WEIGHTS / "decoder.npz"
_BEAM = 24
_MOST_STEPS = 48
# A hypothesis this far below the best rule so far is given up.
_HOPELESS = 10.0


class Network(NamedTuple):
    vocabulary: Mapping[str, int]
    # Those of each member.
    weights: Sequence[Weights]


class Decoded(NamedTuple):
    rule: Rule
    actions: tuple[int, ...]
    # For each action: the logarithm of its chance.
    chances: tuple[float, ...]
    # How far the members differ over its actions.
    discord: float

    @property
    def score(self) -> float:
        return sum(self.chances)


class _Hypothesis(NamedTuple):
    score: float
    choice: Choice
    actions: tuple[int, ...]
    chances: tuple[float, ...]
    discord: float
    # The row of the network's memory that it goes on from.
    row: int


@cache
def load_network() -> Network:
    with np.load(NETWORK_FILE) as stored:
        vocabulary = {str(word): place for place, word in enumerate(stored["vocabulary"])}
        members: dict[str, dict[str, Vectors]] = {}
        for key in stored.keys() - {"vocabulary"}:
            member, _, name = key.partition("/")
            members.setdefault(member, {})[name] = stored[key].astype(np.float32)
    return Network(vocabulary, [members[member] for member in sorted(members)])


class Decoder:
    """Decodes one sentence. `given` is the action of the context, if the user gave it."""

    def __init__(self, network: Network, words: Sequence[str], inputs: Inputs, given: int | None) -> None:
        self._members = [NumpyLayers(weights) for weights in network.weights]
        self._targets = len(inputs.traits)
        marks = (np.arange(self._targets) + len(KEYWORDS) == given)[None].astype(np.float32)
        ids = np.array([[network.vocabulary.get(word, 0) for word in words]])
        arrays = (array[None].astype(np.float32) for array in inputs)
        batch = Batch._make([*arrays, ids, np.ones(ids.shape, np.float32), np.ones_like(marks), marks])
        self._encoded = [encode(member, batch) for member in self._members]
        # For each word and target: how likely the word names it. For each action: the words it accounts for.
        self.strength: Vectors = np.mean([encoded.strength[0] for encoded in self._encoded], axis=0)
        self.covers: Vectors = np.mean([encoded.covers[0] for encoded in self._encoded], axis=0)
        # The chance that the model cannot express the sentence, known after `search`.
        self.declining = 0.0

    def search(self, start: Choice, most: int) -> list[Decoded]:
        """Up to `most` rules, likeliest first. Their chances assume that there is a rule."""
        beam, found = [_Hypothesis(0, start, (), (), 0, 0)], list[Decoded]()
        best = -np.inf
        for _ in range(_MOST_STEPS):
            chances, spread = self._chances(beam)
            totals = chances + np.array([hypothesis.score for hypothesis in beam])[:, None]
            following: list[_Hypothesis] = []
            for place in np.argsort(-totals, axis=None)[: 3 * _BEAM].tolist():
                row, action = divmod(place, totals.shape[1])
                total, old = float(totals[row, action]), beam[row]
                if len(following) == _BEAM or total < best - _HOPELESS or action not in old.choice.offers:
                    break
                step = old.choice.take(old.choice.offers[action])
                actions, own = (*old.actions, action), (*old.chances, float(chances[row, action]))
                discord = old.discord + float(spread[row, action])
                if isinstance(step, Choice):
                    following.append(_Hypothesis(total, step, actions, own, discord, row))
                elif isinstance(step, Rule):
                    found.append(Decoded(step, actions, own, discord))
                    best = max(best, total)
            if not (beam := following):
                break
        return sorted(found, key=lambda decoded: -decoded.score)[:most]

    def follow(self, rule: Rule, way: Sequence[Taken]) -> Decoded:
        """A rule from elsewhere, with the chances that the network gives to its steps."""
        actions = tuple(taken.action for taken in way)
        own, discord = [], 0.0
        for done, (choice, action) in enumerate(way):
            chances, spread = self._chances([_Hypothesis(0, choice, actions[:done], (), 0, 0)])
            own.append(float(chances[0, action]))
            discord += float(spread[0, action])
        return Decoded(rule, actions, tuple(own), discord)

    def _chances(self, beam: Sequence[_Hypothesis]) -> tuple[Vectors, Vectors]:
        """For each hypothesis and action: the logarithm of the chance that it is next, and its spread."""
        offered = np.zeros((len(beam), len(KEYWORDS) + self._targets), np.bool_)
        hints, taken = np.zeros(offered.shape, np.intp), np.zeros(offered.shape, np.float32)
        for row, (_, choice, actions, *_) in enumerate(beam):
            offered[row, list(choice.offers)] = True
            hints[row, list(choice.offers)] = [offer.hint for offer in choice.offers.values()]
            taken[row, list(actions)] = 1
        first = not beam[0].actions
        history = np.array([(KEYWORDS["decline"], *hypothesis.actions) for hypothesis in beam])
        sites = np.array([[SITES.index(hypothesis.choice.site) for hypothesis in beam]])
        roles = np.array([[ROLES.index(hypothesis.choice.role) for hypothesis in beam]])
        hints, taken = hints[None, :, len(KEYWORDS) :], taken[None, :, len(KEYWORDS) :]
        found = []
        for member, encoded in zip(self._members, self._encoded, strict=True):
            member.go_on_from(None if first else [hypothesis.row for hypothesis in beam])
            covered = encoded.covers[0, history].sum(axis=1)[None]
            steps = Steps(history[None, :, -1], sites, roles, hints, taken, covered)
            found.append(scores(member, encoded, steps)[0])
        logits = np.where(offered, found, np.float32(-1e4))
        if first:
            self.declining = float(np.exp(_normalised(logits)[:, 0, KEYWORDS["decline"]]).mean())
            logits[..., KEYWORDS["decline"]] = -1e4
        chances = np.exp(_normalised(logits))
        return np.log(chances.mean(axis=0) + 1e-30), np.ptp(chances, axis=0)


def _normalised(logits: Vectors) -> Vectors:
    shifted = logits - logits.max(axis=-1, keepdims=True)
    normalised: Vectors = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return normalised
