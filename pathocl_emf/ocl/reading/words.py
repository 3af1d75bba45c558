"""English words from a model's identifiers."""

import re
from typing import NamedTuple

import inflection

from pathocl_emf.model.elements import Property
from pathocl_emf.model.types import DATE

_WORD = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[^\W\dA-Z_]+|[A-Z]|\d+")
_SPELT_OUT = {"nr": "number of", "num": "number of", "nb": "number of", "max": "maximum", "min": "minimum"}
_ACRONYMS = re.compile(r"id|ceo|url|uri|isbn|gpa|ssn|vat|pin|iban|uuid|cpu|vip")
_PREPOSITIONS = re.compile(
    r"about|after|at|before|by|for|from|in|into|of|on|out|over|since|thru|to|under|until|with"
)
_COLLECTIVES = re.compile(r"staff|crew|personnel|team|cast|faculty|audience|board|committee|family")
_CONTAINERS = re.compile(
    r"fleet|portfolio|catalog|catalogue|collection|queue|pool|backlog|cart|basket|agenda"
)
_RELATIVE = re.compile(
    r"higher|lower|upper|next|previous|prev|first|last|left|right|current|other|inner|outer"
)
_MOMENTS = re.compile(r".*\bdate\b.*|(start|end|begin|finish|arrival|depart|departure) ?(time|date)|birthday")
_ABBREVIATIONS = {"nr": "number", "num": "number", "qty": "quantity", "amt": "amount"}
_MASS_NOUNS = re.compile(
    r"equipment|luggage|baggage|information|data|stock|inventory|history|feedback|software"
)
_VERBS = re.compile(
    r"(accept|allow|appl(?=ie)|attend|belong|contain|depend|employ|exist|expire|extend|follow|hold|implement|include"
    r"|inherit|know|like|live|manage|need|own|participate|provide|receive|refer|require|sell|serve|smoke|speak"
    r"|supervise|support|take|teach|use|want|work|write)(i?e)?s"
)
# Verbs that are nouns as well, unless they lead to a class of their own name.
_ACTIONS = re.compile(
    r"(borrow|buy|control|cover|drive|handle|lead|offer|operate|play|produce|publishe|rent|run|store|unlock|visit)s"
)
_ADJECTIVES = re.compile(
    r"\w+(ed|ive|able|ible|al|ous|ful|ic|ent|ant|ing|less|ary|ory|ile|ate)|abstract|alive|busy|complete|dead|done"
    r"|due|empty|female|free|frozen|full|hidden|idle|invalid|lost|male|new|obsolete|offline|online|only|open"
    r"|overdue|paid|ready|safe|secure|sick|single|sold|stolen|unique|unpaid|valid|\w*known|\w*written|broken|taken"
)
_PEOPLE = re.compile(
    r"\w+(er|or|ee|ist|ian|ant|man)|person|student|patient|client|resident|agent|parent|child|nurse|guest|pilot"
    r"|relative|adult|athlete|chef|coach|judge|citizen|individual|staff|head|pupil|patron|human|employe"
)
_PARTICIPLE = re.compile(r"\w{2,}[^e]ed")
_SILENT_H = re.compile(r"(hour|honest|honou?r|heir)")
_SOUNDS_LIKE_YOU = re.compile(r"(uni(?![nm])|us[aeu]|uti|eu|one\b|once)")


def words(identifier: str) -> str:
    """`maxNrPassengers` as "maximum number of passengers"."""
    found = [
        word if word[:2].isupper() and len(word) > 1 else word.lower()
        for word in _WORD.findall(identifier.rpartition("::")[2])
    ]
    spelt = [_SPELT_OUT.get(word, word) for word in found[:-1]] + [
        _ABBREVIATIONS.get(word, word) for word in found[-1:]
    ]
    text = " ".join(word.upper() if _ACRONYMS.fullmatch(word) else word for word in spelt)
    text = re.sub(r"\bnumber (?!of )(?=\w+s$)", "number of ", text.replace(" of of ", " of "))
    return re.sub(r"(?<=\bnumber of )[^\W\d][\w ]*", lambda rest: _counted(rest[0]), text) or identifier


def _counted(noun: str) -> str:
    """What follows "number of", which a name such as `nrPassenger` leaves in the singular."""
    head = _head(noun)[1]
    uncounted = (_PREPOSITIONS, _COLLECTIVES, _MASS_NOUNS, _RELATIVE, _PARTICIPLE)
    if len(head) < 3 or is_plural(noun) or any(kind.fullmatch(head) for kind in uncounted):
        return noun
    return plural(noun)


def _head(noun: str) -> tuple[str, str, str]:
    """A noun phrase split around the word that takes the plural."""
    front, of, back = (*re.split(r"( (?:of|as|in|for|per|on|to|by) )(?=[^”]*$)", noun, maxsplit=1), "", "")[
        :3
    ]
    before, space, head = front.rpartition(" ")
    return before + space, head, of + back


def singular(noun: str) -> str:
    before, head, after = _head(noun)
    if head.endswith(("ss", "us", "is", "a")):
        return noun
    return before + (head[:-1] if re.fullmatch(r"[A-Z]+s", head) else inflection.singularize(head)) + after


def plural(noun: str) -> str:
    before, head, after = _head(noun)
    if _PARTICIPLE.fullmatch(head):
        return f"{noun} values"
    if head.isupper() or head.isdigit():
        return f"{before}{head}s{after}"
    return before + (f"{head}es" if head.endswith("us") else inflection.pluralize(head)) + after


def is_plural(noun: str) -> bool:
    return singular(noun) != noun


def class_noun(name: str) -> str:
    """What to call one object, even of a class such as `Orders`."""
    return singular(words(name))


def is_moment(identifier: str) -> bool:
    """Whether a number of this name is a point in time, so that less means earlier."""
    return bool(_MOMENTS.fullmatch(words(identifier)))


def with_article(noun: str) -> str:
    first = noun.lstrip("“")
    if first[:2].isupper():
        vowel = first[0] in "AEFHILMNORSX"
    else:
        vowel = bool(_SILENT_H.match(first) or (first[:1] in "aeiou" and not _SOUNDS_LIKE_YOU.match(first)))
    return f"{'an' if vowel else 'a'} {noun}"


def is_person(noun: str) -> bool:
    """Whether a noun may name a person, for whom "its" would be wrong."""
    return bool(_PEOPLE.fullmatch(_head(noun)[1]))


def _is_noun(name: str) -> bool:
    parts = name.split() or [name]
    return not (
        _PREPOSITIONS.fullmatch(parts[-1])
        or _VERBS.fullmatch(parts[0])
        or parts[0] in ("is", "has", "can")
        or _PARTICIPLE.fullmatch(name)
    )


def property_noun(member: Property) -> str:
    """What to call a property's value, or one of its values if it has many."""
    name, head = words(member.name), _head(words(member.name))[1]
    target = words(member.target) if member.target else None
    acts = member.many and target is not None and _ACTIONS.fullmatch(name) and singular(name) not in target
    if acts or (target and len(name) <= 2 and name != target) or not _is_noun(name):
        kind = singular(target) if target else "date" if member.type == DATE else "value"
        return f"“{name}” {'link' if name == target else kind}"
    if target and (
        _RELATIVE.fullmatch(name) or (member.many and head not in target and _CONTAINERS.fullmatch(head))
    ):
        return f"{name} {singular(target)}"
    if member.many and _COLLECTIVES.fullmatch(head) and head not in (target or ""):
        return f"{name} member"
    if member.many and (_MASS_NOUNS.fullmatch(head) or head == "list"):
        return f"{name} item"
    return singular(name) if member.many or name == target else name


class Predicate(NamedTuple):
    """A verb in its base form, and what follows it."""

    verb: str
    rest: str


def flag_predicate(identifier: str) -> Predicate:
    """What a Boolean property or operation says of its object: `needsHelp` is "need help"."""
    name = words(identifier)
    first, _, rest = name.partition(" ")
    if first == "is" and rest:
        described = _ADJECTIVES.fullmatch(rest.split()[-1]) or any(map(_PREPOSITIONS.fullmatch, rest.split()))
        return Predicate("be", rest if described else with_article(rest))
    if first == "has" and rest:
        return Predicate(
            "have", rest if singular(rest) != rest or _ADJECTIVES.fullmatch(rest) else with_article(rest)
        )
    if first == "can" and rest:
        return Predicate("be", f"able to {rest}")
    if _VERBS.fullmatch(first):
        return Predicate(inflection.singularize(first) if first != "lives" else "live", rest)
    if _PREPOSITIONS.fullmatch(first) or _ADJECTIVES.fullmatch(name) or name == "read only":
        return Predicate("be", name)
    return Predicate("be", f"marked “{name}”")


def third_person(verb: str) -> str:
    if verb in ("be", "have"):
        return "is" if verb == "be" else "has"
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if verb.endswith(("ch", "sh", "s", "x")) else "s")


def listed(items: list[str], word: str) -> str:
    """ "a, b and c"."""
    return f" {word} ".join(items) if len(items) < 3 else f"{', '.join(items[:-1])} {word} {items[-1]}"
