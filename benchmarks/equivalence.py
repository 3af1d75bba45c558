"""How `compare` judges the near misses and the rewordings of the English-to-OCL data set."""

import statistics
import time
from collections import Counter
from functools import cache

from benchmarks.common import parser
from pathocl_emf.analysis.equivalence import compare, triviality
from pathocl_emf.formats.loading import load_model
from pathocl_emf.formats.tables.jsonl import read_jsonl
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.tree import Dialect

EXPECTED = {"wrong": "different", "equivalent": "equivalent"}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--models", choices=["ecore", "use"], default="ecore", help="which form to load")
    options.add_argument("--dialect", type=Dialect, default=Dialect.USE)
    given = options.parse_args()
    folder = given.data / "nl2ocl"
    load = cache(lambda name: load_model(folder / "models" / f"{name}.{given.models}"))
    verdicts: dict[str, Counter[str]] = {variant: Counter() for variant in EXPECTED}
    seconds: dict[str, list[float]] = {"compare": [], "triviality": []}
    for _, case in read_jsonl(folder / "cases.jsonl"):
        model = load(case["model"])
        reference = check_candidate(model, case["ocl"], given.dialect)
        for variant, expected in EXPECTED.items():
            other = check_candidate(model, case[variant], given.dialect)
            if not (reference.valid and other.valid):
                verdicts[variant]["not in this dialect"] += 1
                continue
            start = time.perf_counter()
            found = compare(model, reference.constraints, other.constraints)
            seconds["compare"].append(time.perf_counter() - start)
            verdicts[variant][found.verdict] += 1
            if found.verdict != expected:
                print(f"{case['id']} {variant}: {found.verdict} {found.reason or ''}")
        if reference.valid:
            start = time.perf_counter()
            triviality(model, reference.constraints)
            seconds["triviality"].append(time.perf_counter() - start)
    for variant, counts in verdicts.items():
        print(f"{variant}: " + ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))
    for job, times in seconds.items():
        slow = statistics.quantiles(times, n=20)[-1]
        print(f"{job}: median {statistics.median(times):.3f} s, 95% {slow:.3f} s, longest {max(times):.2f} s")


if __name__ == "__main__":
    main()
