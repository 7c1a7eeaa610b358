"""The bundled pack on the corpus's `test` photos."""

from functools import cache

import pytest
from PIL import Image

from beles.photo.reading import read_photo
from beles.vision.diagnoser import Diagnoser, Hint
from beles.vision.diagnosis import Outcome, Reason
from beles.vision.pack import Pack
from beles.vision.shelf import BUNDLED_PACK, Shelf
from corpus import corpus_photos
from drawn import encoded

pytestmark = pytest.mark.corpus


@cache
def diagnoser():
    return Diagnoser(Shelf([Pack(BUNDLED_PACK)]))


def diagnose(*paths, crop=None):
    return diagnoser().diagnose([read_photo(path) for path in paths], crop).diagnosis


@cache
def clearest(crop, condition):
    paths = corpus_photos(split="test", crop=crop, condition=condition, setting="field")[:12]
    right = [path for path in paths if diagnose(path, crop=crop).condition == condition]
    return max(right, key=lambda path: diagnose(path, crop=crop).confidence)


def test_field_photos_are_guessed_right_and_answers_are_righter():
    paths = corpus_photos(split="test", setting="field")[::2]
    results = [(diagnose(p, crop=p.parts[-3]), p.parts[-2]) for p in paths if p.parts[-3] != "none"]
    answers = [found.condition == truth for found, truth in results if found.condition]
    assert sum(found.candidates[0].condition == truth for found, truth in results) >= 0.9 * len(results)
    assert len(answers) >= 0.7 * len(results)
    assert sum(answers) >= 0.96 * len(answers)


def test_soil_and_objects_get_no_disease():
    found = [diagnose(path) for path in corpus_photos(split="test", condition="not_plant")]
    outcomes = [diagnosis.outcome for diagnosis in found]
    assert not any(diagnosis.is_disease for diagnosis in found)
    assert outcomes.count(Outcome.DIAGNOSED) <= 1  # a garden flower, which the corpus files as no plant
    assert outcomes.count(Outcome.NOT_PLANT) > 0.9 * len(outcomes)


def test_the_crop_is_worked_out_and_a_wrong_choice_is_pointed_to_it():
    maize = clearest("maize", "fall_armyworm")
    assert diagnose(maize) == diagnose(maize, crop="maize")
    mistaken = diagnose(maize, crop="tomato")
    assert (mistaken.outcome, mistaken.looks_like) == (Outcome.WRONG_CROP, "maize")


def test_weeds_are_not_taken_for_tomato():
    assert not any(
        diagnose(path, crop="tomato").condition for path in corpus_photos(split="test", source="deepweeds")
    )


def test_potato_is_unsure_on_the_plant_and_answered_as_a_picked_leaf():
    outdoors = [diagnose(p, crop="potato") for p in corpus_photos(split="test", crop="potato", setting="web")]
    picked = [diagnose(p, crop="potato") for p in corpus_photos(split="test", crop="potato", setting="lab")]
    assert sum(found.reason is Reason.NEEDS_PLAIN_GROUND for found in outdoors) > len(outdoors) / 2
    assert sum(found.outcome is Outcome.DIAGNOSED for found in picked) > len(picked) / 2


def test_sound_leaves_and_stray_photos_do_not_outvote_a_sick_leaf():
    sick, sound = clearest("bean", "rust"), clearest("bean", "healthy")
    soil = corpus_photos(split="test", source="soil")[0]
    pictures = [read_photo(path) for path in (sound, soil, sick, sound)] + [Image.new("RGB", (300, 300))]
    finding = diagnoser().diagnose(pictures, "bean")
    assert (finding.diagnosis.condition, finding.evidence.photo) == ("rust", 2)


def test_two_photos_of_different_diseases_are_not_a_confident_answer():
    rust, spot = clearest("bean", "rust"), clearest("bean", "angular_leaf_spot")
    assert diagnose(rust, spot, crop="bean").outcome is Outcome.UNSURE


def test_healthy_is_the_verifiers_word():
    assert diagnose(clearest("maize", "healthy"), crop="maize").model.endswith("verifier")


@pytest.mark.parametrize(("size", "format"), [(8, "JPEG"), (1, "PNG"), (3, "WEBP")])
def test_a_photo_saved_another_way_gives_the_same_answer(size, format):
    picture = read_photo(clearest("bean", "rust"))
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways = picture.resize((picture.width * size, picture.height * size)).transpose(
        Image.Transpose.ROTATE_90
    )
    assert diagnose(encoded(sideways, format, exif=exif), crop="bean").condition == "rust"


def test_the_live_scan_tells_a_good_frame_from_a_poor_one():
    leaf = read_photo(clearest("bean", "rust"))
    assert diagnoser().scan(leaf, "bean") is Hint.GOOD
    assert diagnoser().scan(leaf.point(lambda level: level // 9), "bean") is Hint.DARK
    assert (
        diagnoser().scan(read_photo(corpus_photos(split="test", source="backgrounds")[0]), "bean")
        is Hint.CLOSER
    )
