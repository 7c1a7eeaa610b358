"""An ImageNet teacher for the detector's trunk, which has no pretrained weights of its own."""

from typing import Any, Self

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from beles.errors import BelesError
from beles.trainer.detection.ssanet import TRUNK_WIDTHS
from beles.trainer.networks.scaling import ScalesLevels

_TEACHER = "mobilenetv4_conv_small.e2400_r224_in1k"
_SAME_STRIDES = (2, 3, 4)


class Imitation(ScalesLevels):
    """How far each of the trunk's maps is from telling what the teacher sees in the same cells."""

    def __init__(self) -> None:
        try:
            teacher: Any = timm.create_model(
                _TEACHER, pretrained=True, features_only=True, out_indices=_SAME_STRIDES
            )
        except OSError as error:
            raise BelesError(
                "The teacher's weights did not download. Connect, or add --distillation 0."
            ) from error
        super().__init__(teacher.pretrained_cfg)
        self.teacher = teacher.requires_grad_(False).to(memory_format=torch.channels_last)
        widths = zip(TRUNK_WIDTHS, teacher.feature_info.channels(), strict=True)
        self.translations = nn.ModuleList(nn.Conv2d(ours, theirs, 1) for ours, theirs in widths)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.teacher.eval()
        return self

    def forward(self, image: Tensor, details: list[Tensor]) -> Tensor:
        seen = self.teacher(self.scaled(image))
        errors = [
            # Standardised, so that every channel counts alike.
            functional.mse_loss(translate(ours), functional.batch_norm(theirs, None, None, training=True))
            for translate, ours, theirs in zip(self.translations, details, seen, strict=True)
        ]
        return torch.stack(errors).sum()
