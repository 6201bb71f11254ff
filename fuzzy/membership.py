"""Membership functions: each maps an array of measurements to degrees in [0, 1]."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Degrees = NDArray[np.float64]
Membership = Callable[[Floats], Degrees]


@dataclass(frozen=True)
class Ramp:
    """A straight edge from 0 at `zero` to 1 at `full`; it falls if `full` is the smaller.

    >>> Ramp(10, 0)(np.array([-5.0, 2.5, 20.0]))
    array([1.  , 0.75, 0.  ])
    """

    zero: float
    full: float

    def __post_init__(self) -> None:
        if self.zero == self.full or not math.isfinite(self.zero - self.full):
            raise ValueError(f"an edge needs two different numbers, got {self.zero}, {self.full}")

    def __call__(self, x: Floats) -> Degrees:
        return np.minimum(np.maximum((x - self.zero) / (self.full - self.zero), 0.0), 1.0) + 0.0


@dataclass(frozen=True)
class SoftRamp(Ramp):
    """A logistic edge, 0.05 at `zero` and 0.95 at `full`. Its tails still rank poor fits.

    >>> SoftRamp(0, 10)(np.array([0.0, 5.0, 10.0])).round(2)
    array([0.05, 0.5 , 0.95])
    """

    def __call__(self, x: Floats) -> Degrees:
        steepness = math.log(19) / (self.full - self.zero)
        return 0.5 + 0.5 * np.tanh((x - (self.zero + self.full) / 2) * steepness)


@dataclass(frozen=True)
class Trapezoid:
    """A rising edge times a falling one.

    >>> Trapezoid(Ramp(0, 1), Ramp(4, 2))(np.array([0.5, 1.5, 3.0]))
    array([0.5, 1. , 0.5])
    """

    rise: Ramp
    fall: Ramp

    def __post_init__(self) -> None:
        rise, fall = self.rise, self.fall
        if not (rise.zero < rise.full and fall.full < fall.zero and rise.zero < fall.zero):
            corners = [rise.zero, rise.full, fall.full, fall.zero]
            raise ValueError(f"a trapezoid's corners must increase, got {corners}")

    def __call__(self, x: Floats) -> Degrees:
        return self.rise(x) * self.fall(x)


@dataclass(frozen=True)
class Circular:
    """A trapezoid over angles, whose corners may lie either side of 0.

    >>> Circular(Trapezoid(Ramp(-20, -10), Ramp(20, 10)))(np.array([345.0, 5.0, 180.0]))
    array([0.5, 1. , 0. ])
    """

    shape: Trapezoid
    period: float = 360.0

    def __call__(self, x: Floats) -> Degrees:
        seam = (self.shape.rise.full + self.shape.fall.full - self.period) / 2
        return self.shape((x - seam) % self.period + seam)
