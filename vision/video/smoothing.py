"""One object's measurements, held steady from frame to frame."""

from dataclasses import replace

import numpy as np

from singleout.vision.masks import resized
from singleout.vision.region import Floats
from singleout.vision.rows import Row
from singleout.vision.video.change import Patch, Thumbnail
from singleout.vision.video.steady import RATE, SETTLING, Steady

PLACE_FLOOR_PX = 1.2
WORST_JITTER = 8.0  # the widest dead band for a box, in multiples of its expected jitter
# The other dead bands, as (least, first guess at the noise, most).
METRIC_BAND = (0.002, 0.001, 0.05)  # in shares of its distance
COLOR_BAND = (8.0, 2.0, 30.0)  # in levels
DEGREE_BAND = (0.15, 0.05, 0.45)
# While its size changes by less than this share, and its colour by fewer levels, an object looks as
# it did, and a different reading of its shape is most likely an error that earns only this weight.
RESIZED, RECOLORED, DOUBTING_RATE = 0.1, 25.0, 0.03
RESTED = 9  # frames of unchanged pixels: long enough for a new search, and under half a second


class Smoother:
    """`row` is the object as it is reported. `jitter` is its box's expected noise, in sides."""

    def __init__(self, first: Row, thumb: Thumbnail | None, jitter: float) -> None:
        self.row, self._jitter = first, jitter
        side = np.array(first.side_px)
        self._place = Steady(
            _place(first),
            floor=np.array(PLACE_FLOOR_PX),
            guess=jitter * side,
            ceiling=PLACE_FLOOR_PX + WORST_JITTER * jitter * side,
            prompt=True,
        )
        self._metric: Steady | None = None
        self._look = _steady_look(first)
        self._patch: Patch | None = thumb.patch(first.xyxy) if thumb else None
        self._resting, self._rested = self._patch, RESTED
        self._calm = self._alike = SETTLING
        self._likeness = first
        self._measure_in_metres(first)

    def update(self, seen: Row, thumb: Thumbnail | None, *, whole: bool, returning: bool) -> None:
        """Take in a reading. One of an object that is not `whole` says little of how it looks.

        But what has come to rest, or is `returning` to sight, is as its pixels say: it may have
        been swapped, cut or covered.
        """
        before, place = self.row, self._place.update(_place(seen))
        is_news = self._comes_to_rest(seen, thumb) or returning
        if _columns(seen) != _columns(before) or (is_news and _contradicts(seen, before)):
            before, self._look, self._likeness = seen, _steady_look(seen), seen
        self.row = seen
        if self._place.is_held and (seen.masks is None) == (before.masks is None):
            self.row = replace(seen, xyxy=before.xyxy, masks=before.masks)
        elif not np.array_equal(place[:4], seen.xyxy):
            self._fit_box(place[:4])
        self.row = replace(self.row, centroid_xy=place[4:6], area_px=place[6] ** 2)
        if self._may_look_different(thumb) and whole:
            self._alike += 1
            if not _is_alike(seen, self._likeness):
                self._likeness, self._alike = seen, 0
            self._look.update(_look(seen), RATE if self._alike < SETTLING else DOUBTING_RATE)
        look = self._look.shown
        self.row = replace(
            self.row,
            rgb=None if seen.rgb is None else look[:3],
            confidence=None if seen.confidence is None else look[3],
            fits=dict(zip(seen.fits, look[4:].tolist(), strict=True)),
        )
        self._measure_in_metres(seen)

    def _fit_box(self, xyxy: Floats) -> None:
        mask = self.row.masks
        if mask is not None:
            xyxy = xyxy.round()
            xyxy[:2] = np.minimum(xyxy[:2], xyxy[2:] - 1)
            mask = resized(mask, xyxy)
        self.row = replace(self.row, xyxy=xyxy, masks=mask)

    def _comes_to_rest(self, seen: Row, thumb: Thumbnail | None) -> bool:
        if thumb is None:
            return False
        if self._resting and self._resting.is_unchanged(thumb):
            self._rested += 1
        else:
            self._resting, self._rested = thumb.patch(seen.xyxy), 0
        return self._rested == RESTED

    def _may_look_different(self, thumb: Thumbnail | None) -> bool:
        """An object at rest in unchanged pixels is as it was, whatever the light does."""
        if thumb is None:
            return True
        if self._patch and self._place.is_held and self._patch.is_unchanged(thumb):
            self._calm += 1
        else:
            self._patch, self._calm = thumb.patch(self.row.xyxy), 0
        return self._calm < SETTLING

    def _measure_in_metres(self, seen: Row) -> None:
        if seen.position_m is None or seen.extent_m is None:
            self._metric = None
            return
        reading = np.append(seen.position_m, seen.extent_m)
        if np.isnan(reading).any():
            # A hole in the depth does not move an object that is at rest.
            self._metric = self._metric if self._place.is_held else None
        elif self._metric:
            self._metric.update(reading)
        else:
            floor, guess, ceiling = np.multiply(METRIC_BAND, reading[2])
            guess = guess * np.array([0, 0, 1, 0]) + self._jitter * reading[3]
            # Only distance is as noisy as the sensor; sideways, the picture says where things are.
            sideways = WORST_JITTER * self._jitter * reading[3]
            ceiling = np.array([sideways, sideways, ceiling, ceiling])
            self._metric = Steady(reading, floor=floor, guess=guess, ceiling=ceiling, prompt=True)
        if self._metric:
            shown = self._metric.shown
            self.row = replace(self.row, position_m=shown[:3], extent_m=shown[3])


def _is_alike(one: Row, other: Row) -> bool:
    sizes = [[*(row.xyxy[2:] - row.xyxy[:2]), row.side_px] for row in (one, other)]
    resized = np.abs(np.diff(sizes, axis=0)).max() > 2 + RESIZED * one.side_px
    return not resized and bool(np.abs(_look(one)[:3] - _look(other)[:3]).max() < RECOLORED)


def _contradicts(seen: Row, shown: Row) -> bool:
    """Whether a reading's colour or shape is farther from what is shown than noise explains."""
    gaps = np.abs(_look(seen) - _look(shown))
    return bool(gaps[:3].max() > RECOLORED or gaps[3:].max() > DEGREE_BAND[0])


def _place(row: Row) -> Floats:
    return np.concatenate([row.xyxy, row.centroid_xy, [row.area_px**0.5]])


def _look(row: Row) -> Floats:
    rgb = (0, 0, 0) if row.rgb is None else row.rgb.tolist()
    return np.array([*rgb, row.confidence or 0, *row.fits.values()], float)


def _columns(row: Row) -> tuple[object, ...]:
    return row.rgb is None, row.confidence is None, *row.fits


def _steady_look(row: Row) -> Steady:
    floor, guess, ceiling = np.array([COLOR_BAND] * 3 + [DEGREE_BAND] * (1 + len(row.fits))).T
    return Steady(_look(row), floor=floor, guess=guess, ceiling=ceiling, prompt=False)
