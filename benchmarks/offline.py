"""The offline engine: how often it is right, how often it declines what a model cannot say, and how fast.

A case without a reference is one that the model cannot express. An answer is correct if the bounded search
finds it equivalent to the reference or to one of its alternatives.
"""

import statistics
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import PATHOCL, measure_process, parser
from pathocl_emf.analysis.equivalence import compare
from pathocl_emf.engines.offline import Synthesizer
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.tree import Dialect
from pathocl_emf.retrieval.language import load_pipeline
from pathocl_emf.scoring.cases import Case, read_cases
from pathocl_emf.scoring.dataset import load_dataset

ROOT = Path(__file__).parent.parent
OWN_CASES = ROOT / "benchmarks" / "data" / "offline"
FIRST_RULE = "The maximum number of passengers on any flight may not exceed 1000."


class Result(NamedTuple):
    case: Case
    answer: str | None
    valid: bool
    correct: bool
    seconds: float
    # What spaCy's whole pipeline takes for the same sentence: the least that parsing it could cost.
    peer_seconds: float


def is_correct(model: ClassModel, answer: str, case: Case) -> bool:
    ours = check_candidate(model, answer, Dialect.USE).constraints
    for reference in filter(None, (case.ocl, *case.alternatives)):
        checks = (check_candidate(model, reference, dialect) for dialect in Dialect)
        theirs = next((checked.constraints for checked in checks if checked.valid), ())
        if ours and theirs and compare(model, ours, theirs).verdict == "equivalent":
            return True
    return False


def run(cases: Sequence[Case], models: Path) -> list[Result]:
    dataset = load_dataset(cases, models)
    for note in dataset.notes:
        print(note)
    results = []
    for name, model in dataset.models.items():
        synthesizer = Synthesizer(model)
        synthesizer.synthesize("Load the encoder before the clock starts.")
        for case in dataset.cases_of(name):
            start = time.process_time()
            readings = synthesizer.synthesize(case.english, case.context).readings
            middle = time.process_time()
            load_pipeline()(case.english)
            times = middle - start, time.process_time() - middle
            answer = readings[0].ocl if readings else None
            valid = answer is not None and all(check_candidate(model, answer, d).valid for d in Dialect)
            results.append(
                Result(case, answer, valid, bool(answer and is_correct(model, answer, case)), *times)
            )
    return results


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.0%})" if whole else "-"


def row(name: str, results: Sequence[Result]) -> str:
    expressible = [result for result in results if result.case.ocl]
    beyond = [result for result in results if not result.case.ocl]
    answered = [result for result in results if result.answer]
    correct = sum(result.correct for result in results)
    seconds = sorted(result.seconds for result in results)
    median = statistics.median(seconds)
    cells = (
        name,
        share(correct, len(expressible)),
        share(correct, len(answered)),
        share(sum(result.valid for result in answered), len(answered)),
        share(sum(not result.answer for result in beyond), len(beyond)),
        f"{median * 1000:.0f} / {seconds[len(seconds) * 95 // 100] * 1000:.0f} / {seconds[-1] * 1000:.0f}",
        f"{median / statistics.median(result.peer_seconds for result in results):.0f}x",
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    options = parser(__doc__, data=False)
    options.add_argument("cases", nargs="*", type=Path, help="files of cases; default: the untuned round")
    options.add_argument("--data", type=Path, help="the data sets, to measure nl2ocl too")
    options.add_argument("--models", type=Path, help="their models; default: `models` beside each file")
    options.add_argument("--errors", action="store_true", help="list the cases that went wrong")
    arguments = options.parse_args()
    files = arguments.cases or [OWN_CASES / "untuned.jsonl"]
    files += [arguments.data / "nl2ocl" / "cases.jsonl"] if arguments.data else []
    print("| cases | correct | answers correct | valid | declined | CPU ms: median / 95% / max | vs spaCy |")
    print("|---|---|---|---|---|---|---|")
    for file in files:
        results = run(read_cases(file), arguments.models or file.parent / "models")
        print(row(f"{file.parent.name}/{file.stem}", results))
        for result in results if arguments.errors else ():
            if not result.correct and (result.case.ocl or result.answer):
                print(f"  {result.case.id}: {result.case.english}\n    {result.answer or 'declined'}")
    cost = measure_process(
        [*PATHOCL, "generate", ROOT / "models" / "airport.ecore", FIRST_RULE, "--engine", "offline"]
    )
    print(
        f"\nA first command: {cost.seconds:.1f} s ({cost.cpu_seconds:.1f} s of CPU), {cost.megabytes:.0f} MB"
    )


if __name__ == "__main__":
    main()
