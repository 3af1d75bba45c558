"""Finds the OCL in a language model's reply."""

import html
import re

_THINKING = re.compile(r"<think>.*?(?:</think>|\Z)", re.S | re.I)
# The last opening tag before the closing one counts: replies often repeat "in a <OCL> tag" first.
_TAGGED = re.compile(
    r"<\s*ocl\s*>((?:(?!<\s*ocl\s*>).)*?)(?:<\s*[/\\]\s*ocl\s*>|(?=<\s*ocl\s*>)|\Z)", re.S | re.I
)
_FENCED = re.compile(r"```(?:[\w+-]*[ \t]*\n|ocl[ \t])?(.*?)(?:```|\Z)", re.S | re.I)
_HEADER = r"[Cc]ontext\s+(?:[\w, ]+:\s*)?[\w:']+(?:\([^)]*\)[^\n]*?)?\s*:?\s*(?:inv|pre|post|body|def)\b"
_CONTEXT = re.compile(rf"\b(?:package\s+[\w:]+\s+)?{_HEADER}")
_QUOTED = re.compile(rf"`\s*({_HEADER}[^`]*)`")
# A line of English: a capitalised word and then plain words, or a heading such as "Explanation:".
_PROSE = re.compile(
    r"\n[ \t]*[*#-]*[ \t]*[A-Z][a-z]*(?::(?!:)|,? (?!(?:and|or|xor|implies|in|then|else)\b)[A-Za-z`'])"
)
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos|#\d+);")


def extract_ocl(reply: str) -> str:
    """The constraint without tags, fences or chatter; the whole reply where none can be made out."""
    text = _THINKING.sub("", reply.replace("\r\n", "\n"))
    tagged = [match for match in _TAGGED.finditer(text) if match[1].strip()]
    closed = [match[1] for match in tagged if match.end(1) < match.end()]
    for piece in (*closed, *(match[1] for match in tagged)):
        if _CONTEXT.search(piece):
            return _clean(piece, delimited=piece in closed)
    if closed and not _CONTEXT.search(text):
        return _clean(closed[0], delimited=True)
    return _clean(re.sub(r"</?ocl>", "", text, flags=re.I), delimited=False)


def _clean(text: str, *, delimited: bool) -> str:
    text = re.sub(r"<!\[CDATA\[(.*?)\]\]>", r"\1", text, flags=re.S)
    if blocks := [block for block in _FENCED.findall(text) if block.strip()]:
        with_context = [block for block in blocks if _CONTEXT.search(block)]
        if with_context or not _CONTEXT.search(text):
            text, delimited = (with_context or blocks)[0], True
    if quoted := _QUOTED.search(text):
        text = quoted[1]
    elif not delimited and (start := _CONTEXT.search(text)):
        text = text[start.start() :].partition("```")[0]
        if prose := _PROSE.search(text):
            text = text[: prose.start()]
    # A model that takes the tag for XML escapes every `<` and `>`. Otherwise an entity is a string's text.
    if _ENTITY.search(re.sub(r"'[^']*'", "", text)):
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text.strip().strip("`").strip()
