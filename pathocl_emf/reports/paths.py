"""The classes chosen for a sentence: as text, JSON, a diagram and an HTML page."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pathocl_emf.generation.prompts import Prompt, build_prompt
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.reports.diagrams import DiagramFormat, class_diagram
from pathocl_emf.reports.outline import classes_to_draw
from pathocl_emf.retrieval.strategy import RankedPath, Ranking, Strategy

# Of a large model, the chosen classes are drawn with neighbours up to this count.
_DRAWN = 12


@dataclass(frozen=True)
class Choice:
    """One sentence and its ranking."""

    model: ClassModel
    english: str
    context: str | None
    strategy: Strategy
    ranking: Ranking

    @cached_property
    def prompts(self) -> list[tuple[RankedPath, Prompt]]:
        return [
            (path, build_prompt(self.model, self.english, path.classes, self.strategy, self.context))
            for path in self.ranking.paths
        ]

    @property
    def method(self) -> str:
        """How the ranking came about, and what its scores mean."""
        if self.strategy is Strategy.WHOLE:
            return "whole: every class of the model"
        if self.strategy is Strategy.FOCUS:
            return (
                "focus: a score is the estimated chance that this is the first prompt with every needed class"
            )
        if self.ranking.exact:
            return f"{self.strategy}: exactly the best of all simple paths"
        return f"{self.strategy}: a best-first search within a budget; a better path may exist"

    def listing(self, path: RankedPath) -> str:
        is_path = self.strategy in (Strategy.JACCARD, Strategy.COSINE)
        return (" -> " if is_path else ", ").join(path.classes)


def choice_text(choice: Choice, *, prompts: bool = False) -> str:
    lines = [
        " ".join(choice.english.split()),
        f"elements: {', '.join(choice.ranking.elements) or '(none)'}",
        choice.method,
        "rank  score   chars  classes",
    ]
    for rank, (path, prompt) in enumerate(choice.prompts, 1):
        lines.append(f"{rank:4}  {path.score:5.3f}  {prompt.chars:6}  {choice.listing(path)}")
    for rank, (_, prompt) in enumerate(choice.prompts if prompts else (), 1):
        lines += ["", f"=== prompt {rank}: system", prompt.system, f"=== prompt {rank}: user", prompt.user]
    return "\n".join(lines)


def choice_row(choice: Choice, *, prompts: bool = False) -> dict[str, object]:
    paths = [
        {"classes": list(path.classes), "score": round(path.score, 6), "prompt_chars": prompt.chars}
        | ({"prompt": prompt._asdict()} if prompts else {})
        for path, prompt in choice.prompts
    ]
    return {
        "english": choice.english,
        "strategy": choice.strategy.value,
        "elements": list(choice.ranking.elements),
        "exact": choice.ranking.exact,
        "paths": paths,
    }


def choice_diagram(choice: Choice, notation: DiagramFormat) -> str:
    """The class diagram with the first prompt's classes highlighted."""
    chosen = tuple(dict.fromkeys(choice.ranking.paths[0].classes))
    around = classes_to_draw(choice.model, chosen)
    return class_diagram(choice.model, around and around[:_DRAWN], highlight=chosen, format=notation)


def choices_page(model: ClassModel, choices: Sequence[Choice]) -> str:
    from pathocl_emf.reports.page import render_page

    sections = [(choice, choice_diagram(choice, "svg")) for choice in choices]
    return render_page(f"Classes chosen in {model.name}", "paths.html", sections=sections)
