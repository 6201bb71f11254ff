"""Which way a shape points, and how it leans."""

from typing import NamedTuple

import cv2
import numpy as np

from singleout.vision.masks import longest_contour, padded
from singleout.vision.region import Mask
from singleout.vision.shapes.arrows import arrow_heading

# The shapes that have a narrow end, and whether that is their top.
POINTED = {"triangle": 1, "arrow": 1, "pentagon": 1, "star": 1, "trapezoid": 1, "semicircle": 1}
POINTED["heart"] = -1
ANGLES = 180
# How much less symmetric an axis may be, as a share of the radius, for running along a row or a
# column. It decides which corner of an even triangle is its point.
SQUARELY = 0.03
OBLONG = 0.15  # the log of length over width from which a shape has a long axis
ROUND = 0.83  # a disc fills 0.79 of the least rectangle round it, and shows no tilt

_TURNS = np.exp(2j * np.pi * np.arange(ANGLES) / ANGLES)
# For each axis through the centre, the angle that each angle is mirrored to.
_MIRRORS = (2 * np.arange(ANGLES // 2)[:, None] - np.arange(ANGLES)) % ANGLES
# Where axes tie, this little favours the upright one.
UPRIGHT = 0.002
# The two ends that are compared are this share of the length.
END_SHARE = 0.12


class Pose(NamedTuple):
    """A unit vector if it points, then angles in degrees. docs/vision.md explains each."""

    rightward: float
    upward: float
    axis: float
    oblongness: float
    lean: float
    tilt: float


def pose_of(mask: Mask, shape: str | None) -> Pose:
    """The pose of a mask, which is pointed if `shape` is among POINTED."""
    mask = padded(mask)
    moments = cv2.moments(mask.view(np.uint8), True)
    if not moments["m00"]:
        return Pose(0, 0, 0, 0, 0, 0)
    total = moments["mu20"] + moments["mu02"] + moments["m00"] / 6
    stretch = complex(moments["mu20"] - moments["mu02"], 2 * moments["mu11"]) / total
    axis, oblongness = abs(np.angle(stretch, deg=True)) / 2, float(np.arctanh(abs(stretch)))
    outline = longest_contour(mask)[:, 0].astype(np.float32)
    if shape in POINTED:
        direction = (shape == "arrow" and arrow_heading(outline)) or _narrow_end(outline, moments)
        tilt = _off_square(float(np.angle(direction, deg=True)))
        lean = abs(np.angle(1j * direction * POINTED[shape], deg=True))
        return Pose(direction.real, -direction.imag, axis, oblongness, lean, tilt)
    _, sides, turn = cv2.minAreaRect(outline)
    if oblongness > OBLONG:
        return Pose(0, 0, axis, oblongness, 90 - axis, _off_square(axis))
    tilt = _off_square(turn) * (cv2.contourArea(outline) > ROUND * sides[0] * sides[1])
    return Pose(0, 0, axis, oblongness, tilt, tilt)


def _off_square(angle_deg: float) -> float:
    return abs((angle_deg + 45) % 90 - 45)


def _narrow_end(outline: np.ndarray, moments: dict[str, float]) -> complex:
    """Along the axis of symmetry, the direction in which the shape comes to a point."""
    centre = complex(moments["m10"], moments["m01"]) / moments["m00"]
    points = outline @ np.array([1, 1j]) - centre
    radii = np.interp(np.angle(_TURNS), np.angle(points), np.abs(points), period=2 * np.pi)
    asymmetry = np.tile(np.abs(radii.take(_MIRRORS) - radii).sum(axis=1), 2) / (radii.sum() + 1e-9)
    # Only the axes compete, so that the preference for rows and columns bends none of them.
    is_axis = (asymmetry <= np.roll(asymmetry, 1)) & (asymmetry <= np.roll(asymmetry, -1))
    costs = asymmetry + SQUARELY * np.abs((_TURNS**2).imag) + UPRIGHT * np.abs(_TURNS.real)
    direction = _TURNS[np.where(is_axis, costs, np.inf).argmin()]
    placed = points / direction
    low, high = placed.real.min(), placed.real.max()
    margin = END_SHARE * (high - low)
    front, back = placed[placed.real >= high - margin], placed[placed.real <= low + margin]
    return complex(direction * np.sign(np.ptp(back.imag) - np.ptp(front.imag) + 1e-9))
