"""Where an object is heading: a constant-velocity Kalman filter on the edges of its box."""

import math

import numpy as np

from singleout.vision.region import Floats

# Standard deviations, in sides of the object and frames.
FIRST_SPEED, ACCELERATION, JITTER = 0.3, 0.004, 0.03
# A miss of more sigmas than this is a bounce or a push, after which the old speed says little.
SWERVE_SIGMAS = 4.0
CROWDED = 4.0  # times the jitter, for a box that may be cut by a neighbour or take it in
# A box shrinks when its object is hidden, so it is slower believed than one that grows.
GROWTH, SHRINKAGE = 0.25, 0.03
# A smaller object's motion is judged as if it had this area.
LEAST_AREA_PX = 16.0
# Two edges moved together if they differ by less than this share of the side.
SAME_SHIFT = 0.1


class Motion:
    """`center_xy` and `sides_xy` are those of the whole object, however little of it shows."""

    def __init__(self, xyxy: Floats) -> None:
        self.center_xy = (xyxy[:2] + xyxy[2:]) / 2
        self.sides_xy = xyxy[2:] - xyxy[:2]
        self.velocity_xy = np.zeros(2)
        # Variance of place, covariance, and variance of speed, which both axes share.
        self._spread = (JITTER * self.side_px) ** 2, 0.0, (FIRST_SPEED * self.side_px) ** 2

    @property
    def side_px(self) -> float:
        return math.sqrt(max(self.sides_xy[0] * self.sides_xy[1], LEAST_AREA_PX))

    @property
    def variance(self) -> float:
        """Of the next reading about `center_xy`, in square pixels."""
        return self._spread[0] + (JITTER * self.side_px) ** 2

    def predict(self) -> None:
        place, both, speed = self._spread
        push = (ACCELERATION * self.side_px) ** 2
        self._spread = place + 2 * both + speed + push / 4, both + speed + push / 2, speed + push
        self.center_xy = self.center_xy + self.velocity_xy

    def correct(self, xyxy: Floats, *, crowded: bool) -> None:
        """Take in a box. That of a `crowded` object may be a neighbour's, or hold both."""
        miss_xy = miss(self.center_xy, self.sides_xy, xyxy)
        place, both, speed = self._spread
        noise = (JITTER * self.side_px * (CROWDED if crowded else 1)) ** 2
        squared = float(miss_xy @ miss_xy)
        if squared > SWERVE_SIGMAS**2 * (place + noise) and not crowded:
            place, both, speed = place + squared, both + squared / 4, speed + squared / 8
        total = place + noise
        self.center_xy = self.center_xy + place / total * miss_xy
        self.velocity_xy = self.velocity_xy + both / total * miss_xy
        self._spread = place * noise / total, both * noise / total, speed - both**2 / total
        if not crowded:
            growth = xyxy[2:] - xyxy[:2] - self.sides_xy
            self.sides_xy = self.sides_xy + np.where(growth > 0, GROWTH, SHRINKAGE) * growth


def miss(center_xy: Floats, sides_xy: Floats, xyxy: Floats) -> Floats:
    """How far a box is from an expected one, by the nearer of its two edges on each axis.

    Where an object is partly hidden, or has merged with another, one edge is still its own.
    """
    low = xyxy[..., :2] - (center_xy - sides_xy / 2)
    high = xyxy[..., 2:] - (center_xy + sides_xy / 2)
    alike = np.abs(high - low) < SAME_SHIFT * sides_xy
    return np.where(alike, (low + high) / 2, np.where(np.abs(low) < np.abs(high), low, high))
