"""Modifiers, comparisons, complements and verb phrases."""

from __future__ import annotations

from dataclasses import replace

from pathocl_emf.engines.offline.english import syntax as s
from pathocl_emf.engines.offline.english.building import nominal, scales, verbal
from pathocl_emf.engines.offline.english.chart import Grammar


def add_rules(g: Grammar) -> None:
    _modifiers(g)
    _comparisons(g)
    _complements(g)
    _verb_phrases(g)


def _modifiers(g: Grammar) -> None:
    g.add("PP: PREP NP", verbal.placed)
    g.add(
        "PP: of|for|in|on|at one NOMINAL",
        lambda noun: s.Relate(nominal.determined("a", noun), None, "of"),
        0.1,
    )
    g.add("PP: ONLY PREP NOUN", lambda _, preposition, noun: s.Relate(nominal.only(noun), None, preposition))
    g.add("LACK: WITHOUT NP", lambda _, phrase: s.Not(s.Relate(phrase, None, "with")))
    g.add("MODIFIER: PP|LACK")
    g.add("MODIFIER: NOT? IDIOM", lambda denial, name: s.Not(s.Quality(name)) if denial else s.Quality(name))
    g.add("MODIFIER: WHO VP", lambda _, predicate: predicate)
    g.add("MODIFIER: PARTICIPIAL", cost=0.05)
    g.add("MODIFIER: COMPARISON", cost=0.05)
    g.add("MODIFIER: of|at COMPARISON", cost=0.02)
    g.add("MODIFIER: NOT PARTICIPIAL|PP|COMPARISON", lambda _, predicate: s.Not(predicate), 0.1)
    g.add("MODIFIER: marked|flagged|set|classified as|to? COMPLEMENT", cost=0.1)
    g.add("MODIFIER: named|called|titled TEXTS", lambda text: s.Compare("=", text, scales.NAMING))
    g.add("MODIFIER: of type|kind|class NAME", s.Quality, 0.1)
    g.add("MODIFIER: whose NOMINAL VP", s.Whose)
    g.add("MODIFIER: WHO? ENTITY GAPPED", lambda _, subject, gap: replace(gap, subject=subject), 0.1)
    g.add(
        "MODIFIER: PREP which|whom ENTITY GAPPED",
        lambda p, who, gap: replace(gap, subject=who, preposition=p),
    )
    g.add("GAPPED: VERB PREP?", lambda verb, p: s.Inverse(s.YOU, verb, p or ""))
    g.add("GAPPED: BE PREP?", lambda _, p: s.Inverse(s.YOU, None, p or "in"), 0.1)
    g.add("GAPPED: HAVE", lambda _: s.Inverse(s.YOU))
    g.add("GAPPED: MODAL|HAVE GAPPED", lambda _, gap: gap, 0.02)
    g.add("PARTICIPIAL: PARTICIPLE PP", lambda verb, pp: replace(pp, verb=verb, passive=verbal.passive(verb)))
    g.add(
        "PARTICIPIAL: PARTICIPLE NP",
        lambda verb, np: None if verbal.passive(verb) else s.Relate(np, verb),
        0.1,
    )
    g.add("PARTICIPIAL: PARTICIPLE COMPARISON", scales.along)
    g.add("PARTICIPIAL: PARTICIPLE at|for|to|in|on COMPARISON", scales.along, 0.05)
    g.add("PARTICIPIAL: PARTICIPLE", s.Quality, 0.2)


def _comparisons(g: Grammar) -> None:
    g.add("GREATER: MORE", lambda operator: (operator, None))
    g.add("GREATER: COMPARATIVE", cost=0.05)
    g.add(
        "GREATER: MORE DEGREE",
        lambda more, scale: (scale[0] if more == ">" else scales.mirrored(scale[0]), scale[1]),
    )
    g.add("GREATER: later", lambda: (">", scales.TIME))
    g.add("GREATER: earlier", lambda: ("<", scales.TIME))
    g.add("ORDER: GREATER than", lambda scale: scale)
    g.add("ORDER: RELATION", lambda operator: (operator, None))
    g.add("ORDER: WHEN", lambda operator: (operator, scales.TIME))
    g.add("ORDER: GREATER than? or equal|equals to|than?", scales.or_equal)
    g.add("ORDER: equal to? or ORDER", scales.or_equal)
    g.add("ORDER: no ORDER", lambda scale: (scales.negated(scale[0]), scale[1]))
    g.add("ORDER: BOUND? as DEGREE as", scales.as_much)
    g.add("ORDER: BOUND? as much|many|great|high|large|big as", lambda operator: (operator or "=", None))
    g.add("COMPARISON: ORDER STANDARD", scales.compared)
    g.add("COMPARISON: FIGURE OR_BEYOND", lambda figure, operator: s.Compare(operator, figure))
    g.add(
        "COMPARISON: FIGURE DEGREE? or|and COMPARATIVE",
        lambda n, _, scale: s.Compare(scale[0] + "=", n, scale[1]),
    )
    g.add("COMPARISON: FIGURE DEGREE", lambda figure, scale: s.Compare("=", figure, scale[1]), 0.05)
    g.add("COMPARISON: COMPARISON DEGREE", lambda comparison, scale: scales.along(scale[1], comparison))
    g.add("COMPARISON: between NP and NP", scales.between)
    g.add("COMPARISON: from? FIGURE to|through FIGURE", scales.between, 0.05)
    g.add("COMPARISON: BOUND? FIGURE ORDER STANDARD", scales.by_margin, 0.05)
    g.add(
        "COMPARISON: within FIGURE of|after|from STANDARD",
        lambda n, x: scales.by_margin("<=", n, (">", scales.TIME), x),
    )
    g.add("COMPARISON: COMPARISON ,? JOIN COMPARISON", lambda x, word, y: s.Junction(word, x, y))
    g.add("PERIOD: NP", cost=0.1)
    g.add("PERIOD: OWNER SPAN", lambda owner, _: owner)
    g.add("PERIOD: the SPAN of NP", lambda _, owner: owner)
    g.add("PERIOD: the NAME SPAN", lambda name, _: s.Noun(name, "the"))
    g.add("COMPARISON: within|during|inside PERIOD", lambda period: s.Compare("during", period))


def _complements(g: Grammar) -> None:
    g.add("COMPLEMENT: COMPARISON|PARTICIPIAL|ADJECTIVE")
    g.add("COMPLEMENT: PP|LACK", cost=0.05)
    g.add("COMPLEMENT: NAME", s.Quality)
    g.add("COMPLEMENT: NAME COMPARISON", scales.along, 0.3)
    g.add("COMPLEMENT: looked|taken|cared after|care|for of? by NP", s.Relate)
    g.add("ADJECTIVE: occupied|populated", lambda: s.State("filled"), 0.3)
    g.add("COMPLEMENT: NP", s.Is, 0.1)
    g.add("COMPLEMENT: of type|kind|class NAME", s.Quality)
    g.add("COMPLEMENT: for COMPARISON", cost=0.1)
    g.add("COMPLEMENT: of COMPARISON", cost=0.1)
    g.add("COMPLEMENT: named|called|titled TEXTS", lambda text: s.Compare("=", text, scales.NAMING))
    g.add("COMPLEMENT: a|an number|integer|value COMPARISON")
    g.add("COMPLEMENT: a multiple of NP", lambda phrase: s.Compare("mod", phrase))
    g.add("COMPLEMENT: divisible by NP", lambda phrase: s.Compare("mod", phrase))
    g.add("COMPLEMENT: STATE", s.State)
    g.add("COMPLEMENT: REQUIRED", lambda _: s.State("defined"), 0.1)
    g.add(
        "COMPLEMENT: unique|distinct|different within|in|per|for|among|across|inside|throughout|on|at|to NP",
        lambda phrase: s.State("unique", phrase),
    )
    g.add("COMPLEMENT: limited|restricted|capped to|at NOUN", lambda noun: s.Relate(nominal.only(noun)))
    g.add("COMPLEMENT: NOT COMPLEMENT", lambda _, predicate: verbal.denied(predicate))
    g.add("COMPLEMENT: ONLY COMPLEMENT", lambda _, predicate: s.Only(predicate), 0.02)
    g.add("COMPLEMENT: COMPLEMENT ,? JOIN COMPLEMENT", verbal.joined, 0.1)
    g.add("COMPLEMENT: neither COMPLEMENT nor COMPLEMENT", lambda x, y: s.Not(s.Junction("or", x, y)))
    g.add("COMPLEMENT: OBLIGED VP", lambda _, predicate: predicate)
    g.add("COMPLEMENT: BARRED VP", lambda _, predicate: s.Not(predicate))
    g.add("COMPLEMENT: BE COMPLEMENT", lambda _, predicate: predicate, 0.05)


def _verb_phrases(g: Grammar) -> None:
    g.add("VP: BE COMPLEMENT", lambda _, predicate: predicate)
    g.add("VP: MODAL VP", lambda _, predicate: predicate)
    g.add("VP: HAVE been COMPLEMENT", lambda _, predicate: predicate)
    g.add("VP: HAVE NOT been COMPLEMENT", lambda _h, _n, predicate: s.Not(predicate))
    g.add("VP: HAVE NOT? VP", verbal.perfect, 0.15)
    g.add("VP: NOT VP", lambda _, predicate: s.Not(predicate))
    g.add("VP: ONLY VP", lambda _, predicate: s.Only(predicate))
    g.add("VP: HAVE NP", lambda _, phrase: s.Relate(phrase))
    g.add("VP: HAVE NOUN PARTICIPLE", lambda _, noun, verb: verbal.having_done(noun, verb), 0.05)
    g.add(
        "VP: HAVE NOUN PARTICIPLE? PREP it|them|him|her",
        lambda _h, noun, verb, _p: s.Relate(noun, verb, passive=True),
        0.1,
    )
    g.add("VACANCY: a|an|any? SPARE NAME left?", lambda _, name: s.Not(s.Full(name)), 0.15)
    g.add("VACANCY: a|an|any? NAME SPARE", lambda name, _: s.Not(s.Full(name)), 0.15)
    g.add("VACANCY: no VACANCY", s.Not)
    g.add("VP: HAVE VACANCY", lambda _, vacancy: vacancy)
    g.add("CLAUSE: THERE VACANCY", lambda no, vp: s.Statement(s.Pronoun("it"), s.Not(vp) if no else vp))
    g.add("COMPLEMENT: FULL", lambda _: s.Full(), 0.3)
    g.add(
        "VP: HAVE a|an STATE number of NOMINAL", lambda _, state, noun: verbal.number_of(noun, s.State(state))
    )
    g.add("VP: HAVE NP STATE", lambda _, phrase, state: s.Relate(phrase) if state == "defined" else None, 0.1)
    g.add("VP: lack|lacks NP", lambda phrase: s.Not(s.Relate(phrase)))
    g.add("VP: share|shares NP", verbal.sharing)
    g.add("VP: uniquely? identify|identifies NP", lambda _: s.State("unique"), 0.1)
    g.add("VP: ACTION")
    g.add("ACTION: VERB NP", lambda verb, phrase: s.Relate(phrase, verb))
    g.add("ACTION: VERB PP", lambda verb, pp: replace(pp, verb=verb))
    g.add("ACTION: VERB for|at|to|in|with? COMPARISON", scales.along)
    g.add(
        "ACTION: VERB MORE TOGETHER than STANDARD",
        lambda verb, op, _, than: s.Compare(op, than, verb, summed=True),
    )
    g.add("VP: HAVE COMPARISON", lambda _, comparison: comparison, 0.2)
    g.add("PARTICIPIAL: PARTICIPLE TIMES", verbal.so_often)
    g.add("TIMES: AMOUNT times|time")
    g.add("TIMES: BOUND? OFTEN", lambda op, n: (s.Bound(op or "", s.Number(int(n))),))
    g.add("ACTION: VERB nothing", lambda verb: s.Compare("=", s.Number(0), verb) if verb.senses else None)
    g.add("ACTION: VERB", s.Quality, 0.2)
    g.add("ACTION: VERB and VERB PP", verbal.doing_both, 0.1)
    g.add("ACTION: VERB LACK", lambda verb, lack: s.Junction("and", s.Quality(verb), lack), 0.1)
    g.add("VP: BE PARTICIPLE LACK", lambda _, verb, lack: s.Junction("and", s.Quality(verb), lack), 0.1)
    g.add("VP: RELATES STANDARD", s.Compare, 0.05)
    g.add("VP: PRECEDES STANDARD", lambda operator, than: s.Compare(operator, than, temporal=True))
    g.add("VP: ADDS_UP COMPARISON", lambda _, comparison: scales.summed(comparison))
    g.add("VP: ADDS_UP NP", lambda _, phrase: s.Compare("=", phrase, summed=True))
    g.add("VP: VP TOGETHER", lambda predicate, _: scales.summed(predicate), 0.05)
    g.add("VP: TOGETHER VP", lambda _, predicate: scales.summed(predicate), 0.05)
    g.add(
        "SPELLING: TEXT_TEST a|an|the? letter|character|word|prefix|suffix? TEXTS sign|symbol|character?",
        s.Compare,
    )
    g.add("VP: SPELLING")
    g.add("VP: STATE_VERB", s.State)
    g.add("VP: overlap|overlaps with? NP", lambda phrase: s.Compare("overlaps", phrase))
    g.add("VP: VP PP", verbal.circumstance, 0.35)
    g.add("VP: VP REPEATEDLY", lambda predicate, _: verbal.repeatedly(predicate))
    g.add("VP: VP ONCE", lambda predicate, _: verbal.once(predicate))
    g.add("VP: VP per NOMINAL", lambda vp, group: verbal.circumstance(vp, s.Relate(group, None, "per")))
    g.add(
        "VP: BE? ONLY BE? PARTICIPLE PP",
        lambda _b, _o, _be, verb, pp: s.Junction("implies", s.Quality(verb), pp),
        0.2,
    )
    g.add(
        "VP: BE PARTICIPLE ONLY PP", lambda _b, verb, _o, pp: s.Junction("implies", s.Quality(verb), pp), 0.2
    )
    g.add("VP: VP AT_ONCE", lambda predicate, _: verbal.at_once(predicate))
    g.add("VP: VP ,? JOIN VP", lambda x, word, y: s.Junction(word, x, y), 0.08)
    g.add("VP: neither VP nor VP", lambda x, y: s.Not(s.Junction("or", x, y)))
    g.add("VP: either? VP ,? but? not|never both", verbal.not_both)
