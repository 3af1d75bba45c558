"""`compare` on pairs that it was not developed on: mutants of the reference constraints.

Two kinds of pair are made. A reference against a mutant of itself may have either verdict, so the
`equivalent` ones are listed for reading. A mutant against its own double negation must be equivalent.
Thresholds on counts are also scaled far beyond the bound.
"""

import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from functools import cache

from benchmarks.common import parser
from pathocl_emf.analysis.equivalence import compare
from pathocl_emf.formats.loading import load_model
from pathocl_emf.formats.tables.jsonl import read_jsonl
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.tree import Dialect

SWAPS = [
    (" <= ", " < "),
    (" >= ", " > "),
    (" <> ", " = "),
    (" and ", " or "),
    (" implies ", " and "),
    (" + ", " - "),
    ("forAll", "exists"),
    ("select", "reject"),
    ("includes(", "excludes("),
    ("isEmpty", "notEmpty"),
    ("@pre", ""),
    ("->asSet()", "->asBag()"),
]
COUNT_LIMIT = re.compile(r"((?:size\(\)|count\(\w+\)) [<>=]+ )(\d{1,2})\b")


def mutants(body: str) -> Iterator[str]:
    for pair in SWAPS:
        for old, new in (pair, pair[::-1]):
            for found in re.finditer(re.escape(old), body) if old else ():
                yield body[: found.start()] + new + body[found.end() :]


def pairs(text: str, rng: random.Random) -> Iterator[tuple[str, str, str]]:
    head, body = re.split(r"(?<=inv:|pre:|ost:)", text, maxsplit=1)
    if changed := list(mutants(body)):
        mutant = rng.choice(changed)
        yield "mutant", text, head + mutant
        yield "double negation", head + mutant, f"{head} not (not ({mutant}))"
    if COUNT_LIMIT.search(body):
        low, high = (COUNT_LIMIT.sub(rf"\g<1>\g<2>0{digit}", body, count=1) for digit in "78")
        yield "large threshold", head + low, head + high


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--seed", type=int, default=0)
    given = options.parse_args()
    folder, rng = given.data / "nl2ocl", random.Random(given.seed)
    load = cache(lambda name: load_model(folder / "models" / f"{name}.ecore"))
    verdicts: dict[str, Counter[str]] = {}
    start = time.perf_counter()
    for _, case in read_jsonl(folder / "cases.jsonl"):
        model = load(case["model"])
        for kind, *texts in pairs(case[rng.choice(["ocl", "equivalent"])], rng):
            a, b = (check_candidate(model, text, Dialect.USE) for text in texts)
            if a.valid and b.valid:
                found = compare(model, a.constraints, b.constraints)
                verdicts.setdefault(kind, Counter())[found.verdict] += 1
                if found.verdict != ("equivalent" if kind == "double negation" else "different"):
                    print(f"{case['id']}, {kind}: {found.verdict} {found.reason or ''}", *texts, sep="\n  ")
    for kind, counts in verdicts.items():
        print(f"{kind}: " + ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))
    print(f"{time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main()
