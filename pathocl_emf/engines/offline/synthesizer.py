"""From a sentence to checked constraints, or to the reason why there is none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import exp

from pathocl_emf.engines.offline.contexts import given_contexts, likely_contexts
from pathocl_emf.engines.offline.english import cues
from pathocl_emf.engines.offline.english.grammar import grammar
from pathocl_emf.engines.offline.english.leaves import Leaves
from pathocl_emf.engines.offline.english.syntax import Clause
from pathocl_emf.engines.offline.english.tokens import Token, tokenize
from pathocl_emf.engines.offline.lexicon.grounding import Lexicon
from pathocl_emf.engines.offline.meaning.audit import Sentence, objection, unclear_scope
from pathocl_emf.engines.offline.meaning.discourse import Search
from pathocl_emf.engines.offline.meaning.routes import Atlas
from pathocl_emf.engines.offline.meaning.search import Context, Meaning, meanings
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import ClauseKind
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.printer import print_constraint
from pathocl_emf.ocl.reading import check_numbers
from pathocl_emf.ocl.translation import portable
from pathocl_emf.ocl.tree import Constraint, Dialect

_MOST_WORDS = 70
_BEAM = 8
_MOST_PARSES = 32
# These bound the work on a sentence: the phrases that the chart tries, and the choices of the search.
_MOST_PHRASES, _MOST_STEPS = 12_000, 8_000
# The dearest reading that is still given: an allowance for the sentence, and one for each of its words.
_LIMIT, _LIMIT_PER_WORD = 1.4, 0.04
# A second reading this close to the first is a real rival.
_RIVALRY = 0.08
# How many readings are checked against the sentence.
_MOST_TRIED = 4


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    # One for each rule that the sentence holds.
    constraints: tuple[Constraint, ...]
    ocl: str
    # In (0, 1]; 1 where every word is the model's own and nothing had to be supplied.
    score: float
    # What was assumed, such as the unit of an attribute.
    notes: tuple[str, ...] = ()

    @property
    def constraint(self) -> Constraint:
        return self.constraints[0]


@dataclass(frozen=True, slots=True, kw_only=True)
class Synthesis:
    """Readings, best first. With none the engine declines, and `reason` says why."""

    readings: tuple[Reading, ...] = ()
    unknown_words: tuple[str, ...] = ()
    reason: str | None = None
    # The second reading fits the sentence about as well as the first.
    ambiguous: bool = False
    # Readings that were found, but that leave out or change something of the sentence. They are no answer.
    rejected: tuple[Reading, ...] = ()
    # The fault is the sentence's own, so that no other engine should answer it either.
    final: bool = False


class Synthesizer:
    """Writes OCL for sentences about one model."""

    def __init__(self, model: ClassModel) -> None:
        self._model = model
        self._lexicon = Lexicon(model)
        self._atlas = Atlas(model)

    def synthesize(self, sentence: str, context: str | None = None, k: int = 1) -> Synthesis:
        """Up to `k` readings, and the rival of an ambiguous one. `context` is `Class` or `Class::name`."""
        sentence, remarked = cues.split_context(sentence)
        if len(sentence) > 20 * _MOST_WORDS or len(tokens := tokenize(sentence)) > _MOST_WORDS:
            return Synthesis(reason=f"the rule has more than {_MOST_WORDS} words; split it into shorter ones")
        if not tokens:
            return Synthesis(reason="the sentence is empty")
        leaves = Leaves(tokens, self._lexicon)
        contexts = likely_contexts(leaves.names.values(), self._atlas)
        if (written := context or remarked) and not (contexts := given_contexts(written, self._model)):
            return Synthesis(
                reason=f"the context '{written}' is not a class or operation of {self._model.name}"
            )
        named = leaves.model_words()
        if cues.merely_permits(tokens) or cues.waives(tokens, named):
            return Synthesis(reason="the sentence permits something and rules nothing out", final=True)
        if hedge := cues.hedge(tokens, named):
            return Synthesis(
                unknown_words=(hedge,),
                reason=f"'{hedge}' allows exceptions, and a constraint has none",
                final=True,
            )
        limit = _LIMIT + _LIMIT_PER_WORD * len(tokens)
        parses = _parses(leaves, limit)
        quantities = tuple(token.quantity for token in tokens if token.quantity and token.quantity.unit)
        search = Search(
            self._atlas, limit, _MOST_STEPS, cues.is_transitive(tokens), cues.call_bias(tokens), quantities
        )
        if parses and len(rules := cues.separate_rules(parses[0][1])) > 1:
            found = self._several(parses[0][0], rules, contexts, search, tokens)
        else:
            found = self._readings(meanings(parses, contexts, search), tokens)
        if not (readings := list(islice(found, max(k, _MOST_TRIED)))):
            return self._declined(leaves, parsed=bool(parses))
        return _audited(readings, sentence, Sentence(tokens, leaves, self._atlas), k)

    def _several(
        self,
        cost: float,
        rules: list[Clause],
        contexts: list[Context],
        search: Search,
        tokens: Sequence[Token],
    ) -> Iterator[Reading]:
        """The best reading of each rule, together."""
        parts = []
        for rule in rules:
            share = replace(search, steps=search.steps // len(rules))
            found = self._readings(meanings([(cost, rule)], contexts, share), tokens)
            if (best := next(found, None)) is None:
                return
            parts.append(best)
        yield Reading(
            constraints=tuple(part.constraint for part in parts),
            ocl="\n".join(part.ocl for part in parts),
            score=min(part.score for part in parts),
        )

    def _readings(self, found: Sequence[Meaning], tokens: Sequence[Token]) -> Iterator[Reading]:
        seen: set[str] = set()
        for cost, context, body, outcome in found:
            afterwards = outcome or cues.tells_outcome(tokens)
            kind: ClauseKind = "inv" if not context.operation else "post" if afterwards else "pre"
            for dialect in Dialect:
                draft = Constraint(kind, context.class_name, body, dialect, member=context.operation)
                text = print_constraint(draft, self._model, dialect)
                if text in seen:
                    break
                if (checked := check_candidate(self._model, text, dialect)).valid:
                    seen.add(text)
                    ocl = portable(checked.constraints[0], self._model) or text
                    yield Reading(constraints=checked.constraints, ocl=ocl, score=_score(cost))
                    break

    def _declined(self, leaves: Leaves, *, parsed: bool) -> Synthesis:
        if unknown := leaves.unknown_words(grammar().words):
            words = ", ".join(f"'{word}'" for word in unknown)
            return Synthesis(
                unknown_words=unknown,
                reason=f"not understood: {words}; {self._model.name} has nothing of such a name",
            )
        if parsed:
            return Synthesis(
                reason=f"the words are known, but {self._model.name} does not connect them in this way"
            )
        return Synthesis(reason="the words are known, but the sentence's structure is not understood")


def _audited(found: list[Reading], text: str, sentence: Sentence, k: int) -> Synthesis:
    """Keep what is true to the sentence. Only a real rival takes the place of a rejected reading."""
    readings, rejected, reasons = [], [], []
    for reading in found:
        mismatches = [m for m in check_numbers(text, *reading.constraints) if m.kind != "invented"]
        reason = next((m.message for m in mismatches if m.serious), None) or objection(
            reading.constraints, sentence
        )
        if reason:
            rejected.append(replace(reading, notes=(reason,)))
            reasons.append(reason)
        else:
            readings.append(replace(reading, notes=tuple(m.message for m in mismatches)))
    if not readings or readings[0].score < found[0].score * _score(_RIVALRY):
        final = reasons[0] in unclear_scope(found[0].constraints, sentence)
        return Synthesis(reason=reasons[0], rejected=(*rejected, *readings), final=final)
    ambiguous = len(readings) > 1 and readings[1].score >= readings[0].score * _score(_RIVALRY)
    kept = tuple(readings[: max(k, 2) if ambiguous else k])
    return Synthesis(readings=kept, ambiguous=ambiguous, rejected=tuple(rejected))


def _parses(leaves: Leaves, limit: float) -> list[tuple[float, Clause]]:
    phrases = grammar().parse(leaves.items(), "CLAUSE", _BEAM, limit, _MOST_PHRASES)
    whole = [
        (item.cost + rest, item.value)
        for item in phrases
        if (rest := leaves.cost_of_rest(item.end)) is not None
    ]
    return sorted(whole, key=lambda parse: parse[0])[:_MOST_PARSES]


def _score(cost: float) -> float:
    return exp(-cost / 4)
