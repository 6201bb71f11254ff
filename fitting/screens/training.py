"""What the two training scripts share: the browser, the loop and the export."""

import argparse
import io
import math
import shutil
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import onnx
import torch
from playwright.sync_api import Browser, sync_playwright
from torch import Tensor, nn

WEIGHTS = Path(__file__).parents[2] / "vision" / "screen"
WARM_UP_STEPS = 30
ADAM_RATE, MUON_RATE, MOMENTUM, DECAY = 8e-3, 0.02, 0.9, 0.02
OFFLINE = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=OFFLINE.split()
        )


def conv(inputs: int, outputs: int, size: int = 3, stride: int = 1, gap: int = 1) -> nn.Module:
    padding = gap * (size - 1) // 2
    layer = nn.Conv2d(inputs, outputs, size, stride, padding, dilation=gap, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def orthogonal(update: Tensor) -> Tensor:
    """The update with all its singular values near 1, by Muon's Newton-Schulz iteration."""
    x = update.flatten(1) / (update.norm() + 1e-7)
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
) -> None:
    """Lower `loss`, which draws its own batch. The rates fall to 0 as steps or minutes run out.

    The inner weights follow Muon, which learns in far fewer steps than Adam. The rest follow Adam.
    """
    torch.set_flush_denormal(True)
    network.to(memory_format=torch.channels_last).train()
    inner = [weight for weight in network.parameters() if weight.ndim > 1][1:-1]
    momenta = {weight: torch.zeros_like(weight) for weight in inner}
    others = [weight for weight in network.parameters() if weight not in momenta]
    adam = torch.optim.Adam(others, betas=(0.9, 0.99))
    total, start = 0.0, time.monotonic()
    for step in range(1, steps + 1):
        progress = max(step / steps, (time.monotonic() - start) / 60 / minutes)
        if progress >= 1:
            break
        pace = min(step / WARM_UP_STEPS, 1 - progress)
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
            print(f"step {step}: loss {total / 100:.3f}", flush=True)
            torch.save(network.state_dict(), checkpoint)
            total = 0.0
    network.eval()


def export(network: nn.Module, shape: Sequence[int], name: str, classes: Sequence[str]) -> None:
    """Write the network where the package finds it. A side of 0 in `shape` may vary."""
    example = torch.zeros([side or 64 for side in shape])
    free = {axis: f"side{axis}" for axis, side in enumerate(shape) if not side}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            (example,),
            buffer := io.BytesIO(),
            input_names=["pixels"],
            dynamic_axes={"pixels": free},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    onnx.helper.set_model_props(model, {"classes": ",".join(classes)})
    onnx.save(model, WEIGHTS / f"{name}.onnx")


def parse_options(description: str, steps: int) -> argparse.Namespace:
    """The command line of a script that trains on the drawn pages."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="holds node_modules, and takes the drawings")
    parser.add_argument("--steps", type=int, default=steps)
    parser.add_argument("--minutes", type=float, default=math.inf, help="train no longer than this")
    return parser.parse_args()
