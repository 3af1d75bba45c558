"""References that Eclipse UML2 redefines in a `duplicates` annotation."""

import pytest

from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.printer import print_constraint
from pathocl_emf.ocl.translation import translate
from pathocl_emf.ocl.tree import Dialect

_GARAGE = """
<class name="Part"><ref name="vehicle" eType="#//Vehicle" eOpposite="#//Vehicle/engine"/></class>
<class name="Diesel" eSuperTypes="#//Part"><attr name="litres" eType="ECORE#//EInt"/></class>
<class name="Vehicle">
  <ref name="engine" eType="#//Part" eOpposite="#//Part/vehicle"/>
  <ref name="spares" eType="#//Part" upperBound="-1"/>
</class>
<class name="Truck" eSuperTypes="#//Vehicle">
  <eAnnotations source="duplicates">
    <contents xsi:type="ecore:EReference" name="engine" eType="#//Part"
      eOpposite="#//Diesel/%duplicates%/vehicle"/>
    <contents xsi:type="ecore:EReference" name="spares" eType="#//Diesel" upperBound="-1"/>
    <contents xsi:type="ecore:EReference" name="lost" eType="#//Nowhere"/>
  </eAnnotations>
</class>
<class name="Tanker" eSuperTypes="#//Truck"/>
"""


@pytest.mark.parametrize("body", ["engine.litres > 2", "spares->forAll(litres > 2)"])
def test_the_narrower_type_holds_from_the_redefining_class_down(load, body):
    model = load(_GARAGE)
    valid = {
        (context, dialect)
        for context in ("Vehicle", "Truck", "Tanker")
        for dialect in Dialect
        if check_candidate(model, f"context {context} inv: {body}", dialect).valid
    }
    assert valid == {("Truck", Dialect.ECLIPSE), ("Tanker", Dialect.ECLIPSE)}
    assert not model.warnings


@pytest.mark.parametrize(
    ("body", "cast"),
    [
        ("self.engine.litres > 2", "self.engine.oclAsType(Diesel).litres"),
        ("self.spares->forAll(litres > 2)", "self.spares->selectByKind(Diesel)"),
    ],
)
def test_use_gets_a_cast(load, body, cast):
    model = load(_GARAGE)
    (constraint,) = check_candidate(model, f"context Truck inv: {body}", Dialect.ECLIPSE).constraints
    assert cast in print_constraint(translate(constraint, model, Dialect.USE), model, Dialect.USE)
