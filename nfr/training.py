"""Learn a user's own labels."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from nfr.classifier import Classifier, load_classifier
from nfr.embedding import SETTINGS, Embedder, Encoder, default_setting, plain
from nfr.errors import NfrError
from nfr.fitting import Fit, fit_head
from nfr.metrics import score
from nfr.storage import Stored, add_version


def train(
    sentences: Sequence[str],
    labels: Sequence[str],
    folder: str | Path,
    *,
    projects: Sequence[str] | None = None,
    setting: str | None = None,
    encoder: Encoder | None = None,
    cache: Path | None = None,
) -> Classifier:
    """Train a classifier and store it as the next version in `folder`: `v1`, then `v2`, and so on.

    With each sentence's project, confidence is calibrated for projects that were not seen.
    `setting` and `encoder` are as in `load_classifier`; `cache` is a folder that keeps the vectors.
    """
    if len(labels) != len(sentences) or (projects is not None and len(projects) != len(sentences)):
        raise NfrError("there must be one label for each sentence, and one project if any are given")
    if Path(folder).is_file():
        raise NfrError(f"{folder}: is a file, not a folder")
    embed = Embedder(setting or default_setting(encoder), encoder, cache)
    names = [str(label) for label in labels]
    fit = fit_head(
        [plain(text) for text in sentences], names, None if projects is None else [*projects], embed
    )
    version = add_version(
        Path(folder), Stored(embed.setting, {"all": fit.head}), _card(fit, names, embed.setting)
    )
    return load_classifier(version, encoder=encoder)


def _card(fit: Fit, labels: Sequence[str], setting: str) -> str:
    scores = score(labels, fit.held_out)
    features = ", ".join([*(view.model for view in SETTINGS[setting]), "TF-IDF"])
    rows = "".join(f"  - {label}: {count}\n" for label, count in sorted(Counter(labels).items()))
    split = "by project" if fit.by_project else "stratified, so a new project will score lower"
    return (
        "# Requirement classifier\n\n"
        f"- Setting: {setting} (ridge regression on {features})\n"
        f"- Trained on {len(labels)} given rows and {fit.written_rows} model-written examples\n{rows}"
        f"- Cross-validation ({split}): weighted F1 {scores.f1:.1%}, macro F1 {scores.macro_f1:.1%}. "
        "The same folds chose the settings.\n"
        "- The weights list the words and word pairs of the training rows.\n"
    )
