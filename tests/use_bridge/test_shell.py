"""The bridge against the real USE."""

import json

import pytest

from use_bridge import Category, UseModelError, UseShell, find_use

SHOP = "// a comment that USE's shell does not know\nmodel Shop class Item attributes n : Integer end"
GOOD = "context Item inv: n > 0"


@pytest.fixture
def use(use_home):
    with UseShell(find_use(use_home)) as shell:
        yield shell


def test_candidates_do_not_affect_each_other(use):
    expected = {
        "context Item inv: true /* open": Category.PARSING_ERROR,
        GOOD: None,
        "context Item inv: let x = 1 in nothing": Category.UNDEFINED_OPERATION,
        "context Item inv: x = 1": Category.UNDEFINED_OPERATION,
        "context Item inv: n < 3000000000": Category.OTHER,
        "context Item inv: " + "(" * 20_000 + "true" + ")" * 20_000: Category.OTHER,
        "context Item inv: 'enum' <> 'end' -- end": None,
        "context Item inv: E::a = E::a enum E {a}": Category.PARSING_ERROR,
        "context New inv: true class New end": Category.PARSING_ERROR,
        "context Item inv: true associationClass A between": Category.PARSING_ERROR,
        "context Item": Category.OTHER,
        "": Category.OTHER,
    }
    verdicts = use.check(SHOP, expected)
    assert [verdict.category for verdict in verdicts] == list(expected.values())

    (wide,) = use.check(SHOP, ["context Item\ninv: '😀' = nothing"])
    assert (wide.line, wide.column) == (2, 12)

    with pytest.raises(UseModelError, match="Undefined class") as refusal:
        use.check("model Bad\nclass A < B end", [GOOD])
    assert (refusal.value.line, refusal.value.column) == (2, 11)
    with pytest.raises(UseModelError, match="must begin with"):
        use.check("quit", [GOOD])
    assert not use.check("model Other class Thing end", [GOOD])[0].valid


def test_recorded_verdicts_are_reproduced(use, shared):
    folder = shared / "use-oracle"
    rows = map(json.loads, (folder / "verdicts.jsonl").read_text("utf-8").splitlines())
    rows = [
        row
        for row in rows
        if row["model"] == "university"
        and row.get("clauses") != 0
        and not row.get("extension")
        and " end" not in row["constraint"]
    ][::4]
    model = (folder / "models/university.use").read_text("utf-8")
    verdicts = use.check(model, [row["constraint"] for row in rows])
    assert [verdict.category for verdict in verdicts] == [row["category"] for row in rows]
