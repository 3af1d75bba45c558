from pathlib import Path

import pytest

from pathocl_emf.formats.loading import load_model

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def harbour():
    return load_model(HERE.parent.parent / "benchmarks" / "data" / "ocl" / "harbour.use")


@pytest.fixture(scope="session")
def garden():
    return load_model(HERE / "garden.ecore")


@pytest.fixture(scope="session")
def royal(models):
    return load_model(models / "royal_and_loyal.ecore")
