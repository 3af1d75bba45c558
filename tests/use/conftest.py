import pytest

from pathocl_emf.checking.checkers import open_use

_PRIMITIVE = "ecore:EDataType http://www.eclipse.org/emf/2002/Ecore#//"
_OCL = "http://www.eclipse.org/emf/2002/Ecore/OCL/Pivot"

# What USE lacks: reserved and non-ASCII names, dates, overloads, one-way and repeating references.
TRAVEL = f"""<?xml version="1.0" encoding="UTF-8"?>
<ecore:EPackage xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore"
    name="travel" nsURI="urn:travel" nsPrefix="travel">
  <eClassifiers xsi:type="ecore:EClass" name="Trip">
    <eAnnotations source="{_OCL}">
      <details key="Forward" value="self.begin &lt; self.end"/>
      <details key="Typo" value="seats &gt; 0 and&#xA;  seets &lt; 9"/>
      <details key="Coded" value="code.matches('[A-Z]+')"/>
    </eAnnotations>
    <eOperations name="price" eType="{_PRIMITIVE}EInt"/>
    <eOperations name="price" eType="{_PRIMITIVE}EString">
      <eParameters name="in" eType="{_PRIMITIVE}EString"/>
    </eOperations>
    <eStructuralFeatures xsi:type="ecore:EAttribute" name="begin" eType="{_PRIMITIVE}EDate"/>
    <eStructuralFeatures xsi:type="ecore:EAttribute" name="end" eType="{_PRIMITIVE}EDate"/>
    <eStructuralFeatures xsi:type="ecore:EAttribute" name="seats" eType="{_PRIMITIVE}EInt"/>
    <eStructuralFeatures xsi:type="ecore:EAttribute" name="code" eType="{_PRIMITIVE}EString"/>
    <eStructuralFeatures xsi:type="ecore:EAttribute" name="state" eType="#//State"/>
    <eStructuralFeatures xsi:type="ecore:EAttribute" name="full" eType="{_PRIMITIVE}EBoolean" derived="true">
      <eAnnotations source="{_OCL}"><details key="derivation" value="seats = 0"/></eAnnotations>
    </eStructuralFeatures>
    <eStructuralFeatures xsi:type="ecore:EReference" name="from" eType="#//City"/>
    <eStructuralFeatures xsi:type="ecore:EReference" name="stops" upperBound="-1" unique="false"
        eType="#//City"/>
  </eClassifiers>
  <eClassifiers xsi:type="ecore:EClass" name="City">
    <eStructuralFeatures xsi:type="ecore:EAttribute" name="größe" eType="{_PRIMITIVE}EInt"/>
  </eClassifiers>
  <eClassifiers xsi:type="ecore:EEnum" name="State">
    <eLiterals name="new"/><eLiterals name="done" value="1"/>
  </eClassifiers>
</ecore:EPackage>
"""


@pytest.fixture
def write(tmp_path):
    def to(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return to


@pytest.fixture
def travel(write):
    return write("travel.ecore", TRAVEL)


@pytest.fixture
def shop(write):
    return write("shop.use", "model Shop\nclass Item\nattributes\n  price : Integer\n  name : String\nend\n")


@pytest.fixture(scope="session")
def shell(use_home):
    with open_use(use_home) as running:
        yield running
