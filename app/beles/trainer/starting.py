"""What a run starts from: ImageNet weights, another run's, or nothing."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from beles.datasets.sample import Sample
from beles.errors import BelesError
from beles.trainer.checkpoint import Checkpoint, load_weights
from beles.trainer.labels import Labels
from beles.trainer.networks import NoWeights, build_network
from beles.trainer.networks.classifier import Classifier
from beles.trainer.recipe import Recipe
from beles.trainer.selection import photo_keys

# Its weights are under Apple's own licence, and some mirrors leave them out.
_MAY_LACK_WEIGHTS = "mobilevit-xs"


def settle_weights(recipe: Recipe, run: Path) -> Recipe:
    """The recipe with `pretrained` as it will really be."""
    if not recipe.start_from and not (recipe.pretrained and recipe.network == _MAY_LACK_WEIGHTS):
        return recipe
    if Checkpoint.exists(run):
        return replace(recipe, pretrained=Checkpoint.load(run).recipe.pretrained)
    if recipe.start_from:
        return replace(recipe, pretrained=_source(recipe).recipe.pretrained)
    try:
        build_network(recipe.network, Labels(("any",), ("any",)), pretrained=True)
    except NoWeights:
        return replace(recipe, pretrained=False)
    return recipe


def inherit(
    network: Classifier, labels: Labels, recipe: Recipe, samples: Sequence[Sample]
) -> tuple[str, ...]:
    """Load the run to start from, whole if its labels are these. Returns the keys of its photos."""
    source = _source(recipe)
    seen = {*source.photos, *source.inherited}
    if leaked := seen.intersection(photo_keys([sample for sample in samples if sample.split != "train"])):
        raise BelesError(
            "{run} was trained on {count} of the photos that this run holds out, so they would not test it. "
            "Start from a run that left them out, such as one with --withhold crop=CROP.",
            run=recipe.start_from,
            count=len(leaked),
        )
    states = source.states["network"]
    if source.labels == labels:
        load_weights(network, states)
    else:
        trunk = {k.removeprefix("trunk."): v for k, v in states.items() if k.startswith("trunk.")}
        load_weights(network.trunk, trunk)
    return tuple(sorted(seen))


def _source(recipe: Recipe) -> Checkpoint:
    source = Checkpoint.finished(Path(recipe.start_from))
    if source.recipe.network != recipe.network:
        raise BelesError(
            "{run} holds {theirs}, not {ours}. Add --network {theirs}.",
            run=recipe.start_from,
            theirs=source.recipe.network,
            ours=recipe.network,
        )
    return source
