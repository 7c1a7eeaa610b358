"""Folds, early stopping, fine-tuning, several processes, and the statistics of a comparison."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beles.datasets.manifest import read_manifest
from beles.datasets.sample import Sample
from trainer.commands import TINY, beles, rows_of

pytestmark = pytest.mark.trainer


def photos(groups):
    """From (condition, split, count), one group each."""
    return [
        Sample(Path(f"{group}-{n}"), "bean", condition, split, str(group), "drawn")
        for group, (condition, split, count) in enumerate(groups)
        for n in range(count)
    ]


def guesses(rights, groups=None):
    from beles.trainer.protocols.guesses import Guess

    samples = photos([("rust", "test", size) for size in groups or [1] * len(rights)])
    return [Guess(s, {"rust": right, "healthy": 0.5}) for s, right in zip(samples, rights, strict=True)]


def train(album, run, *options):
    return beles("train", album, "--network", "dualnet-no-transformer", "--run", run, *TINY, *options)


@settings(max_examples=15)
@given(
    st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from(["train", "val", "test"]), st.integers(1, 4)))
)
def test_folds_hold_out_each_group_once_and_leave_test_alone(groups):
    from beles.trainer.protocols.folds import with_fold

    samples = photos([("c", "train", 1)] * 6 + groups)
    folds = [with_fold(samples, 3, fold) for fold in (1, 2, 3)]
    for sample, *divided in zip(samples, *folds, strict=True):
        expected = ["test"] * 3 if sample.split == "test" else ["train", "train", "val"]
        assert sorted(each.split for each in divided) == expected
    for fold in folds:
        assert len({(sample.group, sample.split) for sample in fold}) == 6 + len(groups)
        assert any((sample.condition, sample.split) == ("c", "val") for sample in fold)


def test_the_best_fold_is_the_one_whose_classes_deviate_least():
    from beles.trainer.protocols.folds import best_fold, class_deviations, with_fold

    samples = photos([("a", "train", 10)] * 3 + [("b", "train", size) for size in (2, 10, 18)])
    best = with_fold(samples, 3, best_fold(samples, 3))
    assert sum((sample.condition, sample.split) == ("b", "val") for sample in best) == 10
    lopsided = [2 * (abs(b / (10 + b) - 0.5) + abs((30 - b) / (50 - b) - 0.5)) for b in (10, 18, 2)]
    assert sorted(class_deviations(samples, 3)) == pytest.approx(lopsided)


def test_a_run_on_a_fold_trains_on_the_other_folds_alone(album, tmp_path):
    from beles.trainer.checkpoint import Checkpoint
    from beles.trainer.selection import photo_keys

    assert "of 2 is val" in train(album, tmp_path / "best", "--epochs", 0.1, "--folds", 2).stdout
    for fold in (1, 2):
        train(album, tmp_path / str(fold), "--epochs", 0.1, "--folds", 2, "--fold", fold)
    both = [key for fold in "12" for key in Checkpoint.load(tmp_path / fold).photos]
    assert tuple(sorted(both)) == photo_keys([s for s in read_manifest(album) if s.split != "test"])
    assert "too few groups" in train(album, tmp_path / "many", "--folds", 500).stderr


def test_early_stopping_ends_a_run_and_keeps_its_best_epoch(album, tmp_path):
    import torch

    from beles.trainer.checkpoint import Checkpoint
    from beles.trainer.fitting import fit
    from beles.trainer.protocols.watching import SymptomWatch
    from beles.trainer.recipe import recipe_for

    # With the val labels swapped, learning makes val worse.
    swap = {"healthy": "rust", "rust": "healthy", "not_plant": "not_plant"}
    samples = [
        replace(s, condition=swap[s.condition]) if s.split == "val" else s for s in read_manifest(album)
    ]
    recipe = recipe_for(
        "dualnet-no-transformer", side=64, batch_size=16, epochs=30, patience=3, pasted_share=0
    )
    fit(samples, recipe, tmp_path)
    run = Checkpoint.finished(tmp_path)
    assert len(run.curve) < 30
    watch = SymptomWatch(samples, run.labels, recipe)
    watch.note(torch.zeros(1, 2), torch.tensor([0]))
    watch.end_epoch(run.network(), 1, torch.device("cpu"))
    assert run.curve[-4]["val_accuracy"] == max(point["val_accuracy"] for point in run.curve)
    nearest = min(run.curve, key=lambda point: abs(point["val_loss"] - watch.curve[0]["val_loss"]))
    assert nearest == run.curve[-4]


def test_a_run_starts_from_another_s_trunk_unless_that_saw_its_held_out_photos(album, tmp_path):
    from beles.trainer.checkpoint import Checkpoint

    train(album, tmp_path / "many", "--epochs", 1)
    tuning = ["--start-from", tmp_path / "many", "--epochs", 0.1, "--seed", 1, "--only", "bean"]
    for name, other_labels in (("same", []), ("one", ["--withhold", "crop=none"])):
        assert train(album, tmp_path / name, *tuning, "--learning-rate", 1e-9, *other_labels).exit_code == 0
    many, same, one = (Checkpoint.load(tmp_path / name).states["network"] for name in ("many", "same", "one"))
    assert one["trunk.stem.0.weight"].allclose(many["trunk.stem.0.weight"], atol=1e-6)
    assert not one["symptoms.weight"].allclose(many["symptoms.weight"], atol=1e-3)
    assert same["symptoms.weight"].allclose(many["symptoms.weight"], atol=1e-6)
    assert "this run holds out" in train(album, tmp_path / "leak", *tuning, "--folds", 2).stderr
    assert "not lite-cnn" in train(album, tmp_path / "other", *tuning, "--network", "lite-cnn").stderr


def test_two_processes_share_one_run_and_end_with_the_same_weights(album, tmp_path):
    import torch

    from beles.trainer.checkpoint import Checkpoint

    options = ["--network", "strawberry-dualnet", "--epochs", 2, "--run", tmp_path / "run", *TINY]
    script = Path(__file__).with_name("two_processes.py")
    command = [sys.executable, script, tmp_path, "train", album, *options]
    subprocess.run(
        list(map(str, command)), check=True, timeout=300, env=os.environ | {"OMP_NUM_THREADS": "1"}
    )
    first, second = (torch.load(tmp_path / f"{rank}.pt") for rank in (0, 1))
    assert first["image"].shape == (8, 64, 64, 3)
    assert not first["image"].equal(second["image"])
    assert first["weights"].equal(second["weights"])
    assert Checkpoint.finished(tmp_path / "run").steps == 6


def test_seeds_give_a_t_interval_and_a_paired_t_test():
    from scipy.stats import ttest_rel

    from beles.trainer.protocols.significance import interval, paired_p

    ours, theirs = ([guesses([1] * n + [0] * (10 - n)) for n in rights] for rights in ((6, 7, 8), (5, 5, 7)))
    assert interval(ours) == pytest.approx((0.7, 0.7 - 0.2484, 0.7 + 0.2484), abs=1e-4)
    assert paired_p(ours, theirs) == pytest.approx(ttest_rel([6, 7, 8], [5, 5, 7]).pvalue)
    assert paired_p(ours, ours) is None
    assert paired_p(ours, theirs[:1]) is None


def test_in_one_run_s_paired_test_a_burst_of_photos_counts_once():
    from beles.trainer.protocols.significance import paired_p

    assert paired_p([guesses([1] * 8)], [guesses([0] * 8)]) == pytest.approx(2 / 2**8)
    assert paired_p([guesses([1] * 8, [4, 4])], [guesses([0] * 8, [4, 4])]) == pytest.approx(2 / 2**2)


def test_an_ensemble_follows_the_mean_probability_and_not_the_vote():
    from beles.trainer.protocols.guesses import averaged

    assert averaged([guesses([0.4]), guesses([0.4]), guesses([0.9])])[0].right


def test_flips_are_counted_whichever_way_they_go():
    from beles.trainer.protocols.precisions import Precision, precision_table

    runs = {"FP32": [1, 1, 0, 0], "INT8": [1, 0, 1, 0]}
    row = rows_of(precision_table([Precision(name, guesses(run), 1, 1) for name, run in runs.items()]))[
        "INT8"
    ]
    assert (row["Accuracy"], row["Flipped from FP32"], row["Right to wrong"]) == ("50.0%", "2/4", "1")
