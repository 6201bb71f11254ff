"""Columns over pairs of an object and a landmark, which relation terms read."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from singleout.fuzzy import Degrees, Term
from singleout.fuzzy.membership import Floats
from singleout.reg.domain import DERIVED, Domain

# With more landmarks than this each object meets only its nearest, so time grows with N, not N^2.
NEAREST = 64
# Outlines are compared only where boxes are this close; farther off, the boxes' gap is enough.
CONTACT_PX = 8.0
# The share of their range by which two touching objects may differ in depth.
THICKNESS = 0.05
# A landmark this much worse than the best adds nothing.
NEGLIGIBLE = 0.02
# The centres count this little toward a direction, to settle it where the boxes overlap.
CENTER_PULL = 0.02
# The shares of a distance that come from the gap and from the centres.
GAP_SHARE, CENTER_SHARE = 0.7, 0.3


class Pairs:
    """Every object (rows) against the likely landmarks (columns): its nearest, or `every` one.

    `fitting` is each landmark's degree, and `fit` the same but 0 for an object and itself.
    """

    def __init__(
        self, domain: Domain, landmarks: Degrees, *, inverse: bool = False, every: bool = False
    ) -> None:
        self._domain = domain
        likely = np.flatnonzero(landmarks >= NEGLIGIBLE * landmarks.max())
        self.objects = np.arange(domain.count)[:, None]
        self.landmarks: NDArray[np.intp] = likely[None, :]
        if len(likely) > NEAREST and not every and domain.layout is not None:
            from scipy.spatial import KDTree

            likely = np.flatnonzero(landmarks >= landmarks.max() / 2)
            centers, k = domain.layout.centers, min(NEAREST, len(likely))
            self.landmarks = likely[KDTree(centers[likely]).query(centers, range(1, k + 1))[1]]
        self.fitting = landmarks[self.landmarks]
        self.fit = self.fitting * (self.objects != self.landmarks)
        self.figure = self.landmarks if inverse else self.objects
        self.ground = self.objects if inverse else self.landmarks

    def judge(self, term: Term) -> tuple[Degrees, Degrees]:
        """`Term.judge`, for every pair."""
        every = np.zeros(self.fit.shape)
        flat = {name: (every + self.column(name)).ravel() for name in term.columns}
        degrees, plausible = (every.ravel() + each for each in term.judge(flat.__getitem__))
        return degrees.reshape(every.shape), plausible.reshape(every.shape)

    def column(self, name: str) -> Floats:
        if name.endswith("_lead"):
            values = self._domain.columns[name.removesuffix("_lead")]
            return values[self.figure] - values[self.ground]
        if name in DERIVED:
            return np.asarray(getattr(self, name))
        return self._domain.columns[name][self.figure]

    @cached_property
    def offset(self) -> Floats:
        """From the landmark's centre to the object's, as (dx, dy) on the last axis."""
        assert self._domain.layout is not None
        centers = self._domain.layout.centers
        return centers[self.figure] - centers[self.ground]

    @cached_property
    def _boxes(self) -> tuple[Floats, Floats, Floats]:
        """The sides of both boxes, and how far they overlap on each axis (negative for a gap)."""
        assert self._domain.layout is not None
        a, b = self._domain.layout.xyxy[self.figure], self._domain.layout.xyxy[self.ground]
        overlap = np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])
        return a[..., 2:] - a[..., :2], b[..., 2:] - b[..., :2], overlap

    @cached_property
    def direction(self) -> Floats:
        """Degrees clockwise from straight up. Anywhere under a wide landmark is straight below."""
        own, other, _ = self._boxes
        beyond = np.maximum(np.abs(self.offset) - np.abs(own - other) / 2, 0)
        vector = np.sign(self.offset) * beyond + CENTER_PULL * self.offset
        return np.asarray(np.degrees(np.arctan2(vector[..., 0], -vector[..., 1])))

    @cached_property
    def _gap_px(self) -> Floats:
        apart = np.minimum(self._boxes[2], 0)
        return np.hypot(apart[..., 0], apart[..., 1])

    @cached_property
    def gap(self) -> Floats:
        """Between the boxes, as a share of the picture's diagonal."""
        assert self._domain.layout is not None
        across = self._gap_px / self._domain.layout.diagonal
        if "depth" not in self._domain.columns:
            return across
        # Depth is logarithmic, so a lead is a share of the range, as a gap is of the view.
        return np.hypot(across, np.maximum(np.abs(self.column("depth_lead")) - THICKNESS, 0))

    @cached_property
    def distance(self) -> Floats:
        """Mostly the gap; the centres tell overlapping boxes apart."""
        assert self._domain.layout is not None
        centers = np.hypot(self.offset[..., 0], self.offset[..., 1]) / self._domain.layout.diagonal
        return GAP_SHARE * self.gap + CENTER_SHARE * centers

    @cached_property
    def separation_px(self) -> Floats:
        assert self._domain.layout is not None
        gaps, separation = self._gap_px.copy(), self._domain.layout.separation
        if separation is not None:
            close = (gaps < CONTACT_PX) & (self.fit > 0)
            a, b = (np.broadcast_to(side, gaps.shape)[close] for side in (self.figure, self.ground))
            gaps[close] = list(map(separation, a.tolist(), b.tolist()))
        return gaps

    @cached_property
    def inside(self) -> Floats:
        """The share of the object's box that lies in the landmark's."""
        return self._share_of(self._boxes[0])

    @cached_property
    def containing(self) -> Floats:
        return self._share_of(self._boxes[1])

    @cached_property
    def same_row(self) -> Floats:
        """The share of the shorter box's height that the two have in common."""
        return self._abreast[..., 1]

    @cached_property
    def same_column(self) -> Floats:
        return self._abreast[..., 0]

    @property
    def _abreast(self) -> Floats:
        own, other, overlap = self._boxes
        return np.asarray(overlap / np.maximum(np.minimum(own, other), 1e-9))

    def _share_of(self, sides: Floats) -> Floats:
        shares = np.maximum(self._boxes[2], 0) / np.maximum(sides, 1e-9)
        return shares[..., 0] * shares[..., 1]
