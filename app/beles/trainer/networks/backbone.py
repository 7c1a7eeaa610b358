"""A whole timm model up to its last feature map."""

from typing import Any

import timm
from torch import Tensor

from beles.trainer.networks.scaling import ScalesLevels


class Backbone(ScalesLevels):
    """Maps NCHW levels of 0 to 255 to a feature map, scaling them as the model's weights expect."""

    def __init__(self, name: str, pretrained: bool) -> None:
        model: Any = timm.create_model(name, pretrained=pretrained, num_classes=0)
        super().__init__(model.pretrained_cfg)
        self.model = model
        self.width: int = model.num_features

    def forward(self, image: Tensor) -> Tensor:
        return self.model.forward_features(self.scaled(image))
