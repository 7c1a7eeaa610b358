"""From a torch network to a checked FP16 TFLite file."""

import contextlib
import hashlib
import io
import tempfile
from collections.abc import Sequence
from pathlib import Path

import litert_torch
import numpy as np
import torch
from ai_edge_litert import schema_py_generated as schema
from ai_edge_quantizer import quantizer, recipe

from beles.errors import BelesError
from beles.vision.runtime import Floats, Runtime

# FP16 weights move an output by well under this share of its range; a wrong conversion, by far more.
_TOLERANCE = 0.03


def export_fp16(network: torch.nn.Module, side: int, file: Path, probes: Sequence[Floats] = ()) -> str:
    """Write `file` and return its SHA-256. `network` takes `image` (NHWC) and returns named tensors.

    The file is checked against torch on `probes`, or on noise if there are none.
    """
    file.parent.mkdir(parents=True, exist_ok=True)
    content = to_fp16(to_fp32(network, side))
    check_builtin_ops(content)
    file.write_bytes(content)
    sha256 = hashlib.sha256(content).hexdigest()
    noise = np.random.default_rng(0).uniform(0, 255, (side, side, 3)).astype(np.float32)
    check_against_torch(network, Runtime(file, sha256), probes or [noise])
    return sha256


def to_fp32(network: torch.nn.Module, side: int) -> bytes:
    with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stdout(io.StringIO()):
        file, sample = Path(scratch, "fp32.tflite"), {"image": torch.zeros(1, side, side, 3)}
        litert_torch.convert(network.eval(), sample_kwargs=sample).export(str(file))
        return file.read_bytes()


def to_fp16(fp32: bytes) -> bytes:
    halving = quantizer.Quantizer(bytearray(fp32))
    halving.add_weight_only_config(".*", "*", num_bits=16, algorithm_key="float_casting")
    with contextlib.redirect_stdout(io.StringIO()):
        return bytes(halving.quantize().quantized_model)


def to_int8(fp32: bytes, examples: Sequence[Floats]) -> bytes:
    """Weights and activations, with ranges taken from `examples`. The input and outputs stay float."""
    rounding = quantizer.Quantizer(bytearray(fp32), recipe.static_wi8_ai8())
    for edge in ("INPUT", "OUTPUT"):
        rounding.update_quantization_recipe(".*", edge, algorithm_key="no_quantize")
    inputs = {"serving_default": [{"image": levels[None]} for levels in examples]}
    with contextlib.redirect_stdout(io.StringIO()):
        return bytes(rounding.quantize(rounding.calibrate(inputs, num_threads=1)).quantized_model)


def check_builtin_ops(content: bytes) -> None:
    """A phone's interpreter has no custom or Flex operators."""
    model = schema.Model.GetRootAs(content)
    codes = [model.OperatorCodes(index) for index in range(model.OperatorCodesLength())]
    if custom := [code.CustomCode().decode() for code in codes if code.CustomCode()]:
        raise BelesError("The network needs operators that phones lack: {names}.", names=", ".join(custom))


def check_against_torch(network: torch.nn.Module, runtime: Runtime, probes: Sequence[Floats]) -> None:
    for levels in probes:
        with torch.inference_mode():
            expected = network(torch.from_numpy(levels)[None])
        for name, output in runtime.run(levels).items():
            error = _difference(name, output, expected[name][0].numpy())
            if not error <= _TOLERANCE:
                raise BelesError(
                    "The exported {name} differ from torch's by {error:.0%}.", name=name, error=error
                )


def _difference(name: str, output: Floats, truth: Floats) -> float:
    """By the worst value. Features may pass over all instead: among so many, one can round badly."""
    worst = float(np.abs(output - truth).max() / max(np.abs(truth).max(), 1))
    overall = float(np.linalg.norm(output - truth) / max(float(np.linalg.norm(truth)), 1))
    return min(worst, overall) if name == "features" else worst
