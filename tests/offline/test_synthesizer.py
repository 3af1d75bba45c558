import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathocl_emf.engines.offline import Synthesizer
from pathocl_emf.formats.loading import load_model
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.tree import Dialect


@pytest.mark.parametrize(
    ("model", "sentence", "word"),
    [
        ("hotel", "Each hotel must have a swimming pool.", "pool"),
        ("hotel", "Haunted rooms cost at least 200 a night.", "Haunted"),
        ("webshop", "Every product needs at least one photo.", "photo"),
        ("lending", "Nobody may have more than five loans on Sundays.", "Sundays"),
    ],
)
def test_declines_and_names_what_the_model_lacks(synthesize, model, sentence, word):
    synthesis = synthesize(model, sentence)
    assert synthesis.readings == ()
    assert word in synthesis.unknown_words
    assert f"'{word}'" in synthesis.reason


def test_declines_an_attribute_of_another_class(synthesize):
    synthesis = synthesize("insurance", "A car must be less than 15 years old.")
    assert (synthesis.readings, synthesis.unknown_words) == ((), ())
    assert "does not connect" in synthesis.reason


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("A guest may have several bookings.", "rules nothing out"),
        (" . ", "empty"),
        ("rooms and " * 500, "split it"),
    ],
)
def test_declines_what_is_no_rule(synthesize, sentence, reason):
    synthesis = synthesize("hotel", sentence)
    assert not synthesis.readings
    assert reason in synthesis.reason


def test_context_chooses_the_class(synthesize):
    sentence = "The name must not be empty."
    for class_name in ("Guest", "Employee"):
        best = synthesize("hotel", sentence, class_name.lower()).readings[0]
        assert best.ocl == f"context {class_name} inv: self.name <> ''"


def test_context_can_be_an_operation_that_the_sentence_does_not_name(synthesize):
    best = synthesize("banking", "The amount must be positive.", "Account::deposit(amount : Real)").readings[
        0
    ]
    assert best.ocl == "context Account::deposit(amount : Real) pre: amount > 0"


def test_unknown_context(synthesize):
    assert "'Castle' is not a class" in synthesize("hotel", "The name must not be empty.", "Castle").reason


def test_a_real_rival_is_returned_even_for_one_reading(synthesize):
    synthesis = synthesize("hotel", "The name must not be empty.")
    assert synthesis.ambiguous
    assert len({reading.constraint.context for reading in synthesis.readings}) == 2


def test_further_readings_are_distinct_and_ranked(synthesize):
    readings = synthesize("hotel", "The name must not be empty.", k=3).readings
    assert len({reading.ocl for reading in readings}) == 3
    assert [reading.score for reading in readings] == sorted((r.score for r in readings), reverse=True)


def test_text_stays_text(synthesize, load):
    best = synthesize("hotel", 'The name of a guest must not be "O\'Neil\\".').readings[0]
    assert best.constraint.body.arguments[0].value == "O'Neil\\"
    assert all(check_candidate(load("hotel"), best.ocl, dialect).valid for dialect in Dialect)


def test_documentation_names_an_element(tmp_path):
    path = tmp_path / "net.ecore"
    path.write_text(
        """<ecore:EPackage xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" name="net" nsURI="urn:net" nsPrefix="net">
<eClassifiers xsi:type="ecore:EClass" name="Basin">
<eStructuralFeatures xsi:type="ecore:EAttribute" name="q7" lowerBound="1"
  eType="ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//EInt">
<eAnnotations source="http://www.eclipse.org/emf/2002/GenModel">
<details key="documentation" value="The salinity of the water."/></eAnnotations>
</eStructuralFeatures></eClassifiers></ecore:EPackage>""",
        encoding="utf-8",
    )
    synthesis = Synthesizer(load_model(path)).synthesize("The salinity of a basin is at most 35.")
    assert synthesis.readings[0].ocl == "context Basin inv: self.q7 <= 35"


WORDS = """a the every no only two 0 1.5 'x' guest guests room rooms booking bookings price name its
    their same other must may not be is has have more than at most of in per and or if unless unique total
    number before cancel cancelled suite , 's ( ) % \x00 é"""


@given(words=st.lists(st.sampled_from(WORDS.split()), max_size=10))
def test_any_words_give_valid_ocl_or_a_reason(synthesize, load, words):
    synthesis = synthesize("hotel", " ".join(words), k=3)
    assert bool(synthesis.readings) != bool(synthesis.reason)
    assert all(check_candidate(load("hotel"), r.ocl, Dialect.USE).valid for r in synthesis.readings)


def test_a_number_is_never_full(synthesize):
    assert synthesize("hotel", "The price of a room is full.").readings == ()
