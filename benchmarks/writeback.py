"""Add constraints to a copy of every Ecore model in the corpus, and load both versions with Java EMF."""

import os
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.common import parser
from benchmarks.loading import manifest
from pathocl_emf.errors import PathOCLError
from pathocl_emf.formats.loading import load_model
from pathocl_emf.formats.writeback import add_constraint
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.model.types import BOOLEAN
from pathocl_emf.ocl.checker import check_embedded
from pathocl_emf.ocl.printer import print_context
from pathocl_emf.ocl.tree import Constraint, Dialect, Literal

NAME = "AddedByBenchmark"
# It needs no member of any model, and has what XML must escape.
BODY = """self <> null and '"a" & b'.size() < 100"""
ENGLISH = "A café's “rule” <is> kept."


def text_for(model: ClassModel) -> str:
    """An invariant on the middle class, and a precondition on the first operation if there is one."""
    classes = model.declared_classes
    operations = [operation for each in classes for operation in each.operations]
    true = Literal(BOOLEAN, True)
    clauses = [Constraint("inv", classes[len(classes) // 2].name, true, Dialect.ECLIPSE)]
    clauses += [Constraint("pre", o.owner, true, Dialect.ECLIPSE, member=o) for o in operations[:1]]
    return "\n".join(f"{print_context(c, model, Dialect.ECLIPSE)} {c.kind} {NAME}: {BODY}" for c in clauses)


def write(path: Path) -> dict[str, bool]:
    before, model = path.read_bytes(), load_model(path)
    text = text_for(model)
    try:
        diff = add_constraint(model, text, english=ENGLISH).diff
    except PathOCLError as error:
        print(f"{path.name}: {error}")
        return {}
    after = load_model(path)
    read = [each for each in check_embedded(after, Dialect.ECLIPSE) if each.name == NAME and each.valid]
    removed = [line for line in diff.split("\n")[2:] if line.startswith("-")]
    return {
        "`check` reads every added constraint back as valid": len(read) == text.count(NAME),
        "adding again changes nothing": not add_constraint(after, text).changed,
        "at most four existing lines differ": len(removed) <= 4,
        "the kinds of line end are the same": _line_ends(before) == _line_ends(path.read_bytes()),
    }


def _line_ends(data: bytes) -> tuple[bool, bool]:
    return b"\r\n" in data, data.count(b"\n") > data.count(b"\r\n")


def emf(paths: list[Path], jars: Path) -> list[list[str]]:
    classpath = os.pathsep.join(str(jar) for jar in sorted(jars.glob("*emf*.jar")))
    command = [
        "java",
        "-XX:+UseSerialGC",
        "-cp",
        classpath,
        str(Path(__file__).with_name("EmfLoad.java")),
        NAME,
    ]
    listing = "".join(f"{path.resolve()}\n" for path in paths)
    done = subprocess.run(command, input=listing, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return [line.split("\t") for line in done.stdout.splitlines()]


def main() -> None:
    command_line = parser(__doc__)
    command_line.add_argument(
        "--jars", type=Path, default=Path("/usr/share/java"), help="where EMF's jars are"
    )
    options = command_line.parse_args()
    corpus = options.data / "ecore-corpus"
    names = [
        name for name, row in manifest(corpus).items() if row["kind"] == "ecore" and row["classes"] != "0"
    ]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PATHOCL_CACHE_DIR"] = str(Path(folder, "cache"))
        copy = Path(shutil.copytree(corpus, Path(folder, "corpus"), copy_function=shutil.copyfile))
        results = [write(copy / name) for name in names]
        loaded = emf([root / name for name in names for root in (corpus, copy)], options.jars)
    passed: Counter[str] = Counter()
    for name, result, original, written in zip(names, results, loaded[::2], loaded[1::2], strict=True):
        result["EMF loads it without an error"] = written[0] == "0"
        result["EMF finds as many classifiers, unresolved links and validation findings as before"] = (
            original[:4] == written[:4]
        )
        result["EMF hands the invariant to the OCL delegate"] = written[4] == BODY
        passed.update({check: int(ok) for check, ok in result.items()})
        for check in (check for check, ok in result.items() if not ok):
            print(f"{name}: not so that {check} (EMF: {original} before, {written} after)")
    print("| written file | models |\n|---|---|")
    for check, count in passed.items():
        print(f"| {check} | {count} of {len(names)} |")


if __name__ == "__main__":
    main()
