"""The training loop."""

import math
from collections.abc import Sequence
from pathlib import Path

import cv2
import torch
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list
from torch import Tensor, nn
from torch.utils.data import DataLoader
from tqdm import tqdm

from beles.datasets.sample import Sample
from beles.errors import BelesError
from beles.trainer.batches import Batches
from beles.trainer.checkpoint import Checkpoint, labels_for, load_weights
from beles.trainer.detection.batches import BoxBatches
from beles.trainer.detection.marks import marked_photos
from beles.trainer.detection.objective import BoxObjective
from beles.trainer.detection.watching import BoxWatch
from beles.trainer.networks import build_network
from beles.trainer.norms import fit_momentum_to_run, measure_on_plain_photos
from beles.trainer.objective import Objective
from beles.trainer.precision import keep_depthwise_in_float32, mixed_precision
from beles.trainer.protocols.watching import SymptomWatch
from beles.trainer.recipe import Recipe
from beles.trainer.selection import photo_keys, select, training_part
from beles.trainer.starting import inherit
from beles.trainer.teacher import teacher_features
from beles.trainer.watching import Watch

_STEPS_BETWEEN_CHECKPOINTS = 100
_WARM_UP = 0.04


def fit(samples: Sequence[Sample], recipe: Recipe, run: Path, workers: int = 0) -> None:
    """Train on the `train` split, going on from the checkpoint in `run` if there is one."""
    samples = select(marked_photos(samples) if recipe.detects else samples, recipe)
    taught = training_part(samples, recipe)
    labels = labels_for(taught, recipe)
    if len(labels.symptoms) < 2:
        raise BelesError("The train split has no photo of a sick plant, so there is nothing to learn.")
    # Unless it is told that there is only a CPU, Accelerate lets several processes each train alone.
    accelerator = Accelerator(cpu=not torch.accelerator.is_available())
    device, leads = accelerator.device, accelerator.is_main_process
    batching = BoxBatches if recipe.detects else Batches
    batches = batching(taught, labels, recipe, accelerator.process_index, accelerator.num_processes)
    earlier = Checkpoint.load(run) if Checkpoint.exists(run) else None
    if earlier and (
        (earlier.recipe, earlier.steps) != (recipe, len(batches)) or earlier.saw_other_than(taught)
    ):
        raise BelesError("{run} holds a run with other settings or photos. Choose another folder.", run=run)
    if earlier and earlier.step == earlier.steps:
        return

    torch.manual_seed(recipe.seed)
    cv2.setNumThreads(0)
    network = build_network(recipe.network, labels, recipe.pretrained).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    photos, inherited = photo_keys(taught), earlier.inherited if earlier else ()
    if recipe.start_from and not earlier:
        inherited = inherit(network, labels, recipe, samples)
    keep_depthwise_in_float32(network)
    fit_momentum_to_run(network, len(batches))
    watch: Watch
    objective: Objective | BoxObjective
    if recipe.detects:
        watch = BoxWatch(samples, labels, recipe)
        objective = BoxObjective(network, recipe.distillation).to(device)
    else:
        watch = SymptomWatch(samples, labels, recipe)
        with accelerator.main_process_first():
            cache = run.parent / "teacher.npz"
            teacher = teacher_features(taught, cache, device) if recipe.distillation else None
        objective = Objective(network, teacher, recipe.distillation).to(device)
    optimizer = _optimizer(objective, recipe)
    parts = {"network": network, "imitation": objective.imitation, "optimizer": optimizer}
    if earlier:
        for name, part in parts.items():
            load_weights(part, earlier.states[name])
        watch.curve, watch.best = earlier.curve, earlier.states.get("best", {})
    objective, optimizer = accelerator.prepare(objective.train(), optimizer)

    def save(done: int) -> None:
        states = {name: part.state_dict() for name, part in parts.items()}
        if watch.best:
            states["network" if done == len(batches) else "best"] = watch.best
        Checkpoint(recipe, labels, done, len(batches), states, watch.curve, photos, inherited).save(run)

    steps = range(earlier.step if earlier else 0, len(batches))
    loader = DataLoader(batches, batch_size=None, sampler=steps, num_workers=workers)
    with tqdm(
        desc=recipe.network, initial=steps.start, total=steps.stop, unit="step", disable=not leads
    ) as progress:
        recent_loss = math.nan
        for step, batch in zip(steps, loader, strict=True):
            torch.manual_seed(recipe.seed + step)
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * _schedule((step + 0.5) / steps.stop)
            loss, logits = _learn(accelerator, objective, optimizer, batch)
            recent_loss = loss if math.isnan(recent_loss) else 0.98 * recent_loss + 0.02 * loss
            progress.set_postfix(loss=f"{recent_loss:.3f}", refresh=False)
            progress.update()

            done, ends = step + 1, step + 1 == steps.stop
            if leads:
                watch.note(logits, batch["symptom"])
            if ends or int(batches.epochs_after(done)) > int(batches.epochs_after(step)):
                if leads and recipe.plain_norms and (ends or recipe.patience):
                    measure_on_plain_photos(network, taught, recipe, device)
                if leads:
                    watch.end_epoch(network, batches.epochs_after(done), device)
                if recipe.patience and done > _WARM_UP * steps.stop:
                    ends |= broadcast_object_list([watch.out_of_patience])[0]
            if leads and (ends or done % _STEPS_BETWEEN_CHECKPOINTS == 0):
                save(steps.stop if ends else done)
            if ends:
                break
    accelerator.wait_for_everyone()
    accelerator.free_memory()


def _learn(
    accelerator: Accelerator, objective: nn.Module, optimizer: torch.optim.Optimizer, batch: dict[str, Tensor]
) -> tuple[float, Tensor]:
    with mixed_precision(accelerator.device):
        loss, logits = objective({name: tensor.to(accelerator.device) for name, tensor in batch.items()})
    accelerator.backward(loss)
    accelerator.clip_grad_norm_(objective.parameters(), 5)
    optimizer.step()
    optimizer.zero_grad()
    return loss.item(), logits


def _optimizer(objective: nn.Module, recipe: Recipe) -> torch.optim.Optimizer:
    """Pretrained layers move more slowly than new ones; biases and norms do not decay."""
    groups: dict[tuple[bool, bool], list[Tensor]] = {}
    for name, weights in objective.named_parameters():
        if weights.requires_grad:
            from_imagenet = recipe.pretrained and ".attention." not in name
            pretrained = ".trunk." in name and (from_imagenet or bool(recipe.start_from))
            groups.setdefault((pretrained, weights.ndim > 1), []).append(weights)
    return torch.optim.AdamW(
        [
            {
                "params": weights,
                "peak": recipe.learning_rate * (recipe.trunk_pace if pretrained else 1),
                "weight_decay": 0.05 * decays,
            }
            for (pretrained, decays), weights in groups.items()
        ],
        fused=True,
    )


def _schedule(progress: float) -> float:
    return min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
