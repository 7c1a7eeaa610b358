"""Levels of 0 to 255, scaled as a timm model's weights expect."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn


class ScalesLevels(nn.Module):
    """A base and not a layer, since checkpoints hold `mean` and `deviation` under the network's own name."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, pretrained_config: Mapping[str, Any]) -> None:
        super().__init__()
        for buffer, key in (("mean", "mean"), ("deviation", "std")):
            self.register_buffer(buffer, 255 * torch.tensor(pretrained_config[key]).view(1, 3, 1, 1))

    def scaled(self, image: Tensor) -> Tensor:
        return (image - self.mean) / self.deviation
