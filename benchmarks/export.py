"""Export every model of the corpus with its constraints and suites, and have the real USE compile it."""

import csv
import re
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.common import parser
from pathocl_emf.checking.checkers import open_use
from pathocl_emf.checking.exporting import export_with_suites
from pathocl_emf.errors import InputError
from pathocl_emf.formats.loading import load_model


def models_with_suites(corpus: Path) -> dict[Path, list[Path]]:
    found: dict[Path, list[Path]] = defaultdict(list)
    with (corpus / "manifest.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["kind"] == "ocl":
                found[corpus / row["goes_with"]].append(corpus / row["path"])
            elif row["kind"] != "instance":
                found.setdefault(corpus / row["path"], [])
    return found


def main() -> None:
    corpus = parser(__doc__).parse_args().data / "ecore-corpus"
    counts: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    with open_use() as use:
        for path, suites in models_with_suites(corpus).items():
            try:
                text, warnings = export_with_suites(load_model(path), suites)
            except InputError as error:
                counts["models that do not load"] += 1
                print(error)
                continue
            verdict = use.compile(text)
            counts["exports that USE compiles" if verdict.valid else "exports that USE refuses"] += 1
            if not verdict.valid:
                line = text.split("\n")[verdict.line - 1] if verdict.line else ""
                print(f"{path.relative_to(corpus)}: {verdict.message}\n  {line}")
            counts["invariants and conditions written"] += len(re.findall(r"(?m)^  (?:inv|pre|post)\b", text))
            counts["left out as invalid"] += sum("because it is invalid" in warning for warning in warnings)
            reasons.update(w.partition("express this: ")[2] for w in warnings if "express this: " in w)
    counts["left out because USE cannot express them"] = reasons.total()
    for what, count in (*counts.items(), *reasons.most_common(12)):
        print(f"{count:6}  {what}")


if __name__ == "__main__":
    main()
