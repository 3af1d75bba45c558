"""A masked language model that scores only the label words, and only at the mask."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from nfr.errors import NfrError
from nfr.study.prompts import Prompt

FrozenStates = dict[Prompt, Tensor]
"""What the frozen layers make of each prompt."""


class _ReachedTunedLayers(Exception):
    """Ends a forward pass whose frozen half is all that was wanted."""


class PromptNetwork(nn.Module):  # type: ignore[misc]
    """A private copy of a pretrained model, with label words and learnable ``[P]`` embeddings."""

    def __init__(
        self, pretrained: Any, pieces: list[list[list[int]]], soft_tokens: int, layers: int | None
    ) -> None:
        super().__init__()
        self.model = copy.deepcopy(pretrained).eval()
        self.label_words = _label_word_layer(self.model.get_output_embeddings(), pieces)
        self.model.set_output_embeddings(self.label_words)
        vocabulary = self.model.get_input_embeddings().weight.detach()
        self.soft = nn.Parameter(torch.randn(soft_tokens, vocabulary.shape[1]) * vocabulary.std())
        self.soft.requires_grad_(soft_tokens > 0)
        self.frozen_layers = 0
        if layers is not None:
            self.frozen_layers = max(0, len(self._stack()) - layers)
            self.model.base_model.requires_grad_(False)
            self._stack()[self.frozen_layers :].requires_grad_(True)

    def use_dropout(self, on: bool) -> None:
        """Switch dropout in the tuned layers; frozen ones have none, so their output can be kept."""
        (self._stack()[self.frozen_layers :] if self.frozen_layers else self.model).train(on)

    def forward(self, prompts: Sequence[Prompt], states: FrozenStates) -> Tensor:
        """One row of label scores for each prompt. ``states`` is read and filled."""
        if not self.frozen_layers or self.soft.requires_grad:
            return self._score(prompts)
        if missing := [prompt for prompt in prompts if prompt not in states]:
            states.update(self._run_frozen_layers(missing))
        with self._starting_from(pad_sequence([states[p] for p in prompts], batch_first=True)):
            return self._score(prompts)

    def _score(self, prompts: Sequence[Prompt]) -> Tensor:
        with self._keeping_only([prompt.mask for prompt in prompts]):
            logits: Tensor = self.model(**self._inputs(prompts)).logits
        return logits[:, 0]

    def _inputs(self, prompts: Sequence[Prompt]) -> dict[str, Tensor]:
        device = self.soft.device
        rows = [torch.tensor(prompt.ids, device=device) for prompt in prompts]
        embedded = self.model.get_input_embeddings()(pad_sequence(rows, batch_first=True)).clone()
        if len(self.soft):
            for row, prompt in enumerate(prompts):
                embedded[row, list(prompt.soft)] = self.soft
        attended = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        return {"inputs_embeds": embedded, "attention_mask": attended}

    def _stack(self) -> nn.ModuleList:
        for module in self.model.base_model.modules():
            if isinstance(module, nn.ModuleList) and len(module) == self._depth:
                return module
        raise NfrError(f"cannot freeze layers of a {self.model.config.model_type} model; use --full")

    @property
    def _depth(self) -> int:
        return int(self.model.config.num_hidden_layers)

    def _run_frozen_layers(self, prompts: Sequence[Prompt]) -> FrozenStates:
        states: FrozenStates = {}

        def record(_layer: nn.Module, arguments: tuple[Tensor, ...]) -> None:
            for prompt, hidden in zip(prompts, arguments[0], strict=True):
                states[prompt] = hidden[: len(prompt.ids)]
            raise _ReachedTunedLayers

        with self._stack()[self.frozen_layers].register_forward_pre_hook(record), torch.no_grad():
            try:
                self.model(**self._inputs(prompts))
            except _ReachedTunedLayers:
                return states
        raise AssertionError("the model skipped one of its layers")

    @contextmanager
    def _starting_from(self, hidden: Tensor) -> Iterator[None]:
        """Take the frozen layers out, and feed ``hidden`` to the first tuned one."""
        stack = self._stack()
        layers = list(stack)
        del stack[: self.frozen_layers]
        try:
            with stack[0].register_forward_pre_hook(lambda _, given: (hidden, *given[1:])):
                yield
        finally:
            del stack[:]
            stack.extend(layers)

    @contextmanager
    def _keeping_only(self, positions: list[int]) -> Iterator[None]:
        """Drop every position but the mask's as soon as no other can affect it."""

        def at_mask(hidden: Tensor) -> Tensor:
            return hidden[list(range(len(positions))), positions].unsqueeze(1)

        if self.model.config.model_type in ("bert", "roberta", "xlm-roberta"):
            # After the last attention, which saves three quarters of that layer's work.
            narrowed = self.model.base_model.encoder.layer[-1].attention.output
        else:
            narrowed = self.label_words
        with narrowed.register_forward_pre_hook(lambda _, given: tuple(map(at_mask, given))):
            yield


def _label_word_layer(vocabulary: nn.Linear, pieces: list[list[list[int]]]) -> nn.Linear:
    """An output layer with one whole-word entry per label, in place of the vocabulary.

    One mask cannot predict ``usa ##bility``, and its first piece alone means something else. Each
    entry therefore starts as the mean of all the word's pieces, and is then tuned on its own.
    """

    def pooled(rows: Tensor) -> Tensor:
        means = [torch.stack([rows[word].mean(0) for word in words]).mean(0) for words in pieces]
        return torch.stack(means)

    layer = nn.Linear(vocabulary.in_features, len(pieces))
    with torch.no_grad():
        layer.weight.copy_(pooled(vocabulary.weight))
        layer.bias.copy_(pooled(vocabulary.bias) if vocabulary.bias is not None else torch.zeros(1))
    return layer
