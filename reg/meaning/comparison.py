"""Judging objects against the others of their class: leaders, ranks, rows and relative columns."""

import statistics
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from singleout.fuzzy import Degrees
from singleout.fuzzy.membership import Floats
from singleout.reg.domain import Domain, Layout

# Membership of a class starts at this share of the best member's degree, and is a half at a half.
FRINGE = 0.35
# Only the foremost rivals can lower a degree, so a crowd costs no more than this many.
FOREMOST = 24
# Half a range, in log units, that people barely notice; it keeps near-equals from being stretched.
UNNOTICED = 0.06
# So high a power lets a class's longer axis all but decide where its middle is.
AXIS_POWER = 6
# Neat rows or columns have at least this many members each, on average.
FEWEST_IN_LINE = 1.5


class Rivals:
    """The class that `degrees` admits, with each member's weight. `wanted` of them may lead."""

    def __init__(self, degrees: Degrees, domain: Domain, wanted: int = 1) -> None:
        self.wanted = wanted
        best = degrees[degrees.argmax()]
        shares = degrees / best if best else degrees + 1
        self.members = (shares > FRINGE).nonzero()[0]
        self.weights = np.minimum((shares[self.members] - FRINGE) / (1 - 2 * FRINGE), 1.0)
        self.is_core = shares >= 0.5
        self.core = self.is_core.nonzero()[0]
        self.known: dict[str, tuple[Degrees, Degrees, Degrees | float]] = {}
        self.levels: dict[str, Floats] = {}
        self._domain = domain

    @cached_property
    def lines(self) -> list[tuple[NDArray[np.intp], bool]]:
        """The members' columns, then their rows."""
        assert self._domain.layout is not None
        return [_lines(self._domain.layout, self.core, axis) for axis in (0, 1)]

    def column(self, name: str) -> Floats:
        """A measured column, or one ending in `_among`, which places objects within this class."""
        columns = self._domain.columns
        if not name.endswith("_among"):
            return columns[name]
        if name in ("size_among", "depth_among"):
            values = columns[name.removesuffix("_among")]
            low, high = self._range(values)
            return (values - (low + high) / 2) / ((high - low) / 2 + UNNOTICED)
        x, y = columns["x"], columns["y"]
        spans = [high - low for low, high in map(self._range, (x, y))]
        if name == "sequence_among":
            return x if spans[0] >= spans[1] else y
        across, down = (np.abs(v - statistics.median(v[self.core].tolist())) for v in (x, y))
        # The middle of a row is the middle from left to right, even if the row is crooked.
        sideways, upward = ((span / (max(spans) or 1.0)) ** AXIS_POWER for span in spans)
        return np.asarray(sideways * across + upward * down)

    def lead(self, levels: Floats, weights: Degrees | None = None) -> Degrees:
        """How nearly no member is ahead of each object; `levels` are in noticeable steps."""
        ahead = levels[self.members]
        weights = self.weights if weights is None else self.weights * weights[self.members]
        if self.wanted > 1:
            behind = np.argsort(-ahead, kind="stable")[min(self.wanted, len(ahead)) - 1 :]
            ahead, weights = ahead[behind], weights[behind]
        if len(ahead) > FOREMOST:
            foremost = np.argpartition(ahead, -FOREMOST)[-FOREMOST:]
            ahead, weights = ahead[foremost], weights[foremost]
        squared = np.square(np.maximum(ahead[:, None] - levels, 0.0))
        beaten: Degrees = np.maximum.reduce(weights[:, None] * squared / (1.0 + squared))
        return 1.0 - beaten

    def contrast(self, levels: Floats) -> float:
        """How clearly the members differ: 0 for a lone one."""
        low, high = self._range(levels)
        return 1.0 - 1.0 / (1.0 + (high - low) ** 2)

    def _range(self, values: Floats) -> tuple[float, float]:
        own = values[self.core]
        return own.item(own.argmin()), own.item(own.argmax())

    def at_rank(self, levels: Floats, rank: int) -> Degrees:
        """How nearly each object is level with the member at `rank`. Lines of equals count once."""
        ordered = sorted(levels[self.core].tolist(), reverse=True)
        starts = [0, *(i for i, (a, b) in enumerate(pairwise(ordered), 1) if a - b > 1)]
        sizes = [b - a for a, b in pairwise([*starts, len(ordered)])]
        if len(starts) > 1 and len(ordered) >= 2 * len(starts) and statistics.median(sizes) >= 2:
            ordered = [ordered[start] for start in starts]
        if rank > len(ordered):
            return np.zeros(len(levels))
        return np.asarray(1.0 / (1.0 + (levels - ordered[rank - 1]) ** 2))


def _lines(layout: Layout, members: NDArray[np.intp], axis: int) -> tuple[NDArray[np.intp], bool]:
    """Each object's column (`axis` 0) or row (1) among `members`, and whether the lines are neat.

    Lines count from 1 at the left or top; other objects get 0.
    """
    breadth = statistics.median(
        (layout.xyxy[members, axis + 2] - layout.xyxy[members, axis]).tolist()
    )
    order = members[np.argsort(layout.centers[members, axis], kind="stable")]
    places = layout.centers[order, axis]
    opens = np.diff(places, prepend=-np.inf) > breadth / 2
    numbers = np.zeros(len(layout.centers), np.intp)
    numbers[order] = np.cumsum(opens)
    drift = places - places[opens][numbers[order] - 1]
    return numbers, bool(
        drift.max() <= breadth / 2 and opens.sum() * FEWEST_IN_LINE <= len(members)
    )
