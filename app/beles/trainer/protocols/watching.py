"""A classifier's learning curve."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from beles.datasets.sample import NO_CROP, Sample
from beles.errors import BelesError
from beles.trainer.labels import IGNORED, Labels
from beles.trainer.precision import mixed_precision
from beles.trainer.recipe import Recipe
from beles.trainer.watching import Point, Watch


class SymptomWatch(Watch):
    """Takes the loss and accuracy of the symptoms after each epoch."""

    def __init__(self, samples: Sequence[Sample], labels: Labels, recipe: Recipe) -> None:
        val = [
            s
            for s in samples
            if s.split == "val" and s.crop != NO_CROP and not recipe.withheld_by(s)
            if s.crop in labels.subjects and s.condition in labels.symptoms
        ]
        if recipe.patience and not val:
            raise BelesError("Early stopping needs val photos. Add some, or train with --patience 0.")
        super().__init__(val, recipe)
        self._targets = torch.tensor([labels.targets(sample)[1] for sample in self._val])
        self._trained: list[tuple[Tensor, Tensor]] = []

    def note(self, outcome: Tensor, symptoms: Tensor) -> None:
        self._trained.append((outcome.cpu(), symptoms))

    def _measure(self, network: nn.Module, epoch: float, device: torch.device) -> Point:
        point = _scores("train", *(torch.cat(column) for column in zip(*self._trained, strict=True)))
        self._trained = []
        if self._val:
            with mixed_precision(device):
                (logits,) = self._read_val(network, device, "symptoms")
            point |= _scores("val", logits, self._targets)
        return point

    def _merit(self, point: Point) -> tuple[float, float]:
        return point["val_accuracy"], -point["val_loss"]


def _scores(split: str, logits: Tensor, targets: Tensor) -> Point:
    logits, targets = logits[targets != IGNORED], targets[targets != IGNORED]
    if not len(targets):
        return {}
    return {
        f"{split}_loss": round(functional.cross_entropy(logits, targets).item(), 4),
        f"{split}_accuracy": round((logits.argmax(1) == targets).float().mean().item(), 4),
    }
