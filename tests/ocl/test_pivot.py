"""Dialect `eclipse` against the real Eclipse OCL 6.22, and the text that we write for it."""

import os
from pathlib import Path

import pytest

from benchmarks.eclipse_agreement import OWN_MODELS, ask, generated, recorded, shipped, written
from pathocl_emf.checking.suites import check_suite
from pathocl_emf.checking.writing import accepting_dialects, answer_text
from pathocl_emf.errors import PathOCLError
from pathocl_emf.formats.instances import read_instance
from pathocl_emf.formats.loading import load_model
from pathocl_emf.model.types import ClassType
from pathocl_emf.ocl.checker import check_candidate, check_expression
from pathocl_emf.ocl.dialects import Dialect
from pathocl_emf.ocl.evaluation import Evaluator
from pathocl_emf.ocl.fixes import for_eclipse
from pathocl_emf.ocl.guards import guarded
from pathocl_emf.ocl.printer import print_expression
from pathocl_emf.source import Source

HERE = Path(__file__).parent
ECLIPSE = Dialect.ECLIPSE


@pytest.fixture(scope="module")
def campus():
    return load_model(HERE / "campus.ecore")


@pytest.fixture(scope="module")
def state(campus):
    return read_instance(campus, HERE / "campus.xmi")


def whole(text):
    return text if text.startswith("context") else f"context Person inv: {text}"


def wrongly_accepted(answers):
    refused = (answer for answer in answers if answer.verdict == "refused")
    return [a.text for a in refused if check_candidate(a.model, a.text, ECLIPSE).strictly_valid]


def test_recorded_answers_on_our_own_models():
    answers = list(shipped())
    assert wrongly_accepted(answers) == []
    silent = [answer for answer in answers if answer.verdict == "valid"]
    accepted = sum(check_candidate(a.model, a.text, ECLIPSE).strictly_valid for a in silent)
    # The others are nonsense that Eclipse passes, such as `age > 'a'`.
    assert accepted / len(silent) > 0.9


def test_the_oracle(shared):
    assert wrongly_accepted(recorded(shared)) == []


@pytest.mark.skipif("ECLIPSE_OCL" not in os.environ, reason="needs Eclipse OCL; set ECLIPSE_OCL")
def test_what_we_write_loads_in_the_real_eclipse():
    ours = list(written(generated(OWN_MODELS, 120, 3, Dialect.USE), Dialect.USE))
    assert [a for a in ask(os.environ["ECLIPSE_OCL"], ours) if a.verdict == "refused"] == []


@pytest.mark.parametrize("name", ["airport", "hospital", "royal_and_loyal"])
def test_the_example_suites_are_complete(models, name):
    suite = check_suite(load_model(models / f"{name}.ecore"), models / f"{name}.ocl", complete=True)
    assert [row.text for row in suite.rows if not row.strictly_valid] == []


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("context Person::leave() pre: enrolled", "context Person::leave() : OclVoid pre: enrolled"),
        ("context Person::earn(n) pre: n > 0", "context Person::earn(n : Integer) : Integer pre: n > 0"),
        ("context Person::age derive: 1", "context Person::age : Integer derive: 1"),
        ("context Person def: adult = age > 17", "context Person def: adult : Boolean = age > 17"),
        (
            "context p : Person inv: p.age > 0 inv: p.enrolled",
            "context Person inv: self.age > 0 inv: self.enrolled",
        ),
        ("context Post inv: self.body <> ''", "context Post inv: self._'body' <> ''"),
        ("context estate::Room inv: seats > 0", "context campus::estate::Room inv: seats > 0"),
        ("Person::allInstances()->notEmpty()", "Person.allInstances()->notEmpty()"),
        ("eContainer() <> null", "oclContainer() <> null"),
        ("let d : Date = born in d = joined", "let d : ecore::EDate = born in d = joined"),
        ("let d : Ecore::EDate = born in true", "let d : ecore::EDate = born in true"),
        ("office.use = Use::storage", "office.use = estate::Use::storage"),
        ("größe<-1", "_'größe'< -1"),
        ("marks->forAll(m|10 > m)", "marks->forAll(m| 10 > m)"),
        (r"name.matches('\d+')", r"name.matches('\\d+')"),
        ("role.name = 'staff'", "role = Role::staff"),
        (
            "self.Campus_dean->isEmpty()",
            "Campus.allInstances()->select(c | c.dean = self)->asBag()->isEmpty()",
        ),
        (
            "marks->iterate(m; n = age | n + m) > 0",
            "marks->iterate(m; n : Integer = age | n + m) > 0",
        ),
        (
            "mentees->excluding(office)->forAll(age > 0)",
            "mentees->excluding(office)->selectByKind(Person)->forAll(age > 0)",
        ),
        ("context Room inv: Campus.name <> ''", "context Room inv: self.Campus.name <> ''"),
    ],
)
def test_a_form_that_eclipse_refuses_is_read_and_mended(campus, text, mended):
    checked = check_candidate(campus, whole(text), ECLIPSE)
    assert checked.valid and not checked.strictly_valid
    assert for_eclipse(campus, whole(text)) == whole(mended)
    assert check_candidate(campus, whole(mended), ECLIPSE).strictly_valid


@pytest.mark.parametrize(
    ("frame", "fault"),
    [
        ("import 'campus.ecore' package campus {} endpackage", None),
        ("{}", None),
        ("import 'campus.ecore' {}", "only inside 'package campus'"),
        ("package campus {} endpackage", "only through an 'import'"),
        ("import 'campus.ecore' package campus {}", "needs an 'endpackage'"),
        ("import 'campus.ecore' package campus::estate {} endpackage", "only inside 'package campus'"),
    ],
)
def test_the_frame_of_a_suite(campus, frame, fault):
    (row,) = check_suite(campus, Source(frame.format("context Person inv: enrolled"), "rules.ocl")).rows
    assert [fault in found.message for found in row.diagnostics] == ([True] if fault else [])


# The values are those of the real tool.
@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("marks->collect(m with i | m * i)", "Sequence{3, 2, 9}"),
        ("marks->select(m with i | i > 1)", "Sequence{1, 3}"),
        ("marks->asOrderedSet()->reject(m <- i | i = 1)", "OrderedSet{1}"),
        ("marks->any(m with i | i = 2)", "1"),
        ("marks->forAll(m with i, n with j | i < j implies m <> n)", "false"),
        ("marks->collectBy(m | m + 1)", "Map{1 with 2, 3 with 4}"),
        ("marks->collectBy(m with i | i)", "Map{1 with 2, 3 with 3}"),
        ("Map{1 with 'a', 2 with 'b'}->select(k with v | v = 'a')", "Map{1 with 'a'}"),
        ("Map{1 with 'a', 2 with 'b'}->collect(k with v | v)", "Bag{'a', 'b'}"),
        ("Map{1 with 'a', 2 with 'b'}.toString()", "Bag{'1', '2'}"),
        ("born < ecore::EDate{'1975-03-01T00:00:01'} and born >= ecore::EDate{'1975-03-01'}", "true"),
        ("mentor?.oclIsKindOf(Tutor)", "null"),
        ("Sequence{Set{1, 2}, Set{3}}.oclIsKindOf(Integer)", "Sequence{false, false}"),
        ("Sequence{Set{1, 2}, Set{3}}.oclIsKindOf(Set(Integer))", "Sequence{true, true}"),
        ("Sequence{Set{1, 2}, Set{3}}.oclAsType(Set(Integer))->sum()", "6"),
        ("Sequence{Set{1, 2}, Set{3}}.size()", "Sequence{2, 1}"),
    ],
)
def test_pairs_maps_and_dates(campus, state, text, value):
    (ida,) = state.instances("Tutor")

    def evaluated(text):
        checked = check_expression(campus, text, ECLIPSE, variables={"self": ClassType("Tutor")})
        return checked.expression, Evaluator(state, ECLIPSE).value(checked.expression, {"self": ida})

    expression, found = evaluated(text)
    assert found == evaluated(value)[1] == evaluated(print_expression(expression, campus, ECLIPSE))[1]


@pytest.mark.parametrize("text", ["Tutor{} < 0", "Set{marks}->forAll(exists(m | m > 0))"])
def test_a_form_that_eclipse_refuses_and_that_has_no_fix(campus, text):
    checked = check_candidate(campus, whole(text), ECLIPSE)
    assert checked.valid and not checked.strictly_valid


@pytest.mark.parametrize(
    ("value", "harmless", "lost"),
    [
        ("(if enrolled then 1 else * endif)", "{} > 0", "{}.abs() > 0"),
        ("Set{1, *}", "{}->includes(age)", "let ns = {} in ns->forAll(n | n + 1 > 0)"),
        ("Set{}->symmetricDifference(mentees)", "{}->notEmpty()", "{}.age->sum() > 0"),
        ("Sequence{mentees}->including(null)", "{}->first()->size() > 0", "{}->first().age->sum() > 0"),
        ("marks->excluding(2.5)", "{}->sum() > 0", "{}->first().div(2) > 0"),
        ("Tutor{hours = 1}", "{}.hours > 0", "{}.minutes > 0"),
    ],
)
def test_a_type_that_eclipse_does_not_infer_is_refused_only_where_it_is_needed(campus, value, harmless, lost):
    assert check_candidate(campus, whole(harmless.format(value)), ECLIPSE).strictly_valid
    checked = check_candidate(campus, whole(lost.format(value)), ECLIPSE)
    assert checked.valid and not checked.strictly_valid


def test_a_date_literal_is_compared_as_it_stands(campus):
    assert check_candidate(campus, whole("born > ecore::EDate{'2020-01-01'}"), ECLIPSE).diagnostics == ()


def test_a_variable_that_is_declared_twice_over_a_map_is_an_error(campus):
    checked = check_candidate(campus, whole("Map{1 with 2}->forAll(k, k | true)"), ECLIPSE)
    assert checked.error.code == "duplicate-name"


@pytest.mark.parametrize("is_map", [True, False])
def test_entries_are_a_map_only_with_the_java_class_of_one(tmp_path, is_map):
    java = ": 'java.util.Map$Entry'" * is_map
    (path := tmp_path / "shop.oclinecore").write_text(
        "package shop : s = 'urn:shop' { class Shop { property prices : Price[*] { composes }; }"
        f"class Price {java} {{ attribute key : String; attribute value : Real; }} }}"
    )
    texts = ["prices->keys()->notEmpty()", "prices->forAll(p | p.value > 0)"]
    checked = [check_candidate(load_model(path), f"context Shop inv: {text}", ECLIPSE) for text in texts]
    assert all(each.valid for each in checked)
    assert [each.strictly_valid for each in checked] == [is_map, not is_map]


@pytest.mark.parametrize(("encoding", "code"), [("utf-8", 0), ("utf-8-sig", 1), ("utf-16", 1)])
def test_only_a_strict_check_refuses_a_byte_order_mark(pathocl, tmp_path, encoding, code):
    text = "import 'campus.ecore' package campus context Person inv: enrolled endpackage"
    (suite := tmp_path / "rules.ocl").write_text(text, encoding)
    assert pathocl("check", HERE / "campus.ecore", suite).code == 0
    outcome = pathocl("check", HERE / "campus.ecore", suite, "--strict")
    assert (outcome.code, "byte order mark" in outcome.stdout) == (code, bool(code))


def test_the_title_of_a_fix_of_several_lines_is_one_line(campus):
    text = "import 'campus.ecore'\ncontext Person inv: true inv: true\ncontext Room inv: true"
    rows = check_suite(campus, Source(text, "rules.ocl")).rows
    assert [fix.title for row in rows for found in row.diagnostics for fix in found.fixes] == [
        "Insert 'package campus'",
        "Insert 'endpackage package campus::estate'",
    ]


def test_an_enumeration_is_a_context_that_is_checked_but_not_evaluated(campus):
    checked = check_candidate(campus, "context Role inv: self <> Role::staff", ECLIPSE)
    assert checked.strictly_valid and [found.code for found in checked.diagnostics] == ["unchecked"]
    assert not check_candidate(campus, "context Role inv: self <> Role::stuff", ECLIPSE).valid


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        ("age <> null", True),
        ("enrolled->notEmpty()", True),
        ("credits <> null", False),
        ("mentor.age.oclIsUndefined()", False),
    ],
)
def test_a_null_test_that_cannot_fail(campus, text, warned):
    codes = [found.code for found in check_candidate(campus, whole(text), ECLIPSE).diagnostics]
    assert codes == ["never-null"] * warned


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("nickname.size() <= 9", "self.nickname <> null implies self.nickname.size() <= 9"),
        ("nickname.size() > 0", "self.nickname <> null and self.nickname.size() > 0"),
        ("nickname = null or nickname.size() > 2", "self.nickname = null or self.nickname.size() > 2"),
        (
            "mentor = null or mentor.credits > 2",
            "self.mentor = null or (self.mentor.credits <> null implies self.mentor.credits > 2)",
        ),
        ("age > 9 or credits > 2", "self.age > 9 or self.credits <> null and self.credits > 2"),
        ("mentor <> self and age > 0", "self.mentor <> self and self.age > 0"),
        ("mentor.age > age", "self.mentor <> null implies self.mentor.age > self.age"),
        ("mentor?.age > 1", "self.mentor <> null implies self.mentor.age > 1"),
        ("mentor?.age <> 1", "if self.mentor = null then null else self.mentor.age endif <> 1"),
        ("credits > 3 implies age > 9", "self.credits <> null and self.credits > 3 implies self.age > 9"),
        ("credits > 3 and credits < 9", "self.credits <> null implies self.credits > 3 and self.credits < 9"),
        (
            "mentees->forAll(m | m.credits > 1)",
            "self.mentees->forAll(m | m.credits <> null implies m.credits > 1)",
        ),
        ("mentees->exists(credits > 2)", "self.mentees->exists(credits <> null and credits > 2)"),
        ("mentees.credits->sum() < 9", "self.mentees.credits->excluding(null)->sum() < 9"),
        ("mentees.office.seats->sum() < 9", "self.mentees.office->excluding(null).seats->sum() < 9"),
    ],
)
def test_an_answer_has_a_value_where_an_optional_feature_is_unset(campus, state, text, answer):
    (constraint,) = check_candidate(campus, whole(text), ECLIPSE).constraints
    assert answer_text(campus, [constraint], ECLIPSE, whole(text)) == whole(answer)
    evaluator = Evaluator(state, ECLIPSE)
    for person in state.instances("Person"):
        before, after = (
            evaluator.value(c.body, {"self": person}) for c in (constraint, guarded(constraint, campus))
        )
        assert isinstance(after, bool) and (before == after or not isinstance(before, bool))


def test_an_answer_for_use_has_no_guard(campus):
    text = whole("self.mentor.age > 0")
    assert answer_text(campus, check_candidate(campus, text, "use").constraints, Dialect.USE, text) == text


@pytest.mark.parametrize(
    ("text", "tools"),
    [
        ("self.age > 0", ("use", "eclipse")),
        ("context Person::leave() pre: enrolled", ("use",)),
        ("context Person::leave() : OclVoid pre: enrolled", ("eclipse",)),
        ("context Post inv: self.body <> ''", ("use",)),
        ("self.größe > 0", ()),
    ],
)
def test_only_a_tool_that_accepts_the_very_text_is_named(campus, text, tools):
    assert accepting_dialects(campus, whole(text)) == tools


def test_a_dialect_is_its_name_and_a_wrong_name_is_our_error():
    assert Dialect("use") is Dialect.USE and f"{Dialect.USE.other}" == "eclipse"
    with pytest.raises(PathOCLError, match="there is no dialect 'pivot'"):
        Dialect("pivot")
