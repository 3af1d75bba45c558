"""A rule's words, numbers and quoted strings, each with spaCy's lemma and tag."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from typing import Literal

from pathocl_emf.retrieval.language import load_pipeline


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    # In lower case, with contractions written out.
    word: str
    kind: Literal["word", "number", "text", "mark"] = "word"
    number: int | float = 0
    lemma: str = ""
    tag: str = ""
    # Written as `name()`, so it can only be an operation.
    called: bool = False
    # Inside brackets, or after "i.e.": it may merely say again what was said.
    aside: bool = False


_SMALL_NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: value for value, word in enumerate(_SMALL_NUMBERS.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}

_REWRITES = tuple(
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\b(?:cannot|can't)", "can not"),
        (r"\bwon't", "will not"),
        (r"\bshan't", "shall not"),
        (r"n't\b", " not"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"\b(it|there|that|who|he|she)'s\b", r"\1 is"),
        (r"\b(?:him|her)(?:self)?(?:/| or )(?:him|her)self\b", "itself"),
        (r"\b(?:his|her)(?:/| or )(?:his|her)\b", "its"),
        (r"\b(?:him|her)(?:/| or )(?:him|her)\b|\bs/he\b|\(s\)he\b|\bs?he(?:/| or )s?he\b", "they"),
        (r"\band/or\b", "or"),
        (r"\bno-one\b", "no one"),
        (r"\be-mail", "email"),
        (r"\bre-(?=\w)", "re"),
        (r"\bout-?((?:earn|bid|rank|last|score|spend)s?)\b", r"\1 more than"),
        (r"(?<=\w)\(s\)", "s"),
        (r"(?<=\d)\s?(?:-|\.\.)\s?(?=\d)", " to "),
        (r"[$€£]\s?(?=\d)", ""),
    )
)
_QUOTED = re.compile(r"""(?<![\w'])(?:``(.*?)''|"(.*?)"|[`'](.*?)['`](?!\w))""")
_PIECE = re.compile(
    r"""(?P<number>(?:(?<![\w)])-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,30})(?:\.\d+)?)
      | (?P<aside>i\.e\.)
      | (?P<title>(?:Mrs?|Ms|Dr|Prof)\.)
      | (?P<word>[^\W\d]\w*)(?P<call>\s?\([\s.]*\))?
      | (?P<genitive>'s\b|(?<=s)')
      | (?P<mark><=|>=|<>|!=|==|(?<!\w)-|-(?!\w)|[^\s\w-])""",
    re.VERBOSE,
)
_TYPOGRAPHY = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": ",", "−": "-", "≤": "<=", "≥": ">=", "≠": "<>"}
)


def tokenize(sentence: str) -> list[Token]:
    text = unicodedata.normalize("NFKC", sentence.encode(errors="replace").decode()).translate(_TYPOGRAPHY)
    tokens: list[Token] = []
    position = 0
    for quoted in _QUOTED.finditer(text):
        tokens += _unquoted(text[position : quoted.start()])
        content = next(group for group in quoted.groups() if group is not None)
        tokens.append(Token(content, f"'{content}'", "text"))
        position = quoted.end()
    tokens = _mark_asides(_join_numbers(tokens + _unquoted(text[position:])))
    while tokens and tokens[-1].word in (".", "!", ";", ","):
        tokens.pop()
    return _tagged(tokens)


def _unquoted(text: str) -> list[Token]:
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    tokens = []
    for piece in _PIECE.finditer(text):
        found = piece.group()
        if piece["number"]:
            tokens.append(Token(found, found, "number", _plain(Decimal(found.replace(",", "")))))
        elif piece["title"]:
            tokens.append(Token(found, f"'{found}'", "text"))
        elif piece["word"]:
            tokens.append(Token(piece["word"], piece["word"].lower(), called=bool(piece["call"])))
        else:
            tokens.append(Token(found, "'s" if piece["genitive"] else found, "mark"))
    return tokens


def _plain(number: Decimal) -> int | float:
    return int(number) if number == int(number) else float(number)


def _join_numbers(tokens: list[Token]) -> list[Token]:
    """Make one token of "two hundred and fifty", "a dozen" or "1.5 million"."""
    joined: list[Token] = []
    for token in tokens:
        last = joined[-1] if joined else Token("", "")
        value = _NUMBERS.get(token.word)
        scale = 1000 if token.word == "k" and last.kind == "number" else _SCALES.get(token.word)
        if scale and (last.kind == "number" or last.word == "a"):
            joined[-1] = _extended(last, token, _scaled(last.number or 1, scale))
        elif value is None:
            joined.append(token)
        elif _leaves_room(last, value):
            joined[-1] = _extended(last, token, last.number + value)
        elif last.word == "and" and len(joined) > 1 and joined[-2].word.rpartition(" ")[2] in _SCALES:
            joined[-2:] = [_extended(joined[-2], token, joined[-2].number + value)]
        else:
            joined.append(replace(token, kind="number", number=value))
    return joined


def _scaled(number: int | float, scale: int) -> int | float:
    # In "two thousand five hundred" the last word scales only the five.
    rest = number % 1000 if scale == _SCALES["hundred"] else number
    return _plain(Decimal(str(number - rest)) + Decimal(str(rest)) * scale)


def _leaves_room(last: Token, value: int) -> bool:
    spelt = last.kind == "number" and last.word[-1].isalpha()
    return spelt and last.number >= 20 and last.number % (10 if value < 10 else 100) == 0


def _extended(first: Token, second: Token, number: int | float) -> Token:
    return Token(f"{first.text} {second.text}", f"{first.word} {second.word}", "number", number)


def _mark_asides(tokens: list[Token]) -> list[Token]:
    marked = []
    depth, restating = 0, False
    for token in tokens:
        depth += token.word == "("
        restating = (restating or (token.word == "i.e." and not depth)) and token.word != "."
        marked.append(replace(token, aside=True) if depth or restating else token)
        depth -= token.word == ")" and depth > 0
    return marked


def _tagged(tokens: list[Token]) -> list[Token]:
    pipeline = load_pipeline()
    from spacy.tokens import Doc

    words = ["X" if token.kind == "text" else token.text for token in tokens]
    document = pipeline(Doc(pipeline.vocab, words=words), disable=["parser"])
    return [
        replace(token, lemma=tagged.lemma_.lower() if token.kind == "word" else token.word, tag=tagged.tag_)
        for token, tagged in zip(tokens, document, strict=True)
    ]


@cache
def lemma_of(word: str) -> str:
    """The dictionary form of a verb that stands alone."""
    return _tagged([Token(text, text) for text in ("it", "has", word)])[-1].lemma
