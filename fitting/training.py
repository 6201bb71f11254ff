"""What the training scripts share: the loop and the export."""

import io
import math
import time
import warnings
from collections.abc import Callable, Mapping
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

WARM_UP_STEPS = 30
ADAM_RATE, MUON_RATE, MOMENTUM, DECAY = 8e-3, 0.02, 0.9, 0.02


def fast():
    return torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported())


def conv(inputs: int, outputs: int, size: int = 3, stride: int = 1, gap: int = 1) -> nn.Module:
    padding = gap * (size - 1) // 2
    layer = nn.Conv2d(inputs, outputs, size, stride, padding, dilation=gap, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def orthogonal(update: Tensor) -> Tensor:
    """The update with all its singular values near 1, by Muon's Newton-Schulz iteration."""
    x = update.flatten(1) / (update.norm() + 1e-7)
    with fast():
        for _ in range(5):
            gram = x @ x.T
            x = 3.4445 * x + (-4.7750 * gram + 2.0315 * gram @ gram) @ x
    return x.reshape(update.shape)


def train(
    network: nn.Module,
    loss: Callable[[], Tensor],
    steps: int,
    checkpoint: Path,
    minutes: float = math.inf,
    rate: float = 1.0,
) -> None:
    """Lower `loss`, which draws its own batch. The rates fall to 0 as steps or minutes run out.

    The inner weights follow Muon, which learns in far fewer steps than Adam. The rest follow Adam.
    """
    torch.set_flush_denormal(True)
    network.to(memory_format=torch.channels_last).train()
    inner = [weight for weight in network.parameters() if weight.ndim > 1][1:-1]
    momenta = {weight: torch.zeros_like(weight) for weight in inner}
    others = [weight for weight in network.parameters() if weight not in momenta]
    adam = torch.optim.Adam(others, betas=(0.9, 0.99), fused=True)
    total, start = 0.0, time.monotonic()
    for step in range(1, steps + 1):
        progress = max(step / steps, (time.monotonic() - start) / 60 / minutes)
        if progress >= 1:
            break
        pace = rate * min(step / WARM_UP_STEPS, 1 - progress)
        network.zero_grad()
        value = loss()
        value.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        adam.param_groups[0]["lr"] = ADAM_RATE * pace
        adam.step()
        for weight, momentum in momenta.items():
            momentum.lerp_(weight.grad, 1 - MOMENTUM)
            update = orthogonal(weight.grad.lerp(momentum, MOMENTUM))
            weight.data -= MUON_RATE * pace * (update + DECAY * weight.data)
        total += value.item()
        if step % 100 == 0:
            print(
                f"step {step}: loss {total / 100:.3f}, {time.monotonic() - start:.0f} s", flush=True
            )
            torch.save(network.state_dict(), checkpoint)
            total = 0.0
    torch.save(network.state_dict(), checkpoint)
    network.eval()


@torch.no_grad()
def restore(network: nn.Module, path: Path, loss: Callable[[], Tensor]) -> None:
    """Take up the weights of an export in halves, to train on from them.

    The export folded each batch norm into its convolution. One batch of `loss` parts them again.
    """
    graph, state = onnx.load(path).graph, network.state_dict()
    stored = {
        each.name.removesuffix(" halves"): torch.tensor(numpy_helper.to_array(each))
        for each in graph.initializer
    }
    for name in state.keys() & stored.keys():
        state[name].copy_(stored[name])
    hooks = []
    for node in graph.node:
        if node.op_type not in ("Conv", "MatMul") or not node.input[1].startswith("onnx::"):
            continue
        # A node is named by its module's ancestors, and a numbered one repeats its parent's name.
        scopes = node.name.split("/")[1:-1]
        name = ".".join(a for a, b in pairwise([*scopes, ""]) if not b.startswith(f"{a}."))
        if node.op_type == "MatMul":
            state[f"{name}.weight"].copy_(stored[node.input[1]].T)
            continue
        layer, norm, _ = network.get_submodule(name.removesuffix(".0"))
        # Filters of one length all learn at one pace.
        filters = stored[node.input[1]].float()
        norm.weight.copy_(filters.flatten(1).norm(dim=1).clamp(min=1e-6))
        layer.weight.copy_(filters / norm.weight[:, None, None, None])
        norm.bias.copy_(stored[node.input[2]])
        hooks.append(norm.register_forward_pre_hook(_unfold))
    network.eval()
    loss()
    for hook in hooks:
        hook.remove()


def _unfold(norm: nn.BatchNorm2d, inputs: tuple[Tensor]) -> None:
    """Give it this batch's statistics, and weights that undo them."""
    variance, mean = torch.var_mean(inputs[0].float(), dim=(0, 2, 3))
    norm.running_var.copy_(variance)
    norm.running_mean.copy_(mean)
    norm.bias.add_(norm.weight * mean)
    norm.weight.mul_((variance + norm.eps).sqrt())


def as_onnx(network: nn.Module, inputs: Mapping[str, Tensor], axes: Mapping[str, str]):
    """`axes` has a letter for each of an input's first axes whose length varies, or else a dash."""
    free = {
        name: {axis: letter for axis, letter in enumerate(axes[name]) if letter != "-"}
        for name in inputs
    }
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            buffer := io.BytesIO(),
            input_names=list(inputs),
            dynamic_axes=free,
            opset_version=17,
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())


def in_halves(model):
    """Weights are stored in two bytes each, and made floats again on loading."""
    graph = model.graph
    for stored in [each for each in graph.initializer if len(each.dims) > 1]:
        if stored.data_type == onnx.TensorProto.FLOAT:
            halves, name = numpy_helper.to_array(stored).astype(np.float16), stored.name
            stored.CopyFrom(numpy_helper.from_array(halves, f"{name} halves"))
            cast = helper.make_node("Cast", [stored.name], [name], to=onnx.TensorProto.FLOAT)
            graph.node.insert(0, cast)
    return model


def in_bytes(model, large=50_000):
    """Large weights are stored a byte each, and made floats again on loading.

    Arithmetic in bytes would be faster, but its answers depend on the processor and the batch.
    """
    graph = model.graph
    for stored in [each for each in graph.initializer if np.prod(each.dims) >= large]:
        weights, name = numpy_helper.to_array(stored), stored.name
        # There is a scale for each output, or for each row of an embedding.
        axis = 0 if "MatMul" in name else tuple(range(1, weights.ndim))
        scale = np.abs(weights).max(axis=axis, keepdims=True).clip(min=1e-8) / 127
        graph.initializer.remove(stored)
        graph.initializer.extend(
            [
                numpy_helper.from_array(np.rint(weights / scale).astype(np.int8), f"{name} bytes"),
                numpy_helper.from_array(scale, f"{name} scale"),
            ]
        )
        cast = helper.make_node(
            "Cast", [f"{name} bytes"], [f"{name} steps"], to=onnx.TensorProto.FLOAT
        )
        graph.node.insert(0, helper.make_node("Mul", [f"{name} steps", f"{name} scale"], [name]))
        graph.node.insert(0, cast)
    return model
