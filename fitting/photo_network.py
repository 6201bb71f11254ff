"""Train the network that tells objects from the surface under them, and write it as ONNX.

    python fitting/photo_network.py [--scenes CACHE.npz] [--steps N]

It reads no data: household.py renders every picture from a seed, and the weights start at random.
It needs torch and onnx, and about ten minutes of one core.
"""

import argparse
import time
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import torch
from household import render
from torch import nn
from torch.nn import functional

TARGET = Path(__file__).resolve().parent.parent / "vision" / "photo" / "objects.onnx"
SCENES, SIDE, BATCH = 4000, 160, 8
WIDTHS = (16, 24, 40, 64, 64)
BORDER_WEIGHT = 2.0  # borders are few pixels, and they are what parts objects


def layer(before, after, stride=1, kernel=3):
    convolution = nn.Conv2d(before, after, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU())


class Network(nn.Module):
    """A U-Net from sRGB in [0, 1] to the log-odds of object, border and core, at half the size."""

    def __init__(self):
        super().__init__()
        steps = list(pairwise(WIDTHS))
        self.stem = layer(3, WIDTHS[0], 2)
        self.down = nn.ModuleList(
            nn.Sequential(layer(fine, coarse, 2), layer(coarse, coarse)) for fine, coarse in steps
        )
        self.narrow = nn.ModuleList(layer(coarse, fine, kernel=1) for fine, coarse in steps)
        self.up = nn.ModuleList(layer(fine, fine) for fine, _ in steps)
        self.head = nn.Conv2d(WIDTHS[0], 3, 1)

    def forward(self, image):
        levels = [self.stem(4 * image - 2)]
        for down in self.down:
            levels.append(down(levels[-1]))
        features = levels.pop()
        for narrow, up in zip(self.narrow[::-1], self.up[::-1], strict=True):
            features = up(functional.interpolate(narrow(features), scale_factor=2) + levels.pop())
        return self.head(features)


def targets(owners):
    """Object, border and core, from 0 to 255. The core rises to 255 at each object's middle."""
    border = cv2.morphologyEx(owners, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 0
    inset = cv2.distanceTransform(((owners > 0) & ~border).view(np.uint8), cv2.DIST_L2, 3)
    deepest = np.ones(256, np.float32)
    np.maximum.at(deepest, owners.ravel(), inset.ravel())
    maps = np.dstack([owners > 0, border, inset / deepest[owners]]).astype(np.float32)
    half = cv2.resize(maps, (SIDE // 2,) * 2, interpolation=cv2.INTER_AREA)
    return (255 * half * [1, 1.4, 1]).clip(0, 255).astype(np.uint8)


def scenes(cache):
    if cache and cache.exists():
        return np.load(cache).values()
    images, maps = [], []
    for seed in range(SCENES):
        image, owners = render(seed)
        images.append(cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_AREA))
        maps.append(targets(owners))
    if cache:
        np.savez(cache, images, maps)
    return np.array(images), np.array(maps)


def varied(image, maps, rng):
    """The scene mirrored or turned, and in other colours."""
    if rng.random() < 0.5:
        image, maps = image[:, ::-1], maps[:, ::-1]
    if rng.random() < 0.15:
        image, maps = image.swapaxes(0, 1), maps.swapaxes(0, 1)
    order = rng.permutation(3) if rng.random() < 0.4 else np.arange(3)
    grey = 1 if rng.random() < 0.05 else rng.uniform(-0.2, 0.4)
    mix = ((1 - grey) * np.eye(3)[order] + grey / 3) * rng.uniform(0.75, 1.25)
    image = cv2.transform(np.ascontiguousarray(image), mix)
    curve = 255 * np.linspace(rng.uniform(0, 0.08), 1, 256) ** np.exp(rng.normal(0, 0.2))
    return cv2.LUT(image, curve.astype(np.uint8)), maps


def misfit(log_odds, wanted):
    errors = functional.binary_cross_entropy_with_logits(log_odds, wanted, reduction="none")
    # Whether two objects' pixels meet is harder, and matters more, than where the table starts.
    between = 1 + 2 * wanted[:, 0] ** 4
    return (errors[:, 0] + between * (BORDER_WEIGHT * errors[:, 1] + 2 * errors[:, 2])).mean()


def orthogonal(matrix):
    """Nearly the nearest orthogonal matrix, by the Newton-Schulz steps of Muon (Jordan, 2024)."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * square + 2.0315 * square @ square) @ matrix
    return matrix


def train(images, maps, steps):
    torch.manual_seed(0)
    rng, network = np.random.default_rng(0), Network().to(memory_format=torch.channels_last)
    hidden = [p for p in network.parameters() if p.ndim == 4 and min(p.shape[:2]) > 3]
    others = [p for p in network.parameters() if all(p is not weights for weights in hidden)]
    adam, momenta = torch.optim.Adam(others), [torch.zeros_like(weights) for weights in hidden]
    started, losses = time.process_time(), []
    for step in range(steps):
        rate = min((step + 1) / 30, 1, (steps - step) / (0.7 * steps))
        pairs = [varied(images[k], maps[k], rng) for k in rng.integers(len(images), size=BATCH)]
        seen, wanted = (
            torch.from_numpy(np.array(half)).permute(0, 3, 1, 2) / 255
            for half in zip(*pairs, strict=True)
        )
        network.zero_grad()
        loss = misfit(network(seen), wanted)
        loss.backward()
        adam.param_groups[0]["lr"] = 0.01 * rate
        adam.step()
        with torch.no_grad():
            for weights, momentum in zip(hidden, momenta, strict=True):
                momentum.mul_(0.9).add_(weights.grad)
                change = orthogonal((weights.grad + 0.9 * momentum).flatten(1))
                weights.mul_(1 - 0.001 * rate).sub_(0.025 * rate * change.view(weights.shape))
        losses.append(loss.item())
        if step % 200 == 199:
            seconds = time.process_time() - started
            print(
                f"step {step + 1}: loss {np.mean(losses[-200:]):.4f}, {seconds:.0f} s", flush=True
            )
    return network.eval()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--scenes", type=Path, help="a file that keeps the rendered scenes")
    parser.add_argument("--steps", type=int, default=1800)
    parser.add_argument("--out", type=Path, default=TARGET)
    args = parser.parse_args()
    network = train(*scenes(args.scenes), args.steps)
    torch.onnx.export(
        nn.Sequential(network, nn.Sigmoid()).eval(),
        torch.zeros(1, 3, 192, 256),
        args.out,
        input_names=["image"],
        output_names=["maps"],
        dynamic_axes={"image": {2: "height", 3: "width"}, "maps": {2: "rows", 3: "columns"}},
        opset_version=13,
        dynamo=False,
    )


if __name__ == "__main__":
    main()
