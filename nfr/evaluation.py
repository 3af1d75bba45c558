"""Cross-validate the classifier's method. Each fold's head is chosen and calibrated without that fold."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nfr.classifier import SURE
from nfr.embedding import Embedder, plain
from nfr.fitting import fit_head
from nfr.labels import FUNCTIONAL
from nfr.metrics import calibration_error, score


class Answer(NamedTuple):
    row: int
    truth: str
    label: str
    confidence: float


def cross_validate(
    texts: Sequence[str],
    labels: Sequence[str],
    folds: Sequence[int],
    projects: Sequence[str] | None,
    embed: Embedder,
    only: Sequence[int] = (),
) -> Iterator[list[Answer]]:
    """The answers for each test fold in turn, or for those in `only`."""
    texts = [plain(text) for text in texts]
    for fold in only or sorted(set(folds)):
        training = [row for row, own in enumerate(folds) if own != fold]
        test = [row for row, own in enumerate(folds) if own == fold]
        groups = [projects[row] for row in training] if projects else None
        head = fit_head([texts[r] for r in training], [labels[r] for r in training], groups, embed).head
        unseen = [texts[row] for row in test]
        yield [
            Answer(row, labels[row], head.labels[shares.argmax()], float(shares.max()))
            for row, shares in zip(test, head.probabilities(unseen, embed(unseen)), strict=True)
        ]


def summarise(answers: Sequence[Answer]) -> dict[str, float | None]:
    """The figures of pooled answers, from 0 to 1, or None where there is nothing to measure."""
    truth, given = [answer.truth for answer in answers], [answer.label for answer in answers]
    right = [answer.truth == answer.label for answer in answers]
    sure = [answer.truth == answer.label for answer in answers if answer.confidence >= SURE]
    kinds = [[str(label == FUNCTIONAL) for label in labels] for labels in (truth, given)]
    return {
        **score(truth, given)._asdict(),
        "calibration_error": calibration_error([answer.confidence for answer in answers], right),
        "uncertain": 1 - len(sure) / len(answers),
        "accuracy_when_sure": sum(sure) / len(sure) if sure else None,
        "functional_f1": score(*kinds).f1 if FUNCTIONAL in truth else None,
    }
