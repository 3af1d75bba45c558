"""The engine without a key: how often it is right, how often it declines what a model cannot say, how fast.

A case without a reference is one that the model cannot express. A reading is right if the bounded search
finds it equivalent to the reference or to one of its alternatives, once both have the guards that an answer
gets where an optional feature may be unset.
"""

import statistics
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import PATHOCL, measure_process, parser
from benchmarks.keyless.corpus import Sample, constraints_of, file_samples, written_samples
from pathocl_emf.analysis.equivalence import compare
from pathocl_emf.engines.offline import OfflineEngine, Proposal
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.guards import guarded
from pathocl_emf.ocl.printer import print_constraint
from pathocl_emf.ocl.tree import Constraint, Navigation, walk
from pathocl_emf.retrieval.language import load_pipeline

ROOT = Path(__file__).parent.parent
FIRST_RULE = "The maximum number of passengers on any flight may not exceed 1000."


class Result(NamedTuple):
    sample: Sample
    proposal: Proposal
    # The place of the first right reading among five.
    right_at: int | None
    seconds: float
    # What spaCy's whole pipeline takes for the same sentence: the least that parsing it could cost.
    peer_seconds: float


@cache
def warm_engine(model: ClassModel) -> OfflineEngine:
    engine = OfflineEngine(model)
    engine.propose("Load everything before the clock starts, 2 kg of it.")
    return engine


def is_right(sample: Sample, constraints: Sequence[Constraint]) -> bool:
    """A reading with other attributes than the reference's counts as wrong unasked, which saves much time."""
    model = sample.model
    ours = [guarded(constraint, model) for constraint in constraints]
    for reference in sample.references:
        theirs = [guarded(constraint, model) for constraint in constraints_of(model, reference)]
        if _texts(ours, model) == _texts(theirs, model):
            return True
        if (
            theirs
            and _attributes(ours) == _attributes(theirs)
            and compare(model, ours, theirs).verdict == "equivalent"
        ):
            return True
    return False


def _texts(constraints: Sequence[Constraint], model: ClassModel) -> list[str]:
    return [print_constraint(constraint, model, constraint.dialect) for constraint in constraints]


def _attributes(constraints: Sequence[Constraint]) -> set[str]:
    nodes = (node for constraint in constraints for node in walk(constraint.body))
    return {node.property.name for node in nodes if isinstance(node, Navigation) and not node.property.target}


def measure(sample: Sample) -> Result:
    engine = warm_engine(sample.model)
    start = time.process_time()
    proposal = engine.propose(sample.english, sample.context)
    middle = time.process_time()
    load_pipeline()(sample.english)
    times = middle - start, time.process_time() - middle
    places = (place for place, found in enumerate(proposal.candidates) if is_right(sample, found.constraints))
    return Result(sample, proposal, next(places, None), *times)


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.0%})" if whole else "-"


def row(name: str, results: Sequence[Result]) -> str:
    expressible = [result for result in results if result.sample.references]
    beyond = [result for result in results if not result.sample.references]
    answered = [result for result in expressible if result.proposal.confident]
    right = sum(result.right_at == 0 for result in answered)
    seconds = sorted(result.seconds for result in results)
    median = statistics.median(seconds)
    cells = (
        name,
        share(right, len(expressible)),
        share(right, len(answered)),
        share(sum(result.right_at == 0 for result in expressible), len(expressible)),
        share(sum(result.right_at is not None for result in expressible), len(expressible)),
        share(sum(not result.proposal.confident for result in beyond), len(beyond)),
        f"{median * 1000:.0f} / {seconds[len(seconds) * 95 // 100] * 1000:.0f} / {seconds[-1] * 1000:.0f}",
        f"{median / statistics.median(result.peer_seconds for result in results):.0f}x",
    )
    return f"| {' | '.join(cells)} |"


def main() -> None:
    options = parser(__doc__, data=False)
    options.add_argument(
        "cases", nargs="*", type=Path, help="files of cases; default: the models kept for measuring"
    )
    options.add_argument("--models", type=Path, help="their models; default: `models` beside each file")
    options.add_argument("--errors", action="store_true", help="list the wrong answers")
    arguments = options.parse_args()
    sets = {str(file): file_samples(file, arguments.models) for file in arguments.cases}
    print(
        "| cases | answer right | of the answers | first right | among five | declined | CPU ms: "
        "median / 95% / max | vs spaCy |"
    )
    print("|---|---|---|---|---|---|---|---|")
    for name, samples in (sets or {"keyless, test": written_samples("test")}).items():
        results = [measure(sample) for sample in samples]
        print(row(name, results), flush=True)
        for sample, proposal, right_at, *_ in results if arguments.errors else ():
            if proposal.answer and right_at != 0:
                print(
                    f"  {sample.english}\n    {proposal.answer.ocl}\n    wanted: "
                    f"{' or '.join(sample.references)}"
                )
    cost = measure_process(
        [*PATHOCL, "generate", ROOT / "models" / "airport.ecore", FIRST_RULE, "--engine", "offline"]
    )
    print(
        f"\nA first command: {cost.seconds:.1f} s ({cost.cpu_seconds:.1f} s of CPU), {cost.megabytes:.0f} MB"
    )


if __name__ == "__main__":
    main()
