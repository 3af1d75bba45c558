"""From sentences to answers: get an engine's candidates, check them, pick one and suggest others."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from pathocl_emf.analysis.wording import describe_witness
from pathocl_emf.checking.checkers import Checker
from pathocl_emf.checking.writing import accepting_dialects, answer_text
from pathocl_emf.engines.protocol import Candidate, Offer, Rule, RuleEngine, Subject, offer_of_fault
from pathocl_emf.errors import PathOCLError
from pathocl_emf.generation.answers import Alternative, Answer, Suggestion
from pathocl_emf.generation.repair import mismatch
from pathocl_emf.generation.selection import FOR_A_RANKING, FOR_A_VOTE, Choice, Meanings
from pathocl_emf.jobs import Job
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.reading import check_numbers, read_back
from pathocl_emf.ocl.tree import Constraint
from pathocl_emf.ocl.usage import needed_classes
from pathocl_emf.retrieval.indexes import retriever_of

SUGGESTIONS = 5
_ENFORCED = "the model already enforces this, so the constraint rules out no further instance"


class Pipeline:
    """Answers sentences about one model.

    The embedded checker guides repair. A `checker`, such as USE, has the last word on each candidate.
    """

    def __init__(
        self, subject: Subject, engine: RuleEngine, checker: Checker | None = None, job: Job | None = None
    ) -> None:
        self._subject, self._model, self._dialect = subject, subject.model, subject.dialect
        self._engine, self._checker, self._job = engine, checker, job or Job()

    def answers(self, rules: Iterable[Rule]) -> Iterator[Answer]:
        """An answer for each rule, in order, as soon as it is ready."""
        screened = [(rule, self._refusal(rule)) for rule in rules]
        accepted = (rule for rule, refusal in screened if refusal is None)
        offers = self._engine.offers(self._subject, accepted, self._job)
        for rule, refusal in screened:
            self._job.raise_if_cancelled()
            offer = next(offers) if refusal is None else Offer(reason=refusal)
            try:
                answer = self._conclude(rule, offer)
            except Exception as error:
                answer = self._conclude(rule, offer_of_fault(error))
            yield answer

    def _refusal(self, rule: Rule) -> str | None:
        """Why no engine need see a rule."""
        if not rule.english.strip():
            return "the sentence is empty"
        try:
            if rule.context:
                retriever_of(self._model).check(*rule)
        except PathOCLError as error:
            return str(error)
        return None

    def _conclude(self, rule: Rule, offer: Offer) -> Answer:
        candidates = self._with_last_word(offer.candidates)
        valid, dropped = self._usable(candidates)
        meanings = Meanings(
            self._model, self._job, FOR_A_VOTE if offer.answer_by == "vote" else FOR_A_RANKING
        )
        choice = meanings.choose(_contenders(offer, valid), vote=offer.answer_by == "vote")
        dropped |= choice.dropped
        candidates = [replace(c, dropped=dropped.get(rank)) for rank, c in enumerate(candidates)]
        order = dict.fromkeys([*choice.ranks, *(rank for rank in valid if rank not in dropped)])
        suggestions = self._suggestions([(candidates[rank], valid[rank]) for rank in order], meanings)
        declined = Answer(
            rule.english,
            None,
            _why_none(offer, candidates),
            self._engine.name,
            candidates[0].classes if candidates else (),
            tuple(candidates),
            checker=self._checker.name if self._checker else "embedded",
            suggestions=suggestions,
            understood=offer.understood,
            unknown_words=offer.unknown_words,
            follow_up=offer.follow_up,
        )
        if not choice.ranks:
            return declined
        objections = _objections(candidates, valid[choice.ranks[0]])
        # As between two meanings, the better rank breaks a tie.
        if objections and (len(objections), -min(objections)) > (choice.votes, -choice.ranks[0]):
            return replace(declined, reason=_declining(candidates[objections[0]]))
        doubts = [f"another reply declined: {candidates[rank].declined}" for rank in objections[:1]]
        if meanings.is_enforced(valid[choice.ranks[0]]):
            doubts.append(_ENFORCED)
        best, first = candidates[choice.ranks[0]], suggestions[0]
        # An engine that ranks has weighed the numbers already, and says in its notes what is in doubt.
        numbers = check_numbers(rule.english, *valid[choice.ranks[0]]) if offer.answer_by == "vote" else ()
        return replace(
            declined,
            ocl=first.ocl,
            reason=None,
            classes=best.classes,
            reading=first.reading,
            fixes=best.fixes,
            # What USE cannot express has only the embedded checker's verdict.
            checker=self._checker.check([first.ocl])[0].checker if self._checker else "embedded",
            dialects=tuple(dialect.value for dialect in accepting_dialects(self._model, first.ocl)),
            alternative=self._alternative(choice, candidates, valid),
            confidence=best.probability,
            warnings=(*best.notes, *(found.message for found in numbers), *doubts),
        )

    def _usable(
        self, candidates: Sequence[Candidate]
    ) -> tuple[dict[int, Sequence[Constraint]], dict[int, str]]:
        """By rank: the clauses of each possible answer, and why other valid candidates are none."""
        valid: dict[int, Sequence[Constraint]] = {}
        dropped = {}
        for rank, candidate in enumerate(candidates):
            if not (candidate.ocl and candidate.valid) or candidate.truncated:
                continue
            checked = check_candidate(self._model, candidate.ocl, self._dialect)
            if checked.valid and (warning := mismatch(checked)):
                dropped[rank] = f"compares what cannot be equal: {warning}"
            elif checked.valid and checked.constraints:
                valid[rank] = checked.constraints
        return valid, dropped

    def _suggestions(
        self, ranked: Sequence[tuple[Candidate, Sequence[Constraint]]], meanings: Meanings
    ) -> tuple[Suggestion, ...]:
        """The first few that say something, and no two of which say the same as they are written out."""
        found: list[tuple[Suggestion, Sequence[Constraint]]] = []
        for candidate, constraints in ranked:
            if len(found) == SUGGESTIONS:
                break
            suggestion, written = self._written(candidate, constraints)
            # Comparing comes first: the instances that it finds often show that this is not trivial.
            if any(meanings.same(earlier, written) for _, earlier in found):
                continue
            if meanings.why_trivial(constraints):
                continue
            # What the model already enforces is offered only as the first.
            if not (found and meanings.is_enforced(constraints)):
                found.append((suggestion, written))
        return tuple(suggestion for suggestion, _ in found)

    def _written(
        self, candidate: Candidate, constraints: Sequence[Constraint]
    ) -> tuple[Suggestion, Sequence[Constraint]]:
        """A candidate in the form that the user's tools take, and the clauses of that form."""
        ocl = answer_text(self._model, constraints, self._dialect, candidate.ocl or "")
        written = check_candidate(self._model, ocl, self._dialect).constraints
        reading = " ".join(read_back(constraint, self._model) for constraint in written)
        return Suggestion(ocl=ocl, reading=reading, probability=candidate.probability), written

    def _alternative(
        self, choice: Choice, candidates: Sequence[Candidate], valid: Mapping[int, Sequence[Constraint]]
    ) -> Alternative | None:
        if choice.comparison is None:
            return None
        second, _ = self._written(candidates[choice.ranks[1]], valid[choice.ranks[1]])
        return Alternative(
            second.ocl, second.reading, describe_witness(choice.comparison, "the answer", "the alternative")
        )

    def _with_last_word(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        written = {
            rank: candidate.ocl for rank, candidate in enumerate(candidates) if candidate.ocl is not None
        }
        judged = list(candidates)
        if self._checker and written:
            for rank, verdict in zip(written, self._checker.check(list(written.values())), strict=True):
                judged[rank] = replace(
                    judged[rank], valid=verdict.valid, category=verdict.category, message=verdict.message
                )
        return judged


def _contenders(offer: Offer, valid: Mapping[int, Sequence[Constraint]]) -> dict[int, Sequence[Constraint]]:
    """A lower reading is no stand-in for an engine's best one, unless it is nearly as likely."""
    if offer.answer_by != "rank":
        return dict(valid) if offer.answer_by == "vote" else {}
    chances = [candidate.probability or 0 for candidate in offer.candidates[:2]]
    count = 2 if len(chances) == 2 and chances[1] > 0.75 * chances[0] else 1
    return {rank: constraints for rank, constraints in valid.items() if rank < count}


def _objections(candidates: Sequence[Candidate], answer: Sequence[Constraint]) -> list[int]:
    """The ranks of the replies that declined although they were shown every class of the answer."""
    needed = {name for constraint in answer for name in needed_classes(constraint)}
    return [rank for rank, each in enumerate(candidates) if each.declined and needed <= set(each.classes)]


def _declining(candidate: Candidate) -> str:
    return f"the language model declined: {candidate.declined}"


def _why_none(offer: Offer, candidates: Sequence[Candidate]) -> str:
    if offer.answer_by == "none" and offer.reason:
        return offer.reason
    for candidate in candidates:
        if candidate.error:
            return f"the engine gave no reply: {candidate.error}"
    if offer.follow_up and candidates[0].declined:
        return "the language model asks for more classes"
    for candidate in candidates:
        if candidate.declined:
            return _declining(candidate)
    for candidate in candidates:
        if candidate.dropped:
            return f"`{candidate.ocl}` is valid, but {candidate.dropped}"
    if any(candidate.truncated for candidate in candidates):
        return "the reply was truncated; raise the limit on its tokens"
    if message := next((candidate.message for candidate in candidates if candidate.message), None):
        return f"no candidate is valid: {message}"
    return "no candidate is valid"
