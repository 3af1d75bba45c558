"""Rules do not agree just because the model leaves them nothing to judge."""

import json

import pytest

from pathocl_emf.analysis.counting import counts
from pathocl_emf.analysis.equivalence import compare, triviality
from pathocl_emf.analysis.examples import find_examples
from pathocl_emf.analysis.limits import Deadline
from pathocl_emf.analysis.sampling.sampler import Sampler
from pathocl_emf.analysis.suite import analyze
from pathocl_emf.formats.loading import load_model
from pathocl_emf.workspace import Workspace

ORCHARD = """model Orchard
class Crate attributes weight : Integer operations pack(n : Integer) end
class Apple attributes size : Integer end
composition Holds between Crate[1] role crate Apple[1..*] role apples end
composition Shows between Crate[0..1] role shownIn Apple[1] role sample end

abstract class Plant attributes age : Integer end
class Bush < Plant end
class Tree < Plant end
association Fills between Tree[*] role trees Crate[1] role harvest end
class Plot attributes area : Integer operations spray(pest : Pest) end
association Grows between Plot[1] role plot Plant[*] role plants end

abstract class Pest attributes legs : Integer end
association Infests between Plot[*] role plots Pest[*] role pests end

class Cart attributes load : Integer end
class Wheel end
""" + "".join(
    f"composition Mount{n} between Cart[0..1] role cart{n} Wheel[1] role wheel{n} end\n" for n in range(3)
)
TWO_WHOLES = "`Crate` can have no object: no numbers of objects fit the multiplicities of `Holds`, `Shows`"
NO_TREE = (
    "`Tree` can have no object: no numbers of objects fit the multiplicities of `Holds`, `Shows`, `Fills`"
)
NO_PEST = "`Pest` is abstract and has no subclass"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    (path := tmp_path_factory.mktemp("orchard") / "orchard.use").write_text(ORCHARD)
    return path


@pytest.fixture(scope="module")
def orchard(path):
    return load_model(path)


@pytest.mark.parametrize(
    ("a", "b", "cause"),
    [
        ("Crate: true", "Crate: false", TWO_WHOLES),
        ("Crate: apples->includes(sample)", "Crate: false", TWO_WHOLES),
        (
            "context Crate::pack(n : Integer) pre: n > 0",
            "context Crate::pack(n : Integer) pre: n < 0",
            TWO_WHOLES,
        ),
        ("Pest: legs = 6", "Pest: legs = 8", NO_PEST),
        ("Plot: pests->forAll(legs = 6)", "Plot: pests->forAll(legs = 8)", NO_PEST),
        (
            "context Plot::spray(pest : Pest) pre: area > 0",
            "context Plot::spray(pest : Pest) pre: area < 0",
            NO_PEST,
        ),
        ("Plant: self.oclIsKindOf(Tree) implies age > 3", "Plant: true", NO_TREE),
        ("Plant: self.oclIsKindOf(Bush) or age > 3", "Plant: true", NO_TREE),
    ],
)
def test_rules_that_differ_only_on_impossible_objects_are_not_equivalent(orchard, clauses, a, b, cause):
    found = compare(orchard, clauses(orchard, a), clauses(orchard, b))
    assert (found.verdict, found.witness) == ("unknown", None)
    assert cause in found.reason


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Crate: weight > 3", "Crate: not not (3 < weight)"),
        ("Crate: weight > 3", "Crate: weight >= 4"),
        ("Pest: legs > 3", "Pest: legs >= 4"),
        # What the model demands of the classes that can have objects still counts.
        ("Plant: self.oclIsKindOf(Tree) or plot <> null", "Plant: true"),
        ("Cart: wheel0 <> wheel1", "Cart: true"),
    ],
)
def test_rules_that_would_agree_on_any_objects_are_equivalent(orchard, clauses, a, b):
    assert compare(orchard, clauses(orchard, a), clauses(orchard, b)).verdict == "equivalent"


def test_the_solver_makes_room_for_the_parts_that_a_witness_needs(orchard, clauses, monkeypatch):
    monkeypatch.setattr(Sampler, "answer", lambda *_: None)
    sides = clauses(orchard, "Cart: Cart.allInstances()->isUnique(load)"), clauses(orchard, "Cart: true")
    found = compare(orchard, *sides)
    assert len(found.witness.state.instances("Wheel")) == 6
    monkeypatch.setattr("pathocl_emf.analysis.bounded._MOST_REQUIRED", 5)
    assert "6 objects of `Wheel`" in compare(orchard, *sides).reason


@pytest.mark.parametrize(
    "links",
    [
        "association Gangs between Picker[0, 5] role gang Row[1] role row end",
        """associationclass Shift between Picker[*] role pickers Row[2] role rows end
        composition Uses between Shift[1] role shift Basket[2] role baskets end""",
    ],
)
def test_gaps_and_association_classes_get_room_too(tmp_path, clauses, monkeypatch, links):
    monkeypatch.setattr(Sampler, "answer", lambda *_: None)
    classes = "class Picker attributes age : Integer end class Row end class Basket end"
    (path := tmp_path / "harvest.use").write_text(f"model Harvest {classes} {links}")
    model = load_model(path)
    sides = clauses(model, "Picker: Picker.allInstances()->isUnique(age)"), clauses(model, "Picker: true")
    assert compare(model, *sides).verdict == "different"


def test_a_missing_example_is_put_down_to_the_model(orchard, clauses):
    assert TWO_WHOLES in find_examples(orchard, clauses(orchard, "Crate: weight > 3")).violating_note


def test_a_rule_is_not_trivial_for_want_of_objects(orchard, clauses):
    assert triviality(orchard, clauses(orchard, "Crate: weight > 3"), timeout=20) is None
    assert triviality(orchard, clauses(orchard, "Crate: weight > weight"), timeout=20) == "never"


def test_findings_name_the_class_that_they_rest_on(orchard, clauses):
    rules = "Crate: weight > 3", "Bush: age > 3", "Plant: age > 3"
    found = list(analyze(orchard, [clause for rule in rules for clause in clauses(orchard, rule)]))
    assert found[0].kind == "always-true"
    assert TWO_WHOLES in found[0].explanation
    empty = {each.classes[0]: each.explanation for each in found if each.kind == "empty-class"}
    assert list(empty) == ["Crate", "Apple", "Tree"]
    assert NO_TREE in empty["Tree"]
    (implied,) = (each for each in found if each.kind == "implied")
    assert NO_TREE in implied.explanation


def test_diff_does_not_call_them_the_same(pathocl, tmp_path):
    for name, body in (("old", "weight > 3"), ("new", "weight < 3")):
        (tmp_path / f"{name}.use").write_text(f"{ORCHARD}constraints context Crate inv Heavy: {body}")
    row = pathocl("diff", tmp_path / "old.use", tmp_path / "new.use", "--format", "jsonl").rows[-1]
    assert row["change"] == "unknown"
    assert TWO_WHOLES in row["reason"]


def test_score_counts_a_wrong_answer_as_unknown(pathocl, path, tmp_path):
    case = {"id": "c", "model": "orchard", "english": "Heavy.", "ocl": "context Crate inv: weight > 3"}
    (cases := tmp_path / "cases.jsonl").write_text(json.dumps(case))
    (answers := tmp_path / "tool.jsonl").write_text(
        json.dumps({"id": "c", "ocl": "context Crate inv: false"})
    )
    row = pathocl("score", cases, "--models", path.parent, "--candidates", answers, "--format", "jsonl").rows[
        0
    ]
    assert (row["correctness"], row["unknown"]) == (0, 1)


def test_a_rule_that_no_situation_can_test_is_not_settled(orchard, monkeypatch):
    monkeypatch.setattr("pathocl_emf.engines.keyless.KeylessEngine.offers", lambda *_: iter(()))
    result = Workspace().settle(orchard, "A pest has six legs.", start=["context Pest inv: legs = 6"]).result
    assert not result.settled
    assert NO_PEST in result.warnings[0]


def test_counting_shows_what_no_size_allows(tmp_path):
    text = """model Fence class Post end class Rail end
    association Tops between Post[1] role topped Rail[{}] role tops end
    association Foots between Post[1] role footed Rail[1] role foot end"""
    causes = []
    for count in (1, 2):
        (path := tmp_path / f"fence{count}.use").write_text(text.format(count))
        causes.append(counts(load_model(path)).why_none(["Post"], Deadline(60)))
    assert causes[0] is None
    assert causes[1].endswith("the multiplicities of `Tops`, `Foots`")
