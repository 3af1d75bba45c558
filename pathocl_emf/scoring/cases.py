"""Reads a data set: sentences about models, with or without reference constraints."""

import json
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pathocl_emf.errors import InputError
from pathocl_emf.formats.tables import cell_text, read_table
from pathocl_emf.source import read_source

# Best first: USE judges a `.use` model as its author wrote it, without an export in between.
MODEL_SUFFIXES = (".use", ".ecore", ".uml", ".xmi")
_NO_REFERENCE = ("", "NA", "N/A")


@dataclass(frozen=True, slots=True)
class Case:
    """`ocl` is the reference, `alternatives` are other right readings, and `classes` those it needs."""

    id: str
    model: str
    english: str
    ocl: str | None = None
    alternatives: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    context: str | None = None


def cases_file(path: Path) -> Path:
    """The file of cases that `path` is or holds."""
    if not path.is_dir():
        return path
    for name in ("cases.jsonl", "specifications.json"):
        if (path / name).is_file():
            return path / name
    raise InputError(path, "holds neither cases.jsonl nor specifications.json")


def read_cases(path: Path) -> list[Case]:
    """The cases of a table, or of a `.json` file in the layout of the PathOCL paper's data set."""
    cases = list(_paper_cases(path) if path.suffix.lower() == ".json" else _table_cases(path))
    if not cases:
        raise InputError(path, "holds no cases")
    return cases


def sample(cases: Sequence[Case], size: int, seed: int) -> list[Case]:
    """Some of the cases, in their order, and the same ones for the same seed."""
    # Of all that `random` offers, only `random()` is promised to stay the same in later Pythons.
    generator = random.Random(seed)
    shuffled = sorted(range(len(cases)), key=lambda _: generator.random())
    return [cases[index] for index in sorted(shuffled[:size])]


def model_files(folder: Path, name: str) -> list[Path]:
    """The files in `folder` that can be the model called `name`, best first."""
    named = folder / name
    if named.suffix.lower() in MODEL_SUFFIXES and named.is_file():
        return [named]
    files = [file for file in named.parent.glob("*") if file.suffix.lower() in MODEL_SUFFIXES]
    exact = [file for file in files if file.stem == named.name]
    found = exact or [file for file in files if _letters(file.stem) == _letters(named.name)]
    return sorted(found, key=lambda file: MODEL_SUFFIXES.index(file.suffix.lower()))


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _table_cases(path: Path) -> Iterator[Case]:
    lines: dict[str, int] = {}
    for position, (line, row) in enumerate(read_table(path).rows, 1):
        cells = {name.strip().lower(): value for name, value in row.items()}
        model, english = cell_text(cells.get("model")), cell_text(cells.get("english") or cells.get("text"))
        if not (model and english):
            raise InputError(path, f"the case has no `{'english' if model else 'model'}`", line)
        name = cell_text(cells.get("id")) or str(position)
        if name in lines:
            raise InputError(path, f"the id '{name}' is already taken on line {lines[name]}", line)
        lines[name] = line
        yield Case(
            name,
            model,
            english,
            _reference(cells.get("ocl")),
            _texts(cells, "alternatives", path, line),
            tuple(
                word
                for text in _texts(cells, "classes", path, line)
                for word in re.findall(r"[^\s,;]+", text)
            ),
            cell_text(cells.get("context")) or None,
        )


def _texts(cells: Mapping[str, object], name: str, path: Path, line: int) -> tuple[str, ...]:
    """A list of texts, which a spreadsheet holds as one text or as a JSON array."""
    value = cells.get(name) or []
    if isinstance(value, str):
        try:
            value = json.loads(value) if value.lstrip().startswith("[") else [value]
        except ValueError:
            value = None
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise InputError(path, f"`{name}` must be a list of texts", line)
    return tuple(value)


def _reference(value: object) -> str | None:
    text = cell_text(value).strip()
    return None if text in _NO_REFERENCE else text


def _paper_cases(path: Path) -> Iterator[Case]:
    try:
        # Objects become tuples of pairs: a sentence that stands twice is two cases.
        models = json.loads(read_source(path).text, object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        raise InputError(path, f"is not valid JSON: {error.msg}", error.lineno, error.colno) from error
    layout = 'must have the form {"Model": {"specifications": {"sentence": "OCL or NA"}}}'
    if not isinstance(models, tuple):
        raise InputError(path, layout)
    for model, entry in models:
        specifications = dict(entry).get("specifications") if isinstance(entry, tuple) else None
        if not isinstance(specifications, tuple):
            raise InputError(path, f"'{model}' {layout}")
        for position, (english, ocl) in enumerate(specifications, 1):
            yield Case(f"{model}-{position}", model, english, _reference(ocl))
