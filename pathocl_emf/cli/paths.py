"""`pathocl paths`."""

from enum import StrEnum
from typing import Annotated, Literal, cast

import typer

from pathocl_emf.cli.common import (
    ColumnOption,
    Format,
    FormatOption,
    ModelArgument,
    ReportOption,
    SentenceArgument,
    SpecsOption,
    open_model,
    print_row,
    progress,
)
from pathocl_emf.errors import InputError, PathOCLError
from pathocl_emf.retrieval.strategy import Strategy


class Notation(StrEnum):
    PLANTUML = "plantuml"
    MERMAID = "mermaid"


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
    diagram: Annotated[
        Notation | None, typer.Option(help="Draw the class diagram with the first prompt's classes marked.")
    ] = None,
    report: ReportOption = None,
    output: FormatOption = Format.TEXT,
) -> None:
    """Show which classes a rule is about, and the prompts that a language model would get."""
    from pathocl_emf.cli.sentences import sentences_from
    from pathocl_emf.reports.paths import Choice, choice_diagram, choice_row, choice_text, choices_page
    from pathocl_emf.retrieval.retriever import Retriever
    from pathocl_emf.storage import write_atomically

    sentences = sentences_from(sentence, specs, column)
    retriever = Retriever(open_model(model))
    choices = []
    with progress("ranking", len(sentences)) as advance:
        for item in sentences:
            wanted = item.context or context
            try:
                retriever.check(item.text, wanted)
            except PathOCLError as error:
                raise InputError(specs, str(error), item.line) if specs else error from None
        for item in sentences:
            wanted = item.context or context
            ranking = retriever.rank(item.text, strategy, k, wanted)
            choice = Choice(retriever.model, item.text, wanted, strategy, ranking)
            picture = diagram and choice_diagram(
                choice, cast('Literal["plantuml", "mermaid"]', diagram.value)
            )
            if output is Format.JSONL:
                identity = {} if item.id is None else {"id": item.id}
                drawn = {"diagram": picture} if picture else {}
                print_row(identity | choice_row(choice, prompts=prompts) | drawn)
            else:
                # A diagram stands alone, so that it can be piped to the program that draws it.
                print("\n" * bool(choices) + (picture or choice_text(choice, prompts=prompts)).rstrip("\n"))
            choices.append(choice)
            advance()
    if report:
        write_atomically(report, choices_page(retriever.model, choices))
