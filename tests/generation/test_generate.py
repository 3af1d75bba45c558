"""`pathocl generate` with a language model, whose replies a local server stands in for."""

import json
import shutil
from itertools import count

import pytest

from tests.endpoint import completion, refusal

LIMIT = "The maximum number of passengers on any flight may not exceed 1000."
RIGHT = "context Flight inv: self.passengers->size() <= 1000"


@pytest.fixture
def generate(pathocl, models, endpoint):
    def call(*options, sentence=LIMIT):
        arguments = [sentence] if sentence else []
        return pathocl("generate", models / "airport.ecore", *arguments, "--format", "jsonl", *options)

    return call


def in_turn(*texts):
    turn = count()
    return lambda body: f"<OCL>{texts[min(next(turn), len(texts) - 1)]}</OCL>"


def test_a_valid_reply_is_the_answer_in_a_form_for_both_tools(generate, endpoint):
    endpoint.respond = in_turn(RIGHT)
    outcome = generate("-k", "1")
    (row,) = outcome.rows
    assert (outcome.code, row["ocl"], row["engine"], row["reason"]) == (0, RIGHT, "openai", None)
    assert row["dialects"] == ["use", "eclipse"]
    assert {"Flight", "Passenger"} <= set(row["classes"])
    assert "1000" in row["reading"].replace(",", "")
    assert row["candidates"][0]["prompt_tokens"] == 100


@pytest.mark.parametrize(
    "written",
    [
        "context Flight inv: self.Passengers->size() <= 1000",
        "context flight inv: self.passengers.size() <= 1000",
        "self.passengers->size() <= 1000",
        "self.passengers.size() <= 1000;",
        "Context: Flight\nInvariant: self.passengers->size() <= 1000",
        "context Flight: self.passengers->size() <= 1000",
    ],
)
def test_a_safe_fix_is_shown_and_costs_no_request(generate, endpoint, written):
    endpoint.respond = in_turn(written)
    (row,) = generate("-k", "1").rows
    assert (row["ocl"], row["candidates"][0]["original"], len(endpoint.requests)) == (RIGHT, written, 1)
    assert row["fixes"]


def test_the_rest_goes_back_with_diagnostics_and_missing_classes(generate, endpoint):
    endpoint.respond = in_turn("context Flight inv: self.airline.fleet > 1000", RIGHT)
    (row,) = generate("-k", "1").rows
    assert (row["ocl"], row["candidates"][0]["rounds"], row["candidates"][0]["prompt_tokens"]) == (
        RIGHT,
        1,
        200,
    )
    complaint = endpoint.requests[1]["messages"][-1]["content"]
    assert "'fleet'" in complaint
    assert "Airline" in row["classes"]


def test_invalid_ocl_is_never_the_answer_and_rounds_are_bounded(generate, endpoint):
    endpoint.respond = lambda body: f"context Flight inv: self.cargo{len(endpoint.requests)} > 0"
    outcome = generate("-k", "1", "--rounds", "3")
    (row,) = outcome.rows
    assert (outcome.code, row["ocl"], len(endpoint.requests)) == (1, None, 4)
    assert row["candidates"][0]["category"] == "Undefined Operation"
    assert "cargo4" in row["reason"]


def test_the_papers_strategies_send_ten_prompts_and_repair_nothing(generate, endpoint):
    endpoint.respond = in_turn("context Flight inv: self.Passengers->size() <= 1000")
    (row,) = generate("--strategy", "jaccard").rows
    assert (row["ocl"], len(row["candidates"])) == (None, 10)
    assert all(len(sent["messages"]) == 2 for sent in endpoint.requests)


def test_the_largest_group_wins_and_the_other_reading_is_shown(generate, endpoint):
    endpoint.respond = in_turn(
        "context Flight inv: self.passengers->size() < 2",
        "context Flight inv: self.passengers->size() <= 2",
        "context Flight inv: not (passengers->size() > 2)",
    )
    (row,) = generate("--concurrency", "1").rows
    assert row["ocl"] == "context Flight inv: self.passengers->size() <= 2"
    assert row["alternative"]["ocl"] == "context Flight inv: self.passengers->size() < 2"
    assert "2 passengers" in row["alternative"]["difference"]


def test_what_is_always_or_never_true_is_dropped(generate, endpoint):
    endpoint.respond = in_turn(
        "context Flight inv: self.passengers->size() >= 0", "context Flight inv: duration <> duration"
    )
    (row,) = generate("-k", "2", "--concurrency", "1").rows
    assert row["ocl"] is None
    assert [c["dropped"] for c in row["candidates"]] == [
        "holds in every instance that the model allows",
        "can never hold",
    ]


@pytest.mark.parametrize("body", ["self.origin <> null", "self.airline.flights->includes(self)"])
def test_what_the_model_enforces_is_an_answer_with_a_warning(generate, endpoint, body):
    endpoint.respond = in_turn(f"context Flight inv: {body}")
    (row,) = generate("-k", "1", sentence="A flight has its place in the schedule.").rows
    assert row["ocl"] == row["suggestions"][0]["ocl"] == f"context Flight inv: {body}"
    assert "already enforces" in row["warnings"][0]


def test_what_an_association_of_use_enforces_is_an_answer_too(pathocl, endpoint, tmp_path):
    model = tmp_path / "cards.use"
    model.write_text("model M class Card end class Bank end association A between Card[*] Bank[1] end")
    endpoint.respond = in_turn("context Card inv: self.bank->notEmpty()")
    (row,) = pathocl("generate", model, "A card has a bank.", "-k", "1", "--format", "jsonl").rows
    assert "already enforces" in row["warnings"][0]


def test_a_comparison_that_compiles_and_never_holds_is_mended_or_dropped(pathocl, endpoint, tmp_path):
    model = tmp_path / "cards.use"
    model.write_text("model M enum Color {gold, red} class Card attributes color : Color fee : Integer end")

    def answer(colour):
        endpoint.respond = in_turn(f"context Card inv: color = '{colour}' or fee > 0")
        sentence = f"A card is {colour} or has a fee."
        return pathocl("generate", model, sentence, "-k", "1", "--format", "jsonl").rows[0]

    assert answer("gold")["ocl"] == "context Card inv: self.color = Color::gold or self.fee > 0"
    assert "unrelated types" in answer("blue")["reason"]


def test_a_truncated_reply_is_no_answer_even_if_it_compiles(generate, endpoint):
    endpoint.respond = lambda body: completion(
        "<OCL>context Flight inv: self.passengers->size() <= 10", "length"
    )
    (row,) = generate("-k", "1").rows
    assert (row["ocl"], row["candidates"][0]["truncated"]) == (None, True)
    assert "truncated" in row["reason"]


def test_a_failing_endpoint_loses_no_answer_and_a_rerun_continues(generate, endpoint, tmp_path):
    specs = tmp_path / "rules.jsonl"
    rules = [LIMIT, "A flight has a short duration.", "An airline has a name."]
    specs.write_text("".join(json.dumps({"id": n, "english": rule}) + "\n" for n, rule in enumerate(rules)))
    endpoint.respond = lambda body: refusal(500, "Down") if "short" in str(body) else RIGHT
    first = generate("--specs", specs, "-k", "1", sentence=None)
    assert (first.code, [(row["id"], row["ocl"]) for row in first.rows]) == (
        2,
        [(0, RIGHT), (1, None), (2, RIGHT)],
    )
    assert first.rows[1]["candidates"][0]["valid"] is None
    assert "500: Down" in first.stderr
    endpoint.requests.clear()
    endpoint.respond = lambda body: RIGHT
    assert (generate("--specs", specs, "-k", "1", sentence=None).code, len(endpoint.requests)) == (0, 1)


def test_an_unknown_context_declines_that_sentence_alone(generate, endpoint):
    (row,) = generate("--context", "Plane").rows
    assert (row["ocl"], endpoint.requests) == (None, [])
    assert "'Plane'" in row["reason"]


def test_the_text_output_is_a_suite_that_checks(pathocl, models, endpoint, tmp_path):
    endpoint.respond = in_turn(RIGHT)
    (specs := tmp_path / "rules.txt").write_text(f"{LIMIT}\nNo flight is too full.\n")
    outcome = pathocl("generate", models / "airport.ecore", "--specs", specs, "--show-candidates", "-k", "1")
    (suite := tmp_path / "rules.ocl").write_text(outcome.stdout)
    assert [
        row["valid"] for row in pathocl("check", models / "airport.ecore", suite, "--format", "jsonl").rows
    ] == [True] * 2


def test_examples_come_on_request(generate, endpoint):
    endpoint.respond = in_turn("context Flight inv: self.duration > 5")
    (row,) = generate("-k", "1", "--examples").rows
    assert row["examples"]["satisfying"]["objects"]
    assert row["examples"]["violating"]["objects"]


def test_write_adds_each_answer_once(pathocl, models, endpoint, tmp_path):
    model = shutil.copy(models / "airport.ecore", tmp_path)
    endpoint.respond = lambda body: RIGHT if "1000" in str(body) else "context Flight inv: duration > 0"
    (specs := tmp_path / "rules.txt").write_text(f"{LIMIT}\nA flight takes some time.\n")
    assert "+" in pathocl("generate", model, LIMIT, "--diff").stdout
    assert pathocl("check", model, "--format", "jsonl").rows == []
    for _ in range(2):
        assert pathocl("generate", model, "--specs", specs, "--write").code == 0
    assert [row["valid"] for row in pathocl("check", model, "--format", "jsonl").rows] == [True, True]


def test_an_answer_that_the_model_cannot_hold_keeps_no_other_out(pathocl, models, endpoint, tmp_path):
    model = shutil.copy(models / "airport.ecore", tmp_path)
    defining = "context Flight def: long : Boolean = duration > 9 inv: long"
    endpoint.respond = lambda body: RIGHT if "1000" in str(body) else defining
    (specs := tmp_path / "rules.txt").write_text(f"A flight is long.\n{LIMIT}\n")
    outcome = pathocl("generate", model, "--specs", specs, "--write", "-k", "1")
    assert (outcome.code, "A flight is long." in outcome.stderr) == (2, True)
    assert len(pathocl("check", model, "--format", "jsonl").rows) == 1


def test_several_answers_make_one_diff(generate, endpoint, tmp_path):
    endpoint.respond = lambda body: RIGHT if "1000" in str(body) else "context Flight inv: duration > 0"
    (specs := tmp_path / "rules.txt").write_text(f"{LIMIT}\nA flight takes some time.\n")
    diff = generate("--specs", specs, "--diff", "--to", tmp_path / "new.ocl", "-k", "1", sentence=None).stderr
    assert (diff.count("+++"), diff.count("+inv ")) == (1, 2)
    assert not (tmp_path / "new.ocl").exists()


def test_a_wrong_target_costs_no_request(generate, endpoint, tmp_path):
    assert (generate("--to", tmp_path / "rules.txt").code, endpoint.requests) == (2, [])


def test_the_real_use_can_have_the_last_word(generate, endpoint, use_home):
    endpoint.respond = in_turn(RIGHT)
    (row,) = generate("-k", "1", "--checker", "use").rows
    assert (row["ocl"], row["checker"]) == (RIGHT, "use")


def test_what_use_cannot_express_is_not_said_to_be_checked_by_it(generate, endpoint, use_home):
    endpoint.respond = in_turn("context Airline inv: name.matches('[A-Z].*')")
    (row,) = generate("-k", "1", "--checker", "use").rows
    assert (row["dialects"], row["checker"]) == (["eclipse"], "embedded")
