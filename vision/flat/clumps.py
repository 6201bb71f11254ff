"""What a clump that could not be parted may hold, so that it is a rival for those shapes."""

from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from singleout.vision.masks import longest_contour, padded
from singleout.vision.region import Floats, Ints, Mask, Region

POSSIBLE = 0.45  # too little to be named so, and enough to keep any other from being unique
SMALLEST_RADIUS_PX = 8  # any corner is as round as a smaller disc
SHOWN = 0.3  # the share of a disc's edge that must show
# The inner angles, in degrees, that give each polygon away, and how many of them must show.
CORNERS = {
    ("triangle",): (25, 78, 3),
    ("star", "arrow"): (25, 78, 2),
    ("square", "rectangle", "diamond", "cross"): (82, 98, 4),
    ("pentagon",): (102, 114, 4),
    ("hexagon",): (114, 126, 4),
}
# A corner stands out by this many pixels, or by the outline's length over this.
CORNER_PX, CORNERS_PER_OUTLINE = 1.5, 250
# A disc's centre tops its neighbourhood, and is at least this deep beside the deepest point.
NEIGHBORHOOD_PX, SHALLOWEST_CENTER = 5, 0.4
# Only the likeliest centres are tried.
MOST_CENTERS = 40
# The pixels on a digital circle, for each pixel of radius.
PIXELS_PER_RADIUS = 5.7


def as_rival(region: Region, own: dict[str, float], names: Iterable[str]) -> Region:
    """The region, with its `own` fits to these shapes raised to POSSIBLE."""
    doubts = {name: POSSIBLE for name in names if own[name] < POSSIBLE}
    return replace(region, fits=own | doubts) if doubts else region


def possible_shapes(mask: Mask) -> list[str]:
    """The shapes whose curve or corners show in the mask's outline."""
    mask = padded(mask)
    outline = longest_contour(mask)
    names = ["circle", "heart"] * _shows_a_disc(mask, outline[:, 0] @ np.array([1, 1j]))
    angles = 180 + np.degrees(corners_of(outline, CORNER_PX)[1])
    for polygons, (least, most, count) in CORNERS.items():
        if np.count_nonzero((angles > least) & (angles < most)) >= count:
            names += polygons
    return names


def corners_of(outline: Ints, least_px: float) -> tuple[Floats, Floats]:
    """The corners that stand out by `least_px` or more, and the radians that each turns inward."""
    tolerance_px = max(least_px, len(outline) / CORNERS_PER_OUTLINE)
    corners = cv2.approxPolyDP(outline, tolerance_px, True)[:, 0].astype(float)
    sides = (np.roll(corners, -1, axis=0) - corners) @ np.array([1, 1j])
    return corners, np.angle(sides * np.roll(sides, 1).conj())


def _shows_a_disc(mask: Mask, outline: np.ndarray) -> bool:
    """Whether some disc within the mask has much of its edge on the outline."""
    inset = cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    # A disc's centre is further from the outline than the pixels around it, in most directions.
    is_deep = inset > max(SHALLOWEST_CENTER * inset.max(), SMALLEST_RADIUS_PX)
    ridge = (inset - cv2.blur(inset, (NEIGHBORHOOD_PX, NEIGHBORHOOD_PX))) * is_deep
    rows, columns = np.unravel_index(np.argsort(-ridge, axis=None)[:MOST_CENTERS], ridge.shape)
    radii = inset[rows, columns][:, None]
    on_edge = np.abs(outline - (columns + 1j * rows)[:, None]) < radii + 0.5
    # A straight side stays that near a disc for a short way too.
    touching = 2 * (2 * radii[:, 0]) ** 0.5
    shown = (on_edge.sum(axis=1) - touching) / (PIXELS_PER_RADIUS * radii[:, 0] + 1)
    return bool(((shown > SHOWN) & (ridge[rows, columns] > 0)).any())
