"""A detector's learning curve."""

from collections.abc import Sequence
from statistics import fmean

import torch
from torch import Tensor, nn

from beles.datasets.sample import Sample
from beles.errors import BelesError
from beles.trainer.detection.marks import sick_regions
from beles.trainer.detection.scoring import Matches, Search
from beles.trainer.labels import Labels
from beles.trainer.recipe import Recipe
from beles.trainer.watching import Point, Watch
from beles.vision.boxes.proposals import Proposals

_SCORED_POINTS = 5


class BoxWatch(Watch):
    """Takes the mAP50 of `val` a few times a run; with patience, after each epoch."""

    def __init__(self, samples: Sequence[Sample], labels: Labels, recipe: Recipe) -> None:
        val = [s for s in samples if s.split == "val" and sick_regions(s) and not recipe.withheld_by(s)]
        if not val:
            raise BelesError("No val photo has a sick part marked, so a detector could not be calibrated.")
        super().__init__(val, recipe)
        self._conditions = labels.symptoms[1:]
        self._losses: list[float] = []

    def note(self, outcome: Tensor, symptoms: Tensor) -> None:
        self._losses.append(outcome.item())

    def _measure(self, network: nn.Module, epoch: float, device: torch.device) -> Point:
        point = {"train_loss": round(fmean(self._losses), 4)}
        self._losses = []
        scored = sum("val_map50" in earlier for earlier in self.curve)
        if self._recipe.patience or epoch * _SCORED_POINTS >= (scored + 1) * self._recipe.epochs:
            point["val_map50"] = round(self._map50(network, device), 4)
        return point

    def _merit(self, point: Point) -> tuple[float, float]:
        """Among equals the best has the lowest loss, since the first epochs may all score 0."""
        return point["val_map50"], -point["train_loss"]

    def _map50(self, network: nn.Module, device: torch.device) -> float:
        scores, boxes = (found.numpy() for found in self._read_val(network, device, "scores", "boxes"))
        searches = [
            Search.of(sample, Proposals(self._conditions, *outputs), self._conditions)
            for sample, *outputs in zip(self._val, scores, boxes, strict=True)
        ]
        return Matches(searches, only_at_half=True).map50
