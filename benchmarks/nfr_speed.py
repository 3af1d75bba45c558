"""Requirements a second of `pathocl nfr classify`, start-up included, beside sentence-transformers.

The peer only encodes the same sentences with the same MiniLM; it needs the `ml` extra.
"""

import sys
from importlib.util import find_spec

from benchmarks.common import PATHOCL, measure_process, parser
from pathocl_emf.formats.tables import read_sentences

PEER = """
import csv, sys
from sentence_transformers import SentenceTransformer
texts = [row["text"] for row in csv.DictReader(open(sys.argv[1], encoding="utf-8"))]
SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu").encode(texts)
"""


def main() -> None:
    command = parser(__doc__)
    command.add_argument("--best", action="store_true", help="also time the setting `best`")
    options = command.parse_args()
    file = options.data / "nfr" / "promise_exp_969.csv"
    rows = len(read_sentences(file))
    jobs = {"sentence-transformers": [sys.executable, "-c", PEER, file]} if find_spec("torch") else {}
    for setting in ("fast", "words", *(["best"] if options.best else [])):
        jobs[setting] = [*PATHOCL, "nfr", "classify", file, "--model", setting, "--format", "jsonl"]
    costs = {name: measure_process(job) for name, job in jobs.items()}
    peer = costs.get("sentence-transformers")
    for name, cost in costs.items():
        if cost.exit_code:
            sys.exit(f"{name} failed with exit code {cost.exit_code}")
        ratio = f", {peer.seconds / cost.seconds:.1f} times the peer's speed" if peer else ""
        print(
            f"{name}: {rows / cost.seconds:.0f} a second ({rows / cost.cpu_seconds:.0f} a CPU second), "
            f"{cost.megabytes:.0f} MB{ratio}"
        )


if __name__ == "__main__":
    main()
