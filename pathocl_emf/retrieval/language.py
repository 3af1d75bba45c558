"""spaCy's English pipeline `en_core_web_sm`, which is not on PyPI: found, or fetched once into the cache."""

from __future__ import annotations

import importlib
import importlib.util
import logging
import shutil
import sys
import tempfile
import threading
import time
from functools import cache
from pathlib import Path
from typing import Any

from pathocl_emf.errors import PathOCLError
from pathocl_emf.storage import cache_dir

PIPELINE = "en_core_web_sm"
# A pipeline works with one minor version of spaCy, the one that pyproject.toml asks for.
VERSION = "3.8.0"
_FOLDER = f"{PIPELINE}-{VERSION}"
_CONNECT_SECONDS = 5
_STALL_SECONDS = 30
_CONDA_SECONDS = 300
_ABANDONED_SECONDS = 3600

_log = logging.getLogger(__name__)
_loading = threading.Lock()


def load_pipeline() -> Any:
    """The `spacy.Language` with tagger, lemmatizer and parser, shared by the whole process."""
    with _loading:
        return _load()


def pipeline_location() -> Path | None:
    """Where the pipeline is, if it needs no download. This does not import spaCy."""
    installed = importlib.util.find_spec(PIPELINE)
    if installed and installed.origin and (found := _data_folder(Path(installed.origin).parent)):
        return found
    cached = cache_dir("spacy", _FOLDER)
    return cached if (cached / "config.cfg").is_file() else None


def fetch_pipeline() -> Path:
    """Download the pipeline into the cache. The folder appears whole or not at all."""
    target = cache_dir("spacy", _FOLDER)
    _log.warning("downloading spaCy's %s (13 MB, only once)", PIPELINE)
    failures = []
    for origin, download in (("spaCy's releases", _from_spacy), ("conda-forge", _from_conda_forge)):
        with _workspace(target.parent) as workspace:
            try:
                download(Path(workspace))
                _publish(Path(workspace), target)
            except Exception as error:  # Each client has exception types of its own.
                failures.append(f"{origin}: {_first_line(error)}")
            else:
                return target
    raise PathOCLError(
        f"spaCy's English pipeline {PIPELINE} is missing and could not be downloaded "
        f"({'; '.join(failures)}). Run this once with a network, or install its wheel from "
        f"https://spacy.io/models/en, or copy the folder {target} from a machine that has it."
    )


@cache
def _load() -> Any:
    spacy = _import_spacy()
    folder = pipeline_location() or fetch_pipeline()
    try:
        return spacy.load(folder, exclude=["ner", "senter"])
    except Exception as error:  # A damaged file fails in whichever library reads it.
        raise PathOCLError(
            f"{folder}: spaCy cannot load this pipeline ({_first_line(error)}); "
            "remove it, and it is downloaded again"
        ) from error


def _import_spacy() -> Any:
    """Import spaCy without the seconds that its library thinc spends on importing torch, if installed.

    thinc looks for torch once, and this pipeline does not use it. A program that wants torch-based
    pipelines too imports either library first, and is then left alone.
    """
    if "torch" not in sys.modules and "thinc" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]  # Python's way to make an import fail.
        try:
            importlib.import_module("thinc.compat")
        finally:
            del sys.modules["torch"]
    return importlib.import_module("spacy")


def _workspace(parent: Path) -> tempfile.TemporaryDirectory[str]:
    """A private folder beside the target, after clearing those that killed downloads left."""
    try:
        parent.mkdir(parents=True, exist_ok=True)
        for old in parent.glob("download-*"):
            if old.exists() and time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                shutil.rmtree(old, ignore_errors=True)
        return tempfile.TemporaryDirectory(prefix="download-", dir=parent, ignore_cleanup_errors=True)
    except OSError as error:
        raise PathOCLError(
            f"{parent}: {PIPELINE} cannot be stored here ({error.strerror}); "
            "set PATHOCL_CACHE_DIR to a folder that can be written"
        ) from error


def _publish(workspace: Path, target: Path) -> None:
    unpacked = _data_folder(workspace)
    if unpacked is None:
        raise FileNotFoundError(f"the package holds no {_FOLDER}")
    if target.is_dir() and not (target / "config.cfg").is_file():
        shutil.rmtree(target, ignore_errors=True)
    try:
        unpacked.rename(target)
    except OSError:
        # Another process may have finished the same download first.
        if not (target / "config.cfg").is_file():
            raise


def _data_folder(root: Path) -> Path | None:
    series = VERSION.rpartition(".")[0]
    return next((config.parent for config in root.glob(f"**/{PIPELINE}-{series}.*/config.cfg")), None)


def _from_spacy(workspace: Path) -> None:
    """Unpack the wheel that `spacy download` would install; that needs pip, and has no timeout."""
    import zipfile

    requests = importlib.import_module("requests")  # spaCy's own HTTP client.
    url = f"{_import_spacy().about.__download_url__}/{_FOLDER}/{_FOLDER}-py3-none-any.whl"
    response = requests.get(url, timeout=(_CONNECT_SECONDS, _STALL_SECONDS))
    response.raise_for_status()
    wheel = workspace / "pipeline.whl"
    wheel.write_bytes(response.content)
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(workspace)


def _from_conda_forge(workspace: Path) -> None:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    async def download() -> None:
        gateway = Gateway(cache_dir=workspace / "index")
        wanted = f"spacy-model-{PIPELINE} =={VERSION}"
        found = await gateway.query(["conda-forge"], ["noarch"], [wanted], recursive=False)
        record = next((record for records in found for record in records), None)
        if record is None:
            raise LookupError(f"the channel has no {wanted}")
        await download_and_extract(Client(), record.url, workspace / "package", record.sha256)

    def run() -> None:
        asyncio.run(asyncio.wait_for(download(), _CONDA_SECONDS))

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        run()
    else:
        # A notebook or the language server already runs a loop in this thread.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(run).result()


def _first_line(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:120]
