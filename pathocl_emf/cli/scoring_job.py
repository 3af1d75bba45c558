"""The steps of `pathocl score`: open the run, get the candidates, judge them and show the figures."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from pathocl_emf.cli.common import finish, note, print_row, progress, warn
from pathocl_emf.cli.engine_options import warn_of_unused_llm
from pathocl_emf.engines.batch import read_results, write_requests
from pathocl_emf.engines.chat import ChatEngine, Reply
from pathocl_emf.engines.defaults import DEFAULT_OPENAI_LLM, Engine
from pathocl_emf.errors import InputError, PathOCLError
from pathocl_emf.formats.tables import format_csv
from pathocl_emf.generation.options import open_engine
from pathocl_emf.reports.grids import print_grids
from pathocl_emf.reports.scores.data import document, score_rows
from pathocl_emf.reports.scores.files import score_page, write_results
from pathocl_emf.reports.scores.tables import grids, headline
from pathocl_emf.scoring.cases import cases_file, read_cases, sample
from pathocl_emf.scoring.dataset import Dataset, load_dataset
from pathocl_emf.scoring.experiment import (
    Attempts,
    Standards,
    collect_all,
    judge_all,
    open_authority,
    read_baselines,
)
from pathocl_emf.scoring.plan import NO_ENGINE, Plan, Wishes
from pathocl_emf.scoring.recorded import read_candidates
from pathocl_emf.scoring.replay import ReplayEngine
from pathocl_emf.scoring.results import Attempt, Experiment
from pathocl_emf.scoring.runs import RunFolder, is_run
from pathocl_emf.scoring.summary import Prices, summarise
from pathocl_emf.storage import write_atomically


class Inputs(NamedTuple):
    cases: Path
    models: Path | None
    candidates: Path | None
    against: Sequence[Path]
    sample: int | None
    seed: int
    run: Path | None


class Replies(NamedTuple):
    """Where a language model's replies come from."""

    requests: Path | None
    results: Sequence[Path]
    concurrency: int
    cache: bool

    @property
    def batch(self) -> bool:
        return bool(self.requests or self.results)


class Outputs(NamedTuple):
    format: str
    report: Path | None
    prices: Prices


def score(inputs: Inputs, wishes: Wishes, replies: Replies, standards: Standards, outputs: Outputs) -> None:
    rescoring = is_run(inputs.cases)
    if rescoring and inputs.run and inputs.run.resolve() != inputs.cases.resolve():
        raise InputError(inputs.cases, "is a run already, and is rescored in place; leave out --run")
    folder = inputs.cases if rescoring else inputs.run
    run = RunFolder(folder) if folder else None
    plan = _plan(run, wishes, inputs, replies)
    dataset, recorded = _read(inputs, run.model_files() if run and rescoring and not inputs.models else None)
    baselines = read_baselines(inputs.against, dataset)
    if plan.engine == NO_ENGINE and not baselines.attempts:
        standards = replace(standards, checker="embedded")
    live = not (rescoring or replies.batch)
    if live and plan.engine in (Engine.OPENAI, Engine.LOCAL) and not (run and run.plan):
        plan = replace(plan, llm=_connect(plan, replies).llm)
    if run and not rescoring:
        run.begin(plan, dataset.cases, dataset.files)
    results = {path: list(read_results(path)) for path in replies.results}
    if engine := _replay(plan, run, replies, live=live):
        engine.add(chain.from_iterable(results.values()))
    with open_authority(standards, plan.dialect, dataset) as shell:
        attempts = collect_all(dataset, plan, engine, recorded, run, progress)
        if engine:
            _warn_of_strangers(results, engine)
        if engine and replies.requests:
            llm = wishes.llm or engine.llm
            write_requests(replies.requests, engine.unanswered, llm, plan.max_tokens)
            note(f"wrote {len(engine.unanswered)} requests for {llm} to {replies.requests}")
            if engine.unanswered and not any(c.ocl for a in _all(attempts) for c in a.candidates):
                return
        experiment = judge_all(
            dataset, plan, attempts, baselines, standards=standards, shell=shell, run=run, progress=progress
        )
    # A sample of a stored run is only looked at: the run's own figures stay those of all its cases.
    _show(experiment, outputs, None if rescoring and inputs.sample else folder)
    errors = [c.error for attempt in _all(attempts) for c in attempt.candidates if c.error]
    if errors and engine and live:
        raise PathOCLError(f"{len(errors)} requests failed, and a rerun asks only for them: {errors[0]}")
    if errors and engine and not replies.requests:
        warn(f"{len(errors)} requests have no reply; --batch-requests writes them to a file")
    finish(findings=bool(errors and engine) and not replies.requests)


def _all(attempts: Attempts) -> list[Attempt]:
    return [attempt for by_case in attempts.values() for attempt in by_case.values()]


def _plan(run: RunFolder | None, wishes: Wishes, inputs: Inputs, replies: Replies) -> Plan:
    if run and run.plan:
        if conflict := wishes.conflict(run.plan):
            raise InputError(run.path, f"is a run with {conflict}; give this run a folder of its own")
        if replies.batch and run.plan.engine not in (Engine.OPENAI, Engine.LOCAL):
            raise InputError(run.path, "is a run without a language model, so it has no use for batch files")
        return run.plan
    default = Engine.OPENAI if replies.batch else Engine.AUTO.resolved()
    plan = wishes.plan(default.value, inputs.candidates.name if inputs.candidates else None)
    if plan.engine == Engine.OFFLINE:
        warn_of_unused_llm(Engine.OFFLINE, wishes.llm)
    return plan


def _read(inputs: Inputs, stored: Mapping[str, Path] | None) -> tuple[Dataset, dict[str, Attempt] | None]:
    file = cases_file(inputs.cases)
    cases = read_cases(file)
    recorded = read_candidates(inputs.candidates) if inputs.candidates else None
    if strangers := sorted((recorded or {}).keys() - {case.id for case in cases}):
        warn(f"{inputs.candidates}: {len(strangers)} ids name no case, such as '{strangers[0]}'")
    if inputs.sample:
        cases = sample(cases, inputs.sample, inputs.seed)
    beside = file.parent / "models"
    return load_dataset(
        cases, inputs.models or (beside if beside.is_dir() else file.parent), stored
    ), recorded


def _connect(plan: Plan, replies: Replies) -> ChatEngine:
    engine = open_engine(
        Engine(plan.engine),
        plan.llm,
        max_tokens=plan.max_tokens,
        concurrency=replies.concurrency,
        cache=replies.cache,
    )
    assert engine is not None
    return engine


def _replay(plan: Plan, run: RunFolder | None, replies: Replies, *, live: bool) -> ReplayEngine | None:
    if plan.engine not in (Engine.OPENAI, Engine.LOCAL):
        return None
    return ReplayEngine(
        plan.engine,
        plan.llm or DEFAULT_OPENAI_LLM,
        run,
        (lambda: _connect(plan, replies)) if live else None,
        replies.concurrency if plan.engine == Engine.OPENAI else 1,
    )


def _warn_of_strangers(results: Mapping[Path, Sequence[tuple[str, Reply]]], engine: ReplayEngine) -> None:
    for path, rows in results.items():
        if count := sum(request not in engine.prompted for request, _ in rows):
            warn(f"{path}: {count} results answer no prompt of this run; were they asked with other options?")


def _show(experiment: Experiment, outputs: Outputs, folder: Path | None) -> None:
    summary = summarise(experiment, outputs.prices)
    for line in experiment.notes:
        note(f"note: {line}")
    rows = score_rows(experiment, summary)
    match outputs.format:
        case "jsonl":
            for row in rows:
                print_row(row)
        case "json":
            print(json.dumps(document(experiment, summary), indent=2, ensure_ascii=False))
        case "csv":
            print(format_csv(list(rows[0]), rows), end="")
        case _:
            print(headline(experiment, summary))
            print_grids(grids(experiment, summary))
    if folder:
        write_results(folder, experiment, summary)
    if pages := [path for path in (outputs.report, folder and folder / "report.html") if path]:
        page = score_page(experiment, summary)
        for path in pages:
            write_atomically(path, page)
