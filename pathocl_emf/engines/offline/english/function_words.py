"""The closed classes of English: the words that carry a rule's logic, and those that carry nothing."""

from __future__ import annotations

from collections import defaultdict

# Category, then value, then the phrases that have it.
_PHRASES: dict[str, dict[str, str]] = {
    "DET": {
        "a": "a|an|some|some of the|a certain|a particular",
        "the": "the|that|this|these|those|said|such|such a|our",
        "every": "every|each|all|all the|all of the|each of the|every one of the|every single|both|both the"
        "|each and every|all instances of|every instance of|each instance of|instances of|both of the",
        "any": "any|any of the|any one|any single|any given|either of the",
        "no": "no|none of the|not a single|not one|no single|neither of the|neither",
        "same": "the same|a same|identical|equal|the identical|a common|one and the same|the very same"
        "|matching|duplicate|a duplicate|same|an identical",
        "different": "different|a different|distinct|a distinct|unique|a unique|separate|a separate"
        "|pairwise different|pairwise distinct",
        "other": "another|any other|some other|other|an other",
    },
    # What may stand before a possessive or a pronoun: "all of its", "none of them".
    "PART": {
        "every": "all|all of|each of|every one of|both of|both",
        "any": "any of|either of",
        "no": "none of|neither of",
        "a": "some of",
    },
    "POSSESSIVE": {"its": "its|his|her|your|one 's", "their": "their"},
    "PRONOUN": {
        "it": "it|he|she|him|her",
        "they": "they|them",
        "itself": "itself|himself|herself|themselves|themself|oneself|yourself",
        "each other": "each other|one another",
        "you": "you|we",
        "result": "the result|the return value|the returned value|result",
        "argument": "the argument|the parameter|the given value",
    },
    "SOMEBODY": {
        "a": "someone|somebody|people|those|one",
        "any": "anyone|anybody",
        "every": "everyone|everybody",
        "no": "nobody|no one",
    },
    "SOMETHING": {"a": "something", "any": "anything", "every": "everything", "no": "nothing"},
    "MODAL": {
        "must": "must|shall|should|will|would|may|can|could|might|do|does|did|has to|have to|needs to|need to"
        "|need|ought to|has got to|have got to|gets to|get to",
    },
    "OBLIGED": {
        "to": "required to|allowed to|permitted to|supposed to|expected to|obliged to|able to|entitled to"
        "|meant to|guaranteed to|bound to|eligible to|authorized to|authorised to",
    },
    "BARRED": {
        "from": "forbidden to|forbidden from|prohibited from|barred from|unable to|banned from"
        "|prevented from|excluded from",
    },
    "FORBIDDEN": {
        "": "forbidden|prohibited|not allowed|not permitted|not possible|impossible|disallowed|illegal"
        "|not accepted|not acceptable|never allowed|never permitted|ruled out",
    },
    "ALLOWED": {"": "allowed|permitted|possible|acceptable"},
    "REQUIRED": {"": "required|mandatory|compulsory|needed|obligatory|necessary"},
    "NOT": {"not": "not|never|no longer|at no time|under no circumstances|in no case|non|at no point"},
    "ONLY": {"only": "only|solely|exclusively|nothing but|just"},
    "BE": {
        "be": "is|are|be|was|were|been|being|stay|stays|remain|remains|become|becomes|get|gets|count as"
        "|counts as|lie|lies|fall|falls|go|goes|drop|drops|come|comes|act as|acts as|serve as|serves as"
        "|marked as|marked|flagged as|flagged|set to|considered|listed as|registered as|rise|rises|turn|turns"
        "|end up|ends up|kept|classified as|recorded as|appear as|appears as|run|runs|sit|sits"
        "|found|measured|located|made|stand|stands",
    },
    "HAVE": {"have": "has|have|had|having|has got|have got|is made up of|are made up of|be made up of"},
    "WHO": {"who": "who|that|which|whom"},
    "IF": {
        "if": "if|when|whenever|where|in case|provided|provided that|as long as|so long as|while|as soon as"
        "|in the event that|on condition that|assuming|once|after|should",
    },
    "UNLESS": {"unless": "unless|except when|except if|except where|until|except while"},
    "IFF": {
        "iff": "if and only if|iff|exactly when|exactly if|precisely when|when and only when|just when"
        "|precisely if|if , and only if ,|when , and only when ,",
    },
    "JOIN": {"and": "and|but|as well as|and also|but also|yet", "or": "or|nor|or else"},
    "PREP": {
        word: word
        for word in (
            *("of", "in", "on", "at", "for", "to", "from", "by", "with", "within", "into", "onto"),
            *("under", "per", "as", "against", "among", "across", "inside", "through", "via", "during"),
            *("about", "towards", "upon", "amongst", "throughout", "aboard", "over", "using", "behind"),
        )
    }
    | {
        "in": "in|part of|a part of|on board|from within|from among|a member of|members of",
        "of": "of|out of",
    },
    "WITHOUT": {"without": "without|left out of|excluded from|absent from|lacking|outside|outside of"},
    # Before a number: "at most 5".
    "BOUND": {
        "<=": "at most|at the most|up to|a maximum of|maximum of|maximum|max|maximally|no more than|not more than"
        "|at maximum|only|<=|an upper limit of|a limit of|just",
        ">=": "at least|at the least|a minimum of|minimum of|minimum|min|no less than|no fewer than"
        "|not less than|not fewer than|at minimum|>=",
        ">": "more than|over|above|in excess of|greater than|>",
        "<": "less than|fewer than|under|below|<",
        "=": "exactly|precisely",
    },
    # After a number: "5 or more".
    "OR_BEYOND": {
        ">=": "or more|or above|or over|or greater|or higher|and above|and over|and up|at least|minimum"
        "|or later|or better|or larger|at the least|or up|at the very least",
        "<=": "or less|or fewer|or below|or under|or lower|and under|and below|at most|maximum|max"
        "|or earlier|or smaller|at the very most|at the most",
    },
    "COUNT": {
        "= 1": "one and only one|exactly one single|one single",
        "<= 1": "a single|only a single|one single",
        "> 1": "several|multiple|many",
    },
    "RELATION": {
        "=": "equal to|equals to|the same as|identical to|identical with|=|==|same as|exactly|equal with"
        "|equivalent to|precisely|given by|calculated as|computed as|defined as|derived as",
        "<>": "different from|different to|different than|other than|distinct from|unequal to|<>|!="
        "|someone other than|somebody other than",
        ">": ">|above|over|beyond|in excess of|past",
        "<": "<|below|under|beneath|short of",
        ">=": ">=|at least|at or above|equal to or above|a minimum of|at minimum|at the least",
        "<=": "<=|at most|at or below|equal to or below|up to|limited to|capped at|restricted to|within"
        "|a maximum of|at maximum|bounded by|limited by|capped by|at the most",
    },
    "WHEN": {
        "<": "before|prior to|ahead of|earlier than|sooner than",
        ">": "after|later than|subsequent to|following",
        "<=": "on or before|at or before|before or on|before or at|by|at the latest on|no later than",
        ">=": "on or after|at or after|after or on|after or at|at the earliest on",
        "=": "at the same time as|on the same day as|on the same date as|when",
    },
    "MORE": {">": "more|greater|higher|larger|bigger", "<": "less|fewer|lower|smaller|lesser"},
    "RELATES": {
        ">": "exceed|exceeds|exceeding|surpass|surpasses|outnumber|outnumbers|top|tops|outweigh|outweighs"
        "|overrun|overruns",
        "=": "equal|equals|match|matches|matching|correspond to|corresponds to|coincide with|coincides with"
        "|agree with|agrees with|reflect|reflects|keeps|records|stores|holds|gives"
        "|shows|states|works out at|works out to",
        "<>": "differ from|differs from",
        ">=": "start at|starts at|start from|starts from|reach|reaches|reached|cover|covers|meet|meets",
        "<": "undercut|undercuts",
        "<=": "top out at|tops out at|max out at|maxes out at|peak at|peaks at|stop at|stops at",
    },
    "FITS": {"": "fit|fits|fit in|fits in|fit within|fits within|fit into|fits into|be covered by"},
    "PRECEDES": {
        "<": "precede|precedes|predate|predates|preceding",
        ">": "follow|follows|postdate|postdates",
    },
    "ADDS_UP": {
        "": "add up to|adds up to|sum to|sums to|sum up to|sums up to|total|totals|adding up to|totalling"
        "|totaling|come to|comes to|amount to|amounts to|make up",
    },
    "SIGN": {"> 0": "positive", "< 0": "negative", ">= 0": "nonnegative|a natural number", "<> 0": "nonzero"},
    "STATE": {
        "defined": "defined|set|specified|given|present|known|provided|filled in|filled|recorded|stated"
        "|entered|supplied|on file|on record|filled out",
        "undefined": "undefined|null|missing|absent|unset|unknown|unspecified|omitted|left out",
        "empty": "empty|blank|left empty|left blank|the empty string|an empty string",
        "filled": "nonempty",
        "unique": "unique|distinct|different|an identifier|a key|a unique identifier|pairwise distinct"
        "|pairwise different|mutually distinct|a primary key|the primary key",
        "same": "the same|identical|equal|alike|duplicated|shared|repeated|reused",
        "true": "true",
        "false": "false",
        "even": "even|an even number",
        "odd": "odd|an odd number",
        "cyclic": "cyclic|circular|cyclical",
        "acyclic": "acyclic|free of cycles|cycle free",
        "reflexive": "reflexive",
        "uppercase": "uppercase|upper case|in upper case|in uppercase|in capitals|in capital letters",
        "lowercase": "lowercase|lower case|in lower case|in lowercase",
        "unchanged": "unchanged|unaffected|untouched|the same as before|as it was|as they were|as before",
    },
    "STATE_VERB": {
        "unique": "differ|differs",
        "same": "match|matches|coincide|coincides|agree|agrees|repeat|repeats",
        "defined": "exist|exists|have a value|has a value",
        "overlapping": "overlap|overlaps|overlap in time|clash|overlap each other|overlap one another",
        "cyclic": "form a cycle|form cycles|form a loop|contain cycles|contain a cycle|have cycles|has cycles"
        "|forms a cycle|contains cycles|loop|form loops|contain loops|go round in circles",
    },
    "AT_ONCE": {
        "": "at the same time|at a time|at once|simultaneously|at one time|at any one time|concurrently"
    },
    "AGGREGATE": {
        "count": "number of|count of|total number of|amount of|quantity of|overall number of"
        "|combined number of|total count of",
        "sum": "sum of|total of|total|combined|summed|overall|aggregate|cumulative|sum total of|accumulated"
        "|grand total of|aggregated|combined total of",
        "average": "average|average of|mean|mean of",
        "max": "maximum|highest|largest|greatest|maximum of|biggest|latest|largest of|highest of",
        "min": "minimum|lowest|smallest|minimum of|earliest|smallest of|lowest of",
        "size": "length of|size of|number of characters in|number of characters of",
        "all": "set of|collection of|list of|value of|values of",
        "key": "combination of|pair of",
    },
    "TOGETHER": {
        "": "together|combined|in total|altogether|taken together|added together|in all|overall|added up"
        "|put together|in sum|between them|all together|collectively|jointly",
    },
    "SPAN": {"": "period|time frame|timeframe|time span|dates|duration|term|date range|time window|lifetime"},
    "VERB": {
        "have": "look after|looks after|take care of|takes care of|care for|cares for|deal with|deals with"
        "|consist of|consists of|come with|comes with|take on|takes on|sign up for|signs up for",
    },
    "RESERVED": {
        "": "reserved for|only for|restricted to|limited to|only available to|available only to|only open to"
        "|open only to|exclusive to|only available for|only allowed for|only granted to|only given to"
        "|only offered to|allowed only for|only allowed on|only possible for|only permitted for",
    },
    "REPEATEDLY": {
        "": "twice|more than once|two times|multiple times|several times|more than one time|again"
    },
    "ONCE": {"": "once|at most once|only once|once at most|once only|no more than once|at most one time"},
    # An attribute, an operator and a number.
    "THRESHOLD": {
        "age >= 18": "adult|of age|of legal age",
        "age < 18": "underage|under age",
        "price = 0": "free|free of charge",
        "balance < 0": "overdrawn|in the red",
        "stock = 0": "out of stock|sold out",
    },
    "AGE_GROUP": {"age >= 18": "adult|adults", "age < 18": "minor|minors"},
    "OFTEN": {"1": "once", "2": "twice", "3": "thrice"},
    "DIRECTION": {"+": "up|back|later", "-": "down|earlier"},
    "FULL": {"": "full|fully booked|at capacity|at full capacity|booked out|fully occupied|booked up"},
    "SPARE": {"": "free|spare|available|vacant|empty|left|remaining|open|unoccupied|to spare"},
    "ORDINAL": {"first": "first", "last": "last|final"},
    "OPERATOR": {
        "+": "plus|+|added to|increased by|together with",
        "-": "minus|-|less|reduced by|decreased by|net of",
        "*": "times|*|×|multiplied by",
        "/": "divided by|/",
    },
    "FACTOR": {
        "2": "twice|double",
        "3": "triple|thrice",
        "1/2": "half|half of|one half of",
        "1/3": "a third of|one third of",
        "1/4": "a quarter of|one quarter of",
        "1/10": "a tenth of|one tenth of",
    },
    "PERCENT": {"": "%|percent|per cent"},
    "CHANGE": {
        "+": "increase|increases|increased|raise|raises|raised|increment|increments|incremented|grow|grows"
        "|grown|goes up|go up|gone up|went up|rises|rise|risen|extends|extended|boosts|bumps|grew",
        "-": "decrease|decreases|decreased|reduce|reduces|reduced|lowers|lowered|decrement|decrements"
        "|decremented|shrink|shrinks|shrunk|goes down|go down|gone down|went down|drops|drop|dropped|falls"
        "|fall|fallen|cuts|lower|diminishes",
    },
    "MOVE": {
        "+": "add|adds|added|puts|put|appends|appended|inserts|inserted|credits|credited|places",
        "-": "remove|removes|removed|subtracts|subtracted|deducts|deducted|takes|taken|debits|debited"
        "|deletes|drops|subtract|deduct",
    },
    "SETS": {
        "": "sets|set|makes|make|marks|mark|leaves|leave|changes|turns|puts|resets|switches|moves|updates|flags"
        "|renders|keeps",
    },
    "RETURNS": {
        "": "returns|return|yields|yield|gives|give|delivers|obtains|computes|calculates|answers|reports|tells"
        "|gives back|provides|retrieves|checks|indicates|says|lists",
    },
    "CALLING": {"": "calling|invoking|a call to|a call of|executing|running|asking|the call to|call to"},
    "EARLIER": {
        "": "before|beforehand|previously|before the call|it was before|it had before|it did before|it was"
        "|they were before|they had before|what it was before|what it was|before the operation",
    },
    "PREVIOUS": {"": "previous|old|former|prior|original|earlier"},
    "META": {
        "": "attribute|property|field|value|variable|flag|object|objects|instance|instances|class|relationship"
        "|relation|association|function|operation|method|class attribute|record|records|entity|entities"
        "|reference|hierarchy|chain|values",
    },
}

# Phrases that a reading may leave out, with what that costs.
_FILLERS = {
    0.05: "always|also|ever|currently|still|already|at all times|at any time|at all|in any case|either|both"
    "|strictly|actually|then|necessarily|of course|at any given time|at any moment|at any point|now|yet"
    "|at any point in time|at every moment|by definition|in turn|too|as well|therefore|really|simply|itself"
    "|themselves|inclusive|inclusively|respectively|anymore|any more|obviously|naturally|clearly|in the system"
    "|in the model|in the database|whatsoever|afterwards|of any kind|without exception|directly|indirectly"
    "|directly or indirectly|either directly or indirectly|transitively|not even indirectly|even indirectly"
    "|whether directly or indirectly|neither directly nor indirectly|or indirectly|direct and indirect"
    "|direct or indirect|somewhere|anywhere|automatically|immediately|system wide|globally|across the system|at any given moment|successfully",
    0.15: ",|:|own|very|given|respective|corresponding|associated|related|specified|individual|particular"
    "|actual|whole|entire|existing|single|current|please|note that|it holds that|ensure that|make sure that"
    "|make sure|it must hold that|it is required that|we require that|the system must ensure that"
    "|the system shall ensure that|it must be the case that|it is the case that|it is mandatory that"
    "|it is necessary that|the rule is that|as a rule|rule|invariant|constraint|in question|concerned|relevant"
    "|applicable|linked|attached|involved|in place",
    0.3: "at the same time|at a time|at once|simultaneously|at one time|at any one time|concurrently|in total"
    "|altogether|overall|out|up|off|down|allowed|permitted|recorded|stated|on file|on record|listed|in length"
    "|in value|of age|in size|exactly|all|each|away|back|in all|full|there|registered|assigned|defined|again",
    0.45: "annual|yearly|monthly|weekly|daily|hourly|official|agreed|planned|scheduled|stored|available"
    "|permissible|declared|designated|chosen|selected|requested|underlying|resulting|remaining|outright",
    0.6: "new|valid|first|real|proper|set",
}


def _index() -> dict[tuple[str, ...], list[tuple[str, str]]]:
    found = defaultdict(list)
    for category, values in _PHRASES.items():
        for value, phrases in values.items():
            for phrase in phrases.split("|"):
                found[tuple(phrase.split())].append((category, value))
    return dict(found)


FUNCTION_PHRASES = _index()
FILLERS = {tuple(phrase.split()): cost for cost, phrases in _FILLERS.items() for phrase in phrases.split("|")}
LONGEST_PHRASE = max(map(len, (*FUNCTION_PHRASES, *FILLERS)))

_GRAMMATICAL = """a an the that this these those every each all both any no none some its his her their your it he
    she him they them itself themselves you we must shall should will would may can could might do does not
    never only is are be was were been being has have had having who which whom whose if when whenever where
    unless and or but nor of in on at for to from by with within into per as against among than without there
    then between either neither same another nobody someone somebody anyone everyone nothing anything something everything more less fewer least most
    exactly also always before after while what so too our such under over above below"""
# These name nothing on their own, though an identifier may hold them: `dateOfBirth`, `onLoan`.
GRAMMATICAL = frozenset(_GRAMMATICAL.split())

_LIGHT_VERBS = """have contain include hold belong own possess carry comprise consist involve associate link relate
    connect attach assign refer use make get take keep list specify record define give provide need require
    feature offer allocate locate place appear name state show come go compose tie register store set put
    receive cover concern reference point apply occur map bear sit reside lie exist know base maintain do
    work find house host employ handle serve accept add enter attend join run"""
# Verbs that say no more than that two things are linked.
LIGHT_VERBS = frozenset(_LIGHT_VERBS.split())
