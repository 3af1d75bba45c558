"""Fit the decoder's network to lessons, with torch."""

import random
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.keyless.course import Course
from benchmarks.keyless.lessons import STEPS, Lesson
from benchmarks.keyless.muon import Muon
from benchmarks.keyless.torch_layers import TorchLayers
from pathocl_emf.engines.offline.ranking.network import VOCABULARY, Batch, Steps, encode, scores
from pathocl_emf.engines.offline.ranking.targets import KEYWORDS

_BATCH = 64
_POOL = 100 * _BATCH
_RATE, _DECAY = 5e-3, 0.08
# A word of the vocabulary occurs in the sentences of this many models, so it tells of no one domain.
_LEAST_MODELS = 16
_FORGOTTEN_WORDS = 0.06


def vocabulary_of(lessons: Sequence[Lesson]) -> list[str]:
    """The first entry stands for every word that is not listed."""
    models = Counter(
        word for _, word in {(lesson.model, word) for lesson in lessons for word in lesson.words}
    )
    common = sorted(models, key=lambda word: (-models[word], word))[: VOCABULARY - 1]
    return ["", *(word for word in common if models[word] >= _LEAST_MODELS)]


def fit(
    course: Course,
    vocabulary: Sequence[str],
    passes: int,
    checks: Sequence[Lesson],
    work: Path,
    member: int,
) -> TorchLayers:
    """One member. It goes on from its checkpoint in `work`, and prints the share of right `checks`."""
    checkpoint = work / f"member{member}.pt"
    torch.manual_seed(member)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    ids = {word: place for place, word in enumerate(vocabulary)}
    layers = TorchLayers()
    _outcome(layers, course.written[:2], ids)
    optimisers = _optimisers(layers)
    parts, done = (layers, *optimisers), 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for number in range(done, passes):
        seed = 1000 * member + number
        for set_seed in (random.seed, np.random.seed, torch.manual_seed):
            set_seed(seed)
        layers.train()
        batches = list(_batches(course.one_pass(number / passes, random.Random(seed))))
        losses = []
        for place, batch in enumerate(batches, 1):
            loss, _ = _outcome(layers, batch, ids)
            layers.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(layers.parameters(), 2.0)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = _rate((number + place / len(batches)) / passes)
                optimiser.step()
            losses.append(loss.item())
        torch.save([number + 1, *(part.state_dict() for part in parts)], checkpoint)
        right = _right(layers, checks, ids)
        state = f"{time.process_time():.0f} s, loss {np.mean(losses):.2f}, {right}"
        print(f"member {member}, pass {number + 1}: {state}", flush=True)
    return layers


def _optimisers(layers: TorchLayers) -> list[torch.optim.Optimizer]:
    """Muon for the matrices, and AdamW for tables, biases and narrow layers."""
    dense = (part for part in layers.parts.values() if not isinstance(part, nn.Embedding))
    matrices = [w for part in dense for w in part.parameters() if w.ndim == 2 and min(w.shape) >= 32]
    others = [w for w in layers.parameters() if all(w is not matrix for matrix in matrices)]
    return [
        Muon(matrices, _DECAY),
        torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=_DECAY, fused=True),
    ]


def _rate(progress: float) -> float:
    return _RATE * min(100 * progress, 1, 1.2 * (1 - progress))


def _right(layers: TorchLayers, lessons: Sequence[Lesson], ids: Mapping[str, int]) -> str:
    layers.eval()
    with torch.no_grad():
        outcomes = [(len(batch), *_outcome(layers, batch, ids)) for batch in _batches(lessons)]
    loss = sum(count * loss.item() for count, loss, _ in outcomes) / len(lessons)
    return f"{sum(right for *_, right in outcomes) / len(lessons):.1%} ({loss:.2f})"


def _batches(lessons: Sequence[Lesson]) -> Iterator[Sequence[Lesson]]:
    """Lessons of about one size go together, to save padding."""
    shuffled = random.sample(lessons, len(lessons))
    batches = []
    for start in range(0, len(shuffled), _POOL):
        pool = sorted(shuffled[start : start + _POOL], key=_size)
        batches += [pool[first : first + _BATCH] for first in range(0, len(pool), _BATCH)]
    yield from random.sample(batches, len(batches))


def _size(lesson: Lesson) -> tuple[int, int, int]:
    return len(lesson.inputs.traits) // 40, len(lesson.words) // 4, len(lesson.actions)


def _padded(arrays: Sequence[np.ndarray], dtype: torch.dtype = torch.float32) -> Tensor:
    whole = np.zeros((len(arrays), *np.max([array.shape for array in arrays], axis=0)), arrays[0].dtype)
    for row, array in zip(whole, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(whole).to(dtype)


def _outcome(layers: TorchLayers, lessons: Sequence[Lesson], ids: Mapping[str, int]) -> tuple[Tensor, int]:
    """The loss, and the number of lessons in which every step is right."""
    words = _padded([np.array([ids.get(word, 0) for word in x.words]) for x in lessons], torch.long)
    if layers.training:
        words = words * (torch.rand(words.shape) > _FORGOTTEN_WORDS)
    targets = _padded([np.ones(len(x.inputs.traits)) for x in lessons])
    actions, sites, roles, hints = (
        _padded([getattr(x, name) for x in lessons], torch.long)
        for name in ("actions", "sites", "roles", "hints")
    )
    offered = _padded([x.offered for x in lessons], torch.bool)
    given = torch.zeros_like(targets)
    for row, x in enumerate(lessons):
        if x.context >= 0 and (random.random() if layers.training else 0.5) < x.told:
            given[row, x.context] = 1
            offered[row, 0, len(KEYWORDS) :] = given[row] > 0
    padded = map(_padded, zip(*(x.inputs for x in lessons), strict=True))
    inputs = (
        array if step in (0, 1) else array.mul_(step) for array, step in zip(padded, STEPS, strict=True)
    )
    present = _padded([np.ones(len(x.words)) for x in lessons])
    encoded = encode(layers, Batch._make([*inputs, words, present, targets, given]))

    previous = functional.pad(actions[:, :-1], (1, 0), value=KEYWORDS["decline"])
    chosen = functional.one_hot(previous, offered.shape[2])[..., len(KEYWORDS) :].float()
    covered = layers.rows(encoded.covers, previous).cumsum(1)
    found = scores(
        layers, encoded, Steps(previous, sites, roles, hints, chosen.cumsum(1).clip(0, 1), covered)
    )
    chances = found.masked_fill(~offered, -1e4).log_softmax(-1)
    steps = offered.any(-1)
    loss = -(chances.gather(2, actions[..., None])[..., 0] * steps).sum()
    right = int(((chances.argmax(-1) == actions) | ~steps).all(1).sum())
    if layers.training:
        # Some word names each target of the rule, and the other targets are named less.
        used = functional.one_hot(actions, offered.shape[2])[..., len(KEYWORDS) :].amax(1).float()
        named = encoded.strength.max(1).values.clip(1e-4, 1 - 1e-4)
        weight = targets * (actions[:, :1] != KEYWORDS["decline"]) * (0.1 + 0.15 * used)
        loss = loss + functional.binary_cross_entropy(named, used, weight, reduction="sum")
    return loss / len(lessons), right
