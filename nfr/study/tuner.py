"""Tune a masked language model on one template, and predict with it."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

import torch

from nfr.pretrained import best_device, load_pretrained
from nfr.study.network import FrozenStates, PromptNetwork
from nfr.study.prompts import Prompt, fill, label_pieces
from nfr.study.settings import Tuning
from nfr.study.templates import Template

# New or nearly new weights must move further than pretrained ones.
_LABEL_WORD_RATE = 5e-4
_SOFT_TOKEN_RATE = 5e-3
_WARM_UP = 0.1
_LENGTH_JITTER = 0.1


class PromptTuner:
    """Trains one template; every :meth:`fit` starts again from the pretrained weights."""

    def __init__(self, template: Template, words: Mapping[str, Sequence[str]], tuning: Tuning) -> None:
        self.template, self.labels, self.tuning = template, list(words), tuning
        self._tokenizer, self._pretrained = load_pretrained(tuning.model, "AutoModelForMaskedLM")
        self._pieces = label_pieces(words, self._tokenizer)
        self._states: FrozenStates = {}
        self.network = self._new_network()

    def fit(self, texts: Sequence[str], labels: Sequence[str]) -> list[float]:
        """Minimise cross-entropy over the label words at the mask; return each step's loss."""
        network = self.network = self._new_network()
        if self.template.soft_tokens:
            self._states.clear()  # They depend on the [P] embeddings, which are learnt anew.
        prompts = self._prompts(texts)
        targets = torch.tensor([self.labels.index(label) for label in labels], device=best_device())
        shuffler = random.Random(self.tuning.seed)
        batches = [batch for _ in range(self.tuning.epochs) for batch in self._batches(prompts, shuffler)]
        optimizer, schedule = self._optimizer(len(batches))
        network.use_dropout(True)
        losses = []
        for step, batch in enumerate(batches):
            if step == self.tuning.soft_steps:
                network.soft.requires_grad_(False)
            scores = self.network([prompts[row] for row in batch], self._states)
            loss = torch.nn.functional.cross_entropy(scores, targets[batch])
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            losses.append(loss.item())
        network.use_dropout(False)
        return losses

    def predict(self, texts: Sequence[str]) -> list[str]:
        """The label whose word scores highest at the mask, for each text."""
        prompts = self._prompts(texts)
        answers: dict[int, int] = {}
        with torch.no_grad():
            for batch in self._batches(prompts, random.Random(0)):
                scores = self.network([prompts[row] for row in batch], self._states)
                answers.update(zip(batch, scores.argmax(1).tolist(), strict=True))
        return [self.labels[answers[row]] for row in range(len(prompts))]

    def _new_network(self) -> PromptNetwork:
        torch.manual_seed(self.tuning.seed)
        soft_tokens, layers = self.template.soft_tokens, self.tuning.layers
        network = PromptNetwork(self._pretrained, self._pieces, soft_tokens, layers)
        network.to(best_device())
        return network

    def _prompts(self, texts: Sequence[str]) -> list[Prompt]:
        return [fill(self.template, t, self._tokenizer, self.tuning.max_tokens) for t in texts]

    def _batches(self, prompts: Sequence[Prompt], shuffler: random.Random) -> list[list[int]]:
        """Rows of about equal length go together, so that little time is spent on padding."""
        lengths = [len(p.ids) * (1 + _LENGTH_JITTER * shuffler.random()) for p in prompts]
        rows = sorted(range(len(prompts)), key=lengths.__getitem__)
        size = self.tuning.batch_size
        batches = [rows[start : start + size] for start in range(0, len(rows), size)]
        shuffler.shuffle(batches)
        return batches

    def _optimizer(self, steps: int) -> tuple[torch.optim.Optimizer, torch.optim.lr_scheduler.LambdaLR]:
        words = list(self.network.label_words.parameters())
        own = {id(weight) for weight in words}
        tuned = [w for w in self.network.model.parameters() if w.requires_grad and id(w) not in own]
        groups: list[dict[str, Any]] = [
            {"params": tuned, "lr": self.tuning.learning_rate},
            {"params": words, "lr": _LABEL_WORD_RATE},
            {"params": [self.network.soft], "lr": _SOFT_TOKEN_RATE},
        ]
        optimizer = torch.optim.AdamW(groups, fused=True)

        def rise_then_fall(step: int) -> float:
            return min((step + 1) / (_WARM_UP * steps), (steps - step) / ((1 - _WARM_UP) * steps), 1)

        return optimizer, torch.optim.lr_scheduler.LambdaLR(optimizer, rise_then_fall)
