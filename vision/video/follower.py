"""The objects of each frame, without searching each frame afresh.

A full search, or look, is costly and never gives quite the same answer twice. So an object whose
pixels have not changed keeps its measurements, and one that moves is followed between looks. Every
object is checked against the pixels of every frame in which it is reported.
"""

import copy
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import cv2
import numpy as np

from singleout.vision.boxes import areas as box_areas
from singleout.vision.boxes import iou_table, overlap_sides
from singleout.vision.masks import resized
from singleout.vision.measure import reading_order
from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats, Image, Ints, Mask
from singleout.vision.rows import Row, join, split
from singleout.vision.video.change import FEWEST_CELLS, Glance, Patch
from singleout.vision.video.flow import Flow, Odometer
from singleout.vision.video.template import Match, Template

# How far from where it is expected an object is sought, in sides, until its speed is known.
FIRST_REACH = 0.5
PLAIN_BODY = 0.85  # with this much of its body in sight, an object is plainly there
# A covered object at rest has moved only if this much more of it is seen elsewhere.
MOVED = 0.1
# An object that lies this much within another is hidden, unless this much of its own edge shows.
HIDDEN_SHARE, OWN_EDGE = 0.72, 0.75
SAME_BOX = 0.5  # boxes that overlap this much (intersection over union) are one, whatever the label
SAME_SHARE = 0.6  # of the smaller of two outlines, lying within the other
TRAY_SHARE = 0.4  # a find with less of a still object's area may be lying on it
# A find with less of its outline in changed pixels was passed over before, and is on probation.
NEW_SHARE = 0.25
SHADOW_SHARE = 0.3  # how far, in sides, the changes that an object causes reach beyond its box
IN_FRAME = 0.4  # with less of its box in the frame, an object has left
# A smaller change of light is not worth undoing.
SLIGHT_GAIN = 0.01


@dataclass(frozen=True)
class Pace:
    """How far a follower leans on its finder. The defaults suit one that can look at any frame."""

    look_every: int = 5  # frames, while anything moves
    rest: int = 1  # the fewest frames between looks, whatever happens
    news: float = 0.0  # a change in less of the picture calls for no look
    # How far from where it is expected an object is sought, in sides. Too far, and it leaps onto a
    # lookalike that passes in front.
    reach: float = 0.12
    # With less of its body or of its edge in sight an object is lost, which calls for a look.
    lost_body: float = 0.6
    lost_edge: float = 0.25
    covered_body: float = 0.0  # with less in sight, an object would get a worse second opinion
    patience: int = 8  # looks that an object outlasts when they miss it, merge it or see part of it
    probation: int = 5  # looks running that must find what was passed over before
    unseen: float = 0.0  # if the camera may move, the share of new view that calls for a look
    nests: bool = False  # whether finds lie within each other, as a handle's box does in a cup's
    keeps_labels: bool = False  # whether an object keeps the first label that it was given


QUICK = Pace()
# For a finder that takes seconds. Its rest leaves it about as long as the frames take.
SLOW = Pace(
    look_every=60,
    rest=30,
    news=0.002,
    reach=0.3,
    lost_body=0.35,
    lost_edge=0.0,
    covered_body=PLAIN_BODY,
    patience=3,
    probation=1,
    unseen=0.15,
    nests=True,
    keeps_labels=True,
)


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
    gain: Floats = field(default_factory=lambda: np.ones(3))
    whole_xyxy: Floats | None = None  # while it is carried: unrounded, and uncut by the frame

    @classmethod
    def of(cls, row: Row, image: Image, glance: Glance) -> "_Sighting":
        template = Template.of(image, row.xyxy[:2], _mask(row), glance.gain)
        return cls(row, row, glance.patch(row.xyxy), template, gain=glance.gain)

    @property
    def xyxy(self) -> Floats:
        return self.row.xyxy if self.whole_xyxy is None or self.shift_xy.any() else self.whole_xyxy

    def carried(self, xyxy: Floats, image: Image, glance: Glance, pace: Pace) -> "_Sighting | None":
        """As it is where a moving camera now sees it, if it is there."""
        step_xy = np.reshape(xyxy - self.xyxy, (2, 2)).mean(axis=0)
        row = _fitted(self.row, xyxy, step_xy, image.shape[1::-1])
        body = self.template.body_at(image, self.shift_xy + step_xy, self.gain)
        if row is None or body < pace.lost_body:
            return None
        return replace(_Sighting.of(row, image, glance), whole_xyxy=xyxy, velocity_xy=np.zeros(2))

    def follow(self, image: Image, glance: Glance, pace: Pace) -> bool:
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
        reach = FIRST_REACH if known is None else pace.reach
        match = self.template.seek(image, expected_xy, reach, glance.gain)
        if match.body < PLAIN_BODY and np.array_equal(expected_xy, self.shift_xy):
            body = self.template.body_at(image, expected_xy, glance.gain)
            if match.body <= body + MOVED:
                match = Match(expected_xy, body, match.edge)
        row = _shifted(self.found, match.shift_xy, image.shape[1::-1])
        if row is None or match.body < pace.lost_body or match.edge < pace.lost_edge:
            self.velocity_xy = np.zeros(2)
            return False
        step_xy = match.shift_xy - self.shift_xy
        self.velocity_xy = step_xy if known is None else (known + step_xy) / 2
        self.row, self.shift_xy, self.body, self.edge = row, match.shift_xy, match.body, match.edge
        return True


class Look(NamedTuple):
    """A look that is due. Without `changed` cells to go by, every object is found afresh."""

    changed: Mask | None
    still: list[bool]


class Follower:
    """`find` makes a look, of the frame as it would be in the light that the era began with.

    It is also told, for each object that is known already, whether it is still.
    """

    def __init__(self, find: Callable[[Image, list[bool]], Measurements], pace: Pace) -> None:
        self._find, self._pace = find, pace
        self._sightings: list[_Sighting] = []
        self._lost: list[_Sighting] = []
        self._doubted: list[tuple[Row, int]] = []
        self._found: Measurements | None = None
        self._looked: Glance | None = None
        self._since_look = 0
        self._unexplained = 0
        self._odometer = Odometer() if pace.unseen else None
        # Once the camera has moved, the cells that the last look had in view.
        self._in_view: Image | None = None
        self._has_lost = False

    def see(self, image: Image, glance: Glance) -> Measurements:
        if look := self.follow(image, glance):
            self.look(image, glance, look)
        return self.objects()

    def copy(self) -> "Follower":
        twin = copy.copy(self)
        twin._sightings = list(map(copy.copy, self._sightings))
        twin._lost = list(map(copy.copy, self._lost))
        twin._odometer = copy.copy(self._odometer)
        return twin

    def fits(self, image: Image) -> bool:
        """Whether there has been a look at a frame of this size."""
        return self._found is not None and self._found.size == image.shape[1::-1]

    def objects(self) -> Measurements:
        """In reading order. What came into view since the last look may hold others."""
        assert self._found is not None
        rows = [sighting.row for sighting in self._sightings]
        found = join([rows[i] for i in reading_order([row.xyxy for row in rows])], self._found)
        return replace(found, completeness=found.completeness * self._share_seen())

    def follow(self, image: Image, glance: Glance, *, is_urgent: bool = False) -> Look | None:
        """Move the objects to this frame, and say what look is due."""
        self._since_look += 1
        pace, afresh = self._pace, Look(None, [])
        is_rested = self._since_look >= pace.rest
        flow = self._odometer and self._odometer.flow_to(glance)
        if self._looked is None or not self.fits(image):
            return afresh
        if flow:
            self._carry(flow, image, glance)
        elif self._looked.era != glance.era and is_rested:
            return afresh
        else:
            before = self._sightings + self._lost
            seen = [each for each in before if each.follow(image, glance, pace)]
            self._sightings = seen if pace.nests else _unhidden(seen)
            self._lost = _without(before, self._sightings)
        if is_urgent or not is_rested:
            return afresh if is_urgent else None
        if self._in_view is None:
            return self._due(glance, glance.changes(self._looked))
        is_stale = self._has_lost or self._lost or self._since_look >= pace.look_every
        return afresh if is_stale or 1 - self._share_seen() >= pace.unseen else None

    def _carry(self, flow: Flow, image: Image, glance: Glance) -> None:
        """An object that is lost stays so, since its box would be stale."""
        boxes = flow.carried(np.reshape([each.xyxy for each in self._sightings], (-1, 4)))
        kept: list[_Sighting] = []
        for sighting, xyxy in zip(self._sightings, boxes, strict=True):
            kept += filter(None, [sighting.carried(xyxy, image, glance, self._pace)])
        self._has_lost |= len(kept) < len(self._sightings) or bool(self._lost)
        self._sightings, self._lost = kept, []
        seen = np.full(flow.after.shape, 255, np.uint8) if self._in_view is None else self._in_view
        self._in_view = np.asarray(cv2.warpAffine(seen, flow.camera, seen.shape[::-1]), np.uint8)

    def _share_seen(self) -> float:
        return 1.0 if self._in_view is None else cv2.mean(self._in_view)[0] / 255

    def _due(self, glance: Glance, changed: Mask) -> Look | None:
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
        still = [sighting.still for sighting in self._sightings + self._lost]
        is_news = unexplained >= max(FEWEST_CELLS, self._pace.news * changed.size)
        restless = is_news or self._doubted or not all(still)
        due = restless and self._since_look >= self._pace.look_every
        for sighting in self._lost:
            changed[glance.window(sighting.row.xyxy)] = True  # so that it is welcome back
        return Look(changed, still) if due or (surprise and is_news) or self._lost else None

    def look(self, image: Image, glance: Glance, look: Look) -> "Follower":
        pace, old, changed = self._pace, self._sightings, look.changed
        # Once the camera has moved, the gain says nothing of the light.
        lit = _relit(image, glance.gain) if self._in_view is None else image
        found = self._find(lit, look.still)
        rows, shared = _compared(split(found), [sighting.row for sighting in old], pace)
        self._in_view, self._has_lost = None, False
        # Another segmenter's measurements do not mix.
        if changed is None or self._found is None or list(found.fits) != list(self._found.fits):
            old, shared, changed, self._doubted = [], shared[:, :0], None, []
        self._found, self._looked, self._since_look, self._lost = found, glance, 0, []
        areas, old_areas = _areas(rows), _areas([sighting.row for sighting in old])
        same = shared > SAME_SHARE * np.minimum.outer(areas, old_areas)
        kept = _kept(old, areas, shared, same, pace)
        self._sightings = [sighting for sighting, keep in zip(old, kept, strict=True) if keep]
        for sighting in self._sightings:
            sighting.missed += 1
        at_rest = np.array([sighting.still for sighting in old], bool)
        doubted, self._doubted = self._doubted, []
        for row, area, overlaps, twins in zip(rows, areas, shared, same, strict=True):
            trays = at_rest & (TRAY_SHARE * old_areas > area)
            if overlaps[kept & ~trays].sum() > SAME_SHARE * area:
                continue
            sighting = _Sighting.of(row, image, glance)
            if (replaced := twins & ~kept).any():
                sighting.velocity_xy = old[(overlaps * replaced).argmax()].velocity_xy
            elif (
                changed is not None
                and not _has_changed(sighting.template, changed, glance.step)
                and ((twins & trays).any() or not self._has_served_probation(row, doubted))
            ):
                continue
            self._sightings.append(sighting)
        return self

    def _has_served_probation(self, row: Row, doubted: list[tuple[Row, int]]) -> bool:
        same = _shared_px([row], [each for each, _ in doubted])[0] > SAME_SHARE * row.area_px
        looks = 1 + (doubted[same.argmax()][1] if same.any() else 0)
        if looks < self._pace.probation:
            self._doubted.append((row, looks))
        return looks >= self._pace.probation


def _compared(rows: list[Row], old: list[Row], pace: Pace) -> tuple[list[Row], Floats]:
    """The finds, and the pixels that each shares with each old object that it could be."""
    twins = iou_table(_boxes(rows), _boxes(old))
    if pace.keeps_labels:
        rows = [
            replace(row, labels=old[own.argmax()].labels) if (own >= SAME_BOX).any() else row
            for row, own in zip(rows, twins, strict=True)
        ]
    labels, old_labels = (np.array([row.labels for row in each], object) for each in (rows, old))
    alike = labels[:, None] == old_labels
    return rows, _shared_px(rows, old) * (alike | (twins >= SAME_BOX))


def _kept(old: list[_Sighting], areas: Floats, shared: Floats, same: Mask, pace: Pace) -> Mask:
    """Which sightings are better than a look's finds: the still, covered, missed and merged."""
    bodies = np.array([each.body for each in old])
    trusted = np.array([each.missed < pace.patience for each in old], bool)
    plain, covered = trusted & (bodies >= PLAIN_BODY), trusted & (bodies < pace.covered_body)
    kept = np.array([each.still for each in old], bool) | covered | plain & ~same.any(axis=0)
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
    return _without(sightings, hidden)


def _without(sightings: list[_Sighting], others: Iterable[_Sighting]) -> list[_Sighting]:
    excluded = set(others)
    return [sighting for sighting in sightings if sighting not in excluded]


def _relit(image: Image, gain: Floats) -> Image:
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


def _boxes(rows: list[Row]) -> Ints:
    return np.array([row.xyxy for row in rows], int).reshape(-1, 4)


def _areas(rows: list[Row]) -> Floats:
    return np.array([np.count_nonzero(_mask(row)) for row in rows], float)


def _shifted(row: Row, shift_xy: Floats, size: tuple[int, ...]) -> Row | None:
    """The row moved by `shift_xy` and cut to the frame; None if its centre has left the frame."""
    centroid_xy, whole = row.centroid_xy + shift_xy, row.xyxy + np.tile(shift_xy.round(), 2)
    xyxy = whole.clip(0, size * 2)
    x0, y0, x1, y1 = (xyxy - whole[[0, 1, 0, 1]]).astype(int).tolist()
    if not (
        0 <= centroid_xy[0] < size[0] and 0 <= centroid_xy[1] < size[1] and x0 < x1 and y0 < y1
    ):
        return None
    return replace(row, xyxy=xyxy, centroid_xy=centroid_xy, masks=_mask(row)[y0:y1, x0:x1])


def _fitted(row: Row, whole: Floats, step_xy: Floats, size: tuple[int, ...]) -> Row | None:
    """The row in a new box, cut to the frame; None if most of that has left the frame."""
    xyxy = whole.round().clip(0, size * 2)
    if box_areas(xyxy) <= max(box_areas(whole) * IN_FRAME, 0):
        return None
    mask = resized(_mask(row), xyxy)
    centroid_xy = np.clip(row.centroid_xy + step_xy, xyxy[:2], xyxy[2:])
    area_px = float(row.area_px * box_areas(xyxy) / box_areas(row.xyxy))
    return replace(row, xyxy=xyxy, centroid_xy=centroid_xy, area_px=area_px, masks=mask)


def _shared_px(these: list[Row], those: list[Row]) -> Floats:
    """How many pixels each of `these` has in common with each of `those`."""
    a, b = _boxes(these), _boxes(those)
    starts, sides = np.maximum(a[:, None, :2], b[:, :2]), overlap_sides(a[:, None], b)
    shared = np.zeros((len(a), len(b)))
    for i, j in np.argwhere((sides > 0).all(axis=2)).tolist():
        width, height = sides[i, j]
        (ax, ay), (bx, by) = starts[i, j] - a[i, :2], starts[i, j] - b[j, :2]
        one = _mask(these[i])[ay : ay + height, ax : ax + width]
        shared[i, j] = np.count_nonzero(one & _mask(those[j])[by : by + height, bx : bx + width])
    return shared
