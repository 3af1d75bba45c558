"""The English words inside a model's identifiers: `maxNrPassengers` is "maximum number passengers"."""

import re
import unicodedata
from functools import lru_cache

# What modelers commonly shorten. A short form that is also an ordinary word is left out.
_SHORT_FORMS = """
    acc=account acct=account addr=address admin=administrator amt=amount app=application appt=appointment
    approx=approximate arg=argument arr=arrival asc=ascending assoc=association attr=attribute
    auth=authorization avail=available avg=average bal=balance bday=birthday calc=calculate
    ceo=chief_executive_officer cfg=configuration char=character cmd=command cnt=count col=column
    cond=condition config=configuration coord=coordinate ctrl=control ctx=context cur=current curr=current
    cust=customer db=database decl=declaration def=definition dep=departure dept=department desc=description
    descr=description dest=destination diff=difference dir=directory dist=distance dob=date_of_birth
    doc=document dst=destination dt=date dur=duration elem=element emp=employee env=environment err=error
    est=estimated eta=estimated_time_of_arrival evt=event exec=execution exp=expiry expr=expression
    ext=external freq=frequency func=function govt=government gpa=grade_point_average grp=group hr=hour
    hrs=hours id=identifier idx=index img=image impl=implementation info=information init=initial
    kg=kilograms km=kilometres lang=language lat=latitude len=length lib=library lic=licence lng=longitude
    loc=location lon=longitude lvl=level max=maximum mem=memory mgmt=management mgr=manager min=minimum
    mins=minutes msg=message nb=number nbr=number no=number nr=number num=number obj=object op=operation
    org=organization param=parameter passwd=password pax=passengers pct=percent perc=percent pkg=package
    pmt=payment pos=position pref=preference prev=previous prio=priority prod=product prof=professor
    prog=program proj=project prop=property pts=points pwd=password qty=quantity rcpt=receipt ref=reference
    reg=registration repo=repository req=request resp=response sched=schedule sec=seconds secs=seconds
    seq=sequence spec=specification src=source ssn=social_security_number std=standard stmt=statement
    svc=service sys=system tel=telephone temp=temperature tgt=target tot=total trans=transaction
    tx=transaction txn=transaction txt=text usr=user val=value var=variable ver=version vol=volume
    wgt=weight wt=weight yr=year yrs=years
"""
ABBREVIATIONS: dict[str, tuple[str, ...]] = {
    short: tuple(full.split("_")) for short, full in (entry.split("=") for entry in _SHORT_FORMS.split())
}

_IRREGULAR_PLURALS = {
    "alumni": "alumnus",
    "analyses": "analysis",
    "axes": "axis",
    "children": "child",
    "criteria": "criterion",
    "diagnoses": "diagnosis",
    "feet": "foot",
    "halves": "half",
    "indices": "index",
    "leaves": "leaf",
    "lives": "life",
    "matrices": "matrix",
    "men": "man",
    "people": "person",
    "shelves": "shelf",
    "teeth": "tooth",
    "theses": "thesis",
    "vertices": "vertex",
    "wives": "wife",
    "women": "woman",
}
_NOT_PLURAL = frozenset(
    {"alias", "always", "atlas", "bias", "canvas", "does", "lens", "news", "series", "species"}
)
_PLURAL_ENDINGS = (
    (re.compile(r"^(movie|cookie|calorie|[dlpt]ie|cache|niche|menu|taxi|api|cpu|gpu|sku|uri)s$"), r"\1"),
    (re.compile(r"(ss|x|zz|ch|sh|^bus|status|bonus|campus|virus|alias|hero|cargo)es$"), r"\1"),
    (re.compile(r"ies$"), "y"),
    (re.compile(r"(?<![sui])s$"), ""),
)
_DERIVED_ENDING = re.compile(
    r"(?<=\w{3})(ing|ied|ed|er|e|y)$|(?<=\w{4})(ation|ion|ment|ance|ence|ant|ent|able|ity|ship|ate?|al|or|ee|ly)$"
)
# Over an identifier's shape (A upper case, a other letter, 0 digit): `URLs`, `XML` in `XMLFile`, `File`, `2`.
_WORD_SHAPE = re.compile(r"A{2,}s(?![as])|A+(?![as])|A?[as]+|0+")


@lru_cache(maxsize=65536)
def split_identifier(name: str) -> tuple[str, ...]:
    """The lower-case words of camelCase, snake_case or spaced text, without any package prefix.

    >>> split_identifier("maxNrPassengers"), split_identifier("XMLFile_v2")
    (('max', 'nr', 'passengers'), ('xml', 'file', 'v', '2'))
    """
    name = unicodedata.normalize("NFC", name.rpartition("::")[2])
    shape = "".join(map(_shape, name))
    return tuple(name[match.start() : match.end()].lower() for match in _WORD_SHAPE.finditer(shape))


def expand(word: str) -> tuple[str, ...]:
    """What a lower-case word stands for: itself, unless it is a common abbreviation or its plural."""
    return ABBREVIATIONS.get(word) or ABBREVIATIONS.get(word.removesuffix("s")) or (word,)


def identifier_words(name: str) -> tuple[str, ...]:
    """An identifier's words, with abbreviations written out.

    >>> identifier_words("maxNrPassengers")
    ('maximum', 'number', 'passengers')
    """
    words = split_identifier(name)
    # `no` is a number in `seatNo` and `noOfSeats`, but not in `noShow`.
    negated = words[:1] == ("no",) and words[1:2] not in ((), ("of",))
    return words[:negated] + tuple(full for word in words[negated:] for full in expand(word))


@lru_cache(maxsize=65536)
def singular(word: str) -> str:
    """A lower-case noun's singular, by rule: a tagger is unreliable on a name that stands alone."""
    if word in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[word]
    if len(word) > 3 and word not in _NOT_PLURAL:
        for ending, replacement in _PLURAL_ENDINGS:
            if ending.search(word):
                return ending.sub(replacement, word)
    return word


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """A key that the derived forms of a lower-case word share.

    >>> {stem(word) for word in ("supervises", "supervisor", "supervised", "supervision")}
    {'supervis'}
    """
    word = singular(word)
    for _ in range(2):
        word = _DERIVED_ENDING.sub("", word)
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def abbreviates(short: str, word: str) -> bool:
    """Whether `short` could be an ad hoc abbreviation: the start of `word`, or its consonants (`mngr`)."""
    if not 3 <= len(short) <= len(word) - 2 or short[0] != word[0]:
        return False
    letters = iter(word)
    return word.startswith(short) or (
        not set(short[1:]) & set("aeiouy") and all(letter in letters for letter in short)
    )


def _shape(character: str) -> str:
    if character.isupper():
        return "A"
    if character.isalpha():
        return "s" if character == "s" else "a"
    return "0" if character.isdigit() else " "
