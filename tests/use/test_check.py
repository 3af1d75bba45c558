"""`pathocl check` with the embedded checker."""

import json
from xml.etree import ElementTree

import pytest

SUITE = """\
context Item
inv Dear: price > 0 and
inv Named:\tnmae.size() > 0
inv Fine: price < 100
"""


def place(row):
    return row["line"], row["column"]


def test_one_broken_constraint_hides_no_other(pathocl, shop, write):
    outcome = pathocl("check", shop, write("rules.ocl", SUITE), "--format", "jsonl")
    assert outcome.code == 1
    assert [(row["name"], row["category"]) for row in outcome.rows] == [
        ("Dear", "Parsing Error"),
        ("Named", "Undefined Operation"),
        ("Fine", None),
    ]
    assert place(outcome.rows[1]) == (3, 12)
    assert "did you mean 'name'" in outcome.rows[1]["message"]
    assert {(row["checker"], row["dialect"]) for row in outcome.rows} == {("embedded", "use")}


def test_text_shows_the_line_with_a_caret(pathocl, shop, write):
    suite = write("rules.ocl", "context Item inv:\t'日本\x1b' = nmae")
    head, line, carets, category, fix, _, summary = pathocl("check", shop, suite).stdout.splitlines()
    assert head.startswith(f"{suite}:1:27: error[unknown-name]: ")
    assert line == "  1 | context Item inv: '日本\ufffd' = nmae"
    assert carets == "    | " + " " * 28 + "^^^^"
    assert (category, fix) == ("    = category: Undefined Operation", "    = fix: Change to 'name'")
    assert summary.startswith("1 constraint: 1 invalid")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_suites_read_alike_however_they_are_saved(pathocl, shop, write, encoding):
    text = f"-- Größe\n{SUITE}"
    clean = pathocl("check", shop, write("rules.ocl", text)).stdout
    assert pathocl("check", shop, write("rules.ocl", text.replace("\n", "\r\n"), encoding)).stdout == clean


def test_an_error_inside_an_ecore_file_has_its_place_there(pathocl, travel):
    rows = pathocl("check", travel, "--format", "jsonl").rows
    assert [(row["name"], row["valid"]) for row in rows] == [
        *(("Forward", True), ("Typo", False), ("Coded", True), ("full", True))
    ]
    assert rows[0]["ocl"] == "context Trip inv Forward: self.begin < self.end"
    line = travel.read_text("utf-8").split("\n")[rows[1]["line"] - 1]
    assert line[rows[1]["column"] - 1 :].startswith("seets")


def test_candidates_get_one_verdict_each(pathocl, shop, write):
    given = [
        {"id": 0, "meta": {"ocl": "x"}, "ocl": "context Item\ninv: '😀\\'' = nmae"},
        {"id": "two", "ocl": "context Item inv: price > 0 inv: price < 9"},
        {"ocl": None},
        {"ocl": 7},
    ]
    file = write("candidates.jsonl", "\n\n".join(map(json.dumps, given)))
    rows = pathocl("check", shop, file, "--format", "jsonl").rows
    assert [(row.get("id"), row["valid"]) for row in rows] == [
        (0, False),
        ("two", True),
        (None, False),
        (None, False),
    ]
    assert place(rows[0]) == (1, json.dumps(given[0]).index("nmae") + 1)
    assert rows[2]["line"] == 5


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.jsonl", '{"ocl": "x"}\n{"constraint": "y"}', "a.jsonl:2: a candidate needs the field 'ocl'"),
        ("a.jsonl", '{"ocl": "x"}\n{"ocl": ', "a.jsonl:2:9: is not JSON Lines"),
        ("a.ocl", "<!DOCTYPE html><p>Sign in</p>", "a.ocl:1: is a web page without OCL"),
        ("a.ocl", "context\0", "a.ocl:1: is not a text file"),
        ("a.ocl", '<?xml version="1.0"?><a/>', "a.ocl:1: is XML"),
    ],
)
def test_an_unreadable_suite_stops_the_run_before_any_output(pathocl, shop, write, name, text, cause):
    outcome = pathocl("check", shop, write("good.ocl", SUITE), write(name, text))
    assert (outcome.code, outcome.stdout) == (2, "")
    assert cause in outcome.stderr


def test_ocl_is_taken_out_of_a_saved_web_page(pathocl, shop, write):
    line = "inv: price &gt; 0 and <b>nmae</b> &lt;&gt; &#39;&#39;</code></pre>"
    page = write("a.ocl", f"<!DOCTYPE html>\n<pre>1 2</pre><pre><code>context Item\n{line}")
    (row,) = pathocl("check", shop, page, "--format", "jsonl").rows
    assert row["ocl"] == "context Item\ninv: price > 0 and nmae <> ''"
    assert place(row) == (3, line.index("nmae") + 1)


def test_the_dialect_follows_model_and_header(pathocl, shop, travel, write):
    def dialect(*files):
        return pathocl("check", *files, "--format", "jsonl").rows[0]["dialect"]

    assert (
        dialect(shop, write("a.ocl", "-- rules\npackage shop context Item inv: true endpackage")) == "eclipse"
    )
    assert dialect(travel, write("b.ocl", "context Trip inv: true")) == "eclipse"
    assert dialect(travel, write("c.jsonl", '{"ocl": "context Trip inv: true"}')) == "use"
    assert dialect(shop, write("d.ocl", "context Item inv: true"), "--dialect", "eclipse") == "eclipse"


def test_a_use_file_is_a_suite_for_another_model(pathocl, shop, write):
    other = write(
        "other.use",
        "model Other class Item attributes colour : String\nconstraints inv Red: colour = 'red' end\n"
        "constraints context Item inv Dear: price > 0",
    )
    rows = pathocl("check", shop, other, "--format", "jsonl").rows
    assert [(row["name"], row["valid"]) for row in rows] == [("Red", False), ("Dear", True)]
    assert place(rows[0]) == (2, 22)


def test_imports_bring_the_model_and_definitions(pathocl, travel, write, models):
    write(
        "helpers.ocl",
        "import 'travel.ecore'\ninclude 'rules.ocl'\ncontext Trip def: free : Integer = seats - 1",
    )
    suite = write(
        "rules.ocl",
        f"import 'travel.ecore'\nimport '{(models / 'airport.ecore').as_uri()}'\ninclude 'helpers.ocl'\n"
        "include 'gone.ocl'\ncontext Trip inv: free >= 0\ncontext Flight inv: passengers->notEmpty()",
    )
    outcome = pathocl("check", suite, "--format", "jsonl")
    assert (outcome.code, len(outcome.rows)) == (0, 2)
    assert "rules.ocl:4:10: 'gone.ocl' was not found" in outcome.stderr


def test_a_folder_is_checked_in_one_call(pathocl, tmp_path, shop, travel, write):
    write("shop.extra.ocl", "context Item inv Named: price > 0")
    write("rules/any.ocl", "import '../travel.ecore' context Trip inv Imported: seats > 0")
    write("solo/model/m.use", "model M class A end")
    write("solo/constraints/c.ocl", "context A inv Neighbour: true")
    write("stray.ocl", "context Z inv: true")
    write("state.xmi", '<travel:Trip xmlns:travel="urn:travel"/>')
    write(".git/old.use", "not a model")
    outcome = pathocl("check", tmp_path, "--format", "jsonl")
    assert outcome.code == 1
    assert [row["name"] for row in outcome.rows if row["valid"]] == [
        *("Named", "Forward", "Coded", "full", "Imported", "Neighbour")
    ]
    assert "stray.ocl: has no model" in outcome.stderr

    write("broken.ecore", "<ecore")
    again = pathocl("check", tmp_path, "--format", "jsonl")
    assert (again.code, len(again.rows)) == (2, len(outcome.rows))
    assert "broken.ecore:1" in again.stderr


def test_sarif_places_results_and_fixes(pathocl, shop, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    log = json.loads(pathocl("check", shop, write("my rules.ocl", SUITE), "--format", "sarif").stdout)
    (run,) = log["runs"]
    result = run["results"][1]
    assert log["version"] == "2.1.0"
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == ["syntax", result["ruleId"]]
    region = {"startLine": 3, "startColumn": 12, "endLine": 3, "endColumn": 16}
    location = {"artifactLocation": {"uri": "my%20rules.ocl"}, "region": region}
    assert result["locations"] == [{"physicalLocation": location}]
    (change,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
    assert change == {"deletedRegion": region, "insertedContent": {"text": "name"}}


def test_junit_is_well_formed_whatever_the_text(pathocl, shop, write):
    rows = [
        {"id": "<a>\x01", "ocl": "context Item inv: ']]>\x02' < \ud800"},
        {"ocl": "context Item inv: true"},
    ]
    file = write("candidates.jsonl", "\n".join(map(json.dumps, rows)))
    root = ElementTree.fromstring(pathocl("check", shop, file, "--format", "junit").stdout)
    assert (root.get("tests"), root.get("failures")) == ("2", "1")
    assert [case.get("name") for case in root.iter("testcase")] == ["<a>\ufffd (line 1)", "line 2"]
    assert root.find(".//failure").get("type") == "Parsing Error"


def test_missing_use_says_what_to_install(pathocl, shop, tmp_path):
    outcome = pathocl("check", shop, "--checker", "use", "--use-home", tmp_path)
    assert outcome.code == 2
    assert "Unpack USE 7.5.0" in outcome.stderr
