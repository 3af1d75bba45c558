"""How long `pathocl score` takes for the validity of 1,680 recorded candidates, embedded and through USE."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import PATHOCL, measure_process, parser
from pathocl_emf.formats.tables.jsonl import read_jsonl

CASES = 168


def candidates(reference: str, wrong: str) -> Iterator[str]:
    """Ten distinct candidates, about half of them invalid."""
    for text in (reference, wrong):
        yield text
        yield f"{text} and true"
        yield f"{text} and self.noSuchProperty > 0"
        yield f"{text} and"
        yield f"{text} or 1 < 0"


def main() -> None:
    cases = parser(__doc__).parse_args().data / "nl2ocl" / "cases.jsonl"
    rows = [
        {"id": case["id"], "ocl": text}
        for _, case in list(read_jsonl(cases))[:CASES]
        for text in candidates(str(case["ocl"]), str(case["wrong"]))
    ]
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        recorded, figures = Path(folder, "candidates.jsonl"), Path(folder, "scores.json")
        recorded.write_text("".join(json.dumps(row) + "\n" for row in rows))
        for checker in ("embedded", "use"):
            options = ["--validity-only", "--checker", checker, "--format", "json"]
            cost = measure_process(
                [*PATHOCL, "score", cases, "--candidates", recorded, *options], stdout=figures
            )
            if cost.exit_code:
                raise SystemExit(f"--checker {checker} could not run; `pathocl doctor` says why")
            errors = json.loads(figures.read_text())["methods"][0]["errors"]
            seconds[checker] = cost.seconds
            invalid = sum(entry["count"] for entry in errors.values())
            print(f"{checker}: {len(rows)} candidates, {invalid} invalid, {cost.seconds:.1f} s")
    print(f"USE takes {seconds['use'] / seconds['embedded']:.1f} times as long")


if __name__ == "__main__":
    main()
