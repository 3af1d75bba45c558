"""Sentences whose words, taken loosely, would give valid OCL that says something else."""

import pytest

from pathocl_emf.engines.offline import Synthesizer
from pathocl_emf.formats.loading import load_model

LIBRARY = """model Library
class Member attributes fines : Real  suspended : Boolean  needsHelp : Boolean
  operations pay(amount : Real)  borrow(b : Book) end
class Loan attributes days : Integer  overdue : Boolean end
class Book attributes pages : Integer  rare : Boolean end
association A between Member[1] role member Loan[*] role loans end
association B between Book[1] role book Loan[*] role loans end
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("precision") / "library.use"
    path.write_text(LIBRARY, encoding="utf-8")
    return Synthesizer(load_model(path)).synthesize


@pytest.mark.parametrize(
    ("sentence", "ending"),
    [
        ("No member has more than five books on loan.", "inv: self.loans->size() <= 5"),
        ("A suspended member has no books on loan.", "self.suspended implies self.loans->isEmpty()"),
        ("A book is never lent for more than 30 days.", "self.loans->forAll(l | l.days <= 30)"),
        ("Not more than 5 loans belong to one member.", "inv: self.loans->size() <= 5"),
        ("Suspended members are banned from loans.", "self.suspended implies self.loans->isEmpty()"),
        ("A member can only pay a positive amount.", "pre: amount > 0"),
        ("A member may borrow only one rare book at a time.", "select(b | b.rare)->size() <= 1"),
        ("Some loan of each member is not overdue.", "self.loans->exists(l | not l.overdue)"),
        ("Members who do not need help have no fines.", "not self.needsHelp implies self.fines = 0"),
    ],
)
def test_reads(library, sentence, ending):
    assert library(sentence).readings[0].ocl.endswith(ending)


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("A rare book does not have to have loans.", "rules nothing out"),
        ("A member need not have loans.", "rules nothing out"),
        ("A member is not required to have loans.", "rules nothing out"),
        ("A book is not necessarily rare.", "rules nothing out"),
        ("A book usually has more than 10 pages.", "'usually' allows exceptions"),
        ("New members have no fines.", "'New'"),
        ("The first loan of a member is not overdue.", ""),
        ("Available books have more than 10 pages.", ""),
        ("A member has at most five loans weekly.", "'weekly'"),
        ("Every member must avoid overdue loans.", ""),
    ],
)
def test_declines(library, sentence, reason):
    synthesis = library(sentence)
    assert synthesis.readings == ()
    assert reason in synthesis.reason


def test_a_word_that_only_resembles_a_name_is_reported(pytestconfig):
    model = load_model(pytestconfig.rootpath / "models" / "airport.ecore")
    assert Synthesizer(model).synthesize("Every flight must have a pilot").unknown_words == ("pilot",)


def test_an_inherited_flag_is_found_among_many_links_to_its_class(tmp_path):
    links = (
        f"association A{n} between Shelf[*] role shelves{n} Item[*] role items{n} end" for n in range(14)
    )
    path = tmp_path / "dense.use"
    path.write_text(
        "model Dense class Item attributes fragile : Boolean end\n"
        "class Shelf < Item attributes height : Integer end\n" + "\n".join(links),
        encoding="utf-8",
    )
    best = Synthesizer(load_model(path)).synthesize("A fragile shelf has a height of at most 2.").readings[0]
    assert best.ocl == "context Shelf inv: self.fragile implies self.height <= 2"
