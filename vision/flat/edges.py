"""Where a picture's colour is calm, and which calm areas are its ground."""

from dataclasses import dataclass

import cv2
import numpy as np

from singleout.vision.boxes import Window
from singleout.vision.color import quantile, strongest
from singleout.vision.flat.limits import FAINTEST
from singleout.vision.masks import CROSS, square
from singleout.vision.region import Image, Mask

SAMPLE_ROWS = 48
NOISY = 2  # the grain from which smoothing pays
RINGING = 0.25  # the most that compression ripples beside an edge, as a share of the edge
MOST_RIPPLE = 36  # any more would hide the edges of pale shapes
BLOCK_PX = 12  # how far those ripples spread
MOST_PIECES = 200  # of ground that shapes may cut off along the frame
INSET_PX = 3  # a picture's own border is often a line or two of another colour
# Heavy noise needs a blur this wide.
WIDE_BLUR_PX = 7
# A prime stride samples a picture without falling in step with its patterns.
STRIDE_PX = 7
# This share of normal noise lies within one standard deviation.
ONE_SIGMA = 0.68
# Compression ripples within a window this wide of an edge this many times the faintest.
RIPPLE_WINDOW_PX, STRONG_EDGE = 11, 6
# The ripple is a margin over a high quantile, unless a middling one shows that there is none.
RIPPLE_MARGIN, HIGH_QUANTILE, MIDDLING_QUANTILE = 1.6, 0.9, 0.6
# Ground runs along this many sides of the frame; inside a margin it must nearly go round.
GROUND_SIDES, INSET_GROUND_SIDES = 0.75, 2.8
# Or it takes this share of two sides that meet.
GROUND_CORNER, INSET_GROUND_CORNER = 0.42, 0.9
# A band's ends are at least this wide beside its middle.
BAND_ENDS = 0.6
# A piece on the frame is ground too if this share of the frame is ground of its colour.
LIKE_GROUND = 0.1


@dataclass(frozen=True)
class EdgeMap:
    """`slope` is the range of colour around each pixel, which is `calm` up to what is `allowed`.

    That is `tolerance`, and more beside strong edges if the picture is `rough` with noise or
    compression.
    """

    image: Image
    slope: Image
    allowed: Image
    calm: Mask
    ground: Mask
    tolerance: int
    rough: bool

    def __getitem__(self, window: Window) -> "EdgeMap":
        maps = self.image[window], self.slope[window], self.allowed[window]
        return EdgeMap(*maps, self.calm[window], self.ground[window], self.tolerance, self.rough)


def map_edges(image: Image) -> EdgeMap:
    if (noise := grain(image)) >= NOISY:
        blur_px = 3 if noise < 4 * NOISY else WIDE_BLUR_PX
        image = np.asarray(cv2.GaussianBlur(image, (blur_px, blur_px), 0))
    slope = slope_of(image)
    tolerance = max(FAINTEST - 1, 3 * quantile(slope[::STRIDE_PX, ::STRIDE_PX], 0.5))
    ripple = _ripple(slope)
    allowed = np.full_like(slope, min(tolerance, 255))
    if ripple > tolerance:
        ringing = cv2.convertScaleAbs(cv2.dilate(slope, square(BLOCK_PX)), alpha=RINGING)
        allowed = np.maximum(allowed, ringing.clip(max=ripple))
    calm = slope <= allowed
    ground = _ground(image, calm, tolerance)
    return EdgeMap(image, slope, allowed, calm, ground, tolerance, rough=ripple > 0)


def grain(image: Image) -> float:
    """About the standard deviation of sensor noise or dithering, from steps along some rows."""
    rows = image[:: len(image) // SAMPLE_ROWS + 1]
    if rows.shape[1] < 2:
        return 0.0
    return quantile(np.asarray(cv2.absdiff(rows[:, 1:], rows[:, :-1])), ONE_SIGMA) / 2**0.5


def slope_of(image: Image) -> Image:
    return strongest(cv2.morphologyEx(image, cv2.MORPH_GRADIENT, CROSS))


def _ripple(slope: Image) -> int:
    """A high slope among the pixels that are near a strong edge but not on it."""
    rows = np.ascontiguousarray(slope[:: len(slope) // (4 * SAMPLE_ROWS) + 1])
    near = cv2.dilate(rows, np.ones((1, RIPPLE_WINDOW_PX), np.uint8))
    beside = cv2.dilate(rows, np.ones((1, 3), np.uint8))
    values = rows[(near > STRONG_EDGE * FAINTEST) & (beside < near // 3)]
    if not len(values):
        return 0
    # In a clean drawing most such pixels are exactly even, and the rest are other edges.
    high = min(quantile(values, HIGH_QUANTILE), 4 * quantile(values, MIDDLING_QUANTILE))
    return min(int(RIPPLE_MARGIN * high), MOST_RIPPLE)


def _ground(image: Image, calm: Mask, tolerance: int) -> Mask:
    """The calm areas that run along the frame: a page, its panels, or bars that part them."""
    count, numbered = cv2.connectedComponents(calm.view(np.uint8), connectivity=4)
    labels = np.asarray(numbered, np.int32)
    height, width = calm.shape
    is_ground = np.zeros(count, bool)
    for inset in {0, INSET_PX if min(height, width) > 8 * INSET_PX else 0}:
        sides = labels[inset], labels[-1 - inset], labels[:, inset], labels[:, -1 - inset]
        shares = np.array([np.bincount(side, minlength=count) / len(side) for side in sides])
        across, down = np.maximum(*shares[:2]), np.maximum(*shares[2:])
        is_ground |= shares.sum(axis=0) > (INSET_GROUND_SIDES if inset else GROUND_SIDES)
        is_ground |= np.minimum(across, down) > (INSET_GROUND_CORNER if inset else GROUND_CORNER)
        # A band meets opposite sides and is as wide between them, which a large circle is not.
        for ends, middle in (shares[:2], labels[height // 2]), (shares[2:], labels[:, width // 2]):
            girth = np.bincount(middle, minlength=count) / len(middle)
            is_ground |= np.minimum(*ends) > BAND_ENDS * girth
    is_ground[0] = False
    # Shapes that touch the frame cut pieces off the ground, which are known by their colour.
    rim = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    colors = np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])
    known = colors[is_ground[rim]]
    for label in np.flatnonzero(np.bincount(rim[(rim > 0) & ~is_ground[rim]]))[:MOST_PIECES]:
        apart = np.abs(known - colors[rim == label].mean(axis=0)).max(axis=1)
        is_ground[label] = np.count_nonzero(apart <= tolerance / 2) > LIKE_GROUND * len(rim)
    found = np.flatnonzero(is_ground)
    return np.asarray(labels == int(found[0]) if len(found) == 1 else is_ground.take(labels))
