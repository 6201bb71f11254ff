"""A clump's calm patches, grown until they meet, and the lines that run between them."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.color import distance, strongest
from singleout.vision.flat.edges import EdgeMap
from singleout.vision.flat.limits import check_count
from singleout.vision.masks import around, contours, pieces, slenderness, solid, square
from singleout.vision.region import Floats, Image, Mask

Labels = NDArray[np.int32]

SMALLEST_PATCH_PX = 3
MOST_WORK_PX = 100e6  # in the boxes of one clump's patches: a few seconds' worth
STROKE = 14  # length over width from which a bent patch is a pen stroke, not a filled shape
FOLLOW_PX = 100  # how far a thin patch is followed to see whether it is part of a stroke
BLEND_PX = 4  # how far from a calm patch its colour may still be mixed in

_BLOCK = np.ones((2, 2), np.uint8)
_SHARES = np.linspace(0, 0.5, 11)[:, None]
# Less than this share of a thin patch is left when it is eroded.
THIN_CORE = 0.08
# A closed stroke fills less than this of its outline, and a bent one less than this of its hull.
RING_FILL, BENT_FILL = 0.85, 0.4
# A seam is no edge within these multiples of the noise, and of the patches' own gradient.
FAINT_SEAM, GRADIENT_SEAM = 1.6, 2.2


@dataclass(frozen=True)
class Patches:
    """`seeds` numbers the calm patches from 1; `zones` gives every pixel to one of them.

    `rects` and `colors` are by number. `fills` lists the patches inside the clump, and `grounds`
    those of the ground. `linework` is how far each pixel's colour is from any mix of the patches
    near it.
    """

    seeds: Labels
    zones: Labels
    rects: NDArray[Any]
    colors: Floats
    fills: list[int]
    grounds: list[int]
    linework: Image


def find_patches(edge_map: EdgeMap, clump: Mask) -> Patches:
    calm = edge_map.calm
    if edge_map.rough:  # compression leaves calm specks and threads in the middle of an edge
        blocks = cv2.erode(calm.view(np.uint8), _BLOCK, anchor=(0, 0))
        calm = np.asarray(cv2.dilate(blocks, _BLOCK, anchor=(1, 1))).view(bool)
    seeds, rects = pieces(calm, connectivity=4)
    count = len(rects)
    large = rects[:, cv2.CC_STAT_AREA] >= SMALLEST_PATCH_PX
    check_count(int(large.sum()) * 3 // 4)  # some will prove to be gaps
    if rects[1:, 2:4].prod(axis=1, dtype=float).sum() > MOST_WORK_PX:
        raise ValueError("the picture is a pattern of too many long or nested shapes; crop it")
    colors, fills, grounds = np.zeros((count, 3)), [], []
    strokes = np.zeros(calm.shape, bool)
    for label in range(1, count):
        window = around(rects[label], 0, seeds.shape)
        seed = seeds[window] == label
        colors[label] = cv2.mean(edge_map.image[window], seed.view(np.uint8))[:3]
        at = window[0].start, window[1].start + int(seed[0].argmax())
        if edge_map.ground[at]:
            grounds.append(label)
        elif not clump[at]:
            continue
        elif large[label] and not strokes[at] and not _in_stroke(edge_map, seed, at, strokes):
            fills.append(label)
        else:
            seeds[window][seed] = 0

    if edge_map.rough and fills:
        fills = _without_smears(edge_map, seeds, rects, colors, fills)

    # OpenCV keeps the outermost pixels for itself, and marks where zones meet with -1.
    framed = cv2.copyMakeBorder(edge_map.image, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    markers = cv2.copyMakeBorder(seeds, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    zones = np.asarray(cv2.watershed(framed, markers), np.int32)[1:-1, 1:-1]
    patches = Patches(seeds, zones, rects, colors, fills, grounds, np.zeros_like(edge_map.slope))
    may_be_ground = fills and edge_map.rough and rects[fills[0], 4] < clump.size / 8
    if len(fills) > 1 or may_be_ground:
        _join_seamless(patches, edge_map)
    _mark_linework(patches, edge_map, clump)
    return patches


def _is_thin(seed: Mask, radius: int = 2) -> bool:
    core = cv2.erode(seed.view(np.uint8), square(radius), borderValue=(0,))
    return bool(cv2.countNonZero(core) < THIN_CORE * np.count_nonzero(seed))


def _in_stroke(edge_map: EdgeMap, seed: Mask, at: tuple[int, int], strokes: Mask) -> bool:
    """Whether the patch that holds the pixel `at` is a pen stroke, or a calm spot in one."""
    if not _is_thin(seed):
        return _is_bent(seed)
    spot = at[1], at[0], 1, 1
    spread = min(edge_map.slope[around(spot, BLEND_PX, strokes.shape)].max() // 2, 60)
    window = around(spot, FOLLOW_PX, strokes.shape)
    alike = (distance(edge_map.image[window], edge_map.image[at].tolist()) <= spread).view(np.uint8)
    cv2.floodFill(alike, None, (at[1] - window[1].start, at[0] - window[0].start), (2,), flags=8)
    stroke = alike == 2
    if (stroke & edge_map.ground[window]).any() or not _is_thin(stroke, 4):
        return False
    ring = np.count_nonzero(stroke) < RING_FILL * np.count_nonzero(solid(stroke))
    # A long line may bend beyond the window.
    if not (ring or _is_bent(stroke) or slenderness(stroke) > 2 * STROKE):
        return False
    strokes[window] |= stroke
    return True


def _is_bent(mask: Mask) -> bool:
    if slenderness(mask) < STROKE:
        return False
    hull = cv2.convexHull(np.concatenate(contours(mask)))
    return bool(np.count_nonzero(mask) < BENT_FILL * cv2.contourArea(hull))


def _without_smears(
    edge_map: EdgeMap, seeds: Labels, rects: NDArray[Any], colors: Floats, fills: list[int]
) -> list[int]:
    """Erase the thin patches that compression makes by smearing larger ones together."""
    kept = []
    for label in fills:
        window = around(rects[label], 2 * BLEND_PX, seeds.shape)
        near = seeds[window]
        seed = near == label
        if _is_thin(seed):
            others = np.flatnonzero(np.bincount(near[near > 0]))
            larger = colors[others[rects[others, 4] > 3 * rects[label, 4]]]
            mixes = larger[:, None, None] + _SHARES * (larger[:, None] - larger[:, None, None])
            apart = np.abs(mixes - colors[label]).max(axis=-1).min(initial=255)
            if apart <= edge_map.allowed[window][seed].max():
                near[seed] = 0
                continue
        kept.append(label)
    return kept


def _join_seamless(patches: Patches, edge_map: EdgeMap) -> None:
    """Join patches with no real edge between them: noise or a steep gradient broke them apart."""
    zones, count = patches.zones, len(patches.colors)
    y, x = np.divmod(np.flatnonzero(zones[1:-1, 1:-1] < 0), max(zones.shape[1] - 2, 1))
    sides = np.array([zones[y, x + 1], zones[y + 2, x + 1], zones[y + 1, x], zones[y + 1, x + 2]])
    high = sides.max(axis=0).astype(np.int64)
    low = np.where(sides > 0, sides, count).min(axis=0)
    between = low < high
    pairs, seam = np.unique((high * count + low)[between], return_inverse=True)
    slopes, allowed = (
        np.bincount(seam, levels[y + 1, x + 1][between]) / np.bincount(seam)
        for levels in (edge_map.slope, edge_map.allowed)
    )
    faint = np.flatnonzero(slopes <= FAINT_SEAM * allowed)
    if not len(faint):
        return
    areas = np.maximum(np.bincount(patches.seeds.ravel(), minlength=count), 1)
    within = np.bincount(patches.seeds.ravel(), edge_map.slope.ravel(), count) / areas

    parent, outside = list(range(count)), set(range(count)) - set(patches.fills)

    def root(label: int) -> int:
        while parent[label] != label:
            label = parent[label]
        return label

    rects, colors = patches.rects, patches.colors
    for index in faint[slopes[faint].argsort()]:
        a, b = map(root, divmod(int(pairs[index]), count))
        keep, lose = sorted((a, b), key=lambda k: (k not in outside, -rects[k, 4]))
        alike = np.abs(colors[a] - colors[b]).max() < allowed[index]
        steep = keep not in outside and slopes[index] < GRADIENT_SEAM * within[[a, b]].min()
        if a != b and lose not in outside and (alike or steep):
            parent[lose] = keep
            near = np.minimum(rects[a, :2], rects[b, :2])
            far = np.maximum(rects[a, :2] + rects[a, 2:4], rects[b, :2] + rects[b, 2:4])
            colors[keep] = np.average(colors[[a, b]], axis=0, weights=rects[[a, b], 4])
            rects[keep] = [*near, *(far - near), rects[a, 4] + rects[b, 4]]
    renamed = np.array([*map(root, range(count)), -1], np.int32)
    kept = [label for label in patches.fills if renamed[label] == label]
    if len(kept) < len(patches.fills):
        patches.seeds[:], patches.zones[:] = renamed[patches.seeds], renamed[zones]
        patches.fills[:] = kept


def _mark_linework(patches: Patches, edge_map: EdgeMap, clump: Mask) -> None:
    image, unseeded = edge_map.image, patches.seeds == 0
    # Where edges are blurred, the patches whose colours they mix lie further apart.
    band_px = int(unseeded.sum()) // max(int((patches.zones < 0).sum()), 1)
    reach = square(min(max(BLEND_PX, band_px), 4 * BLEND_PX))
    blank = cv2.cvtColor(unseeded.view(np.uint8) * np.uint8(255), cv2.COLOR_GRAY2RGB)
    lowest = cv2.erode(cv2.max(image, blank), reach)
    highest = cv2.dilate(cv2.subtract(image, blank), reach)
    beyond = strongest(cv2.max(cv2.subtract(lowest, image), cv2.subtract(image, highest)))
    y, x = np.divmod(np.flatnonzero((beyond > edge_map.allowed) & clump), clump.shape[1])
    if len(y):
        # Far from any patch the bounds say nothing, but a pixel may still be of its zone's colour.
        zones = patches.zones[y, x]
        wider = cv2.dilate(patches.zones.astype(np.float32), square(1))[y, x].astype(int)
        own = np.abs(image[y, x] - patches.colors[np.where(zones > 0, zones, wider)]).max(axis=1)
        strength = np.minimum(beyond[y, x], own)
        patches.linework[y, x] = strength * (strength > edge_map.allowed[y, x])
