import json
import subprocess
import sys


def test_many_candidates_keep_their_order_ids_and_places(models, tmp_path):
    """In a process of its own, which has no other thread and so may fork."""
    rows = [{"id": n, "ocl": f"context Flight inv: {'x' * (n % 3 == 0)}duration > {n}"} for n in range(2600)]
    (suite := tmp_path / "many.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    command = [
        sys.executable,
        "-m",
        "pathocl_emf",
        "check",
        models / "airport.ecore",
        suite,
        "--format",
        "jsonl",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    verdicts = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, done.stderr) == (1, "")
    assert [(v["id"], v["ocl"], v["line"]) for v in verdicts] == [
        (n, row["ocl"], None if n % 3 else n + 1) for n, row in enumerate(rows)
    ]
