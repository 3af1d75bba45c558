"""The public cases and corpus. The largest models are left to `benchmarks.loading --corpus`."""

import csv

from pathocl_emf.formats.loading import load_model


def test_the_loader_cases(shared, types):
    def case(name, classes, warnings=0):
        model = load_model(shared / "ecore-cases" / name)
        assert (model.class_count, len(model.warnings)) == (classes, warnings), name
        return model

    def everything(model):
        return {key: type_ for name in model.classes for key, type_ in types(model, name).items()}

    expected = {"watered": "Boolean", "rows": "Integer", "species": "String"}
    assert expected.items() <= everything(case("ecore-types-by-path.ecore", 2)).items()
    vessel = types(case("platform-plugin-links.ecore", 2), "Vessel")
    assert (vessel["inService"], vessel["name"]) == ("Boolean", "String")
    cellar = case("generic-supertype.ecore", 4)
    assert types(cellar, "Cellar") == {"racks": "OrderedSet(Rack)"}
    assert types(cellar, "CiderRack")["items"] == "OrderedSet(Bottle)"
    assert sorted(types(case("crossed-inheritance.ecore", 5), "CheeseParcel")) == ["grams", "price"]
    assert len(case("operation-names.ecore", 1).declared_classes[0].operations) == 3
    weather = case("empty-default.ecore", 1)
    assert (len(weather.enums), {p.default for p in weather.declared_classes[0].properties}) == (1, {None})
    choir = case("web-supertype.ecore", 2, warnings=1)
    assert [[end.hidden for end in each.ends] for each in choir.associations.values()] == [[False, False]]
    assert case("two-files/bakery.ecore", 1).classes["Oven"].linked
    river = case("unnamed-ends.uml", 1).properties("River")
    assert sorted(str(member.multiplicity) for member in river.values()) == ["0..*", "0..1", "1"]
    export = case("tool-export.xmi", 2)
    assert everything(export) == {"tables": "Set(Garden Table)", "seats": "Integer"}


def test_corpus_models_have_the_manifests_counts(shared):
    corpus = shared / "ecore-corpus"
    with (corpus / "manifest.csv").open(encoding="utf-8") as manifest:
        rows = [row for row in csv.DictReader(manifest) if row["kind"] not in ("ocl", "instance")]
    # Each of Capella's files links to all the others, so one of them is enough.
    rows = [
        row
        for row in rows
        if int(row["classes"]) < 500 and ("capella" not in row["path"] or "/re." in row["path"])
    ]
    for row in rows:
        model = load_model(corpus / row["path"])
        expressions = sum(1 + (each.message is not None) for each in model.constraints if not each.linked)
        # The manifest also counts Henshin's `NAME.Msg` and `NAME.Severity`, which are no OCL.
        expressions += 11 * row["path"].endswith("henshin.ecore")
        assert (model.class_count, expressions) == (int(row["classes"]), int(row["ocl_expressions"])), row[
            "path"
        ]
