from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathocl_emf.engines.offline import OfflineEngine
from pathocl_emf.engines.offline.wording import defines
from pathocl_emf.formats.loading import load_model
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.dialects import Dialect
from pathocl_emf.ocl.reading import read_back

ECORE = "ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//"


def attribute(name, type_, extra='lowerBound="1"'):
    return f'<eStructuralFeatures xsi:type="ecore:EAttribute" name="{name}" {extra} eType="{ECORE}{type_}"/>'


def class_(name, *members, above=""):
    parents = f' eSuperTypes="#//{above}"' if above else ""
    return f'<eClassifiers xsi:type="ecore:EClass" name="{name}"{parents}>{"".join(members)}</eClassifiers>'


KENNELS = "".join(
    [
        class_(
            "Kennel",
            attribute("capacity", "EInt", ""),
            attribute("heated", "EBoolean", ""),
            attribute("q7", "EInt"),
            attribute("full", "EBoolean", 'derived="true"'),
            '<eStructuralFeatures xsi:type="ecore:EReference" name="animals" upperBound="-1" '
            'eType="#//Animal"/>',
            '<eOperations name="capacityIsPositive"><eParameters name="diagnostics"/><eParameters '
            'name="context"/>'
            "</eOperations>",
            f'<eOperations name="resize"><eParameters name="places" eType="{ECORE}EInt"/></eOperations>',
        ),
        class_(
            "Animal",
            attribute("name", "EString"),
            attribute("weightG", "EInt"),
            attribute("vaccinated", "EBoolean"),
            attribute("arrivalDate", "EDate"),
            attribute("checkupDate", "EDate"),
        ),
        class_("Dog", above="Animal"),
        class_("Cat", above="Animal"),
    ]
)


@pytest.fixture(scope="module")
def kennels(tmp_path_factory):
    path = tmp_path_factory.mktemp("engine") / "kennels.ecore"
    path.write_text(
        '<ecore:EPackage xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" name="kennels" nsURI="urn:k" '
        f'xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" nsPrefix="k">{KENNELS}</ecore:EPackage>'
    )
    return load_model(path)


@pytest.fixture(scope="module")
def engine(kennels):
    return OfflineEngine(kennels)


@pytest.fixture(scope="module")
def propose(engine):
    return cache(engine.propose)


@pytest.mark.parametrize(
    ("sentence", "ocl"),
    [
        (
            "We never put more animals in a kennel than it can hold.",
            "Kennel inv: self.animals->size() <= self.capacity",
        ),
        ("We don't take in animals that weigh more than 40 kg.", "Animal inv: self.weightG <= 40000"),
        (
            "An animal can't have its checkup before the day it arrives.",
            "Animal inv: self.checkupDate >= self.arrivalDate",
        ),
    ],
)
def test_loose_wording_is_answered(propose, sentence, ocl):
    assert propose(sentence).answer.ocl == f"context {ocl}"


def test_candidates_are_valid_distinct_and_ranked(propose, kennels):
    candidates = propose("Only heated kennels get the really small cats.", limit=30).candidates
    chances = [candidate.probability for candidate in candidates]
    assert len({candidate.ocl for candidate in candidates}) == len(candidates) > 5
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) <= 1
    assert all(check_candidate(kennels, c.ocl, Dialect.ECLIPSE).valid for c in candidates)


def test_links_point_into_the_sentence(propose):
    sentence = "We don't take in animals that weigh more than 40 kg."
    links = {link.element: sentence[link.span.start : link.span.end] for link in propose(sentence).links}
    assert links == {"Animal": "animals", "Animal.weightG": "weigh"}


def test_a_decline_names_the_unknown_words_and_what_is_near(propose):
    proposal = propose("Every dog must wear a muzzle.")
    assert proposal.answer is None
    assert "muzzle" in proposal.reason
    assert len(next(word for word in proposal.unknown_words if "muzzle" in word.text).nearest) == 3


def test_the_glossary_explains_a_word(engine):
    sentence = "The draught rating of a kennel is at most 4."
    assert engine.propose(sentence).answer is None
    answer = engine.propose(sentence, glossary={"draught rating": "Kennel.q7"}).answer
    assert answer.ocl == "context Kennel inv: self.q7 <= 4"
    assert ("draught rating", "Kennel.q7") in [(link.text, link.element) for link in answer.links]


def test_date_arithmetic_is_declined_with_what_to_add(propose):
    proposal = propose("The checkup of an animal takes place within 3 days of its arrival.")
    assert proposal.answer is None
    assert "no arithmetic on dates" in proposal.reason
    assert "in days" in proposal.reason


@pytest.mark.parametrize(
    "sentence",
    [
        "An animal weighs at most 2 litres.",
        "An animal weighs at most 1.000.",
        "A kennel is usually heated.",
        "A kennel has no more than 1,5 animals.",
    ],
)
def test_what_would_lose_a_unit_a_digit_or_a_hedge_is_no_answer(propose, sentence):
    assert propose(sentence).answer is None


def test_not_all_is_never_answered_as_none(propose):
    answer = propose("A kennel's animals can't all be vaccinated.").answer
    assert answer is None or "not self.animals->forAll" in answer.ocl or "exists" in answer.ocl


def test_a_definition_of_a_derived_feature_is_a_derivation(propose):
    sentence = "A full kennel is one that has at least 10 animals."
    assert propose(sentence).answer.ocl == "context Kennel::full : Boolean derive: self.animals->size() >= 10"
    for kept in (propose(sentence, "Kennel"), propose(sentence, dialect=Dialect.USE)):
        assert kept.answer.ocl == "context Kennel inv: self.full = (self.animals->size() >= 10)"


@pytest.mark.parametrize(
    ("sentence", "both_ways"),
    [
        ("Full kennels are the kennels that have 10 animals.", True),
        ("A full kennel is defined as having 10 animals.", True),
        ("A full kennel is the home of 10 animals.", False),
        ("A computed total is derived.", False),
    ],
)
def test_only_a_definition_holds_both_ways(sentence, both_ways):
    assert defines(sentence) == both_ways


def test_two_rules_give_two_constraints(propose):
    answer = propose("We never keep a kennel with more than 9 animals. Dogs have to be vaccinated.").answer
    assert answer.ocl.splitlines() == [
        "context Kennel inv: self.animals->size() <= 9",
        "context Dog inv: self.vaccinated",
    ]


def test_a_rule_beside_a_remark_is_suggested_first_with_what_was_passed_over(propose):
    first = propose("Dogs have to be vaccinated. Our insurers in Zurich wrote to us last spring.").candidates[
        0
    ]
    assert first.ocl == "context Dog inv: self.vaccinated"
    assert any("insurers" in note for note in first.notes)


def test_a_word_for_the_opposite_of_a_flag_denies_it(propose):
    ocl = propose("An unheated kennel holds at most 3 animals.").candidates[0].ocl
    assert ocl == "context Kennel inv: not self.heated implies self.animals->size() <= 3"


def test_a_class_as_context_keeps_every_reading_its_invariant(propose):
    candidates = propose("A kennel can only be resized if it is heated.", "Kennel", limit=10).candidates
    assert {(c.kind, c.context) for found in candidates for c in found.constraints} == {("inv", "Kennel")}


def test_a_validator_is_no_context_and_a_primitive_is_never_null(propose):
    for sentence in ("The capacity is positive.", "The capacity of a kennel must be set."):
        texts = " ".join(candidate.ocl for candidate in propose(sentence, limit=30).candidates)
        assert "capacityIsPositive" not in texts
        assert "capacity.oclIsUndefined" not in texts
        assert "heated.oclIsUndefined" not in texts


def test_our_own_reading_is_certain(propose, kennels):
    ocl = "context Kennel inv: self.heated or self.animals->selectByKind(Cat)->forAll(c | c.weightG > 900)"
    (constraint,) = check_candidate(kennels, ocl, Dialect.ECLIPSE).constraints
    answer = propose(read_back(constraint, kennels)).answer
    assert (answer.ocl, answer.probability) == (ocl, 1)
    assert {link.element for link in answer.links} >= {"Kennel", "Kennel.heated", "Cat"}


def test_an_unknown_context_is_named(propose):
    assert "'Castle' is not a class" in propose("The name is set.", "Castle").reason


def test_threads_get_what_one_thread_gets(kennels, engine):
    sentences = [f"No dog here weighs more than {number} kilos." for number in range(3, 9)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(OfflineEngine(kennels).propose, sentences))
    assert together == [engine.propose(sentence) for sentence in sentences]


WORDS = """a the every no only two 0 1.5 50% 'x' "" dog cats kennel animals weight kg name its same must
    not is has than at most of and or if unless unique
    total resize before days , ; . 's ( ) :: \x00 é \udce9 _"""


@settings(max_examples=25, deadline=None, derandomize=True)
@given(words=st.lists(st.sampled_from(WORDS.split()), max_size=9))
def test_any_words_give_an_answer_or_a_reason(engine, kennels, words):
    proposal = engine.propose(" ".join(words))
    assert (proposal.answer is None) == bool(proposal.reason)
    assert all(check_candidate(kennels, c.ocl, Dialect.ECLIPSE).valid for c in proposal.candidates)
