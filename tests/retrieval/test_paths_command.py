import json

import pytest

SENTENCE = "The maximum number of passengers on any flight may not exceed 1000."


@pytest.fixture
def paths(pathocl, models):
    return lambda *arguments: pathocl("paths", models / "airport.ecore", *arguments)


def test_text_shows_the_ranking_and_how_it_was_made(paths):
    lines = paths(SENTENCE, "--strategy", "jaccard", "-k", 2).stdout.splitlines()
    assert lines[1:3] == [
        "elements: number, passenger, flight, maximum",
        "jaccard: exactly the best of all simple paths",
    ]
    assert lines[4].endswith("Flight -> Passenger")
    assert len(lines) == 6


def test_rows_keep_their_order_ids_and_contexts(paths, tmp_path):
    specs = tmp_path / "rules.jsonl"
    rows = [{"id": 7, "english": SENTENCE}, {"id": "b", "english": "Names are unique.", "context": "Airline"}]
    specs.write_text("\n".join(map(json.dumps, rows)))
    first, second = paths("--specs", specs, "--format", "jsonl", "--prompts").rows
    assert (first["id"], first["english"], second["id"]) == (7, SENTENCE, "b")
    assert first["paths"][0]["classes"][0] == "Flight"
    assert second["paths"][0]["classes"][0] == "Airline"
    for path in first["paths"]:
        assert path["prompt_chars"] == len(path["prompt"]["system"] + path["prompt"]["user"])


def test_a_bad_context_names_its_line_before_any_output(paths, tmp_path):
    specs = tmp_path / "rules.csv"
    specs.write_text("english,context\nNames are unique.,Airline\nAges are positive.,Pasenger\n")
    outcome = paths("--specs", specs)
    assert (outcome.code, outcome.stdout) == (2, "")
    assert "rules.csv:3: the context 'Pasenger'" in outcome.stderr


@pytest.mark.parametrize(("notation", "start"), [("plantuml", "@startuml"), ("mermaid", "classDiagram")])
def test_a_diagram_stands_alone_and_follows_the_choice(paths, notation, start):
    one, other = (paths(text, "--format", notation).stdout for text in (SENTENCE, "Airports have a name."))
    assert one.startswith(start)
    assert "Airline" in one
    assert one != other


def test_the_report_has_the_picture_and_keeps_text_as_text(paths, tmp_path):
    report = tmp_path / "paths.html"
    assert paths("A flight's duration is <b>short</b>.", "--report", report).code == 0
    page = report.read_text(encoding="utf-8")
    assert "<svg" in page
    assert "&lt;b&gt;short" in page
    assert "<b>" not in page
