"""The one entry to every strategy."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from pathocl_emf.errors import PathOCLError
from pathocl_emf.model.class_model import ClassModel
from pathocl_emf.retrieval.graph import class_graph, relevant_classes
from pathocl_emf.retrieval.paper import PathRanker, extract_elements
from pathocl_emf.retrieval.strategy import RankedPath, Ranking, Strategy

if TYPE_CHECKING:
    from pathocl_emf.retrieval.focus.ranker import FocusRanker

__all__ = ["RankedPath", "Ranking", "Retriever", "Strategy"]

MAX_SENTENCE = 5000


class Retriever:
    """Chooses classes of one model for any number of sentences. It indexes the model when first asked."""

    def __init__(self, model: ClassModel) -> None:
        self.model = model
        self._classes = relevant_classes(model)
        if not self._classes:
            raise PathOCLError(f"{model.path or model.name}: the model has no class to write a rule about")

    def rank(
        self, sentence: str, strategy: Strategy | str = Strategy.FOCUS, k: int = 1, context: str | None = None
    ) -> Ranking:
        """The classes of up to `k` prompts. Each holds `context`, a class or `Class::operation`, if given."""
        if k < 1:
            raise PathOCLError(f"k must be at least 1, not {k}")
        strategy = Strategy(strategy)
        # spaCy refuses the lone surrogates that a mis-decoded command line can hold.
        sentence = sentence.encode(errors="replace").decode()
        owner = self.check(sentence, context)
        if strategy is Strategy.WHOLE:
            return Ranking(extract_elements(sentence), (RankedPath(self._classes, 1.0),), exact=True)
        if strategy is Strategy.FOCUS:
            return self._focus.rank(sentence, k, owner)
        return self._paper.rank(sentence, strategy, k, owner)

    def check(self, sentence: str, context: str | None) -> str | None:
        """Refuse what `rank` would, without its work. The result is the class that `context` names."""
        if len(sentence) > MAX_SENTENCE:
            raise PathOCLError(f"a rule can have {MAX_SENTENCE} characters, and this has {len(sentence)}")
        return self._context_class(context) if context else None

    def _context_class(self, context: str) -> str:
        written = context.partition("(")[0].strip()
        for wanted in (written, written.rpartition("::")[0]):
            if wanted in self._classes:
                return wanted
            simple = wanted.rpartition("::")[2].lower()
            alike = [name for name in self._classes if name.rpartition("::")[2].lower() == simple]
            if len(alike) == 1:
                return alike[0]
        from rapidfuzz import process

        nearest = process.extractOne(written, self._classes, processor=str.lower, score_cutoff=60)
        hint = f"; did you mean '{nearest[0]}'?" if nearest else ""
        raise PathOCLError(f"the context '{context}' is not a class of {self.model.name}{hint}")

    @cached_property
    def _paper(self) -> PathRanker:
        return PathRanker(class_graph(self.model))

    @cached_property
    def _focus(self) -> FocusRanker:
        from pathocl_emf.retrieval.focus.ranker import FocusRanker

        return FocusRanker(self.model)
