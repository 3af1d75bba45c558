"""Load time beside plain pyecore, each in a fresh process; with --corpus, every model's class count."""

import csv
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.common import parser
from pathocl_emf.errors import InputError
from pathocl_emf.formats.loading import load_model

MODELS = ("cim/iec61970cim17v16_iec61968cim13v10.ecore", "bimserver/models.ecore")
# Imports are inside the measured time on both sides.
_TIMED = """
import sys, time
wall, cpu = time.perf_counter(), time.process_time()
{}
print(time.perf_counter() - wall, time.process_time() - cpu)
"""
_PYECORE = "from pyecore.resources import ResourceSet; kept = ResourceSet().get_resource(sys.argv[1])"
_PATHOCL = "from pathocl_emf.formats.loading import load_model; kept = load_model(sys.argv[1])"


def seconds(job: str, model: Path, cache: str) -> tuple[float, float]:
    """Wall-clock and CPU time."""
    command = [sys.executable, "-c", _TIMED.format(job), str(model)]
    environment = {**os.environ, "PATHOCL_CACHE_DIR": cache}
    wall, cpu = subprocess.run(command, env=environment, check=True, capture_output=True).stdout.split()
    return float(wall), float(cpu)


def speed(corpus: Path, repeats: int) -> None:
    print("| classes | clock | pyecore | first load | ratio | cached | times faster |\n" + "|---" * 7 + "|")
    for name in MODELS:
        runs = []
        for _ in range(repeats):
            with tempfile.TemporaryDirectory() as cache:
                runs.append([seconds(job, corpus / name, cache) for job in (_PYECORE, _PATHOCL, _PATHOCL)])
        for position, clock in enumerate(("wall", "CPU")):
            plain, first, cached = (min(run[job][position] for run in runs) for job in range(3))
            print(
                f"| {int(manifest(corpus)[name]['classes']):,} | {clock} | {plain:.2f} s | {first:.2f} s "
                f"| {first / plain:.2f} | {cached:.2f} s | {plain / cached:.0f} |"
            )


def manifest(corpus: Path) -> dict[str, dict[str, str]]:
    """The rows of the corpus's class models, by path."""
    with (corpus / "manifest.csv").open(encoding="utf-8") as file:
        return {row["path"]: row for row in csv.DictReader(file) if row["kind"] not in ("ocl", "instance")}


def counts(corpus: Path) -> None:
    rows, right = manifest(corpus), Counter[str]()
    for name, row in rows.items():
        try:
            model = load_model(corpus / name)
        except InputError as error:
            print(error)
            continue
        expressions = sum(1 + (each.message is not None) for each in model.constraints if not each.linked)
        for what, found in (("classes", model.class_count), ("ocl_expressions", expressions)):
            right[what] += found == int(row[what])
            if found != int(row[what]):
                print(f"{name}: {found} {what}, where the manifest has {row[what]}")
    for what, count in right.items():
        print(f"{what}: as in the manifest for {count} of {len(rows)} models")


def main() -> None:
    command_line = parser(__doc__)
    command_line.add_argument("--repeats", type=int, default=2)
    command_line.add_argument("--corpus", action="store_true", help="compare counts and take no times")
    options = command_line.parse_args()
    if options.corpus:
        counts(options.data / "ecore-corpus")
    else:
        speed(options.data / "ecore-corpus", options.repeats)


if __name__ == "__main__":
    main()
