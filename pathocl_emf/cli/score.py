"""`pathocl score`: the options. `scoring_job` does the work."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from pathocl_emf.cli.common import ReportOption, UseHomeOption
from pathocl_emf.cli.engine_options import (
    ENGINE_HELP,
    CacheOption,
    ConcurrencyOption,
    LlmOption,
    MaxTokensOption,
    RepairOption,
    RoundsOption,
)
from pathocl_emf.engines.defaults import Engine
from pathocl_emf.generation.options import CONCURRENCY
from pathocl_emf.ocl.tree import Dialect
from pathocl_emf.retrieval.strategy import Strategy


class ScoreFormat(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    JSON = "json"
    CSV = "csv"


class ScoreChecker(StrEnum):
    AUTO = "auto"
    EMBEDDED = "embedded"
    USE = "use"


def _file(description: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="FILE", help=description)
    return option


def command(
    cases: Annotated[
        Path,
        typer.Argument(metavar="CASES", help="A file of cases, the paper's data set, or a run to rescore."),
    ],
    models: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The models. By default `models` beside CASES, or its folder."),
    ] = None,
    candidates: Annotated[
        Path | None, _file("Score another tool's candidates: `id` and `ocl`, best first.")
    ] = None,
    prompts_only: Annotated[
        bool, typer.Option("--prompts-only", help="Measure the prompts; ask no engine.")
    ] = False,
    engine: Annotated[Engine, typer.Option(help=ENGINE_HELP)] = Engine.AUTO,
    llm: LlmOption = None,
    strategy: Annotated[
        list[Strategy] | None, typer.Option(help="Repeat it to compare strategies. [default: focus]")
    ] = None,
    k: Annotated[
        int | None, typer.Option("-k", min=1, max=10, help="Prompts for a case. [default: 10]")
    ] = None,
    repair: RepairOption = None,
    rounds: RoundsOption = None,
    max_tokens: MaxTokensOption = None,
    concurrency: ConcurrencyOption = CONCURRENCY,
    cache: CacheOption = True,
    sample: Annotated[int | None, typer.Option(min=1, metavar="N", help="Take N cases at random.")] = None,
    seed: Annotated[int, typer.Option(help="The seed of the sample.")] = 0,
    run: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Record the run here, or resume it.")
    ] = None,
    batch_requests: Annotated[
        Path | None, _file("Write the unanswered prompts as an OpenAI Batch file.")
    ] = None,
    batch_results: Annotated[
        list[Path] | None, _file("Take replies from a Batch result file. Repeatable.")
    ] = None,
    checker: Annotated[
        ScoreChecker, typer.Option(help="`auto` is USE where it is found.")
    ] = ScoreChecker.AUTO,
    dialect: Annotated[Dialect | None, typer.Option(help="The dialect to judge in. [default: use]")] = None,
    use_home: UseHomeOption = None,
    validity_only: Annotated[bool, typer.Option("--validity-only", help="Do not judge correctness.")] = False,
    judgements: Annotated[Path | None, _file("A person's verdicts: `id`, `ocl` and `correct`.")] = None,
    against: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="A run or file of candidates to compare with.")
    ] = None,
    price_in: Annotated[float, typer.Option(min=0, help="The price of a million prompt tokens.")] = 0,
    price_out: Annotated[float, typer.Option(min=0, help="The price of a million reply tokens.")] = 0,
    output: Annotated[
        ScoreFormat, typer.Option("--format", help="Tables, or data for scripts.")
    ] = ScoreFormat.TEXT,
    report: ReportOption = None,
) -> None:
    """Measure validity, correctness and cost on a data set."""
    from pathocl_emf.cli.scoring_job import Inputs, Outputs, Replies, score
    from pathocl_emf.scoring.experiment import Standards
    from pathocl_emf.scoring.plan import NO_ENGINE, RECORDED, Wishes
    from pathocl_emf.scoring.recorded import read_judgements
    from pathocl_emf.scoring.summary import Prices

    batch = bool(batch_requests or batch_results)
    if sum([candidates is not None, prompts_only, batch]) > 1:
        raise typer.BadParameter("--candidates, --prompts-only and the batch options exclude each other")
    inputs = [path.resolve() for path in (cases, *(batch_results or ()))]
    if batch_requests and batch_requests.resolve() in inputs:
        raise typer.BadParameter(f"--batch-requests would overwrite {batch_requests}; name a new file")
    source = None if engine is Engine.AUTO or batch else engine.value
    source = RECORDED if candidates else NO_ENGINE if prompts_only else source
    score(
        Inputs(cases, models, candidates, against or [], sample, seed, run),
        Wishes(source, strategy or (), k, repair, rounds, dialect, llm, max_tokens),
        Replies(batch_requests, batch_results or [], concurrency, cache),
        Standards(checker, use_home, validity_only, read_judgements(judgements) if judgements else {}),
        Outputs(output, report, Prices(price_in, price_out)),
    )
