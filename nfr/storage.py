"""A classifier on disk: a JSON manifest, plain arrays and a model card. Nothing is pickled."""

import json
import re
import tempfile
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nfr.embedding import SETTINGS
from nfr.errors import NfrError
from nfr.features import Features
from nfr.head import Head

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent / "data" / "models"
CARD = "MODEL_CARD.md"
_MANIFEST = "classifier.json"


class Stored(NamedTuple):
    setting: str
    heads: Mapping[str, Head]
    """Under "all", and under "five" if there is one for the study's classes."""


def write_model(folder: Path, model: Stored) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, head in model.heads.items():
        np.savez_compressed(
            folder / f"{name}.npz",
            mean=head.features.mean,
            spread=head.features.spread,
            terms=np.frombuffer("\n".join(head.features.terms).encode(), np.uint8),
            rarity=head.features.rarity,
            dense_weights=head.dense_weights,
            term_weights=head.term_weights.astype(np.float16),
            bias=head.bias,
        )
    manifest = {
        "format_version": FORMAT_VERSION,
        "setting": model.setting,
        "labels": {name: head.labels for name, head in model.heads.items()},
    }
    (folder / _MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")


def add_version(folder: Path, model: Stored, card: str) -> Path:
    """Write `folder/v1`, or the next number. Earlier versions are never touched."""
    target = folder / f"v{max(_versions(folder), default=0) + 1}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=folder) as scratch:
            draft = Path(scratch, target.name)
            write_model(draft, model)
            (draft / CARD).write_text(card, encoding="utf-8", errors="replace")
            draft.rename(target)
    except OSError as error:
        raise NfrError(f"{folder}: cannot be written: {error.strerror}") from error
    return target


def find_model(folder: Path) -> Path:
    """The folder itself if it holds a classifier, else its newest version."""
    if (folder / _MANIFEST).is_file():
        return folder
    if versions := _versions(folder):
        return folder / f"v{max(versions)}"
    raise NfrError(f"{folder}: is not {', '.join(SETTINGS)} or the folder of a trained classifier")


def read_model(folder: Path) -> Stored:
    try:
        manifest = json.loads((folder / _MANIFEST).read_text(encoding="utf-8-sig"))
        if (version := manifest["format_version"]) > FORMAT_VERSION:
            raise NfrError(f"{folder}: has format version {version}, which needs a newer PathOCL")
        setting, labels = manifest["setting"], manifest["labels"]
        size = sum(len(view.layers) * view.dimensions for view in SETTINGS[setting])
        names = ("all", "five") if "five" in labels else ("all",)
        return Stored(setting, {n: _read_head(folder / f"{n}.npz", tuple(labels[n]), size) for n in names})
    except NfrError:
        raise
    except (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile, zlib.error) as error:
        raise NfrError(f"{folder}: the classifier is damaged ({type(error).__name__}: {error})") from error


def _read_head(path: Path, labels: tuple[str, ...], size: int) -> Head:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        terms = tuple(arrays["terms"].tobytes().decode().splitlines())
        features = Features(arrays["mean"], arrays["spread"], terms, arrays["rarity"])
        term_weights = arrays["term_weights"].astype(np.float32)
        head = Head(labels, features, arrays["dense_weights"], term_weights, arrays["bias"])
    if (head.dense_weights.shape, term_weights.shape) != ((size, len(labels)), (len(terms), len(labels))):
        raise ValueError(f"{path.name} does not fit {_MANIFEST}")
    return head


def _versions(folder: Path) -> list[int]:
    return [int(path.name[1:]) for path in folder.glob("v*") if re.fullmatch(r"v[1-9][0-9]*", path.name)]
