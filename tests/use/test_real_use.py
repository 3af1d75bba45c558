"""Both checkers on the same constraints. The half that needs USE skips without it."""

import pytest

from pathocl_emf.checking.checkers import open_checker
from pathocl_emf.checking.suites import check_suite
from pathocl_emf.errors import InputError
from pathocl_emf.formats.loading import load_model
from pathocl_emf.source import Source

# Listings 6 to 9 of the PathOCL paper.
LISTINGS = {
    "context CustomerCard\ninv: self.transactions->exists(t | t.programs->notEmpty())": "Undefined Operation",
    "context Transaction::programs()\ninv: self.participants->forAll(p | p.age <= 70)": "Parsing Error",
    "context Membership\ninv: self.card->select(c | c.valid = true)->size() = self.programs->size()": (
        "IterExp Invalid Source"
    ),
    "context LoyaltyProgram::enroll(c: Customer)\npre: c.age >= 18": "Signature Mismatch",
}

ON_TRAVEL = {
    "context Trip inv: self.begin < self.end and begin <> end": None,
    "context Trip inv: from.größe > 0 and state = State::new and state <> #new": None,
    "context Trip inv: price() > 0 and self.price('EUR').size() > 0": None,
    "context Trip::price(_'in' : String) : String pre: _'in'.size() > 0": None,
    "context Trip inv: stops->union(Sequence{from})->notEmpty()": None,
    "context Trip inv: let d : EDate = begin in d <= end": None,
    "context Trip inv: self.end - self.begin > 0": "Undefined Operation",
    "context Trip inv: self.end > '2020'": "Undefined Operation",
    "context Trip inv: self.end > 2020": "Undefined Operation",
    "context Trip inv: self.from_.größe > 0": "Undefined Operation",
    "context City inv: self.trip->notEmpty()": "Undefined Operation",
    "context City inv: self.inverse_of_Trip_from->notEmpty()": "Undefined Operation",
    "context Trip inv: from->select(größe > 0)->notEmpty()": "IterExp Invalid Source",
}


@pytest.fixture(params=["embedded", "use"])
def opened(request):
    shell = request.getfixturevalue("shell") if request.param == "use" else None
    return lambda model, dialect: open_checker(load_model(model), request.param, dialect, shell=shell)


def test_the_papers_listings_get_their_categories(opened, models):
    with opened(models / "royal_and_loyal.ecore", "use") as checker:
        assert [verdict.category for verdict in checker.check(list(LISTINGS))] == list(LISTINGS.values())


def test_what_the_export_changes_does_not_change_a_verdict(opened, travel):
    with opened(travel, "use") as checker:
        assert {verdict.ocl: verdict.category for verdict in checker.check(list(ON_TRAVEL))} == ON_TRAVEL


def test_messages_and_places_are_the_users_own(opened, travel):
    with opened(travel, "use") as checker:
        (verdict,) = checker.check(["context Trip\ninv: from.größe > 0 and from.end > 0"])
    assert (verdict.line, verdict.column) == (2, 30)
    assert "end'" in verdict.message
    assert "end_" not in verdict.message


def test_each_constraint_of_a_use_model_is_judged_alone(opened, write):
    file = write(
        "m.use",
        "model M class A attributes n : Integer\n m : Integer derived = n + k\n"
        "operations f() : Integer = n +\n g() : Integer\n"
        "constraints inv: n > 0 end\nconstraints context A inv Call: g() > 0\n"
        "inv Twice: true inv Twice: f() > 0",
    )
    with opened(file, "use") as checker:
        verdicts = checker.review(check_suite(load_model(file), None).rows)
    assert [verdict.valid for verdict in verdicts] == [False, False, True, False, True, False]
    assert (verdicts[0].line, verdicts[0].column) == (2, 28)


def test_eclipse_ocl_is_translated_unless_scoring(shell, travel):
    model = load_model(travel)
    texts = ["context travel::Trip inv: from->exists(größe > 0)", "context Trip inv: code.matches('a+')"]
    with open_checker(model, "use", "eclipse", shell=shell) as checker:
        translated, foreign = checker.check(texts)
    assert (translated.valid, translated.checker, translated.expressible) == (True, "use", True)
    assert (foreign.valid, foreign.checker, foreign.expressible) == (True, "embedded", False)
    assert foreign.message.startswith("USE cannot express this")
    with open_checker(model, "use", "eclipse", shell=shell, translate=False) as checker:
        assert [verdict.valid for verdict in checker.check(texts)] == [False, False]


def test_definitions_of_a_suite_reach_use(shell, travel):
    text = (
        "context Trip def: free : Integer = seats - 1 def: fits(end : Integer) : Boolean = end <= free\n"
        "inv: fits(2)\ncontext Trip::price(currency : String) : String pre: currency <> '' body: currency\n"
        "context City inv: self.Trip_from->notEmpty()"
    )
    suite = check_suite(load_model(travel), Source(text))
    with open_checker(suite.model, "use", shell=shell) as checker:
        assert [(found.message, found.checker) for found in checker.review(suite.rows)] == [(None, "use")] * 6


def test_a_candidates_definition_serves_no_other(opened, travel):
    with opened(travel, "eclipse") as checker:
        verdicts = checker.check(["context Trip def: n : Integer = 1 inv: n > 0", "context Trip inv: n > 0"])
    assert [verdict.valid for verdict in verdicts] == [True, False]


def test_grouping_on_a_large_model_keeps_each_verdict(shell, write):
    classes = "".join(f"class C{n} attributes a{n} : Integer end\n" for n in range(60))
    texts = [f"context C{n % 7} inv Same: a{n % 7 if n % 5 else 9} > 0 -- open" for n in range(20)]
    with open_checker(load_model(write("m.use", f"model M {classes}")), "use", shell=shell) as checker:
        assert [verdict.valid for verdict in checker.check(texts)] == [n % 5 > 0 for n in range(20)]


def test_both_shows_a_disagreement(pathocl, use_home, shop, write):
    deep = "context Item inv: " + "not " * 600 + "true"
    outcome = pathocl(
        "check", shop, write("a.ocl", f"{deep}\ninv: nmae = ''"), "--checker", "both", "--format", "jsonl"
    )
    first, second = outcome.rows
    assert first["valid"]
    assert first["disagreement"].startswith("USE says valid, but the embedded checker says other")
    assert (second["disagreement"], second["code"]) == (None, "unknown-name")


def test_a_model_that_use_refuses_is_not_blamed_on_a_candidate(shell, write):
    file = write("m.use", "model M\nclass A operations\n f() begin self.x := 1 end\nend")
    with (
        open_checker(load_model(file), "use", shell=shell) as checker,
        pytest.raises(InputError, match=r"m.use:3:2: USE"),
    ):
        checker.check(["context A inv: true"])
