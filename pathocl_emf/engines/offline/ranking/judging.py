"""The chance that each candidate is what a sentence means, from signs about the candidate as a whole.

The candidates compete with each other and with "none of these", whose score is 0. So the chances add up to
less than 1, and the first one's chance is the confidence in it.
"""

from __future__ import annotations

import json
import re
from functools import cache
from math import log
from typing import NamedTuple

import numpy as np

from pathocl_emf.engines.offline.english.function_words import GRAMMATICAL
from pathocl_emf.engines.offline.ranking import forms as f
from pathocl_emf.engines.offline.ranking.candidates import Candidate, Pool
from pathocl_emf.engines.offline.ranking.decoding import WEIGHTS, Decoded
from pathocl_emf.engines.offline.ranking.forms import Form
from pathocl_emf.engines.offline.ranking.words import Text
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Property
from pathocl_emf.retrieval.encoder import Vectors, unit
from pathocl_emf.retrieval.linker import Kind

JUDGE_FILE = WEIGHTS / "judge.json"
_LOWEST_SCORE = -16.0
# In entries. The judge has seen no larger ones.
_LARGE_MODEL = 200
# The start of the network's vocabulary, which is in the order of how many domains use a word.
_COMMON_WORDS = 600
# The words for a connective, and the forms that can say it.
_CONNECTIVES = {
    "and": (
        re.compile(r"\b(and|both|nor|between)\b"),
        ("and", "xor", "iff", "unique", "+", "union", "=", "<>"),
    ),
    "or": (re.compile(r"\bor (?!equal|more|less|fewer|indirectly)"), ("or", "xor", "and", "<=", ">=")),
    "implies": (re.compile(r"\b(if|when|whenever|unless|once|while)\b"), ("implies", "or", "iff", "select")),
}


class Judge(NamedTuple):
    weights: dict[str, float]
    # The first candidate is the answer from this chance on. Each is where 85% of the answers to a development
    # set are right: to loose rules without a context, and to people's rules with one.
    threshold: float
    threshold_in_context: float

    def chances(self, pool: Pool) -> list[float]:
        scores = np.array(
            [sum(self.weights.get(name, 0) * value for name, value in s.items()) for s in signs(pool)]
        )
        return [float(chance) for chance in np.exp(scores - np.logaddexp.reduce([0, *scores]))]


@cache
def load_judge() -> Judge:
    return Judge(**json.loads(JUDGE_FILE.read_text(encoding="utf-8")))


def signs(pool: Pool) -> list[dict[str, float]]:
    """Those of each candidate."""
    scores = [candidate.score for candidate in pool.candidates]
    declining = min(max(pool.decoder.declining, 1e-3), 1 - 1e-3)
    shared = {
        "bias": 1,
        "found in all": log(np.exp(scores).sum() + 0.01),
        "expressible": log(1 - declining),
        "declining": log(declining),
        "given": pool.given is not None,
        "length": log(len(pool.words.words) / 12),
        "model size": log(min(len(pool.evidence.catalogue.entries), _LARGE_MODEL) / _LARGE_MODEL),
        "unknown to the grammar": min(len(pool.synthesis.unknown_words), 3),
    }
    best = max([_LOWEST_SCORE, *scores])
    return [
        {name: float(value) for name, value in (shared | _own_signs(pool, candidate, best)).items()}
        for candidate in pool.candidates
    ]


def _own_signs(pool: Pool, candidate: Candidate, best_score: float) -> dict[str, float]:
    parse, first = candidate.parsed, candidate.parse_rank == 0
    cost = -4 * log(pool.parses[0].score) if pool.parses else 0
    score = max(candidate.score, _LOWEST_SCORE)
    found = {
        "behind": max(score - best_score, -8),
        "score": score,
        "chance": float(np.exp(candidate.score)),
        "parsed first": bool(parse and first),
        "parsed later": bool(parse and not first),
        "parse cost": cost * bool(parse),
        "parsed otherwise": bool(pool.parses and not parse) * max(0, 1.5 - cost),
        "refused": candidate.key in pool.refused,
        "number faults": min(sum(mismatch.serious for mismatch in candidate.mismatches), 2),
        "undecodable": candidate.decoded is None,
    }
    if (decoded := candidate.decoded) is None:
        return found
    return (
        found
        | _coverage(pool, decoded)
        | _support(pool, decoded)
        | _shape(pool, decoded)
        | _logic(pool, decoded)
    )


def covered(pool: Pool, decoded: Decoded) -> Vectors:
    """How far a rule accounts for each word."""
    accounted: Vectors = pool.decoder.covers[list(set(decoded.actions))].sum(axis=0).clip(0, 1)
    return accounted


def telling(pool: Pool) -> Vectors:
    """For each word: 1 if it is particular to a domain, less if rules of all domains use it, or 0."""
    return np.array(
        [
            0
            if word.text in GRAMMATICAL or not word.text.isalpha() or word.traits & {"number", "unit"}
            else 0.3
            if pool.vocabulary.get(word.text, _COMMON_WORDS) < _COMMON_WORDS
            else 1
            for word in pool.words.words
        ],
        np.float32,
    )


def _coverage(pool: Pool, decoded: Decoded) -> dict[str, float]:
    left = 1 - covered(pool, decoded)
    strength, content = pool.decoder.strength, telling(pool)
    entries = len(pool.rows)
    is_class = pool.evidence.catalogue.kinds[pool.rows] == Kind.CLASS
    missed = left * strength[:, :entries][:, ~is_class].max(axis=1, initial=0)
    spelt_out = pool.evidence.verbatim[:, pool.rows] > 0
    associated = pool.evidence.association[0].any(axis=1)
    used = pool.targets_of(decoded)
    unused = [given for place, given in enumerate(pool.words.constants, entries) if place not in used]
    taken = [given for given in pool.words.constants if given not in unused]
    return {
        "missed members": missed.sum(),
        "worst missed member": missed.max(),
        "missed classes": (left * strength[:, :entries][:, is_class].max(axis=1, initial=0)).sum(),
        "missed names": (left * (content > 0) * spelt_out[:, ~is_class].any(axis=1)).sum(),
        "missed associates": (left * (content > 0) * associated).sum(),
        "missed content": np.log1p((left * content).sum()),
        "share of content": (left * content).sum() / (content.sum() + 0.5),
        "missed long names": (left * (pool.evidence.verbatim[:, pool.rows[~is_class]] > 1).any(axis=1)).sum(),
        "missed quotes": any(isinstance(given, Text) and given.quoted for given in unused),
        "missed qualified": any(isinstance(given, Text) and given.qualified for given in unused),
        "bare text": any(
            isinstance(given, Text) and not (given.quoted or given.qualified) for given in taken
        ),
    }


def _support(pool: Pool, decoded: Decoded) -> dict[str, float]:
    """How well the sentence names what the rule reads. A reference on the way often goes unnamed."""
    catalogue, like = pool.evidence.catalogue, pool.evidence.likeness
    places = [place for place in pool.targets_of(decoded) if place < len(pool.rows)]
    rows = pool.rows[places]
    strength = pool.decoder.strength[:, places].max(axis=0)
    names, kinds = catalogue.linker.name_of[rows], catalogue.kinds[rows]
    leaf = (kinds != Kind.CLASS) & (kinds != Kind.REFERENCE)
    # Two things that one word alone speaks for.
    best_words = pool.decoder.strength[:, places].argmax(axis=0)[leaf]
    return {
        "weakest leaf": np.log(strength[leaf].min(initial=1) + 0.02),
        "weak others": (1 - strength[~leaf]).sum(),
        "least meant leaf": like.meant[names][leaf].min(initial=0.9),
        "least near leaf": like.used[:, names].max(axis=0)[leaf].min(initial=0.6),
        "least meant reference": like.meant[names][kinds == Kind.REFERENCE].min(initial=0.9),
        "topic": unit(catalogue.linker.name_vectors[names].sum(axis=0)[None])[0] @ like.whole,
        "no leaf": not leaf.any(),
        "spelt out": (pool.evidence.verbatim[:, rows[kinds != Kind.CLASS]] > 0).any(axis=0).sum(),
        "least spelt member": like.spelt[names][kinds != Kind.CLASS].min(initial=1),
        "unsaid words": (1 - like.spelt[names][kinds != Kind.CLASS]).sum(),
        "shared word": len(set(names[leaf])) - len(set(best_words)) > 0,
    }


def _shape(pool: Pool, decoded: Decoded) -> dict[str, float]:
    steps = np.array(decoded.chances)
    parts = list(f.walk(decoded.rule.body))
    return {
        "steps": len(steps) / 8,
        "discord": decoded.discord,
        "worst step": max(steps[1:].min(initial=0), -8),
        "context step": max(steps[0], -8),
        "doubtful steps": (steps[1:] < log(0.5)).sum(),
        "conditions": sum(len(f.parts("and", part.args[0])) for part in parts if part.op == "implies"),
        "presence tests": sum(part.op in ("empty", "present") for part in parts),
        "quantifiers": sum(part.op in f.BINDERS for part in parts),
        "needless": any(_is_needless(part, pool.model) for part in parts),
        "operation": decoded.rule.operation is not None and pool.given is None,
    }


def _logic(pool: Pool, decoded: Decoded) -> dict[str, float]:
    """The sentence's connectives for which the rule has nothing, and the other way round."""
    text = " ".join(word.text for word in pool.words.words)
    ops = {part.op for part in f.walk(decoded.rule.body)}
    found: dict[str, float] = {}
    for name, (wording, said_by) in _CONNECTIVES.items():
        is_said, is_used = bool(wording.search(text)), not ops.isdisjoint(said_by)
        found |= {
            f"missed '{name}'": is_said and not is_used,
            f"unsaid '{name}'": name in ops and not is_said,
        }
    return found


def _is_needless(form: Form, model: ClassModel) -> bool:
    """A test that a multiplicity decides, or a way there and back again."""
    step = form.args[0].value if form.args and form.args[0].op == "member" else None
    if not isinstance(step, Property):
        return False
    if form.op in ("empty", "present"):
        return step.multiplicity.lower > 0 and step.target is not None
    back = model.opposite(step)
    return back is not None and not back.many and form.value == back
