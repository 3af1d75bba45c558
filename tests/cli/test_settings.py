import pytest

RULE = '{"ocl": "context Flight inv: self?.duration > 0"}\n'


@pytest.fixture
def project(tmp_path, monkeypatch):
    (inner := tmp_path / "rules").mkdir()
    (inner / "a.jsonl").write_text(RULE)
    monkeypatch.chdir(inner)
    return tmp_path / "pathocl.toml"


def test_settings_above_the_current_folder_are_defaults(pathocl, models, project):
    project.write_text('dialect = "eclipse"\nengine = "offline"\n[check]\nformat = "jsonl"\n', "utf-8-sig")
    assert pathocl("check", models / "airport.ecore", "a.jsonl").rows[0]["valid"]
    assert not pathocl("check", models / "airport.ecore", "a.jsonl", "--dialect", "use").rows[0]["valid"]


def test_paths_are_relative_to_the_file_and_lists_repeat_an_option(pathocl, models, project):
    project.write_text(
        '[score]\nreport = "out/a.html"\nprompts_only = true\nstrategy = ["whole", "jaccard"]\nsample = 1\n'
    )
    rows = pathocl("score", models / "cases.jsonl", "--format", "jsonl").rows
    assert [row["method"] for row in rows[::4]] == ["whole", "jaccard"]
    assert (project.parent / "out" / "a.html").is_file()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dialect = ", "is not valid TOML"),
        ('dialekt = "use"', "did you mean 'dialect'?"),
        ("[chek]", "[chek] is not a command; did you mean 'check'?"),
        ('[check]\nfromat = "jsonl"', "[check] has no setting 'fromat'; did you mean 'format'?"),
        ('dialect = "dresden"', "'dialect': 'dresden' is not one of"),
        ('[check]\ndialect = ["use"]', "'dialect' takes a single value"),
    ],
)
def test_a_mistake_names_the_file_and_the_key(pathocl, models, project, text, message):
    project.write_text(text)
    outcome = pathocl("check", models / "airport.ecore")
    assert outcome.code == 2
    assert f"{project}: " in outcome.stderr
    assert message in outcome.stderr


def test_both_checkers_for_all_commands_do_not_stop_score(pathocl, project):
    project.write_text('checker = "both"')
    assert pathocl("score", "--help").code == pathocl("--help").code == 0
