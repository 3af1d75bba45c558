"""The commands that help a new user along."""

from importlib.metadata import version

import pytest

from pathocl_emf.cli import main


def findings(outcome):
    return {row["part"]: (row["status"], row["detail"]) for row in outcome.rows}


def test_doctor_is_content_without_the_optional_parts(pathocl, empty_cache, monkeypatch):
    monkeypatch.delenv("USE_HOME", raising=False)
    monkeypatch.setenv("PATH", "")
    outcome = pathocl("doctor", "--format", "jsonl")
    assert (outcome.code, findings(outcome)["USE"][0]) == (0, "absent")
    assert findings(outcome)["engine auto"][1].startswith("offline")


def test_doctor_reports_a_use_home_without_use_and_no_key(pathocl, endpoint, monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-0123456789")
    outcome = pathocl("doctor", "--format", "jsonl", "--use-home", tmp_path)
    assert (outcome.code, findings(outcome)["USE"][0]) == (1, "broken")
    assert endpoint.url in outcome.stdout
    assert "sk-test" not in outcome.stdout


def test_doctor_starts_the_real_use(pathocl, use_home):
    status, detail = findings(pathocl("doctor", "--format", "jsonl"))["USE"]
    assert (status, detail[:2]) == ("ok", "7.")


def test_examples_are_copied_without_overwriting(pathocl, models, tmp_path):
    (tmp_path / "airport.txt").write_text("mine")
    outcome = pathocl("examples", tmp_path)
    assert (tmp_path / "airport.ecore").read_bytes() == (models / "airport.ecore").read_bytes()
    assert (tmp_path / "airport.txt").read_text() == "mine"
    assert "stays as it is" in outcome.stderr


def test_the_version_is_shown(pathocl):
    outcome = pathocl("--version")
    assert (outcome.code, outcome.stdout) == (0, f"pathocl {version('pathocl')}\n")


def test_a_bug_is_no_finding_and_leaves_its_traceback_in_a_file(monkeypatch, capsys, empty_cache):
    monkeypatch.setattr(main, "run", lambda arguments: 1 / 0)
    monkeypatch.setattr(main.signal, "signal", lambda *arguments: None)
    with pytest.raises(SystemExit, match="2"):
        main.main()
    assert "Traceback" not in capsys.readouterr().err
    assert "ZeroDivisionError" in (empty_cache / "last-error.txt").read_text()
