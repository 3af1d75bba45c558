"""The Python API. `pathocl_emf.__all__` names what is public, and docs/api.md the fields that are."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from pathocl_emf.checking.checkers import open_checker
from pathocl_emf.checking.suites import check_suites, dialect_of
from pathocl_emf.checking.verdicts import Verdict
from pathocl_emf.engines.defaults import Engine
from pathocl_emf.errors import InputError, PathOCLError
from pathocl_emf.formats import writeback
from pathocl_emf.formats.loading import load_model
from pathocl_emf.formats.writeback import Written
from pathocl_emf.generation.answers import Alternative, Answer, Candidate
from pathocl_emf.generation.options import Options, open_engine
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.ocl.checker import check_candidate
from pathocl_emf.ocl.tree import Constraint, Dialect
from pathocl_emf.retrieval.indexes import retriever_of
from pathocl_emf.retrieval.strategy import Ranking, Strategy
from pathocl_emf.source import Source

if TYPE_CHECKING:
    from pyecore.ecore import EPackage

__all__ = [
    "Alternative",
    "Answer",
    "Candidate",
    "ClassModel",
    "Comparison",
    "InputError",
    "PathOCLError",
    "Ranking",
    "Verdict",
    "Written",
    "add_constraint",
    "check",
    "check_all",
    "compare",
    "explain",
    "generate",
    "generate_all",
    "load_model",
    "query",
    "rank_paths",
    "validate",
]

File: TypeAlias = str | PathLike[str]
Model: TypeAlias = "ClassModel | File | EPackage"
DialectName: TypeAlias = Literal["use", "eclipse"]
EngineName: TypeAlias = Literal["auto", "offline", "openai", "local"]
StrategyName: TypeAlias = Literal["focus", "jaccard", "cosine", "whole"]
CheckerName: TypeAlias = Literal["embedded", "use", "both"]


@dataclass(frozen=True, slots=True)
class Comparison:
    """Whether two constraints accept the same instances, with up to `bound` objects of each class."""

    verdict: Literal["equivalent", "different", "unknown"]
    bound: int
    # Where they differ, a smallest instance that shows it, as text.
    witness: str | None
    # Why the verdict is unknown.
    reason: str | None


def generate(
    model: Model,
    sentence: str,
    *,
    context: str | None = None,
    engine: EngineName = "auto",
    llm: str | None = None,
    strategy: StrategyName = "focus",
    k: int | None = None,
    repair: bool | None = None,
    dialect: DialectName | None = None,
) -> Answer:
    """Checked OCL for a rule in English. Where there is none, `ocl` is None and `reason` says why."""
    (answer,) = generate_all(
        model,
        [sentence],
        context=context,
        engine=engine,
        llm=llm,
        strategy=strategy,
        k=k,
        repair=repair,
        dialect=dialect,
    )
    return answer


def generate_all(
    model: Model,
    sentences: Iterable[str],
    *,
    context: str | None = None,
    engine: EngineName = "auto",
    llm: str | None = None,
    strategy: StrategyName = "focus",
    k: int | None = None,
    repair: bool | None = None,
    dialect: DialectName | None = None,
) -> Iterator[Answer]:
    """An answer for each sentence, in order, as soon as it is ready. Requests are sent concurrently."""
    from pathocl_emf.generation.pipeline import Pipeline, Rule

    loaded, options = _loaded(model), Options.of(Strategy(strategy), k, repair)
    pipeline = Pipeline(loaded, open_engine(Engine(engine), llm), options, _dialect(loaded, dialect))
    return pipeline.answers(Rule(sentence, context) for sentence in _many(sentences))


def rank_paths(model: Model, sentence: str, *, strategy: StrategyName = "focus", k: int = 1) -> Ranking:
    """The classes that the first `k` prompts for a sentence would show."""
    return retriever_of(_loaded(model)).rank(sentence, Strategy(strategy), k)


def check(
    model: Model, ocl: str, *, dialect: DialectName | None = None, checker: CheckerName = "embedded"
) -> Verdict:
    """Whether a constraint is valid, and why not."""
    return check_all(model, [ocl], dialect=dialect, checker=checker)[0]


def check_all(
    model: Model,
    constraints: Iterable[str],
    *,
    dialect: DialectName | None = None,
    checker: CheckerName = "embedded",
) -> list[Verdict]:
    """An independent verdict on each constraint. USE is started once for all of them."""
    with open_checker(_loaded(model), checker, dialect) as opened:
        return opened.check(list(_many(constraints)))


def explain(model: Model, ocl: str, *, dialect: DialectName | None = None) -> str:
    """A constraint in plain English."""
    from pathocl_emf.ocl.reading import read_back

    loaded = _loaded(model)
    return " ".join(read_back(clause, loaded) for clause in _clauses(loaded, ocl, dialect, "ocl"))


def compare(model: Model, a: str, b: str, *, dialect: DialectName | None = None) -> Comparison:
    """Whether two constraints mean the same."""
    from pathocl_emf.analysis import equivalence
    from pathocl_emf.analysis.wording import describe_witness

    loaded = _loaded(model)
    found = equivalence.compare(loaded, _clauses(loaded, a, dialect, "a"), _clauses(loaded, b, dialect, "b"))
    return Comparison(found.verdict, found.bound, describe_witness(found, "a", "b"), found.reason)


def validate(model: Model, instance: File, *suites: File) -> dict[str, list[str]]:
    """The objects that violate each broken invariant or multiplicity, by its name; empty if all is well."""
    from pathocl_emf.analysis.validation import invariants
    from pathocl_emf.formats.instances import read_instance

    checked = check_suites(_loaded(model), [Path(suite) for suite in suites])
    broken: dict[str, list[str]] = {}
    for result in invariants.validate(read_instance(checked.model, Path(instance)), checked).results:
        if result.error:
            raise PathOCLError(f"{result.name}: {result.error}")
        for finding in result.findings:
            broken.setdefault(result.name, []).append(finding.subject.name)
    return broken


def query(
    model: Model, expression: str, instance: File | None = None, *, dialect: DialectName | None = None
) -> str:
    """The value of an expression, as USE prints it. The names of the instance's objects are variables."""
    from pathocl_emf.analysis.validation.queries import Queries
    from pathocl_emf.formats.instances import read_instance
    from pathocl_emf.model.state import State
    from pathocl_emf.ocl.evaluation import show

    loaded = _loaded(model)
    state = read_instance(loaded, Path(instance)) if instance else State(loaded)
    queries = Queries(state, _dialect(loaded, dialect), check_suites(loaded).definitions)
    value, error = queries.ask(expression)
    if error:
        raise Source(expression, "<expression>").error(error.span.start, error.message)
    return show(value)


def add_constraint(
    model: Model,
    ocl: str,
    *,
    english: str | None = None,
    name: str | None = None,
    target: File | None = None,
    dry_run: bool = False,
) -> Written:
    """Write a valid constraint into the model's own file, or into `target`. An error writes nothing."""
    path = None if target is None else Path(target)
    return writeback.add_constraint(
        _loaded(model), ocl, english=english, name=name, target=path, dry_run=dry_run
    )


def _loaded(model: Model) -> ClassModel:
    return model if isinstance(model, ClassModel) else load_model(model)


def _dialect(model: ClassModel, name: DialectName | None) -> Dialect:
    return Dialect(name or dialect_of(model))


def _many(texts: Iterable[str]) -> Iterable[str]:
    if isinstance(texts, str):
        raise TypeError("expected several texts, and got one")
    return texts


def _clauses(model: ClassModel, ocl: str, dialect: DialectName | None, name: str) -> tuple[Constraint, ...]:
    checked = check_candidate(model, Source(ocl, f"<{name}>"), _dialect(model, dialect))
    if checked.error:
        raise checked.source.error(checked.error.span.start, checked.error.message)
    return checked.constraints
