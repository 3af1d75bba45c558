import pytest

from pathocl_emf.retrieval.words import abbreviates, identifier_words, singular, split_identifier, stem


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("maxNrPassengers", "max nr passengers"),
        ("XMLFile_v2", "xml file v 2"),
        ("ACLineSegment", "ac line segment"),
        ("homeURLs", "home urls"),
        ("NO_SHOW", "no show"),
        ("core::GrößeInCm", "größe in cm"),
        ("_", ""),
    ],
)
def test_identifiers_are_split(name, words):
    assert split_identifier(name) == tuple(words.split())


def test_abbreviations_are_written_out():
    assert identifier_words("maxNrPassengers") == ("maximum", "number", "passengers")
    assert identifier_words("seatNo") == ("seat", "number")
    assert identifier_words("noShow") == ("no", "show")


@pytest.mark.parametrize(
    ("plural", "one"),
    [("matches", "match"), ("copies", "copy"), ("children", "child"), ("status", "status"), ("gas", "gas")],
)
def test_singular(plural, one):
    assert singular(plural) == one


@pytest.mark.parametrize(
    "family",
    ["supervises supervisor supervised", "own owner owned", "employ employee employment", "ship shipped"],
)
def test_derived_forms_share_a_stem(family):
    assert len({stem(word) for word in family.split()}) == 1


def test_ad_hoc_abbreviations():
    assert abbreviates("mngr", "manager")
    assert abbreviates("matric", "matriculation")
    assert not abbreviates("mine", "manager")
