from functools import cache
from pathlib import Path

import pytest

from pathocl_emf.engines.offline import Synthesizer
from pathocl_emf.formats.loading import load_model

MODELS = Path(__file__).parents[2] / "benchmarks" / "data" / "offline" / "models"


@pytest.fixture(scope="session")
def load():
    return cache(lambda name: load_model(next(MODELS.glob(f"{name}.*"))))


@pytest.fixture(scope="session")
def synthesize(load):
    synthesizer = cache(lambda name: Synthesizer(load(name)))
    return lambda name, *arguments, **options: synthesizer(name).synthesize(*arguments, **options)
