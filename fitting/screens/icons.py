"""Train the network that names icons, from scratch. docs/networks.md says how to run it."""

import argparse
import random
from pathlib import Path

import cv2
import numpy as np
import torch
from families import HELD_OUT, NAMES, TRAINED, glyphs
from torch import Tensor, nn
from training import chromium, conv, export, train

from singleout.vision.region import Image
from singleout.vision.screen.icons import SIDE_PX, UNNAMED, tile

CLASSES = [*NAMES, UNNAMED]
CELL_PX, ACROSS = 48, 40
UNNAMED_PER_FAMILY = 150
BATCH = 96
MIRRORED = {"undo": "redo", "reply": "forward", "first page": "last page"}
MIRRORED |= {f"{kind} left": f"{kind} right" for kind in ("arrow", "chevron", "align")}
MIRRORED |= {"skip next": "skip previous", "rewind": "fast forward"}
MIRRORED |= {other: one for one, other in MIRRORED.items()}
MIRRORED |= {name: name for name in ("search", "chat", "link", "paperclip", "moon", "tag", "key")}

Glyphs = list[tuple[Image, int]]


def drawn(modules: Path, family: str, cache: Path) -> Glyphs:
    """The family's named glyphs and some others, white on black, with their classes."""
    every = list(glyphs(modules, family))
    others = [(svg, UNNAMED) for svg, meaning in every if not meaning]
    chosen = [(svg, meaning) for svg, meaning in every if meaning]
    chosen += random.Random(0).sample(others, min(len(others), UNNAMED_PER_FAMILY))
    path = cache / f"{family}.png"
    if not path.exists():
        style = f"""body {{margin: 0; background: #000; color: #fff}}
            body {{display: flex; flex-wrap: wrap}}
            svg {{width: {CELL_PX - 8}px; height: {CELL_PX - 8}px; margin: 4px}}"""
        with chromium() as browser:
            page = browser.new_page(viewport={"width": CELL_PX * ACROSS, "height": CELL_PX})
            page.set_content(f"<!doctype html><style>{style}</style>" + "".join(dict(chosen)))
            page.screenshot(path=path, full_page=True)
    sheet = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    cells = sheet.reshape(-1, CELL_PX, ACROSS, CELL_PX).swapaxes(1, 2).reshape(-1, CELL_PX, CELL_PX)
    return list(zip(cells, map(CLASSES.index, dict(chosen).values()), strict=False))


def ringed(glyph: Image, rng: random.Random) -> Image:
    """The glyph within a ring, or cut out of a disc."""
    middle = (CELL_PX / 2,) * 2
    shrink = cv2.getRotationMatrix2D(middle, 0, rng.uniform(0.45, 0.62))
    small, is_disc = cv2.warpAffine(glyph, shrink, glyph.shape), rng.random() < 0.4
    width = cv2.FILLED if is_disc else rng.randint(2, 4)
    ring = cv2.circle(0 * glyph, (CELL_PX // 2,) * 2, CELL_PX // 2 - 4, 255, width, cv2.LINE_AA)
    return cv2.subtract(ring, small) if is_disc else np.maximum(ring, small)


def worn(glyph: Image, rng: random.Random) -> Image:
    """The glyph as a screen might show it: small, bolder or thinner, skewed, or under a badge."""
    if rng.random() < 0.06:
        glyph = ringed(glyph, rng)
    weight = rng.random()
    if weight < 0.25:
        glyph = cv2.dilate(glyph, np.ones((rng.choice([2, 3, 3, 4]),) * 2, np.uint8))
    elif weight < 0.4:
        glyph = cv2.erode(glyph, np.ones((2, 2), np.uint8))
    warp = cv2.getRotationMatrix2D((CELL_PX / 2,) * 2, rng.gauss(0, 2.5), 0.95)
    warp[0] *= rng.uniform(0.78, 1.05)
    warp[1] *= rng.uniform(0.78, 1.05)
    glyph = cv2.warpAffine(glyph, warp, glyph.shape)
    if rng.random() < 0.08:
        glyph[: rng.randint(14, 24), rng.randint(24, 34) :] = 0
    side = rng.choice([15, 17, 19, 21, 24, 28, 34, 48])
    small = cv2.resize(glyph, (side, side), interpolation=cv2.INTER_AREA)
    return (255 * (small / 255) ** rng.uniform(0.7, 1.4)).astype(np.uint8)


def network() -> nn.Module:
    pool = nn.MaxPool2d(2)
    layers = [conv(1, 24), pool, conv(24, 48), conv(48, 48), pool, conv(48, 96), pool]
    layers += [conv(96, 128), nn.Flatten(), nn.Linear(128 * (SIDE_PX // 8) ** 2, 192)]
    layers += [nn.BatchNorm1d(192), nn.ReLU(), nn.Dropout(0.15), nn.Linear(192, len(CLASSES))]
    return nn.Sequential(*layers)


def batch(examples: Glyphs, rng: random.Random) -> tuple[Tensor, Tensor]:
    tiles = np.stack([tile(worn(glyph, rng)) for glyph, _ in examples])
    return torch.from_numpy(tiles)[:, None], torch.tensor([kind for _, kind in examples])


@torch.no_grad()
def report(model: nn.Module, family: str, examples: Glyphs) -> None:
    small = [cv2.resize(glyph, (24, 24), interpolation=cv2.INTER_AREA) for glyph, _ in examples]
    degree, guess = model(torch.from_numpy(np.stack([*map(tile, small)]))[:, None]).max(dim=1)
    truth = torch.tensor([kind for _, kind in examples])
    named = truth != CLASSES.index(UNNAMED)
    claimed = (degree >= 0.5) & (guess != CLASSES.index(UNNAMED))
    print(
        f"{family}: {named.sum()} named, {(guess == truth)[named].float().mean():.3f} right,",
        f"{(guess == truth)[named & claimed].float().mean():.3f} right where sure;",
        f"{1 - claimed[~named].float().mean():.3f} of {(~named).sum()} others left unnamed",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds node_modules, and takes the drawings")
    parser.add_argument("--steps", type=int, default=7000)
    options = parser.parse_args()
    modules, cache = options.folder / "node_modules", options.folder / "glyphs"
    cache.mkdir(exist_ok=True)
    examples = [each for family in TRAINED for each in drawn(modules, family, cache)]
    examples += [
        (glyph[:, ::-1].copy(), CLASSES.index(MIRRORED[CLASSES[kind]]))
        for glyph, kind in examples
        if CLASSES[kind] in MIRRORED
    ]
    print(len(examples), "glyphs", flush=True)
    counts = np.bincount([kind for _, kind in examples])
    # Rare meanings are drawn more often than their share, though less often than common ones.
    weights = np.cumsum([counts[kind] ** -0.25 for _, kind in examples]).tolist()
    torch.manual_seed(0)
    rng, model = random.Random(0), network()

    def loss() -> Tensor:
        tiles, truth = batch(rng.choices(examples, cum_weights=weights, k=BATCH), rng)
        return nn.functional.cross_entropy(model(tiles), truth, label_smoothing=0.02)

    train(model, loss, options.steps, options.folder / "icons.pt")
    model = nn.Sequential(model, nn.Softmax(dim=1)).eval()
    export(model, (0, 1, SIDE_PX, SIDE_PX), "icons", CLASSES)
    for family in HELD_OUT:
        report(model, family, drawn(modules, family, cache))


if __name__ == "__main__":
    main()
