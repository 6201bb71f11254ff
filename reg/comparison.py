"""Judging objects against the others of their class: leaders, ranks, rows and relative columns."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from singleout.fuzzy import Degrees, Ramp
from singleout.fuzzy.membership import Floats
from singleout.reg.domain import Domain, Layout

# An object belongs to a class when it fits about half as well as the best member.
MEMBERSHIP = Ramp(0.35, 0.65)
# Only the foremost rivals can lower a degree, so a crowd costs no more than this many.
FOREMOST = 24
# Half a range, in log units, that people barely notice; it keeps near-equals from being stretched.
UNNOTICED = 0.06


class Rivals:
    """The class that `degrees` admits, with each member's weight."""

    def __init__(self, degrees: Degrees, domain: Domain) -> None:
        weights = MEMBERSHIP(degrees / (degrees.max() or 1.0)) if degrees.any() else degrees + 1
        self.members = weights.nonzero()[0]
        self.weights = weights[self.members]
        self._domain = domain

    @cached_property
    def core(self) -> NDArray[np.intp]:
        return self.members[self.weights >= 0.5]

    def column(self, name: str) -> Floats:
        """A measured column, or one ending in `_among`, which places objects within this class."""
        columns = self._domain.columns
        if not name.endswith("_among"):
            return columns[name]
        if name in ("size_among", "depth_among"):
            values = columns[name.removesuffix("_among")]
            own = values[self.core]
            low, high = float(own.min()), float(own.max())
            return (values - (low + high) / 2) / ((high - low) / 2 + UNNOTICED)
        x, y = columns["x"], columns["y"]
        spans = np.ptp(x[self.core]), np.ptp(y[self.core])
        if name == "sequence_among":
            return x if spans[0] >= spans[1] else y
        across, down = (np.abs(v - np.median(v[self.core])) for v in (x, y))
        return np.asarray((spans[0] * across + spans[1] * down) / (max(spans) or 1.0))

    def lead(self, levels: Floats, weights: Degrees | None = None) -> Degrees:
        """How nearly no member is ahead of each object; `levels` are in noticeable steps."""
        ahead = levels[self.members]
        weights = self.weights if weights is None else self.weights * weights[self.members]
        if len(ahead) > FOREMOST:
            foremost = np.argpartition(ahead, -FOREMOST)[-FOREMOST:]
            ahead, weights = ahead[foremost], weights[foremost]
        squared = np.maximum(ahead[:, None] - levels, 0.0) ** 2
        return np.asarray(1.0 - (weights[:, None] * squared / (1.0 + squared)).max(axis=0))

    def contrast(self, levels: Floats) -> float:
        """How clearly the members differ: 0 for a lone one."""
        own = levels[self.core]
        squared = float(own.max() - own.min()) ** 2
        return squared / (1.0 + squared)

    def at_rank(self, levels: Floats, rank: int) -> Degrees:
        """How nearly each object is level with the member at `rank`. Lines of equals count once."""
        ordered = np.sort(levels[self.core])[::-1]
        starts = np.flatnonzero(np.diff(ordered, prepend=np.inf) < -1)
        if len(starts) > 1 and len(ordered) >= 2 * len(starts):
            sizes = np.diff(starts, append=len(ordered))
            ordered = ordered[starts] if np.median(sizes) >= 2 else ordered
        if rank > len(ordered):
            return np.zeros(len(levels))
        return np.asarray(1.0 / (1.0 + (levels - ordered[rank - 1]) ** 2))


def lines(layout: Layout, members: NDArray[np.intp], axis: int) -> tuple[NDArray[np.intp], bool]:
    """Each object's column (`axis` 0) or row (1) among `members`, and whether the lines are neat.

    Lines count from 1 at the left or top; other objects get 0.
    """
    girth = np.median(layout.xyxy[members, axis + 2] - layout.xyxy[members, axis])
    order = members[np.argsort(layout.centers[members, axis], kind="stable")]
    places = layout.centers[order, axis]
    opens = np.diff(places, prepend=-np.inf) > girth / 2
    numbers = np.zeros(len(layout.centers), np.intp)
    numbers[order] = np.cumsum(opens)
    drift = places - places[opens][numbers[order] - 1]
    return numbers, bool(drift.max() <= girth / 2 and opens.sum() * 1.5 <= len(members))
