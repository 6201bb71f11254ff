"""Flat art: shapes of even colour on a plain, graded or panelled background."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import compress

import cv2
import numpy as np

from singleout.vision.color import block_means, distance
from singleout.vision.detections import Detections, as_detections
from singleout.vision.flat.clutter import is_clutter
from singleout.vision.flat.crossings import uncross
from singleout.vision.flat.dashes import dashed_shapes
from singleout.vision.flat.edges import EdgeMap, map_edges
from singleout.vision.flat.fading import with_fading_shapes
from singleout.vision.flat.hollows import OPEN, open_shares
from singleout.vision.flat.kind import shows_cutouts
from singleout.vision.flat.limits import SMALLEST_SIDE_PX, check_count
from singleout.vision.flat.overlaps import separate
from singleout.vision.flat.plain import find_plain
from singleout.vision.flat.severed import rejoin
from singleout.vision.flat.solids import join_faces
from singleout.vision.flat.stacking import split_clump
from singleout.vision.masks import around, contours, fill, shrink
from singleout.vision.measure import measure, reading_order
from singleout.vision.measurements import Measurements
from singleout.vision.photo.appearance import measure_photo
from singleout.vision.reading import Picture
from singleout.vision.region import Box, Image, Mask, Region

__all__ = ["find_regions", "find_shapes"]

WORKING_PX = 16e6  # a larger picture is searched at a lower resolution, to bound memory
BACKDROPS = np.array([(255, 255, 255), (0, 0, 0), (128, 128, 128), (0, 170, 140)], float)
CAMOUFLAGE = 24  # a colour this near the backdrop would be hard to find on it
# A pixel is opaque above half of full alpha, and a shape's rim is this wide.
HALF_ALPHA, RIM_PX = 127, 2
# Backdrops that hide less of the rims than this are as good as each other, so the first wins.
NEGLIGIBLE_LOSS = 0.002


def find_shapes(picture: Picture, is_photo: Callable[[], bool] = bool) -> Detections | None:
    """The objects of flat art in reading order; None for a photograph.

    A photograph of paper shapes is searched as flat art, and its light is discounted. `is_photo`
    is not asked of a plain drawing, which takes less time to search than to tell.
    """
    image = _on_backdrop(picture)
    if (plain := find_plain(image)) is not None:
        return as_detections(plain)
    if is_photo() and not shows_cutouts(image):
        return None
    regions, found = find_regions(image)
    check_count(len(regions))
    assert found.rgb is not None
    found = replace(found, columns={OPEN: open_shares(image, regions, found.rgb)})
    if is_photo():
        found = replace(found, rgb=measure_photo(image, regions).rgb)
    return as_detections(found)


def find_regions(image: Image) -> tuple[list[Region], Measurements]:
    """Pieces of one object are joined, clutter is dropped, and clumps are parted."""
    regions, marks = _segment(image)
    found = measure(image, regions)

    def without_clutter(_: Image, regions: list[Region], found: Measurements) -> list[Region]:
        return list(compress(regions, ~is_clutter(regions, found, marks)))

    for step in (join_faces, rejoin, without_clutter, separate):
        revised = step(image, regions, found)
        if list(map(id, revised)) != list(map(id, regions)):
            regions = _in_order(revised)
            found = measure(image, regions)
    return regions, found


def _segment(image: Image) -> tuple[list[Region], list[Box]]:
    """Every region that stands out from the ground, text included, and every pen mark."""
    height, width = image.shape[:2]
    step = math.ceil((height * width / WORKING_PX) ** 0.5)
    if step > 1 and min(height, width) >= step:
        regions, marks = _segment(block_means(image, step))
        boxes = [(x0 * step, y0 * step, x1 * step, y1 * step) for x0, y0, x1, y1 in marks]
        return [_enlarged(region, step) for region in regions], boxes
    edge_map = with_fading_shapes(map_edges(image))
    dashed, ground = dashed_shapes(edge_map)
    regions, marks = _split_clumps(replace(edge_map, ground=ground))
    regions += dashed
    if not regions and len(contours(edge_map.ground)) > 1:  # bare panels are themselves the objects
        regions, marks = _split_clumps(replace(edge_map, ground=np.zeros_like(edge_map.ground)))
    return _in_order(regions), marks


def _split_clumps(edge_map: EdgeMap) -> tuple[list[Region], list[Box]]:
    clumps = [(cv2.boundingRect(edge), edge) for edge in contours(~edge_map.ground)]
    clumps = [(rect, edge) for rect, edge in clumps if max(rect[2:]) >= SMALLEST_SIDE_PX + 2]
    check_count(len(clumps))
    regions, marks = [], []
    for rect, edge in clumps:
        window = around(rect, 3, edge_map.calm.shape)
        crop, corner = edge_map[window], (window[1].start, window[0].start)
        objects, strokes = split_clump(crop, fill(edge, crop.calm.shape, corner), corner)
        regions += uncross(edge_map.image, objects)
        marks += strokes
        check_count(len(regions) // 2)  # some will prove to be letters
    return regions, marks


def _enlarged(region: Region, step: int) -> Region:
    def blocks(mask: Mask) -> Mask:
        return mask.repeat(step, axis=0).repeat(step, axis=1)

    x0, y0, x1, y1 = (step * end for end in region.xyxy)
    framed = (slice(step - 1, 1 - step),) * 2
    cover = np.pad(region.mask, 1) * np.uint8(255) if region.cover is None else region.cover
    return Region(
        xyxy=(x0, y0, x1, y1),
        mask=blocks(region.mask),
        paint=None if region.paint is None else blocks(region.paint),
        cover=np.asarray(cv2.resize(cover, None, fx=step, fy=step), np.uint8)[framed],
        contact=None if region.contact is None else blocks(region.contact)[framed],
    )


def _in_order(regions: list[Region]) -> list[Region]:
    return [regions[index] for index in reading_order([region.xyxy for region in regions])]


def _on_backdrop(picture: Picture) -> Image:
    """The picture over a colour that its own edges lack, so that white shapes show too."""
    if picture.alpha is None:
        return picture.rgb
    opaque = picture.alpha > HALF_ALPHA
    rim = picture.rgb[opaque & ~shrink(opaque, RIM_PX)][None]
    if not rim.size:
        return picture.rgb
    lost = [(distance(rim, color) < CAMOUFLAGE).mean() for color in BACKDROPS]
    darker = 255 - BACKDROPS[np.argmin(np.maximum(lost, NEGLIGIBLE_LOSS))]
    if not darker.any():
        return picture.rgb
    clear = cv2.cvtColor(255 - picture.alpha, cv2.COLOR_GRAY2RGB)
    darkening = (clear * (darker / 255).astype(np.float32)).round().astype(np.uint8)
    return np.asarray(cv2.subtract(picture.rgb, darkening))
