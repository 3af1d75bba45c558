import pytest

from pathocl_emf.formats.loading import load_model
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.reading import check_numbers
from pathocl_emf.ocl.tree import Dialect

MODEL = """model Doses
class Dose attributes
  amountMg : Real  weight : Real  age : Integer  weeklyHours : Integer  price : Real  discount : Real
  code : String  others : Set(Dose)
end
"""


@pytest.fixture(scope="module")
def doses(tmp_path_factory):
    path = tmp_path_factory.mktemp("doses") / "doses.use"
    path.write_text(MODEL)
    return load_model(path)


@pytest.mark.parametrize(
    ("sentence", "ocl", "kinds"),
    [
        ("at most 2 g", "amountMg <= 2000", ""),
        ("at most 2 g", "amountMg <= 2 * 1000", ""),
        ("at most 2 g", "amountMg <= 2", "wrong-unit"),
        ("at most 2 g in all", "others.amountMg->sum() <= 2", "wrong-unit"),
        ("at least 6 months old", "age >= 6", "wrong-unit"),
        ("at least 18 years old", "age > 17", ""),
        ("at most 8 hours a day", "weeklyHours <= 8", "wrong-unit"),
        ("at least 500 g", "weight >= 500", "assumed-unit"),
        ("at most 20%", "price <= 20", "wrong-unit"),
        ("at most 20%", "discount <= 0.2", ""),
        ("5% above the weight", "price = weight * 1.05", ""),
        ("5% above the weight", "price = weight + 5", "wrong-unit"),
        ("at least 0,5", "price >= 0 or price >= 5", "dropped invented"),
        ("at most 250.000 euros", "price <= 250", "ambiguous"),
        ("within 1 day", "age = weeklyHours", "dropped"),
        ("no two have one code", "others->isUnique(code)", ""),
        ("at least two others", "others->notEmpty()", "dropped"),
        ("an adult", "age >= 18", "invented"),
        ("the code is A 12", "code = 'A 12'", ""),
        ("half the weight", "price <= weight / 2", ""),
        ("two thirds of the weight", "price <= weight * 2 / 3", ""),
        ("two thirds of the weight", "price <= weight * 2", "dropped invented"),
        ("at most 1,5", "price <= weight * 2", "dropped invented"),
    ],
)
def test_numbers_against_the_sentence(doses, sentence, ocl, kinds):
    (constraint,) = check_candidate(doses, f"context Dose inv: {ocl}", Dialect.USE).constraints
    assert " ".join(found.kind for found in check_numbers(sentence, constraint)) == kinds
