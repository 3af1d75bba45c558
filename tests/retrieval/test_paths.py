"""The table of all paths and the search, against networkx's enumeration."""

from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.path_speed import all_paths
from pathocl_emf.retrieval.paths import Measure, PathSpace

WORDS = "abcdefghijkl"
words = st.frozensets(st.sampled_from(WORDS), min_size=1, max_size=3)


@st.composite
def graphs(draw):
    nodes = draw(st.lists(words, min_size=1, max_size=6))
    node = st.integers(0, len(nodes) - 1)
    return nodes, draw(st.dictionaries(st.tuples(node, node), words, max_size=16))


def enumerated(nodes, edges, score, k, through):
    graph = nx.DiGraph(list(edges))
    graph.add_nodes_from(range(len(nodes)))
    scored = [
        (path, score(frozenset().union(*(nodes[n] for n in path), *(edges[e] for e in pairwise(path)))))
        for path in all_paths(graph)
        if through is None or through in path
    ]
    return sorted(scored, key=lambda entry: (-entry[1], len(entry[0]), entry[0]))[:k]


@given(
    graphs(), st.frozensets(st.sampled_from(WORDS + "xyz")), st.integers(1, 40), st.sampled_from([None, 0])
)
def test_jaccard_is_the_exact_top(graph, elements, k, through):
    space = PathSpace(*graph)
    measure = Measure(np.array([word in elements for word in space.words], np.int64), len(elements))
    expected = enumerated(*graph, lambda found: len(found & elements) / len(found | elements), k, through)
    assert space.best(measure, k, through) == (expected, True)
    assert space.search(measure, k, through) == (expected, True)


@given(graphs(), st.lists(st.integers(-5, 20), min_size=12, max_size=12), st.integers(1, 40))
def test_the_mean_is_the_exact_top(graph, values, k):
    space, weights = PathSpace(*graph), dict(zip(WORDS, values, strict=True))
    measure = Measure(np.array([weights[word] for word in space.words]))
    expected = enumerated(*graph, lambda found: sum(map(weights.get, found)) / len(found), k, None)
    assert space.best(measure, k) == (expected, True)
    assert space.search(measure, k) == (expected, True)


def test_a_graph_with_billions_of_paths_is_searched_and_says_so():
    nodes = [[f"class{n}"] for n in range(14)]
    space = PathSpace(nodes, {(a, b): [f"role{a}-{b}"] for a in range(14) for b in range(14)})
    liked = {"class3": 5, "class9": 5, "role3-9": 8}
    best = space.best(Measure(np.array([liked.get(word, 0) for word in space.words])), 10)
    assert not best.exact
    assert len(best.paths) == 10
    assert best.paths[0] == ((3, 9), pytest.approx(6))
