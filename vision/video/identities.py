"""Which of this frame's objects is which of the earlier ones."""

from dataclasses import replace
from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats
from singleout.vision.rows import Row, join, split
from singleout.vision.video.change import Thumbnail
from singleout.vision.video.motion import Motion, miss
from singleout.vision.video.smoothing import Smoother

# Costs are roughly negative log-likelihoods. A pair that costs this much is two different objects.
STRANGERS = 24.0
# Differences that cost 1: in shade-free colour, in log brightness, in log side and in shape fit.
HUE_STEP, SHADE_STEP, SIZE_STEP, SHAPE_STEP = 0.035, 0.16, 0.08, 0.3
# Hiding changes an object's size and shape, so neither can cost more than this.
DISGUISE = 5.0
MOTION_TAIL = 1.5  # a miss costs this times its log, since objects do bounce and stop
REACH_SIDES, REACH_SIGMAS = 2.0, 3.0  # how far from where it was expected an object may be
WHOLE_SHARE = 0.8  # an object with less of its usual area is partly hidden
LEARNING = 0.1
# A partly hidden object says little of its area.
PARTLY_SEEN = 0.3
# Added to each channel, so that the hue of a very dark object is not all noise.
DARK_OFFSET = 20


class _Track:
    def __init__(
        self, number: int | None, first: Row, thumb: Thumbnail | None, jitter: float
    ) -> None:
        self.number = number
        self.motion = Motion(first.xyxy)
        self.smoother = Smoother(first, thumb, jitter)
        self.area_px = float(first.area_px)
        self.unseen = 0

    def update(self, seen: Row, thumb: Thumbnail | None, *, crowded: bool) -> None:
        self.motion.correct(seen.xyxy, crowded=crowded)
        whole = WHOLE_SHARE < seen.area_px / self.area_px < (1 / WHOLE_SHARE if crowded else np.inf)
        self.smoother.update(seen, thumb, whole=whole, returning=self.unseen > 1)
        if not crowded:
            self.area_px += LEARNING * (3 if whole else PARTLY_SEEN) * (seen.area_px - self.area_px)
        self.unseen = 0


class Tracker:
    """Numbers objects, and remembers one that is out of sight for `memory` frames."""

    def __init__(self, memory: int) -> None:
        self._memory = memory
        self._tracks: list[_Track] = []
        self._numbers = count()
        self._size = 0, 0

    def update(
        self, measured: Measurements, thumb: Thumbnail | None, *, jitter: float
    ) -> Measurements:
        """The same objects in the same order, steadied, with `track_ids`. Given ids are kept.

        `jitter` is how much a still object's box is expected to vary, as a share of its side.
        """
        if measured.size != self._size:
            self._tracks, self._size = [], measured.size
        self._tracks = [track for track in self._tracks if track.unseen <= self._memory]
        for track in self._tracks:
            track.motion.predict()
            track.unseen += 1
        rows, tracks = split(measured), self._tracks
        if measured.track_ids is None:
            pairs = _pair(tracks, rows)
        else:
            known = {track.number: track for track in tracks}
            pairs = {i: known.pop(n) for i, n in enumerate(measured.track_ids) if n in known}
        crowded = _crowded(tracks)
        for index, row in enumerate(rows):
            if index in pairs:
                pairs[index].update(row, thumb, crowded=pairs[index] in crowded)
            else:
                number = next(self._numbers) if measured.track_ids is None else row.track_ids
                pairs[index] = _Track(number, row, thumb, jitter)
                if number is not None:  # else the user's tracker has yet to confirm it
                    tracks.append(pairs[index])
        present = [pairs[index] for index in range(len(rows))]
        steadied = join([track.smoother.row for track in present], measured)
        return replace(steadied, track_ids=[track.number for track in present])


def _pair(tracks: list[_Track], rows: list[Row]) -> dict[int, _Track]:
    """The likeliest track for each row that has one."""
    if not (tracks and rows):
        return {}
    costs = np.minimum(_motion_costs(tracks, rows) + _look_costs(tracks, rows), STRANGERS)
    pairs = zip(*linear_sum_assignment(costs), strict=True)
    return {int(row): tracks[track] for track, row in pairs if costs[track, row] < STRANGERS}


def _boxes(tracks: list[_Track]) -> tuple[Floats, Floats]:
    centers = np.array([track.motion.center_xy for track in tracks]).reshape(-1, 2)
    return centers, np.array([track.motion.sides_xy for track in tracks]).reshape(-1, 2)


def _motion_costs(tracks: list[_Track], rows: list[Row]) -> Floats:
    centers, sides = _boxes(tracks)
    misses = miss(centers[:, None], sides[:, None], np.array([row.xyxy for row in rows]))
    squared = (misses**2).sum(axis=2)
    motions = [
        (t.motion.variance, t.motion.side_px, *t.motion.velocity_xy, t.unseen) for t in tracks
    ]
    variance, side, across, down, unseen = np.array(motions).T[:, :, None]
    # An object may have turned back while it was hidden.
    reach = REACH_SIDES * side + REACH_SIGMAS * variance**0.5 + 2 * unseen * np.hypot(across, down)
    costs = MOTION_TAIL * np.log1p(squared / variance / 2) + np.log1p(100 * variance / side**2)
    return np.where(squared < reach**2, costs, STRANGERS)


def _look_costs(tracks: list[_Track], rows: list[Row]) -> Floats:
    known = [track.smoother.row for track in tracks]
    log_sides = np.log([max(t.area_px, 1) for t in tracks])[:, None] / 2
    costs = np.minimum(((log_sides - np.log([r.side_px for r in rows])) / SIZE_STEP) ** 2, DISGUISE)
    if names := list(rows[0].fits):
        fits = (
            [[row.fits.get(name, 0) for name in names] for row in each] for each in (known, rows)
        )
        costs += np.minimum((cdist(*fits, "chebyshev") / SHAPE_STEP) ** 2, DISGUISE)
    costs += np.nan_to_num(cdist(_tones(known), _tones(rows), "sqeuclidean"))
    labels = (np.array([row.labels or "" for row in each]) for each in (known, rows))
    return np.asarray(costs + STRANGERS * (next(labels)[:, None] != next(labels)))


def _tones(rows: list[Row]) -> Floats:
    """Colours in steps, of which a shadow takes few and another paint many."""
    rgb = np.array([np.full(3, np.nan) if row.rgb is None else row.rgb for row in rows])
    rgb = rgb + DARK_OFFSET
    total = rgb.sum(axis=1, keepdims=True)
    return np.hstack([rgb / total / HUE_STEP, np.log(total) / SHADE_STEP])


def _crowded(tracks: list[_Track]) -> set[_Track]:
    """The tracks whose boxes are expected to overlap another's."""
    centers, sides = _boxes(tracks)
    near = (np.abs(centers[:, None] - centers) < (sides[:, None] + sides) / 2).all(axis=2)
    return {tracks[index] for index in np.flatnonzero(np.sum(near, axis=1) > 1)}
