"""The running statistics of batch normalisation, which an exported network uses in place of a batch's."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from beles.datasets.sample import Sample
from beles.photo.reading import read_photo
from beles.trainer.batches import sampling_chances
from beles.trainer.recipe import Recipe
from beles.vision.preprocessing import to_input

_PHOTOS_A_BATCH = 48
_MOST_BATCHES = 30


def fit_momentum_to_run(network: nn.Module, steps: int) -> None:
    """Running statistics remember a twentieth of a run at most, or a short one would export stale ones."""
    for layer in network.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.momentum = min(1, max(0.1, 20 / steps))


@torch.no_grad()
def measure_on_plain_photos(
    network: nn.Module, samples: Sequence[Sample], recipe: Recipe, device: torch.device
) -> None:
    """Training leaves the statistics of its last few pasted and relit batches, unlike the app's photos.

    `network` must be in training mode, in which its frozen layers keep their own.
    """
    norms = [layer for layer in network.modules() if isinstance(layer, nn.BatchNorm2d) and layer.training]
    momenta = [layer.momentum for layer in norms]
    for layer in norms:
        layer.reset_running_stats()
        layer.momentum = None  # every batch counts alike
    shape = min(_MOST_BATCHES, 1 + len(samples) // _PHOTOS_A_BATCH), _PHOTOS_A_BATCH
    chances = sampling_chances(samples)
    for batch in np.random.default_rng(recipe.seed).choice(len(samples), shape, p=chances):
        levels = np.stack([to_input(read_photo(samples[index].path), recipe.side) for index in batch])
        network(torch.from_numpy(levels).to(device))
    for layer, momentum in zip(norms, momenta, strict=True):
        layer.momentum = momentum
