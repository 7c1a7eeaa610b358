"""What the training photos of a crop can support, and what they cannot."""

from collections.abc import Sequence

from beles.datasets.sample import Sample
from beles.language import N_
from beles.vision.card import CropCard
from beles.vision.diagnosis import HEALTHY, OTHER_PROBLEM

_FEW_GROUPS = 50
_DISEASE_FLOOR = 0.7
_HEALTHY_FLOOR = 0.9
_THIN_DATA_FLOOR = 0.95


def supported(samples: Sequence[Sample]) -> CropCard:
    """The loosest rules that one crop's training photos allow. Calibration may only tighten them."""
    conditions = sorted({sample.condition for sample in samples} - {OTHER_PROBLEM})
    outdoors = {sample.condition for sample in samples if sample.setting != "lab"}
    indoors = [condition for condition in conditions if condition not in outdoors]
    limits = []
    if HEALTHY in indoors:
        # A network that has seen no sound plant outdoors may take being outdoors for a symptom.
        indoors = conditions
        limits.append(N_("It has seen no healthy plant outdoors, so it gives no answer on the plant."))
    elif indoors:
        limits.append(
            N_("Some diseases were learnt from picked leaves alone, and are not named on the plant.")
        )
    sources = {sample.source for sample in samples}
    thin = len(sources) == 1 and len({sample.group for sample in samples}) < _FEW_GROUPS
    if thin:
        limits.append(N_("Learnt from a few plants of one source. Only a near-certain answer is given."))
    floor = _THIN_DATA_FLOOR if thin else 0
    return CropCard(
        conditions,
        crop_threshold=max(floor, _DISEASE_FLOOR),
        disease_threshold=max(floor, _DISEASE_FLOOR),
        healthy_threshold=max(floor, _HEALTHY_FLOOR),
        plain_ground_only=indoors,
        limits=limits,
    )
