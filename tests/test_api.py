import shutil

import pytest
from pyecore.ecore import EAttribute, EClass, EInt, EPackage

import pathocl_emf as api


@pytest.fixture
def airport(models):
    return api.load_model(models / "airport.ecore")


def test_every_public_name_exists_and_is_documented(models):
    manual = (models.parent / "docs" / "api.md").read_text()
    assert [name for name in api.__all__ if getattr(api, name) and f"`{name}" not in manual] == []
    assert not hasattr(api, "Pipeline")


def test_a_pyecore_package_is_a_model():
    package, item = EPackage("shop", "urn:shop", "shop"), EClass("Item")
    item.eStructuralFeatures.append(EAttribute("price", EInt))
    package.eClassifiers.append(item)
    verdicts = api.check_all(package, ["context Item inv: price > 0", "context Item inv: cost > 0"])
    assert [verdict.category for verdict in verdicts] == [None, "Undefined Operation"]


def test_generate_all_asks_the_endpoint_for_each_sentence(airport, endpoint):
    endpoint.respond = lambda body: "context Flight inv: self.duration > 0"
    answers = list(api.generate_all(airport, ["A flight takes time.", ""], k=1))
    assert [answer.ocl for answer in answers] == ["context Flight inv: self.duration > 0", None]
    with pytest.raises(TypeError):
        list(api.generate_all(airport, "A flight takes time."))


def test_paths_readings_and_witnesses(airport):
    assert "Airline" in api.rank_paths(airport, "Every airline has a name.").paths[0].classes
    assert "duration" in api.explain(airport, "context Flight inv: duration > 0")
    found = api.compare(airport, "context Flight inv: duration > 0", "context Flight inv: duration >= 0")
    assert (found.verdict, "duration = 0" in found.witness) == ("different", True)


def test_invalid_ocl_is_an_error_with_its_place(airport):
    with pytest.raises(api.InputError, match=r"<b>:1:21: .*did you mean 'duration'"):
        api.compare(airport, "context Flight inv: true", "context Flight inv: durration > 0")


def test_validate_and_query_read_an_instance(airport, tmp_path):
    (instance := tmp_path / "state.soil").write_text(
        "!new Passenger('kim')\n!set kim.name := 'K'\n!set kim.age := 3\n!set kim.needsAssistance := false\n"
    )
    (suite := tmp_path / "rules.ocl").write_text("context Passenger inv Adult: age >= 18 inv Born: age >= 0")
    assert list(api.validate(airport, instance, suite).values()) == [["kim"]]
    assert api.query(airport, "kim.age + 1", instance) == "4"


def test_add_constraint_writes_once(models, tmp_path):
    model = api.load_model(shutil.copy(models / "airport.ecore", tmp_path))
    assert [api.add_constraint(model, "context Flight inv: duration > 0").changed for _ in "12"] == [
        True,
        False,
    ]


def test_a_constraint_is_added_to_a_model_named_by_its_path(models, tmp_path):
    written = api.add_constraint(
        str(models / "airport.ecore"), "context Flight inv: duration > 0", target=tmp_path / "a.ocl"
    )
    assert "duration > 0" in written.path.read_text()
