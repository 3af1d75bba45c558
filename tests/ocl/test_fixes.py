import pytest

from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.fixes import apply_safe_fixes


def whole(text):
    return text if text.lower().startswith(("context", "```")) else f"context Ship inv: {text}"


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        ("self.Tonnage == 1 && !afloat || name != 'a'", "self.tonnage = 1 and not afloat or name <> 'a'"),
        ("afloat&&afloat", "afloat and afloat"),
        ("tonnage ≥ 1 AND afloat = True", "tonnage >= 1 and afloat = true"),
        ('name = “Ada” or name = "it\'s"', "name = 'Ada' or name = 'it\\'s'"),
        ("self.call_signs.size() > 0", "self.callSigns->size() > 0"),
        ("crew->forall(s | age > 1)", "crew->forAll(s | s.age > 1)"),
        ("crew->age->sum() > 1", "crew.age->sum() > 1"),
        ("self->tonnage > 1", "self.tonnage > 1"),
        ("self.length > 1", "self.berth.length > 1"),
        ("self.draft->notEmpty()", "self.drafts->notEmpty()"),
        ("self.getTonnage() > self.tonnage()", "self.tonnage > self.tonnage"),
        ("self.label <> ''", "self.label() <> ''"),
        ("crew->count() > name.length()", "crew->size() > name.size()"),
        ("cargo = bulk or cargo = 'Liquid'", "cargo = Cargo::bulk or cargo = Cargo::liquid"),
        ("cargo = Cargo.bulk", "cargo = Cargo::bulk"),
        ("tonnage > '18'", "tonnage > 18"),
        ("tonnage mod 2 = 0", "tonnage.mod(2) = 0"),
        ("not tonnage > 1", "not (tonnage > 1)"),
        ("sister->notEmpty()", "sister.isDefined()"),
        ("afloat and let n = 1 in n > 0;", "afloat and (let n = 1 in n > 0)"),
        (
            "Ship::allInstances()->includesAll(Ship->allInstances())",
            "Ship.allInstances()->includesAll(Ship.allInstances())",
        ),
        ("Context ship INV: afloat", "context Ship inv: afloat"),
        ("```ocl\ncontext Ship inv: afloat\n```", "\ncontext Ship inv: afloat\n"),
        ("context Ship inv self.afloat", "context Ship inv: self.afloat"),
        ("context Ship::load pre: afloat", "context Ship::load(tons : Integer) : Boolean pre: afloat"),
        (
            "context Ship.load(n : int) pre: n > self.tonnage post: n > 0",
            "context Ship::load(tons : Integer) : Boolean pre: tons > self.tonnage post: tons > 0",
        ),
        (
            "context Ship::rename(newName : String) : Boolean pre: true",
            "context Ship::rename(newName : String) pre: true",
        ),
    ],
)
def test_what_has_one_fix_is_mended(harbour, broken, mended):
    text, fixes = apply_safe_fixes(harbour, whole(broken), "use")
    assert text.strip() == whole(mended.strip())
    assert fixes and check_candidate(harbour, text, "use").valid


@pytest.mark.parametrize(
    "text",
    [
        "tonnage > 1 and name = 'a == b'",
        "self.tonage > 1",
        "self.depth > 1",
        "cargo = container",
        "crew->forAll(a, b | age > 1)",
        "afloat => true",
        "crew->forAll(s | s.age > 1",
        "context Ship::load(a : Integer, b : Integer) : Boolean pre: a > b",
        "context Ship::load(n : Integer) : Boolean pre: let tons = 1 in n > tons",
    ],
)
def test_what_is_sound_or_in_doubt_is_left_alone(harbour, text):
    assert apply_safe_fixes(harbour, whole(text), "use") == (whole(text), [])


def test_each_fix_says_what_it_changed(garden):
    text, fixes = apply_safe_fixes(
        garden, "context Garden inv: beds.forAll(b | b.plants->size == 1);", "eclipse"
    )
    assert text == "context Garden inv: beds->forAll(b | b.plants->size() = 1)"
    assert [fix.title for fix in fixes] == [
        "Changed '.' to '->'",
        "Changed 'size' to 'size()'",
        "Changed '==' to '='",
        "Removed ';'",
    ]


def test_a_string_is_cited_in_its_own_quotes(garden):
    text = "context Garden inv: “x”.size() = 1"
    assert check_candidate(garden, text, "eclipse").error.fixes[0].title == "Change to 'x'"
    assert apply_safe_fixes(garden, text, "eclipse")[1][0].title == "Changed '“x”' to 'x'"


def test_a_bare_expression_is_shown_the_header_that_it_lacks(garden):
    assert "'context Class inv:'" in check_candidate(garden, "beds->notEmpty()", "eclipse").error.message
