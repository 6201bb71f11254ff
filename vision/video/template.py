"""Find an object again in the next frame by the colours along its outline."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.masks import longest_contour
from singleout.vision.region import Floats, Image, Mask
from singleout.vision.video.change import unshaded

RIM_POINTS, BODY_POINTS = 32, 32
RIM_PX = 2.0  # how far to each side of the outline a colour is clear of the edge's blur
# A colour is the object's own within half its contrast with the surroundings, between these levels.
TOLERANCES = (12.0, 50.0)
FADED = 0.3  # of its contrast, which is less than a shadow leaves
STRAY_SHARE = 0.1  # of the outline, where noise or the edge of a shadow falls between its sides
# Of equally good places, as inside a lookalike, the one nearest the expected one wins.
PULL = 0.1
_GRID = np.stack(np.meshgrid(*[np.arange(-3, 4)] * 2), axis=-1).reshape(-1, 2)
_GRID = _GRID[np.hypot(*_GRID.T).argsort(kind="stable")]
# The golden ratio, less 1.
GOLDEN = 0.618034
# Shifts that lose fewer rim points than this are as good as the best.
PLATEAU_POINTS = 1.5


@dataclass(frozen=True)
class Match:
    """The shares of the object's `body` and of its `edge` that are seen at `shift_xy`."""

    shift_xy: Floats
    body: float
    edge: float


@dataclass(frozen=True)
class Template:
    """Points just outside the outline, just inside it and over the body, with the object's colours.

    An outside point has the colour of the inside one next to it, which it should not show.
    `contrasts` are the differences between the two.
    """

    points_xy: NDArray[np.float32]
    colors: Floats
    contrasts: Floats
    tolerance: float
    side_px: float

    @classmethod
    def of(cls, image: Image, corner_xy: Floats, mask: Mask, gain: Floats) -> "Template":
        solid = mask if mask.any() else ~mask
        outline = longest_contour(solid)[:, 0]
        at = np.arange(RIM_POINTS) * len(outline) // RIM_POINTS
        chord = outline[(at + 2) % len(outline)] - outline[at - 2 % len(outline)]
        outward = chord[:, ::-1] * (-1, 1) / np.maximum(np.hypot(*chord.T), 1)[:, None]
        rim = outline[at] + 0.5 * outward
        inside = np.flatnonzero(solid)
        # Steps of the golden ratio never fall in line with the rows.
        picks = inside[(np.arange(1, BODY_POINTS + 1) * GOLDEN % 1 * len(inside)).astype(int)]
        body = np.column_stack(np.divmod(picks, solid.shape[1])[::-1])
        points = np.vstack([rim + RIM_PX * outward, rim - RIM_PX * outward, body]) + corner_xy
        points = points.round().astype(np.float32)
        colors = _sample(image, points[None])[0] / gain
        outer, inner = colors[:RIM_POINTS], colors[RIM_POINTS : 2 * RIM_POINTS]
        contrasts = outer - inner
        contrast = np.sort(np.abs(contrasts).max(axis=1))[RIM_POINTS // 2]
        tolerance = np.clip(contrast / 2, *TOLERANCES)
        outer[:] = inner
        return cls(points, colors, contrasts, float(tolerance), len(inside) ** 0.5)

    def has_faded(self, image: Image) -> bool:
        """Whether the outline has left its place, however faint it was."""
        outer, inner = self._rim(image)
        return bool(np.vdot(outer - inner, self.contrasts) < FADED * np.sum(self.contrasts**2))

    def is_in_place(self, image: Image, gain: Floats) -> bool:
        """Whether nearly all of the outline is as it was, but for shadows across it."""
        inner = self.colors[:RIM_POINTS]
        then = np.hstack([inner + self.contrasts, inner])
        strays = unshaded(np.hstack([*self._rim(image) / gain]), then) > self.tolerance
        return bool(strays.mean() <= STRAY_SHARE)

    def body_at(self, image: Image, shift_xy: Floats, gain: Floats) -> float:
        """The share of the object that is seen at exactly this shift."""
        seen = _sample(image, (self.points_xy[None, RIM_POINTS:] + shift_xy).astype(np.float32))
        strays = np.abs(seen[0] - self.colors[RIM_POINTS:] * gain).max(axis=1)
        return float(np.mean(strays <= self.tolerance))

    def _rim(self, image: Image) -> Floats:
        return _sample(image, self.points_xy[: 2 * RIM_POINTS].reshape(2, -1, 2)).astype(float)

    def seek(self, image: Image, expected_xy: Floats, reach: float, gain: Floats) -> Match:
        """The best shift within `reach` sides of `expected_xy`, on ever finer grids."""
        lit = (self.colors * gain).clip(0, 255).astype(np.uint8)
        colors = np.repeat(lit[None], len(_GRID), axis=0)
        best, step = expected_xy.round(), max(1, round(reach * self.side_px / 3))
        while True:
            shifts = best + step * _GRID
            offsets = shifts.astype(np.float32).view(np.complex64)
            places = offsets + self.points_xy.view(np.complex64).T
            seen = _sample(image, places.view(np.float32).reshape(len(shifts), -1, 2))
            own = cv2.inRange(cv2.absdiff(seen, colors), (0, 0, 0), (self.tolerance,) * 3) > 0
            edge = own[:, RIM_POINTS : 2 * RIM_POINTS] > own[:, :RIM_POINTS]
            bodies, edges = own[:, RIM_POINTS:].mean(axis=1), edge.mean(axis=1)
            scores = bodies + edges / 2 - PULL * np.hypot(*(shifts - expected_xy).T) / self.side_px
            index = scores.argmax()
            if step == 1:
                # The rim's slack makes a plateau, whose middle is the place.
                plateau = shifts[scores >= scores[index] - PLATEAU_POINTS / RIM_POINTS]
                return Match(plateau.mean(axis=0), float(bodies[index]), float(edges[index]))
            best, step = shifts[index], max(1, round(step / 4))


def _sample(image: Image, points_xy: NDArray[np.float32]) -> NDArray[Any]:
    return cv2.remap(image, points_xy, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
