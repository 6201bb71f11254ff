"""The quick way, for clean renders: separate shapes of one colour each on one exact colour."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, overload

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.flat.limits import FAINTEST, SMALLEST_AREA_PX, check_count
from singleout.vision.measure import reading_order, tabulate
from singleout.vision.measurements import NAMED, Measurements
from singleout.vision.region import Image, Ints, Mask
from singleout.vision.shapes import ShapeFits, Silhouettes

_FRINGE = np.ones((5, 5), np.uint8)  # eroding by this leaves only fully covered pixels


def survey_plain(image: Image) -> Measurements | None:
    """The objects, or None as soon as anything shows that the picture is not so simple."""
    height, width = image.shape[:2]
    ground = image[0, 0].tobytes()
    if image[0].tobytes() != ground * width or image[-1].tobytes() != ground * width:
        return None
    # Distance from the ground colour is proportional to how much of a pixel a shape covers.
    ink: Any = cv2.cvtColor(cv2.absdiff(image, (*ground, 0)), cv2.COLOR_RGB2GRAY)  # type: ignore[call-overload]
    contours, _ = cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    if not contours or min(map(len, contours)) < 12:
        return None
    rects = np.array([cv2.boundingRect(contour) for contour in contours])
    rects[:, 2:] += rects[:, :2]
    order = reading_order(rects)
    boxes, traced = rects[order], [contours[index] for index in order.tolist()]

    covers, colors, levels = [], [], []
    for contour, (x0, y0, x1, y1) in zip(traced, boxes.tolist(), strict=True):
        if x0 == 0 or x1 == width or y1 - y0 > 0.8 * height or x1 - x0 > 0.8 * width:
            return None  # cut by the frame, or perhaps a panel
        cover = _alone(ink[y0:y1, x0:x1], contour, x0, y0)
        if cover is None:
            return None
        inside = cv2.erode(cover, _FRINGE, borderValue=(0,))
        low, level, _, (x, y) = cv2.minMaxLoc(cover, inside)
        if low != level or level < FAINTEST:
            return None
        covers.append(cover)
        colors.append((y0 + y, x0 + x))
        levels.append(level)
    check_count(len(covers))

    silhouettes = Silhouettes((width, height), covers, np.array(levels), boxes[:, :2], None, traced)
    crops = _tight(silhouettes)
    xyxy = crops + boxes[:, [0, 1, 0, 1]]
    rgb = image[tuple(np.array(colors).T)].astype(float)
    found = tabulate(silhouettes, xyxy.astype(float), rgb, _Masks(silhouettes, crops))
    assert isinstance(found.fits, ShapeFits)
    # What has no name may be text, or two shapes of one colour.
    named = found.fits.table.max(axis=0).min() >= NAMED
    return found if named and found.area_px.min() >= SMALLEST_AREA_PX else None


def _alone(crop: Image, contour: NDArray[Any], x0: int, y0: int) -> Image | None:
    """The crop without the corners of neighbours; None if the shape has a hole."""
    enclosed = cv2.contourArea(contour) + len(contour) / 2 + 1  # Pick's theorem
    if cv2.countNonZero(crop) == enclosed:
        return crop
    own = np.zeros_like(crop)
    cv2.drawContours(own, [contour], 0, (255,), cv2.FILLED, offset=(-x0, -y0))
    own &= crop
    return own if cv2.countNonZero(own) == enclosed else None


def _tight(silhouettes: Silhouettes) -> Ints:
    """Each outline's box within its crop, which leaves out the faint part of the fringe."""
    outlines = silhouettes.outlines
    ends = [
        extreme.reduceat(values, outlines.starts)
        for extreme in (np.minimum, np.maximum)
        for values in (outlines.x, outlines.y)
    ]
    return np.asarray(np.array(ends).T + np.array([0.95, 0.95, 1.05, 1.05])).astype(np.intp)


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
        x0, y0, x1, y1 = self.crops[index]
        cover = self.silhouettes.covers[index][y0:y1, x0:x1]
        return np.asarray(cover >= self.silhouettes.full[index] / 2)
