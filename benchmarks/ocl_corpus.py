"""Dialect `eclipse` on every suite and embedded expression of the corpus, the generated ring aside.

Prints each error with its cause, the share of false errors, and the share of valid expressions that are
refused once a property or an operation in them is misspelt. `data/ocl/corpus_errors.csv` has the
model-labelled count of each file's true errors; any error beyond that count is false.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from benchmarks.common import parser
from benchmarks.ocl_agreement import share
from pathocl_emf.formats.loading import load_model
from pathocl_emf.formats.suites import read_suite
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl import tree
from pathocl_emf.ocl.checker import Checked, check_candidate, check_document, check_embedded
from pathocl_emf.ocl.names import Names
from pathocl_emf.ocl.translation import Inexpressible, translate
from pathocl_emf.ocl.tree import Constraint, Dialect
from pathocl_emf.ocl.typer.documents import check_annotation
from pathocl_emf.source import Source

LABELS = Path(__file__).parent / "data" / "ocl" / "corpus_errors.csv"


def suites(corpus: Path) -> Iterator[tuple[str, ClassModel, list[Checked]]]:
    with (corpus / "manifest.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if int(row["ocl_expressions"] or 0)]
    for row in rows:
        if "Scalability-example" in row["path"]:
            continue
        model = load_model(corpus / (row["goes_with"] if row["kind"] == "ocl" else row["path"]))
        if row["kind"] != "ocl":
            yield row["path"], model, check_embedded(model, Dialect.ECLIPSE)
        else:
            yield row["path"], model, check_document(model, read_suite(corpus / row["path"]), Dialect.ECLIPSE)


def _name_ends(row: Checked) -> list[int]:
    """Where the name of each written property and operation ends."""
    ends = set()
    for node in tree.walk(row.constraints[0].body):
        if isinstance(
            node, tree.Navigation | tree.OperationCall | tree.Call | tree.Iteration | tree.TypeOperation
        ):
            called = node.operation if isinstance(node, tree.OperationCall) else node
            name = called.property.name if isinstance(called, tree.Navigation) else called.name
            found = re.compile(rf"\b{re.escape(name)}\b").search(
                row.source.text, node.source.span.end, node.span.end
            )
            if found and name.isalpha() and name not in ("and", "or", "xor", "not", "implies"):
                ends.add(found.end())
    return sorted(ends)


def is_refused_misspelt(model: ClassModel, row: Checked, at: int, definitions: list[Constraint]) -> bool:
    text = row.source.text
    if row.embedded:
        misspelt = replace(row.embedded, expression=Source(f"{text[:at]}x{text[at:]}"))
        return not check_annotation(Names.of(model, Dialect.ECLIPSE), misspelt).valid
    from_end = row.span.end - at
    clause = f"{row.text[: len(row.text) - from_end]}x{text[at : row.span.end]}"
    return not check_candidate(model, clause, Dialect.ECLIPSE, definitions=definitions).valid


def is_expressible(model: ClassModel, constraint: Constraint) -> bool:
    try:
        translate(constraint, model, Dialect.USE)
    except Inexpressible:
        return False
    return True


def main() -> None:
    corpus = parser(__doc__).parse_args().data / "ecore-corpus"
    with LABELS.open(encoding="utf-8") as file:
        labels = {row["path"]: row for row in csv.DictReader(file)}
    counts: Counter[str] = Counter()
    random = Random(1)
    for path, model, rows in suites(corpus):
        errors = [(row, error) for row in rows if (error := row.error)]
        label = labels.get(path, {"true_errors": "0", "cause": "not labelled"})
        counts.update(
            all=len(rows), errors=len(errors), false=max(len(errors) - int(label["true_errors"]), 0)
        )
        if errors:
            print(f"{path}: {len(errors)} of {len(rows)}: {label['cause']}")
        for row, error in errors:
            line = row.source.locate(error.span.start).line
            print(f"  {line}: {row.context}: [{error.code}] {error.message[:200]}")
        definitions = [c for row in rows for c in row.constraints if c.kind == "def"]
        for row in rows:
            if row.valid:
                counts.update(valid=1, translated=is_expressible(model, row.constraints[0]))
                counts.update(unchecked=any(d.code == "unchecked" for d in row.diagnostics))
                if ends := _name_ends(row):
                    counts.update(
                        misspelt=1, refused=is_refused_misspelt(model, row, random.choice(ends), definitions)
                    )
    print(f"{counts['all']} expressions, {counts['errors']} invalid, {counts['unchecked']} partly unchecked")
    print(f"False errors: {counts['false']} ({counts['false'] / counts['all']:.2%})")
    print(f"Refused once misspelt: {share(counts['refused'], counts['misspelt'])}")
    print(f"Translated to USE: {share(counts['translated'], counts['valid'])} valid")


if __name__ == "__main__":
    main()
