"""The objects of each frame, without searching each frame afresh.

A full search, or look, is costly and never gives quite the same answer twice. So an object whose
pixels have not changed keeps its measurements, and one that moves is followed between looks. Every
object is checked against the pixels of every frame in which it is reported.
"""

import copy
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from singleout.vision.boxes import iou_table, overlap_sides
from singleout.vision.measure import reading_order
from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats, Image, Ints, Mask
from singleout.vision.rows import Row, join, split
from singleout.vision.video.change import FEWEST_CELLS, Thumbnail
from singleout.vision.video.flow import Flow, FlowEstimator
from singleout.vision.video.followed import Followed
from singleout.vision.video.pace import PLAIN_BODY, Pace
from singleout.vision.video.template import Template

# An object that lies this much within another is hidden, unless this much of its own edge shows.
HIDDEN_SHARE, OWN_EDGE = 0.72, 0.75
SAME_BOX = 0.5  # boxes that overlap this much (intersection over union) are one, whatever the label
SAME_SHARE = 0.6  # of the smaller of two outlines, lying within the other
TRAY_SHARE = 0.4  # a find with less of a still object's area may be lying on it
# A find with less of its outline in changed pixels was passed over before, and is on probation.
NEW_SHARE = 0.25
SHADOW_SHARE = 0.3  # how far, in sides, the changes that an object causes reach beyond its box
# A smaller change of light is not worth undoing.
SLIGHT_GAIN = 0.01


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
        self._followed: list[Followed] = []
        self._lost: list[Followed] = []
        self._doubted: list[tuple[Row, int]] = []
        self._found: Measurements | None = None
        self._looked: Thumbnail | None = None
        self._since_look = 0
        self._unexplained = 0
        self._estimator = FlowEstimator() if pace.unseen else None
        # Once the camera has moved, the cells that the last look had in view.
        self._in_view: Image | None = None
        self._has_lost = False

    def copy(self) -> "Follower":
        twin = copy.copy(self)
        twin._followed = list(map(copy.copy, self._followed))
        twin._lost = list(map(copy.copy, self._lost))
        twin._estimator = copy.copy(self._estimator)
        return twin

    def fits(self, image: Image) -> bool:
        """Whether there has been a look at a frame of this size."""
        return self._found is not None and self._found.size == image.shape[1::-1]

    def objects(self) -> Measurements:
        """In reading order. What came into view since the last look may hold others."""
        assert self._found is not None
        rows = [each.row for each in self._followed]
        found = join([rows[i] for i in reading_order([row.xyxy for row in rows])], self._found)
        return replace(found, completeness=found.completeness * self._share_seen())

    def follow(self, image: Image, thumb: Thumbnail, *, is_urgent: bool = False) -> Look | None:
        """Move the objects to this frame, and say what look is due."""
        self._since_look += 1
        pace, afresh = self._pace, Look(None, [])
        is_rested = self._since_look >= pace.rest
        flow = self._estimator and self._estimator.flow_to(thumb)
        if self._looked is None or not self.fits(image):
            return afresh
        if flow:
            self._carry(flow, image, thumb)
        elif self._looked.era != thumb.era and is_rested:
            return afresh
        else:
            before = self._followed + self._lost
            seen = [each for each in before if each.follow(image, thumb, pace)]
            self._followed = seen if pace.nests else _unhidden(seen)
            self._lost = _without(before, self._followed)
        if is_urgent or not is_rested:
            return afresh if is_urgent else None
        if self._in_view is None:
            return self._due(thumb, thumb.changes(self._looked))
        is_stale = self._has_lost or self._lost or self._since_look >= pace.look_every
        return afresh if is_stale or 1 - self._share_seen() >= pace.unseen else None

    def _carry(self, flow: Flow, image: Image, thumb: Thumbnail) -> None:
        """An object that is lost stays so, since its box would be stale."""
        boxes = flow.carried(np.reshape([each.xyxy for each in self._followed], (-1, 4)))
        pairs = zip(self._followed, boxes, strict=True)
        kept = [new for old, xyxy in pairs if (new := old.carried(xyxy, image, thumb, self._pace))]
        self._has_lost |= len(kept) < len(self._followed) or bool(self._lost)
        self._followed, self._lost = kept, []
        seen = np.full(flow.after.shape, 255, np.uint8) if self._in_view is None else self._in_view
        self._in_view = np.asarray(cv2.warpAffine(seen, flow.camera, seen.shape[::-1]), np.uint8)

    def _share_seen(self) -> float:
        return 1.0 if self._in_view is None else cv2.mean(self._in_view)[0] / 255

    def _due(self, thumb: Thumbnail, changed: Mask) -> Look | None:
        elsewhere = changed.copy()
        for each in self._followed:
            if not each.still:
                margin = 2 + int(SHADOW_SHARE * each.found.side_px / thumb.step)
                for row in (each.found, each.row):
                    elsewhere[thumb.window(row.xyxy, margin)] = False
        # A hand or a shadow that keeps moving is no news; a leap in what is unexplained is.
        unexplained = int(np.count_nonzero(elsewhere))
        surprise = unexplained > 2 * self._unexplained + 4 * FEWEST_CELLS
        self._unexplained = max(unexplained, self._unexplained * 4 // 5)
        still = [each.still for each in self._followed + self._lost]
        is_news = unexplained >= max(FEWEST_CELLS, self._pace.news * changed.size)
        restless = is_news or self._doubted or not all(still)
        due = restless and self._since_look >= self._pace.look_every
        for each in self._lost:
            changed[thumb.window(each.row.xyxy)] = True  # so that it is welcome back
        return Look(changed, still) if due or (surprise and is_news) or self._lost else None

    def look(self, image: Image, thumb: Thumbnail, look: Look) -> "Follower":
        """Search this frame, and merge the finds with the objects that are being followed."""
        pace, old, changed = self._pace, self._followed, look.changed
        # Once the camera has moved, the gain says nothing of the light.
        lit = _relit(image, thumb.gain) if self._in_view is None else image
        found = self._find(lit, look.still)
        rows, shared = _compared(split(found), [each.row for each in old], pace)
        self._in_view, self._has_lost = None, False
        # Another segmenter's measurements do not mix.
        if changed is None or self._found is None or list(found.fits) != list(self._found.fits):
            old, shared, changed, self._doubted = [], shared[:, :0], None, []
        self._found, self._looked, self._since_look, self._lost = found, thumb, 0, []
        areas, old_areas = _areas(rows), _areas([each.row for each in old])
        same = shared > SAME_SHARE * np.minimum.outer(areas, old_areas)
        kept = _kept(old, areas, shared, same, pace)
        self._followed = [each for each, keep in zip(old, kept, strict=True) if keep]
        for each in self._followed:
            each.missed += 1
        at_rest = np.array([each.still for each in old], bool)
        doubted, self._doubted = self._doubted, []
        for row, area, overlaps, twins in zip(rows, areas, shared, same, strict=True):
            trays = at_rest & (TRAY_SHARE * old_areas > area)
            if overlaps[kept & ~trays].sum() > SAME_SHARE * area:
                continue
            new = Followed.of(row, image, thumb)
            if (replaced := twins & ~kept).any():
                new.velocity_xy = old[(overlaps * replaced).argmax()].velocity_xy
            elif (
                changed is not None
                and not _has_changed(new.template, changed, thumb.step)
                and ((twins & trays).any() or not self._has_served_probation(row, doubted))
            ):
                continue
            self._followed.append(new)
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


def _kept(old: list[Followed], areas: Floats, shared: Floats, same: Mask, pace: Pace) -> Mask:
    """Which objects are better than a look's finds: the still, covered, missed and merged."""
    bodies = np.array([each.body for each in old])
    trusted = np.array([each.missed < pace.patience for each in old], bool)
    plain, covered = trusted & (bodies >= PLAIN_BODY), trusted & (bodies < pace.covered_body)
    kept = np.array([each.still for each in old], bool) | covered | plain & ~same.any(axis=0)
    for holds, area, overlaps in zip(same & plain, areas, shared, strict=True):
        if overlaps[holds].sum() > PLAIN_BODY * area > overlaps.max(initial=0):
            kept |= holds
    return np.asarray(kept)


def _unhidden(followed: list[Followed]) -> list[Followed]:
    """Without those that match only because they lie on another object of their colour."""
    moving = [each for each in followed if not each.still]
    shared = _shared_px([each.row for each in moving], [each.row for each in followed])
    hidden: set[Followed] = set()
    for index in np.argsort([each.body + each.edge for each in moving]).tolist():
        one, overlaps = moving[index], shared[index]
        for other in np.flatnonzero(overlaps > HIDDEN_SHARE * overlaps.max()).tolist():
            cover = followed[other]
            alike = overlaps[other] > HIDDEN_SHARE * cover.row.area_px
            is_shown = cover is not one and cover not in hidden
            if is_shown and (alike or one.edge < OWN_EDGE):
                hidden.add(one)
    return _without(followed, hidden)


def _without(followed: list[Followed], others: Iterable[Followed]) -> list[Followed]:
    excluded = set(others)
    return [each for each in followed if each not in excluded]


def _relit(image: Image, gain: Floats) -> Image:
    if np.abs(gain - 1).max() < SLIGHT_GAIN:
        return image
    table = (np.arange(256)[:, None, None] / gain).round().clip(0, 255).astype(np.uint8)
    return np.asarray(cv2.LUT(image, table))


def _has_changed(template: Template, changed: Mask, step: int) -> bool:
    x, y = (template.points_xy // step).astype(int).clip(0, np.subtract(changed.shape[::-1], 1)).T
    return bool(changed[y, x].mean() >= NEW_SHARE)


def _boxes(rows: list[Row]) -> Ints:
    return np.array([row.xyxy for row in rows], int).reshape(-1, 4)


def _areas(rows: list[Row]) -> Floats:
    return np.array([np.count_nonzero(row.mask) for row in rows], float)


def _shared_px(these: list[Row], those: list[Row]) -> Floats:
    """How many pixels each of `these` has in common with each of `those`."""
    a, b = _boxes(these), _boxes(those)
    starts, sides = np.maximum(a[:, None, :2], b[:, :2]), overlap_sides(a[:, None], b)
    shared = np.zeros((len(a), len(b)))
    for i, j in np.argwhere((sides > 0).all(axis=2)).tolist():
        width, height = sides[i, j]
        (ax, ay), (bx, by) = starts[i, j] - a[i, :2], starts[i, j] - b[j, :2]
        one = these[i].mask[ay : ay + height, ax : ax + width]
        shared[i, j] = np.count_nonzero(one & those[j].mask[by : by + height, bx : bx + width])
    return shared
