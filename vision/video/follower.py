"""The objects of each frame, without searching each frame afresh.

A full search, or look, is costly and never gives quite the same answer twice. So an object whose
pixels have not changed keeps its measurements, and one that moves is followed between looks. Every
object is checked against the pixels of every frame in which it is reported.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from singleout.vision.boxes import overlap_sides
from singleout.vision.measure import reading_order
from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats, Image, Mask
from singleout.vision.video.change import FEWEST_CELLS, Glance, Patch
from singleout.vision.video.rows import Row, join, split
from singleout.vision.video.template import Template

LOOK_EVERY = 5  # frames, while anything moves
# How far from where it is expected an object is sought, in sides: at first, and once its speed is
# known. Any farther, and it would leap onto a lookalike that passes in front.
FIRST_REACH, REACH = 0.5, 0.12
# With less of its body or of its edge in sight an object is lost, which calls for a look at once.
LOST_BODY, LOST_EDGE = 0.6, 0.25
# An object that is this plainly there outlasts this many looks that miss it or merge it.
PLAIN_BODY, PATIENCE = 0.85, 8
# An object that lies this much within another is hidden, unless this much of its own edge shows.
HIDDEN_SHARE, OWN_EDGE = 0.72, 0.75
SAME_SHARE = 0.6  # of the smaller of two outlines, lying within the other
TRAY_SHARE = 0.4  # a find with less of a still object's area may be lying on it
# A find with less of its outline in changed pixels was passed over before, so it has to be found in
# this many looks running.
NEW_SHARE, PROBATION = 0.25, 5
SHADOW_SHARE = 0.3  # how far, in sides, the changes that an object causes reach beyond its box
# A smaller change of light is not worth undoing.
SLIGHT_GAIN = 0.01


@dataclass(eq=False)
class _Sighting:
    """An object as a look `found` it, and as it is now, in `row`."""

    found: Row
    row: Row
    patch: Patch
    template: Template
    shift_xy: Floats = field(default_factory=lambda: np.zeros(2))
    velocity_xy: Floats | None = None
    still: bool = True
    body: float = 1.0
    edge: float = 1.0
    missed: int = 0

    def follow(self, image: Image, glance: Glance) -> bool:
        """Move to this frame; False if the object is not in it."""
        if self.patch.is_unchanged(glance):
            self.still = not self.template.has_faded(image)
        elif self.still:
            in_place = self.template.is_in_place(image, glance.gain)
            self.still = in_place and self.patch.is_unchanged(glance, but_for_shade=True)
        if self.still:
            self.row, self.body, self.edge, self.missed = self.found, 1.0, 1.0, 0
            self.shift_xy = self.velocity_xy = np.zeros(2)
            return True
        known = self.velocity_xy
        expected_xy = self.shift_xy + (0 if known is None else known)
        reach = FIRST_REACH if known is None else REACH
        match = self.template.seek(image, expected_xy, reach, glance.gain)
        row = shifted(self.found, match.shift_xy, image.shape[1::-1])
        if row is None or match.body < LOST_BODY or match.edge < LOST_EDGE:
            return False
        step_xy = match.shift_xy - self.shift_xy
        self.velocity_xy = step_xy if known is None else (known + step_xy) / 2
        self.row, self.shift_xy, self.body, self.edge = row, match.shift_xy, match.body, match.edge
        return True


class Follower:
    """`find` makes a look, of the frame as it would be in the light that the era began with.

    It is also told, for each object that is known already, whether it is still.
    """

    def __init__(self, find: Callable[[Image, list[bool]], Measurements]) -> None:
        self._find = find
        self._sightings: list[_Sighting] = []
        self._doubted: list[tuple[Row, int]] = []
        self._found: Measurements | None = None
        self._looked: Glance | None = None
        self._since_look = 0
        self._unexplained = 0

    def see(self, image: Image, glance: Glance) -> Measurements:
        """The frame's objects, in reading order."""
        if self._looked is None or self._looked.era != glance.era:
            self._sightings, self._doubted = [], []
            self._look(image, glance, None, [])
        else:
            self._advance(image, glance, glance.changes(self._looked))
        assert self._found is not None
        rows = [sighting.row for sighting in self._sightings]
        return join([rows[i] for i in reading_order([row.xyxy for row in rows])], self._found)

    def _advance(self, image: Image, glance: Glance, changed: Mask) -> None:
        before = self._sightings
        self._sightings = _unhidden([each for each in before if each.follow(image, glance)])
        self._since_look += 1
        elsewhere = changed.copy()
        for sighting in self._sightings:
            if not sighting.still:
                margin = 2 + int(SHADOW_SHARE * sighting.found.side_px / glance.step)
                for row in (sighting.found, sighting.row):
                    elsewhere[glance.window(row.xyxy, margin)] = False
        # A hand or a shadow that keeps moving is no news; a leap in what is unexplained is.
        unexplained = int(np.count_nonzero(elsewhere))
        surprise = unexplained > 2 * self._unexplained + 4 * FEWEST_CELLS
        self._unexplained = max(unexplained, self._unexplained * 4 // 5)
        still = [sighting.still for sighting in before]
        restless = unexplained >= FEWEST_CELLS or self._doubted or not all(still)
        due = restless and self._since_look >= LOOK_EVERY
        lost = set(before).difference(self._sightings)
        for sighting in lost:
            changed[glance.window(sighting.row.xyxy)] = True  # so that it is welcome back
        if due or surprise or lost:
            self._look(image, glance, changed, still)

    def _look(self, image: Image, glance: Glance, changed: Mask | None, still: list[bool]) -> None:
        found = self._find(relit(image, glance.gain), still)
        if self._found is not None and list(found.fits) != list(self._found.fits):
            self._sightings, changed = [], None  # another segmenter's measurements do not mix
        self._found, self._looked, self._since_look = found, glance, 0
        rows, old = split(found), self._sightings
        shared = _shared_px(rows, [sighting.row for sighting in old])
        areas, old_areas = _areas(rows), _areas([sighting.row for sighting in old])
        same = shared > SAME_SHARE * np.minimum.outer(areas, old_areas)
        kept = _kept(old, areas, shared, same)
        self._sightings = [sighting for sighting, keep in zip(old, kept, strict=True) if keep]
        for sighting in self._sightings:
            sighting.missed += 1
        at_rest = np.array([sighting.still for sighting in old], bool)
        doubted, self._doubted = self._doubted, []
        for row, area, overlaps, twins in zip(rows, areas, shared, same, strict=True):
            trays = at_rest & (TRAY_SHARE * old_areas > area)
            if overlaps[kept & ~trays].sum() > SAME_SHARE * area:
                continue
            template = Template.of(image, row.xyxy[:2], _mask(row), glance.gain)
            sighting = _Sighting(row, row, glance.patch(row.xyxy), template)
            if (replaced := twins & ~kept).any():
                sighting.velocity_xy = old[(overlaps * replaced).argmax()].velocity_xy
            elif (
                changed is not None
                and not _has_changed(template, changed, glance.step)
                and ((twins & trays).any() or not self._has_served_probation(row, doubted))
            ):
                continue
            self._sightings.append(sighting)

    def _has_served_probation(self, row: Row, doubted: list[tuple[Row, int]]) -> bool:
        same = _shared_px([row], [each for each, _ in doubted])[0] > SAME_SHARE * row.area_px
        looks = 1 + (doubted[same.argmax()][1] if same.any() else 0)
        if looks < PROBATION:
            self._doubted.append((row, looks))
        return looks >= PROBATION


def _kept(old: list[_Sighting], areas: Floats, shared: Floats, same: Mask) -> Mask:
    """Which sightings are better than a look's finds: the still, the missed and the merged."""
    plain = np.array([each.body >= PLAIN_BODY and each.missed < PATIENCE for each in old], bool)
    kept = np.array([each.still for each in old], bool) | plain & ~same.any(axis=0)
    for holds, area, overlaps in zip(same & plain, areas, shared, strict=True):
        if overlaps[holds].sum() > PLAIN_BODY * area > overlaps.max(initial=0):
            kept |= holds
    return np.asarray(kept)


def _unhidden(sightings: list[_Sighting]) -> list[_Sighting]:
    """Without those that match only because they lie on another object of their colour."""
    moving = [sighting for sighting in sightings if not sighting.still]
    shared = _shared_px([each.row for each in moving], [each.row for each in sightings])
    hidden: set[_Sighting] = set()
    for index in np.argsort([sighting.body + sighting.edge for sighting in moving]).tolist():
        sighting, overlaps = moving[index], shared[index]
        for other in np.flatnonzero(overlaps > HIDDEN_SHARE * overlaps.max()).tolist():
            cover = sightings[other]
            alike = overlaps[other] > HIDDEN_SHARE * cover.row.area_px
            if (
                cover is not sighting
                and cover not in hidden
                and (alike or sighting.edge < OWN_EDGE)
            ):
                hidden.add(sighting)
    return [sighting for sighting in sightings if sighting not in hidden]


def relit(image: Image, gain: Floats) -> Image:
    if np.abs(gain - 1).max() < SLIGHT_GAIN:
        return image
    table = (np.arange(256)[:, None, None] / gain).round().clip(0, 255).astype(np.uint8)
    return np.asarray(cv2.LUT(image, table))


def _has_changed(template: Template, changed: Mask, step: int) -> bool:
    x, y = (template.points_xy // step).astype(int).clip(0, np.subtract(changed.shape[::-1], 1)).T
    return bool(changed[y, x].mean() >= NEW_SHARE)


def _mask(row: Row) -> Mask:
    assert row.masks is not None, "every segmenter gives masks"
    return row.masks


def _areas(rows: list[Row]) -> Floats:
    return np.array([np.count_nonzero(_mask(row)) for row in rows], float)


def shifted(row: Row, shift_xy: Floats, size: tuple[int, ...]) -> Row | None:
    """The row moved by `shift_xy` and cut to the frame; None if its centre has left the frame."""
    centroid_xy, whole = row.centroid_xy + shift_xy, row.xyxy + np.tile(shift_xy.round(), 2)
    xyxy = whole.clip(0, size * 2)
    x0, y0, x1, y1 = (xyxy - whole[[0, 1, 0, 1]]).astype(int).tolist()
    if not (
        0 <= centroid_xy[0] < size[0] and 0 <= centroid_xy[1] < size[1] and x0 < x1 and y0 < y1
    ):
        return None
    return replace(row, xyxy=xyxy, centroid_xy=centroid_xy, masks=_mask(row)[y0:y1, x0:x1])


def _shared_px(these: list[Row], those: list[Row]) -> Floats:
    """How many pixels each of `these` has in common with each of `those`."""
    a, b = (np.array([r.xyxy for r in rows], int).reshape(-1, 4) for rows in (these, those))
    starts, sides = np.maximum(a[:, None, :2], b[:, :2]), overlap_sides(a[:, None], b)
    shared = np.zeros((len(a), len(b)))
    for i, j in np.argwhere((sides > 0).all(axis=2)).tolist():
        width, height = sides[i, j]
        (ax, ay), (bx, by) = starts[i, j] - a[i, :2], starts[i, j] - b[j, :2]
        one = _mask(these[i])[ay : ay + height, ax : ax + width]
        shared[i, j] = np.count_nonzero(one & _mask(those[j])[by : by + height, bx : bx + width])
    return shared
