import pytest

from pathocl_emf.ocl.scope import completions, meaning


def offered(model, text, dialect="use", **options):
    found = completions(model, text.replace("¦", ""), text.index("¦"), dialect, **options)
    return {completion.label: completion for completion in found}


@pytest.mark.parametrize(
    ("text", "present", "absent"),
    [
        ("context Ship inv: self.¦", "tonnage name crew carries oclIsKindOf", "age size oclIsNew"),
        ("context Ship inv: self.ton¦ > 0", "tonnage", "age"),
        ("context Ship inv: crew->¦", "size forAll selectByKind", "age first"),
        ("context Ship inv: drafts->¦", "sum first", "symmetricDifference"),
        ("context Ship inv: crew.¦", "age", "size"),
        ("context Ship inv: berth->¦", "isEmpty", "forAll"),
        ("context Ship inv: crew->forAll(s | s.¦", "age", "tonnage"),
        ("context Ship inv: crew->forAll(s | if s.age > 3 then ¦", "s self tonnage", "age"),
        ("context Ship inv: crew->forAll(¦) inv: true", "age self", "tonnage"),
        ("context Ship inv: let b = berth in b.port.¦\ncontext Port inv: 1 +", "depth", "length"),
        ("context Ship inv: let b = berth.¦", "length", "depth"),
        ("context Ship inv: nonsense and self.¦\ninv: true", "tonnage", ""),
        ("context Ship inv: 1 +\ninv: log.¦", "day note", ""),
        ("context Ship inv: cargo = Cargo::¦", "bulk liquid", "cadet"),
        ("context Ship inv: cargo = #¦", "bulk cadet", "self"),
        ("context Ship inv: Sailor.¦", "allInstances", "age"),
        ("context Ship inv: self.oclIsKindOf(¦", "Tanker", "self"),
        ("context Ship inv: let x : ¦", "Integer Sailor Set", "self"),
        ("context Ship inv Named: ¦", "self tonnage", "Integer"),
        ("context Ship inv: afloat ¦", "and implies inv", "self"),
        ("context Ship::load(tons : Integer) : Boolean post: ¦", "tons result self", ""),
        ("context ¦", "Ship Port", "Cargo"),
        ("context Ship::¦", "load", "tonnage"),
        ("context Ship ¦", "inv", "and"),
        ("¦", "context", "self"),
    ],
)
def test_completions(harbour, text, present, absent):
    found = offered(harbour, text)
    assert set(present.split()) <= set(found)
    assert not set(absent.split()) & set(found)


@pytest.mark.parametrize("text", ["context Ship inv: name = 'a.¦", "context Ship inv: true -- self.¦"])
def test_nothing_is_offered_in_strings_and_comments(harbour, text):
    assert offered(harbour, text) == {}


def test_eclipse_offers_outer_sources_later_definitions_and_escapes(garden):
    text = "context Garden inv Full('x'): pots->forAll(¦\ndef: size : Integer = beds.area->sum()"
    found = offered(garden, text, "eclipse")
    assert {"bed", "beds", "size", "_'in'"} <= set(found)
    assert found["beds"].detail == "OrderedSet(Bed)"


def test_an_embedded_expression_has_the_context_of_its_annotation(garden):
    assert "area" in offered(garden, "beds->first().¦", "eclipse", embedded=garden.constraints[0])


@pytest.mark.parametrize(
    ("text", "word", "type_", "declared"),
    [
        ("context Ship inv: self.ton¦nage > 0", "tonnage", "Integer", "tonnage"),
        ("context Ship inv: crew.a¦ge->sum() > 0", "age", "Bag(Integer)", "age"),
        ("context Ship inv: crew.age->s¦um() > 0", "sum", "Integer", None),
        ("context Ship inv: crew->forAll(sa¦ilor | true)", "sailor", "Sailor", None),
        ("context Ship inv: crew->forAll(s | s.a¦ge > and", "age", "Integer", "age"),
        ("context Ship inv: self.car¦ries(#bulk)", "carries", "Boolean", "carries"),
        ("context Ship inv: self.oclIsKindOf(Tan¦ker)", "Tanker", "Tanker", "Tanker"),
        ("context Sh¦ip inv: true", "Ship", "Ship", "Ship"),
        ("context Ship::lo¦ad(tons : Integer) : Boolean pre: true", "load", "Boolean", "load"),
    ],
)
def test_meaning(harbour, text, word, type_, declared):
    plain = text.replace("¦", "")
    found = meaning(harbour, plain, text.index("¦"), "use")
    assert (plain[slice(*found.span)], str(found.type)) == (word, type_)
    assert (found.declaration and found.declaration.name) == declared


def test_an_unknown_name_has_no_meaning(harbour):
    assert meaning(harbour, "context Ship inv: self.nothing", 25, "use") is None


def test_every_offset_of_a_suite_can_be_asked(harbour):
    text = "context Ship inv A: crew->forAll(s : Sailor | let n = s.name in n <> 'x') -- c\npre: ("
    for offset in range(len(text) + 1):
        for dialect in ("use", "eclipse"):
            assert all(completion.label for completion in completions(harbour, text, offset, dialect))
            found = meaning(harbour, text, offset, dialect)
            assert found is None or found.span.start <= offset <= found.span.end
