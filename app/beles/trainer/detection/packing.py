"""Turn a detector's finished run into a pack."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from beles.datasets.sample import Sample
from beles.errors import BelesError
from beles.trainer.checkpoint import Checkpoint
from beles.trainer.credits import credits_for
from beles.trainer.detection.evaluation import search_photos
from beles.trainer.detection.marks import marked_conditions, marked_photos
from beles.trainer.detection.scoring import Matches
from beles.trainer.packing import export_run, staged, training_record, version_now
from beles.trainer.selection import select, training_part
from beles.vision.boxes.card import DetectorCard, read_either_card
from beles.vision.boxes.pack import DetectorPack
from beles.vision.card import CARD_FILE

_FILE = "detector.tflite"


def make_detector_pack(samples: Sequence[Sample], run: Path, name: str, out: Path) -> DetectorCard:
    """The threshold is chosen on `val`. Nothing in `out` changes unless all of it works."""
    if (out / CARD_FILE).exists() and not isinstance(read_either_card(out), DetectorCard):
        raise BelesError("{out} holds a pack that diagnoses. A detector needs a folder of its own.", out=out)
    checkpoint = Checkpoint.finished(run)
    recipe = checkpoint.recipe
    samples = select(marked_photos(samples), recipe)
    taught = training_part(samples, recipe)
    val = [sample for sample in samples if sample.split == "val" and not recipe.withheld_by(sample)]
    if checkpoint.saw_other_than(taught):
        raise BelesError("These are not the photos that {run} was trained on.", run=run)

    with staged(out) as folder:
        network = export_run(checkpoint, folder / _FILE, val)
        card = DetectorCard(
            name,
            version_now(),
            list(checkpoint.labels.symptoms[1:]),
            marked_conditions(taught),
            network.file,
            network.sha256,
            network.side,
            network.architecture,
            credits=credits_for(sample.source for sample in taught),
            training=training_record(taught, [checkpoint]),
        )
        card.write(folder)
        matches = Matches(search_photos(DetectorPack(folder), val, ["val"]), only_at_half=True)
        threshold = matches.best_threshold()
        counting = matches.counting(threshold)
        limit = (
            f"On the val photos it boxed {counting.recall:.0%} of the marked parts, "
            f"and {counting.precision:.0%} of its boxes were right."
        )
        card = replace(card, threshold=threshold, limits=[limit])
        card.write(folder)
    return card
