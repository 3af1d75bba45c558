"""What the wording of a whole text says about its kind: several rules, a definition, or no rule at all."""

from __future__ import annotations

import re

from pathocl_emf.engines.offline.english.cues import split_context
from pathocl_emf.source import Span

_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bno)[.!]\s+(?=[A-Z'\"])|;\s+")
_NEW_SUBJECT = re.compile(
    r",? and (?=(?:an?|each|every|all|no) (?:[\w'-]+ ){1,4}?(?:must|shall|may|can|has|have|is|are)\b)"
)
_CONDITION = re.compile(r"\b(if|when|whenever|unless|while|once|only|that|which|who|between|both)\b", re.I)
# A part that starts so, or that has such a word, leans on the part before it.
_LEANING = re.compile(
    r"^\W*(otherwise|else|it|its|they|their|this|that|these|those|such|then|so|but)\b|\bof them\b", re.I
)
_DEFINITION = re.compile(
    r"\b(?:is|are) (?:one|ones|those|(?:an?y?|the|all) (?:[\w-]+ ){1,3}?)\s*(?:that|which|who|whose|with|"
    r"where|for which)\b"
    r"|\b(?:is|are) (?:defined|derived|computed|calculated|given) (?:as|by|from|to be|if|when)\b"
    r"|\b(?:means|equals|counts as|if and only if|iff|exactly when)\b",
    re.I,
)
# It gives the value of a feature. Of a flag it is a plain claim: "A root is its own parent."
_IDENTITY = re.compile(r"\b(?:is|are) (?:the|its|their|all|those)\b", re.I)
_DEMAND = re.compile(
    r"\b(must|shall|should|may|can|cannot|never|not|no|only|ha(?:s|ve) to|needs?)\b|n['’]t\b", re.I
)
_TERM_DEFINED = re.compile(r"^\W*(?:an?|the)?\s*(.+?)\s+(?:is|are|means)\s", re.I)


def without_remark(sentence: str) -> str:
    """The sentence with blanks for a remark such as "(use Person as context)", so that places stay."""
    rest, remarked = split_context(sentence)
    if remarked is None:
        return sentence
    start = next(
        (place for place, pair in enumerate(zip(sentence, rest, strict=False)) if len(set(pair)) > 1),
        len(rest),
    )
    return rest[:start] + " " * (len(sentence) - len(rest)) + rest[start:]


def rules_in(text: str) -> list[Span]:
    """The parts of a text that could each be a rule: its sentences, or clauses with new subjects."""
    cuts = [found.span() for found in _SENTENCE_END.finditer(text)]
    if not cuts and not _CONDITION.search(text):
        cuts = [found.span() for found in _NEW_SUBJECT.finditer(text)]
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    spans = [Span(*pair) for pair in zip(starts, ends, strict=True)]
    return (
        [Span(0, len(text))] if any(_LEANING.search(text[start:end]) for start, end in spans[1:]) else spans
    )


def defines(sentence: str) -> bool:
    """Whether it says what is, and demands nothing: "A serious event is one that ..."."""
    return _states(_DEFINITION, sentence)


def gives_value(sentence: str) -> bool:
    """Whether it is a definition, or says what a feature is: "The total is the sum of ..."."""
    return defines(sentence) or _states(_IDENTITY, sentence)


def _states(verb: re.Pattern[str], sentence: str) -> bool:
    found = verb.search(sentence)
    return found is not None and not _DEMAND.search(sentence[: found.start()])


def defined_term(sentence: str) -> str:
    """The words before the verb of a definition: "serious event"."""
    found = _TERM_DEFINED.match(sentence)
    return found[1].lower() if found else ""
