"""The grammar of rules in English. It overgenerates: the model's types reject what makes no sense."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import cache

from pathocl_emf.engines.offline.english import building as b
from pathocl_emf.engines.offline.english import syntax as s
from pathocl_emf.engines.offline.english.chart import Grammar


@cache
def grammar() -> Grammar:
    rules = Grammar()
    for part in (
        _nouns,
        _counts,
        _values,
        _modifiers,
        _comparisons,
        _complements,
        _verb_phrases,
        _clauses,
        _conditions,
        _operations,
    ):
        part(rules)
    return rules


def _nouns(g: Grammar) -> None:
    g.add("HEAD: NAME", s.Noun)
    g.add("HEAD: STRANGER", lambda name: s.Noun(replace(name, wildcard=True, lemmas=("unknown",))), 0.9)
    g.add("HEAD: person|people|persons|individual|individuals", lambda: b.wildcard("somebody", "bare"), 0.3)
    g.add("HEAD: thing|things|item|items", lambda: b.wildcard("something", "bare"), 0.5)
    g.add(
        "HEAD: child|children|kid|kids|adult|adults|minor|minors COMPARISON",
        lambda age: b.modified(b.wildcard("somebody", "bare"), age),
        0.25,
    )
    g.add("HEAD: NAME META", lambda name, _: s.Noun(name), 0.1)
    g.add("HEAD: META NAME", lambda _, name: s.Noun(name), 0.15)
    g.add("HEAD: NAME HEAD", b.qualified, 0.15)
    g.add("HEAD: PARTICIPLE HEAD", b.qualified, 0.3)
    g.add("HEAD: TEXT HEAD", lambda text, noun: b.modified(noun, s.Is(text)), 0.3)
    g.add("HEAD: NOT NAME HEAD", lambda _, name, noun: b.modified(noun, s.Not(s.Quality(name))), 0.1)
    g.add("HEAD: ADJECTIVE HEAD", lambda quality, noun: b.modified(noun, quality), 0.1)
    g.add("HEAD: HEAD per UNIT", lambda noun, _: noun, 0.4)
    g.add("HEAD: NAME JOIN NAME HEAD", b.either_quality, 0.2)
    g.add("HEAD: ORDINAL HEAD", b.selected, 0.2)
    g.add("HEAD: PREVIOUS HEAD", lambda _, noun: b.selected("previous", noun), 0.2)
    g.add("HEAD: other HEAD", lambda noun: b.selected("other", noun), 0.05)
    g.add("HEAD: different|distinct|separate HEAD", lambda noun: b.selected("different", noun), 0.1)
    g.add(
        "HEAD: NUMBER NAME HEAD",
        lambda n, unit, noun: b.modified(noun, s.Compare("=", s.Number(n, unit))),
        0.2,
    )
    g.add("ADJECTIVE: THRESHOLD", lambda text: b.threshold(*text.split()), 0.3)
    g.add(
        "HEAD: AGE_GROUP",
        lambda text: b.modified(b.wildcard("somebody", "bare"), b.threshold(*text.split())),
        0.3,
    )
    g.add("ADJECTIVE: SIGN", b.signed)
    g.add("ADJECTIVE: empty|blank", lambda: s.State("empty"))
    g.add("ADJECTIVE: nonempty", lambda: s.State("filled"))
    g.add("ADJECTIVE: zero", lambda: b.signed("= 0"), 0.2)
    g.add("ADJECTIVE: non zero", lambda: b.signed("<> 0"))
    g.add("ADJECTIVE: non ADJECTIVE", s.Not)
    g.add("NOMINAL: HEAD")
    g.add("NOMINAL: NOMINAL MODIFIER", b.attached, 0.02)
    g.add("NOMINAL: HEAD TEXTS", lambda noun, text: b.modified(noun, s.Is(text)), 0.1)
    g.add("NOMINAL: HEAD NUMBER", lambda noun, n: b.modified(noun, s.Compare("=", s.Number(n))), 0.4)
    g.add("NOMINAL: HEAD NAME", lambda noun, name: b.modified(noun, s.Quality(name)), 0.5)
    g.add("NOUN: NOMINAL", cost=0.05)
    g.add("NOUN: DET NOMINAL", b.determined)
    g.add("NOUN: OWNER NOMINAL", b.owned)
    g.add("NOUN: PART OWNER NOMINAL", lambda part, owner, noun: b.determined(part, b.owned(owner, noun)))
    g.add("NOUN: PART DET NOMINAL", lambda part, _, noun: b.determined(part, noun), 0.1)
    g.add("NOUN: its|their own NOMINAL", lambda noun: b.determined("different", noun), 0.5)
    g.add("NOUN: DET two NOMINAL", b.pair)
    g.add("NOUN: ANYONE")
    g.add("ANYONE: SOMEBODY", lambda determiner: b.wildcard("somebody", determiner), 0.1)
    g.add("ANYONE: SOMETHING", lambda determiner: b.wildcard("something", determiner), 0.2)
    g.add("NOUN: SOMEBODY on|in|of|among NOUN", b.one_among, 0.1)
    g.add("ANYONE: ANYONE NAME", lambda noun, name: b.modified(noun, s.Quality(name)), 0.1)
    g.add("ANYONE: whoever VP", lambda vp: b.modified(b.wildcard("somebody", "every"), vp))
    g.add("ANYONE: ANYONE MODIFIER", b.attached, 0.02)
    g.add("OWNER: POSSESSIVE", lambda word: s.Pronoun("it" if word == "its" else "they", possessive=True))
    g.add("OWNER: DET? HEAD 's", lambda determiner, noun: b.determined(determiner or "bare", noun))
    g.add("OWNER: OWNER HEAD 's", b.owned)
    g.add("OWNER: SOMEBODY 's", lambda determiner: b.wildcard("somebody", determiner), 0.1)
    g.add("ENTITY: NOUN", b.unfolded)
    g.add("ENTITY: PRONOUN", s.Pronoun)
    g.add("NP: ENTITY|VALUE")
    g.add("NP: ONLY NOUN", lambda _, noun: b.only(noun))
    g.add("NP: NOUN only|alone", b.only)
    g.add("NP: that|those|one of NP", cost=0.1)
    g.add("NP: NP JOIN NP", b.coordinated, 0.15)
    g.add("NP: NP , NP", b.listed, 0.05)
    g.add("NP: NP , JOIN NP", b.coordinated, 0.15)
    g.add("NP: neither NP nor NP", lambda left, right: s.Coordination("nor", (left, right)))
    g.add("NP: DET? NAME JOIN HEAD", b.sharing_head, 0.25)
    g.add("NP: DET? NAME JOIN HEAD of|for|in NP", b.sharing_head, 0.2)
    g.add("NP: OWNER HEAD JOIN HEAD", b.sharing_owner, 0.05)
    g.add("NP: DET? HEAD JOIN the? HEAD of|for|in|on NP", b.sharing_complement, 0.05)
    g.add("NP: the same HEAD and HEAD", b.sharing_sameness)


def _counts(g: Grammar) -> None:
    g.add("AMOUNT: NUMBER", lambda n: (s.Bound("", s.Number(n)),), 0.05)
    g.add("AMOUNT: BOUND NUMBER", lambda operator, n: (s.Bound(operator, s.Number(n)),))
    g.add("AMOUNT: NUMBER OR_BEYOND", lambda n, operator: (s.Bound(operator, s.Number(n)),))
    g.add("AMOUNT: BOUND a|an", lambda operator: (s.Bound(operator, s.Number(1)),), 0.4)
    g.add("AMOUNT: BOUND NAME", lambda operator, name: (s.Bound(operator, s.Noun(name, "the")),), 0.5)
    g.add("AMOUNT: COUNT", lambda text: (s.Bound(text.split()[0], s.Number(1)),))
    g.add(
        "AMOUNT: between|from? NUMBER and|to NUMBER", lambda low, high: b.span(s.Number(low), s.Number(high))
    )
    g.add("AMOUNT: NUMBER or NUMBER", b.neighbours)
    g.add("AMOUNT: AMOUNT and|but AMOUNT", b.both_bounds)
    g.add("NOUN: AMOUNT NOMINAL", b.counted)
    g.add("NOUN: AMOUNT of DET NOMINAL", lambda bounds, _, noun: b.among(bounds, noun))
    g.add("NOUN: AMOUNT of OWNER NOMINAL", lambda bounds, owner, noun: b.among(bounds, b.owned(owner, noun)))
    g.add("NOUN: AMOUNT of them", lambda bounds: b.among(bounds, b.wildcard("something", "the")), 0.2)
    g.add("NOUN: NUMBER NOMINAL OR_BEYOND", lambda n, noun, op: b.counted((s.Bound(op, s.Number(n)),), noun))
    g.add("NOUN: AMOUNT HEAD JOIN AMOUNT", b.counted_twice, 0.1)
    g.add("NOUN: MORE NOMINAL than STANDARD", b.outnumbering)
    g.add("NOUN: no MORE NOMINAL than STANDARD", lambda op, n, than: b.outnumbering(b.negated(op), n, than))
    g.add(
        "NOUN: BOUND? as many|much NOMINAL as STANDARD",
        lambda op, n, than: b.outnumbering(op or "=", n, than),
    )
    g.add("NOUN: the same number of NOMINAL as STANDARD", lambda n, than: b.outnumbering("=", n, than))
    g.add("NOUN: enough|sufficient NOMINAL for STANDARD", lambda noun, need: b.outnumbering(">=", noun, need))
    g.add(
        "NOUN: enough|sufficient NOMINAL to VERB STANDARD",
        lambda noun, _, need: b.outnumbering(">=", noun, need),
    )
    g.add("NOUN: BOUND? FACTOR NOUN", lambda op, share, group: b.share_of(op, Fraction(share), group), 0.1)
    g.add(
        "NOUN: BOUND? NUMBER PERCENT of NOUN",
        lambda op, n, _, group: b.share_of(op, Fraction(str(n)) / 100, group),
        0.1,
    )
    g.add("NOUN: most of NOUN", lambda group: b.share_of(">", Fraction(1, 2), group), 0.1)
    g.add("NOUN: AMOUNT NOMINAL for every|each NUMBER NOMINAL", b.in_ratio)
    g.add("NOUN: AMOUNT NOMINAL per NUMBER NOMINAL", b.in_ratio)
    g.add("NOUN: a number of NOMINAL COMPARISON", b.numbering, 0.1)
    g.add("NOUN: NUMBER MORE HEAD than STANDARD", b.outnumbering_by)
    g.add(
        "NOUN: NUMBER HEAD MORE than STANDARD", lambda n, noun, op, than: b.outnumbering_by(n, op, noun, than)
    )
    g.add("NOUN: NUMBER MORE NOMINAL", lambda n, op, noun: b.outnumbering_by(n, op, noun, s.Earlier()), 0.2)
    g.add("NOUN: a|an? GREATER NOMINAL than STANDARD", b.exceeding, 0.05)
    g.add("NOUN: the same NOMINAL as STANDARD", lambda noun, than: b.exceeding(("=", None), noun, than))
    g.add(
        "NOUN: a? different NOMINAL from|than|to STANDARD", lambda n, than: b.exceeding(("<>", None), n, than)
    )
    g.add("NP: the same number of NOMINAL", lambda noun: s.Aggregate("same count", noun))


def _values(g: Grammar) -> None:
    g.add("FIGURE: NUMBER", s.Number)
    g.add("FIGURE: NUMBER UNITS", s.Number)
    g.add("FIGURE: NUMBER NAME", s.Number, 0.3)
    g.add("FIGURE: NUMBER STRANGER", s.Number, 0.3)
    g.add("FIGURE: NUMBER people|persons", s.Number, 0.2)
    g.add("FIGURE: the? NAME of NUMBER", lambda unit, n: s.Number(n, unit), 0.3)
    g.add("FIGURE: NUMBER PERCENT", lambda n, _: s.Number(n, percent=True))
    g.add("FIGURE: a|an UNIT", lambda unit: s.Number(1, unit), 0.2)
    g.add("FIGURE: FIGURE a|an|per|/ UNIT", lambda figure, _: figure, 0.05)
    g.add("FIGURE: the RANK NAME", s.Number, 0.1)
    g.add("FIGURE: NAME NUMBER", lambda unit, n: s.Number(n, unit), 0.4)
    g.add("FIGURE: minus NUMBER", lambda n: s.Number(-n))
    g.add("UNITS: UNIT")
    g.add("UNITS: UNIT UNIT", lambda _, unit: unit, 0.05)
    g.add("UNITS: UNIT /|per|a|an UNIT", lambda unit, _: unit, 0.05)
    g.add("TEXTS: TEXT")
    g.add("TEXTS: TEXT ,? JOIN TEXTS", b.coordinated)
    g.add("VALUE: FIGURE|TEXT")
    g.add("VALUE: the|a|an? AGGREGATE NP", b.aggregated, 0.05)
    g.add("VALUE: OWNER AGGREGATE NOMINAL", lambda owner, f, noun: b.aggregated(f, b.owned(owner, noun)), 0.1)
    g.add("VALUE: NP TOGETHER", lambda phrase, _: b.aggregated("sum", phrase), 0.1)
    g.add("VALUE: NP OPERATOR NP", b.calculated, 0.05)
    g.add("VALUE: the difference between|of NP and NP", lambda x, y: s.Arithmetic("difference", x, y))
    g.add("VALUE: the product of NP and NP", lambda x, y: s.Arithmetic("*", x, y))
    g.add("VALUE: minus|- NOUN", lambda phrase: s.Scaled(Fraction(-1), phrase), 0.1)
    g.add("VALUE: the negative|negation of? NOUN", lambda phrase: s.Scaled(Fraction(-1), phrase), 0.1)
    g.add("VALUE: FACTOR NP", lambda factor, phrase: s.Scaled(Fraction(factor), phrase))
    g.add("VALUE: NUMBER PERCENT of NP", lambda n, _, phrase: s.Scaled(Fraction(str(n)) / 100, phrase))
    g.add("VALUE: what MEASURED", cost=0.05)
    g.add("VALUE: what? is|was|are|remains PREP? NOMINAL", lambda _, noun: b.determined("the", noun), 0.1)
    g.add(
        "VALUE: how many NOMINAL NP HAVE", lambda noun, owner, _: s.Aggregate("count", b.owned(owner, noun))
    )
    g.add(
        "MEASURED: ENTITY MODAL? BE? VERB PREP?",
        lambda subject, _m, _b, verb, _p: s.Measured(subject, verb),
        0.1,
    )
    g.add("VALUE: the day|date|time|moment that|when? MEASURED")
    g.add("VALUE: the day|date|time on|at which MEASURED")
    g.add("VALUE: the SPAN of NP", lambda _, owner: s.Measured(owner, b.DURATION), 0.3)
    g.add("VALUE: OWNER SPAN", lambda owner, _: s.Measured(owner, b.DURATION), 0.3)
    g.add("VALUE: DET NAME SPAN", lambda word, name, _: s.Measured(s.Noun(name, word), b.DURATION), 0.3)
    g.add("STANDARD: MODAL? fit|fits in|into|on NP", lambda _, room: s.Measured(room, b.LIMIT))
    g.add("STANDARD: NP allows|permits|allow|permit", lambda owner: s.Measured(owner, b.LIMIT), 0.1)
    g.add("STANDARD: is|are? ALLOWED", lambda _: s.Measured(s.Pronoun("it"), b.LIMIT), 0.1)
    g.add("STANDARD: NP HAVE room|space for", lambda owner, _: s.Measured(owner, b.LIMIT), 0.1)
    g.add("STANDARD: NP|MEASURED")
    g.add("STANDARD: NP does|do|is|are|has|have|allows|permits|allow|permit|specifies|requires|says|states")
    g.add("STANDARD: NP HAVE NOMINAL for?", lambda owner, _, noun: b.owned(owner, noun))
    g.add("STANDARD: there is|are NOMINAL", lambda noun: b.determined("the", noun))
    g.add("STANDARD: allowed|permitted by|for|in|on NP", lambda phrase: s.Measured(phrase, b.LIMIT), 0.1)
    g.add("STANDARD: EARLIER", lambda _: s.Earlier())


def _modifiers(g: Grammar) -> None:
    g.add("PP: PREP NP", lambda preposition, phrase: s.Relate(phrase, None, preposition))
    g.add("PP: of|for|in|on one NOMINAL", lambda noun: s.Relate(b.determined("a", noun), None, "of"), 0.1)
    g.add("PP: BOUND PREP NUMBER NOMINAL", b.bound_first)
    g.add("PP: ONLY PREP NOUN", lambda _, preposition, noun: s.Relate(b.only(noun), None, preposition))
    g.add("LACK: WITHOUT NP", lambda _, phrase: s.Not(s.Relate(phrase, None, "with")))
    g.add("MODIFIER: PP|LACK")
    g.add("MODIFIER: NOT? IDIOM", lambda denial, name: s.Not(s.Quality(name)) if denial else s.Quality(name))
    g.add("MODIFIER: WHO VP", lambda _, predicate: predicate)
    g.add("MODIFIER: PARTICIPIAL", cost=0.05)
    g.add("MODIFIER: COMPARISON", cost=0.05)
    g.add("MODIFIER: of|at COMPARISON", cost=0.02)
    g.add("MODIFIER: NOT PARTICIPIAL|PP|COMPARISON", lambda _, predicate: s.Not(predicate), 0.1)
    g.add("MODIFIER: marked|flagged|set|classified as|to? COMPLEMENT", cost=0.1)
    g.add("MODIFIER: named|called|titled TEXTS", lambda text: s.Compare("=", text, b.NAMING))
    g.add("MODIFIER: of type|kind|class NAME", s.Quality, 0.1)
    g.add("MODIFIER: whose NOMINAL VP", s.Whose)
    g.add("MODIFIER: WHO? ENTITY GAPPED", lambda _, subject, gap: replace(gap, subject=subject), 0.1)
    g.add(
        "MODIFIER: PREP which|whom ENTITY GAPPED",
        lambda p, who, gap: replace(gap, subject=who, preposition=p),
    )
    g.add("MODIFIER: where ENTITY GAPPED", lambda who, gap: replace(gap, subject=who, preposition="in"))
    g.add("GAPPED: VERB PREP?", lambda verb, p: s.Inverse(b.YOU, verb, p or ""))
    g.add("GAPPED: BE PARTICIPLE PREP?", lambda _, verb, p: s.Inverse(b.YOU, verb, p or "", b.passive(verb)))
    g.add("GAPPED: BE PREP?", lambda _, p: s.Inverse(b.YOU, None, p or "in"), 0.1)
    g.add("GAPPED: HAVE", lambda _: s.Inverse(b.YOU))
    g.add("GAPPED: MODAL|HAVE GAPPED", lambda _, gap: gap, 0.02)
    g.add("PARTICIPIAL: PARTICIPLE PP", lambda verb, pp: replace(pp, verb=verb, passive=b.passive(verb)))
    g.add("PARTICIPIAL: PARTICIPLE NP", lambda verb, np: None if b.passive(verb) else s.Relate(np, verb), 0.1)
    g.add("PARTICIPIAL: PARTICIPLE COMPARISON", b.along)
    g.add("PARTICIPIAL: PARTICIPLE at|for|to|in|on? FIGURE", lambda verb, n: s.Compare("=", n, verb), 0.1)
    g.add("PARTICIPIAL: PARTICIPLE at|for|to|in|on COMPARISON", b.along, 0.05)
    g.add("PARTICIPIAL: PARTICIPLE to it|them", s.Quality, 0.3)
    g.add("PARTICIPIAL: PARTICIPLE", s.Quality, 0.2)
    g.add("PARTICIPIAL: having NP", s.Relate)


def _comparisons(g: Grammar) -> None:
    g.add("GREATER: MORE", lambda operator: (operator, None))
    g.add("GREATER: COMPARATIVE", cost=0.05)
    g.add(
        "GREATER: MORE DEGREE",
        lambda more, scale: (scale[0] if more == ">" else b.mirrored(scale[0]), scale[1]),
    )
    g.add("GREATER: later", lambda: (">", b.TIME))
    g.add("GREATER: earlier", lambda: ("<", b.TIME))
    g.add("ORDER: GREATER than", lambda scale: scale)
    g.add("ORDER: RELATION", lambda operator: (operator, None))
    g.add("ORDER: WHEN", lambda operator: (operator, b.TIME))
    g.add("ORDER: GREATER than? or equal|equals to|than?", b.or_equal)
    g.add("ORDER: ORDER or equal to", b.or_equal)
    g.add("ORDER: equal to? or ORDER", b.or_equal)
    g.add("ORDER: the same as or ORDER", b.or_equal)
    g.add("ORDER: no ORDER", lambda scale: (b.negated(scale[0]), scale[1]))
    g.add("ORDER: BOUND? as DEGREE as", b.as_much)
    g.add("ORDER: BOUND? as much|many|great|high|large|big as", lambda operator: (operator or "=", None))
    g.add("COMPARISON: ORDER STANDARD", b.compared)
    g.add("COMPARISON: FIGURE OR_BEYOND", lambda figure, operator: s.Compare(operator, figure))
    g.add(
        "COMPARISON: FIGURE DEGREE? or|and COMPARATIVE", lambda n, _, scale: b.compared(b.or_equal(scale), n)
    )
    g.add("COMPARISON: FIGURE DEGREE", lambda figure, scale: s.Compare("=", figure, scale[1]), 0.05)
    g.add("COMPARISON: COMPARISON DEGREE", lambda comparison, scale: b.along(scale[1], comparison))
    g.add("COMPARISON: between NP and NP", b.between)
    g.add("COMPARISON: from? FIGURE to|through FIGURE", b.between, 0.05)
    g.add("COMPARISON: in|within the range of|from|between? NP to|and NP", b.between)
    g.add("COMPARISON: on a scale of|from NP to NP", b.between)
    g.add("COMPARISON: DEGREE enough for NP", lambda scale, need: b.compared(b.as_much(">=", scale), need))
    g.add("COMPARISON: strictly between NP and NP", lambda low, high: b.between(low, high, strict=True))
    g.add("COMPARISON: BOUND? FIGURE ORDER STANDARD", b.by_margin, 0.05)
    g.add(
        "COMPARISON: ORDER STANDARD by BOUND? NP", lambda order, than, op, n: b.by_margin(op, n, order, than)
    )
    g.add(
        "COMPARISON: within FIGURE of|after|from STANDARD",
        lambda n, x: b.by_margin("<=", n, (">", b.TIME), x),
    )
    g.add("COMPARISON: COMPARISON ,? JOIN COMPARISON", lambda x, word, y: s.Junction(word, x, y))
    g.add("PERIOD: NP", cost=0.1)
    g.add("PERIOD: OWNER SPAN", lambda owner, _: owner)
    g.add("PERIOD: the SPAN of NP", lambda _, owner: owner)
    g.add("PERIOD: the NAME SPAN", lambda name, _: s.Noun(name, "the"))
    g.add("COMPARISON: within|during|inside PERIOD", lambda period: s.Compare("during", period))
    g.add("COMPARISON: outside of? PERIOD", lambda period: s.Not(s.Compare("during", period)))
    g.add("COMPARISON: NOT COMPARISON", lambda _, comparison: s.Not(comparison), 0.02)


def _complements(g: Grammar) -> None:
    g.add("COMPLEMENT: COMPARISON|PARTICIPIAL|ADJECTIVE")
    g.add("COMPLEMENT: PP|LACK", cost=0.05)
    g.add("COMPLEMENT: NAME", s.Quality)
    g.add("COMPLEMENT: NAME COMPARISON", b.along, 0.3)
    g.add("COMPLEMENT: NAME PP", lambda name, pp: replace(pp, verb=name), 0.3)
    g.add("COMPLEMENT: NP", s.Is, 0.1)
    g.add("COMPLEMENT: of type|kind|class NAME", s.Quality)
    g.add("COMPLEMENT: of COMPARISON", cost=0.1)
    g.add("COMPLEMENT: named|called|titled TEXTS", lambda text: s.Compare("=", text, b.NAMING))
    g.add("COMPLEMENT: a|an ADJECTIVE number|integer|value|amount|quantity")
    g.add("COMPLEMENT: a|an number|integer|value COMPARISON")
    g.add("COMPLEMENT: a multiple of NP", lambda phrase: s.Compare("mod", phrase))
    g.add("COMPLEMENT: divisible by NP", lambda phrase: s.Compare("mod", phrase))
    g.add("COMPLEMENT: STATE", s.State)
    g.add("COMPLEMENT: REQUIRED", lambda _: s.State("defined"), 0.1)
    g.add(
        "COMPLEMENT: unique|distinct|different within|in|per|for|among|across|inside|throughout|on|at|to NP",
        lambda phrase: s.State("unique", phrase),
    )
    g.add("COMPLEMENT: uniquely? identified by NOUN", lambda noun: s.Relate(b.determined("different", noun)))
    g.add("COMPLEMENT: limited|restricted|capped to|at NOUN", lambda noun: s.Relate(b.only(noun)))
    g.add("COMPLEMENT: allowed|permitted NOUN", s.Relate, 0.1)
    g.add("COMPLEMENT: NOT COMPLEMENT", lambda _, predicate: s.Not(predicate))
    g.add("COMPLEMENT: ONLY COMPLEMENT", lambda _, predicate: s.Only(predicate), 0.02)
    g.add("COMPLEMENT: COMPLEMENT ,? JOIN COMPLEMENT", lambda x, word, y: s.Junction(word, x, y), 0.1)
    g.add("COMPLEMENT: COMPLEMENT , COMPLEMENT", b.in_series, 0.05)
    g.add("COMPLEMENT: neither COMPLEMENT nor COMPLEMENT", lambda x, y: s.Not(s.Junction("or", x, y)))
    g.add("COMPLEMENT: either? COMPLEMENT or COMPLEMENT ,? but? not|never both", b.exclusive)
    g.add("COMPLEMENT: OBLIGED VP", lambda _, predicate: predicate)
    g.add("COMPLEMENT: BARRED VP", lambda _, predicate: s.Not(predicate))
    g.add("COMPLEMENT: BE COMPLEMENT", lambda _, predicate: predicate, 0.05)


def _verb_phrases(g: Grammar) -> None:
    g.add("VP: BE COMPLEMENT", lambda _, predicate: predicate)
    g.add("VP: MODAL VP", lambda _, predicate: predicate)
    g.add("VP: HAVE been COMPLEMENT", lambda _, predicate: predicate)
    g.add("VP: HAVE NOT been COMPLEMENT", lambda _h, _n, predicate: s.Not(predicate))
    g.add("VP: HAVE NOT? VP", b.perfect, 0.15)
    g.add("VP: NOT VP", lambda _, predicate: s.Not(predicate))
    g.add("VP: ONLY VP", lambda _, predicate: s.Only(predicate))
    g.add("VP: HAVE NP", lambda _, phrase: s.Relate(phrase))
    g.add("VP: HAVE NOUN PARTICIPLE", lambda _, noun, verb: b.having_done(noun, verb), 0.05)
    g.add(
        "VP: HAVE NOUN PARTICIPLE? PREP it|them|him|her",
        lambda _h, noun, verb, _p: s.Relate(noun, verb, passive=True),
        0.1,
    )
    g.add("VACANCY: a|an|any? SPARE NAME left?", lambda _, name: s.Not(s.Full(name)), 0.15)
    g.add("VACANCY: a|an|any? NAME SPARE", lambda name, _: s.Not(s.Full(name)), 0.15)
    g.add("VACANCY: any|enough? SPARE? room|space|capacity SPARE?", lambda *_: s.Not(s.Full()), 0.25)
    g.add("VACANCY: no VACANCY", s.Not)
    g.add("VP: HAVE VACANCY", lambda _, vacancy: vacancy)
    g.add("CLAUSE: THERE VACANCY", lambda no, vp: s.Statement(s.Pronoun("it"), s.Not(vp) if no else vp))
    g.add("COMPLEMENT: FULL", lambda _: s.Full(), 0.3)
    g.add("ADJECTIVE: FULL", lambda _: s.Full(), 0.3)
    g.add("VP: HAVE a|an STATE number of NOMINAL", lambda _, state, noun: b.number_of(noun, s.State(state)))
    g.add(
        "VP: HAVE VERB? a|an|their|its? NAME for COMPARISON",
        lambda _h, _v, name, time: b.along(name, time),
        0.3,
    )
    g.add("VP: HAVE a|some value for NP", lambda _, phrase: s.Relate(phrase))
    g.add("VP: HAVE NP STATE", lambda _, phrase, state: s.Relate(phrase) if state == "defined" else None, 0.1)
    g.add("VP: lack|lacks NP", lambda phrase: s.Not(s.Relate(phrase)))
    g.add("VP: share|shares NP", b.sharing)
    g.add(
        "VP: share|shares NOUN with NP", lambda noun, other: s.Relate(b.exceeding(("=", None), noun, other))
    )
    g.add("VP: uniquely? identify|identifies NP", lambda _: s.State("unique"), 0.1)
    g.add("VP: ACTION")
    g.add("ACTION: VERB NP", lambda verb, phrase: s.Relate(phrase, verb))
    g.add("ACTION: VERB PP", lambda verb, pp: replace(pp, verb=verb))
    g.add("ACTION: VERB PP JOIN PP", b.relating_twice, 0.05)
    g.add("ACTION: take|takes|taking|took part|place PP")
    g.add("ACTION: VERB for|at|to|in|with? COMPARISON", b.along)
    g.add(
        "ACTION: VERB MORE TOGETHER than STANDARD",
        lambda verb, op, _, than: s.Compare(op, than, verb, summed=True),
    )
    g.add("VP: HAVE COMPARISON", lambda _, comparison: comparison, 0.2)
    g.add("ACTION: VERB NOUN? TIMES", b.so_often, 0.1)
    g.add("PARTICIPIAL: PARTICIPLE TIMES", lambda verb, times: b.so_often(verb, None, times))
    g.add("TIMES: AMOUNT times|time")
    g.add("TIMES: BOUND? OFTEN", lambda op, n: (s.Bound(op or "", s.Number(int(n))),))
    g.add("TIMES: OFTEN OR_BEYOND", lambda n, op: (s.Bound(op, s.Number(int(n))),))
    g.add("ACTION: VERB nothing", lambda verb: s.Compare("=", s.Number(0), verb) if verb.senses else None)
    g.add("ACTION: VERB", s.Quality, 0.2)
    g.add("ACTION: VERB and VERB PP", b.doing_both, 0.1)
    g.add("ACTION: VERB LACK", lambda verb, lack: s.Junction("and", s.Quality(verb), lack), 0.1)
    g.add("VP: BE PARTICIPLE LACK", lambda _, verb, lack: s.Junction("and", s.Quality(verb), lack), 0.1)
    g.add("VP: RELATES STANDARD", s.Compare, 0.05)
    g.add(
        "VP: RELATES STANDARD by BOUND? NP",
        lambda op, than, bound, n: b.by_margin(bound, n, (op, None), than),
    )
    g.add("VP: PRECEDES STANDARD", lambda operator, than: s.Compare(operator, than, temporal=True))
    g.add("VP: range|ranges|vary|varies COMPARISON")
    g.add("VP: FITS NP", lambda _, room: s.Compare("<=", room, summed=True))
    g.add("VP: FITS NP", lambda _, room: s.Compare("<=", room), 0.2)
    g.add(
        "VP: RELATES STANDARD by NP OR_BEYOND",
        lambda op, than, n, bound: b.by_margin(bound, n, (op, None), than),
    )
    g.add("VP: ADDS_UP COMPARISON", lambda _, comparison: b.summed(comparison))
    g.add("VP: ADDS_UP NP", lambda _, phrase: s.Compare("=", phrase, summed=True))
    g.add("VP: ADDS_UP NP", lambda _, phrase: s.Compare("=", phrase), 0.3)
    g.add("VP: VP TOGETHER", lambda predicate, _: b.summed(predicate), 0.05)
    g.add("VP: TOGETHER VP", lambda _, predicate: b.summed(predicate), 0.05)
    g.add("VP: STATE_VERB", s.State)
    g.add("VP: overlap|overlaps with? NP", lambda phrase: s.Compare("overlaps", phrase))
    g.add("VP: VP PP", b.circumstance, 0.35)
    g.add("VP: VP REPEATEDLY", lambda predicate, _: b.repeatedly(predicate))
    g.add("VP: VP ONCE", lambda predicate, _: b.once(predicate))
    g.add("VP: BE? VERB REPEATEDLY PP", lambda _b, verb, _r, pp: s.Repeatedly(replace(pp, verb=verb)))
    g.add("VP: BE? VERB ONCE PP", lambda _b, verb, _o, pp: b.once(replace(pp, verb=verb)))
    g.add("VP: VP per NOMINAL", lambda vp, group: b.circumstance(vp, s.Relate(group, None, "per")))
    g.add("VP: VP AT_ONCE", lambda predicate, _: b.at_once(predicate))
    g.add("VP: VP ,? JOIN VP", lambda x, word, y: s.Junction(word, x, y), 0.08)
    g.add("VP: neither VP nor VP", lambda x, y: s.Not(s.Junction("or", x, y)))
    g.add("VP: either? VP ,? but? not|never both", b.not_both)


def _clauses(g: Grammar) -> None:
    g.add("CLAUSE: NP VP", b.stating)
    g.add("CLAUSE: NOUN MODAL? NOT? include|includes|contain|contains NP", b.including, 0.1)
    g.add("CLAUSE: NOUN MODAL? BE RESERVED NOUN", lambda thing, _m, _b, _r, who: b.reserved(thing, who), 0.1)
    g.add("CLAUSE: NOUN BE for NOUN only", lambda thing, _, who: b.reserved(thing, who))
    g.add("CLAUSE: among|amongst|of NOUN ,? THERE NOUN", b.found_among)
    g.add(
        "CLAUSE: nothing MODAL? BE VERB PREP NP",
        lambda _m, _b, verb, _p, who: s.Statement(who, s.Compare("=", s.Number(0), verb)),
    )
    g.add(
        "CLAUSE: it takes|requires NP to VP",
        lambda need, aim: b.in_order_to(b.YOU, s.Relate(need, b.NEEDING), aim),
    )
    g.add(
        "CLAUSE: NOUN BE REQUIRED for|on|in|of NP",
        lambda need, _b, _r, who: s.Statement(who, s.Relate(need, b.NEEDING)),
    )
    g.add(
        "CLAUSE: two NOMINAL VP",
        lambda noun, vp: s.Statement(replace(noun, determiner="every", selector="pair"), vp),
    )
    g.add("THERE: there MODAL? BE", lambda _m, _b: False)
    g.add("THERE: there MODAL? exist|exists", lambda _: False)
    g.add("THERE: there MODAL? NOT be|exist", lambda _m, _n: True)
    g.add("THERE: there is|are NOT", lambda _: True)
    g.add("THERE: you|we MODAL? have", lambda _: False)
    g.add("THERE: you|we MODAL NOT have", lambda _m, _n: True)
    g.add("CLAUSE: THERE NP", lambda denied, phrase: s.Existence(phrase, denied))
    g.add("CLAUSE: there MODAL ONLY be NOUN", lambda _m, _o, noun: s.Existence(b.only(noun)))
    g.add("CLAUSE: NOUN MODAL? exist|exists", lambda noun, _: s.Existence(noun))
    g.add("CLAUSE: NOUN MODAL? BE ALLOWED", lambda noun, *_: b.allowing(noun))
    g.add("CLAUSE: NOUN MODAL? BE REQUIRED", lambda noun, *_: s.Existence(noun), 0.15)
    g.add("CLAUSE: NOUN MODAL? BE FORBIDDEN", lambda noun, *_: s.Existence(noun, denied=True))
    g.add("CLAUSE: NOUN", b.allowing, 0.9)
    g.add("CLAUSE: it is FORBIDDEN for NP to VP", lambda _, subject, vp: s.Statement(subject, s.Not(vp)))
    g.add("CLAUSE: it is REQUIRED for NP to VP", lambda _, subject, vp: s.Statement(subject, vp))
    g.add("CLAUSE: it is FORBIDDEN that CLAUSE", lambda _, clause: s.Denial(clause))
    g.add("CLAUSE: it is FORBIDDEN to VP", lambda _, vp: s.Statement(b.YOU, s.Not(vp)))
    g.add(
        "CLAUSE: NP MODAL ensure|guarantee that CLAUSE", lambda topic, _, clause: s.Topic(topic, clause), 0.1
    )
    g.add("CLAUSE: PREP NP ,? CLAUSE", lambda _, topic, clause: s.Topic(topic, clause), 0.1)
    g.add("CLAUSE: NP : CLAUSE", s.Topic, 0.2)
    g.add("CLAUSE: CLAUSE per|for|in|on|within|at NP", lambda clause, topic: s.Topic(topic, clause), 0.3)
    g.add("CLAUSE: CLAUSE ,? JOIN CLAUSE", lambda x, word, y: s.Connected(word, x, y), 0.1)
    g.add("CLAUSE: CLAUSE ;|.|while|whereas CLAUSE", lambda x, y: s.Connected("and", x, y), 0.1)
    g.add("CLAUSE: CLAUSE ,? and so is|are|must|does|do|should NP", b.likewise)
    g.add("CLAUSE: CLAUSE ,? and? neither|nor is|are|must|may|can|does|do|should NP", b.likewise)


def _conditions(g: Grammar) -> None:
    g.add("CONDITION: CLAUSE")
    g.add("CONDITION: PARTICIPIAL", lambda predicate: s.Statement(s.Pronoun("it"), predicate), 0.2)
    g.add("CONDITION: NAME", lambda name: s.Statement(s.Pronoun("it"), s.Quality(name)), 0.2)
    g.add("CONDITION: STATE", lambda word: s.Statement(s.Pronoun("it"), s.State(word)), 0.2)
    g.add("CLAUSE: IF CLAUSE ,? then? CLAUSE", lambda _, x, y: s.Connected("implies", x, y))
    g.add("CLAUSE: IF CLAUSE ,? then? CLAUSE ,|;|.? otherwise|else ,? CLAUSE", lambda _, *c: s.Otherwise(*c))
    g.add(
        "CLAUSE: IF CLAUSE ,? then? so is|are|must|does|do NP be?",
        lambda _, x, who: b.likewise(x, who, "implies"),
    )
    g.add(
        "CLAUSE: IF CLAUSE ,? then? NP MODAL? BE? too|also",
        lambda _i, x, who, *_: b.likewise(x, who, "implies"),
        0.1,
    )
    g.add("CLAUSE: CLAUSE ,? IF CONDITION", lambda x, _, y: b.conditional(x, y))
    g.add("CLAUSE: CLAUSE ,? ONLY IF CONDITION", lambda x, _o, _i, y: s.Connected("implies", x, y))
    g.add("CLAUSE: CLAUSE ,? UNLESS CONDITION", lambda x, _, y: s.Connected("unless", x, y))
    g.add("CLAUSE: UNLESS CLAUSE ,? CLAUSE", lambda _, x, y: s.Connected("implies", s.Denial(x), y))
    g.add("CLAUSE: CLAUSE ,? IFF CLAUSE", lambda x, _, y: s.Connected("iff", x, y))
    g.add("CLAUSE: CLAUSE implies|means that? CLAUSE", lambda x, y: s.Connected("implies", x, y))
    g.add(
        "CLAUSE: NP ,? IF CONDITION ,? VP", lambda who, _, x, vp: b.conditional(s.Statement(who, vp), x), 0.1
    )
    g.add("CLAUSE: NP VP to VP", b.in_order_to, 0.2)
    g.add("CLAUSE: NP VP in order to VP", b.in_order_to)
    g.add("CLAUSE: NP VP before CLAUSE", lambda who, vp, x: s.Connected("if", s.Statement(who, vp), x), 0.4)
    g.add("CLAUSE: to VP ,? NP VP", lambda aim, who, vp: b.in_order_to(who, vp, aim), 0.1)
    g.add("CLAUSE: in order to VP ,? NP VP", lambda aim, who, vp: b.in_order_to(who, vp, aim))
    g.add(
        "CLAUSE: for NP to VP ,? CLAUSE", lambda who, vp, x: s.Connected("implies", s.Statement(who, vp), x)
    )
    g.add("CLAUSE: before CLAUSE ,? CLAUSE", lambda x, y: s.Connected("implies", x, y), 0.1)
    g.add("EXCEPTION: except|excluding|besides for|in? NP")
    g.add("EXCEPTION: with the exception of NP")
    g.add("EXCEPTION: other|apart than|from NP")
    g.add("MODIFIER: EXCEPTION", lambda phrase: s.Not(s.Is(phrase)))
    g.add("CLAUSE: NP VP ,? EXCEPTION", b.excepting, 0.05)
    g.add("CLAUSE: EXCEPTION ,? NP VP", lambda exception, who, vp: b.excepting(who, vp, exception), 0.05)


def _operations(g: Grammar) -> None:
    g.add("EVENT: CALLING? the|a|an? META? OPERATION META?", lambda _c, _m, name, _n: b.event(name))
    g.add("EVENT: CALLING? the|a|an? OPERATION NP", lambda _, name, phrase: b.event(name, phrase))
    g.add("EVENT: CALLING NP for NP", b.asking)
    g.add(
        "EVENT: EVENT PP",
        lambda event, pp: replace(event, predicate=b.circumstance(event.predicate, pp)),
        0.05,
    )
    g.add("CALL: EVENT")
    g.add("CALL: EVENT BE called|invoked|executed|made|done|performed", lambda event, _: event)
    g.add("CALL: EVENT HAVE been called|invoked|executed|made|done|performed", lambda event, _: event)
    g.add("CALL: EVENT runs|completes|returns|finishes|succeeds|ends")
    g.add(
        "CALL: CALL with NP",
        lambda call, np: replace(call, predicate=s.Circumstance(call.predicate, "with", np)),
    )
    g.add("CLAUSE: IF|PREP CALL ,? then? CLAUSE", lambda _, call, x: s.Connected("implies", call, x))
    g.add("CLAUSE: before|following CALL ,? CLAUSE", lambda call, x: s.Connected("implies", call, x))
    g.add("CLAUSE: CLAUSE IF|PREP CALL", lambda x, _, call: s.Connected("implies", call, x), 0.1)
    g.add("CLAUSE: CLAUSE before CALL", lambda x, call: s.Connected("implies", call, x), 0.1)
    g.add("CLAUSE: EVENT MODAL? EFFECT", lambda event, _, effect: s.Connected("causes", event, effect))
    g.add("CLAUSE: EVENT MODAL? DEMAND", lambda event, _, demand: s.Connected("implies", event, demand))
    g.add("CLAUSE: EFFECT", cost=0.6)
    g.add("POSSIBLE: EVENT MODAL? BE ALLOWED", lambda event, *_: event)
    g.add("POSSIBLE: EVENT MODAL be called|invoked|executed|made|done|performed", lambda event, _: event)
    g.add("ONLY_POSSIBLE: POSSIBLE ONLY", lambda event, _: event)
    g.add("ONLY_POSSIBLE: EVENT MODAL? BE? ONLY BE? ALLOWED", lambda event, *_: event)
    g.add("ONLY_POSSIBLE: EVENT MODAL ONLY be called|invoked|executed|made|done", lambda event, *_: event)
    g.add("CLAUSE: ONLY_POSSIBLE IF CLAUSE", lambda event, _, x: s.Connected("implies", event, x))
    g.add("CLAUSE: ONLY_POSSIBLE PREP NOUN", lambda call, _, x: s.Statement(b.only(x), call.predicate))
    g.add(
        "CLAUSE: EVENT BE FORBIDDEN IF CLAUSE",
        lambda event, _b, _f, _i, x: s.Connected("implies", event, s.Denial(x)),
    )
    g.add("EFFECT: CHANGE NP", lambda sign, target: s.Statement(target, s.Change(sign)), 0.4)
    g.add("EFFECT: CHANGE NP by NP", lambda sign, target, by: s.Statement(target, s.Change(sign, by)))
    g.add(
        "EFFECT: brings|puts|takes|pushes|moves|shifts NP DIRECTION by NP",
        lambda target, sign, by: s.Statement(target, s.Change(sign, by)),
    )
    g.add("EFFECT: leaves|gives NP with? NOUN", lambda who, what: s.Statement(who, s.Relate(what)), 0.1)
    g.add("EFFECT: means|ensures|guarantees that? CLAUSE")
    g.add(
        "EFFECT: MOVE NP to|from|into|in|on|off|onto NP",
        lambda sign, x, to: s.Statement(to, s.Change(sign, x)),
    )
    g.add("EFFECT: SETS NP to|as|into? COMPLEMENT", lambda _, target, state: s.Statement(target, state))
    g.add("EFFECT: clears|empties NP", lambda target: s.Statement(target, s.State("empty")))
    g.add("EFFECT: NOT change|alter|affect NP", lambda _, target: s.Statement(target, s.State("unchanged")))
    g.add("EFFECT: RETURNS NP", lambda _, phrase: s.Statement(b.RESULT, s.Is(phrase)))
    g.add("EFFECT: RETURNS whether|if CLAUSE", lambda _, x: s.Connected("iff", b.SUCCESS, x))
    g.add("EFFECT: RETURNS true IF|IFF CLAUSE", lambda _r, _i, x: s.Connected("iff", b.SUCCESS, x))
    g.add("DEMAND: requires|require|needs|need that? CLAUSE")
    g.add("DEMAND: requires|require|needs|need NP to VP", s.Statement)
    g.add("DEMAND: requires|require|needs|need|takes|take NP", s.Existence, 0.1)
    g.add("DEMAND: ask for NP", s.Existence, 0.1)
    g.add("EFFECT: EFFECT ,? and EFFECT", lambda x, y: s.Connected("and", x, y))
    g.add("CHANGING: CHANGE", s.Change, 0.1)
    g.add("CHANGING: CHANGE by exactly? NP", s.Change)
    g.add("VP: CHANGING")
    g.add("COMPLEMENT: CHANGING")
    g.add("COMPLEMENT: changed|reset|switched|updated to|into COMPLEMENT")
    g.add("VP: NOT change", lambda _: s.State("unchanged"))
    g.add(
        "CLAUSE: NP MODAL? HAVE? BE MOVE to|from|into NP",
        lambda x, _m, _h, _b, sign, to: s.Statement(to, s.Change(sign, x)),
        0.1,
    )
