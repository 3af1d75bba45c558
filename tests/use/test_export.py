"""`pathocl export`."""

from dataclasses import replace

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from pathocl_emf.formats.use import read_use
from pathocl_emf.formats.use.export import export_use
from pathocl_emf.model import types
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.elements import (
    Association,
    AssociationEnd,
    Class,
    Enumeration,
    Multiplicity,
    Operation,
    Parameter,
    Property,
)
from pathocl_emf.model.navigation import association_properties
from pathocl_emf.ocl.checker import check_embedded
from pathocl_emf.source import Source


def test_constraints_are_renamed_translated_or_reported(pathocl, travel):
    outcome = pathocl("export", travel, "--to", "use")
    assert outcome.code == 0
    assert "  inv Forward: self.begin_ < self.end_\n" in outcome.stdout
    assert "  full : Boolean derived = self.seats = 0\n" in outcome.stdout
    assert "  price_Trip(in_ : String) : String = null\n" in outcome.stdout
    invalid, foreign = outcome.stderr.splitlines()
    assert "travel.ecore:8:" in invalid and "it is invalid" in invalid
    assert "travel.ecore:9:" in foreign and "USE cannot express this" in foreign
    assert [row.valid for row in check_embedded(read_use(Source(outcome.stdout)), "use")] == [True] * 4


def test_without_constraints_keeps_only_values(pathocl, travel):
    outcome = pathocl("export", travel, "--to", "use", "--without-constraints")
    assert (outcome.stderr, "constraints" in outcome.stdout, "derived" in outcome.stdout) == ("", False, True)


def test_a_use_model_keeps_its_text_and_gains_a_suite(pathocl, shop, write):
    assert pathocl("export", shop, "--to", "use").stdout == shop.read_text()
    suite = write("a.ocl", "package shop context Item inv A: price > 0 inv A: self->notEmpty() endpackage")
    exported = read_use(Source(pathocl("export", shop, suite).stdout))
    assert [(row.name, row.valid) for row in check_embedded(exported, "use")] == [("A", True), ("A_2", True)]


def test_use_compiles_the_example_models_with_their_suites(pathocl, shell, models, travel):
    for files in ([travel], *([file, file.with_suffix(".ocl")] for file in models.glob("*.ecore"))):
        assert shell.compile(pathocl("export", *files).stdout).message is None


CLASSES = ["A", "b", "Set", "String", "End", "role", "p::C", "q::C", "Ä 1"]
MEMBERS = ["x", "b", "end", "end_", "init", "self", "select", "a", "A", "union", "é", "e", "1", "composition"]
TYPES = [
    types.INTEGER,
    types.DATE,
    types.EnumType("E"),
    types.DataType("Blob"),
    types.MapType(types.ANY, types.ANY),
]


@st.composite
def awkward_models(draw):
    names = draw(st.lists(st.sampled_from(CLASSES), min_size=1, max_size=5, unique=True))
    member, type_ = st.sampled_from(MEMBERS), st.sampled_from([*TYPES, *map(types.ClassType, names)])
    parameters = st.lists(st.builds(Parameter, member, type_), max_size=2).map(tuple)
    classes = {}
    for at, name in enumerate(names):
        owner = st.just(name)
        classes[name] = Class(
            name,
            supertypes=tuple(
                draw(st.lists(st.sampled_from(names[:at]), max_size=2, unique=True)) if at else ()
            ),
            properties=tuple(draw(st.lists(st.builds(Property, member, owner, type_), max_size=3))),
            operations=tuple(
                draw(st.lists(st.builds(Operation, member, owner, parameters, st.none() | type_), max_size=3))
            ),
        )
    bounds = st.builds(Multiplicity, st.integers(0, 2), st.none() | st.integers(0, 2))
    end = st.builds(
        AssociationEnd, st.sampled_from(names), member, bounds, st.booleans(), hidden=st.booleans()
    )
    associations = {}
    for name in draw(st.lists(st.sampled_from(["R", "from", "S", *names]), max_size=4, unique=True)):
        ends = tuple(draw(st.lists(end, min_size=2, max_size=3)))
        if len(ends) == 2 and draw(st.booleans()):
            ends = (ends[0], replace(ends[1], qualifiers=draw(parameters)))
        kind = draw(st.sampled_from(["association", "composition"]))
        associations[name] = Association(name, ends, kind, name in names and draw(st.booleans()))
        for _, role in association_properties(associations[name]):
            classes[role.owner] = replace(
                classes[role.owner], properties=(*classes[role.owner].properties, role)
            )
    enums = {"E": Enumeration("E", literals=tuple(draw(st.lists(member, max_size=3))))}
    return ClassModel(draw(member), classes, enums, associations)


@given(awkward_models())
def test_any_model_can_be_read_back(model):
    assert len(read_use(Source(export_use(model).text)).classes) == len(model.classes)


@settings(max_examples=150, phases=[Phase.generate])
@given(model=awkward_models())
def test_use_compiles_any_model(shell, model):
    text = export_use(model).text
    assert shell.compile(text).message is None, text
