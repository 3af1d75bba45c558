import re

import numpy as np
import pytest

from benchmarks import focus_training
from benchmarks.focus_cases import Case, public_cases
from pathocl_emf.generation.prompts import build_prompt, describe_classes
from pathocl_emf.retrieval.focus.scoring import Scorer, Weights, learned_weights
from pathocl_emf.retrieval.retriever import Retriever

# Neither this model nor these sentences are in the training data.
MARINA = """
enum Fuel { diesel, petrol, electric }
class Harbour attributes name : String end
class Berth attributes maxLen : Real  depth : Real end
class Boat attributes length : Real  draught : Real  fuel : Fuel operations moor(place : Berth) : Boolean end
class Yacht < Boat attributes masts : Integer end
class Skipper attributes age : Integer end
class Insurance attributes expiry : Integer end
class Invoice attributes amt : Real end
class Crane attributes capacity : Real end
association Has between Harbour[1] role harbour Berth[*] role berths end
association Lies between Berth[0..1] role berth Boat[0..1] role boat end
association Sails between Skipper[1] role skipper Boat[*] role boats end
association Covers between Boat[1] role boat Insurance[0..1] role insurance end
association Owes between Skipper[1] role debtor Invoice[*] role invoices end
association Lifts between Harbour[1] role harbour Crane[*] role cranes end
"""


@pytest.mark.parametrize(
    ("sentence", "needed"),
    [
        ("A vessel is no longer than the maximum length of its berth.", "Boat Berth"),
        ("No harbour takes more than ten diesel boats.", "Harbour Berth Boat"),
        ("The amount of a bill is positive.", "Invoice"),
        ("A boat at a berth has an insurance and an adult skipper.", "Boat Berth Insurance Skipper"),
        ("A yacht's skipper is at least 21.", "Yacht Skipper"),
    ],
)
def test_the_first_prompt_holds_what_is_needed_and_little_else(use_model, sentence, needed):
    (path,) = Retriever(use_model(MARINA)).rank(sentence).paths
    assert set(needed.split()) <= set(path.classes)
    assert len(path.classes) <= len(needed.split()) + 2


def test_further_prompts_differ_and_do_not_change_the_first(example):
    retriever, sentence = example("insurer"), "Nothing is paid on a closed file."
    paths = retriever.rank(sentence, k=6).paths
    assert len({frozenset(path.classes) for path in paths}) == 6
    assert paths[0] == retriever.rank(sentence).paths[0]
    assert [path.score for path in paths] == sorted((path.score for path in paths), reverse=True)
    assert sum(path.score for path in paths) <= 1


def test_a_model_of_one_bare_class(use_model):
    assert [path.classes for path in Retriever(use_model("class A end")).rank("Cats purr.", k=3).paths] == [
        ("A",)
    ]


def test_the_prompt_describes_exactly_its_classes(use_model):
    prompt = build_prompt(use_model(MARINA), "Yachts are electric.", ["Yacht", "Skipper"], "focus")
    assert re.findall(r"^(?:abstract )?class (\w+)", prompt.user, re.MULTILINE) == ["Yacht", "Skipper"]
    for line in ("  draught : Real", "  berth : Berth [0..1]", "  moor(place : Berth) : Boolean"):
        assert line in prompt.user.split("\n")
    assert "enum Fuel { diesel, petrol, electric }" in prompt.user
    assert prompt.user.endswith("Rule: Yachts are electric.")


def test_what_a_shown_superclass_has_is_said_once(use_model):
    model = use_model(MARINA)
    both = describe_classes(model, ["Boat", "Yacht"])
    assert both.count("draught") == 1
    assert "class Yacht extends Boat\n  masts : Integer" in both
    assert "-- subclasses: Yacht" in describe_classes(model, ["Boat"])


def test_a_huge_class_keeps_the_members_that_the_sentence_names(use_model):
    filler = " ".join(f"field{n} : Integer" for n in range(90))
    described = describe_classes(
        use_model(f"class Form attributes {filler} signedOn : Integer end"), ["Form"], "signed"
    )
    assert "signedOn" in described
    assert "-- 51 more members" in described


def test_the_training_gradient_is_the_slope_of_the_loss(use_model):
    case = Case("", use_model(MARINA), "Every yacht has an old captain.", frozenset({"Yacht", "Skipper"}), "")
    (example,) = focus_training.prepare([case])
    rivals = [np.array([[0], [2], [3]]), np.array([[2, 4], [1, 3]]), np.array([[2, 3, 4]])]

    def loss(weights):
        scorer = Scorer(example.index, example.evidence, weights)
        scores = np.concatenate([scorer.score(sets).scores for sets in (np.array([example.needed]), *rivals)])
        return np.logaddexp.reduce(scores.astype(float)) - scores[0]

    weights = learned_weights()
    slopes = focus_training.gradient(example, Scorer(example.index, example.evidence, weights), rivals)
    for name, slope in slopes._asdict().items():
        length = np.linalg.norm(slope)
        step = 0.003 * slope / max(length, 1e-9)
        up, down = (Weights(**weights._asdict() | {name: getattr(weights, name) + s}) for s in (step, -step))
        assert (loss(up) - loss(down)) / 0.006 == pytest.approx(length, rel=0.05, abs=2e-3), name


def test_the_shipped_weights_fit_the_code(shared):
    """On training data, so this guards against stale weights and measures nothing."""
    cases = public_cases(shared)[::3]
    retrievers = {case.model: Retriever(case.model) for case in cases}
    shown = [retrievers[case.model].rank(case.english).paths[0].classes for case in cases]
    assert np.mean([case.classes <= set(found) for case, found in zip(cases, shown, strict=True)]) >= 0.95
    assert np.mean([len(found) for found in shown]) <= 3.5
