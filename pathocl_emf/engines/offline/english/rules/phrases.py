"""Nouns, counts and values."""

from __future__ import annotations

from fractions import Fraction

from pathocl_emf.engines.offline.english import syntax as s
from pathocl_emf.engines.offline.english.building import nominal, scales
from pathocl_emf.engines.offline.english.chart import Grammar
from pathocl_emf.engines.offline.lexicon.senses import Name


def add_rules(g: Grammar) -> None:
    _nouns(g)
    _counts(g)
    _values(g)


def _nouns(g: Grammar) -> None:
    g.add("HEAD: NAME", s.Noun)
    g.add(
        "HEAD: person|people|persons|individual|individuals",
        lambda: nominal.wildcard("somebody", "bare"),
        0.3,
    )
    g.add("HEAD: NAME META", lambda name, _: s.Noun(name), 0.1)
    g.add("HEAD: META NAME", lambda _, name: s.Noun(name), 0.15)
    g.add("HEAD: NAME HEAD", nominal.qualified, 0.15)
    g.add("HEAD: PARTICIPLE HEAD", nominal.qualified, 0.3)
    g.add("HEAD: NOT NAME HEAD", lambda _, name, noun: nominal.modified(noun, s.Not(s.Quality(name))), 0.1)
    g.add("HEAD: ADJECTIVE HEAD", lambda quality, noun: nominal.modified(noun, quality), 0.1)
    g.add("HEAD: NAME JOIN NAME HEAD", nominal.either_quality, 0.2)
    g.add(
        "HEAD: NUMBER NAME HEAD",
        lambda n, unit, noun: nominal.modified(noun, s.Compare("=", s.Number(n, unit))),
        0.2,
    )
    g.add("ADJECTIVE: THRESHOLD", lambda text: scales.threshold(*text.split()), 0.3)
    g.add(
        "HEAD: AGE_GROUP",
        lambda text: nominal.modified(nominal.wildcard("somebody", "bare"), scales.threshold(*text.split())),
        0.3,
    )
    g.add("ADJECTIVE: SIGN", scales.signed)
    g.add("ADJECTIVE: empty|blank", lambda: s.State("empty"))
    g.add("ADJECTIVE: nonempty", lambda: s.State("filled"))
    g.add("ADJECTIVE: zero", lambda: scales.signed("= 0"), 0.2)
    g.add("ADJECTIVE: non zero", lambda: scales.signed("<> 0"))
    g.add("ADJECTIVE: non ADJECTIVE", s.Not)
    g.add("NOMINAL: HEAD")
    g.add("NOMINAL: NOMINAL MODIFIER", nominal.attached, 0.02)
    g.add("NOMINAL: HEAD TEXTS", lambda noun, text: nominal.modified(noun, s.Is(text)), 0.1)
    g.add("NOMINAL: HEAD NAME", lambda noun, name: nominal.modified(noun, s.Quality(name)), 0.5)
    g.add("NOUN: NOMINAL", cost=0.05)
    g.add("NOUN: DET NOMINAL", nominal.determined)
    g.add("NOUN: OWNER NOMINAL", nominal.owned)
    g.add(
        "NOUN: PART OWNER NOMINAL",
        lambda part, owner, noun: nominal.determined(part, nominal.owned(owner, noun)),
    )
    g.add("NOUN: PART DET NOMINAL", lambda part, _, noun: nominal.determined(part, noun), 0.1)
    g.add("NOUN: its|their own NOMINAL", lambda noun: nominal.determined("different", noun), 0.5)
    g.add("NOUN: DET two NOMINAL", nominal.pair)
    g.add("NOUN: ANYONE")
    g.add("ANYONE: SOMEBODY", lambda determiner: nominal.wildcard("somebody", determiner), 0.1)
    g.add("ANYONE: SOMETHING", lambda determiner: nominal.wildcard("something", determiner), 0.2)
    g.add("NOUN: SOMEBODY on|in|of|among NOUN", nominal.one_among, 0.1)
    g.add("ANYONE: ANYONE NAME", lambda noun, name: nominal.modified(noun, s.Quality(name)), 0.1)
    g.add("ANYONE: whoever VP", lambda vp: nominal.modified(nominal.wildcard("somebody", "every"), vp))
    g.add("ANYONE: ANYONE MODIFIER", nominal.attached, 0.02)
    g.add("OWNER: POSSESSIVE", lambda word: s.Pronoun("it" if word == "its" else "they", possessive=True))
    g.add("OWNER: DET? HEAD 's", lambda determiner, noun: nominal.determined(determiner or "bare", noun))
    g.add("OWNER: OWNER HEAD 's", nominal.owned)
    g.add("OWNER: SOMEBODY 's", lambda determiner: nominal.wildcard("somebody", determiner), 0.1)
    g.add("ENTITY: NOUN", nominal.unfolded)
    g.add("ENTITY: PRONOUN", s.Pronoun)
    g.add("NP: ENTITY|VALUE")
    g.add("NP: ONLY NOUN", lambda _, noun: nominal.only(noun))
    g.add("NP: that|those|one of NP", cost=0.1)
    g.add("NP: NP JOIN NP", nominal.coordinated, 0.15)
    g.add("NP: NP , NP", nominal.listed, 0.05)
    g.add("NP: NP , JOIN NP", nominal.coordinated, 0.15)
    g.add("NP: neither NP nor NP", lambda left, right: s.Coordination("nor", (left, right)))
    g.add("NP: OWNER HEAD JOIN HEAD", nominal.sharing_owner, 0.05)
    g.add("NP: DET? HEAD JOIN the? HEAD of|for|in|on NP", nominal.sharing_complement, 0.05)
    g.add("NP: the same HEAD and HEAD", nominal.sharing_sameness)


def _counts(g: Grammar) -> None:
    g.add("AMOUNT: NUMBER", lambda n: (s.Bound("", s.Number(n)),), 0.05)
    g.add("AMOUNT: BOUND NUMBER", lambda operator, n: (s.Bound(operator, s.Number(n)),))
    g.add("AMOUNT: NUMBER OR_BEYOND", lambda n, operator: (s.Bound(operator, s.Number(n)),))
    g.add("AMOUNT: BOUND NAME", lambda operator, name: (s.Bound(operator, s.Noun(name, "the")),), 0.5)
    g.add("AMOUNT: COUNT", lambda text: (s.Bound(text.split()[0], s.Number(1)),))
    g.add(
        "AMOUNT: between|from? NUMBER and|to NUMBER",
        lambda low, high: nominal.span(s.Number(low), s.Number(high)),
    )
    g.add("AMOUNT: NUMBER or NUMBER", nominal.neighbours)
    g.add("AMOUNT: AMOUNT and|but AMOUNT", nominal.both_bounds)
    g.add("NOUN: AMOUNT NOMINAL", nominal.counted)
    g.add("NOUN: AMOUNT of DET NOMINAL", lambda bounds, _, noun: nominal.among(bounds, noun))
    g.add(
        "NOUN: AMOUNT of OWNER NOMINAL",
        lambda bounds, owner, noun: nominal.among(bounds, nominal.owned(owner, noun)),
    )
    g.add(
        "NOUN: AMOUNT of them",
        lambda bounds: nominal.among(bounds, nominal.wildcard("something", "the")),
        0.2,
    )
    g.add(
        "NOUN: NUMBER NOMINAL OR_BEYOND",
        lambda n, noun, op: nominal.counted((s.Bound(op, s.Number(n)),), noun),
    )
    g.add("NOUN: MORE NOMINAL than STANDARD", nominal.outnumbering)
    g.add(
        "NOUN: no MORE NOMINAL than STANDARD",
        lambda op, n, than: nominal.outnumbering(scales.negated(op), n, than),
    )
    g.add(
        "NOUN: BOUND? as many|much NOMINAL as STANDARD",
        lambda op, n, than: nominal.outnumbering(op or "=", n, than),
    )
    g.add("NOUN: a number of NOMINAL COMPARISON", nominal.numbering, 0.1)
    g.add("NOUN: NUMBER MORE HEAD than STANDARD", nominal.outnumbering_by)
    g.add("NOUN: a|an? GREATER NOMINAL than STANDARD", nominal.exceeding, 0.05)
    g.add("NOUN: the same NOMINAL as STANDARD", lambda noun, than: nominal.exceeding(("=", None), noun, than))
    g.add(
        "NOUN: a? different NOMINAL from|than|to STANDARD",
        lambda n, than: nominal.exceeding(("<>", None), n, than),
    )


def _values(g: Grammar) -> None:
    g.add("FIGURE: NUMBER", s.Number)
    g.add("FIGURE: NUMBER UNIT", s.Number)
    g.add("FIGURE: NUMBER NAME", s.Number, 0.3)
    g.add("FIGURE: NUMBER STRANGER", s.Number, 0.3)
    g.add("FIGURE: NUMBER people|persons|person", lambda n: s.Number(n, Name("people", ("person",))), 0.1)
    g.add("FIGURE: NUMBER PERCENT", lambda n, _: s.Number(n, percent=True))
    g.add("FIGURE: FIGURE a|an|per|/ UNIT", lambda figure, _: figure, 0.05)
    g.add("FIGURE: NAME NUMBER", lambda unit, n: s.Number(n, unit), 0.4)
    g.add("TEXTS: TEXT")
    g.add("TEXTS: TEXT ,? JOIN TEXTS", nominal.coordinated)
    g.add("VALUE: FIGURE|TEXT")
    g.add("VALUE: the|a|an? AGGREGATE NP", nominal.aggregated, 0.05)
    g.add(
        "VALUE: OWNER AGGREGATE NOMINAL",
        lambda owner, f, noun: nominal.aggregated(f, nominal.owned(owner, noun)),
        0.1,
    )
    g.add("VALUE: NP TOGETHER", lambda phrase, _: nominal.aggregated("sum", phrase), 0.1)
    g.add("VALUE: NP OPERATOR NP", nominal.calculated, 0.05)
    g.add("VALUE: the difference between|of NP and NP", lambda x, y: s.Arithmetic("difference", x, y))
    g.add("VALUE: minus|- NOUN", lambda phrase: s.Scaled(Fraction(-1), phrase), 0.1)
    g.add("VALUE: FACTOR NP", lambda factor, phrase: s.Scaled(Fraction(factor), phrase))
    g.add("VALUE: NUMBER PERCENT of NP", lambda n, _, phrase: s.Scaled(Fraction(str(n)) / 100, phrase))
    g.add("VALUE: what MEASURED", cost=0.05)
    g.add(
        "VALUE: what? is|was|are|remains PREP? NOMINAL", lambda _, noun: nominal.determined("the", noun), 0.1
    )
    g.add(
        "VALUE: how many NOMINAL NP HAVE",
        lambda noun, owner, _: s.Aggregate("count", nominal.owned(owner, noun)),
    )
    g.add(
        "MEASURED: ENTITY MODAL? BE? VERB PREP?",
        lambda subject, _m, _b, verb, _p: s.Measured(subject, verb),
        0.1,
    )
    g.add("VALUE: the SPAN of NP", lambda _, owner: s.Measured(owner, scales.DURATION), 0.3)
    g.add("VALUE: OWNER SPAN", lambda owner, _: s.Measured(owner, scales.DURATION), 0.3)
    g.add("VALUE: DET NAME SPAN", lambda word, name, _: s.Measured(s.Noun(name, word), scales.DURATION), 0.3)
    g.add("STANDARD: NP|MEASURED")
    g.add("STANDARD: NP does|do|is|are|has|have|allows|permits|allow|permit|specifies|requires|says|states")
    g.add("STANDARD: NP HAVE NOMINAL for?", lambda owner, _, noun: nominal.owned(owner, noun))
    g.add("STANDARD: there is|are NOMINAL", lambda noun: nominal.determined("the", noun))
    g.add("STANDARD: EARLIER", lambda _: s.Earlier())
