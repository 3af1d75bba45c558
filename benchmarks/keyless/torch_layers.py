"""The network's array operations in torch, for training."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn


class TorchLayers(nn.Module):  # type: ignore[misc]  # mypy skips torch.
    """`network.Layers`, with weights that are made at their first use."""

    concat = staticmethod(lambda parts, axis=-1: torch.cat(parts, axis))
    sigmoid, tanh, relu, log = map(staticmethod, (torch.sigmoid, torch.tanh, torch.relu, torch.log))

    def __init__(self) -> None:
        super().__init__()
        self.parts = nn.ModuleDict()

    def _part(self, name: str, make: Callable[[], nn.Module]) -> nn.Module:
        if f"{name}_" not in self.parts:
            self.parts[f"{name}_"] = make()
        return self.parts[f"{name}_"]

    def linear(self, name: str, x: Tensor, size: int) -> Tensor:
        return self._part(name, lambda: nn.Linear(x.shape[-1], size))(x)

    def table(self, name: str, rows: int, size: int) -> Tensor:
        return self._part(
            name, lambda: nn.Embedding.from_pretrained(torch.randn(rows, size) * 0.3, False)
        ).weight

    def both_ways(self, name: str, x: Tensor, present: Tensor, size: int) -> Tensor:
        forward = self.onward(f"{name}_forward", x, size)
        # Each sentence is turned round within its own length, so that the padding stays behind it.
        places = (present.sum(1, keepdim=True).long() - 1 - torch.arange(x.shape[1])) % x.shape[1]
        backward = self.onward(f"{name}_backward", self.rows(x, places), size)
        return torch.cat([forward, self.rows(backward, places)], -1)

    def onward(self, name: str, x: Tensor, size: int) -> Tensor:
        return self._part(name, lambda: nn.LSTM(x.shape[-1], size, batch_first=True))(x)[0]

    def dropout(self, x: Tensor, rate: float) -> Tensor:
        if not self.training:
            return x
        # Several times faster than torch's own, which draws a float for each value.
        kept = np.frombuffer(np.random.bytes(x.numel()), np.uint8) >= round(256 * rate)
        return x * torch.from_numpy(kept * np.float32(1 / (1 - rate))).view(x.shape)

    def softmax(self, x: Tensor) -> Tensor:
        return x.softmax(-1)

    def equal(self, x: Tensor, value: int) -> Tensor:
        return (x == value).float()

    def largest(self, x: Tensor, axis: int) -> Tensor:
        return x.max(axis).values

    def rows(self, x: Tensor, places: Tensor) -> Tensor:
        return x.gather(1, places[..., None].expand(-1, -1, x.shape[-1]))

    def columns(self, x: Tensor, places: Tensor) -> Tensor:
        return x.gather(2, places)

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            _stored(name): weight.numpy().astype(np.float16) for name, weight in self.state_dict().items()
        }


def _stored(name: str) -> str:
    return name.removeprefix("parts.").replace("_.", ".")
