import json
import re
import shlex

import pytest


@pytest.fixture
def validate(pathocl, data, tmp_path):
    """Validate the club by a suite's text."""

    def run(suite, *options):
        (tmp_path / "rules.ocl").write_text(suite, encoding="utf-8")
        return pathocl("validate", data / "club.ecore", data / "club.xmi", tmp_path / "rules.ocl", *options)

    return run


def test_the_models_own_invariants_with_a_custom_message(pathocl, data):
    outcome = pathocl("validate", data / "club.ecore", data / "club.xmi")
    assert outcome.code == 1
    assert outcome.stdout.splitlines() == [
        "ok     Club::Staffed",
        "FAILED Member::OldEnough (1 object)",
        "       A member's age must be at least 6.",
        f"       - member1 : Member 'Bo' ({data / 'club.xmi'}:8): Bo is only 4",
        "           self.age  is  4",
        "6 objects: 1 of 2 invariants satisfied; multiplicities hold.",
    ]


def test_a_suite_with_definitions_passes(validate):
    outcome = validate(
        "context Member def: senior : Boolean = seniority() > 9 inv: senior\n"
        "context Member::pay(amount : Real) : Boolean pre: false",
        "--format",
        "jsonl",
    )
    assert outcome.code == 0
    assert [(row["name"], row["holds"], row["violators"]) for row in outcome.rows] == [("inv1", True, [])]


@pytest.mark.parametrize(
    ("rule", "trace"),
    [
        ("Club inv: name <> '' and members->forAll(m | m.age > 5)",
         ["self.members->forAll(m | m.age > 5) = false", " m = member1",
          "  m.age > 5 = false", "   m.age = 4"]),
        ("Club inv: members->isUnique(fee)",
         ["element = coach1", " element.fee = 12.5", "element = member1", " element.fee = 12.5"]),
        ("Club inv: members->forAll(a, b | a = b or a.level <> b.level)",
         ["a = member1", "b = member2", " a = b or a.level <> b.level = false", "  a = b = false",
          "  a.level <> b.level = false", "   a.level = Level::novice", "   b.level = Level::novice"]),
        ("Coach inv: mentor.age > 1",
         ["self.mentor.age = invalid ('age' is asked of null)", " self.mentor = null"]),
        ("Member def: over(n : Integer) : Boolean = age > n context Coach inv: over(50)",
         ["n = 50", "self.age > n = false", " self.age = 41"]),
        ("Member def: old : Boolean = age > 50 context Club inv: members->first().old",
         ["self = coach1", "self.age > 50 = false", " self.age = 41"]),
        ("Coach inv: let limit = 40 in if active then age < limit else true endif",
         ["limit = 40", "self.active = true", "self.age < limit = false", " self.age = 41"]),
    ],
)  # fmt: skip
def test_the_trace_shows_what_decided(validate, rule, trace):
    [row] = validate(f"context {rule}", "--format", "jsonl").rows
    assert [
        f"{' ' * s['depth']}{s['expression']} = {s['value']}" for s in row["details"][0]["trace"]
    ] == trace


def test_a_tuple_carries_status_and_message(validate):
    [row] = validate(
        "context Member inv T: Tuple{status = active, message = name + ' rests'}", "--format", "jsonl"
    ).rows
    assert [detail["message"] for detail in row["details"]] == ["Bo rests", "Cy rests"]


def test_a_rule_that_cannot_be_judged_hides_no_other(validate):
    suite = "context Member def: loop() : Integer = loop() + 1\n"
    suite += "inv A: agee > 0\ninv B: loop() > 0\ninv C: age > 0"
    outcome = validate(suite, "--format", "jsonl")
    assert outcome.code == 1
    assert [row["holds"] for row in outcome.rows] == [None, None, True]
    assert "rules.ocl:2:8: " in outcome.rows[0]["error"]
    assert "Member::loop recurses" in outcome.rows[1]["error"]


def test_a_broken_derivation_is_not_taken_for_empty(pathocl, data, tmp_path):
    text = (
        (data / "club.ecore")
        .read_text(encoding="utf-8")
        .replace("selectByKind(Coach)", "selectByKind(Couch)")
    )
    (tmp_path / "club.ecore").write_text(text, encoding="utf-8")
    row = pathocl("validate", tmp_path / "club.ecore", data / "club.xmi", "--format", "jsonl").rows[0]
    assert row["holds"] is None
    assert "the definition of Club::coaches" in row["error"]


def test_multiplicities_and_required_attributes(pathocl, data, tmp_path):
    text = (
        (data / "club.xmi")
        .read_text(encoding="utf-8")
        .replace('name="Rowers"', "")
        .replace("</club:Club>", "<teams/></club:Club>")
    )
    (tmp_path / "club.xmi").write_text(text, encoding="utf-8")
    rows = pathocl("validate", data / "club.ecore", tmp_path / "club.xmi", "--format", "jsonl").rows
    assert [(row["name"], row["violators"]) for row in rows if row["kind"] == "structure"] == [
        ("multiplicity of Club.name", ["club1"]),
        ("multiplicity of Team.players", ["team3"]),
    ]


def test_use_invariants_and_richer_associations(pathocl, data, tmp_path):
    (tmp_path / "more.soil").write_text(
        f"open \"{data / 'works.soil'}\"\n!new Firm('rival')\n!insert (rival, ann, sweep) into Duty\n"
        "!insert (acme{1}, bob) into Roster\n!insert (sweep, sweep) into Splits\n!set bob.pay := 20.0"
    )
    rows = pathocl("validate", data / "works.use", tmp_path / "more.soil", "--format", "jsonl").rows
    assert {row["name"]: row["violators"] for row in rows} == {
        "Paid": [],
        "inv1": ["ann", "bob"],
        "Large": ["acme", "rival"],
        "multiplicity of Roster.onDuty": ["acme"],
        "multiplicity of Duty.firm": ["ann"],
        "containment": ["sweep"],
    }


def test_the_page_escapes_users_text(validate, tmp_path):
    validate("context Coach inv Odd('<b>bold</b>'): nicknames->isEmpty()", "--report", tmp_path / "out.html")
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;bold" in page and "<svg" in page
    assert "<b>" not in page and "<co>" not in page


def test_an_unreadable_instance_stops_the_run(pathocl, data):
    outcome = pathocl("validate", data / "club.ecore", data / "missing.xmi")
    assert (outcome.code, outcome.stdout) == (2, "")
    assert "missing.xmi: no such file" in outcome.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "stdout", "stderr"),
    [
        (["-member1.age + 1"], 0, "-3\n", ""),
        (["1 / 0"], 0, "invalid\n", "cause: division by zero"),
        (["1 / 0", "--dialect", "use"], 0, "null\n", ""),
        (["membr1"], 1, "", "did you mean 'member1'?"),
        (["Set{1..2000000000}"], 2, "", "more than the limit"),
        ([], 2, "", "give either an EXPRESSION or --expressions"),
    ],
)
def test_one_query(pathocl, data, arguments, code, stdout, stderr):
    outcome = pathocl("query", data / "club.ecore", *arguments, "--instance", data / "club.xmi")
    assert (outcome.code, outcome.stdout) == (code, stdout)
    assert stderr in outcome.stderr


def test_many_queries_keep_their_order_and_ids(pathocl, data, tmp_path):
    rows = [{"id": 7, "expression": "1 / 0"}, {"expression": "1 +"}, {"expression": "'a'.size()"}]
    (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, rows)))
    outcome = pathocl(
        "query", data / "club.ecore", "--expressions", tmp_path / "q.jsonl", "--format", "jsonl"
    )
    assert outcome.code == 1
    assert outcome.rows[0] == {"id": 7, "expression": "1 / 0", "value": "null"}
    assert "error" in outcome.rows[1] and outcome.rows[2]["value"] == "1"


def test_queries_as_lines_of_text(pathocl, data, tmp_path):
    (tmp_path / "q.txt").write_text("-- sums\n1 + 1\n\n2 * 3\n")
    assert (
        pathocl("query", data / "club.ecore", "--expressions", tmp_path / "q.txt").stdout
        == "1 + 1\n  2\n2 * 3\n  6\n"
    )


def test_parts_are_not_held_twice_nor_in_a_cycle(pathocl, tmp_path):
    (tmp_path / "m.use").write_text(
        "model M class N end\naggregation Uses between N[*] role users N[*] role used end\n"
        "composition Left between N[0..1] role a N[*] role left end\n"
        "composition Right between N[0..1] role b N[*] role right end"
    )
    (tmp_path / "s.soil").write_text(
        "!create x, y, z : N\n!insert (x, y) into Uses\n!insert (y, x) into Uses\n"
        "!insert (x, z) into Left\n!insert (x, z) into Right"
    )
    [row] = pathocl("validate", tmp_path / "m.use", tmp_path / "s.soil", "--format", "jsonl").rows
    assert {detail["object"]: detail["message"] for detail in row["details"]} == {
        "z": "is a part of x twice",
        "x": "is a part of itself",
        "y": "is a part of itself",
    }


def test_a_trace_shows_dates_as_dates(pathocl, data, tmp_path):
    (tmp_path / "rules.ocl").write_text("context Parcel inv: sent <> null implies sent > day")
    outcome = pathocl("validate", data / "parcels.ecore", data / "parcels.xmi", tmp_path / "rules.ocl")
    assert "self.day  is  1970-01-01T23:00:00\n" in outcome.stdout


def test_the_manuals_examples(pathocl, models, monkeypatch):
    monkeypatch.chdir(models.parent)
    manual = (models.parent / "docs" / "evaluating.md").read_text(encoding="utf-8")
    examples = re.findall(r"```console\n\$ pathocl (.*?)\n(.*?)```", manual, re.DOTALL)
    assert len(examples) == 2
    for command, output in examples:
        assert pathocl(*shlex.split(command)).stdout.replace("\\", "/") == output
