import pytest

from pathocl_emf.errors import InputError
from pathocl_emf.formats.loading import load_model
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.tree import Dialect

MANY = '<lowerValue/><upperValue xmi:type="uml:LiteralUnlimitedNatural" value="*"/>'


def element(kind, name, content="", more=""):
    attributes = f'xmi:type="uml:{kind}" xmi:id="{name}" name="{name}" {more}'
    return f"<packagedElement {attributes}>{content}</packagedElement>\n"


def classes(*names):
    return "".join(element("Class", name) for name in names)


def end(key, type_, content="", more=""):
    return f'<ownedEnd xmi:id="{key}" type="{type_}" {more}>{content}</ownedEnd>'


def rule(key, body, more="", language="<language>OCL</language>"):
    return (
        f'<ownedRule xmi:id="{key}" name="{key}" {more}><specification xmi:type="uml:OpaqueExpression">'
        f"{language}<body>{body}</body></specification></ownedRule>\n"
    )


def test_an_association_class_is_navigable_from_and_to_its_ends(load, types):
    content = end("e1", "Person", MANY, 'name="staff"') + end("e2", "Firm", "", 'name="employer"')
    content += '<ownedAttribute name="pay"><type href="UML#Real"/></ownedAttribute>'
    model = load(classes("Person", "Firm") + element("AssociationClass", "Job", content), "m.uml")
    assert types(model, "Job") == {"pay": "Real", "staff": "Person", "employer": "Firm"}
    assert types(model, "Firm") == {"staff": "Set(Person)", "job": "Set(Job)"}
    assert types(model, "Person") == {"employer": "Firm", "job": "Job"}
    assert (model.class_count, model.associations["Job"].has_class) == (3, True)
    rule = "context Firm inv: self.Job.pay->sum() > 0 and Job.allInstances()->includesAll(job)"
    assert check_candidate(model, rule, Dialect.ECLIPSE).valid
    assert not check_candidate(model, rule, Dialect.USE).valid
    assert not check_candidate(model, "context Person inv: self.Employer <> null", Dialect.ECLIPSE).valid


def test_a_ternary_association(load, types):
    ends = end("e1", "Cook") + end("e2", "Dish") + end("e3", "Day", "", 'name="when"')
    model = load(classes("Cook", "Dish", "Day") + element("Association", "Menu", ends), "m.uml")
    assert types(model, "Cook") == {"dish": "Set(Dish)", "when": "Set(Day)"}
    assert (len(model.associations["Menu"].ends), model.class_count) == (3, 3)


def test_a_qualified_one_way_composition(load, types):
    owned = """<ownedAttribute xmi:id="e1" name="account" type="Account"
        aggregation="composite" association="Has">
        <qualifier name="number"><type href="UML#Integer"/></qualifier></ownedAttribute>"""
    association = element("Association", "Has", end("e2", "Bank"), 'memberEnd="e1 e2"')
    model = load(element("Class", "Bank", owned) + classes("Account") + association, "m.uml")
    account = model.properties("Bank")["account"]
    assert [(key.name, str(key.type)) for key in account.qualifiers] == [("number", "Integer")]
    assert (str(account.type), account.containment, account.location.line) == ("Set(Account)", True, 3)
    assert (types(model, "Account"), types(model, "Account", hidden=True)) == ({}, {"bank": "Bank"})


def test_unnamed_ends_get_different_roles(load, types):
    model = load(
        classes("Road") + element("Association", "Joins", end("a", "Road", MANY) + end("b", "Road")), "m.uml"
    )
    assert types(model, "Road") == {"road": "Set(Road)", "road2": "Road"}


def test_the_types_that_tools_use(load, types):
    attributes = """
      <ownedAttribute name="a" type="EAJava_int"/>
      <ownedAttribute name="b"><type xmi:idref="Euro"/></ownedAttribute>
      <ownedAttribute name="c" type="String"/>
      <ownedAttribute name="d" type="Point"/>
      <ownedAttribute name="/e"><type href="http://schema.omg.org/spec/UML/2.1/uml.xml#Boolean"/></ownedAttribute>
      <ownedAttribute name="f"><type href="Profile.mdzip#_123"><xmi:Extension>
        <referenceExtension referentPath="Profile::datatypes::date"/></xmi:Extension></type></ownedAttribute>
      <ownedAttribute name="g" type="Size" isOrdered="true"><upperValue value="3"/></ownedAttribute>
      <interfaceRealization contract="Named"/>
      <ownedOperation name="run"><ownedParameter direction="return" type="EAnone_void"/></ownedOperation>"""
    others = (
        element("PrimitiveType", "Euro", '<generalization><general href="UML#Real"/></generalization>')
        + element("DataType", "Point", '<ownedAttribute name="x" type="Euro"/>')
        + element("Enumeration", "Size", '<ownedLiteral name="small"/>')
        + element("Interface", "Named")
        + element("Actor", "User")
    )
    model = load(element("Class", "A", attributes) + classes("String") + others, "m.uml")
    assert list(types(model, "A").items()) == list(
        zip(
            "abcdefg",
            ["Integer", "Real", "String", "Point", "Boolean", "Date", "OrderedSet(Size)"],
            strict=True,
        )
    )
    assert model.properties("A")["c"].target is None
    assert model.properties("A")["e"].derived
    assert model.operations("A")["run"][0].result is None
    assert (model.class_count, model.classes["A"].supertypes, model.warnings) == (2, ("Named",), ())
    assert "User" not in model.classes


def test_a_link_to_another_uml_file(write, load, types):
    write(
        element("Class", "Base", '<ownedAttribute name="x"><type href="UML#Real"/></ownedAttribute>'), "b.uml"
    )
    model = load(
        element("Class", "A", '<generalization><general href="b.uml#Base"/></generalization>'), "m.uml"
    )
    assert (types(model, "A"), model.class_count) == ({"x": "Real"}, 1)


def test_constraints_of_every_kind(write):
    operation = rule("Ready", "2") + rule("Is", "result = (3)")
    content = (
        rule("Own", "1 &lt; one")
        + rule("Prose", "be good", language="<language>English</language>")
        + f'<ownedOperation name="f" precondition="Ready" bodyCondition="Is">{operation}</ownedOperation>'
        + '<ownedAttribute name="x" isDerived="true">'
        + '<defaultValue language="OCL2.0" body="4"/></ownedAttribute>'
    )
    outside = rule("Far", "5", 'constrainedElement="A"') + rule("Lost", "6")
    path = write(element("Class", "A", content + rule("Whole", "context A inv: 7")) + outside, "m.uml")
    model = load_model(path)
    assert [(c.kind, c.context, c.name, c.expression.text) for c in model.constraints] == [
        ("inv", "A", "Own", "1 < one"),
        ("pre", "A", "Ready", "2"),
        ("body", "A", None, "(3)"),
        ("derive", "A", None, "4"),
        ("inv", "A", "Far", "5"),
    ]
    assert [each.text for each in model.documents] == ["context A inv: 7"]
    assert "'Lost' is on no class" in model.warnings[0]
    _, line, column = model.constraints[0].expression.locate(4)
    assert path.read_text().split("\n")[line - 1][column - 1 :].startswith("one")


def test_an_older_format_is_refused_by_name(tmp_path):
    path = tmp_path / "mof.xmi"
    path.write_text(
        '<XMI xmi.version="1.2" xmlns:Model="org.omg.xmi.namespace.Model">'
        '<XMI.content><Model:Package name="p"/></XMI.content></XMI>'
    )
    with pytest.raises(InputError, match=r"MOF 1\.x"):
        load_model(path)


def test_uml_1(tmp_path, types):
    path = tmp_path / "old.xmi"
    path.write_text("""<XMI xmi.version="1.2" xmlns:UML="org.omg.xmi.namespace.UML"><XMI.content>
    <UML:Model xmi.id="m" name="old"><UML:Namespace.ownedElement>
      <UML:DataType xmi.id="int" name="int"/>
      <UML:Class xmi.id="a" name="Train"><UML:Classifier.feature>
        <UML:Attribute name="speed"><UML:StructuralFeature.type><UML:DataType xmi.idref="int"/>
        </UML:StructuralFeature.type></UML:Attribute></UML:Classifier.feature></UML:Class>
      <UML:Class xmi.id="b" name="Car"/><UML:Class xmi.id="c" name="Express"/>
      <UML:Generalization child="c" parent="a"/>
      <UML:Association xmi.id="s"><UML:Association.connection>
        <UML:AssociationEnd xmi.id="e1" aggregation="composite" participant="a"/>
        <UML:AssociationEnd xmi.id="e2" name="cars" ordering="ordered" type="b" multiplicity="1..*"/>
      </UML:Association.connection></UML:Association>
    </UML:Namespace.ownedElement></UML:Model></XMI.content></XMI>""")
    model = load_model(path)
    assert types(model, "Express") == {"speed": "Integer", "cars": "OrderedSet(Car)"}
    assert model.properties("Train")["cars"].containment
    assert model.classes["Car"].location.line == 7
