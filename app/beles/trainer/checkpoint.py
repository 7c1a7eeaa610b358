"""A training run's folder: its checkpoint, from which it resumes or is exported."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch

from beles.datasets.sample import Sample
from beles.errors import BelesError
from beles.trainer.detection.marks import marked_labels
from beles.trainer.labels import Labels
from beles.trainer.networks import build_network
from beles.trainer.networks.ensemble import Ensemble
from beles.trainer.recipe import Recipe
from beles.trainer.selection import photo_keys

_FILE = "checkpoint.pt"


def labels_for(samples: Sequence[Sample], recipe: Recipe) -> Labels:
    return marked_labels(samples) if recipe.detects else Labels.of(samples)


@dataclass(frozen=True)
class Checkpoint:
    recipe: Recipe
    labels: Labels
    step: int
    steps: int
    states: dict[str, Any]
    curve: list[dict[str, float]] = field(default_factory=list)  # one point an epoch
    photos: tuple[str, ...] = ()  # the keys of those that it was trained on
    inherited: tuple[str, ...] = ()  # and of those that its trunk had seen in earlier runs

    @staticmethod
    def exists(run: Path) -> bool:
        return (run / _FILE).is_file()

    @classmethod
    def load(cls, run: Path) -> "Checkpoint":
        try:
            stored = torch.load(run / _FILE, map_location="cpu", weights_only=True)
            return cls(
                **{**stored, "recipe": Recipe(**stored["recipe"]), "labels": Labels(**stored["labels"])}
            )
        except (OSError, RuntimeError, UnpicklingError, EOFError, KeyError, TypeError) as error:
            raise BelesError("{file} is missing or is not a checkpoint.", file=run / _FILE) from error

    @classmethod
    def finished(cls, run: Path) -> "Checkpoint":
        checkpoint = cls.load(run)
        if checkpoint.step < checkpoint.steps:
            raise BelesError("{run} is unfinished. Repeat its `beles train` command to resume it.", run=run)
        return checkpoint

    def saw_other_than(self, samples: Sequence[Sample]) -> bool:
        return (self.labels, self.photos) != (labels_for(samples, self.recipe), photo_keys(samples))

    def save(self, run: Path) -> None:
        run.mkdir(parents=True, exist_ok=True)
        unfinished = run / f"{_FILE}.part"
        torch.save({**vars(self), "recipe": asdict(self.recipe), "labels": asdict(self.labels)}, unfinished)
        unfinished.replace(run / _FILE)

    def network(self) -> torch.nn.Module:
        seeds = self.recipe.ensemble or (self.recipe.seed,)
        members = [build_network(self.recipe.network, self.labels, pretrained=False) for _ in seeds]
        network = Ensemble(members) if self.recipe.ensemble else members[0]
        load_weights(network, self.states["network"])
        return network.eval()


def load_weights(part: torch.nn.Module | torch.optim.Optimizer, states: dict[str, Any]) -> None:
    try:
        part.load_state_dict(states)
    except RuntimeError as error:
        raise BelesError(
            "This run holds a network as another version of Beles built it. Train it again in a new folder."
        ) from error
