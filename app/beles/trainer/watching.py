"""The learning curve of a run, and early stopping on it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from beles.datasets.sample import Sample
from beles.photo.reading import read_photo
from beles.trainer.recipe import Recipe
from beles.trainer.selection import spread
from beles.vision.preprocessing import to_input

_ENOUGH_FOR_A_CURVE = 300

Point = dict[str, float]


class Watch(ABC):
    """Scores the network on unaltered `val` photos as it learns. With patience, it keeps the best."""

    def __init__(self, val: Sequence[Sample], recipe: Recipe) -> None:
        self._val = val if recipe.patience else spread(val, _ENOUGH_FOR_A_CURVE)
        levels = [to_input(read_photo(sample.path), recipe.side).astype(np.uint8) for sample in self._val]
        self._images = torch.from_numpy(np.array(levels))
        self._recipe = recipe
        self.curve: list[Point] = []
        self.best: dict[str, Any] = {}

    @abstractmethod
    def note(self, outcome: Tensor, symptoms: Tensor) -> None:
        """What the objective returned beside the loss for one training batch, and the batch's truth."""

    @abstractmethod
    def _measure(self, network: nn.Module, epoch: float, device: torch.device) -> Point:
        """The scores of the batches noted since the last call, and of `val`."""

    @abstractmethod
    def _merit(self, point: Point) -> tuple[float, float]:
        """Greater for a better epoch."""

    def end_epoch(self, network: nn.Module, epoch: float, device: torch.device) -> None:
        self.curve.append({"epoch": round(epoch, 2), **self._measure(network, epoch, device)})
        if self._recipe.patience and not self._epochs_since_best():
            self.best = deepcopy(network.state_dict())

    @property
    def out_of_patience(self) -> bool:
        return bool(self.best) and self._epochs_since_best() >= self._recipe.patience

    def _epochs_since_best(self) -> int:
        merits = [self._merit(point) for point in self.curve]
        return len(merits) - 1 - merits.index(max(merits))

    @torch.no_grad()
    def _read_val(self, network: nn.Module, device: torch.device, *outputs: str) -> list[Tensor]:
        network.eval()
        found = []
        for batch in self._images.split(self._recipe.batch_size):
            named = network(batch.to(device).float())
            found.append([named[name].cpu() for name in outputs])
        network.train()
        return [torch.cat(column) for column in zip(*found, strict=True)]
