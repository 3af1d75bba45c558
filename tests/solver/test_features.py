"""Comparisons that need what school.use lacks: qualifiers, redefinitions, dates, Eclipse's operations."""

from pathlib import Path

import pytest

from pathocl_emf.analysis.equivalence import compare
from pathocl_emf.formats.loading import load_model
from pathocl_emf.ocl.tree import Dialect


@pytest.mark.parametrize(
    ("verdict", "a", "b"),
    [
        ("different", "Bank: account->size() <= 1", "Bank: true"),
        ("equivalent", "Account: balance > 0", "Bank: account->forAll(balance > 0)"),
        ("different", "Bank: account[1].balance > 0", "Bank: account[2].balance > 0"),
        ("different", "Account: adviser.badge <> ''", "Account: adviser.badge.size() > 0"),
        ("equivalent", "Truck: wheels->includesAll(truckWheels)", "Truck: true"),
        ("different", "Vehicle: wheels->forAll(width > 0)", "Truck: truckWheels->forAll(width > 0)"),
        ("equivalent", "Fleet: vehicles->includesAll(trucks)", "Fleet: true"),
    ],
)
def test_use_associations(clauses, verdict, a, b):
    model = load_model(Path(__file__).with_name("depot.use"))
    assert compare(model, clauses(model, a), clauses(model, b), timeout=60).verdict == verdict


@pytest.mark.parametrize(
    ("verdict", "a", "b"),
    [
        ("different", "CustomerCard: validFrom < goodThru", "CustomerCard: validFrom <= goodThru"),
        (
            "different",
            "Customer: name.matches('[0-9]{3}-[0-9]{4}')",
            "Customer: name.matches('[0-9]{3}-[0-9]+')",
        ),
        ("different", "Customer: name.at(1) = name.at(1).toUpperCase()", "Customer: name.size() > 0"),
        ("different", "Customer: name.startsWith('A')", "Customer: name.indexOf('A') > 0"),
        ("equivalent", "Transaction: self.oclType() = Burning", "Transaction: self.oclIsTypeOf(Burning)"),
        ("equivalent", "ServiceLevel: self.oclContainer() = program", "ServiceLevel: true"),
        (
            "different",
            "LoyaltyProgram: memberships->size() <= 100",
            "LoyaltyProgram: memberships->size() < 100",
        ),
    ],
)
def test_eclipse_operations(models, clauses, verdict, a, b):
    model = load_model(models / "royal_and_loyal.ecore")
    sides = (clauses(model, text, Dialect.ECLIPSE) for text in (a, b))
    assert compare(model, *sides, timeout=60).verdict == verdict


@pytest.mark.parametrize(
    ("verdict", "a", "b"),
    [
        ("equivalent", "{sum} / {size} > 18", "{sum} > 18 * {size}"),
        ("equivalent", "{sum} / {size} > duration", "{sum} > duration * {size}"),
        ("equivalent", "(if {size} = 0 then 0 else {sum} / {size} endif) > 18", "{sum} > 18 * {size}"),
        ("different", "{sum} / {size} >= 18", "{sum} >= 18 * {size}"),
        ("different", "{sum} / {size} > 18", "{sum} / {size} > 18.5"),
    ],
)
def test_averages(airport, clauses, verdict, a, b):
    parts = {"sum": "passengers.age->sum()", "size": "passengers->size()"}
    sides = (clauses(airport, f"Flight: {text.format(**parts)}", Dialect.ECLIPSE) for text in (a, b))
    assert compare(airport, *sides, timeout=60).verdict == verdict


@pytest.mark.parametrize(
    ("body", "other", "verdict"),
    [
        ("result = (duration > 60)", "duration > 60", "equivalent"),
        ("result = (duration > 60)", "duration > 61", "different"),
        ("result or duration > 60", "duration > 60", "unknown"),
    ],
)
def test_a_body_in_the_form_of_uml_gives_its_result(tmp_path, clauses, body, other, verdict):
    (path := tmp_path / "trips.oclinecore").write_text(
        "package trips : t = 'urn:t' { class Trip { attribute duration : ecore::EInt[1]; "
        f"operation isLong() : Boolean[1] {{ body: {body}; }} }} }}"
    )
    model = load_model(path)
    pair = (clauses(model, f"Trip: {text}", Dialect.ECLIPSE) for text in ("isLong()", other))
    assert compare(model, *pair).verdict == verdict
