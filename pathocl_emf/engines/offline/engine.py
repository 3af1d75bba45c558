"""From a sentence to ranked constraints, and to a decision whether the first is the answer."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import prod
from typing import TypeVar

from pathocl_emf.engines.offline import explaining, wording
from pathocl_emf.engines.offline.contexts import class_called
from pathocl_emf.engines.offline.definitions import as_derivation
from pathocl_emf.engines.offline.english.cues import split_context
from pathocl_emf.engines.offline.proposals import Link, Proposal, Proposed, UnknownWord
from pathocl_emf.engines.offline.ranking.candidates import Candidate, Given, Pool
from pathocl_emf.engines.offline.ranking.catalogue import Catalogue
from pathocl_emf.engines.offline.ranking.decoding import load_network
from pathocl_emf.engines.offline.ranking.judging import load_judge
from pathocl_emf.engines.offline.ranking.words import read_words
from pathocl_emf.engines.offline.synthesizer import Synthesis, Synthesizer
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.dialects import Dialect
from pathocl_emf.ocl.printer import print_constraint
from pathocl_emf.ocl.reading.exact import read_exactly
from pathocl_emf.ocl.translation import portable
from pathocl_emf.retrieval.glossary import Rewriting, rewrite
from pathocl_emf.retrieval.graph import is_validator
from pathocl_emf.source import Span

_Words = TypeVar("_Words", Link, UnknownWord)

MOST_WORDS = 70
# The judge was fitted to this many candidates, and to as many readings of the grammar.
CANDIDATES, PARSES = 16, 3
_MOST_RULES = 3
# The chance of two rules that the grammar has read from one sentence, each without a fault.
_PARSED_RULES = 0.85


class OfflineEngine:
    """Proposes OCL for sentences about one model. Threads may share it."""

    def __init__(self, model: ClassModel) -> None:
        self._model = model
        # The grammar fills caches as it reads. The decoder keeps nothing from one sentence to the next.
        self._lock = threading.Lock()

    def propose(
        self,
        sentence: str,
        context: str | None = None,
        *,
        glossary: Mapping[str, str] | None = None,
        limit: int = 5,
        dialect: Dialect | None = None,
    ) -> Proposal:
        """Up to `limit` readings. `context` is `Class` or `Class::member`.

        A definition of a derived feature is a `derive` clause, if `dialect` (or else the model's) has those.
        """
        # spaCy refuses the lone surrogates that a mis-decoded command line can hold.
        sentence = sentence.encode(errors="replace").decode()
        context = context or split_context(sentence)[1]
        given = self._given(context) if context else None
        if context and given is None:
            return Proposal(reason=f"the context '{context}' is not a class or member of {self._model.name}")
        if exact := self._exact(sentence, given):
            return replace(exact, candidates=exact.candidates[:limit])
        rewriting = rewrite(wording.without_remark(sentence), glossary or {})
        proposal = self._ranked(rewriting.text, given, limit)
        if 1 < len(parts := wording.rules_in(rewriting.text)) <= _MOST_RULES:
            proposal = self._in_parts(rewriting.text, parts, given, proposal)
        candidates = proposal.candidates[:limit]
        if given is None or given.feature is not None:
            language = dialect or Dialect(self._model.traits.dialect)
            definitional = given is not None or wording.gives_value(sentence)
            candidates = tuple(
                as_derivation(c, self._model, language) if definitional else c for c in candidates
            )
        return _traced(replace(proposal, candidates=candidates), rewriting, sentence)

    @cached_property
    def _grammar(self) -> Synthesizer:
        return Synthesizer(self._model)

    @cached_property
    def _catalogue(self) -> Catalogue:
        return Catalogue(self._model)

    def _given(self, context: str) -> Given | None:
        model, path = self._model, context.partition("(")[0].strip()
        owner, _, member = path.rpartition("::")
        if name := class_called(path, model):
            return None if model.classes[name].stub else Given(name)
        if not (name := class_called(owner, model)):
            return None
        if operations := model.operations(name).get(member):
            # EMF's validator stands for an invariant of its class.
            return Given(name, None if is_validator(operations[0]) else operations[0])
        feature = model.properties(name).get(member.partition(":")[0].strip())
        return Given(name, feature=feature) if feature else None

    def _exact(self, sentence: str, given: Given | None) -> Proposal | None:
        """Controlled English has the meaning that we print it for."""
        readings = [
            reading
            for reading in read_exactly(self._model, sentence)
            if given is None or all(map(given.admits, reading.constraints))
        ]
        if not readings:
            return None
        candidates = tuple(
            Proposed(
                ocl=r.ocl,
                constraints=r.constraints,
                probability=1 / len(readings),
                origin="grammar",
                links=explaining.spelt_links(sentence, r.constraints),
            )
            for r in readings
        )
        if len(readings) == 1:
            return Proposal(candidates=candidates, confident=True)
        return Proposal(
            candidates=candidates, reason=f"the sentence has {len(readings)} meanings in this model"
        )

    def _ranked(self, sentence: str, given: Given | None, limit: int) -> Proposal:
        too_long = Proposal(reason=f"the rule has more than {MOST_WORDS} words; split it into shorter ones")
        if len(sentence) > 20 * MOST_WORDS:
            return too_long
        words = read_words(sentence)
        if not any(word.text.isalnum() for word in words.words):
            return Proposal(reason="the sentence is empty")
        if len(words.words) > 2 * MOST_WORDS or len(sentence.split()) > MOST_WORDS:
            return too_long
        if not any(not declared.stub for declared in self._model.classes.values()):
            return Proposal(reason=f"{self._model.name} has no class to write a rule about")
        with self._lock:
            synthesis = self._grammar.synthesize(sentence, given and given.written, PARSES)
            catalogue = self._catalogue
        pool, judge = (
            Pool(catalogue, load_network(), words, given, synthesis, max(limit, CANDIDATES)),
            load_judge(),
        )
        ranked = sorted(zip(judge.chances(pool), pool.candidates, strict=True), key=lambda pair: -pair[0])[
            :limit
        ]
        candidates = [self._proposed(pool, candidate, chance) for chance, candidate in ranked]
        if rules := _parsed_rules(sentence, synthesis):
            return _led_by(rules, candidates)
        chance, best = ranked[0] if ranked else (0, None)
        objection = explaining.objection(pool, best) if best else None
        if (
            best
            and objection is None
            and chance >= (judge.threshold_in_context if given else judge.threshold)
        ):
            return Proposal(candidates=tuple(candidates), confident=True)
        unknown = explaining.unknown_words(pool, best)
        reason = explaining.reason(pool, best, objection, unknown, [chance for chance, _ in ranked])
        return Proposal(candidates=tuple(candidates), reason=reason, unknown_words=unknown)

    def _proposed(self, pool: Pool, candidate: Candidate, chance: float) -> Proposed:
        constraint = candidate.parsed.constraint if candidate.parsed else candidate.constraint
        return Proposed(
            ocl=portable(constraint, self._model)
            or print_constraint(constraint, self._model, constraint.dialect),
            constraints=(constraint,),
            probability=chance,
            origin="grammar" if candidate.parsed else "decoder",
            links=explaining.links(pool, candidate),
            notes=tuple(mismatch.message for mismatch in candidate.mismatches if mismatch.kind != "invented"),
        )

    def _in_parts(self, text: str, parts: Sequence[Span], given: Given | None, whole: Proposal) -> Proposal:
        """One constraint for each part, if each is answered on its own. Otherwise the text is one rule."""
        answers = [self._ranked(" " * start + text[start:end], given, 1).answer for start, end in parts]
        found = list({answer.ocl: answer for answer in answers if answer}.values())
        if all(answers):
            return _led_by(_together(found), whole.candidates)
        candidates = whole.candidates
        if found and not whole.confident:
            # The other parts may only explain, so these are suggested first.
            some = _together(found)
            candidates = _led_by(replace(some, probability=some.probability / 2), candidates).candidates
        return replace(whole, candidates=tuple(_noting_gaps(c, text, parts) for c in candidates))


def _led_by(answer: Proposed, others: Sequence[Proposed]) -> Proposal:
    """An answer from outside the ranking, and then its candidates, which share the chance that is left."""
    left = min(1 - answer.probability, answer.probability)
    rest = (
        replace(other, probability=other.probability * left) for other in others if other.ocl != answer.ocl
    )
    return Proposal(candidates=(answer, *rest), confident=True)


def _noting_gaps(candidate: Proposed, text: str, parts: Sequence[Span]) -> Proposed:
    """A part that a reading makes nothing of may be a remark, or a second rule."""
    starts = [link.span.start for link in candidate.links]
    gaps = [text[start:end] for start, end in parts if starts and not any(start <= at < end for at in starts)]
    return replace(candidate, notes=(*candidate.notes, *(f"nothing was made of '{gap}'" for gap in gaps)))


def _together(answers: Sequence[Proposed]) -> Proposed:
    return Proposed(
        ocl="\n".join(answer.ocl for answer in answers),
        constraints=tuple(constraint for answer in answers for constraint in answer.constraints),
        probability=prod(answer.probability for answer in answers),
        origin="grammar" if all(answer.origin == "grammar" for answer in answers) else "decoder",
        links=tuple(link for answer in answers for link in answer.links),
        notes=tuple(note for answer in answers for note in answer.notes),
    )


def _parsed_rules(sentence: str, synthesis: Synthesis) -> Proposed | None:
    if not synthesis.readings or len((first := synthesis.readings[0]).constraints) < 2:
        return None
    return Proposed(
        ocl=first.ocl,
        constraints=first.constraints,
        probability=_PARSED_RULES,
        origin="grammar",
        links=explaining.spelt_links(sentence, first.constraints),
        notes=first.notes,
    )


def _traced(proposal: Proposal, rewriting: Rewriting, sentence: str) -> Proposal:
    """The proposal with the places and words of the sentence as the user wrote it."""

    def traced(words: _Words) -> _Words:
        span = rewriting.origin(words.span)
        return replace(words, span=span, text=sentence[span.start : span.end])

    candidates = tuple(replace(c, links=tuple(map(traced, c.links))) for c in proposal.candidates)
    return replace(proposal, candidates=candidates, unknown_words=tuple(map(traced, proposal.unknown_words)))
