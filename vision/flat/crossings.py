"""Rejoining shapes that cut each other into cells, as the rings of a Venn diagram do."""

from itertools import combinations

import cv2
import numpy as np

from singleout.vision.masks import contours, fill, grow, shrink
from singleout.vision.measure import measure
from singleout.vision.region import Image, Region

CELLS = range(3, 8)  # two shapes that cross make three cells, and three make seven
CERTAIN = 0.85  # the fit that joined cells need, since many ways of joining them are tried
BITE_PX = 2.5  # the depth of a hollow in a cell that shows where another shape crosses it
# Crossings seldom cut one shape into more cells, and the groups to try grow fast.
MOST_CELLS_IN_SHAPE = 4
# A bite is sought at this many points of an outline, and is this deep beside the cell's side.
BITE_SAMPLES, BITE_SHARE = 48, 0.06


def uncross(image: Image, regions: list[Region]) -> list[Region]:
    """One clump's regions, with hollow or translucent shapes made whole."""
    cells = [region for region in regions if region.contact is not None]
    if len(cells) not in CELLS:
        return regions
    bitten = {index for index, cell in enumerate(cells) if _is_bitten(cell)}
    joined = {
        frozenset(group): region
        for size in range(2, MOST_CELLS_IN_SHAPE + 1)
        for group in combinations(range(len(cells)), size)
        if bitten.intersection(group) and (region := _join([cells[index] for index in group]))
    }
    fits = measure(image, list(joined.values())).best_fits
    shapes = [group for group, fit in zip(joined, fits, strict=True) if fit >= CERTAIN]
    shapes = [group for group in shapes if not any(group < other for other in shapes)]
    crossing = [group for group in shapes if sum(bool(group & other) for other in shapes) > 1]
    used = {id(cells[index]) for group in crossing for index in group}
    return [r for r in regions if id(r) not in used] + [joined[group] for group in crossing]


def _is_bitten(cell: Region) -> bool:
    outline = max(contours(cell.mask), key=len)
    hull = cv2.convexHull(outline)
    sample = outline[:: len(outline) // BITE_SAMPLES + 1, 0].tolist()
    return max(cv2.pointPolygonTest(hull, point, True) for point in sample) > max(
        BITE_PX, BITE_SHARE * min(cell.mask.shape)
    )


def _join(cells: list[Region]) -> Region | None:
    """The cells as one region, in the colour at the largest one's rim; None if they lie apart."""
    boxes = np.array([cell.xyxy for cell in cells])
    (x0, y0), (x1, y1) = boxes[:, :2].min(axis=0).tolist(), boxes[:, 2:].max(axis=0).tolist()
    largest = max(cells, key=lambda cell: int(cell.mask.sum()))
    mask, paint = np.zeros((2, y1 - y0 + 4, x1 - x0 + 4), bool)
    for cell, (left, top, right, bottom) in zip(cells, boxes - [x0, y0, x0, y0] + 2, strict=True):
        mask[top:bottom, left:right] |= cell.mask
        if cell is largest and cell.paint is not None:
            paint[top:bottom, left:right] |= cell.paint
    outlines = contours(shrink(grow(mask)))
    if len(outlines) > 1:
        return None
    mask = fill(outlines[0], mask.shape)
    rim = mask & ~shrink(mask, 3)
    return Region((x0, y0, x1, y1), mask[2:-2, 2:-2], (paint & rim)[2:-2, 2:-2])
