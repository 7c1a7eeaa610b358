"""Fit a card's logit scales and thresholds to the `val` photos."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from tqdm import tqdm

from beles.datasets.sample import NO_CROP, Sample
from beles.photo.ground import is_on_plain_ground
from beles.photo.reading import read_photo
from beles.trainer.labels import subject_of
from beles.vision.belief import Belief
from beles.vision.card import Card, CropCard
from beles.vision.diagnosis import HEALTHY, Diagnosis, Outcome
from beles.vision.judging import judge, scanner_settles
from beles.vision.look import verify
from beles.vision.pack import Pack
from beles.vision.reading import Reading

# Web photos are the nearest to a stranger's, and lab photos the furthest.
_SETTING_WEIGHTS = {"web": 3.0, "field": 1.0, "lab": 0.3}
_RIGHT_AT_LEAST = {"web": 0.92, "field": 0.98, "lab": 0.97}
# The verifier leads, but cannot reach a threshold of 0.7 against a scanner that rules its answer out.
_WEIGHTS = (0.5, 1.0)
_SICK_CALLED_HEALTHY = 0.01
_FOREIGN_DIAGNOSED = 0.01
_CONFUSED_BELOW = 0.8  # of first guesses right outdoors
_CONFUSED_FLOOR = 0.95
_STEPS = (0.75, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995, 0.999)


@dataclass(frozen=True)
class Seen:
    sample: Sample
    readings: list[Reading]
    on_plain_ground: bool


def see(pack: Pack, samples: Sequence[Sample]) -> list[Seen]:
    """Every network's logits for each photo."""
    nothing = np.empty(0, np.float32)
    seen = []
    for sample in tqdm(samples, desc="calibrating", unit="photo"):
        picture = read_photo(sample.path)
        readings = [pack.network(0).read(picture)]
        if len(pack.card.networks) > 1:
            readings.append(verify(pack.network(1), picture))
        logits = [replace(reading, maps=nothing, features=nothing) for reading in readings]
        seen.append(Seen(sample, logits, is_on_plain_ground(picture)))
    return seen


def calibrate(card: Card, seen: Sequence[Seen]) -> Card:
    card = _with_scales(card, seen)
    beliefs = [(photo, Belief.of(card, photo.readings)) for photo in seen]
    card = replace(card, crops={crop: _tighten(card, crop, beliefs) for crop in card.crops})
    return _with_settling(card, beliefs) if len(card.networks) > 1 else card


def _with_scales(card: Card, seen: Sequence[Seen]) -> Card:
    networks = []
    for tier, network in enumerate(card.networks):
        subjects = [(p.sample, subject_of(p.sample), p.readings[tier].subjects) for p in seen]
        symptoms = [(p.sample, p.sample.condition, p.readings[tier].symptoms) for p in seen]
        scales = _scale_for(card.subjects, subjects), _scale_for(card.symptoms, symptoms)
        networks.append(
            replace(network, subject_scale=scales[0], symptom_scale=scales[1], weight=_WEIGHTS[tier])
        )
    return replace(card, networks=networks)


def _scale_for(names: list[str], photos: Sequence[tuple[Sample, str, np.ndarray]]) -> float:
    known = [
        (logits, names.index(truth), _SETTING_WEIGHTS.get(sample.setting, 1))
        for sample, truth, logits in photos
        if truth in names
    ]
    return fit_scale(*map(np.array, zip(*known, strict=True)))


def fit_scale(logits: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> float:
    """The factor for photos x classes that makes the targets likeliest."""

    def surprise(scale: float) -> float:
        logs = log_softmax(scale * logits, axis=1)
        return -np.average(logs[np.arange(len(targets)), targets], weights=weights)

    # The upper bound keeps a small `val` with no mistake in it from making every answer certain.
    return round(float(minimize_scalar(surprise, bounds=(0.05, 2)).x), 3)


def _tighten(card: Card, crop: str, beliefs: Sequence[tuple[Seen, Belief]]) -> CropCard:
    """Raise each of a crop's thresholds until its answers on `val` are right often enough.

    One threshold serves all its diseases: `val` has too few mistakes to tell which of them are safe.
    """
    own = [(photo, belief) for photo, belief in beliefs if photo.sample.crop == crop]
    foreign = [(photo, belief) for photo, belief in beliefs if photo.sample.crop != crop]
    sick = [(photo, belief) for photo, belief in own if photo.sample.condition != HEALTHY]
    picked = [(photo, belief) for photo, belief in own if photo.sample.setting == "lab"]
    outdoors = [(photo, belief) for photo, belief in own if photo.sample.setting != "lab"]

    def answers(rules: CropCard, photos: Iterable[tuple[Seen, Belief]]) -> list[tuple[Sample, Diagnosis]]:
        trial = replace(card, crops={**card.crops, crop: rules})
        judged = (
            (photo.sample, judge(trial, crop, belief, photo.on_plain_ground)) for photo, belief in photos
        )
        return [(sample, diagnosis) for sample, diagnosis in judged if diagnosis.outcome is Outcome.DIAGNOSED]

    def rejects_others(rules: CropCard) -> bool:
        plants = [pair for pair in foreign if pair[0].sample.crop == NO_CROP]
        return all(len(answers(rules, part)) <= _FOREIGN_DIAGNOSED * len(part) for part in (foreign, plants))

    def misses_no_sickness(rules: CropCard) -> bool:
        return sum(d.condition == HEALTHY for _, d in answers(rules, sick)) <= _SICK_CALLED_HEALTHY * len(
            sick
        )

    def is_right_outdoors(rules: CropCard) -> bool:
        return _few_are_wrong(answers(rules, outdoors))

    def is_right(rules: CropCard) -> bool:
        return _few_are_wrong(answers(rules, picked)) and is_right_outdoors(rules)

    rules = _raise(card.crops[crop], ["crop_threshold"], rejects_others)
    rules = _raise(rules, ["healthy_threshold"], misses_no_sickness)
    both = ["disease_threshold", "healthy_threshold"]
    if _often_confused(card, crop, outdoors):
        rules = _raise(rules, both, lambda further: further.disease_threshold >= _CONFUSED_FLOOR)
    if not is_right_outdoors(rules):
        # The first step that passes lies just above these photos' mistakes, and would let in others'.
        passing = _raise(rules, both, is_right_outdoors)
        rules = _raise(passing, both, lambda further: further.disease_threshold > passing.disease_threshold)
    return _raise(rules, both, is_right)


def _often_confused(card: Card, crop: str, outdoors: Sequence[tuple[Seen, Belief]]) -> bool:
    """Such a crop gives so few answers on `val` that a threshold can pass there by luck."""
    rules = card.crops[crop]
    guesses = [
        judge(card, crop, belief, on_plain_ground=True).candidates[0].condition == photo.sample.condition
        for photo, belief in outdoors
        if photo.sample.condition in rules.conditions and not rules.needs_plain_ground
    ]
    return sum(guesses) < _CONFUSED_BELOW * len(guesses)


def _few_are_wrong(given: Sequence[tuple[Sample, Diagnosis]]) -> bool:
    """The answers share one allowance, or two mistakes among a few web photos would silence a whole crop."""
    allowance = sum(1 - _RIGHT_AT_LEAST[sample.setting] for sample, _ in given)
    return sum(diagnosis.condition != sample.condition for sample, diagnosis in given) <= allowance


def _raise(rules: CropCard, thresholds: Sequence[str], good_enough: Callable[[CropCard], bool]) -> CropCard:
    for step in _STEPS:
        if good_enough(rules):
            break
        raised: dict[str, Any] = {name: max(step, getattr(rules, name)) for name in thresholds}
        rules = replace(rules, **raised)
    return rules


def _with_settling(card: Card, beliefs: Sequence[tuple[Seen, Belief]]) -> Card:
    """Let the scanner answer alone only when it is surer than in any mistake that the verifier mends."""
    mended = []
    for photo, together in beliefs:
        alone, sample = Belief.of(card, photo.readings[:1]), photo.sample
        truth = subject_of(sample), None if sample.crop == NO_CROP else sample.condition
        if _verdict(card, alone) not in (truth, _verdict(card, together)):
            mended.append(alone)
    for step in (step for step in _STEPS if step >= 0.95):
        trial = replace(card, settle_threshold=step)
        if not any(scanner_settles(trial, alone) for alone in mended):
            return trial
    return card


def _verdict(card: Card, belief: Belief) -> tuple[str, str | None]:
    is_crop = belief.subject in card.crops
    return belief.subject, judge(card, belief.subject, belief, True).condition if is_crop else None
