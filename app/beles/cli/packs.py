"""`beles packs`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from beles.cli.learn import progress_bar
from beles.cli.naming import crop_among
from beles.paths import MODELS

if TYPE_CHECKING:
    from beles.vision.shelf import Shelf

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.group()
def packs() -> None:
    """List, add and remove the model packs that serve each crop."""


@packs.command("list")
def list_packs() -> None:
    """Show which pack serves each crop, and any that is damaged."""
    from beles.datasets.names import CACTUS_FIG
    from beles.vision.shelf import BUNDLED_PACK, Shelf

    shelf = Shelf.installed()
    for crop, pack in sorted(shelf.crops.items()):
        origin = "bundled" if pack.folder == BUNDLED_PACK else "added"
        click.echo(f"{crop} ({origin}: {pack.card.name} {pack.card.version})")
        rules = pack.card.crops[crop]
        click.echo(f"  {', '.join(rules.conditions)}")
        if rules.plain_ground_only:
            click.echo(f"  Only for a picked leaf on a plain ground: {', '.join(rules.plain_ground_only)}")
        for limit in rules.limits:
            click.echo(f"  Limit: {limit}")
    for crop, detector in sorted(shelf.detectors.items()):
        click.echo(f"{crop} (added detector: {detector.card.name} {detector.card.version})")
        click.echo(f"  {', '.join(detector.card.crops[crop])}")
        for limit in [*detector.card.limits, *_never_boxed(shelf, crop)]:
            click.echo(f"  Limit: {limit}")
    for entry in shelf.damaged:
        click.echo(f"{', '.join(entry.crops)} (added, but not in use)\n  {entry.problem}")
        kind = "--detector" if entry.is_detector else "--classifier"
        click.echo(f"  `beles packs remove {entry.crops[0]} {kind}` clears it away.")
    if CACTUS_FIG not in shelf.crops:
        click.echo(f"{CACTUS_FIG} has no model. `beles learn` makes one from photos.")


@packs.command()
@click.argument("file", metavar="FILE.zip", type=click.Path(exists=True, path_type=Path))
def add(file: Path) -> None:
    """Install a pack, zipped or as a folder. A pack that is refused changes nothing."""
    from beles.knowledge.cropfile import check_guidance_file
    from beles.vision.boxes.card import DetectorCard
    from beles.vision.installing import add_pack
    from beles.vision.shelf import Shelf

    card = add_pack(file, check_guidance_file).card
    if isinstance(card, DetectorCard):
        click.echo(
            f"Added {card.name} {card.version}, which now draws the boxes for {', '.join(card.crops)}."
        )
        shelf = Shelf.installed()
        for limit in [*card.limits, *(line for crop in card.crops for line in _never_boxed(shelf, crop))]:
            click.echo(f"Limit: {limit}")
        return
    click.echo(f"Added {card.name} {card.version}, which now answers for {', '.join(card.crops)}.")
    for crop, rules in card.crops.items():
        for limit in rules.limits:
            click.echo(f"Limit for {crop}: {limit}")


@packs.command()
@click.argument("crop")
@click.option(
    "--detector/--classifier", default=None, help="Which kind of pack to remove.  [default: the newest]"
)
def remove(crop: str, detector: bool | None) -> None:
    """Remove the added pack that serves CROP, with any other crops that it has. Records are kept."""
    from beles.vision.installing import added_packs, remove_pack

    added = {name for entry in added_packs() for name in entry.crops}
    removed = remove_pack(crop_among(crop, added), detector)
    click.echo(f"Removed the {'detector' if removed.is_detector else 'pack'} for {', '.join(removed.crops)}.")


@packs.command()
@click.argument("folder", type=_FOLDER)
@click.option("--pack", type=_FOLDER, default=MODELS / "crops", help="Left out, the bundled pack.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Left out, models/rejections.")
def statistics(folder: Path, pack: Path, out: Path | None) -> None:
    """After the bundled networks change, remake the statistics that `beles learn` needs."""
    from beles.datasets.folders import read_folders
    from beles.vision.learning.background import STATISTICS
    from beles.vision.learning.gathering import gather_statistics
    from beles.vision.pack import Pack

    count = gather_statistics(Pack(pack), read_folders([folder]).samples, out or STATISTICS, progress_bar)
    click.echo(f"Wrote {out or STATISTICS}, from {count} photos of the train split.")


def _never_boxed(shelf: "Shelf", crop: str) -> list[str]:
    """Boxes follow a diagnosis, so a condition that no pack diagnoses never gets any."""
    diagnosed = shelf.crops[crop].card.crops[crop].conditions if crop in shelf.crops else []
    unknown = [
        condition for condition in shelf.detectors[crop].card.crops[crop] if condition not in diagnosed
    ]
    advice = "so it is never boxed. `beles learn` makes a pack that does, from the same photos."
    return [f"No installed pack diagnoses {condition} on {crop}, {advice}" for condition in unknown]
