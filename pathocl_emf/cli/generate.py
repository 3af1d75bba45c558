"""`pathocl generate`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pathocl_emf.checking.kinds import CheckerKind
from pathocl_emf.cli.common import (
    ColumnOption,
    DialectOption,
    Format,
    FormatOption,
    ModelArgument,
    SentenceArgument,
    SpecsOption,
    UseHomeOption,
    finish,
    note,
    open_model,
    print_row,
    progress,
    warn,
)
from pathocl_emf.cli.engine_options import (
    CacheOption,
    ConcurrencyOption,
    EngineOption,
    LlmOption,
    MaxTokensOption,
    RepairOption,
    RoundsOption,
    warn_of_unused_llm,
)
from pathocl_emf.engines.defaults import Engine
from pathocl_emf.errors import PathOCLError
from pathocl_emf.generation.options import CONCURRENCY, Options, open_engine
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.retrieval.strategy import Strategy

if TYPE_CHECKING:
    from pathocl_emf.generation.answers import Answer


def command(
    model: ModelArgument,
    sentence: SentenceArgument = None,
    specs: SpecsOption = None,
    column: ColumnOption = None,
    context: Annotated[
        str | None,
        typer.Option(metavar="CLASS", help="The class, or Class::operation, that the rule is about."),
    ] = None,
    engine: EngineOption = Engine.AUTO,
    llm: LlmOption = None,
    strategy: Annotated[
        Strategy, typer.Option(help="How the classes of a prompt are chosen.")
    ] = Strategy.FOCUS,
    k: Annotated[
        int | None, typer.Option("-k", min=1, help="Prompts for a sentence. [default: 3 with focus, else 10]")
    ] = None,
    repair: RepairOption = None,
    rounds: RoundsOption = None,
    max_tokens: MaxTokensOption = None,
    concurrency: ConcurrencyOption = CONCURRENCY,
    cache: CacheOption = True,
    checker: Annotated[
        CheckerKind, typer.Option(help="What has the last word on validity.")
    ] = CheckerKind.EMBEDDED,
    dialect: DialectOption = None,
    use_home: UseHomeOption = None,
    examples: Annotated[
        bool, typer.Option("--examples", help="Show an instance that obeys and one that breaks it.")
    ] = False,
    show_candidates: Annotated[
        bool, typer.Option("--show-candidates", help="Show every candidate's verdict.")
    ] = False,
    write: Annotated[bool, typer.Option("--write", help="Put each answer into the model.")] = False,
    to: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Append each answer to this .ocl or .use file.")
    ] = None,
    diff: Annotated[
        bool, typer.Option("--diff", help="Show what writing would change, and write nothing.")
    ] = False,
    output: FormatOption = Format.TEXT,
) -> None:
    """Turn English rules into checked OCL."""
    from pathocl_emf.checking.checkers import open_checker
    from pathocl_emf.checking.suites import dialect_of
    from pathocl_emf.cli.sentences import sentences_from
    from pathocl_emf.formats.writeback import preview
    from pathocl_emf.generation.pipeline import Pipeline, Rule
    from pathocl_emf.reports.answers import answer_row, answer_text, comment, examples_row, examples_text

    sentences = sentences_from(sentence, specs, column)
    loaded = open_model(model)
    dialect = dialect or dialect_of(loaded)
    if to:
        # A wrong target should fail before any request is paid for.
        preview(loaded, [], to)
    warn_of_unused_llm(engine, llm)
    chat = open_engine(engine, llm, max_tokens=max_tokens, concurrency=concurrency, cache=cache)
    embedded = checker is CheckerKind.EMBEDDED
    answers: list[Answer] = []
    with (
        nullcontext() if embedded else open_checker(loaded, checker, dialect, use_home=use_home) as judge,
        progress("generating", len(sentences)) as advance,
    ):
        pipeline = Pipeline(loaded, chat, Options.of(strategy, k, repair, rounds), dialect, judge)
        rules = (Rule(item.text, item.context or context) for item in sentences)
        for item, answer in zip(sentences, pipeline.answers(rules), strict=True):
            illustrated = answer.ocl if examples else None
            if output is Format.JSONL:
                drawn = (
                    {"examples": illustrated and examples_row(loaded, illustrated, dialect)}
                    if examples
                    else {}
                )
                print_row(item.echo() | answer_row(answer) | drawn, flush=True)
            else:
                if specs:
                    print("\n" * bool(answers) + comment(answer.english))
                print(answer_text(answer, candidates=show_candidates), flush=True)
                if illustrated:
                    print(examples_text(loaded, illustrated, dialect))
            answers.append(answer)
            advance()
    if diff:
        change = preview(loaded, [(answer.ocl, answer.english) for answer in answers if answer.ocl], to)
        print(change, end="", file=sys.stdout if output is Format.TEXT else sys.stderr)
    elif write or to:
        _write(loaded, answers, to)
    if errors := [answer.error for answer in answers if answer.error]:
        kept = ". Replies that arrived are kept, so a rerun asks only for the rest" if cache else ""
        raise PathOCLError(f"{errors[0].rstrip('.')}{kept}")
    finish(findings=any(answer.ocl is None for answer in answers))


def _write(model: ClassModel, answers: "list[Answer]", target: Path | None) -> None:
    """An answer that the file cannot hold does not keep the others out."""
    from pathocl_emf.formats.writeback import add_constraint

    refusals = []
    for answer in answers:
        if answer.ocl is None:
            continue
        try:
            written = add_constraint(model, answer.ocl, english=answer.english, target=target)
        except PathOCLError as error:
            refusals.append(f"{error} (for: {answer.english})")
            continue
        if written.changed:
            note(f"added {written.name} to {written.path}")
            if answer.alternative:
                warn(f"{written.name} is one of two readings of its sentence; make sure that it is yours")
        else:
            note(f"{written.path} has this constraint already, as {written.name}")
    if refusals:
        raise PathOCLError("\n".join(refusals))
