"""Train the network that finds controls, icons and text, from scratch. See docs/networks.md."""

import json
import random
from pathlib import Path

import cv2
import numpy as np
import pages
import torch
from pages import Thing
from torch import Tensor, nn
from torch.nn import functional
from training import conv, export, parse_options, train

from singleout.vision.region import Image
from singleout.vision.screen import layers
from singleout.vision.screen.layers import CELL_PX, FACES, INKS, STATES, USES, span

MADE_UP_PAGES, KIT_PAGES = 900, 24
CROP_PX, BATCH = (288, 160), 6
IGNORED = -100
# Crops are centred on things, more often on the kinds that are rare or hard to tell apart.
ATTENTION = {"text": 0.25, "span": 0, "icon": 0.4, "bar": 0.3, "point": 0.6, "slice": 5, "pin": 3}
ATTENTION |= {"slider": 3, "radio": 1.5, "switch": 1.5, "dropdown": 2, "text area": 2}
ATTENTION |= {"tab": 1.5, "link": 0.7, "menu item": 0.5, "heading": 0.3}

Page = tuple[Image, list[Thing]]


class Network(nn.Module):
    """A U-Net whose coarsest layers see far enough to tell a long field from a card."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(conv(4, 16, 4, 2), conv(16, 32, 4, 2), conv(32, 32)),
                nn.Sequential(conv(32, 56, 3, 2), conv(56, 56)),
                nn.Sequential(conv(56, 80, 3, 2), conv(80, 80)),
                nn.Sequential(conv(80, 96, 3, 2), conv(96, 96), conv(96, 96, gap=2)),
            ]
        )
        self.narrow = nn.ModuleList([conv(96, 80, 1), conv(80, 56, 1), conv(56, 32, 1)])
        self.up = nn.ModuleList([conv(80, 80), conv(56, 56), conv(32, 40)])
        self.head = nn.Conv2d(40, layers.STATE.stop, 1)

    def forward(self, pixels: Tensor) -> Tensor:
        levels = [pixels.permute(0, 3, 1, 2)]
        for stage in self.down:
            levels.append(stage(levels[-1]))
        features = levels.pop()
        for narrow, up in zip(self.narrow, self.up, strict=True):
            features = up(levels.pop() + functional.interpolate(narrow(features), scale_factor=2.0))
        return self.head(features)


class Degrees(nn.Module):
    """The network's output as degrees and as pixels, channels last."""

    def forward(self, scores: Tensor) -> Tensor:
        scores = scores.permute(0, 2, 3, 1)
        parts = [
            scores[..., layers.INK].softmax(dim=3),
            scores[..., layers.INK_SIDES] * layers.SIDE_UNIT_PX,
            scores[..., layers.FACE].softmax(dim=3),
            scores[..., layers.FACE_SIDES] * layers.SIDE_UNIT_PX,
            scores[..., layers.USE].softmax(dim=3),
            scores[..., layers.STATE].sigmoid(),
        ]
        return torch.cat(parts, dim=3)


def load(path: Path) -> Page:
    things = json.loads(path.with_suffix(".json").read_text())
    return cv2.imread(str(path), cv2.IMREAD_COLOR_RGB), things


def training_pages(folder: Path) -> list[Page]:
    counts = {pages.MADE_UP: MADE_UP_PAGES} | dict.fromkeys(pages.TRAINED, KIT_PAGES)
    paths = [path for kit in counts for path in pages.draw(folder, kit, counts[kit])]
    return [page for page in map(load, paths) if len(page[1]) > 1]


class Truth:
    """What the network should say of each cell of a crop. Layer 0 is ink and layer 1 is faces."""

    def __init__(self, things: list[Thing]) -> None:
        shape = CROP_PX[1] // CELL_PX, CROP_PX[0] // CELL_PX
        self.ys, self.xs = (np.indices(shape) + 0.5) * CELL_PX
        self.kinds = np.zeros((2, *shape), np.int64)
        self.weights = np.ones((2, *shape), np.float32)
        self.sides = np.zeros((2, 4, *shape), np.float32)
        self.uses = np.full(shape, IGNORED)
        self.states = np.zeros((len(STATES), *shape), np.float32)
        self.state_weights = np.zeros(shape, np.float32)
        for thing in things:
            self._add(thing)

    def _add(self, thing: Thing) -> None:
        (x0, y0, x1, y1), kind = thing["box"], thing["kind"]
        core = layers.core(thing["box"])
        # A small thing counts for nearly as much as a large one.
        weight = np.clip(14 / np.sqrt((x1 - x0) * (y1 - y0) / CELL_PX**2), 0.7, 4)
        self.states[:, *core] = np.reshape([each in thing["states"] for each in STATES], (-1, 1, 1))
        self.state_weights[core] = weight
        if kind == "span":
            self.uses[core] = USES.index(thing["use"])
            return
        layer = int(kind not in INKS)
        xs, ys = self.xs[core], self.ys[core]
        self.weights[layer][span(y0, y1, -3), span(x0, x1, -3)] = max(1.5, 0.7 * weight)
        self.weights[layer][core] = weight
        self.sides[layer][:, *core] = xs - x0, ys - y0, x1 - xs, y1 - ys
        inside = np.ones(xs.shape, bool)
        if kind == "slice":
            radii = np.hypot(xs - (x0 + x1) / 2, ys - (y0 + y1) / 2) / ((x1 - x0) / 2)
            inside = (radii < 1) & (radii >= thing["hole"])
        self.kinds[layer][core][inside] = (INKS, FACES)[layer].index(kind)
        if thing.get("opaque"):  # The DOM does not say where a native control draws its text.
            self.weights[0][core] = 0


def worn(crop: Image, rng: random.Random) -> Image:
    """The crop in other colours, or as JPEG would leave it."""
    crop = np.ascontiguousarray(crop[..., rng.choice([[0, 1, 2], rng.sample(range(3), 3)])])
    if rng.random() < 0.12:
        crop = 255 - crop
    if rng.random() < 0.2:
        crop = cv2.convertScaleAbs(crop, alpha=rng.uniform(0.85, 1), beta=rng.uniform(0, 12))
    if rng.random() < 0.2:
        packed = cv2.imencode(".jpg", crop, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(55, 95)])[1]
        crop = cv2.imdecode(packed, cv2.IMREAD_COLOR)
    return crop


def sample(page: Page, rng: random.Random) -> tuple[Image, Truth]:
    image, things = page
    attention = [
        ATTENTION.get(thing.get("use"), ATTENTION.get(thing["kind"], 1)) for thing in things
    ]
    x0, y0, x1, y1 = rng.choices(things, attention)[0]["box"]
    zoom = rng.choice([1, 1, rng.uniform(0.7, 1), rng.uniform(0.85, 1.3)])
    size = np.round(np.divide(CROP_PX, zoom)).astype(int)
    middle = np.array([rng.uniform(x0, x1), rng.uniform(y0, y1)])
    corner = middle - size * [rng.uniform(0.15, 0.85), rng.uniform(0.15, 0.85)]
    left, top = np.clip(corner, 0, np.subtract(image.shape[1::-1], size)).astype(int)
    crop = image[top : top + size[1], left : left + size[0]]
    crop = cv2.resize(crop, CROP_PX, interpolation=cv2.INTER_AREA)
    boxes = (np.array([thing["box"] for thing in things]) - [left, top] * 2) * zoom
    seen = np.flatnonzero((boxes[:, 2:] > 0).all(axis=1) & (boxes[:, :2] < CROP_PX).all(axis=1))
    return worn(crop, rng), Truth([things[i] | {"box": boxes[i].tolist()} for i in seen])


def error(scores: Tensor, truths: list[Truth]) -> Tensor:
    kinds, weights, sides, uses, states, state_weights = (
        torch.from_numpy(np.stack([getattr(truth, name) for truth in truths]))
        for name in ("kinds", "weights", "sides", "uses", "states", "state_weights")
    )
    scores = scores.permute(0, 2, 3, 1)
    total = torch.zeros(())
    heads = (layers.INK, layers.INK_SIDES), (layers.FACE, layers.FACE_SIDES)
    for layer, (kind, side) in enumerate(heads):
        flat = scores[..., kind].flatten(0, 2), kinds[:, layer].flatten()
        wrong = functional.cross_entropy(*flat, reduction="none")
        total += (wrong * weights[:, layer].flatten()).sum()
        core = kinds[:, layer] > 0
        wanted = sides[:, layer].permute(0, 2, 3, 1)[core]
        off = (scores[..., side][core] - wanted / layers.SIDE_UNIT_PX).abs()
        total += 0.5 * (off * (wanted < layers.REACH_PX) * weights[:, layer][core][:, None]).sum()
    written, stated = uses != IGNORED, state_weights > 0
    wrong = functional.cross_entropy(
        scores[..., layers.USE][written], uses[written], reduction="sum"
    )
    total += 1.2 * wrong
    total += functional.binary_cross_entropy_with_logits(
        scores[..., layers.STATE][stated],
        states.permute(0, 2, 3, 1)[stated],
        state_weights[stated][:, None],
        reduction="sum",
    )
    return 4 * total / uses.numel()


def main() -> None:
    options = parse_options(__doc__, steps=10_000)
    examples = training_pages(options.folder)
    torch.manual_seed(0)
    rng, model = random.Random(0), Network()

    def loss() -> Tensor:
        crops, truths = zip(*(sample(rng.choice(examples), rng) for _ in range(BATCH)), strict=True)
        return error(model(torch.from_numpy(np.stack([*map(layers.planes, crops)]))), [*truths])

    train(model, loss, options.steps, options.folder / "widgets.pt", options.minutes)
    names = [name for layer in layers.LAYERS for name in layer]
    export(nn.Sequential(model, Degrees()), (1, 0, 0, 4), "widgets", names)


if __name__ == "__main__":
    main()
