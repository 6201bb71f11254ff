"""The parts that a screen is drawn with: runs of text, icons, and the faces of controls."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from singleout.vision import masks
from singleout.vision.networks import session
from singleout.vision.region import MAX_OBJECTS, Floats, Image, Ints
from singleout.vision.screen import layers
from singleout.vision.screen.layers import BLOCK_PX, CELL_PX, FACES, INKS, Singles

KINDS = *INKS[1:], *FACES[1:]
# A core lies within its box by this share of the shorter side, but within these limits.
MARGIN, MARGINS_PX = 0.18, (1.5, 4.5)
# A cell is in a core from this chance up. The layout network drops what proves to be nothing.
FAINTEST_CORE = 0.4
# A side is where the cells within this many of it say that it is.
NEAREST_CELLS = 2
THINNEST_PX = 2


@dataclass(frozen=True)
class Parts:
    """`kinds` has each part's chance of each of `KINDS`, and `hints` the network's later layers."""

    xyxy: Floats
    kinds: Floats
    hints: Floats

    def __len__(self) -> int:
        return len(self.xyxy)


def find_parts(image_rgb: Image) -> Parts:
    """`image_rgb` has type of about a desktop's size."""
    padding = [(0, -side % BLOCK_PX) for side in image_rgb.shape[:2]]
    pixels = layers.planes(np.pad(image_rgb, [*padding, (0, 0)], mode="edge"))
    fine, coarse = session(__package__, "parts").run(None, {"pixels": pixels[None]})
    inks, faces = (
        _parts_of(fine[0, ..., kinds], fine[0, ..., sides], coarse[0])
        for kinds, sides in [(layers.INK, layers.INK_SIDES), (layers.FACE, layers.FACE_SIDES)]
    )
    xyxy = np.vstack([inks.xyxy, faces.xyxy])
    lack = np.maximum(THINNEST_PX - (xyxy[:, 2:] - xyxy[:, :2]), 0) / 2
    xyxy = np.clip(xyxy + np.hstack([-lack, lack]), 0, np.tile(image_rgb.shape[1::-1], 2))
    kinds = np.vstack(
        [
            np.pad(inks.kinds, [(0, 0), (0, len(FACES) - 1)]),
            np.pad(faces.kinds, [(0, 0), (len(INKS) - 1, 0)]),
        ]
    )
    is_seen = (xyxy[:, 2:] - xyxy[:, :2]).min(axis=1) >= 1
    return Parts(xyxy[is_seen], kinds[is_seen], np.vstack([inks.hints, faces.hints])[is_seen])


def _parts_of(scores: Singles, reaches: Singles, coarse: Singles) -> Parts:
    """A part for each core in one layer."""
    chances = softmax(np.ascontiguousarray(np.moveaxis(scores, 2, 0)), axis=0)
    labels, rects = masks.pieces(chances[0] < 1 - FAINTEST_CORE, connectivity=4)
    if len(rects) > MAX_OBJECTS:
        raise ValueError(f"the picture has more than {MAX_OBJECTS:,} objects")
    rows, columns = np.nonzero(labels)
    order = np.argsort(labels[rows, columns], kind="stable")
    rows, columns = rows[order], columns[order]
    numbers, kinds = labels[rows, columns], chances[1:, rows, columns].T
    starts, sureness = np.flatnonzero(np.diff(numbers, prepend=0)), kinds.sum(1, keepdims=True)

    def mean(values: Floats | Singles, weights: Floats) -> Floats:
        totals = np.add.reduceat(values * weights, starts)
        return np.asarray(totals / np.add.reduceat(weights, starts), float)

    places = np.stack([columns, rows] * 2, axis=1)
    ends = np.hstack([rects[:, :2], rects[:, :2] + rects[:, 2:4] - 1])[numbers]
    sides = (places + 0.5) * CELL_PX + reaches[rows, columns] * layers.SIDE_UNIT_PX * [-1, -1, 1, 1]
    hints = mean(coarse[rows // 2, columns // 2], sureness)
    owners = len(layers.OWNERS)
    return Parts(
        mean(sides, sureness * (np.abs(places - ends) < NEAREST_CELLS)),
        mean(kinds, sureness),
        np.hstack([softmax(hints[:, :owners], axis=1), expit(hints[:, owners:])]),
    )


def cores_of(xyxy: Floats) -> Ints:
    """The cells well inside each box, which leaves a gap between the cores of things that touch."""
    shorter = (xyxy[:, 2:] - xyxy[:, :2]).min(axis=1, keepdims=True)
    return cells_in(xyxy, np.clip(MARGIN * shorter, *MARGINS_PX))


def cells_in(xyxy: Floats, margin: float | Floats) -> Ints:
    """Boxes of the cells whose middles are inside by a margin; the nearest if there are none."""
    middle = (xyxy[:, :2] + xyxy[:, 2:]) / 2 // CELL_PX
    first = np.minimum(middle, np.ceil((xyxy[:, :2] + margin) / CELL_PX - 0.5))
    last = np.maximum(middle, np.floor((xyxy[:, 2:] - margin) / CELL_PX - 0.5))
    return np.asarray(np.maximum(np.hstack([first, last + 1]), 0), np.intp)
