"""What the trainer fits on, what it lets a card claim, and how it counts."""

from pathlib import Path

import numpy as np
import pytest

from beles.datasets.manifest import read_manifest
from beles.datasets.sample import Sample
from beles.vision.card import Card, CropCard, NetworkCard
from beles.vision.reading import Reading, softmax

pytestmark = pytest.mark.trainer


def sample(condition, setting="field", group="g", split="train", crop="bean"):
    return Sample(Path(), crop, condition, split, group, setting, setting)


def test_only_train_photos_that_are_not_withheld_are_fitted():
    from beles.trainer.recipe import recipe_for
    from beles.trainer.selection import training_part

    kept = sample("rust")
    others = [sample("rust", split=split) for split in ("val", "test", "stranger", "new-crop")]
    recipe = recipe_for("scanner", withhold=("condition=rust,setting=web",))
    assert training_part([kept, sample("rust", "web"), sample("unlabelled"), *others], recipe) == [kept]


def test_a_crop_with_no_sound_photo_outdoors_is_answered_only_on_a_plain_ground():
    from beles.trainer.support import supported

    assert supported([sample("healthy", "lab"), sample("blight", "web")]).needs_plain_ground
    rules = supported([sample("healthy"), sample("blight"), sample("mites", "lab")])
    assert rules.plain_ground_only == ["mites"]
    assert "picked leaves" in rules.limits[0]


def test_the_scale_of_overconfident_logits_is_recovered():
    from beles.trainer.calibration import fit_scale

    random = np.random.default_rng(0)
    true = random.normal(0, 2, (3000, 4))
    targets = np.array([random.choice(4, p=chances) for chances in softmax(true)])
    assert fit_scale(2 * true, targets, np.ones(3000)) == pytest.approx(0.5, abs=0.04)


def test_a_crop_that_is_often_wrong_gets_a_stricter_threshold():
    from beles.trainer.calibration import Seen, calibrate

    def seen(crop, truth, margin):
        subjects = np.array([9, 0] if crop == "bean" else [0, 9], np.float32)
        return Seen(
            sample(truth, crop=crop), [Reading(subjects, np.array([-9, margin, 0]), None, None)], False
        )

    rules = CropCard(["healthy", "rust", "spot"], 0.7, 0.7, 0.9)
    network = NetworkCard("scanner.tflite", "", 224, "scanner")
    card = Card("t", "1", ["bean", "maize"], rules.conditions, {"bean": rules, "maize": rules}, [network])
    clear = [seen(crop, "rust", 6) for crop in card.crops for _ in range(40)]
    doubtful = [seen("maize", truth, 1.5) for truth in ["rust"] * 16 + ["spot"] * 4]
    crops = calibrate(card, clear + doubtful).crops
    assert crops["bean"] == rules
    assert crops["maize"].disease_threshold > 0.8


@pytest.mark.parametrize(("field_photos", "raised"), [(100, False), (10, True)])
def test_two_sure_mistakes_on_the_web_do_not_silence_a_crop_that_is_right_in_the_field(field_photos, raised):
    from beles.trainer.calibration import Seen, calibrate

    rules = CropCard(["healthy", "rust", "spot"], 0.7, 0.7, 0.9)
    network = NetworkCard("scanner.tflite", "", 224, "scanner")
    card = Card("t", "1", ["bean"], rules.conditions, {"bean": rules}, [network])
    says_rust = [Reading(np.zeros(1), np.array([-9, 4, 0]), None, None)]
    photos = [sample("rust")] * field_photos + [sample("rust", "web")] * 18 + [sample("spot", "web")] * 2
    calibrated = calibrate(card, [Seen(photo, says_rust, False) for photo in photos])
    assert (calibrated.crops["bean"] != rules) == raised


@pytest.mark.parametrize(("confused", "threshold"), [(5, 0.7), (30, 0.95)])
def test_a_crop_whose_guesses_are_often_wrong_is_strict_though_its_answers_were_right(confused, threshold):
    from beles.trainer.calibration import Seen, calibrate

    def seen(truth, margin):
        return Seen(sample(truth), [Reading(np.zeros(1), np.array([-9, margin, 0]), None, None)], False)

    rules = CropCard(["healthy", "rust", "spot"], 0.7, 0.7, 0.9)
    network = NetworkCard("scanner.tflite", "", 224, "scanner")
    card = Card("t", "1", ["bean"], rules.conditions, {"bean": rules}, [network])
    photos = [seen("rust", 6)] * 50 + [seen("spot", 0.1)] * confused
    assert calibrate(card, photos).crops["bean"].disease_threshold == threshold


def test_photos_of_one_group_count_as_one_in_an_interval():
    from beles.trainer.scoring import rate

    apart = rate((str(photo), photo < 160) for photo in range(200))
    bursts = rate((str(photo // 40), photo < 160) for photo in range(200))
    assert (apart.count, apart.of) == (bursts.count, bursts.of) == (160, 200)
    assert bursts.high - bursts.low > 3 * (apart.high - apart.low)
    assert rate([("one leaf", True)] * 50).low < 0.1


def test_a_pasted_scene_depends_on_its_seed_alone(album):
    from beles.trainer.scenes import Scenes

    samples = read_manifest(album)
    (first, pasted), (again, _), (other, _) = (
        Scenes(samples, 2).draw(samples[0], 64, np.random.default_rng(seed)) for seed in (1, 1, 2)
    )
    assert pasted
    assert first.shape == (64, 64, 3)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("changes", "sides"),
    [
        ({"side": 224}, [160, 192, 224]),
        ({"side": 224, "grow": False}, [224, 224, 224]),
        ({"side": 64}, [64, 64, 64]),
        ({"side": 224, "patience": 2}, [224, 224, 224]),
    ],
)
def test_pictures_grow_to_full_size_unless_they_are_small_or_the_run_may_stop(changes, sides):
    from beles.trainer.recipe import recipe_for

    assert [recipe_for("scanner", **changes).side_at(progress) for progress in (0, 0.7, 0.99)] == sides
