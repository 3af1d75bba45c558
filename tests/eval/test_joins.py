import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathocl_emf.model.state import State
from pathocl_emf.ocl.evaluation import EvaluationError, Evaluator, joins, show
from pathocl_emf.ocl.tree import Dialect

ALL = "Member.allInstances()"
SPELLINGS = [
    f"{ALL}->isUnique(rank)",
    f"{ALL}->forAll(a, b | a <> b implies a.rank <> b.rank)",
    f"{ALL}->forAll(a, b | b.rank = a.rank implies a = b)",
    f"{ALL}->forAll(a, b | a = b or not (a.fee = b.fee))",
    f"{ALL}->forAll(a | {ALL}->forAll(b | b <> a implies b.rank <> a.rank))",
    f"{ALL}->forAll(a, b | a <> b implies a.age <> b.age or a.rank + 1 <> b.rank + 1)",
    f"{ALL}->forAll(a, b | a <> b and a.name <> null implies a.name <> b.name)",
    f"not {ALL}->exists(a, b | a <> b and a.rank = b.rank)",
    f"{ALL}->forAll(m | m <> self implies m.rank <> self.rank)",
    f"{ALL}->excluding(self)->forAll(m | m.rank <> self.rank)",
    f"{ALL}->select(m | m <> self)->forAll(m | m.fee <> self.fee)",
    f"{ALL}->select(m | m.rank = self.rank)->size() = 1",
    f"{ALL}->one(m | m.rank = self.rank)",
    f"let all = {ALL} in all->forAll(m | m.rank = self.rank implies m = self)",
    "self.club.members->forAll(m | m.rank = self.rank implies m = self)",
    "self.club.members->isUnique(rank) and self.club.members->includes(self)",
]


def members(model, ranks):
    state = State(model)
    club = state.create("Club")
    for number, rank in enumerate(ranks):
        member = state.create("Member")
        member.values.update(rank=rank, age=number % 2, fee=rank and rank / 2e6 + number % 2 * 1e-9)
        state.link(club, model.properties("Club")["members"], member)
    return state


@pytest.mark.parametrize("dialect", Dialect)
@pytest.mark.parametrize("body", SPELLINGS)
def test_uniqueness_takes_linear_work(club, clause, body, dialect):
    rule = clause(club.model, f"context Member inv: {body}", dialect)
    assert Evaluator(members(club.model, range(600)), dialect, max_steps=600 * 12).holds(rule)


def test_the_budget_notices_quadratic_work(club, clause):
    rule = clause(club.model, f"context Member inv: {ALL}->forAll(m | m.rank + self.rank >= 0)")
    with pytest.raises(EvaluationError, match="visits more than 7,200 elements"):
        Evaluator(members(club.model, range(600)), Dialect.ECLIPSE, max_steps=600 * 12).holds(rule)


@given(
    ranks=st.lists(st.none() | st.integers(0, 60), min_size=9, max_size=14), dialect=st.sampled_from(Dialect)
)
def test_an_index_never_changes_a_value(club, clause, ranks, dialect):
    state = members(club.model, ranks)
    rules = [clause(club.model, f"context Member inv: {body}", dialect) for body in SPELLINGS]

    def outcomes():
        evaluator = Evaluator(state, dialect)
        return [[(v.subject, show(v.value)) for v in evaluator.violations(rule)] for rule in rules]

    indexed = outcomes()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(joins, "_SMALL", 99)
        assert indexed == outcomes()
