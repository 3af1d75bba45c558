"""Whether each reading reads back to the constraint that it was made from, and how fast it is completed.

Two constraints are the same if they print alike, or else if the bounded search finds them equivalent.
"""

import statistics
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.common import parser
from benchmarks.random_constraints import RandomConstraints
from pathocl_emf.analysis.equivalence import compare
from pathocl_emf.formats.loading import load_model
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.printer import Printer, print_context
from pathocl_emf.ocl.reading import read_back
from pathocl_emf.ocl.reading.exact import continuations, read_exactly
from pathocl_emf.ocl.tree import Constraint, Dialect, Iteration, walk
from pathocl_emf.scoring.cases import read_cases
from pathocl_emf.scoring.dataset import load_dataset

OWN_CASES = Path(__file__).parent / "data" / "offline"
PUBLIC_CASES = ("nl2ocl", "english/loose", "english/people")
OUTCOMES = ("same", "undecided", "ambiguous", "not read", "different")


def references(file: Path) -> Iterator[tuple[ClassModel, tuple[Constraint, ...]]]:
    dataset = load_dataset(read_cases(file), file.parent / "models")
    for name, model in dataset.models.items():
        own = Dialect(model.traits.dialect)
        for case in dataset.cases_of(name):
            checks = (check_candidate(model, case.ocl or "", dialect) for dialect in (own, own.other))
            if constraints := next((checked.constraints for checked in checks if checked.valid), ()):
                yield model, constraints


def random_invariants(count: int) -> Iterator[tuple[ClassModel, tuple[Constraint, ...]]]:
    model = load_model(Path(__file__).parent.parent / "models" / "hospital.ecore")
    source = RandomConstraints(model, seed=1)
    for number in range(count):
        yield model, check_candidate(model, source.invariant(1 + number % 2), Dialect.ECLIPSE).constraints


def printed(model: ClassModel, constraints: Sequence[Constraint]) -> list[str]:
    """The clauses' texts, with the iterators' variables numbered."""
    texts = []
    for found in constraints:
        printer = Printer(model, found.dialect, found.body)
        loops = (node for node in walk(found.body) if isinstance(node, Iteration))
        names = dict.fromkeys(v.name for loop in loops for v in loop.variables if not v.implicit)
        printer.renamed = {name: f"v{number}" for number, name in enumerate(names)}
        texts.append(f"{print_context(found, model, found.dialect)} {found.kind}: {printer.text(found.body)}")
    return texts


def outcome(model: ClassModel, original: Sequence[Constraint], english: str) -> tuple[str, str]:
    readings = read_exactly(model, english)
    ocl = "\n".join(reading.ocl for reading in readings)
    if len(readings) != 1:
        return "ambiguous" if readings else "not read", ocl
    found = readings[0].constraints
    if printed(model, found) == printed(model, original):
        return "same", ocl
    verdict = compare(model, found, original, timeout=2).verdict
    return {"equivalent": "same", "unknown": "undecided"}.get(verdict, "different"), ocl


def milliseconds(seconds: list[float]) -> str:
    ordered = sorted(seconds)
    return f"{statistics.median(ordered) * 1000:.0f} / {ordered[len(ordered) * 95 // 100] * 1000:.0f}"


def main() -> None:
    options = parser(__doc__, data=False)
    options.add_argument("cases", nargs="*", type=Path, help="files of cases; default: those that ship")
    options.add_argument("--data", type=Path, help="the data sets, to measure their references too")
    options.add_argument("--random", type=int, help="measure this many random invariants instead")
    options.add_argument("--errors", action="store_true", help="list the readings that did not come back")
    arguments = options.parse_args()
    files = arguments.cases or sorted(OWN_CASES.glob("*.jsonl"))
    files += [arguments.data / name / "cases.jsonl" for name in PUBLIC_CASES] if arguments.data else []
    print(f"| cases | readings | {' | '.join(OUTCOMES)} | completion, CPU ms: median / 95% |")
    print("|---" * (len(OUTCOMES) + 3) + "|")
    sets = {str(file): references(file) for file in files}
    for title, cases in (
        {"random": random_invariants(arguments.random)} if arguments.random else sets
    ).items():
        counts, seconds = Counter[str](), []
        for model, constraints in cases:
            english = " ".join(read_back(found, model) for found in constraints)
            result, ocl = outcome(model, constraints, english)
            counts[result] += 1
            start = time.process_time()
            continuations(model, english[: len(english) * 2 // 3])
            seconds.append(time.process_time() - start)
            if arguments.errors and result != "same":
                print(f"{result}: {printed(model, constraints)}\n  {english}\n  {ocl}")
        cells = [title, counts.total(), *(counts[name] for name in OUTCOMES)]
        print(f"| {' | '.join(map(str, cells))} | {milliseconds(seconds)} |", flush=True)


if __name__ == "__main__":
    main()
