"""Every reading is English that the exact reader turns back into the same constraint."""

from pathlib import Path

import pytest

from benchmarks.random_constraints import RandomConstraints
from benchmarks.round_trip import outcome
from pathocl_emf.formats.loading import load_model
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.reading import read_back
from pathocl_emf.ocl.reading.exact import continuations, read_exactly
from pathocl_emf.ocl.tree import Dialect

TEXT = (Path(__file__).parent / "data" / "readings.txt").read_text(encoding="utf-8")
ENGLISH = [pair.split("\n")[1] for pair in TEXT.strip().split("\n\n")]


@pytest.fixture(scope="module")
def hospital(models):
    return load_model(models / "hospital.ecore")


@pytest.fixture(scope="module")
def airport(models):
    return load_model(models / "airport.ecore")


def test_random_invariants_read_back_to_themselves(hospital):
    source = RandomConstraints(hospital, seed=7)
    for _ in range(30):
        constraints = check_candidate(hospital, source.invariant(depth=1), Dialect.ECLIPSE).constraints
        english = read_back(constraints[0], hospital)
        assert outcome(hospital, constraints, english)[0] == "same", english


@pytest.mark.parametrize("english", ENGLISH)
def test_each_form_of_reading_is_read(hospital, english):
    (reading,) = read_exactly(hospital, english)
    assert reading.verbatim


@pytest.mark.parametrize(
    ("english", "ocl"),
    [
        ("a flight has at most 300 passengers", "context Flight inv: self.passengers->size() <= 300"),
        ("Every passenger must need assistance.", "context Passenger inv: self.needsAssistance"),
        ("A passenger's name is not 'O Neil'.", "context Passenger inv: self.name <> 'O Neil'"),
        (
            "A flight must have an origin. An airline must have at least one flight.",
            "context Flight inv: self.origin->notEmpty()\ncontext Airline inv: self.flights->notEmpty()",
        ),
    ],
)
def test_plain_variations(airport, english, ocl):
    assert [reading.ocl for reading in read_exactly(airport, english)] == [ocl]


@pytest.mark.parametrize(
    "english",
    [
        "",
        "A flight must have at most 1.000 passengers.",
        "A flight's duration must be at least 0,5.",
        "A flight's duration must be at most 2 hours.",
        "A flight's duration must be “long”.",
        "A flight's duration must not be 1 and 2.",
        "A flight's duration must be 1 plus 2 times 3.",
        "A flight has at most 300 passengers and an airline has at least one flight.",
        "There must be at least one flight.",
        "A flight's duration must be " + "(" * 600 + "1" + ")" * 600,
    ],
)
def test_what_is_unclear_is_not_read(airport, english):
    assert read_exactly(airport, english) == ()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("A fl", "A flight"),
        ("A flight's d", "A flight's duration"),
        ("A flight must have at most 5 ", "A flight must have at most 5 passengers"),
        ("If a passenger n", "If a passenger needs"),
        ("A flight must have an origin. No two ", "A flight must have an origin. No two airlines"),
        ("Before ", "Before book(f) is called on a passenger,"),
        ("A flight must have an origin ", "A flight must have an origin."),
    ],
)
def test_completion(airport, before, after):
    assert after in [before[: found.start] + found.text for found in continuations(airport, before)]


def test_completion_follows_the_types(airport, hospital):
    assert [found.text for found in continuations(airport, "A flight must have at least one ")] == [
        "passenger"
    ]
    assert "“night”" in [found.text for found in continuations(hospital, "A shift's kind must be ")]
    assert continuations(airport, "Pigs can ") == ()


def test_the_deepest_constraint_is_read_within_the_recursion_limit(hospital):
    text = "context Employee inv: self" + ".supervisor" * 490 + ".age > 0"
    (constraint,) = check_candidate(hospital, text, Dialect.USE).constraints
    assert read_back(constraint, hospital).count("supervisor") == 490


@pytest.mark.parametrize("test", ["isDefined", "isUndefined"])
def test_a_test_of_the_set_around_a_value_is_not_read_as_one_of_the_value(tmp_path, test):
    (path := tmp_path / "boats.use").write_text(
        "model M class Boat attributes open : Boolean end class Cook end "
        "association A between Boat[*] Cook[0..1] end"
    )
    model = load_model(path)
    text = f"context Boat inv: self.cook->{test}() xor self.open"
    constraints = check_candidate(model, text, Dialect.USE).constraints
    assert outcome(model, constraints, read_back(constraints[0], model))[0] == "same"
