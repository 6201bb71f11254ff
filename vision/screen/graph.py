"""A screen's parts as the layout network takes them: each with its looks and its neighbours."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from singleout.vision.boxes import areas, iou, overlap_sides, window
from singleout.vision.region import Floats, Image, Ints, Mask
from singleout.vision.screen import ink
from singleout.vision.screen.layers import INKS, Singles
from singleout.vision.screen.parts import KINDS, Parts

# How many neighbours are chosen in turn by each way of weighing the gap across and the gap down.
NEIGHBOURS = {(1, 1): 9, (1 / 16, 4): 7, (6, 1 / 3): 4}
# Parts are compared with all the others this many at a time, which bounds memory.
BATCH = 512
# The height of text, on a screen that has none, and its limits on one that has.
USUAL_UNIT_PX, UNITS_PX = 12, (7, 24)
# A shorter edge is no rule or border: across, and down.
RULES_PX = 28, 16
# The ground is sampled this far outside a box.
GROUND_PX = 2.5
_GRID = np.stack(np.meshgrid(np.linspace(0.04, 0.96, 11), [0.2, 0.4, 0.6, 0.8]), -1).reshape(-1, 2)
_RING = np.array(
    [(x, y) for x in (0, 0.3, 0.7, 1) for y in (0, 0.5, 1) if x % 1 == 0 or y % 1 == 0]
)


class Graph(NamedTuple):
    """Each part has a row of `nodes`, and `edges` to the parts that `neighbours` numbers."""

    nodes: Singles
    edges: Singles
    neighbours: NDArray[np.int64]


def graph_of(image_rgb: Image, parts: Parts) -> Graph:
    """There is at least one part."""
    xyxy, size = parts.xyxy, np.tile(image_rgb.shape[1::-1], 2)
    unit, (ground, fill, mark, inked) = unit_of(parts), _colours(image_rgb, xyxy)
    rooms, sides = _rooms(image_rgb, parts), xyxy[:, 2:] - xyxy[:, :2]
    whole = np.median(image_rgb[::16, ::16], axis=(0, 1)) / 255
    colours = [np.stack([rgb.mean(1), np.ptp(rgb, axis=1)], 1) for rgb in (ground, fill, mark)]
    nodes = [
        *(parts.kinds, parts.hints, *colours, inked[:, None]),
        *(_apart(a, b)[:, None] for a, b in [(mark, fill), (fill, ground), (ground, whole)]),
        mark[:, :1] - mark[:, 1:],
        np.log(sides / unit),
        _squeezed((rooms - xyxy) / unit),
        _squeezed(np.abs(xyxy - size * [0, 0, 1, 1]) / unit),
        xyxy / size,
        np.tile([*np.log(size[:2] / unit / 60), whole.mean()], (len(xyxy), 1)),
    ]
    near = _neighbours(xyxy)
    mine, theirs = xyxy[:, None], xyxy[near]
    overlap, shift = overlap_sides(mine, theirs), theirs - mine
    shared = np.maximum(overlap, 0).prod(axis=2)
    middles = (theirs[..., :2] + theirs[..., 2:]) / 2
    singles = [shared / areas(mine), shared / areas(theirs), iou(rooms[:, None], rooms[near])]
    singles += [_apart(rgb[:, None], rgb[near]) for rgb in (ground, fill, mark)]
    singles += [inked[near] - inked[:, None], near == np.arange(len(near))[:, None]]
    edges = [
        np.stack(singles, axis=2),
        _squeezed(overlap / unit),
        _squeezed(shift / unit),
        _squeezed((shift[..., :2] + shift[..., 2:]) / 2 / unit),
        np.exp(-np.abs(shift) * 4 / unit),
        np.exp(-np.abs(shift[..., :2] + shift[..., 2:]) * 2 / unit),
        np.log(sides[near] / sides[:, None]),
        (rooms[:, None, :2] < middles) & (middles < rooms[:, None, 2:]),
    ]
    return Graph(
        np.concatenate(nodes, axis=1, dtype=np.float32),
        np.concatenate(edges, axis=2, dtype=np.float32),
        near.astype(np.int64),
    )


def unit_of(parts: Parts) -> float:
    """The usual height of the screen's text."""
    _, y0, _, y1 = parts.xyxy[parts.kinds.argmax(axis=1) == KINDS.index("text")].T
    return float(np.clip(np.median(y1 - y0), *UNITS_PX)) if len(y0) else USUAL_UNIT_PX


def _squeezed(lengths: Floats) -> Floats:
    return np.asarray(np.arcsinh(2 * lengths) / 2)


def _apart(one: Floats, other: Floats) -> Floats:
    """A faint tint may tell as much as a strong one."""
    return np.asarray(np.log1p(np.abs(one - other).max(axis=-1) * 100) / 3)


def _colours(image_rgb: Image, xyxy: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """What is around each part, most of it and what stands out on it; and how much stands out."""

    def sampled(boxes: Floats, shares: Floats) -> Floats:
        points = boxes[:, None, :2] + shares * (boxes[:, None, 2:] - boxes[:, None, :2])
        x, y = np.clip(points, 0, np.subtract(image_rgb.shape[1::-1], 1)).astype(int).T
        return np.asarray(image_rgb[y.T, x.T] / 255)

    ground = np.median(sampled(xyxy + np.multiply(GROUND_PX, [-1, -1, 1, 1]), _RING), axis=1)
    inside = sampled(xyxy, _GRID)
    contrast = np.abs(inside - ground[:, None]).max(axis=2)
    mark = inside[np.arange(len(xyxy)), contrast.argmax(axis=1)]
    inked = contrast.mean(axis=1) / (contrast.max(axis=1) + 0.02)
    return ground, np.median(inside, axis=1), mark, inked


def _rooms(image_rgb: Image, parts: Parts) -> Floats:
    """The box that is open around each part, as far as the first rule or border on each side."""
    across, down = ink.long_edges(image_rgb, *RULES_PX)
    is_ink = parts.kinds.argmax(axis=1) < len(INKS) - 1
    for box in np.maximum(parts.xyxy[is_ink] + [-1, -1, 2, 2], 0).astype(int).tolist():
        across[window(box)] = down[window(box)] = False
    x0, y0, x1, y1 = parts.xyxy.T
    x, y = ((x0 + x1) / 2).astype(int), ((y0 + y1) / 2).astype(int)
    left, right = _first_beyond(down[y], x0 - GROUND_PX, x1 + GROUND_PX)
    top, foot = _first_beyond(across[:, x].T, y0 - GROUND_PX, y1 + GROUND_PX)
    return np.stack([left, top, right, foot], axis=1).astype(float)


def _first_beyond(lines: Mask, starts: Floats, ends: Floats) -> tuple[Ints, Ints]:
    places = np.arange(lines.shape[1], dtype=np.int32)
    before = np.where(lines & (places < starts[:, None]), places, 0)
    after = np.where(lines & (places > ends[:, None]), places, len(places))
    return before.max(axis=1), after.min(axis=1)


def _neighbours(xyxy: Floats) -> Ints:
    """A part is its own first neighbour, and fills the places that there are no others for."""
    chosen = []
    for start in range(0, len(xyxy), BATCH):
        mine = xyxy[start : start + BATCH, None].astype(np.float32)
        theirs, rows = xyxy.astype(np.float32), np.arange(len(mine))[:, None]
        offsets = np.abs(mine[..., :2] + mine[..., 2:] - theirs[:, :2] - theirs[:, 2:])
        gaps = np.maximum(-overlap_sides(mine, theirs), 0) + offsets / 50
        gaps[rows, start + rows] = np.inf
        picks = [start + rows]
        for weights, count in NEIGHBOURS.items():
            costs = gaps[..., 0] * weights[0] + gaps[..., 1] * weights[1]
            costs = np.pad(costs, [(0, 0), (0, count)], constant_values=np.inf)
            best = np.argpartition(costs, count - 1, axis=1)[:, :count]
            picks.append(np.where(np.isinf(costs[rows, best]), start + rows, best))
            gaps[rows, picks[-1]] = np.inf
        chosen.append(np.hstack(picks))
    return np.vstack(chosen)
