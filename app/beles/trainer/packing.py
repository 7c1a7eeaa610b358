"""Turn finished runs into a calibrated pack."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from beles.datasets.sample import NO_CROP, UNLABELLED, Sample
from beles.errors import BelesError
from beles.photo.reading import read_photo
from beles.trainer.calibration import calibrate, see
from beles.trainer.checkpoint import Checkpoint
from beles.trainer.credits import credits_for
from beles.trainer.exporting import export_fp16
from beles.trainer.selection import fingerprint, select, training_part
from beles.trainer.support import supported
from beles.vision.card import Card, NetworkCard
from beles.vision.pack import Pack
from beles.vision.preprocessing import to_input

_TIERS = ("scanner", "verifier")
_PROBES = 8


def make_pack(samples: Sequence[Sample], runs: Sequence[Path], name: str, out: Path) -> Card:
    """Export one run, or a scanner's and a verifier's. Nothing in `out` changes unless all of it works."""
    checkpoints = _finished(runs)
    recipe, labels = checkpoints[0].recipe, checkpoints[0].labels
    samples = select(samples, recipe)
    taught = training_part(samples, recipe)
    val = [s for s in samples if s.split == "val" and s.condition != UNLABELLED and not recipe.withheld_by(s)]
    crops = sorted({sample.crop for sample in taught} - {NO_CROP})
    if any(checkpoint.saw_other_than(taught) for checkpoint in checkpoints):
        raise BelesError("These are not the photos that {run} was trained on.", run=runs[0])
    if unchecked := set(crops) - {sample.crop for sample in val}:
        raise BelesError("No val photos to calibrate on for: {crops}.", crops=", ".join(sorted(unchecked)))

    with staged(out) as folder:
        card = Card(
            name,
            version_now(),
            list(labels.subjects),
            list(labels.symptoms),
            {crop: supported([sample for sample in taught if sample.crop == crop]) for crop in crops},
            [
                export_run(run, folder / f"{tier}.tflite", val)
                for tier, run in zip(_TIERS, checkpoints, strict=False)
            ],
            credits=credits_for(sample.source for sample in taught),
            training=training_record(taught, checkpoints),
        )
        card.write(folder)
        card = calibrate(card, see(Pack(folder), val))
        card.write(folder)
    return card


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """A scratch folder, whose files are copied to `out` if nothing fails."""
    with tempfile.TemporaryDirectory() as scratch:
        yield Path(scratch)
        out.mkdir(parents=True, exist_ok=True)
        for file in Path(scratch).iterdir():
            shutil.copyfile(file, out / file.name)


def version_now() -> str:
    """To the minute, so that the history can tell apart two packs of one day."""
    return f"{datetime.now(UTC):%Y.%m.%d.%H%M}"


def training_record(taught: Sequence[Sample], checkpoints: Sequence[Checkpoint]) -> dict[str, Any]:
    return {
        "photos": len(taught),
        "fingerprint": fingerprint(taught),
        "recipes": [asdict(run.recipe) for run in checkpoints],
        "curves": [run.curve for run in checkpoints],
    }


def _finished(runs: Sequence[Path]) -> list[Checkpoint]:
    if len(runs) > len(_TIERS):
        raise BelesError("A pack holds a scanner and at most one verifier.")
    checkpoints = [Checkpoint.finished(run) for run in runs]
    for run, checkpoint in zip(runs, checkpoints, strict=True):
        if checkpoint.recipe.detects:
            raise BelesError("A detector makes a pack by itself, from one run.")
        if checkpoint.labels != checkpoints[0].labels:
            raise BelesError("{run} was trained on other labels than {first}.", run=run, first=runs[0])
    return checkpoints


def export_run(checkpoint: Checkpoint, file: Path, val: Sequence[Sample]) -> NetworkCard:
    side = checkpoint.recipe.side
    probes = [to_input(read_photo(sample.path), side) for sample in val[:: max(1, len(val) // _PROBES)]]
    sha256 = export_fp16(checkpoint.network(), side, file, probes)
    return NetworkCard(file.name, sha256, side, checkpoint.recipe.network)
