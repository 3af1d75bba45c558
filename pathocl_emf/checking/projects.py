"""The models in a folder, each with the suites that belong to it."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pathocl_emf.errors import InputError
from pathocl_emf.formats.suites import is_use_model, ocl_imports, read_suite
from pathocl_emf.source import decode, read_bytes

XML_MODELS = (".ecore", ".uml", ".xmi")
_MODELS = (*XML_MODELS, ".use")
_CLASS_MODEL = re.compile(r"[<\"]\w+:(?:EPackage|Model|Package|Profile)\b")
_NOT_SOURCES = frozenset({"node_modules", "site-packages", "__pycache__"})


class Project(NamedTuple):
    """Each model with its suites, and the suites whose model was not found."""

    models: dict[Path, list[Path]]
    strays: list[Path]


def find_project(paths: Sequence[Path]) -> Project:
    """Pair up the models and suites among `paths` and in the folders among them."""
    named = [path for path in paths if not path.is_dir()]
    found = [file for path in paths if path.is_dir() for file in _files(path)]
    files = list({file.resolve(): file for file in (*found, *named)}.values())
    if missing := next((file for file in named if not file.exists()), None):
        raise InputError(missing, "no such file or directory")
    models = {file.resolve(): file for file in files if _is_model(file, asked_for=file in named)}
    suites = [f for f in files if f.resolve() not in models and f.suffix.lower() not in XML_MODELS]
    project = Project({file: [] for file in models.values()}, [])
    for suite in suites:
        model = _imported_model(suite) or _neighbour(suite.resolve(), list(models))
        if model is None:
            project.strays.append(suite)
        else:
            project.models.setdefault(models.get(model.resolve(), model), []).append(suite)
    return project


def _files(folder: Path) -> Iterator[Path]:
    for root, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _NOT_SOURCES)
        for name in sorted(names):
            if name[0] != "." and name.lower().endswith((*_MODELS, ".ocl")):
                yield Path(root, name)


def _is_model(file: Path, *, asked_for: bool) -> bool:
    """An `.xmi` file may be an instance, and a `.use` file mere constraints. Loading reports other faults."""
    suffix = file.suffix.lower()
    try:
        if suffix == ".xmi" and not asked_for:
            return bool(_CLASS_MODEL.search(decode(read_bytes(file), file)))
        return is_use_model(read_suite(file)) if suffix == ".use" else suffix in _MODELS
    except InputError:
        return True


def _imported_model(suite: Path) -> Path | None:
    try:
        files = [found.file for found in ocl_imports(read_suite(suite))]
    except InputError:
        return None
    return next((file for file in files if file and file.suffix.lower() in _MODELS), None)


def _neighbour(suite: Path, models: list[Path]) -> Path | None:
    """The model that a suite is named after, else the only one, in the nearest folder that has any."""
    name = suite.name.lower()
    for folder in suite.parents:
        near = [model for model in models if model.parent == folder]
        near = near or [model for model in models if model.is_relative_to(folder)]
        for prefix in ("name", "stem"):
            if called := [model for model in near if name.startswith(f"{getattr(model, prefix).lower()}.")]:
                return called[0]
        if near:
            return near[0] if len(near) == 1 else None
    return None


def model_near(suite: Path, root: Path | None) -> Path | None:
    """The model of a suite that imports none: one beside it, else one elsewhere under `root`."""
    beside = sorted(file for file in suite.parent.glob("[!.]*") if file.suffix.lower() in _MODELS)
    for files in (beside, _files(root) if root else ()):
        if models := [file.resolve() for file in files if _is_model(file, asked_for=False)]:
            return _neighbour(suite.resolve(), models)
    return None
