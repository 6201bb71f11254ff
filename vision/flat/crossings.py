"""Rejoining shapes that cut each other into cells, as the rings of a Venn diagram do."""

from functools import reduce
from itertools import combinations

import cv2
import numpy as np

from singleout.vision.boxes import enclosing
from singleout.vision.flat.groups import pasted
from singleout.vision.masks import contours, fill, grow, longest_contour, shrink
from singleout.vision.measure import measure
from singleout.vision.region import Image, Region

CELLS = range(3, 8)  # two shapes that cross make three cells, and three make seven
CERTAIN = 0.85  # the fit that joined cells need, since many ways of joining them are tried
DENT_PX = 2.5  # the depth of a dent in a cell that shows where another shape crosses it
# Crossings seldom cut one shape into more cells, and the groups to try grow fast.
MOST_CELLS_IN_SHAPE = 4
# A dent is sought at this many points of an outline, and is this deep beside the cell's side.
DENT_SAMPLES, DENT_SHARE = 48, 0.06


def uncross(image: Image, regions: list[Region]) -> list[Region]:
    """One clump's regions, with hollow or translucent shapes made whole."""
    cells = [region for region in regions if region.contact is not None]
    if len(cells) not in CELLS:
        return regions
    joined = _joined_groups(cells)
    fits = measure(image, list(joined.values())).best_fits
    shapes = [group for group, fit in zip(joined, fits, strict=True) if fit >= CERTAIN]
    shapes = [group for group in shapes if not any(group < other for other in shapes)]
    crossing = [group for group in shapes if sum(bool(group & other) for other in shapes) > 1]
    used = {id(cells[index]) for group in crossing for index in group}
    return [r for r in regions if id(r) not in used] + [joined[group] for group in crossing]


def _joined_groups(cells: list[Region]) -> dict[frozenset[int], Region]:
    """Each group of cells that touch and include a concave one, as one region."""
    concave = {index for index, cell in enumerate(cells) if _is_concave(cell)}
    return {
        frozenset(group): region
        for size in range(2, MOST_CELLS_IN_SHAPE + 1)
        for group in combinations(range(len(cells)), size)
        if concave.intersection(group) and (region := _join([cells[index] for index in group]))
    }


def _is_concave(cell: Region) -> bool:
    outline = longest_contour(cell.mask)
    hull = cv2.convexHull(outline)
    sample = outline[:: len(outline) // DENT_SAMPLES + 1, 0].tolist()
    depth_px = max(cv2.pointPolygonTest(hull, point, True) for point in sample)
    return depth_px > max(DENT_PX, DENT_SHARE * min(cell.mask.shape))


def _join(cells: list[Region]) -> Region | None:
    """The cells as one region, in the colour at the largest one's rim; None if they lie apart."""
    x0, y0, x1, y1 = box = enclosing([cell.xyxy for cell in cells])
    wider = x0 - 2, y0 - 2, x1 + 2, y1 + 2
    mask = reduce(np.logical_or, (pasted(cell, cell.mask, wider) for cell in cells))
    outlines = contours(shrink(grow(mask)))
    if len(outlines) > 1:
        return None
    mask, largest = fill(outlines[0], mask.shape), max(cells, key=lambda cell: int(cell.mask.sum()))
    assert largest.paint is not None
    paint = pasted(largest, largest.paint, wider) & mask & ~shrink(mask, 3)
    return Region(box, mask[2:-2, 2:-2], paint[2:-2, 2:-2])
