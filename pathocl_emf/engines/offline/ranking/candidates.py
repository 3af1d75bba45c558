"""The readings of one sentence, from the decoder and from the grammar, checked and without plain doubles."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pathocl_emf.engines.offline.definitions import both_ways
from pathocl_emf.engines.offline.ranking.catalogue import Catalogue, label_of
from pathocl_emf.engines.offline.ranking.choices import Builder, Choice
from pathocl_emf.engines.offline.ranking.decoding import Decoded, Decoder, Network
from pathocl_emf.engines.offline.ranking.derivation import derivation, labels_in
from pathocl_emf.engines.offline.ranking.forms import Rule
from pathocl_emf.engines.offline.ranking.normalising import Unusual, normalised, tidied
from pathocl_emf.engines.offline.ranking.sameness import is_idle, meaning_key
from pathocl_emf.engines.offline.ranking.targets import KEYWORDS, Targets
from pathocl_emf.engines.offline.ranking.view import Evidence
from pathocl_emf.engines.offline.ranking.words import Words
from pathocl_emf.engines.offline.ranking.writing import written
from pathocl_emf.engines.offline.synthesizer import Reading, Synthesis
from pathocl_emf.engines.offline.wording import defines
from pathocl_emf.english import NumberMismatch
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import Operation, Property
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.reading import check_numbers
from pathocl_emf.ocl.tree import Constraint, Dialect
from pathocl_emf.retrieval.encoder import MiniLM

_MOST_DECODED = 64


class Given(NamedTuple):
    """The context that the user gave."""

    class_name: str
    operation: Operation | None = None
    # The property that the sentence defines.
    feature: Property | None = None

    @property
    def written(self) -> str:
        return f"{self.class_name}::{self.operation.name}" if self.operation else self.class_name

    def admits(self, constraint: Constraint) -> bool:
        return constraint.context == self.class_name and constraint.member == (self.operation or self.feature)


@dataclass(frozen=True, kw_only=True)
class Candidate:
    key: str
    constraint: Constraint
    mismatches: tuple[NumberMismatch, ...]
    # Of the ways to decode it the likeliest, and the logarithm of the chance of all of them together.
    # Only a reading of the grammar can lack one.
    decoded: Decoded | None = None
    score: float = -np.inf
    # The grammar's reading of this meaning, and its place among the grammar's readings.
    parsed: Reading | None = None
    parse_rank: int = 0


class Pool:
    """What is known of one sentence, which has at least one word."""

    def __init__(
        self,
        catalogue: Catalogue,
        network: Network,
        words: Words,
        given: Given | None,
        synthesis: Synthesis,
        most: int,
        encoder: MiniLM | None = None,
    ) -> None:
        self.model, self.words, self.given, self.synthesis = catalogue.model, words, given, synthesis
        defining = defines(words.sentence)
        parses = [reading for reading in synthesis.readings if len(reading.constraints) == 1]
        self.parses = parses = [self._as_definition(parse) for parse in parses] if defining else parses
        self.vocabulary = network.vocabulary
        self.evidence = Evidence(catalogue, words, encoder)
        rules = [_rule(parse.constraint) for parse in parses]
        context = given and (label_of(given.operation) if given.operation else given.class_name)
        needed = {context, *(label for rule in rules if rule for label in labels_in(rule))}
        required = [catalogue.place[label] for label in needed if label in catalogue.place]
        self.rows = self.evidence.rows_in_view(given and given.class_name, required)
        self.targets = Targets(catalogue, self.rows, words)
        start = Builder(self.targets).start(given and given.class_name, given and given.operation)
        forced = max(start.offers) if given else None
        self.decoder = Decoder(
            network, [w.text for w in words.words], self.evidence.inputs(self.rows), forced
        )

        groups: dict[str, list[Decoded]] = {}
        for decoded in self.decoder.search(start, _MOST_DECODED):
            decoded = decoded._replace(rule=both_ways(decoded.rule, words.sentence)) if defining else decoded
            if not is_idle(decoded.rule):
                groups.setdefault(meaning_key(decoded.rule, self.model), []).append(decoded)
        found = {c.key: c for c, _ in zip(self._checked(groups), range(most), strict=False)}
        for rank, (parse, rule) in enumerate(zip(parses, rules, strict=True)):
            key = meaning_key(rule, self.model) if rule else parse.ocl
            if key not in found:
                found[key] = self._followed(key, parse, rule, start)
            if found[key].parsed is None:
                found[key] = replace(found[key], parsed=parse, parse_rank=rank)
        self.candidates = list(found.values())
        # What the grammar found too, but held to leave out or change something of the sentence.
        refused = ((_rule(r.constraint), r.notes[0]) for r in synthesis.rejected if r.notes)
        self.refused = {meaning_key(rule, self.model): why for rule, why in refused if rule}

    def targets_of(self, decoded: Decoded) -> list[int]:
        """The places, among the targets, of those that a rule points to."""
        return list(
            dict.fromkeys(action - len(KEYWORDS) for action in decoded.actions if action >= len(KEYWORDS))
        )

    def _as_definition(self, parse: Reading) -> Reading:
        rule = _rule(parse.constraint)
        if rule is None or (defined := both_ways(rule, self.words.sentence)) == rule:
            return parse
        constraint = _constraint(defined, self.model)
        return replace(parse, constraints=(constraint,)) if constraint else parse

    def _checked(self, groups: dict[str, list[Decoded]]) -> Iterator[Candidate]:
        scores = {key: float(np.logaddexp.reduce([d.score for d in ways])) for key, ways in groups.items()}
        for key in sorted(groups, key=lambda key: -scores[key]):
            best = groups[key][0]
            if constraint := _constraint(best.rule, self.model):
                mismatches = check_numbers(self.words.sentence, constraint)
                yield Candidate(
                    key=key, constraint=constraint, mismatches=mismatches, decoded=best, score=scores[key]
                )

    def _followed(self, key: str, parse: Reading, rule: Rule | None, start: Choice) -> Candidate:
        mismatches = check_numbers(self.words.sentence, parse.constraint)
        candidate = Candidate(key=key, constraint=parse.constraint, mismatches=mismatches)
        # The grammar guards every optional value, and the network only those that the sentence doubts.
        rule = rule and rule._replace(body=tidied(rule.body))
        if rule is None or not (way := derivation(start, rule, self.model)):
            return candidate
        decoded = self.decoder.follow(rule, way)
        return replace(candidate, decoded=decoded, score=decoded.score)


def _rule(constraint: Constraint) -> Rule | None:
    try:
        return normalised(constraint)
    except Unusual:
        return None


def _constraint(rule: Rule, model: ClassModel) -> Constraint | None:
    for dialect in Dialect:
        if (checked := check_candidate(model, written(rule, model, dialect), dialect)).valid:
            return checked.constraints[0]
    return None
