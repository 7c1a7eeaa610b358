"""`beles train`, `export`, `precisions` and `evaluate`, which need the trainer extra."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from beles.paths import MODELS

if TYPE_CHECKING:
    from beles.datasets.sample import Sample
    from beles.vision.boxes.pack import DetectorPack

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)
POSITIVE = click.FloatRange(0, min_open=True)
PAPERS_NETWORKS = ("lite-cnn", "efficientnet-lite1", "mobilevit-xs", "strawberry-dualnet", "berrynet-lite")
PATIENCE_HELP = "Stop after so many epochs with no gain on val, and keep the best; 0 for never."


def require_trainer() -> None:
    if find_spec("litert_torch") is None:
        raise click.ClickException("This command needs the trainer extra: run `uv sync --extra trainer`.")


def _photos(command: Callable[..., None]) -> Callable[..., None]:
    crop = click.option("--crop", help="The crop in folders whose layout does not name one.")
    return click.argument("folders", nargs=-1, required=True, type=FOLDER)(crop(command))


def read_samples(folders: tuple[Path, ...], crop: str | None) -> list["Sample"]:
    from beles.datasets.folders import read_folders

    listing = read_folders(folders, crop)
    for file, cause in listing.skipped.items():
        click.echo(f"Left out {file}: {cause}", err=True)
    return listing.samples


@click.command()
@_photos
@click.option(
    "--network",
    default="scanner",
    show_default=True,
    help=f"scanner, verifier, verifier-plain, {', '.join(PAPERS_NETWORKS)}, an ablation of the last two, "
    "or the detector ssanet or ssanet-plain.",
)
@click.option("--run", type=NEW_FOLDER, help="Folder for the checkpoint.  [default: runs/NETWORK]")
@click.option("--epochs", type=POSITIVE, help="Passes over the photos.")
@click.option("--side", type=click.IntRange(64), help="Input size in pixels; a multiple of 32.")
@click.option("--grow/--no-grow", default=None, help="Begin with smaller pictures.  [default: grow]")
@click.option("--learning-rate", type=POSITIVE)
@click.option("--trunk-pace", type=POSITIVE, help="The share of that rate for pretrained layers.")
@click.option("--batch-size", type=click.IntRange(2))
@click.option("--pasted-share", type=click.FloatRange(0, 1), help="How often leaves go on other grounds.")
@click.option(
    "--plain-norms/--no-plain-norms",
    default=None,
    help="End by measuring batch statistics on unaltered photos.",
)
@click.option("--distillation", type=click.FloatRange(0), help="Weight of imitating a teacher; 0 for none.")
@click.option(
    "--pretrained/--from-scratch", default=None, help="Start from ImageNet weights.  [default: if it has any]"
)
@click.option(
    "--start-from", type=FOLDER, help="Start with this finished run's trunk, and its heads if they fit."
)
@click.option("--seed", type=click.IntRange(0))
@click.option("--only", metavar="CROP", help="Train on this crop alone, with the photos of no crop.")
@click.option(
    "--withhold", multiple=True, help="Leave out photos for a trial, as crop=maize,source=plantdoc."
)
@click.option("--folds", type=click.IntRange(2), help="Divide train and val anew into so many folds.")
@click.option(
    "--fold", type=click.IntRange(1), help="The fold that is val.  [default: that most like the whole]"
)
@click.option("--patience", type=click.IntRange(0), help=PATIENCE_HELP)
@click.option("--workers", type=click.IntRange(0), default=0, help="Processes that prepare the pictures.")
def train(
    folders: tuple[Path, ...],
    crop: str | None,
    network: str,
    run: Path | None,
    start_from: Path | None,
    only: str | None,
    workers: int,
    **changes: Any,
) -> None:
    """Fit a network to labelled photos. Run it again to resume."""
    require_trainer()
    from beles.datasets.names import crop_named
    from beles.trainer.detection.marks import marked_photos
    from beles.trainer.fitting import fit
    from beles.trainer.recipe import recipe_for
    from beles.trainer.selection import settle_fold
    from beles.trainer.starting import settle_weights

    if start_from and changes["pretrained"] is not None:
        raise click.UsageError("--start-from takes the place of --pretrained and --from-scratch.")
    run = run or Path("runs", network)
    source = start_from.as_posix() if start_from else None
    asked = recipe_for(network, start_from=source, only=only and crop_named(only), **changes)
    samples = read_samples(folders, crop)
    samples = marked_photos(samples) if asked.detects else samples
    recipe = settle_fold(samples, asked if changes["pretrained"] else settle_weights(asked, run))
    if asked.pretrained and not recipe.pretrained and not start_from:
        click.echo(
            f"The ImageNet weights of {network} did not download, so it starts from scratch.", err=True
        )
    if recipe.folds:
        click.echo(f"Fold {recipe.fold} of {recipe.folds} is val.")
    fit(samples, recipe, run, workers)
    click.echo(f"Trained. `beles export FOLDERS --run {run} --out PACK` makes a pack of it.")


@click.command()
@_photos
@click.option(
    "--run", "runs", multiple=True, required=True, type=FOLDER, help="The scanner's, then any verifier's."
)
@click.option("--ensemble", is_flag=True, help="The runs are seeds of one network; join them into one file.")
@click.option("--out", required=True, type=NEW_FOLDER, help="Folder for the pack.")
@click.option("--name", default="beles", show_default=True, help="The pack's name, kept with each record.")
def export(
    folders: tuple[Path, ...], crop: str | None, runs: tuple[Path, ...], ensemble: bool, out: Path, name: str
) -> None:
    """Make an FP16 pack of finished runs, calibrated on the val photos."""
    require_trainer()
    from tempfile import TemporaryDirectory

    from beles.trainer.checkpoint import Checkpoint
    from beles.trainer.detection.packing import make_detector_pack
    from beles.trainer.packing import make_pack
    from beles.trainer.protocols.ensembles import join_runs

    if len(runs) == 1 and not ensemble and Checkpoint.load(runs[0]).recipe.detects:
        detector = make_detector_pack(read_samples(folders, crop), runs[0], name, out)
        click.echo(f"Wrote {out}, a detector for {', '.join(detector.crops)}.")
        return
    with TemporaryDirectory() as scratch:
        if ensemble:
            join_runs(runs).save(joined := Path(scratch, "ensemble"))
            runs = (joined,)
        card = make_pack(read_samples(folders, crop), runs, name, out)
    click.echo(f"Wrote {out}, for {', '.join(card.crops)}.")


@click.command()
@_photos
@click.option("--run", required=True, type=FOLDER, help="A finished run on these photos.")
@click.option("--split", default="test", show_default=True)
def precisions(folders: tuple[Path, ...], crop: str | None, run: Path, split: str) -> None:
    """Score a run as FP32, FP16 and INT8, and count the predictions that flip."""
    require_trainer()
    from beles.trainer.checkpoint import Checkpoint
    from beles.trainer.protocols.precisions import measure_precisions, precision_table

    if Checkpoint.load(run).recipe.detects:
        raise click.UsageError("This compares classifiers. `beles evaluate` scores a detector's FP16 pack.")
    click.echo(precision_table(measure_precisions(read_samples(folders, crop), run, split)))


@click.command()
@_photos
@click.option("--pack", "folder", type=FOLDER, default=MODELS / "crops", help="Left out, the bundled pack.")
@click.option("--split", "splits", multiple=True, default=("test", "stranger"), show_default=True)
@click.option("--all-unseen", is_flag=True, help="The pack has seen none of these photos; score them all.")
@click.option(
    "--report", type=click.Path(dir_okay=False, path_type=Path), default="runs/report.html", show_default=True
)
@click.option("--write-card", is_flag=True, help="Also put the scores in the pack's card.")
def evaluate(
    folders: tuple[Path, ...],
    crop: str | None,
    folder: Path,
    splits: tuple[str, ...],
    all_unseen: bool,
    report: Path,
    write_card: bool,
) -> None:
    """Score a pack on labelled photos through the app's own code, and write an HTML report."""
    require_trainer()
    from dataclasses import replace

    from beles.datasets.layouts import list_folder
    from beles.trainer.detection.marks import marked_photos
    from beles.trainer.evaluation import run_cases
    from beles.trainer.protocols.unseen import all_as_test, held_out
    from beles.trainer.report import write_report
    from beles.trainer.scoring import score
    from beles.vision.added import open_pack
    from beles.vision.boxes.pack import DetectorPack

    pack = open_pack(folder)
    samples = read_samples(folders, crop)
    samples = marked_photos(samples) if isinstance(pack, DetectorPack) else samples
    card: Any = pack.card  # either kind tells how it was trained
    if all_unseen:
        samples, splits = all_as_test(card, samples), ("test",)
    else:
        stated = {s.path: s.split for each in folders for s in list_folder(each, crop).samples}
        samples = held_out(card, samples, stated, splits)
    if isinstance(pack, DetectorPack):
        _evaluate_boxes(pack, samples, splits, report, write_card)
        return
    cases = run_cases(pack, samples, splits)
    scores = score(cases)
    for title, section in scores.items():
        for photos, rates in section.items() if not title.startswith("by ") else ():
            click.echo(f"{title}: {photos}")
            click.echo("".join(f"  {measure:34}{rate}\n" for measure, rate in rates.items()), nl=False)
    write_report(pack, cases, scores, report)
    if write_card:
        said = {t: {p: {m: str(r) for m, r in rs.items()} for p, rs in s.items()} for t, s in scores.items()}
        replace(pack.card, scores=said).write(folder)
    click.echo(f"Wrote {report}.")


def _evaluate_boxes(
    pack: "DetectorPack", samples: list["Sample"], splits: tuple[str, ...], report: Path, write_card: bool
) -> None:
    from dataclasses import replace

    from beles.trainer.detection.evaluation import score_boxes, search_photos
    from beles.trainer.detection.report import write_box_report

    searches = search_photos(pack, samples, splits)
    scores = score_boxes(searches, pack.card.threshold)
    for split, measures in scores.items():
        click.echo(split)
        click.echo("".join(f"  {measure:33} {value}\n" for measure, value in measures.items()), nl=False)
    write_box_report(pack.card, searches, scores, report)
    if write_card:
        replace(pack.card, scores=scores).write(pack.folder)
    click.echo(f"Wrote {report}.")
