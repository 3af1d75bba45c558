from pathlib import Path

import pytest

from pathocl_emf.analysis.validation.queries import Queries
from pathocl_emf.checking.suites import check_suites, dialect_of
from pathocl_emf.formats.instances import read_instance
from pathocl_emf.formats.loading import load_model
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.evaluation import show


@pytest.fixture(scope="session")
def data():
    return Path(__file__).parent / "data"


@pytest.fixture(scope="session")
def club(data):
    return read_instance(load_model(data / "club.ecore"), data / "club.xmi")


@pytest.fixture(scope="session")
def works(data):
    return read_instance(load_model(data / "works.use"), data / "works.soil")


@pytest.fixture(scope="session")
def ask():
    """The printed value of an expression on a state."""

    def printed(state, text, dialect=None):
        queries = Queries(state, dialect or dialect_of(state.model), check_suites(state.model).definitions)
        value, error = queries.ask(text)
        assert error is None, error.message
        return show(value)

    return printed


@pytest.fixture(scope="session")
def clause():
    """One valid constraint from its text."""

    def checked(model, text, dialect=None):
        found = check_candidate(model, text, dialect or dialect_of(model))
        assert found.valid, found.error.message
        return found.constraints[0]

    return checked
