"""Which of a clump's parts are objects, and how they lie on one another."""

import numpy as np
from numpy.typing import NDArray

from singleout.vision.boxes import moved
from singleout.vision.flat.edges import EdgeMap
from singleout.vision.flat.fading import boldest
from singleout.vision.flat.limits import SMALLEST_SIDE_PX
from singleout.vision.flat.parts import Part, find_parts
from singleout.vision.flat.patches import find_patches
from singleout.vision.masks import grow, padded, shrink, trimmed
from singleout.vision.region import Box, Floats, Image, Mask, Region

CHIP_PX = 200  # in area: compression recolours a corner or a tip up to the size of its blocks,
CHIP_COLOR = 50  # and by up to this much
GRID_CELLS = 9  # this many empty cells in one piece of linework are a table or squared paper
# A chip's owner has this many times its area, and a holder lies under this share of a part.
OWNER_OVER_CHIP, HELD_SHARE = 6, 0.9


def split_clump(
    edge_map: EdgeMap, clump: Mask, corner: tuple[int, int]
) -> tuple[list[Region], list[Box]]:
    """A clump's objects, and the boxes of its pen marks. Its crop starts at `corner`."""
    patches = find_patches(edge_map, clump)
    parts, marks = find_parts(edge_map, patches)
    if edge_map.rough and len(parts) > 1:
        parts = _without_chips(edge_map.image, parts)
    top, holders = _stack(parts, clump.shape)

    # A fill that only shows what lies behind it is a hollow shape, or a gap between shapes.
    grounds = patches.colors[patches.grounds] if patches.grounds else _paper(parts)
    likeness = edge_map.tolerance * (2 if edge_map.rough else 1)
    empty = np.zeros(len(parts), bool)
    for index, part in enumerate(parts):
        behind = parts[holders[index][0]].color if holders[index] else None
        if part.color is not None:
            apart = np.abs((grounds if behind is None else behind[None]) - part.color).max(axis=1)
            empty[index] = (apart <= likeness).any()
    hollow = empty & np.array([part.line is not None for part in parts], bool)
    alone = len(parts) == 1  # then it is no gap, though some other panel has its colour
    shown = np.append(~empty | alone | hollow & (hollow.sum() < GRID_CELLS), False)

    regions = []
    for index in np.flatnonzero(shown).tolist():
        part, contact = parts[index], None
        if not alone:
            rivals = shown.copy()
            rivals[holders[index]] = False
            touching = rivals[top[part.window]] & ~part.mask
            contact = grow(touching, 1 + edge_map.rough + part.line_px) & grow(part.mask)
        paint = part.line if hollow[index] and part.line is not None else part.paint
        if not hollow[index] and part.color is not None and len(grounds) and not holders[index]:
            paint = boldest(edge_map.image[part.window], paint, grounds[0])
        region = _region(part, paint, contact, corner)
        if max(region.mask.shape) >= SMALLEST_SIDE_PX:
            regions.append(region)
    return regions, [moved((x, y, x + w, y + h), *corner) for x, y, w, h in marks]


def _without_chips(image: Image, parts: list[Part]) -> list[Part]:
    """Drop small parts of nearly the colour of a far larger one that they touch."""
    owner = np.full(image.shape[:2], -1, np.int32)
    kept: list[Part] = []
    for part in parts:
        area = np.count_nonzero(part.mask)
        if area < CHIP_PX and (beside := owner[part.window][grow(part.mask)].max()) >= 0:
            whole = kept[beside]
            if whole.color is not None and np.count_nonzero(whole.mask) > OWNER_OVER_CHIP * area:
                color = image[part.window][part.mask].mean(axis=0)
                if np.abs(color - whole.color).max() < CHIP_COLOR:
                    continue
        owner[part.window][part.mask] = len(kept)
        kept.append(part)
    return kept


def _stack(parts: list[Part], shape: tuple[int, ...]) -> tuple[NDArray[np.int32], list[list[int]]]:
    """The smallest part at each pixel or -1, and for each part those that hold it, inmost first."""
    top = np.full(shape, -1, np.int32)
    holders: list[list[int]] = [[] for _ in parts]
    for index, part in enumerate(parts if len(parts) > 1 else ()):
        under = top[part.window][part.mask]
        holder = int(under[len(under) // 2])
        if holder >= 0 and (under == holder).mean() > HELD_SHARE:
            holders[index] = [holder, *holders[holder]]
        top[part.window][part.mask] = index
    return top, holders


def _paper(parts: list[Part]) -> Floats:
    """In a picture with no ground of its own: the colour of its cells, if lines rule it."""
    cells = [part.color for part in parts if part.line is not None and part.color is not None]
    return np.median(cells, axis=0)[None] if len(cells) >= GRID_CELLS else np.empty((0, 3))


def _region(part: Part, paint: Mask, contact: Mask | None, corner: tuple[int, int]) -> Region:
    corner = corner[0] + part.window[1].start, corner[1] + part.window[0].start
    cover = np.where(shrink(part.mask), np.uint8(255), part.cover * grow(part.mask))
    contact = padded(contact) if contact is not None and contact.any() else None
    return trimmed(corner, part.mask, paint, padded(cover), contact)
