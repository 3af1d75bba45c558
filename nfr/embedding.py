"""The frozen encoders behind each setting of the classifier."""

import hashlib
import logging
import sqlite3
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nfr.errors import NfrError, needs_extra

Vectors: TypeAlias = NDArray[np.float32]
Encoder: TypeAlias = Callable[[Sequence[str]], Vectors]
"""Texts in, one all-MiniLM-L6-v2 vector for each out."""

_CACHE_EVERY = 256
_log = logging.getLogger(__name__)


class View(NamedTuple):
    """One way to turn a text into vectors."""

    model: str
    kind: str
    layers: tuple[int, ...]
    dimensions: int
    prompt: str = "{}"


SETTINGS: dict[str, tuple[View, ...]] = {
    # Lower layers keep the wording ("within", "only"), which the top one gives up for the topic.
    "best": (
        View("sentence-transformers/all-mpnet-base-v2", "AutoModel", (4, 8, 12), 768),
        View(
            "google/flan-t5-base",
            "T5EncoderModel",
            (12,),
            768,
            "Requirement: {} Which software quality is this about?",
        ),
    ),
    "fast": (View("sentence-transformers/all-MiniLM-L6-v2", "AutoModel", (6,), 384),),
    "words": (),
}


def has_ml_extra() -> bool:
    return all(find_spec(name) for name in ("torch", "transformers"))


def default_setting(encoder: Encoder | None) -> str:
    """The most accurate setting that can run here."""
    return "best" if has_ml_extra() else "fast" if encoder else "words"


def plain(text: str) -> str:
    """A text without the differences that come from how it was typed or saved."""
    return " ".join(unicodedata.normalize("NFC", text.encode(errors="replace").decode()).split())


class Embedder:
    """Computes a setting's vectors. With a cache folder, each text is encoded once for all runs."""

    def __init__(self, setting: str, encoder: Encoder | None = None, cache: Path | None = None) -> None:
        if setting not in SETTINGS:
            raise NfrError(f"there is no setting {setting!r}; choose from {', '.join(SETTINGS)}")
        self.setting, self._cache = setting, cache
        self._encoder = encoder if setting == "fast" else None
        if SETTINGS[setting] and not self._encoder and not has_ml_extra():
            raise needs_extra("'best'" if setting == "best" else "'fast' without an `encoder`")

    def __call__(self, texts: Sequence[str]) -> Vectors:
        """An array of texts by blocks by dimensions, in which every block has length 1."""
        views = SETTINGS[self.setting]
        if not views or not texts:
            return np.zeros((len(texts), 0, 0), np.float32)
        blocks = np.concatenate([self._view(view, texts) for view in views], axis=1)
        return unit(blocks)

    def _view(self, view: View, texts: Sequence[str]) -> Vectors:
        if self._cache is not None:
            try:
                return self._through_cache(self._cache, view, texts)
            except (OSError, sqlite3.Error) as error:
                _log.warning("%s: the cache of vectors cannot be used (%s)", self._cache, error)
        return self._encode(view, texts)

    def _through_cache(self, folder: Path, view: View, texts: Sequence[str]) -> Vectors:
        keys = {text: hashlib.sha256(repr((*view, text)).encode()).digest() for text in texts}
        folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(folder / "vectors-1.sqlite")) as store:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")

            def stored(text: str) -> bytes:
                found = store.execute("SELECT vector FROM vectors WHERE key = ?", (keys[text],)).fetchone()
                return bytes(found[0]) if found else b""

            missing = sorted((text for text in keys if not stored(text)), key=len)
            for start in range(0, len(missing), _CACHE_EVERY):
                some = missing[start : start + _CACHE_EVERY]
                rows = zip(some, self._encode(view, some), strict=True)
                with store:
                    store.executemany(
                        "REPLACE INTO vectors VALUES (?, ?)", [(keys[t], v.tobytes()) for t, v in rows]
                    )
            vectors = np.frombuffer(b"".join(map(stored, texts)), np.float32)
        return vectors.reshape(len(texts), len(view.layers), view.dimensions)

    def _encode(self, view: View, texts: Sequence[str]) -> Vectors:
        vectors = np.asarray(
            (self._encoder or _load(view))([view.prompt.format(t) for t in texts]), np.float32
        )
        if vectors.size != len(texts) * len(view.layers) * view.dimensions:
            raise NfrError(
                f"the encoder must give the {view.dimensions} numbers of {view.model} for each text"
            )
        return vectors.reshape(len(texts), len(view.layers), view.dimensions)


def unit(vectors: Vectors) -> Vectors:
    """Scaled to length 1 along the last axis."""
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


@cache
def _load(view: View) -> Encoder:
    from nfr.pretrained import LayerMeans

    return LayerMeans(view.model, view.kind, view.layers)
