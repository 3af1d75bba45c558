from pathlib import Path

import pytest

from pathocl_emf.engines.offline import OfflineEngine
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.tree import Dialect


def cases(name):
    blocks = (Path(__file__).parent / name).read_text(encoding="utf-8").strip().split("\n\n")
    rows = [(*block.split("\n")[0].split(": ", 1), block.split("\n")[1]) for block in blocks]
    return pytest.mark.parametrize(("model", "sentence", "expected"), rows, ids=[row[1] for row in rows])


@cases("readings.txt")
def test_best_reading(synthesize, load, model, sentence, expected):
    best = synthesize(model, sentence).readings[0]
    assert best.ocl == expected
    assert all(check_candidate(load(model), best.ocl, dialect).valid for dialect in Dialect)


@cases("answers.txt")
def test_the_engine_answers_what_the_grammar_does_not_read(load, model, sentence, expected):
    assert OfflineEngine(load(model)).propose(sentence).answer.ocl == expected
