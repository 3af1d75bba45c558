"""The study's table: each template's mean over the folds, and the spread across templates."""

from collections.abc import Sequence
from statistics import fmean, pstdev
from typing import NamedTuple

from nfr.errors import NfrError
from nfr.metrics import Scores, score
from nfr.study.runs import Study
from nfr.study.templates import Template


class Result(NamedTuple):
    template: Template
    scores: Scores
    fold_spread: float
    """The standard deviation of F1 over the folds."""


class Spread(NamedTuple):
    """F1 across templates. As in the study, the deviation is that of the whole population."""

    group: str
    templates: int
    mean: float
    deviation: float


def result(study: Study, template: Template, folds: Sequence[int]) -> Result:
    by_fold = []
    for fold in folds:
        if (answers := study.predictions(template, fold)) is None:
            raise NfrError(f"{study.folder}: fold {fold} of {template.name} has not been run")
        by_fold.append(score([study.labels[row] for row in study.test_rows(fold)], answers))
    means = Scores(*map(fmean, zip(*by_fold, strict=True)))
    return Result(template, means, pstdev(scores.f1 for scores in by_fold))


def spreads(results: Sequence[Result]) -> list[Spread]:
    """For the written templates, the learnable ones and all, where each has more than one."""
    written = [r.scores.f1 for r in results if not r.template.soft_tokens]
    learnable = [r.scores.f1 for r in results if r.template.soft_tokens]
    groups = {
        "written": written,
        "learnable": learnable,
        "all": written + learnable if written and learnable else [],
    }
    return [Spread(name, len(f1), fmean(f1), pstdev(f1)) for name, f1 in groups.items() if len(f1) > 1]
