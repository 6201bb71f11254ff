"""The quick way, for clean renders: separate shapes of one colour each on one exact colour."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, overload

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.flat.limits import FAINTEST, PANEL_SPAN, SMALLEST_SIDE_PX, check_count
from singleout.vision.flat.pixels import difference, fill
from singleout.vision.measure import reading_order, tabulate
from singleout.vision.measurements import Measurements
from singleout.vision.region import Image, Ints, Mask
from singleout.vision.shapes import ShapeFits, Silhouettes

_BAND_PX = 1 << 20  # worked on at a time, so that they stay in the cache
_SAMPLE_STEP = 6  # the smallest object still gets a sample
_FRINGE = np.ones((5, 5), np.uint8)  # eroding by this leaves only fully covered pixels


def survey_plain(image: Image) -> Measurements | None:
    """The objects, or None as soon as anything shows that the picture is not so simple."""
    height, width = image.shape[:2]
    if min(height, width) <= SMALLEST_SIDE_PX:
        return None
    ground = image[0, 0].tobytes()
    if image[0].tobytes() != ground * width or image[-1].tobytes() != ground * width:
        return None
    ink, contours = _trace(image, ground)
    if not contours or min(map(len, contours)) < 2 * SMALLEST_SIDE_PX:
        return None  # blank, or speckled
    check_count(len(contours) // 2)  # the rest may be holes
    boxes = np.fromiter(chain(*map(cv2.boundingRect, contours)), np.intp).reshape(-1, 4)
    longest = (boxes[:, 2:] / (width, height)).max()
    boxes[:, 2:] += boxes[:, :2]
    if longest > PANEL_SPAN or np.count_nonzero(ink[:, :: width - 1]):
        return None  # perhaps a panel, or cut by the frame
    order = reading_order(boxes)
    boxes, traced = boxes[order], [contours[index] for index in order.tolist()]
    covers = [ink[y0:y1, x0:x1] for x0, y0, x1, y1 in boxes.tolist()]
    corner_xy = boxes[:, :2]
    if sum(map(cv2.countNonZero, covers)) > cv2.countNonZero(ink):  # boxes overlap
        covers = [
            cover * fill(contour, cover.shape, corner)
            for cover, contour, corner in zip(covers, traced, corner_xy.tolist(), strict=True)
        ]
    cores: list[float] = []
    for cover in covers:
        low, level, _, spot = cv2.minMaxLoc(cover, cv2.erode(cover, _FRINGE, borderValue=(0,)))
        if low != level or level < FAINTEST:
            return None  # of several colours, a line, or the rim of a hole
        cores += level, *spot
    if _hides_an_edge(image, ink):
        return None
    check_count(len(covers))

    core = np.array(cores).reshape(-1, 3)
    x, y = (corner_xy + core[:, 1:].astype(int)).T
    silhouettes = Silhouettes((width, height), covers, core[:, 0], corner_xy, None, traced)
    if (silhouettes.peaks > silhouettes.full).any():
        return None  # a thin outline
    crops = _tight(silhouettes)
    xyxy = (crops + corner_xy[:, None]).reshape(-1, 4).astype(float)
    rgb = image[y, x].astype(float)
    found = tabulate(silhouettes, xyxy, rgb, _Masks(silhouettes, crops))
    # What matches no template may be text, or two shapes of one colour.
    return found if isinstance(found.fits, ShapeFits) and found.fits.all_whole else None


def _trace(image: Image, ground: bytes) -> tuple[Image, list[NDArray[Any]]]:
    """Distance from the ground colour, and the contours of where there is any.

    The distance grows in step with how much of a pixel a shape covers. Each band of rows is traced
    while it is in the cache, as far as its last empty row. The picture's last row is empty.
    """
    height, width = image.shape[:2]
    ink = np.empty((height, width), np.uint8)
    contours: list[NDArray[Any]] = []
    done, rows = 0, max(1, _BAND_PX // width)
    for top in range(0, height, rows):
        end = min(top + rows, height)
        cv2.cvtColor(difference(image[top:end], ground), cv2.COLOR_RGB2GRAY, ink[top:end])
        empty = next((y for y in range(top, end)[::-1] if not cv2.hasNonZero(ink[y])), done)
        if empty > done:
            band, mode = ink[done:empty], cv2.RETR_LIST
            contours += cv2.findContours(band, mode, cv2.CHAIN_APPROX_NONE, offset=(0, done))[0]
            done = empty
    return ink, contours


def _hides_an_edge(image: Image, ink: Image) -> bool:
    """Whether two colours meet that `ink` cannot tell apart, being equally far from the ground."""
    size = image.shape[1] // _SAMPLE_STEP + 1, image.shape[0] // _SAMPLE_STEP + 1
    colors = cv2.resize(image, size, interpolation=cv2.INTER_NEAREST)
    inks = cv2.resize(ink, size, interpolation=cv2.INTER_NEAREST)
    steps = cv2.cvtColor(cv2.absdiff(colors[1:, 1:], colors[:-1, :-1]), cv2.COLOR_RGB2GRAY)
    alike = inks[1:, 1:] == inks[:-1, :-1]
    return bool(cv2.norm(steps, cv2.NORM_INF, alike.view(np.uint8)) > FAINTEST / 2)


def _tight(silhouettes: Silhouettes) -> Ints:
    """Each outline's box within its crop, which leaves out the faint part of the fringe."""
    outlines = silhouettes.outlines
    xy = np.array([outlines.x, outlines.y])
    near, far = (extreme.reduceat(xy, outlines.starts, 1) for extreme in (np.minimum, np.maximum))
    return np.array([near + 0.95, far + 1.05], np.intp).transpose(2, 0, 1)


@dataclass(frozen=True)
class _Masks(Sequence[Mask]):
    """The pixels that are at least half covered, cut out only when asked for."""

    silhouettes: Silhouettes
    crops: Ints

    def __len__(self) -> int:
        return len(self.crops)

    @overload
    def __getitem__(self, index: int) -> Mask: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Mask]: ...
    def __getitem__(self, index: int | slice) -> Mask | Sequence[Mask]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        (x0, y0), (x1, y1) = self.crops[index]
        cover = self.silhouettes.covers[index][y0:y1, x0:x1]
        return np.asarray(cover >= self.silhouettes.full[index] / 2)
