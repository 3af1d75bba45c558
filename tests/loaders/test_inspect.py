from lxml import html

SHOP = """
<class name="Shop" abstract="true">
  <ocl><details key="Open" value="tills->notEmpty()"/></ocl>
  <ref name="tills" eType="#//Till" upperBound="-1" containment="true" eOpposite="#//Till/shop"/>
</class>
<class name="Till" eSuperTypes="far.ecore#//Device">
  <ref name="shop" eType="#//Shop" lowerBound="1" eOpposite="#//Shop/tills"/>
  <eOperations name="open"/>
</class>
<enum name="Coin"><eLiterals name="cent"/></enum>
"""


def test_one_model_is_listed_in_full(pathocl, write):
    path = write(SHOP)
    outcome = pathocl("inspect", path)
    assert outcome.stdout == (
        f"{path}: 2 classes, 1 enumeration, 1 association, 1 constraint, 1 stub\n\n"
        "abstract class Shop\n  tills : OrderedSet(Till) [0..*]  contains, opposite shop\n"
        "  inv Open: tills->notEmpty()\n\n"
        "class Till < Device\n  shop : Shop [1]  opposite tills\n  open()\n\nenum Coin {cent}\n"
    )
    assert (outcome.code, outcome.stderr.count("warning:")) == (0, 1)


def test_a_bad_file_gets_its_row_and_hides_no_other(pathocl, write, tmp_path):
    use = tmp_path / "m.use"
    use.write_text("model M class A constraints inv: true end constraints context A inv: true inv: false")
    outcome = pathocl("inspect", tmp_path / "none.ecore", write(SHOP), use, "--format", "jsonl")
    missing, ecore, textual = outcome.rows
    assert (outcome.code, set(missing), "none.ecore" in outcome.stderr) == (2, {"path", "error"}, True)
    assert (ecore["classes"], ecore["constraints"], len(ecore["warnings"])) == (2, 1, 1)
    assert (textual["path"], textual["classes"], textual["constraints"]) == (str(use), 1, 3)


def test_diagrams_as_text(pathocl, write):
    path = write(SHOP)
    plain = pathocl("inspect", path, "--format", "plantuml").stdout
    assert plain.startswith("@startuml")
    assert "tills" in plain
    assert pathocl("inspect", path, "--format", "plantuml", "--class", "Till").stdout != plain
    assert "classDiagram" in pathocl("inspect", path, "--format", "mermaid").stdout


def test_of_a_large_model_the_chosen_class_is_drawn_with_its_neighbours(pathocl, write):
    chain = "".join(
        f'<class name="C{n}x"><ref name="to" eType="#//C{(n + 1) % 40}x"/></class>' for n in range(40)
    )
    drawn = pathocl("inspect", write(chain), "--format", "mermaid", "--class", "C5x").stdout
    assert [name in drawn for name in ("C3x", "C4x", "C5x", "C6x", "C9x")] == [False, True, True, True, False]


def test_an_unknown_class_gets_a_suggestion(pathocl, write):
    outcome = pathocl("inspect", write(SHOP), "--class", "Til")
    assert (outcome.code, "has no class 'Til'; did you mean 'Till'?" in outcome.stderr) == (2, True)


def test_the_report_keeps_names_as_text(pathocl, write, tmp_path):
    report = tmp_path / "report.html"
    pathocl("inspect", write(SHOP + '<class name="&lt;script>"/>'), "--report", report)
    page = html.fromstring(report.read_bytes())
    assert (len(page.xpath("//svg")), page.xpath("//script")) == (1, [])
    assert "class <script>" in page.text_content()
