"""The networks that can be trained, by name."""

from collections.abc import Callable
from functools import partial

from beles.errors import BelesError
from beles.trainer.detection.ssanet import Detector, ssanet
from beles.trainer.labels import Labels
from beles.trainer.networks.berrynet_lite import berrynet_lite
from beles.trainer.networks.classifier import CellClassifier, Classifier
from beles.trainer.networks.efficientnet_lite1 import efficientnet_lite1
from beles.trainer.networks.lite_cnn import lite_cnn
from beles.trainer.networks.mobile import MobileTrunk
from beles.trainer.networks.mobilevit_xs import mobilevit_xs
from beles.trainer.networks.strawberry_dualnet import strawberry_dualnet

_V3_SMALL = "mobilenetv3_small_100.lamb_in1k"
_V3_LARGE = "mobilenetv3_large_100.ra_in1k"


class NoWeights(BelesError):
    """A network's ImageNet weights could not be downloaded."""


def _ours(source: str, labels: Labels, pretrained: bool, **shape: int) -> Classifier:
    trunk = MobileTrunk(source, pretrained, **shape)
    return CellClassifier(trunk, trunk.width, labels)


NETWORKS: dict[str, Callable[[Labels, bool], Classifier | Detector]] = {
    "scanner": partial(_ours, _V3_SMALL, frozen_stages=1),
    "verifier-plain": partial(_ours, _V3_LARGE, frozen_stages=2),
    "verifier": partial(_ours, _V3_LARGE, frozen_stages=2, attention_blocks=2),
    "lite-cnn": lite_cnn,
    "efficientnet-lite1": efficientnet_lite1,
    "mobilevit-xs": mobilevit_xs,
    "strawberry-dualnet": strawberry_dualnet,
    "dualnet-no-gate": partial(strawberry_dualnet, gate=False),
    "dualnet-no-transformer": partial(strawberry_dualnet, transformer=False),
    "dualnet-no-multiscale": partial(strawberry_dualnet, multiscale=False),
    "berrynet-lite": berrynet_lite,
    "berrynet-tl-eca-dc": partial(berrynet_lite, mlp=False),
    "berrynet-tl-eca": partial(berrynet_lite, mlp=False, dilation=False),
    "berrynet-tl": partial(berrynet_lite, mlp=False, dilation=False, eca=False),
    "berrynet-base": partial(berrynet_lite, mlp=False, dilation=False, eca=False),
    "ssanet": ssanet,
    "ssanet-plain": partial(ssanet, plain=True),
}


def build_network(name: str, labels: Labels, pretrained: bool) -> Classifier | Detector:
    if name not in NETWORKS:
        raise BelesError("This version of Beles has no network called {name}.", name=name)
    try:
        return NETWORKS[name](labels, pretrained)
    except OSError as error:
        raise NoWeights(
            "The ImageNet weights of {name} did not download. Connect, or add --from-scratch.", name=name
        ) from error
