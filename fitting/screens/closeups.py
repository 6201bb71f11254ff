"""Train the network that tells a control's kind and state, from scratch. See docs/networks.md."""

import random
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from training import conv, export, parse_options, train
from widgets import Page, training_pages, worn

from singleout.vision import masks
from singleout.vision.boxes import areas, grown, iou_table, shared_area
from singleout.vision.region import Box, Image
from singleout.vision.screen import closeups, ink
from singleout.vision.screen.closeups import HEIGHT_PX, KINDS, WIDTH_PX
from singleout.vision.screen.layers import STATES
from singleout.vision.screen.panels import EDGE_STEP

BATCH = 64
# A box is a control's if they share the first, and nothing if it shares less than the second.
SAME, DIFFERENT = 0.7, 0.5
# How often each group of examples is drawn. The first three are not controls.
SHARES = {"icon": 14, "other": 14, "fragment": 8, "button": 13, "field": 8, "dropdown": 5}
SHARES |= {"text area": 2, "checkbox": 7, "radio": 6, "switch": 6, "slider": 3, "badge": 5}
SHARES |= {"point": 3, "pin": 1.5, "swatch": 2, "shape": 4}

Example = tuple[Image, Box, list[str]]


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        layers = [conv(6, 24, 4, 2), conv(24, 40, 3, 2), conv(40, 40), conv(40, 64, 3, 2)]
        layers += [conv(64, 64), conv(64, 96, 3, 2), nn.Flatten(), nn.Linear(96 * 8, 128)]
        layers += [nn.BatchNorm1d(128), nn.ReLU(), nn.Linear(128, len(KINDS) + len(STATES))]
        self.layers = nn.Sequential(*layers)

    def forward(self, pixels: Tensor) -> Tensor:
        scores = self.layers(pixels.permute(0, 3, 1, 2))
        if self.training:
            return scores
        kinds, states = scores.split([len(KINDS), len(STATES)], dim=1)
        return torch.cat([kinds.softmax(dim=1), states.sigmoid()], dim=1)


def patches(steps: Image) -> list[Box]:
    """The boxes of smooth patches, which stand in for the panels of the finder."""
    rects = masks.pieces(steps <= EDGE_STEP, connectivity=4)[1][1:, :4]
    sized = (rects[:, 2:].min(axis=1) > 8) & (rects[:, 3] < closeups.MAX_HEIGHT_PX)
    return [(x - 1, y - 1, x + w, y + h) for x, y, w, h in rects[sized].tolist()]


def examples_on(page: Page, rng: random.Random) -> Iterator[tuple[str, Example]]:
    """The page's controls and icons, its other outlines and patches, and stray parts of things."""
    image, things = page
    controls = [thing for thing in things if thing["kind"] in KINDS]
    for thing in things:
        if thing["kind"] in SHARES:
            yield thing["kind"], (image, thing["box"], thing["states"])
    steps = ink.steps(image)
    outlines = closeups.outlined_boxes(steps, 1) + patches(steps)
    texts = np.reshape([thing["box"] for thing in things if thing["kind"] == "text"], (-1, 4))
    outlines = [
        b for b in outlines if shared_area(texts, b).sum() < areas(b) / 2 or rng.random() < 0.1
    ]
    fragments = []
    for thing in rng.choices(things, k=30):
        x, y = rng.randint(*thing["box"][::2]), rng.randint(*thing["box"][1::2])
        x, y = x + rng.choice([0, rng.randint(-80, 80)]), y + rng.choice([0, rng.randint(-50, 50)])
        height = rng.randint(5, rng.choice([12, 24, 50]))
        width = round(height * rng.choice([1, 1, 2, 4]))
        fragments.append(grown((x - width, y - height, x + width, y + height), 0, image.shape))
    truths = [thing["box"] for thing in controls] or [(0, 0, 1, 1)]
    for group, boxes in ("other", outlines), ("fragment", fragments):
        boxes = [box for box in boxes if min(box[2] - box[0], box[3] - box[1]) > 3]
        for box, fits in zip(boxes, iou_table(np.reshape(boxes, (-1, 4)), truths), strict=True):
            if fits.max() < DIFFERENT:
                yield group, (image, box, [])
            elif fits.max() > SAME and group == "other":
                control = controls[fits.argmax()]
                yield control["kind"], (image, box, control["states"])


def seen(example: Example, rng: random.Random) -> np.ndarray:
    """The network's input for a box that is a little off, on a screen of another density."""
    image, box, _ = example
    slip = rng.choice([0.01, 0.04, 0.08]) * min(box[2] - box[0], box[3] - box[1], 40)
    x0, y0, x1, y1 = (round(side + rng.gauss(0, slip)) for side in box)
    box, zoom = (x0, y0, max(x1, x0 + 3), max(y1, y0 + 3)), rng.uniform(0.75, 1.15)
    return closeups.planes(worn(closeups.closeup(image, box, zoom), rng), box, zoom)


def main() -> None:
    options = parse_options(__doc__, steps=5000)
    torch.manual_seed(0)
    rng, model, groups = random.Random(0), Network(), defaultdict(list)
    for page in training_pages(options.folder):
        for group, example in examples_on(page, rng):
            groups[group].append(example)

    def loss() -> Tensor:
        names = rng.choices([*SHARES], [*SHARES.values()], k=BATCH)
        batch = [rng.choice(groups[name]) for name in names]
        kinds = torch.tensor([KINDS.index(name) if name in KINDS else 0 for name in names])
        states = torch.tensor([[float(state in each[2]) for state in STATES] for each in batch])
        scores = model(torch.from_numpy(np.stack([seen(each, rng) for each in batch])))
        told = scores[:, len(KINDS) :][kinds > 0], states[kinds > 0]
        wrong = functional.cross_entropy(scores[:, : len(KINDS)], kinds, label_smoothing=0.01)
        return wrong + 2 * functional.binary_cross_entropy_with_logits(*told)

    train(model, loss, options.steps, options.folder / "closeups.pt", options.minutes)
    export(model, (0, HEIGHT_PX, WIDTH_PX, 6), "closeups", [*KINDS, *STATES])


if __name__ == "__main__":
    main()
