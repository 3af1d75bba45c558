"""How much of the language model is tuned, and for how long."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Tuning:
    """One training recipe. The defaults are the light one, which suits a laptop."""

    model: str = "google-bert/bert-base-uncased"
    layers: int | None = 3
    """How many of the top layers learn; None for every weight, word embeddings included."""
    epochs: int = 2
    soft_steps: int | None = 20
    """The ``[P]`` embeddings learn during this many first steps; None for all steps.

    Their gradient crosses every layer. Once they rest, the frozen layers run once per sentence.
    """
    batch_size: int = 8
    learning_rate: float = 2e-4
    max_tokens: int = 64
    """Longer requirements are cut; the template never is."""
    seed: int = 0

    def describe(self) -> str:
        """The recipe in words, to stand beside every figure."""
        layers = "all weights" if self.layers is None else f"top {self.layers} layers"
        soft = "throughout" if self.soft_steps is None else f"in the first {self.soft_steps} steps"
        epochs = "1 epoch" if self.epochs == 1 else f"{self.epochs} epochs"
        return (
            f"{self.model}, {layers} tuned, {epochs}, batches of {self.batch_size}, "
            f"learning rate {self.learning_rate:g}, [P] learnt {soft}, "
            f"texts cut at {self.max_tokens} tokens, seed {self.seed}"
        )


LIGHT = Tuning()
FULL = Tuning(layers=None, epochs=4, soft_steps=None, batch_size=16, learning_rate=3e-5, max_tokens=256)
