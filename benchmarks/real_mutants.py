"""Compares each rule that people wrote with `true` and with mutants, and lists the pairs not told apart."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from benchmarks.common import parser
from benchmarks.neighbours import neighbours
from benchmarks.real_rules import TRUE, model_called
from pathocl_emf.analysis.equivalence import compare
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.printer import print_constraint
from pathocl_emf.ocl.tree import Constraint, Dialect, operands


def renamed(model: ClassModel, text: str, rng: Random) -> Iterator[str]:
    """A text with another string, another enumeration literal, or a related class."""
    for found in re.finditer(r"'[^']*'|(?<=::|[ (]#)\w+|(?<=Of\()\w+(?=\))", text):
        word = found[0]
        others = [other for enum in model.enums.values() if word in enum.literals for other in enum.literals]
        if word in model.classes:
            others += model.descendants(model.ancestors(word)[:2][-1])
        if others := [other for other in others if other != word] or ["'other'"] * word.startswith("'"):
            yield text[: found.start()] + rng.choice(others) + text[found.end() :]


def mutants(model: ClassModel, rule: Constraint, rng: Random, count: int) -> Iterator[Constraint]:
    yield replace(rule, body=TRUE)
    if len(parts := operands(rule.body, "and")) > 1:
        yield replace(rule, body=rng.choice(parts))
    text = print_constraint(rule, model, rule.dialect)
    for texts in (neighbours(text), list(renamed(model, text, rng))):
        checks = (check_candidate(model, each, rule.dialect) for each in rng.sample(texts, len(texts)))
        valid = (checked.constraints[0] for checked in checks if checked.valid)
        yield from (mutant for _, mutant in zip(range(count), valid, strict=False))


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--timeout", type=float, default=20)
    options.add_argument("--count", type=int, default=2, help="mutants of each of two kinds, for a rule")
    options.add_argument("--seed", type=int, default=0)
    given = options.parse_args()
    people, rng = given.data / "english" / "people", Random(given.seed)
    verdicts: Counter[str] = Counter()
    for case in map(json.loads, (people / "cases.jsonl").read_text("utf-8").splitlines()):
        model = model_called(people / "models", case["model"])
        rule, *rest = check_candidate(model, case["ocl"], Dialect(case["dialect"])).constraints
        for mutant in () if rest else mutants(model, rule, rng, given.count):
            found = compare(model, [rule], [mutant], timeout=given.timeout)
            verdicts[found.verdict] += 1
            if found.verdict != "different":
                texts = (" ".join(print_constraint(c, model, c.dialect).split()) for c in (rule, mutant))
                print(f"{case['id']}: {found.verdict} {found.reason or ''}", *texts, sep="\n  ", flush=True)
    print(dict(verdicts))


if __name__ == "__main__":
    main()
