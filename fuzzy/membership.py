"""Membership functions: each maps an array of measurements to degrees in [0, 1]."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Degrees = NDArray[np.float64]

TURN = 360.0
# A soft edge is 0.05 at its zero and 0.95 at its full, which are odds of this to one.
EDGE_ODDS = 19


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
        return self.curve((x - self.middle) * self.slope)

    @property
    def middle(self) -> float:
        return (self.zero + self.full) / 2

    @property
    def slope(self) -> float:
        return 1 / (self.full - self.zero)

    @staticmethod
    def curve(z: Floats) -> Degrees:
        return np.minimum(np.maximum(z + 0.5, 0.0), 1.0)


@dataclass(frozen=True)
class SoftRamp(Ramp):
    """A logistic edge, 0.05 at `zero` and 0.95 at `full`. Its tails still rank poor fits.

    >>> SoftRamp(0, 10)(np.array([0.0, 5.0, 10.0])).round(2)
    array([0.05, 0.5 , 0.95])
    """

    @property
    def slope(self) -> float:
        return math.log(EDGE_ODDS) / (self.full - self.zero)

    @staticmethod
    def curve(z: Floats) -> Degrees:
        return 0.5 + 0.5 * np.tanh(z)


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

    @property
    def middle(self) -> float:
        return (self.rise.full + self.fall.full) / 2


@dataclass(frozen=True)
class Circular:
    """A trapezoid over angles, whose corners may lie either side of 0.

    >>> Circular(Trapezoid(Ramp(-20, -10), Ramp(20, 10)))(np.array([345.0, 5.0, 180.0]))
    array([0.5, 1. , 0. ])
    """

    shape: Trapezoid

    def __call__(self, x: Floats) -> Degrees:
        return self.shape(x - TURN * _turns(x, self.shape.middle))


class Products:
    """Several products of memberships of named columns, with every edge worked out in one array.

    A colour has a dozen edges and a scene few objects, so the cost of each call would dominate.

    >>> products = Products([{"x": Ramp(0, 4), "y": Ramp(2, 0)}, {"y": Ramp(0, 4)}])
    >>> products({"x": np.array([2.0]), "y": np.array([1.0])}.__getitem__).tolist()
    [[0.25], [0.25]]
    """

    def __init__(self, tables: Sequence[Mapping[str, Ramp | Trapezoid | Circular]]) -> None:
        names: list[str] = []
        starts: list[int] = []
        rows: list[tuple[float, ...]] = []
        for table in tables:
            starts.append(len(rows))
            for name, membership in table.items():
                shape = membership.shape if isinstance(membership, Circular) else membership
                for edge in [shape] if isinstance(shape, Ramp) else [shape.rise, shape.fall]:
                    names.append(name)
                    self._curve = edge.curve
                    rows.append((edge.middle, edge.slope, shape.middle, shape is not membership))
        self._starts, self._names = np.array(starts), list(dict.fromkeys(names))
        self._rows = np.array(list(map(self._names.index, names)))
        self._middle, self._slope, self._center, circular = np.array(rows).T.copy()
        self._period = TURN * circular if circular.any() else None

    def __call__(self, columns: Callable[[str], Floats]) -> Degrees:
        """One row for each table. The columns must be flat, and the edges all of one kind."""
        # A row for each object, since NumPy is quickest along a long last axis.
        x = np.array(list(map(columns, self._names))).T.take(self._rows, axis=1)
        if self._period is not None:
            x -= self._period * _turns(x, self._center)
        edges = self._curve((x - self._middle) * self._slope)
        return np.ascontiguousarray(np.multiply.reduceat(edges, self._starts, axis=1).T)


def _turns(angle: Floats, center: Floats | float) -> Floats:
    """The whole turns by which an angle is beyond the one nearest to `center`."""
    return np.rint((angle - center) / TURN)
