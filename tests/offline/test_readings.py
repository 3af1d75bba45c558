from pathlib import Path

import pytest

from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.tree import Dialect

BLOCKS = (Path(__file__).parent / "readings.txt").read_text(encoding="utf-8").strip().split("\n\n")
READINGS = [(*block.split("\n")[0].split(": ", 1), block.split("\n")[1]) for block in BLOCKS]


@pytest.mark.parametrize(("model", "sentence", "expected"), READINGS, ids=[row[1] for row in READINGS])
def test_best_reading(synthesize, load, model, sentence, expected):
    best = synthesize(model, sentence).readings[0]
    assert best.ocl == expected
    assert all(check_candidate(load(model), best.ocl, dialect).valid for dialect in Dialect)
