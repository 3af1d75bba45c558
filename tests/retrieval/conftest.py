from pathlib import Path

import pytest

from pathocl_emf.formats.loading import load_model
from pathocl_emf.retrieval.retriever import Retriever

FOCUS_MODELS = Path(__file__).parents[2] / "benchmarks" / "data" / "focus" / "models"


@pytest.fixture(scope="session")
def airport(models):
    return Retriever(load_model(models / "airport.ecore"))


@pytest.fixture(scope="session")
def example():
    """A retriever for one of the models that the benchmark of `focus` is tuned on."""
    return lambda name: Retriever(load_model(FOCUS_MODELS / f"{name}.ecore"))


@pytest.fixture
def use_model(tmp_path):
    def load(text):
        path = tmp_path / "model.use"
        path.write_text(f"model Made\n{text}\n", encoding="utf-8")
        return load_model(path)

    return load
