"""One retriever for each model in use, so that a model is indexed once however many callers ask."""

from functools import lru_cache
from typing import TYPE_CHECKING

from pathocl_emf.model.class_model import ClassModel

if TYPE_CHECKING:
    from pathocl_emf.retrieval.retriever import Retriever


@lru_cache(maxsize=4)
def retriever_of(model: ClassModel) -> "Retriever":
    from pathocl_emf.retrieval.retriever import Retriever

    return Retriever(model)
