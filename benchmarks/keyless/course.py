"""What the network is taught in each pass: the written rules, variants of them, and made-up ones."""

import pickle
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from benchmarks.keyless.corpus import DATA, Sample, file_samples, rule_of, samples_in, written_files
from benchmarks.keyless.detours import Detours
from benchmarks.keyless.lessons import BatchingEncoder, Lesson, lesson, removable
from benchmarks.keyless.templates import made_up
from benchmarks.keyless.variants import crowded, mirrored
from pathocl_emf.engines.offline.ranking import forms as f
from pathocl_emf.engines.offline.ranking.forms import Rule
from pathocl_emf.storage import read_cached, write_cached

# For each model. Metamodels have more subclasses and references to make rules of.
_MADE_UP, _MADE_UP_FOR_A_METAMODEL = 8, 12
# Rules on models with more entries than this are the scarcest and the most like real ones.
_LARGE = 90


class Course(NamedTuple):
    written: list[Lesson]
    # With a comparison turned round; on a crowded model; with steps that the sentence does not say; without
    # an attribute that the rule needs.
    mirrored: list[Lesson]
    crowded: list[Lesson]
    detoured: list[Lesson]
    lacking: list[Lesson]
    made_up: list[Lesson]

    def one_pass(self, progress: float, chance: random.Random) -> list[Lesson]:
        """The last passes have fewer made-up rules, so that the network ends on real wording."""

        def some(lessons: Sequence[Lesson], share: float) -> list[Lesson]:
            return chance.sample(lessons, round(share * len(lessons)))

        return (
            [x for x in self.written if chance.random() < _worth(x)]
            + some(self.mirrored, 0.4)
            + some(self.crowded, 0.3)
            + some(self.detoured, 0.45)
            + some(self.lacking, 0.35)
            + some(self.made_up, 0.35 - 0.25 * progress)
        )


def _worth(lesson: Lesson) -> float:
    """The chance that a pass has it. People's rules are mostly about metamodels, and come with a context."""
    return 1 if len(lesson.inputs.traits) > _LARGE else 0.8 if lesson.told > 0.5 else 0.5


def prepared(work: Path, encoder: BatchingEncoder) -> Course:
    """The lessons of each file are kept in `work`, so that a run that was stopped can go on."""
    whole = Course([], [], [], [], [], [])
    for path in [*written_files("training"), *sorted((DATA / "offline").glob("round*.jsonl"))]:
        for kind, lessons in zip(whole, of_file(path, work, encoder), strict=True):
            kind.extend(lessons)
    return whole


def of_file(path: Path, work: Path, encoder: BatchingEncoder) -> Course:
    kept = work / f"{path.stem}-{sha256(path.read_bytes()).hexdigest()[:12]}.pickle"
    if stored := read_cached(kept):
        course: Course = pickle.loads(stored)
        return course
    samples = samples_in(path) if path.suffix == ".txt" else file_samples(path)
    course = _course(samples, random.Random(path.stem), encoder)
    write_cached(kept, pickle.dumps(course))
    return course


def _course(samples: Sequence[Sample], chance: random.Random, encoder: BatchingEncoder) -> Course:
    def lessons(pairs: Iterable[tuple[Sample, Rule | None]]) -> list[Lesson]:
        pairs = list(pairs)
        encoder.prepare(sample.english for sample, _ in pairs)
        return [found for sample, rule in pairs if (found := lesson(sample, rule, encoder))]

    ruled = [(s, rule) for s in samples if s.references and (rule := rule_of(s.model, s.references[0]))]
    written = lessons([*ruled, *((sample, None) for sample in samples if not sample.references)])
    lacking = [
        lesson(sample, rule, encoder, without=chance.choice(labels))
        for sample, rule in ruled
        if chance.random() < 0.12 and (labels := removable(sample, rule))
    ]
    plain, is_metamodel = samples[0].model, samples[0].remark
    full = crowded(plain, chance)
    detours = Detours(plain, chance)
    detoured = [(s._replace(model=detours.model), way) for s, rule in ruled if (way := detours.rule(rule))]
    count = _MADE_UP_FOR_A_METAMODEL if is_metamodel else _MADE_UP
    drawn = (made_up(chance.choice([plain, full, full]), chance) for _ in range(count))
    return Course(
        written,
        lessons(filter(None, (mirrored(*pair) for pair in ruled if chance.random() < 0.6))),
        lessons((s._replace(model=full), rule) for s, rule in ruled if s.remark and chance.random() < 0.3),
        lessons(pair for pair in detoured if chance.random() < 0.6),
        list(filter(None, lacking)),
        lessons(
            (s, rule) for s in drawn if (rule := rule_of(s.model, s.references[0])) and not _repeats(rule)
        ),
    )


def _repeats(rule: Rule) -> bool:
    """Whether it reads one attribute in two of its claims, which then mostly make no sense together."""
    if rule.body.op not in ("implies", "iff"):
        return False
    sides = (
        {part for part in f.walk(side) if part.op == "member" and not part.many} for side in rule.body.args
    )
    return any(
        count > 1 and not getattr(part.value, "target", None)
        for part, count in Counter(p for s in sides for p in s).items()
    )
