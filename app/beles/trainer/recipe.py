"""Everything that decides what one training run makes."""

from dataclasses import dataclass, replace
from typing import Any

from beles.datasets.sample import Sample
from beles.errors import BelesError
from beles.photo.reading import WORKING_SIDE

_SELECTORS = ("crop", "condition", "source", "setting")
DETECTORS = ("ssanet", "ssanet-plain")
_SMALLEST_SIDE = 96  # below it a last feature map is nearly all padding, and teaches little for a larger one


@dataclass(frozen=True)
class Recipe:
    network: str
    side: int
    epochs: float
    learning_rate: float = 1.5e-3
    trunk_pace: float = 0.5  # the share of the learning rate at which pretrained layers move
    batch_size: int = 32
    pasted_share: float = 0.35
    distillation: float = 1.0
    plain_norms: bool = False  # measure the batch statistics anew on unaltered photos at the end
    grow: bool = True  # begin with smaller pictures
    pretrained: bool = True
    seed: int = 0
    withhold: tuple[str, ...] = ()  # each like "crop=tomato,condition=healthy,setting=web"
    only: str = ""  # a crop to train on alone, with the photos of no crop
    folds: int = 0  # how many folds `train` and `val` are divided into anew
    fold: int = 0  # the one that serves as `val`, counted from 1
    patience: int = 0  # stop after this many epochs with no gain on `val`, and keep the best
    start_from: str = ""  # a run whose weights this one starts with
    ensemble: tuple[int, ...] = ()  # the seeds of the runs that were joined to make this one

    def __post_init__(self) -> None:
        for rule in self.withhold:
            _parse(rule)

    @property
    def detects(self) -> bool:
        """Whether the network finds boxes, and does not name whole photos."""
        return self.network in DETECTORS

    def withheld_by(self, sample: Sample) -> str | None:
        """The first rule that keeps this photo out of training."""
        for rule in self.withhold:
            if all(getattr(sample, column) == value for column, value in _parse(rule).items()):
                return rule
        return None

    def side_at(self, progress: float) -> int:
        """Small pictures teach most of the task at a fraction of the cost, so only the end is full size."""
        if self.patience or not self.grow:  # with patience, any epoch may be the last
            return self.side
        share = 0.7 if progress < 0.55 else 0.8 if progress < 0.85 else 1
        return max(min(self.side, _SMALLEST_SIDE), round(self.side * share / 32) * 32)


_OURS = Recipe("", side=288, epochs=14, plain_norms=True)
# The papers' networks keep their papers' settings, and have no teacher.
_CACTUS_PAPER = Recipe("", side=256, epochs=50, learning_rate=2e-4, distillation=0)
_DUALNET = Recipe("", 128, 500, 1e-3, batch_size=64, distillation=0, pretrained=False, patience=10)
_BERRYNET = Recipe("", 224, 120, 1e-3, batch_size=8, distillation=0)
# Not the paper's 640 px: the app reads no photo larger than this.
_SSANET = Recipe("", WORKING_SIDE, 100, 3e-3, batch_size=16, pasted_share=0, distillation=0, pretrained=False)

ABLATIONS = {
    "strawberry-dualnet": ("dualnet-no-gate", "dualnet-no-transformer", "dualnet-no-multiscale"),
    "berrynet-lite": ("berrynet-base", "berrynet-tl", "berrynet-tl-eca", "berrynet-tl-eca-dc"),
}

DEFAULTS = {
    # Its ImageNet weights are a third the size of the verifier's, so equal steps would undo them.
    "scanner": replace(_OURS, side=256, epochs=18, batch_size=64, trunk_pace=0.15),
    "verifier": _OURS,
    "verifier-plain": _OURS,
    "lite-cnn": replace(_CACTUS_PAPER, pretrained=False),
    "efficientnet-lite1": _CACTUS_PAPER,
    "mobilevit-xs": _CACTUS_PAPER,
    "strawberry-dualnet": _DUALNET,
    **dict.fromkeys(ABLATIONS["strawberry-dualnet"], _DUALNET),
    "berrynet-lite": _BERRYNET,
    **dict.fromkeys(ABLATIONS["berrynet-lite"], _BERRYNET),
    "berrynet-base": replace(_BERRYNET, pretrained=False),
    **dict.fromkeys(DETECTORS, _SSANET),
}


def recipe_for(network: str, **changes: object) -> Recipe:
    """The network's default recipe, with each change that is not None."""
    if network not in DEFAULTS:
        raise BelesError(
            "No network is called {name}. Choose from {names}.", name=network, names=", ".join(DEFAULTS)
        )
    given: dict[str, Any] = {key: value for key, value in changes.items() if value is not None}
    recipe = replace(DEFAULTS[network], network=network, **given)
    if recipe.pretrained and not DEFAULTS[network].pretrained:
        raise BelesError("{name} has no ImageNet weights. Leave out --pretrained.", name=network)
    if recipe.detects and recipe.pasted_share:
        raise BelesError("{name} learns from whole photos. Leave out --pasted-share.", name=network)
    if recipe.side % 32:
        raise BelesError("The side must be a multiple of 32, and {side} is not.", side=recipe.side)
    if recipe.fold > recipe.folds:
        raise BelesError("--fold {fold} needs --folds of {fold} or more.", fold=recipe.fold)
    return recipe


def _parse(rule: str) -> dict[str, str]:
    wanted = {
        column.strip(): value.strip() for column, _, value in (p.partition("=") for p in rule.split(","))
    }
    if not all(column in _SELECTORS and value for column, value in wanted.items()):
        raise BelesError(
            "Cannot withhold {rule}. Write column=value, with columns from {columns}.",
            rule=repr(rule),
            columns=", ".join(_SELECTORS),
        )
    return wanted
