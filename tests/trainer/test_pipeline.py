"""From photos to a pack that the app runs, on a tiny drawn set."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from beles.datasets.manifest import read_manifest
from beles.errors import BelesError
from beles.photo.reading import read_photo
from beles.vision.pack import Pack
from beles.vision.preprocessing import to_input
from drawn import drawn_leaf
from trainer.commands import TINY, beles

pytestmark = pytest.mark.trainer
DRAWN_LEAF_AS_HEIC = Path(__file__).parents[1] / "photo" / "samples" / "turned-p3.heic"
SMALL = ["--side", 64, "--batch-size", 16, "--distillation", 0, "--pasted-share", 0.1, "--from-scratch"]


@pytest.fixture(scope="module")
def run(album, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "scanner"
    assert beles("train", album, "--run", folder, "--epochs", 30, *SMALL).exit_code == 0
    return folder


@pytest.fixture(scope="module")
def pack(album, run):
    assert beles("export", album, "--run", run, "--out", run / "pack").exit_code == 0
    return run / "pack"


def test_a_trained_pack_is_scored_installed_and_used(album, pack, tmp_path):
    result = beles("evaluate", album, "--pack", pack, "--report", tmp_path / "report.html", "--write-card")
    assert result.exit_code == 0
    assert Pack(pack).card.scores["overall"]["test field"]["first guess right"].endswith("12/12")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("data:image/png") == 4
    assert "Learning curves" in page
    assert "t-SNE" in page

    assert beles("packs", "add", pack).exit_code == 0
    sick = next(s for s in read_manifest(album) if (s.split, s.condition) == ("test", "rust"))
    line = json.loads(beles("diagnose", "--json", "--crop", "bean", sick.path).stdout)
    assert [candidate["condition"] for candidate in line["candidates"]] == ["rust", "healthy"]


def test_the_app_and_torch_agree_and_the_check_notices_when_they_do_not(album, run, pack):
    import torch

    from beles.trainer.checkpoint import Checkpoint
    from beles.trainer.exporting import check_against_torch
    from beles.vision.runtime import Runtime

    network, picture = Checkpoint.load(run).network(), read_photo(album / "0.png")
    levels = to_input(picture, 64)
    with torch.no_grad():
        expected = network(torch.from_numpy(levels)[None])["symptoms"][0].numpy()
        network.symptoms.bias += 1
    assert np.abs(Pack(pack).network(0).read(picture).symptoms - expected).max() < 0.05
    card = Pack(pack).card.networks[0]
    with pytest.raises(BelesError, match="differ from torch"):
        check_against_torch(network, Runtime(pack / card.file, card.sha256), [levels])


def test_one_wrong_cell_fails_the_check_unless_it_is_among_the_features(run, pack):
    import torch

    from beles.trainer.checkpoint import Checkpoint
    from beles.trainer.exporting import check_against_torch
    from beles.vision.runtime import Runtime

    network, card = Checkpoint.load(run).network(), Pack(pack).card.networks[0]
    runtime, probes = Runtime(pack / card.file, card.sha256), [to_input(drawn_leaf(0), 64)]

    def with_one_wrong(name):
        def forward(image):
            outputs = network(image)
            outputs[name][0, 0, 0, 0] += 0.04 * torch.clamp(outputs[name].abs().max(), min=1)
            return outputs

        return forward

    check_against_torch(with_one_wrong("features"), runtime, probes)
    with pytest.raises(BelesError, match="maps differ from torch"):
        check_against_torch(with_one_wrong("maps"), runtime, probes)


def test_a_run_ends_with_the_batch_statistics_of_unaltered_photos(album, tmp_path):
    import torch

    from beles.trainer.checkpoint import Checkpoint

    def error_in_first_norm(folder):
        trunk = Checkpoint.load(folder).network().trunk
        stem, norm = trunk.early[:2]
        with torch.no_grad():
            mean = stem(trunk.scaled(plain.permute(0, 3, 1, 2))).mean((0, 2, 3))
        return (mean - norm.running_mean).norm()

    photos = [sample.path for sample in read_manifest(album) if sample.split == "train"]
    plain = torch.from_numpy(np.stack([to_input(read_photo(path), 64) for path in photos]))
    errors = []
    for choice in ("--plain-norms", "--no-plain-norms"):
        options = ["--run", tmp_path / choice, "--epochs", 1, *SMALL, "--pasted-share", 1, choice]
        assert beles("train", album, *options).exit_code == 0
        errors.append(error_in_first_norm(tmp_path / choice))
    assert errors[0] < errors[1] / 2


def test_a_run_of_a_network_that_has_since_changed_is_refused(album, run, tmp_path):
    from beles.trainer.checkpoint import Checkpoint

    stored = Checkpoint.load(run)
    replace(stored, recipe=replace(stored.recipe, network="verifier")).save(tmp_path / "old")
    exported = beles("export", album, "--run", tmp_path / "old", "--out", tmp_path / "pack")
    options = ["--network", "verifier", "--start-from", tmp_path / "old", "--side", 64, "--distillation", 0]
    continued = beles("train", album, "--run", tmp_path / "new", *options)
    for result in (exported, continued):
        assert result.exit_code == 1
        assert "another version of Beles" in result.stderr
    assert not (tmp_path / "pack").exists()


def test_a_custom_operator_is_refused(pack):
    from ai_edge_litert.tools import flatbuffer_utils

    from beles.trainer.exporting import check_builtin_ops

    model = flatbuffer_utils.read_model(str(pack / "scanner.tflite"))
    model.operatorCodes[0].customCode = "FlexErf"
    with pytest.raises(BelesError, match="FlexErf"):
        check_builtin_ops(bytes(flatbuffer_utils.convert_object_to_bytearray(model)))


def test_an_interrupted_run_resumes_to_the_same_weights(album, tmp_path, monkeypatch):
    from beles.trainer import fitting
    from beles.trainer.checkpoint import Checkpoint

    def train(name):
        return beles("train", album, "--run", tmp_path / name, "--epochs", 2, *SMALL)

    def save_and_stop(checkpoint, folder, save=Checkpoint.save):
        save(checkpoint, folder)
        raise KeyboardInterrupt

    train("whole")
    with monkeypatch.context() as patch:
        patch.setattr(fitting, "_STEPS_BETWEEN_CHECKPOINTS", 2)
        patch.setattr(Checkpoint, "save", save_and_stop)
        assert train("cut").exit_code == 1
    assert (
        "unfinished" in beles("export", album, "--run", tmp_path / "cut", "--out", tmp_path / "pack").stderr
    )
    train("cut")
    whole, resumed = (Checkpoint.load(tmp_path / name).states["network"] for name in ("whole", "cut"))
    assert all(whole[name].allclose(resumed[name], atol=1e-5) for name in whole)


def test_a_run_is_not_overwritten_by_one_with_other_settings(album, run):
    assert "other settings" in beles("train", album, "--run", run, "--epochs", 1, *SMALL).stderr


def test_a_heic_photo_is_trained_on_like_any_other(tmp_path):
    from beles.datasets.folders import read_folders
    from beles.trainer.checkpoint import Checkpoint
    from beles.trainer.scenes import Scenes

    for condition in ("healthy", "rust"):
        (tmp_path / "photos" / "train" / condition).mkdir(parents=True)
    drawn_leaf(1, (160, 128), spots=0).save(tmp_path / "photos/train/healthy/1.png")
    heic = shutil.copy(DRAWN_LEAF_AS_HEIC, tmp_path / "photos/train/rust/IMG_1.HEIC")
    drawn_leaf().save(png := tmp_path / "same.png")

    options = ["--crop", "bean", "--network", "lite-cnn", "--epochs", 1, *TINY]
    assert beles("train", tmp_path / "photos", "--run", tmp_path / "run", *options).exit_code == 0
    assert Checkpoint.finished(tmp_path / "run").labels.symptoms == ("healthy", "rust")
    (sample,) = (s for s in read_folders([tmp_path / "photos"], "bean").samples if s.path == heic)
    from_heic, from_png = (
        Scenes([], 0).draw(replace(sample, path=path), 64, np.random.default_rng(0))[0].astype(int)
        for path in (heic, png)
    )
    assert np.abs(from_heic - from_png).mean() < 5
