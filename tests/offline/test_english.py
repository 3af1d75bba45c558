import pytest

from pathocl_emf.engines.offline.english.chart import Grammar, Item
from pathocl_emf.engines.offline.english.tokens import tokenize


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("10,000", [10000]),
        ("twenty-five", [25]),
        ("two hundred and fifty", [250]),
        ("two thousand five hundred", [2500]),
        ("a dozen", [12]),
        ("1.5 million", [1500000]),
        ("$0.99", [0.99]),
        ("from -5 to 1-3", [-5, 1, 3]),
        ("between twenty and thirty", [20, 30]),
    ],
)
def test_numbers(text, numbers):
    assert [token.number for token in tokenize(text) if token.kind == "number"] == numbers


def test_quotes_and_apostrophes():
    tokens = tokenize("A club’s name can’t be “Players' Union”.")
    assert [token.word for token in tokens[:-1]] == ["a", "club", "'s", "name", "can", "not", "be"]
    assert (tokens[-1].kind, tokens[-1].text) == ("text", "Players' Union")


def test_chart_ranks_ambiguous_phrases_and_keeps_to_its_ceiling():
    grammar = Grammar()
    grammar.add("SUM: N")
    grammar.add("SUM: SUM minus N", lambda left, right: left - right)
    grammar.add("SUM: N minus SUM", lambda left, right: left - right, 0.5)
    leaves = [
        [Item("N" if isinstance(v, int) else v, n, 0, v)]
        for n, v in enumerate([9, "minus", 3, "minus", 1], 1)
    ]

    def whole(ceiling):
        return [(item.value, item.cost) for item in grammar.parse(leaves, "SUM", 4, ceiling) if item.end == 5]

    assert whole(1) == [(5, 0), (7, 0.5)]
    assert whole(0.2) == [(5, 0)]
    assert grammar.parse(leaves, "SUM", 4, 1, most=5) == []
