import numpy as np
import pytest

from pathocl_emf.analysis.equivalence import compare
from pathocl_emf.engines.offline.ranking.catalogue import Catalogue
from pathocl_emf.engines.offline.ranking.choices import Builder
from pathocl_emf.engines.offline.ranking.derivation import derivation
from pathocl_emf.engines.offline.ranking.normalising import Unusual, normalised
from pathocl_emf.engines.offline.ranking.sameness import is_idle, meaning_key
from pathocl_emf.engines.offline.ranking.targets import Targets
from pathocl_emf.engines.offline.ranking.words import read_words
from pathocl_emf.engines.offline.ranking.writing import written
from pathocl_emf.formats.loading import load_model
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.dialects import Dialect

ORCHARD = """model Orchard
enum Ripeness {green, ripe, rotten}
class Tree attributes heightCm:Integer old:Boolean tag:String operations grow(cm:Integer) end
class Fruit attributes weightG:Integer ripeness:Ripeness end
class Pear < Fruit attributes soft:Boolean end
composition Bears between Tree[1] role tree Fruit[*] role fruits end
"""
ALL_DIFFER = "Fruit inv: tree.fruits->isUnique(weightG)"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("forms") / "orchard.use"
    path.write_text(ORCHARD)
    return load_model(path)


def checked(model, ocl):
    found = check_candidate(model, ocl if ocl.startswith("context") else f"context {ocl}", Dialect.USE)
    assert found.valid
    return found.constraints


def key(model, ocl):
    return meaning_key(normalised(*checked(model, ocl)), model)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Tree inv: old implies heightCm > 9", "Tree inv: not (10 > heightCm and old)"),
        ("Tree inv: fruits->select(weightG < 5)->isEmpty()", "Fruit inv: weightG >= 5"),
        ("Tree inv: old implies fruits->forAll(weightG < 5)", "Fruit inv: weightG >= 5 implies not tree.old"),
        (
            "Tree inv: Tree.allInstances()->isUnique(tag)",
            "Tree inv: Tree.allInstances()->forAll(t | t.tag = self.tag implies t = self)",
        ),
        (
            "Tree inv: fruits->intersection(Pear.allInstances())->isEmpty()",
            "Tree inv: fruits->excludesAll(Pear.allInstances())",
        ),
        ("Tree inv: fruits->exists(oclIsKindOf(Pear))", "Tree inv: fruits->selectByKind(Pear)->size() > 0"),
    ],
)
def test_plain_doubles_share_a_key(model, first, second):
    assert key(model, first) == key(model, second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Tree inv: old implies heightCm > 9", "Tree inv: heightCm > 9 implies old"),
        ("Tree inv: fruits->exists(weightG >= 5)", "Fruit inv: weightG >= 5"),
        ("Pear inv: weightG >= 5", "Fruit inv: weightG >= 5"),
        ("Tree inv: fruits->isUnique(weightG)", "Fruit inv: Fruit.allInstances()->isUnique(weightG)"),
    ],
)
def test_other_meanings_have_other_keys(model, first, second):
    assert key(model, first) != key(model, second)


@pytest.mark.parametrize(
    ("sentence", "ocl"),
    [
        ("from 1 to 2.5 m", "Tree inv: heightCm >= 100 and heightCm <= 250"),
        ("", "Fruit inv: Set{Ripeness::green, Ripeness::ripe}->includes(ripeness)"),
        ("", "Tree inv: not fruits->exists(f | f.oclIsKindOf(Pear) and f.oclAsType(Pear).soft)"),
        ("2 kg", "Tree inv: old = (fruits->collect(weightG)->sum() > 2000)"),
        (
            "",
            "Tree inv: fruits->forAll(a, b | a <> b and a.weightG = b.weightG implies a.ripeness <> "
            "b.ripeness)",
        ),
        (
            "",
            "Tree inv: fruits->forAll(a, b | a <> b and a.ripeness = b.ripeness implies a.tree <> b.tree)",
        ),
        ("half", "Fruit inv: weightG * 2 <= tree.heightCm"),
        ("'a'", "Tree inv: if old then tag = 'a' else fruits->isEmpty() endif"),
        ("", "Tree::grow(cm : Integer) post: heightCm = heightCm@pre + cm"),
    ],
)
def test_the_choices_lead_to_an_equivalent_constraint(model, sentence, ocl):
    catalogue, original = Catalogue(model), checked(model, ocl)
    start = Builder(Targets(catalogue, np.arange(len(catalogue.entries)), read_words(sentence))).start()
    choice, action = derivation(start, normalised(*original), model)[-1]
    built = checked(model, written(choice.take(choice.offers[action]), model, Dialect.USE))
    assert compare(model, original, built, bound=2).verdict == "equivalent"


def test_what_the_form_cannot_say_is_refused(model):
    with pytest.raises(Unusual):
        normalised(*checked(model, "Tree inv: fruits->iterate(f; n : Integer = 0 | n + 1) > 2"))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Fruit inv: tree <> null implies tree.old", "Fruit inv: tree.old"),
        ("Fruit inv: tree = null or tree.old", "Fruit inv: tree.old"),
        ("f : Fruit inv: if f.weightG > 3 then false else true endif", "Fruit inv: weightG <= 3"),
        ("Fruit inv: tree.fruits->select(o | o.weightG = self.weightG)->size() = 1", ALL_DIFFER),
        ("Fruit inv: tree.fruits->forAll(o | o <> self implies o.weightG <> self.weightG)", ALL_DIFFER),
        (
            "Tree inv: Fruit.allInstances()->exists(f | self.fruits->includes(f) and f.weightG > 3)",
            "Tree inv: Fruit.allInstances()->exists(f | f.weightG > 3 and f.tree = self)",
        ),
    ],
)
def test_a_key_passes_over_guards_and_the_end_that_a_link_is_seen_from(model, first, second):
    assert key(model, first) == key(model, second)


@pytest.mark.parametrize(
    ("given", "safe"),
    [
        ("Fruit inv: oclAsType(Pear).soft", "Fruit inv: oclIsKindOf(Pear) and oclAsType(Pear).soft"),
        ("Fruit inv: oclIsKindOf(Pear) and oclAsType(Pear).soft", None),
        ("Fruit inv: oclIsKindOf(Pear) implies oclAsType(Pear).soft", None),
        ("Fruit inv: not oclIsKindOf(Pear) or oclAsType(Pear).soft", None),
        ("Tree inv: heightCm <> null implies heightCm > 2", None),
    ],
)
def test_a_cast_is_written_with_one_test_and_a_guard_stays(model, given, safe):
    text = written(normalised(*checked(model, given)), model, Dialect.USE)
    assert text.count("oclIsKindOf") == text.count("oclAsType")
    assert (
        compare(model, checked(model, text), checked(model, safe or given), bound=2).verdict == "equivalent"
    )


@pytest.mark.parametrize(
    ("ocl", "idle"),
    [
        ("old implies old and heightCm > 2", True),
        ("old and heightCm > 2 implies old", True),
        ("heightCm > 2 and heightCm <= 2", True),
        ("fruits->includesAll(fruits->selectByKind(Pear))", True),
        ("fruits->includes(fruits->asSequence()->first())", True),
        ("heightCm <= heightCm * 2", True),
        ("fruits->isUnique(tree)", True),
        ("fruits->isUnique(ripeness)", False),
        ("heightCm > 2 and heightCm <= 9", False),
    ],
)
def test_a_rule_that_repeats_or_contradicts_itself_is_idle(model, ocl, idle):
    assert is_idle(normalised(*checked(model, f"Tree inv: {ocl}"))) == idle


@pytest.mark.parametrize("quoted", ["'No 7'", '"No 7"', "“No 7”", "„No 7“", "‘No 7’", "« No 7 »", "`No 7`"])
def test_a_string_is_found_in_any_quotation_marks(quoted):
    constants = read_words(f"The tag is {quoted}, i.e. the last.").constants
    assert [given.value for given in constants] == ["No 7"]


@pytest.mark.parametrize("quoted", ["‘No 7'", "'No 7’"])
def test_marks_that_do_not_match_still_quote(quoted):
    constants = read_words(f"The tree's tag is {quoted}, and the fruit’s is not.").constants
    assert [given.value for given in constants] == ["No 7"]
