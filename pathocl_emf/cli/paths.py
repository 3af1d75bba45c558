"""`pathocl paths`."""

from typing import Annotated

import typer

from pathocl_emf.cli.common import (
    ColumnOption,
    ModelArgument,
    ReportOption,
    SentenceArgument,
    SpecsOption,
    open_model,
    print_row,
    progress,
)
from pathocl_emf.cli.inspect import View
from pathocl_emf.errors import InputError, PathOCLError
from pathocl_emf.retrieval.strategy import Strategy


def command(
    model: ModelArgument,
    sentence: SentenceArgument = None,
    specs: SpecsOption = None,
    column: ColumnOption = None,
    context: Annotated[
        str | None, typer.Option(metavar="CLASS", help="A class that every prompt must show.")
    ] = None,
    strategy: Annotated[
        Strategy, typer.Option(help="How the classes of a prompt are chosen.")
    ] = Strategy.FOCUS,
    k: Annotated[int, typer.Option("-k", min=1, help="The most prompts for a sentence.")] = 10,
    prompts: Annotated[bool, typer.Option("--prompts", help="Show each prompt in full.")] = False,
    report: ReportOption = None,
    view: Annotated[
        View, typer.Option("--format", help="Text, JSON Lines, or a diagram with the chosen classes marked.")
    ] = View.TEXT,
) -> None:
    """Show which classes a rule is about, and the prompts that a language model would get."""
    from pathocl_emf.cli.sentences import sentences_from
    from pathocl_emf.reports.paths import Choice, choice_diagram, choice_row, choice_text, choices_page
    from pathocl_emf.retrieval.retriever import Retriever
    from pathocl_emf.storage import write_atomically

    sentences = sentences_from(sentence, specs, column)
    retriever = Retriever(open_model(model))
    for item in sentences:
        try:
            retriever.check(item.text, item.context or context)
        except PathOCLError as error:
            raise InputError(specs, str(error), item.line) if specs else error from None
    choices: list[Choice] = []
    with progress("ranking", len(sentences)) as advance:
        for item in sentences:
            wanted = item.context or context
            ranking = retriever.rank(item.text, strategy, k, wanted)
            choice = Choice(retriever.model, item.text, wanted, strategy, ranking)
            gap = "\n" * bool(choices)
            if view is View.JSONL:
                print_row(item.echo() | choice_row(choice, prompts=prompts))
            elif view is View.TEXT:
                print(gap + choice_text(choice, prompts=prompts))
            else:
                print(
                    gap + choice_diagram(choice, "mermaid" if view is View.MERMAID else "plantuml").rstrip()
                )
            choices.append(choice)
            advance()
    if report:
        write_atomically(report, choices_page(retriever.model, choices))
