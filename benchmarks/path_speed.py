"""Time for the top 10 prompts of a sentence, beside networkx's enumeration of all simple paths.

Each model is measured in a process of its own, so that its peak memory is its own too.
"""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import TypeVar

import networkx as nx

from benchmarks.common import best_seconds, measure_process, parser
from benchmarks.focus_cases import own_cases, public_cases
from pathocl_emf.formats.loading import load_model
from pathocl_emf.retrieval.graph import class_graph
from pathocl_emf.retrieval.paper import PathRanker, extract_elements
from pathocl_emf.retrieval.paths import SEARCH_BUDGET
from pathocl_emf.retrieval.retriever import Retriever, Strategy

# Each model, and how the ids of its sentences start.
MODELS = {
    "Royal & Loyal": ("ecore-corpus/ocl-repository/RoyalAndLoyal/RoyalAndLoyal.ecore", "royal_and_loyal-"),
    "UML.ecore": ("ecore-corpus/eclipse-uml2/org.eclipse.uml2.uml/model/UML.ecore", "uml-"),
    "CIM": ("ecore-corpus/cim/iec61970cim17v16_iec61968cim13v10.ecore", "cim-"),
}
SENTENCES = 12
ENUMERATION_SECONDS = 3

Node = TypeVar("Node")


def all_paths(graph: "nx.DiGraph[Node]") -> Iterator[tuple[Node, ...]]:
    """The paper's brute force: single classes, simple paths, and cycles from each of their classes."""
    for start in graph:
        yield (start,)
        for path in nx.all_simple_paths(graph, start, set(graph) - {start}):
            yield tuple(path)
    for cycle in nx.simple_cycles(graph):
        for turn in range(len(cycle)):
            yield (*cycle[turn:], *cycle[: turn + 1])


def measure(path: Path, sentences: list[str]) -> None:
    model = load_model(path)
    count, start = 0, time.perf_counter()
    ended = True
    for count, _ in enumerate(all_paths(class_graph(model)), 1):  # noqa: B007
        if time.perf_counter() - start > ENUMERATION_SECONDS:
            ended = False
            break
    peer = time.perf_counter() - start
    print(
        f"  networkx  {peer * 1000:6.0f} ms only to list {count:,} paths{'' if ended else ', then stopped'}"
    )

    retriever = Retriever(model)
    extract_elements("Load spaCy.")
    for strategy in (Strategy.JACCARD, Strategy.COSINE, Strategy.FOCUS):
        first = best_seconds(partial(retriever.rank, sentences[0], strategy, 10), 1)
        start = time.process_time()
        times = [best_seconds(partial(retriever.rank, text, strategy, 10), 2) for text in sentences]
        busy = (time.process_time() - start) / len(sentences) / 2
        print(
            f"  {strategy:9} {median(times) * 1000:6.1f} ms median, {max(times) * 1000:.1f} at most, "
            f"{busy * 1000:.1f} of processor time; "
            f"{'' if ended else 'over '}{peer / median(times):.0f}x networkx; first sentence {first:.1f} s"
        )


def compare_budgets(path: Path, sentences: list[str]) -> None:
    """How much the search misses: beside the exact top where there is one, else beside a longer search."""
    ranker = PathRanker(class_graph(load_model(path)))
    for strategy in (Strategy.JACCARD, Strategy.COSINE):
        proven, same, ratios = 0, 0, []
        for text in sentences:
            weights = ranker.measure(extract_elements(text), strategy)
            usual = ranker.space.best(weights, 10)
            longer = usual if usual.exact else ranker.space.search(weights, 10, budget=10 * SEARCH_BUDGET)
            proven += usual.exact
            same += usual.paths[0][1] == longer.paths[0][1]
            ratios.append(usual.paths[0][1] / longer.paths[0][1] if longer.paths[0][1] else 1)
        print(
            f"  {strategy:9} of {len(sentences)} sentences, {proven} are proven exact; ten times the budget "
            f"finds no better first path for {same}; its score is {mean(ratios):.1%} of that one's"
        )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--budgets", action="store_true", help="also compare with a ten times longer search")
    options.add_argument("--only", nargs=2, help="measure one MODEL on a JSON list of SENTENCES")
    arguments = options.parse_args()
    if arguments.only:
        measure(arguments.data / arguments.only[0], json.loads(arguments.only[1]))
        return
    cases = public_cases(arguments.data) + own_cases(arguments.data, "tuning")
    for name, (file, prefix) in MODELS.items():
        sentences = [case.english for case in cases if case.id.startswith(prefix)][:SENTENCES]
        command = [sys.executable, "-m", "benchmarks.path_speed", "--data", arguments.data]
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, "output")
            cost = measure_process([*command, "--only", file, json.dumps(sentences)], stdout=output)
            if cost.exit_code:
                raise SystemExit(f"measuring {name} failed")
            print(f"{name}: peak memory {cost.megabytes:.0f} MB\n{output.read_text()}", end="", flush=True)
        if arguments.budgets:
            compare_budgets(arguments.data / file, sentences)


if __name__ == "__main__":
    main()
