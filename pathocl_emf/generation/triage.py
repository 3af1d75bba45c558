"""Sorts a mixed list of requirements into rules with their OCL, quality requirements and open ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from nfr import Prediction
from pathocl_emf.generation.answers import Answer
from pathocl_emf.generation.pipeline import Pipeline, Rule


@dataclass(frozen=True, slots=True)
class Triaged:
    answer: Answer
    prediction: Prediction

    @property
    def kind(self) -> Literal["rule", "quality", "open"]:
        if self.answer.ocl:
            return "rule"
        return "quality" if _is_quality(self.prediction) else "open"


def triage(
    rules: Sequence[Rule], predictions: Sequence[Prediction], chosen: Pipeline, offline: Pipeline
) -> Iterator[Triaged]:
    """Each requirement's place, in order.

    A language model writes OCL for any sentence, so only the offline engine, which declines what the model
    cannot express, sees those that read as quality requirements.
    """
    qualities = [_is_quality(prediction) for prediction in predictions]
    answers = {
        quality: pipeline.answers([rule for rule, q in zip(rules, qualities, strict=True) if q == quality])
        for quality, pipeline in ((True, offline), (False, chosen))
    }
    for quality, prediction in zip(qualities, predictions, strict=True):
        yield Triaged(next(answers[quality]), prediction)


def _is_quality(prediction: Prediction) -> bool:
    return not (prediction.functional or prediction.uncertain)
