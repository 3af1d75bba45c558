import pytest

from pathocl_emf.formats.loading import load_model
from pathocl_emf.generation.selection import Meanings, Patience
from pathocl_emf.jobs import Job
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.tree import Dialect


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("duration > 0", "duration + 1 > 1", True),
        ("passengers->exists(p | p.age > 9)", "passengers->select(p | p.age > 9)->notEmpty()", True),
        ("passengers->exists(p | p.age > 9)", "passengers->forAll(p | p.age > 9)", False),
        ("passengers->size() <= 300", "passengers->size() < 300", False),
        ("passengers->size() <= 9", "passengers->select(p | p.needsAssistance)->size() <= 9", False),
        ("duration <= 1000", "duration < 1000", False),
    ],
)
def test_generated_instances_tell_near_misses_apart(models, first, second, same):
    model = load_model(models / "airport.ecore")
    pair = (check_candidate(model, f"context Flight inv: {body}", Dialect.USE) for body in (first, second))
    meanings = Meanings(model, Job(), Patience(question=20, sentence=60, trusts_samples=True))
    assert meanings.same(*(checked.constraints for checked in pair)) is same


def test_instances_without_an_object_of_the_context_make_no_two_rules_the_same(tmp_path):
    (path := tmp_path / "pests.use").write_text("model Pests abstract class Pest attributes legs:Integer end")
    model = load_model(path)
    pair = (check_candidate(model, f"context Pest inv: legs = {n}", Dialect.USE) for n in (6, 8))
    meanings = Meanings(model, Job(), Patience(question=20, sentence=60, trusts_samples=True))
    assert not meanings.same(*(checked.constraints for checked in pair))
