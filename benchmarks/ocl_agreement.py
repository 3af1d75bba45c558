"""How often the embedded checker, in dialect `use`, gives USE's verdict and category.

It is compared with USE's recorded answers and, if USE is installed, with USE itself on fresh constraints.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import parser
from benchmarks.ocl_generator import Generator
from pathocl_emf.formats.loading import load_model
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.tree import Dialect
from use_bridge.errors import UseUnavailableError
from use_bridge.installation import find_use
from use_bridge.shell import UseShell

HARBOUR = Path(__file__).parent / "data" / "ocl" / "harbour.use"


class Answer(NamedTuple):
    """What USE said of a constraint. `category` is None for a valid one."""

    model: ClassModel
    text: str
    category: str | None
    message: str | None
    crash: bool


def recorded(folder: Path) -> Iterator[Answer]:
    models = {path.stem: load_model(path) for path in (folder / "models").glob("*.use")}
    for line in (folder / "verdicts.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        yield Answer(models[row["model"]], row["constraint"], row["category"], row["message"], "crash" in row)


def generated(shell: UseShell, paths: list[Path], count: int, seed: int) -> Iterator[Answer]:
    for number, path in enumerate(paths):
        model = load_model(path)
        texts = list(dict.fromkeys(Generator(model, seed * 1000 + number).constraints(count // len(paths))))
        for text, verdict in zip(texts, shell.check(path.read_text(encoding="utf-8"), texts), strict=True):
            yield Answer(model, text, verdict.category, verdict.message, verdict.crash)


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.2%})"


def report(title: str, answers: Iterable[Answer]) -> None:
    counts: Counter[str] = Counter()
    for answer in answers:
        checked = check_candidate(answer.model, answer.text, Dialect.USE)
        same = checked.category == answer.category
        counts.update(
            all=1, verdict=checked.valid == (answer.category is None), crash=answer.crash and not same
        )
        counts.update(invalid=answer.category is not None, category=same and answer.category is not None)
        if not same:
            ours = checked.error.message if checked.error else "valid"
            print(
                f"  {answer.text!r}\n    USE: {answer.category}: {answer.message}\n"
                f"    embedded: {checked.category}: {ours}"
            )
    print(
        f"{title}: verdict {share(counts['verdict'], counts['all'])}, "
        f"category {share(counts['category'], counts['invalid'])} invalid; "
        f"{counts['crash']} differences are crashes of USE"
    )


def main() -> None:
    command = parser(__doc__)
    command.add_argument("--count", type=int, default=8000, help="how many constraints to generate")
    command.add_argument("--seed", type=int, default=1)
    options = command.parse_args()
    folder = options.data / "use-oracle"
    report("Recorded", recorded(folder))
    try:
        installation = find_use()
    except UseUnavailableError as error:
        print(f"Generated: skipped. {error}")
        return
    paths = sorted((folder / "models").glob("*.use"))
    with UseShell(installation) as shell:
        report("Generated", generated(shell, [*paths, *[HARBOUR] * len(paths)], options.count, options.seed))


if __name__ == "__main__":
    main()
