"""How well whole outlines match the templates, at every rotation, in one matrix product."""

from functools import cached_property

import numpy as np

from singleout.vision.region import Floats
from singleout.vision.shapes.bank import ANGLES, banks
from singleout.vision.shapes.signature import PIXEL_VARIANCE, signatures
from singleout.vision.shapes.silhouettes import Silhouettes, Singles

SHAPES = (
    *("circle", "ellipse", "square", "rectangle", "diamond", "triangle", "pentagon", "hexagon"),
    *("heptagon", "octagon", "semicircle", "trapezoid", "star", "cross", "heart", "arrow"),
)

# Distances are root-mean-square shares of the radius. For each family, in the templates' order:
#   slack   how far a drawing may stray and still be a perfect example
#   detail  in pixels: added to the distance, since a few pixels can mimic an intricate outline
#   longest the length over width beyond which it no longer looks like itself
FAMILIES = {
    "ellipse": (0.022, 0.0, 99),
    "parallelogram": (0.03, 0.0, 999),
    "triangle": (0.045, 0.0, 99),
    "pentagon": (0.024, 0.06, 3),
    "hexagon": (0.02, 0.16, 4),
    "heptagon": (0.014, 0.2, 2),
    "octagon": (0.014, 0.22, 3),
    "semicircle": (0.025, 0.13, 3),
    "trapezoid": (0.032, 0.16, 12),
    "star": (0.075, 0.15, 2),
    "cross": (0.07, 0.05, 2.5),
    "heart": (0.045, 0.2, 2),
    "other": (0.02, 0.45, 3),
}
SLACK, DETAIL_PX, LONGEST = np.array(list(FAMILIES.values())).T[..., None]
SHARPNESS = 5  # a rival at twice the best squared distance keeps exp(-5) of its degree
FINEST = 0.007  # distances below this tell nothing apart
JITTER_PX = 0.32  # of an outline that is compressed, or not anti-aliased

EQUAL_SIDES = (1.08, 1.24)  # ratios up to which people say "circle" or "square", and no longer do
RIGHT_ANGLE = (0.04, 0.16)  # cosines at which a corner is still right, and no longer is
ON_A_CORNER = (0.7, 0.92)  # sine of twice a side's slope: from 22 to 33 degrees
SQUARE_AS_RECTANGLE = 0.6
SQUARE_AS_DIAMOND = 0.9
CIRCLE_AS_ELLIPSE = 0.25

_FAMILY_ROWS = {name: row for row, name in enumerate(FAMILIES)}
_FOURTH_HARMONIC = np.exp(8j * np.pi * np.arange(ANGLES) / ANGLES).astype(np.complex64)
# How far a corner may be misplaced by the grid of pixels.
CORNER_ERROR_PX = 0.6
# A family whose lower bound is within this ratio of the best is matched in full.
CLOSE_RIVAL = 1.8


class Match:
    """How well each outline, taken as the whole of its shape, matches each family of templates."""

    def __init__(self, silhouettes: Silhouettes) -> None:
        self._moments = moments = silhouettes.moments
        self._radii = signatures(silhouettes.outlines, moments, ANGLES)
        xx, xy, yy = moments.covariance.T
        total, spread = xx + yy + 2 * PIXEL_VARIANCE, np.hypot(xx - yy, xy + xy)
        self._elongation = np.sqrt((total + spread) / (total - spread))
        self._radius_px = np.sqrt((moments.area + 1) / (np.pi * self._elongation))
        handicap2 = np.square(DETAIL_PX / self._radius_px)
        self._distance2 = _distances(self._radii, handicap2)
        self._distance2[self._elongation > LONGEST] = 1
        self.families = contest(self._distance2, SLACK, handicap2, self._radius_px)

    @cached_property
    def errors_px(self) -> Floats:
        """How far each outline lies from its best template."""
        return np.asarray(np.sqrt(np.minimum.reduce(self._distance2)) * self._radius_px)

    def degrees(self, shape: str) -> Floats:
        if shape in ("circle", "ellipse"):
            even = np.interp(self._elongation, EQUAL_SIDES, (1, 0))
            share = even if shape == "circle" else np.maximum(1 - even, CIRCLE_AS_ELLIPSE)
            return np.asarray(self.families[0] * share)
        if shape == "arrow":  # which has no template, since its proportions vary so
            return np.zeros(len(self._radii))
        if shape in _FAMILY_ROWS:
            return np.array(self.families[_FAMILY_ROWS[shape]])
        return np.asarray(self.families[1] * self._parallelograms[shape])

    @cached_property
    def _parallelograms(self) -> dict[str, Floats]:
        """Square, rectangle and diamond, from the two sides of the best parallelogram."""
        # The fourth harmonic points at the whitened square's corners, halfway between its sides.
        double = np.sqrt(1e-12 - self._radii @ _FOURTH_HARMONIC)
        double /= np.abs(double)
        xx, xy, yy = self._moments.covariance.T
        stretch = (xx - yy + 2j * xy) / (xx + yy + 2 * PIXEL_VARIANCE) / double
        unequal = np.abs(stretch.real)
        aspect = np.sqrt((1 + unequal) / (1 - unequal))
        # A corner is uncertain by a part of a pixel at the end of the shorter side.
        skew = np.abs(stretch.imag) / np.sqrt(1 - unequal**2) - CORNER_ERROR_PX / self._radius_px
        equal, right = np.interp(aspect, EQUAL_SIDES, (1, 0)), np.interp(skew, RIGHT_ANGLE, (1, 0))
        tilted = np.interp(np.abs(double.imag), ON_A_CORNER, (0, 1))
        pointed = np.interp(skew, (RIGHT_ANGLE[0] / 2, RIGHT_ANGLE[0]), (SQUARE_AS_DIAMOND, 1))
        return {
            "square": equal * right,
            "rectangle": right * np.maximum(1 - equal, SQUARE_AS_RECTANGLE),
            "diamond": equal * np.maximum(tilted * pointed, 1 - right),
        }


def contest(distance2: Floats, slack: Floats, handicap2: Floats, radius_px: Floats) -> Floats:
    """Degrees from squared distances (rivals x N): near in itself, and about the nearest."""
    near = 2 - np.sqrt(distance2 / (slack * slack + np.square(JITTER_PX / radius_px)))
    cost = distance2 + handicap2
    best = np.minimum.reduce(cost)
    lead = np.exp((best - cost) * (SHARPNESS / (best + FINEST**2)))
    return np.asarray(np.minimum(np.maximum(near, 0), 1) * lead)


def _distances(radii: Singles, handicap2: Floats) -> Floats:
    """Squared, families x N. A family that is sure to lose gets only a lower bound."""
    common, every, gaps = banks()
    near2 = common.distances2(radii)
    best2 = np.minimum.reduce(near2)
    # By the triangle inequality, what is close to one family cannot be close to another.
    distance2 = np.square(np.maximum(gaps[:, near2.argmin(axis=0)] - np.sqrt(best2), 0))
    distance2[: len(near2)] = near2
    rivals = np.minimum.reduce((distance2 + handicap2)[len(near2) :])
    if len(close := (rivals < CLOSE_RIVAL * best2 + FINEST**2).nonzero()[0]):
        distance2[:, close] = every.distances2(radii[close])
    return np.asarray(distance2)
