import subprocess
import sys

import pytest

from pathocl_emf.formats.loading import load_model

BASE = '<class name="Thing"><attr name="id" eType="ECORE#//EInt"/></class>'


def extending(link):
    return f'<class name="Shop" eSuperTypes="{link}#//Thing"/>'


@pytest.mark.parametrize(
    ("where", "link"),
    [
        ("app/model/base.ecore", "base.ecore"),
        ("core/my model/base.ecore", "../../core/my%20model/base.ecore"),
        ("core/model/base.ecore", "platform:/resource/core/model/base.ecore"),
        ("plugins/core/model/base.ecore", "platform:/plugin/core/model/base.ecore"),
        ("app/model/base.ecore", "platform:/plugin/elsewhere/model/base.ecore"),
        ("app/model/base.ecore", "http://example.org/base"),
        ("core/model/base.ecore", "http://example.org/base"),
    ],
)
def test_a_link_is_followed_to_a_file_on_this_machine(write, load, types, where, link):
    write(BASE, where)
    model = load(extending(link), "app/model/shop.ecore")
    assert types(model, "Shop") == {"id": "Integer"}
    assert (model.class_count, model.classes["Thing"].linked, model.warnings) == (1, True, ())


def test_files_may_link_to_each_other(write, load):
    write(
        """<class name="Shop">
        <ref name="own" eType="shop.ecore#//Shop" eOpposite="shop.ecore#//Shop/far"/></class>""",
        "b.ecore",
    )
    model = load(
        '<class name="Shop"><ref name="far" eType="b.ecore#//Shop" eOpposite="b.ecore#//Shop/own"/></class>'
    )
    assert list(model.classes) == ["Shop", "b::Shop"]
    assert (len(model.associations), len(model.files)) == (1, 2)


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("../../org.eclipse.emf.ecore/model/Ecore.ecore#//ELong", "Integer"),
        ("platform:/plugin/org.eclipse.emf.ecore/model/Ecore.ecore#//EBigDecimal", "Real"),
        ("ECORE#//EDate", "Date"),
        ("ECORE#//EByteArray", "EByteArray"),
        ("ECORE#//EJavaObject", "OclAny"),
        ("http://www.eclipse.org/emf/2003/XMLType#//BooleanObject", "Boolean"),
        ("http://www.eclipse.org/emf/2003/XMLType#//AnyURI", "String"),
        ("http://www.eclipse.org/emf/2003/XMLType#//DateTime", "Date"),
        ("http://www.eclipse.org/uml2/5.0.0/Types#//UnlimitedNatural", "UnlimitedNatural"),
    ],
)
def test_eclipses_own_types_need_no_file(load, types, link, expected):
    model = load(f'<class name="A"><attr name="x" eType="ecore:EDataType {link}"/></class>')
    assert (types(model, "A"), model.warnings, list(model.classes)) == ({"x": expected}, (), ["A"])


def test_ecores_metaclasses_come_with_their_members(load, types):
    model = load('<class name="A" eSuperTypes="ECORE#//EClass"/>')
    assert types(model, "A")["name"] == "String"
    assert types(model, "A")["eAllSuperTypes"] == "OrderedSet(EClass)"
    assert (model.class_count, model.warnings) == (1, ())


def test_a_missing_file_gives_stubs_and_one_warning(load, types):
    far = "https://models.invalid/far.ecore"
    model = load(f"""<class name="A" eSuperTypes="{far}#//Base">
        <ref name="r" eType="{far}#//pack/Other" eOpposite="{far}#//pack/Other/back"/>
        <attr name="x" eType="{far}#//Money"/></class>""")
    assert types(model, "A") == {"r": "Other", "x": "Money"}
    assert [each.name for each in model.classes.values() if each.stub] == ["Base", "Other"]
    (warning,) = model.warnings
    assert f"shop.ecore:4:1: the link to '{far}'" in warning


def test_a_damaged_linked_file_is_a_warning(tmp_path, load):
    (tmp_path / "base.ecore").write_text("<broken")
    model = load(extending("base.ecore"))
    assert model.classes["Thing"].stub
    assert "base.ecore:1:" in model.warnings[0]


def test_a_cache_hit_imports_neither_pyecore_nor_lxml(write):
    path = write(BASE)
    load_model(path)
    script = (
        "import sys; from pathocl_emf.formats.loading import load_model;"
        "print(*load_model(sys.argv[1]).classes, 'pyecore' in sys.modules, 'lxml' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, check=True)
    assert done.stdout == "Thing False False\n"


@pytest.mark.parametrize("link", ["base.ecore", "http://example.org/base"])
def test_the_cache_follows_linked_files(write, types, link):
    path = write(extending(link))
    assert load_model(path).classes["Thing"].stub
    base = write(BASE, "base.ecore")
    assert types(load_model(path), "Shop") == {"id": "Integer"}
    write(BASE.replace('"id"', '"no"'), "base.ecore")
    assert types(load_model(path), "Shop") == {"no": "Integer"}
    base.unlink()
    assert load_model(path).classes["Thing"].stub


def test_the_cache_follows_the_file_itself(load):
    assert list(load('<class name="A"/>').classes) == ["A"]
    assert list(load('<class name="B"/>').classes) == ["B"]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda d: d.replace(b"Thing", b"Other")]
)
def test_a_damaged_cache_entry_is_made_again(write, empty_cache, damage):
    path = write(BASE)
    first = load_model(path)
    (entry,) = empty_cache.rglob("*.model")
    entry.write_bytes(damage(entry.read_bytes()))
    assert load_model(path).classes == first.classes


def test_a_cache_that_cannot_be_written_is_no_error(load, empty_cache):
    empty_cache.write_text("a file where the folder should be")
    assert list(load(BASE).classes) == ["Thing"]
