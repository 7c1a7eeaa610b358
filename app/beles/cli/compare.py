"""`beles compare`, which needs the trainer extra."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import click

from beles.cli.trainer import (
    FOLDER,
    NEW_FOLDER,
    PAPERS_NETWORKS,
    PATIENCE_HELP,
    POSITIVE,
    read_samples,
    require_trainer,
)

_OURS = ("verifier", "scanner")
# What our own recipes are tuned to would be an edge that the rivals lack.
_UNTUNED = {"trunk_pace": 0.5, "plain_norms": False}


@click.command(context_settings={"show_default": True})
@click.argument("folders", nargs=-1, required=True, type=FOLDER)
@click.option("--crop", required=True, help="The one crop to train and score on.")
@click.option("--network", "networks", multiple=True, default=PAPERS_NETWORKS, help="Repeat it for several.")
@click.option("--ours/--without-ours", default=True, help="Put the verifier and the scanner first.")
@click.option("--ablations", is_flag=True, help="Add the ablations of the networks that have them.")
@click.option("--pack", "packs", multiple=True, type=FOLDER, help="Also score this finished pack.")
@click.option("--out", type=NEW_FOLDER, default="runs/compare", help="Folder for the runs and the results.")
@click.option("--seeds", type=click.IntRange(1), default=1, help="Runs of each network on each split.")
@click.option("--folds", type=click.IntRange(2), help="Cross-validate in so many folds of train and val.")
@click.option("--best-fold", is_flag=True, help="Use only the fold whose classes are most like the whole.")
@click.option("--epochs", type=POSITIVE, default=10.0, help="Every network's budget.")
@click.option("--batch-size", type=click.IntRange(2), default=32)
@click.option("--learning-rate", type=POSITIVE, default=1e-3)
@click.option("--patience", type=click.IntRange(0), default=0, help=PATIENCE_HELP)
@click.option("--pasted-share", type=click.FloatRange(0, 1), help="As for train, and equal for all.")
@click.option(
    "--distillation", type=click.FloatRange(0), default=0.0, help="As for train, and equal for all."
)
@click.option("--side", type=click.IntRange(64), help="One input size for all, in place of each one's own.")
@click.option("--from-scratch", is_flag=True, help="Give no network its ImageNet weights.")
@click.option("--workers", type=click.IntRange(0), default=0, help="Processes that prepare the pictures.")
def compare(
    folders: tuple[Path, ...],
    crop: str,
    networks: tuple[str, ...],
    ours: bool,
    ablations: bool,
    packs: tuple[Path, ...],
    out: Path,
    seeds: int,
    best_fold: bool,
    from_scratch: bool,
    workers: int,
    **shared: Any,
) -> None:
    """Train networks on one crop with one split and budget, and tabulate them. Run it again to resume."""
    require_trainer()
    from beles.datasets.names import crop_named
    from beles.trainer.protocols import comparison
    from beles.trainer.protocols.summary import PAGE, PLOT, write_summary
    from beles.trainer.recipe import ABLATIONS, recipe_for
    from beles.trainer.selection import settle_fold
    from beles.vision.pack import Pack

    if best_fold and not shared["folds"]:
        raise click.UsageError("--best-fold needs --folds.")
    if os.environ.get("WORLD_SIZE", "1") != "1":
        raise click.UsageError("A comparison runs in one process. Only `beles train` spreads over several.")
    names = list(_OURS if ours else ())
    for network in networks:
        names += [network, *(ABLATIONS.get(network, ()) if ablations else ())]
    shared |= {"only": crop_named(crop), "pretrained": False if from_scratch else None, **_UNTUNED}
    recipes = [recipe_for(name, **shared) for name in dict.fromkeys(names)]
    if any(recipe.detects for recipe in recipes):
        raise click.UsageError("This compares classifiers. `beles evaluate` scores a detector.")
    ready = [Pack(folder) for folder in packs]
    samples = read_samples(folders, crop)
    folds = [settle_fold(samples, recipes[0]).fold] if best_fold else range(1, recipes[0].folds + 1)
    plan = comparison.Plan(recipes, range(seeds), folds or [0])
    entries = comparison.compare(samples, plan, out, ready, workers, partial(click.echo, err=True))
    click.echo(write_summary(entries, plan, out))
    click.echo(f"Wrote {out / PAGE} and {out / PLOT}.")
