"""An ImageNet MobileNet from timm, optionally with attention blocks on its last stage."""

from typing import Any, Self

import timm
from timm.models.vision_transformer import Block
from torch import Tensor, nn

from beles.trainer.networks.scaling import ScalesLevels


class MobileTrunk(ScalesLevels):
    """Maps NCHW levels of 0 to 255 to a feature map.

    Pretrained early stages stay frozen: they see edges and colours, and are a third of the cost of a step.
    """

    def __init__(self, name: str, pretrained: bool, *, frozen_stages: int, attention_blocks: int = 0) -> None:
        source: Any = timm.create_model(name, pretrained=pretrained)
        super().__init__(source.pretrained_cfg)
        stages = list(source.blocks)
        self.width: int = source.num_features
        self.early = nn.Sequential(source.conv_stem, source.bn1, *stages[:frozen_stages])
        self.late = nn.Sequential(*stages[frozen_stages:-1])
        self.widen = stages[-1]
        narrow = self.widen[0].conv.in_channels
        # A small layer scale lets each new block start as the identity, sparing the pretrained weights.
        self.attention = nn.Sequential(
            *(
                Block(narrow, 4, mlp_ratio=2, init_values=0.05, act_layer=nn.Hardswish)
                for _ in range(attention_blocks)
            )
        )
        self.frozen = pretrained
        self.early.requires_grad_(not self.frozen)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.early.train(mode and not self.frozen)
        return self

    def forward(self, image: Tensor) -> Tensor:
        cells = self.late(self.early(self.scaled(image)))
        if len(self.attention):
            grid = cells.permute(0, 2, 3, 1)
            cells = self.attention(grid.flatten(1, 2)).reshape(grid.shape).permute(0, 3, 1, 2)
        return self.widen(cells)
