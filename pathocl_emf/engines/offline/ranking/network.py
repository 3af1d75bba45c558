"""The decoder's network, written once over a few array operations: numpy runs it, and torch trains it.

Shapes name their axes: B sentences, N words, E targets, T steps. In a beam search the hypotheses take the
place of the steps. A weight comes into being where it is first used, so its shape is given only here.
"""

from __future__ import annotations

from typing import Any, NamedTuple, Protocol, TypeAlias

from pathocl_emf.engines.offline.ranking.choices import ROLES, SITES
from pathocl_emf.engines.offline.ranking.targets import HINTS, KEYWORDS
from pathocl_emf.engines.offline.ranking.view import CALLED, HOLDS, REACHES

Array: TypeAlias = Any

VOCABULARY = 1200
_WORD, _STATE, _LINK, _NAME, _SENSE, _KEY = 128, 192, 24, 32, 48, 48
_HEADS = 2
_OFF = 1e4


class Layers(Protocol):
    def linear(self, name: str, x: Array, size: int) -> Array: ...
    def table(self, name: str, rows: int, size: int) -> Array: ...
    def both_ways(self, name: str, x: Array, present: Array, size: int) -> Array:
        """A bidirectional LSTM over the words."""

    def onward(self, name: str, x: Array, size: int) -> Array:
        """An LSTM over the steps."""

    def dropout(self, x: Array, rate: float) -> Array: ...
    def concat(self, parts: list[Array], axis: int = -1) -> Array: ...
    def softmax(self, x: Array) -> Array: ...
    def sigmoid(self, x: Array) -> Array: ...
    def tanh(self, x: Array) -> Array: ...
    def relu(self, x: Array) -> Array: ...
    def log(self, x: Array) -> Array: ...
    def equal(self, x: Array, value: int) -> Array:
        """1 where `x` has the value, and 0 elsewhere."""

    def largest(self, x: Array, axis: int) -> Array: ...
    def rows(self, x: Array, places: Array) -> Array:
        """`x[b, places[b, t]]` for each b and t."""

    def columns(self, x: Array, places: Array) -> Array:
        """`x[b, t, places[b, t, e]]` for each b, t and e."""


class Batch(NamedTuple):
    """`view.Inputs` of some sentences, padded to one size."""

    vectors: Array
    word_traits: Array
    links: Array
    names: Array
    traits: Array
    reach: Array
    # B x N: each word's place in the vocabulary, and 1 where there is a word.
    ids: Array
    words: Array
    # B x E: 1 where there is a target, and 1 at the context if the user gave it.
    targets: Array
    given: Array


class Encoded(NamedTuple):
    # B x N x state, and the words as attention looks them up.
    states: Array
    keys: Array
    words: Array
    # B x N x E: how likely each word names each target.
    strength: Array
    # B x N x (channels x E): the same, and how likely it names what lies beyond the target.
    channels: Array
    # B x actions x word: each keyword and target as the decoder reads it.
    actions: Array
    # B x actions x N: the words that taking an action accounts for.
    covers: Array
    # B x N: how much a word seems to say about the model.
    weight: Array


class Steps(NamedTuple):
    """B x T of each: the last action, or `decline` at the start, and what is chosen now."""

    previous: Array
    sites: Array
    roles: Array
    # B x T x E: the hints of the offers, and whether a target was taken before.
    hints: Array
    taken: Array
    # B x T x N: how far each word is accounted for.
    covered: Array


class _Linked(NamedTuple):
    """B x N x E of each: which targets a word names, if it names only one, and if each is judged alone."""

    share: Array
    strength: Array
    # For each of `REACHES`: the targets from which what it names lies so.
    leads: list[Array]

    @property
    def kind(self) -> Array:
        """The targets whose class it names."""
        return self.leads[REACHES.index(CALLED)]

    @property
    def channels(self) -> list[Array]:
        return [self.share, self.strength, *self.leads]


def encode(nn: Layers, batch: Batch) -> Encoded:
    """Words are linked to targets twice: each by itself, and then in the light of the others' links."""
    given = batch.given[:, None]
    reaches = [nn.equal(batch.reach, reach) for reach in REACHES]
    from_context = nn.concat([given, *(given @ reach for reach in reaches)], 1)
    traits = nn.concat([batch.traits, from_context.swapaxes(1, 2)])
    names = nn.linear("names", nn.dropout(batch.names * 8, 0.15), _NAME + _SENSE)
    name, sense = nn.tanh(names[..., :_NAME]), names[..., _NAME:]
    vectors = nn.linear("vectors", nn.dropout(batch.vectors * 10, 0.2), _WORD + _SENSE)
    x = vectors[..., :_WORD] + nn.table("words", VOCABULARY, _WORD)[batch.ids]
    x = nn.dropout(x + nn.linear("word_traits", batch.word_traits, _WORD), 0.15)

    hidden = nn.linear("links", batch.links * 3, _LINK) + nn.linear("link_traits", traits, _LINK)[:, None]
    hidden = nn.relu(hidden + nn.linear("link_word", x, _LINK)[:, :, None])
    # The plain likeness of word and name gives training a sensible start.
    prior = 3 * batch.links[..., 6] + 4 * batch.links[..., 7] - 5 - _OFF * (1 - batch.targets[:, None])
    score = 2 * nn.linear("link", hidden, 1)[..., 0] + prior
    score = score + vectors[..., _WORD:] @ sense.swapaxes(1, 2) / _SENSE
    first = _linked(nn, score, nn.linear("nothing", x, 1), batch.words, reaches)
    states = _read(nn, "first", x, first, traits, batch)

    mentioned = nn.largest(first.strength, 1)[:, None]
    owned = (mentioned @ reaches[REACHES.index(HOLDS)]).clip(0, 2).swapaxes(1, 2)
    standing = nn.concat([traits, name, owned, _best(nn, first)])
    standing = nn.relu(nn.linear("standing", standing, _KEY))
    score = score + nn.linear("seeking", states, _KEY) @ standing.swapaxes(1, 2) / 8
    linked = _linked(nn, score, nn.linear("nothing_again", states, 1), batch.words, reaches)
    states = _read(nn, "second", states, linked, traits, batch) + states

    naming = (linked.share + 0.3 * linked.strength + 0.3 * linked.kind).swapaxes(1, 2)
    naming = naming / (naming.sum(-1)[..., None] + 0.2)
    # How a target is named matters too: by its opposite, say.
    how = (naming[:, :, None] @ batch.links.swapaxes(1, 2))[:, :, 0]
    targets = nn.linear("target", nn.concat([traits, nn.dropout(name, 0.2), _best(nn, linked), how]), _WORD)
    targets = targets + naming @ nn.linear("said", states, _WORD)
    keywords = nn.table("keywords", len(KEYWORDS), _WORD)[None] + 0 * targets[:, :1]
    covers = (linked.strength + 0.7 * linked.kind).swapaxes(1, 2)
    return Encoded(
        states,
        nn.linear("keys", states, 2 * _KEY),
        batch.words,
        linked.strength,
        nn.concat(linked.channels),
        nn.concat([keywords, targets], 1),
        nn.concat([0 * keywords[..., :1] * covers[:, :1], covers], 1),
        nn.largest(linked.strength, -1),
    )


def _linked(nn: Layers, score: Array, nothing: Array, words: Array, reaches: list[Array]) -> _Linked:
    share = nn.softmax(nn.concat([score, nothing]))[..., :-1] * words[..., None]
    leads = [share @ reach.swapaxes(1, 2) for reach in reaches]
    return _Linked(share, nn.sigmoid(score) * words[..., None], leads)


def _best(nn: Layers, linked: _Linked) -> Array:
    return nn.concat([nn.largest(channel, 1)[..., None] for channel in linked.channels])


def _read(nn: Layers, name: str, x: Array, linked: _Linked, traits: Array, batch: Batch) -> Array:
    """The words in their order, each with what it names."""
    named = nn.concat([linked.share @ traits, nn.largest(linked.strength, -1)[..., None]])
    x = nn.concat([x, nn.linear(f"{name}_named", named, _NAME)])
    return nn.dropout(nn.both_ways(name, x, batch.words, _STATE // 2), 0.15)


def scores(nn: Layers, encoded: Encoded, steps: Steps) -> Array:
    """B x T x actions, before the actions that are not offered are ruled out."""
    count, length, targets = steps.hints.shape
    left = (1 - steps.covered.clip(0, 1)) * encoded.words[:, None]
    pending = left * encoded.weight[:, None]
    amount = pending.sum(-1)[..., None]
    rest = (pending / (amount + 0.5)) @ encoded.states
    x = nn.rows(encoded.actions, steps.previous) + nn.linear("amount", nn.log(1 + amount), _WORD)
    x = (
        x
        + nn.table("sites", len(SITES), _WORD)[steps.sites]
        + nn.table("roles", len(ROLES), _WORD)[steps.roles]
    )

    plan = nn.dropout(nn.onward("plan", nn.dropout(x, 0.1), _STATE), 0.15)
    looks = _attention(nn, "look", plan, encoded, encoded.keys[..., :_KEY], left)
    seen = nn.concat([plan, rest, *(look @ encoded.states for look in looks)])
    seen = nn.dropout(nn.tanh(nn.linear("seen", seen, _WORD)), 0.1)
    state = nn.dropout(nn.onward("state", seen, _STATE), 0.15) + plan
    points = _attention(nn, "point", state, encoded, encoded.keys[..., _KEY:], left)
    out = nn.concat([state, *(point @ encoded.states for point in points)])
    out = nn.dropout(nn.tanh(nn.linear("out", out, _WORD)) + seen, 0.12)

    # For each target: how much of what each head looks at, and of what is left, speaks for it.
    support = nn.concat([(point @ encoded.channels) for point in (*points, left / 4)])
    support = nn.log(support + 0.003).reshape(count, length, -1, targets)
    trust = nn.linear("trust", out, support.shape[2]) * 0.3 + 0.06
    pointed = (trust[:, :, None] @ support)[:, :, 0] + 4
    pointed = (
        pointed + nn.linear("query", out, _WORD) @ encoded.actions[:, len(KEYWORDS) :].swapaxes(1, 2) / 8
    )
    pointed = pointed + nn.columns(nn.linear("hints", out, HINTS), steps.hints)
    pointed = pointed + nn.linear("again", out, 1) * steps.taken
    return nn.concat([nn.linear("keyword", out, len(KEYWORDS)), pointed])


def _attention(
    nn: Layers, name: str, state: Array, encoded: Encoded, keys: Array, left: Array
) -> list[Array]:
    found = []
    for head in range(_HEADS):
        query = nn.linear(f"{name}{head}", state, _KEY + 2)
        fit = query[..., :_KEY] @ keys.swapaxes(1, 2) / 4
        fit = fit + 2 * query[..., -1:] * left + 2 * query[..., -2:-1] * encoded.weight[:, None]
        found.append(nn.softmax(fit - _OFF * (1 - encoded.words[:, None])))
    return found
