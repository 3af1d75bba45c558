"""How long `analyze` takes on the Palladio Component Model with its own constraints, and what it finds."""

import time
from collections import Counter

from benchmarks.common import parser
from pathocl_emf.analysis.suite import analyze
from pathocl_emf.checking.suites import check_suites
from pathocl_emf.formats.loading import load_model

PALLADIO = "ecore-corpus/palladio/org.palladiosimulator.pcm/model/pcm.ecore"


def main() -> None:
    suites = check_suites(load_model(parser(__doc__).parse_args().data / PALLADIO))
    start, start_cpu = time.perf_counter(), time.process_time()
    findings = analyze(suites.model, [*suites.definitions, *suites.constraints])
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - start_cpu
    for finding in findings:
        names = [constraint.name or constraint.context for constraint in finding.constraints]
        print(f"{finding.kind}: {', '.join([*names, *finding.classes])} {finding.reason or ''}")
    print(f"{len(suites.model.declared_classes)} classes, {len(suites.constraints)} constraints")
    print(", ".join(f"{count} {kind}" for kind, count in Counter(f.kind for f in findings).most_common()))
    print(f"{seconds:.0f} s, {cpu_seconds:.0f} s of processor time")


if __name__ == "__main__":
    main()
