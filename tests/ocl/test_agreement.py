"""Dialect `use` against USE 7.5.0: its recorded answers, the paper's listings, and the real compiler."""

import json
from pathlib import Path

import pytest

from benchmarks.ocl_agreement import HARBOUR, generated, recorded
from pathocl_emf.formats.loading import load_model
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.usage import needed_classes
from use_bridge.installation import find_use
from use_bridge.shell import UseShell


def differences(answers):
    return [a for a in answers if check_candidate(a.model, a.text, "use").category != a.category]


def test_recorded_answers_on_the_harbour_model(harbour):
    lines = (Path(__file__).parent / "use_verdicts.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    assert [[check_candidate(harbour, text, "use").category, text] for _, text in rows] == rows


def test_the_oracle_differs_only_where_use_passes_a_text_without_judging_it(shared):
    found = differences(recorded(shared / "use-oracle"))
    assert len(found) == 5
    for answer in found:
        assert answer.category is None
        assert ":" not in answer.text or "\nclass " in answer.text or "@p1" in answer.text


def test_fresh_constraints_against_the_real_use(use_home):
    with UseShell(find_use(use_home)) as shell:
        answers = list(generated(shell, [HARBOUR], 200, seed=7))
    # A release of USE adds operations through Ruby, and a crash has no category to agree on.
    assert len(differences(answer for answer in answers if not answer.crash)) <= 1


@pytest.mark.parametrize(
    ("text", "category"),
    [
        (
            "context CustomerCard\ninv: self.transactions->exists(t | t.programs->notEmpty())",
            "Undefined Operation",
        ),
        ("context Transaction::programs()\ninv: self.participants->forAll(p | p.age <= 70)", "Parsing Error"),
        (
            "context Membership\ninv: self.card->select(c | c.valid = true)->size() = self.programs->size()",
            "IterExp Invalid Source",
        ),
        ("context LoyaltyProgram::enroll(c: Customer)\npre: c.age >= 18", "Signature Mismatch"),
    ],
)
def test_listings_6_to_9_of_the_paper(shared, text, category):
    (path,) = (shared / "nl2ocl" / "paper" / "models").glob("Royal*.use")
    assert check_candidate(load_model(path), text, "use").category == category


@pytest.mark.parametrize(
    "text",
    [
        "",
        "-- nothing",
        "context Ship",
        "context Ship inv: true class Extra end",
        "context Ship inv: @a.afloat",
    ],
)
def test_a_text_that_use_would_pass_without_a_clause_is_invalid(harbour, text):
    assert not check_candidate(harbour, text, "use").valid


def test_an_association_class_hides_a_role_of_its_name(tmp_path):
    path = tmp_path / "work.use"
    path.write_text(
        "model M class A end class B end "
        "associationclass WorksOn between A[*] role staff B[*] role worksOn attributes hours : Integer end"
    )
    assert check_candidate(load_model(path), "context A inv: worksOn->forAll(hours > 0)", "use").valid


def test_needed_classes_are_those_of_the_data_set(shared):
    for line in (shared / "nl2ocl" / "cases.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        model = load_model(shared / "nl2ocl" / "models" / f"{case['model']}.use")
        (constraint,) = check_candidate(model, case["ocl"], "use").constraints
        assert needed_classes(constraint) == set(case["classes"]), case["id"]


def test_needed_classes_leave_out_a_superclass_that_only_declares(harbour):
    text = "context Tanker inv: name <> '' and berth.port.depth > 0 and crew->exists(oclIsKindOf(Engineer))"
    (constraint,) = check_candidate(harbour, text, "use").constraints
    assert needed_classes(constraint) == {"Tanker", "Berth", "Port", "Engineer"}
