"""Clauses, conditions, and what is said of operations."""

from __future__ import annotations

from dataclasses import replace

from pathocl_emf.engines.offline.english import syntax as s
from pathocl_emf.engines.offline.english.building import verbal
from pathocl_emf.engines.offline.english.chart import Grammar


def add_rules(g: Grammar) -> None:
    _clauses(g)
    _conditions(g)
    _operations(g)


def _clauses(g: Grammar) -> None:
    g.add("CLAUSE: NP VP", verbal.stating)
    g.add("CLAUSE: among|amongst|of NOUN ,? THERE NOUN", verbal.found_among)
    g.add(
        "CLAUSE: nothing MODAL? BE VERB PREP NP",
        lambda _m, _b, verb, _p, who: s.Statement(who, s.Compare("=", s.Number(0), verb)),
    )
    g.add(
        "CLAUSE: two NOMINAL VP",
        lambda noun, vp: s.Statement(replace(noun, determiner="every", selector="pair"), vp),
    )
    g.add(
        "THERE: the WHOLE MODAL? NOT? has|have|contains|contain|holds|hold", lambda _w, _m, no: bool(no), 0.2
    )
    g.add("THERE: there MODAL? BE", lambda _m, _b: False)
    g.add("THERE: there MODAL? exist|exists", lambda _: False)
    g.add("THERE: there MODAL? NOT be|exist", lambda _m, _n: True)
    g.add("THERE: there is|are NOT", lambda _: True)
    g.add("CLAUSE: THERE NP", lambda denied, phrase: s.Existence(phrase, denied))
    g.add("CLAUSE: NOUN MODAL? BE ALLOWED", lambda noun, *_: verbal.allowing(noun))
    g.add("CLAUSE: NOUN MODAL? BE REQUIRED", lambda noun, *_: s.Existence(noun), 0.15)
    g.add("CLAUSE: NOUN MODAL? BE FORBIDDEN", lambda noun, *_: s.Existence(noun, denied=True))
    g.add("CLAUSE: PREP NP ,? CLAUSE", lambda _, topic, clause: s.Topic(topic, clause), 0.1)
    g.add("CLAUSE: CLAUSE per|for|in|on|within|at NP", lambda clause, topic: s.Topic(topic, clause), 0.3)
    g.add("CLAUSE: CLAUSE ,? JOIN CLAUSE", lambda x, word, y: s.Connected(word, x, y), 0.1)
    g.add("CLAUSE: CLAUSE ;|.|while|whereas CLAUSE", lambda x, y: s.Connected("and", x, y), 0.1)
    g.add("CLAUSE: CLAUSE ,? and so is|are|must|does|do|should NP", verbal.likewise)


def _conditions(g: Grammar) -> None:
    g.add("CONDITION: CLAUSE")
    g.add("CONDITION: PARTICIPIAL", lambda predicate: s.Statement(s.Pronoun("it"), predicate), 0.2)
    g.add("CONDITION: NAME", lambda name: s.Statement(s.Pronoun("it"), s.Quality(name)), 0.2)
    g.add("CONDITION: STATE", lambda word: s.Statement(s.Pronoun("it"), s.State(word)), 0.2)
    g.add("CLAUSE: IF CLAUSE ,? then? CLAUSE", lambda _, x, y: s.Connected("implies", x, y))
    g.add("CLAUSE: IF CLAUSE ,? then? CLAUSE ,|;|.? otherwise|else ,? CLAUSE", lambda _, *c: s.Otherwise(*c))
    g.add("CLAUSE: CLAUSE ,? IF CONDITION", lambda x, _, y: verbal.conditional(x, y))
    g.add("CLAUSE: CLAUSE ,? ONLY IF CONDITION", lambda x, _o, _i, y: s.Connected("implies", x, y))
    g.add("CLAUSE: CLAUSE ,? UNLESS CONDITION", lambda x, _, y: s.Connected("unless", x, y))
    g.add("CLAUSE: UNLESS CLAUSE ,? CLAUSE", lambda _, x, y: s.Connected("implies", s.Denial(x), y))
    g.add("CLAUSE: CLAUSE ,? IFF CLAUSE", lambda x, _, y: s.Connected("iff", x, y))
    g.add(
        "CLAUSE: NP ,? IF CONDITION ,? VP",
        lambda who, _, x, vp: verbal.conditional(s.Statement(who, vp), x),
        0.1,
    )
    g.add("EXCEPTION: except|excluding|besides for|in? NP")
    g.add("EXCEPTION: other|apart than|from NP")
    g.add("MODIFIER: EXCEPTION", lambda phrase: s.Not(s.Is(phrase)))
    g.add("CLAUSE: NP VP ,? EXCEPTION", verbal.excepting, 0.05)
    g.add("CLAUSE: EXCEPTION ,? NP VP", lambda exception, who, vp: verbal.excepting(who, vp, exception), 0.05)


def _operations(g: Grammar) -> None:
    g.add("EVENT: CALLING? the|a|an? META? OPERATION META?", lambda _c, _m, name, _n: verbal.event(name))
    g.add("EVENT: CALLING? the|a|an? OPERATION NP", lambda _, name, phrase: verbal.event(name, phrase))
    g.add("EVENT: CALLING NP for NP", verbal.asking)
    g.add(
        "EVENT: EVENT PP",
        lambda event, pp: replace(event, predicate=verbal.circumstance(event.predicate, pp)),
        0.05,
    )
    g.add("CALL: EVENT")
    g.add("CALL: EVENT BE called|invoked|executed|made|done|performed", lambda event, _: event)
    g.add("CALL: EVENT HAVE been called|invoked|executed|made|done|performed", lambda event, _: event)
    g.add("CLAUSE: IF|PREP CALL ,? then? CLAUSE", lambda _, call, x: s.Connected("implies", call, x))
    g.add("CLAUSE: before|following CALL ,? CLAUSE", lambda call, x: s.Connected("implies", call, x))
    g.add("CLAUSE: CLAUSE IF|PREP CALL", lambda x, _, call: s.Connected("implies", call, x), 0.1)
    g.add("CLAUSE: EVENT MODAL? EFFECT", lambda event, _, effect: s.Connected("causes", event, effect))
    g.add("CLAUSE: EVENT MODAL? DEMAND", lambda event, _, demand: s.Connected("implies", event, demand))
    g.add("POSSIBLE: EVENT MODAL? BE ALLOWED", lambda event, *_: event)
    g.add("POSSIBLE: EVENT MODAL be called|invoked|executed|made|done|performed", lambda event, _: event)
    g.add("ONLY_POSSIBLE: POSSIBLE ONLY", lambda event, _: event)
    g.add("ONLY_POSSIBLE: EVENT MODAL? BE? ONLY BE? ALLOWED", lambda event, *_: event)
    g.add("ONLY_POSSIBLE: EVENT MODAL ONLY be called|invoked|executed|made|done", lambda event, *_: event)
    g.add("CLAUSE: ONLY_POSSIBLE IF CLAUSE", lambda event, _, x: s.Connected("implies", event, x))
    g.add("EFFECT: CHANGE NP", lambda sign, target: s.Statement(target, s.Change(sign)), 0.4)
    g.add("EFFECT: CHANGE NP by NP", lambda sign, target, by: s.Statement(target, s.Change(sign, by)))
    g.add(
        "EFFECT: brings|puts|takes|pushes|moves|shifts NP DIRECTION by NP",
        lambda target, sign, by: s.Statement(target, s.Change(sign, by)),
    )
    g.add(
        "EFFECT: MOVE NP to|from|into|in|on|off|onto NP",
        lambda sign, x, to: s.Statement(to, s.Change(sign, x)),
    )
    g.add("EFFECT: SETS NP to|as|into? COMPLEMENT", lambda _, target, state: s.Statement(target, state))
    g.add("EFFECT: NOT change|alter|affect NP", lambda _, target: s.Statement(target, s.State("unchanged")))
    g.add("EFFECT: RETURNS NP", lambda _, phrase: s.Statement(s.RESULT, s.Is(phrase)))
    g.add("EFFECT: RETURNS whether|if CLAUSE", lambda _, x: s.Connected("iff", verbal.SUCCESS, x))
    g.add("DEMAND: requires|require|needs|need that? CLAUSE")
    g.add("DEMAND: requires|require|needs|need NP to VP", s.Statement)
    g.add("DEMAND: requires|require|needs|need|takes|take NP", s.Existence, 0.1)
    g.add("DEMAND: ask for NP", s.Existence, 0.1)
    g.add("EFFECT: EFFECT ,? and EFFECT", lambda x, y: s.Connected("and", x, y))
    g.add("CHANGING: CHANGE", s.Change, 0.1)
    g.add("CHANGING: CHANGE by exactly? NP", s.Change)
    g.add("VP: CHANGING")
    g.add("COMPLEMENT: CHANGING")
    g.add("VP: NOT change", lambda _: s.State("unchanged"))
