import codecs

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pathocl_emf.errors import InputError
from pathocl_emf.formats.loading import load_model
from pathocl_emf.formats.xml_document import read_xml

TEXT = '<?xml version="1.0" encoding="{}"?>\n<a>\n  <b name="Café €"/>\n</a>\n'


@pytest.mark.parametrize(
    "data",
    [
        TEXT.format("UTF-8").encode(),
        codecs.BOM_UTF8 + TEXT.format("UTF-8").replace("\n", "\r\n").encode(),
        TEXT.format("UTF-8").replace("\n", "\r").encode(),
        TEXT.format("UTF-16").encode("utf-16"),
        TEXT.format("UTF-8").encode("utf-16-be"),
        TEXT.format("UTF-16").encode(),
        TEXT.format("windows-1252").encode("cp1252"),
        TEXT.format("ISO-8859-15").encode("iso8859-15"),
        TEXT.format("UTF-8").encode("cp1252"),
        TEXT.format("ASCII").encode(),
        TEXT.format("no-such-encoding").encode(),
        b"  " + TEXT.format("UTF-8").encode(),
    ],
)
def test_files_read_the_same_however_they_were_saved(data):
    document = read_xml("a.xml", data)
    assert document.root[0].get("name") == "Café €"
    assert document.locate(document.root[0]) == ("a.xml", 3, 3)


def test_tags_in_comments_and_values_do_not_shift_places():
    text = '<!DOCTYPE a [<!-- ]> --><!ENTITY e "x>y">]>'
    text += '<a t="1 > 0"><!-- <c/> --><![CDATA[<d>]]>\n<b n="&e;!"/></a>'
    document = read_xml("a.xml", text.encode())
    assert document.locate(document.root[0])[1:] == (2, 1)
    assert document.attribute_source(document.root[0], "n").text == "x>y!"


def test_control_characters_of_xml_1_1_become_spaces():
    assert read_xml("a.xml", b'<?xml version="1.1"?><a n="x&#x1;y&#9;"/>').root.get("n") == "x y\t"


def test_external_entities_and_dtds_are_never_read(tmp_path):
    (tmp_path / "note.txt").write_text("outside")
    (tmp_path / "a.dtd").write_text('<!ATTLIST a n CDATA "outside">')
    entity = f'<!DOCTYPE a [\n<!ENTITY e SYSTEM "{(tmp_path / "note.txt").as_uri()}">]><a>&e;</a>'
    with pytest.raises(InputError, match=r"a.xml:2:1: entity 'e' is external"):
        read_xml(tmp_path / "a.xml", entity.encode())
    with_dtd = f'<!DOCTYPE a SYSTEM "{(tmp_path / "a.dtd").as_uri()}"><a/>'
    assert read_xml(tmp_path / "a.xml", with_dtd.encode()).root.get("n") is None


NESTED = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "a.xml: is empty"),
        ("model Shop", "a.xml:1:1: is not XML"),
        ("<a>\n<b></a>", "a.xml:2:8: is not well-formed XML: Opening and ending tag mismatch"),
        ("<a>" * 201 + "</a>" * 201, "nested deeper than the limit of 200"),
        ("<a>" * 5000 + "</a>" * 5000, "nested deeper than the limit of 200"),
        (f'<!DOCTYPE a [<!ENTITY e0 "ha">{NESTED}]><a>&e9;</a>', "expands past the limit of 10,000"),
        (f'<!DOCTYPE a [<!ENTITY e "{"x" * 9000}">]><a>{"&e;" * 9000}</a>', "entities expand to more than"),
        ('<!DOCTYPE a [<!ENTITY e "<b/>">]><a>&e;</a>', "entity 'e' holds markup"),
        (f'<a n="{"x" * 11_000_000}"/>', "longer than the limit of 10 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_xml_is_refused_with_its_place_and_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_xml("a.xml", text.encode())


def test_every_character_of_embedded_ocl_knows_its_place(write):
    path = write("""<class name="A"><ocl>
<details key="One" value="1 &lt; one&#xD;&#xA;&#x9;and é two
   and three"/>
<details key="Two"><value>1 &lt; four<![CDATA[ <
 five]]></value></details></ocl></class>""")
    lines = path.read_text(encoding="utf-8").split("\n")
    one, two = (each.expression for each in load_model(path).constraints)
    assert (one.text, two.text) == ("1 < one\n\tand é two    and three", "1 < four <\n five")
    for source, word in [(one, "one"), (one, "two"), (one, "three"), (two, "four"), (two, "five")]:
        _, line, column = source.locate(source.text.index(word))
        assert lines[line - 1][column - 1 :].startswith(word)


def test_embedded_ocl_of_every_kind(load):
    model = load("""<class name="A">
      <eAnnotations source="http://www.eclipse.org/OCL/Collection">
        <details key="nullFree" value="true"/></eAnnotations>
      <ocl><details key="Rule" value="1"/><details key="Rule$message" value="'m'"/>
        <details key="No" value=""/><details key="Rule.Severity" value="Warning"/>
        <details key="Rule" value="inv: 2"/></ocl>
      <eOperations name="f"><ocl><details key="body" value="3"/><details key="pre_Ready" value="4"/>
        <details key="postcondition" value="5"/></ocl></eOperations>
      <eOperations name="sound" eType="ECORE#//EBoolean"><ocl><details key="body" value="6"/></ocl>
        <eParameters name="d" eType="ECORE#//EDiagnosticChain"/><eParameters name="c" eType="ECORE#//EMap"/>
      </eOperations>
      <attr name="x"><eAnnotations source="http://www.eclipse.org/ocl/examples/OCL">
        <details key="derive" value="7"/></eAnnotations></attr>
      <attr name="y"><ocl><details key="initial" value="8"/></ocl></attr>
    </class>""")
    assert [
        (c.kind, c.name, c.member and c.member.name, c.expression.text.strip()) for c in model.constraints
    ] == [
        ("inv", "Rule", None, "1"),
        ("inv", "Rule", None, "2"),
        ("body", None, "f", "3"),
        ("pre", "Ready", "f", "4"),
        ("post", None, "f", "5"),
        ("inv", "sound", None, "6"),
        ("derive", None, "x", "7"),
        ("init", None, "y", "8"),
    ]
    assert model.constraints[0].message.text == "'m'"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.integers(0, 3000), st.integers(0, 40), st.sampled_from(["", '"', "#", "/", " ", "<", "&", "%", "@x.9"])
)
def test_a_damaged_model_loads_or_is_refused_clearly(models, tmp_path, start, length, insertion):
    text = (models / "airport.ecore").read_text(encoding="utf-8")
    path = tmp_path / "damaged.ecore"
    path.write_text(text[:start] + insertion + text[start + length :], encoding="utf-8")
    try:
        model = load_model(path)
    except InputError as error:
        assert error.line is not None
    else:
        assert all(p.target in (None, *model.classes) for c in model.classes.values() for p in c.properties)
