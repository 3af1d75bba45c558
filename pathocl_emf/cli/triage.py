"""`pathocl triage`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pathocl_emf.cli.common import (
    ColumnOption,
    Format,
    FormatOption,
    ModelArgument,
    ReportOption,
    finish,
    note,
    open_model,
    print_row,
    progress,
)
from pathocl_emf.cli.engine_options import EngineOption, LlmOption, warn_of_unused_llm
from pathocl_emf.engines.defaults import Engine
from pathocl_emf.errors import PathOCLError
from pathocl_emf.storage import write_atomically

if TYPE_CHECKING:
    from pathocl_emf.formats.tables import Sentence


def command(
    model: ModelArgument,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Requirements: .txt, .csv, .tsv, .xlsx or .jsonl.")
    ],
    column: ColumnOption = None,
    engine: EngineOption = Engine.AUTO,
    llm: LlmOption = None,
    classifier: Annotated[
        str, typer.Option(metavar="NAME", help="`fast`, `best` or a trained folder.")
    ] = "fast",
    table: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Also write the table, with FILE's other columns."
        ),
    ] = None,
    output: FormatOption = Format.TEXT,
    report: ReportOption = None,
) -> None:
    """Sort requirements into rules with OCL, quality requirements and open ones."""
    from pathocl_emf.checking.suites import dialect_of
    from pathocl_emf.cli.nfr import open_classifier
    from pathocl_emf.cli.sentences import sentences_from
    from pathocl_emf.formats.tables import check_table_path
    from pathocl_emf.generation.options import Options, open_engine
    from pathocl_emf.generation.pipeline import Pipeline, Rule
    from pathocl_emf.generation.triage import triage
    from pathocl_emf.reports.traceability import print_traceability, traceability_page, traceability_row
    from pathocl_emf.retrieval.strategy import Strategy

    if table:
        check_table_path(table)
    loaded, sentences = open_model(model), sentences_from(None, file, column)
    warn_of_unused_llm(engine, llm)
    options, dialect = Options.of(Strategy.FOCUS), dialect_of(loaded)
    offline = Pipeline(loaded, None, options, dialect)
    chosen = Pipeline(loaded, chat, options, dialect) if (chat := open_engine(engine, llm)) else offline
    predictions = open_classifier(classifier).classify([sentence.text for sentence in sentences])
    results = triage([Rule(s.text, s.context) for s in sentences], predictions, chosen, offline)
    rows, errors = [], []
    with progress("requirements", len(sentences)) as advance:
        for sentence, result in zip(sentences, results, strict=True):
            rows.append(traceability_row(sentence, result))
            errors += [result.answer.error] if result.answer.error else []
            if output is Format.JSONL:
                print_row(rows[-1], flush=True)
            advance()
    if output is Format.TEXT:
        print_traceability(rows)
    if table:
        _write(table, sentences, rows)
    if report:
        write_atomically(report, traceability_page(file.name, rows))
    kinds = Counter(row["kind"] for row in rows)
    note(f"rules: {kinds['rule']}, quality requirements: {kinds['quality']}, open: {kinds['open']}")
    if errors:
        raise PathOCLError(
            f"the engine failed on {len(errors)} requirements, and a rerun continues: {errors[0]}"
        )
    finish(findings=kinds["open"] > 0)


def _write(path: Path, sentences: Sequence["Sentence"], rows: Sequence[Mapping[str, object]]) -> None:
    from pathocl_emf.formats.tables import write_table
    from pathocl_emf.formats.tables.grid import unused_name
    from pathocl_emf.reports.traceability import FINDINGS

    own = list(dict.fromkeys(name for sentence in sentences for name in sentence.cells))
    added = {field: unused_name(field, own) for field in FINDINGS}
    merged = (
        {**sentence.cells, **{added[field]: _cell(row[field]) for field in FINDINGS}}
        for sentence, row in zip(sentences, rows, strict=True)
    )
    write_table(path, [*own, *added.values()], merged)


def _cell(value: object) -> object:
    return ", ".join(value) if isinstance(value, tuple) else value
