"""One dialogue: questions, the replies to them, and the best rule so far."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from pathocl_emf.analysis.clauses import judged_clauses
from pathocl_emf.analysis.confirmed import confirm, restored_instance
from pathocl_emf.analysis.defaults import DEFAULT_BOUND, DEFAULT_TIMEOUT
from pathocl_emf.analysis.limits import Deadline
from pathocl_emf.analysis.questions import Question
from pathocl_emf.analysis.replay import definitions_for
from pathocl_emf.analysis.search import why_hollow
from pathocl_emf.analysis.situations import describe
from pathocl_emf.checking.writing import answer_text
from pathocl_emf.errors import PathOCLError
from pathocl_emf.generation.settling.asking import WEIGHED, Asker
from pathocl_emf.generation.settling.meanings import Evidence, Example, Meaning
from pathocl_emf.generation.settling.results import Reply, Settled, SettlingQuestion
from pathocl_emf.generation.settling.seeding import Search
from pathocl_emf.jobs import Job
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.printer import print_constraint
from pathocl_emf.ocl.reading import read_back
from pathocl_emf.ocl.reading.words import listed

REPLIES_VERSION = 1
# Rules are checked in rounds of so many: some rounds before each question, and more while few or none fit.
_ROUND = 150
_ROUNDS_IF_FEW, _ROUNDS_IF_NONE = 3, 25
# A reply is in doubt if, without it, a rule would fit that is so many times likelier than any that does.
_DOUBT = 3000


@dataclass(frozen=True, slots=True)
class _Turn:
    question: SettlingQuestion
    example: Example
    reply: Reply


class Settlement:
    """It serves one thread at a time. If a step is cancelled, the session stays as it was before it."""

    def __init__(
        self,
        english: str,
        search: Search,
        max_questions: int,
        replies: Iterable[str | Mapping[str, Any]] = (),
        job: Job | None = None,
    ) -> None:
        self.english = english
        self.max_questions = max_questions
        self._judge, self._meanings = search
        self._asker = Asker(self._judge, self._meanings)
        self._turns: list[_Turn] = []
        self._fitting: list[Meaning] = []
        self._question: SettlingQuestion | None = None
        self._is_settled = False
        # Why there is no situation that the leading rule forbids, if the model is the cause.
        self._hollow: str | None = None
        self._restore(list(replies), job or Job())

    @property
    def question(self) -> SettlingQuestion | None:
        """None once the rule is settled, nothing fits, or the most questions have been asked."""
        return self._question

    @property
    def history(self) -> list[tuple[SettlingQuestion, Reply]]:
        return [(turn.question, turn.reply) for turn in self._turns]

    @property
    def replies(self) -> list[dict[str, Any]]:
        """The dialogue as JSON values, from which a session with the same arguments is rebuilt."""
        told = ((turn.reply, turn.question.situation) for turn in self._turns)
        return [
            {
                "version": REPLIES_VERSION,
                "reply": reply.value,
                "text": situation.text,
                "situation": json.loads(confirm(situation.instance, situation.text, allowed=True).data),
            }
            for reply, situation in told
        ]

    def reply(self, reply: str, job: Job | None = None) -> None:
        """Say `allowed`, `forbidden` or `skip` to the question."""
        if (question := self._question) is None:
            raise PathOCLError("there is no question to reply to")
        turn = _Turn(question, Example(question.situation.instance), _as_reply(reply))
        self._advance([*self._turns, turn], job or Job())

    def back(self) -> None:
        """Take back the last reply, so that its question is asked again."""
        if not self._turns:
            raise PathOCLError("there is no reply to take back")
        self._question, self._is_settled = self._turns.pop().question, False
        self._fitting = self._ranked(_evidence(self._turns))

    def revise(self, number: int, reply: str, job: Job | None = None) -> None:
        """Change the reply to an earlier question, and keep the others."""
        if not 1 <= number <= len(self._turns):
            raise PathOCLError(f"question {number} has no reply to change")
        turns = list(self._turns)
        turns[number - 1] = replace(turns[number - 1], reply=_as_reply(reply))
        self._advance(turns, job or Job())

    @property
    def result(self) -> Settled:
        model, judged = self._judge.model, [turn for turn in self._turns if turn.reply is not Reply.SKIP]
        situations = tuple(
            confirm(turn.example.instance, turn.question.situation.text, allowed=turn.reply is Reply.ALLOWED)
            for turn in judged
        )
        result = Settled(english=self.english, ocl=None, questions=len(self._turns), situations=situations)
        if not self._fitting:
            numbers = self._contradiction(judged)
            return replace(result, contradiction=numbers, reason=_why_none(numbers))
        leader = self._fitting[0]
        if not judged and leader.seed is None:
            return replace(result, reason="no rule was proposed for the sentence, and no reply points to one")
        return replace(
            result,
            ocl=self._text(leader),
            reading=" ".join(read_back(clause, model) for clause in leader.constraints),
            settled=self._is_settled,
            warnings=tuple(self._warnings(leader, judged)),
        )

    def _advance(self, turns: list[_Turn], job: Job) -> None:
        evidence = _evidence(turns)
        fitting = self._narrowed(evidence, job)
        asked = {turn.question.situation.text for turn in turns}
        skipped = [turn.example for turn in turns if turn.reply is Reply.SKIP]
        situation = self._asker.best(fitting, evidence, asked, skipped, job) if fitting else None
        untested = fitting and situation is None and all(each.allowed for each in evidence)
        self._hollow = self._why_hollow(fitting[0], job) if untested else None
        self._turns, self._fitting, self._question = turns, fitting, None
        self._is_settled = bool(fitting) and situation is None and self._hollow is None
        if situation and len(turns) < self.max_questions:
            self._question = SettlingQuestion(number=len(turns) + 1, situation=situation)

    def _why_hollow(self, rule: Meaning, job: Job) -> str | None:
        judge, breaking = self._judge, Question(failing=tuple(rule.constraints))
        return why_hollow(
            judge.model, breaking, judge.definitions, DEFAULT_BOUND, Deadline(DEFAULT_TIMEOUT, job)
        )

    def _narrowed(self, evidence: Sequence[Evidence], job: Job) -> list[Meaning]:
        """The rules that fit, after a look further afield and around the best of them."""
        for done in range(1, _ROUNDS_IF_NONE + 1):
            self._meanings.widen(_ROUND, job)
            fitting = self._ranked(evidence)
            if len(fitting) >= WEIGHED or (fitting and done >= _ROUNDS_IF_FEW):
                break
        surrounded = None
        while fitting and fitting[0] is not surrounded:
            self._meanings.surround(surrounded := fitting[0])
            fitting = self._ranked(evidence)
        return fitting

    def _ranked(self, evidence: Sequence[Evidence]) -> list[Meaning]:
        """The user's own rule leads for as long as no reply is against it."""
        return sorted(self._meanings.fitting(evidence), key=lambda rule: not (rule.seed and rule.seed.given))

    def _restore(self, replies: Sequence[str | Mapping[str, Any]], job: Job) -> None:
        """A saved reply brings its situation. A bare word is the reply to whatever is asked in its turn."""
        turns: list[_Turn] = []
        saved = list(takewhile(lambda each: not isinstance(each, str), replies))
        for record in saved:
            fitting = self._narrowed(_evidence(turns), job)
            turns.append(self._restored(record, len(turns) + 1, fitting[:1]))
        self._advance(turns, job)
        for word in replies[len(saved) :]:
            self.reply(str(word), job)

    def _restored(self, record: Any, number: int, leaders: Sequence[Meaning]) -> _Turn:
        try:
            if record["version"] != REPLIES_VERSION:
                raise PathOCLError(f"reply {number} was saved by a later release")
            instance = restored_instance(self._judge.model, record["situation"])
            text, reply = str(record["text"]), _as_reply(record["reply"])
        except (ValueError, LookupError, TypeError, AttributeError):
            raise PathOCLError(f"the saved reply {number} is damaged, or the model has changed") from None
        clauses = [clause for rule in leaders for clause in rule.constraints]
        situation = replace(describe(instance, clauses, self._judge.definitions), text=text)
        return _Turn(SettlingQuestion(number=number, situation=situation), Example(instance), reply)

    def _text(self, rule: Meaning) -> str:
        """The user's own text, or else the form that their tools take."""
        judge = self._judge
        if rule.seed and rule.seed.given:
            return rule.seed.ocl
        own = definitions_for(judge.model)
        helpers = [each for each in judge.definitions if each not in own]
        clauses = [*helpers, *rule.constraints]
        plain = "\n".join(print_constraint(clause, judge.model, judge.dialect) for clause in clauses)
        text = answer_text(judge.model, clauses, judge.dialect, plain, guard=False)
        written = check_candidate(judge.model, text, judge.dialect)
        agrees = written.valid and all(
            judge.allows(judged_clauses(written.constraints), example.instance) is allowed
            for example, allowed in _evidence(self._turns)
        )
        return text if agrees else plain

    def _contradiction(self, turns: Sequence[_Turn]) -> tuple[int, ...]:
        kept = list(turns)
        for turn in turns:
            fewer = [each for each in kept if each is not turn]
            if not self._meanings.fitting(_evidence(fewer)):
                kept = fewer
        return tuple(turn.question.number for turn in kept)

    def _warnings(self, leader: Meaning, turns: Sequence[_Turn]) -> Iterable[str]:
        if self._hollow and self._question is None:
            yield f"no situation could be shown that this rule forbids: {self._hollow}"
        if turns and self._question is None:
            for reply, what in ((Reply.FORBIDDEN, "forbids"), (Reply.ALLOWED, "allows")):
                if all(turn.reply is not reply for turn in turns):
                    yield f"no reply confirms that this rule {what} anything"
        without = {
            turn.question.number: self._meanings.fitting(_evidence([t for t in turns if t is not turn]))[
                0
            ].weight
            for turn in turns
        }
        if without and without[number := max(without, key=without.__getitem__)] > _DOUBT * leader.weight:
            yield f"reply {number} seems to contradict the others: only a far-fetched rule fits them all"


def _evidence(turns: Sequence[_Turn]) -> list[Evidence]:
    return [Evidence(t.example, t.reply is Reply.ALLOWED) for t in turns if t.reply is not Reply.SKIP]


def _as_reply(word: str) -> Reply:
    if word not in tuple(Reply):
        raise PathOCLError(f"'{word}' is no reply; say allowed, forbidden or skip")
    return Reply(word)


def _why_none(numbers: Sequence[int]) -> str:
    if not numbers:
        return "no rule was found to start from; name its class, or give a constraint to start from"
    if len(numbers) == 1:
        return f"no rule was found that fits reply {numbers[0]}"
    which = listed([*map(str, numbers)], "and")
    return f"replies {which} contradict each other: no rule was found that fits them together"
