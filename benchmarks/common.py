"""What every benchmark needs: the `--data` option, timing, and whole-process measurements."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

PATHOCL = (sys.executable, "-m", "pathocl_emf")


def parser(description: str | None, *, data: bool = True) -> argparse.ArgumentParser:
    """A command line, with the folder of public data sets if the benchmark reads them."""
    made = argparse.ArgumentParser(description=description)
    if data:
        made.add_argument("--data", type=Path, required=True, help="the data sets; see docs/figures.md")
    return made


def best_seconds(job: Callable[[], object], repeats: int = 3) -> float:
    """The shortest wall-clock time of some runs: the one least disturbed by other work."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    exit_code: int


def measure_process(
    command: Sequence[str | Path], *, stdin: Path | None = None, stdout: Path | None = None
) -> Cost:
    """Run a command to its end, and take its time and peak memory. Needs Linux or macOS."""
    with Path(stdin or os.devnull).open("rb") as source, Path(stdout or os.devnull).open("wb") as sink:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=source, stdout=sink, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    # macOS counts peak memory in bytes, Linux in kibibytes.
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes, process.returncode)
