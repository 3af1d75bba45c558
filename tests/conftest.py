import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from pathocl_emf.cli.main import run
from tests.endpoint import Endpoint

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.stdout.split("\n") if line]


@pytest.fixture(autouse=True)
def no_endpoint(monkeypatch):
    """No test may reach the endpoint that the developer has set up."""
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def endpoint(monkeypatch, tmp_path, no_endpoint):
    """A local server as the endpoint, with an empty cache of replies."""
    server = Endpoint()
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setattr("pathocl_emf.engines.cache.cache_dir", tmp_path.joinpath)
    yield server
    server.stop()


@pytest.fixture
def pathocl(capsys):
    """Run a command line in this process."""

    def call(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return call


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    folder = tmp_path / "cache"
    monkeypatch.setenv("PATHOCL_CACHE_DIR", str(folder))
    return folder


@pytest.fixture(scope="session")
def models():
    """The project's own example models."""
    return ROOT / "models"


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets: PATHOCL_DATA, or `shared` beside the checkout."""
    folder = Path(os.environ.get("PATHOCL_DATA", ROOT.parent / "shared"))
    if not (folder / "ecore-corpus").is_dir():
        pytest.skip("needs the public data sets; set PATHOCL_DATA")
    return folder


@pytest.fixture(scope="session")
def use_home():
    home = os.environ.get("USE_HOME")
    if not home or not Path(home).is_dir():
        pytest.skip("needs USE; set USE_HOME")
    return Path(home)
