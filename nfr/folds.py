"""Split labelled rows into folds."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

FOLDS = 10


def stratified_folds(texts: Sequence[str], labels: Sequence[str]) -> list[int]:
    """Each row's fold. Every class is spread evenly, and copies of a text stay together."""
    copies: defaultdict[str, list[int]] = defaultdict(list)
    for row, text in enumerate(texts):
        copies[re.sub(r"\W+", "", text.casefold())].append(row)
    groups = list(copies.values())
    random.Random(0).shuffle(groups)
    groups.sort(key=lambda rows: labels[rows[0]])
    folds = {row: turn % FOLDS for turn, rows in enumerate(groups) for row in rows}
    return [folds[row] for row in range(len(texts))]


def project_folds(projects: Sequence[str]) -> list[int]:
    """Each row's fold. A project stays in one fold, and the folds are of about one size."""
    sizes, folds = [0] * FOLDS, {}
    for project, rows in Counter(projects).most_common():
        folds[project] = smallest = sizes.index(min(sizes))
        sizes[smallest] += rows
    return [folds[project] for project in projects]
