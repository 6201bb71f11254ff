"""The quick way, for clean renders: separate shapes of one colour each on one exact colour."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.boxes import overlap_sides
from singleout.vision.flat.dashes import FEWEST, THICKEST_PX
from singleout.vision.flat.hollows import OPEN
from singleout.vision.flat.limits import FAINTEST, PANEL_SPAN, SMALLEST_SIDE_PX, check_count
from singleout.vision.flat.severed import UNSEEN_CUT
from singleout.vision.masks import fill, trim_all
from singleout.vision.measure import reading_order, tabulate
from singleout.vision.measurements import NAMED, Measurements
from singleout.vision.region import MAX_OBJECTS, Image, Ints
from singleout.vision.shapes import ShapeFits, Silhouettes
from singleout.vision.shapes.matching import SQUARE_AS_RECTANGLE

_WORTH_SKIPPING_PX = 3000  # fewer blank pixels take less time to trace than one more call does
_LARGE_BAND_PX = 1 << 21
_MOST_RUNS = 500_000  # of ink along the rows of such a band
_AMPLE_POINTS = 200  # of a longer outline, every other point is enough
_SAMPLE_STEP = 6  # the smallest object still gets a sample
_FRINGE = np.ones((5, 5), np.uint8)  # eroding by this leaves only fully covered pixels


def find_plain(image: Image) -> Measurements | None:
    """The objects, or None as soon as anything shows that the picture is not so simple."""
    height, width = image.shape[:2]
    ink = _ink_of(image)
    if ink is None or not (rims := _trace(ink)):
        return None
    boxes = []
    for x0, y0, across, down in map(cv2.boundingRect, rims):
        if across > PANEL_SPAN * width or down > PANEL_SPAN * height:
            return None  # perhaps a panel
        boxes.append((x0, y0, x0 + across, y0 + down))
    order = reading_order(boxes)
    boxes, rims = [boxes[index] for index in order], [rims[index] for index in order]
    covers = [ink[y0:y1, x0:x1] for x0, y0, x1, y1 in boxes]
    if sum(map(cv2.countNonZero, covers)) > cv2.countNonZero(ink):  # boxes overlap
        covers = [
            cover * fill(rim, cover.shape, box[:2])
            for cover, rim, box in zip(covers, rims, boxes, strict=True)
        ]
    cores: list[float] = []
    for cover, (x0, y0, _, _) in zip(covers, boxes, strict=True):
        low, level, _, (x, y) = cv2.minMaxLoc(cover, cv2.erode(cover, _FRINGE, borderValue=(0,)))
        if low != level or level < FAINTEST:
            return None  # of several colours, a line, a speck, or the rim of a hole
        cores += level, x0, y0, x0 + x, y0 + y
    check_count(len(covers))
    return _measured(image, covers, rims, np.array(cores, np.intp).reshape(-1, 5))


def _ink_of(image: Image) -> Image | None:
    """How far each pixel's grey is from the ground's, in step with how far it is covered."""
    height, width = image.shape[:2]
    ground = image[0, 0].tobytes() * width
    if (
        min(height, width) <= SMALLEST_SIDE_PX
        or not image[0].tobytes() == image[-1].tobytes() == ground
    ):
        return None
    ink: Any = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    gray: Any = (ink.item(0), 0, 0, 0)
    cv2.absdiff(ink, gray, ink)
    return None if np.count_nonzero(ink[:, :: width - 1]) or _hides_an_edge(image, ink) else ink


def _measured(
    image: Image, covers: list[Image], rims: list[NDArray[Any]], core: Ints
) -> Measurements | None:
    """A row of `core` has a shape's level of ink, its corner, and a point well inside it."""
    corner_xy, size = core[:, 1:3], (image.shape[1], image.shape[0])
    traced = [_thinned(rim) if len(rim) > _AMPLE_POINTS else rim for rim in rims]
    silhouettes = Silhouettes(size, covers, core[:, 0].astype(float), corner_xy, None, traced)
    if silhouettes.outlines.overfull:
        return None
    halves = (core[:, 0] // 2).tolist()
    masks = [cover > half for cover, half in zip(covers, halves, strict=True)]
    xyxy, tight = trim_all(corner_xy, masks)
    rgb = image[core[:, 4], core[:, 3]].astype(float)
    found = tabulate(xyxy, tight, silhouettes, rgb, {OPEN: np.zeros(len(masks))})
    # What matches no template may be text, or two shapes of one colour.
    fits = found.fits
    if not isinstance(fits, ShapeFits) or not fits.all_whole or fits.dented or _are_pieces(found):
        return None
    return found


def _are_pieces(found: Measurements) -> bool:
    """Whether some shapes may be the pieces of one that was cut, or the dashes of an outline."""
    assert found.rgb is not None
    for index in np.flatnonzero(found.fits["semicircle"] + found.fits["trapezoid"] > NAMED):
        box = found.xyxy[index]
        near = overlap_sides(found.xyxy, box).min(axis=1) > -UNSEEN_CUT[0] * max(box[2:] - box[:2])
        if np.count_nonzero(near & (found.rgb == found.rgb[index]).all(axis=1)) > 1:
            return True
    if len(found) < FEWEST:
        return False
    thin = found.area_px < THICKEST_PX * (found.xyxy[:, 2:] - found.xyxy[:, :2]).max(axis=1)
    if np.count_nonzero(thin) < FEWEST:
        return False
    return bool(np.count_nonzero(found.fits["rectangle"][thin] > SQUARE_AS_RECTANGLE) >= FEWEST)


def _trace(ink: Image) -> list[NDArray[Any]]:
    """The contours of the ink, whose edges are empty. A fine pattern, or too many, gives none."""
    contours: list[NDArray[Any]] = []
    for top, bottom in _inked(ink.max(axis=1)):
        band = ink[top:bottom]
        if band.size > _LARGE_BAND_PX and _runs(band) > _MOST_RUNS:
            return []
        for left, right in _inked(band.max(axis=0), _WORTH_SKIPPING_PX // len(band)):
            cell, corner = band[:, left:right], (left, top)
            contours += cv2.findContours(cell, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE, offset=corner)[
                0
            ]
        if len(contours) > 2 * MAX_OBJECTS:  # some may be holes
            return []
    return contours


def _inked(profile: Image, least_gap: int = 0) -> list[tuple[int, int]]:
    """The stretches that are not 0, joined across any gap of up to `least_gap`."""
    at = profile.nonzero()[0]
    breaks = (at[1:] - at[:-1] > least_gap + 1).nonzero()[0]
    starts, ends = (
        [*at[:1].tolist(), *at[breaks + 1].tolist()],
        [*at[breaks].tolist(), *at[-1:].tolist()],
    )
    return [(start, end + 1) for start, end in zip(starts, ends, strict=True)]


def _runs(ink: Image) -> int:
    inked = ink > 0
    return int(np.count_nonzero(inked[:, 1:] > inked[:, :-1]))


def _thinned(contour: NDArray[np.int32]) -> NDArray[np.int32]:
    """Every other point. NumPy copies them far sooner as single numbers than as pairs."""
    return contour.view(np.int64)[::2].copy().view(np.int32)


def _hides_an_edge(image: Image, ink: Image) -> bool:
    """Whether two colours meet that `ink` cannot tell apart, being equally far from the ground."""
    size = image.shape[1] // _SAMPLE_STEP + 1, image.shape[0] // _SAMPLE_STEP + 1
    colors = cv2.resize(image, size, interpolation=cv2.INTER_NEAREST)
    inks = cv2.resize(ink, size, interpolation=cv2.INTER_NEAREST)
    steps = cv2.cvtColor(cv2.absdiff(colors[1:, 1:], colors[:-1, :-1]), cv2.COLOR_RGB2GRAY)
    alike = inks[1:, 1:] == inks[:-1, :-1]
    return bool(cv2.norm(steps, cv2.NORM_INF, alike.view(np.uint8)) > FAINTEST / 2)
