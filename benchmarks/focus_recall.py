"""How often a strategy's prompts hold every class that a sentence's constraint needs.

The weights of `focus` were learned on nl2ocl and the tuning part; only the final part is unseen.
"""

from collections import defaultdict
from functools import cache
from statistics import mean

from benchmarks.common import parser
from benchmarks.focus_cases import own_cases, public_cases
from pathocl_emf.generation.prompts import build_prompt
from pathocl_emf.retrieval.retriever import Retriever, Strategy


def main() -> None:
    options = parser(__doc__)
    options.add_argument(
        "--parts", nargs="+", choices=["nl2ocl", "tuning", "final"], default=["nl2ocl", "final"]
    )
    options.add_argument("--strategies", nargs="+", type=Strategy, default=list(Strategy))
    options.add_argument("--by-model", action="store_true", help="a row for each model")
    arguments = options.parse_args()
    groups = defaultdict(list)
    for part in arguments.parts:
        for case in public_cases(arguments.data) if part == "nl2ocl" else own_cases(arguments.data, part):
            groups[f"{part}, {case.id.rpartition('-')[0]}" if arguments.by_model else case.group].append(case)

    retriever = cache(Retriever)
    print("| sentences | cases | needed | strategy | first prompt | one of 3 | classes | characters |")
    print("|---|--:|--:|---|--:|--:|--:|--:|")
    for group, cases in groups.items():
        for strategy in arguments.strategies:
            rows = []
            for case in cases:
                paths = retriever(case.model).rank(case.english, strategy, 3).paths
                held = [case.classes <= set(path.classes) for path in paths]
                chars = build_prompt(case.model, case.english, paths[0].classes, strategy).chars
                rows.append((len(case.classes), held[0], any(held), len(set(paths[0].classes)), chars))
            needed, first, three, shown, length = map(mean, zip(*rows, strict=True))
            print(
                f"| {group} | {len(cases)} | {needed:.1f} | {strategy} | {first:.1%} | {three:.1%} "
                f"| {shown:.2f} | {length:,.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
