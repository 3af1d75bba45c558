"""Rebuild the weights of the engine without a key from `benchmarks/data/keyless`. It needs the `ml` extra."""

import json
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.common import parser
from benchmarks.keyless.calibrating import fitted_weights, trials
from benchmarks.keyless.corpus import calibration_samples, written_files
from benchmarks.keyless.course import of_file, prepared
from benchmarks.keyless.fitting import fit, vocabulary_of
from benchmarks.keyless.lessons import BatchingEncoder
from pathocl_emf.engines.offline.ranking.decoding import NETWORK_FILE, load_network
from pathocl_emf.engines.offline.ranking.judging import JUDGE_FILE

_PASSES = 20
_MEMBERS = 2
_THRESHOLDS = {"threshold": 0.65, "threshold_in_context": 0.55}


def train_network(work: Path, encoder: BatchingEncoder) -> None:
    """Each member is trained in a process of its own. They are forked, and so share the lessons' memory."""
    course = prepared(work, encoder)
    checks = [x for path in written_files("test")[::2] for x in of_file(path, work, encoder).written]
    # The checkpoints know words by their places, which must stay if rules are added before it goes on.
    if not (listed := work / "vocabulary.json").exists():
        listed.write_text(json.dumps(vocabulary_of(course.written)), encoding="utf-8")
    vocabulary = json.loads(listed.read_text(encoding="utf-8"))
    train = partial(fit, course, vocabulary, _PASSES, checks, work)
    processes = [get_context("fork").Process(target=train, args=(member,)) for member in range(_MEMBERS)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    # A member that is finished is only read from its checkpoint.
    arrays = {
        f"{member}/{name}": w for member in range(_MEMBERS) for name, w in train(member).arrays().items()
    }
    np.savez(NETWORK_FILE, vocabulary=np.array(vocabulary), **arrays)  # type: ignore[arg-type]


def main() -> None:
    options = parser(__doc__, data=False)
    wanted = options.add_mutually_exclusive_group(required=True)
    wanted.add_argument(
        "--work", type=Path, help="a folder for 8 GB of lessons and the checkpoints; give it again to resume"
    )
    wanted.add_argument(
        "--judge-only", action="store_true", help="keep the network; enough if the grammar changed"
    )
    arguments = options.parse_args()
    encoder = BatchingEncoder()
    if arguments.work:
        train_network(arguments.work, encoder)
    weights = fitted_weights(trials(calibration_samples(), load_network(), encoder))
    JUDGE_FILE.write_text(json.dumps({**_THRESHOLDS, "weights": weights}, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
