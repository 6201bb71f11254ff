"""One object, moved from frame to frame between looks."""

from dataclasses import dataclass, field, replace

import numpy as np

from singleout.vision.boxes import areas
from singleout.vision.masks import resized
from singleout.vision.region import Floats, Image
from singleout.vision.rows import Row
from singleout.vision.video.change import Patch, Thumbnail
from singleout.vision.video.pace import PLAIN_BODY, Pace
from singleout.vision.video.template import Match, Template

# How far from where it is expected an object is sought, in sides, until its speed is known.
FIRST_REACH = 0.5
# A covered object at rest has moved only if this much more of it is seen elsewhere.
MOVED = 0.1
IN_FRAME = 0.4  # with less of its box in the frame, an object has left


@dataclass(eq=False)
class Followed:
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
    def of(cls, row: Row, image: Image, thumb: Thumbnail) -> "Followed":
        template = Template.of(image, row.xyxy[:2], row.mask, thumb.gain)
        return cls(row, row, thumb.patch(row.xyxy), template, gain=thumb.gain)

    @property
    def xyxy(self) -> Floats:
        return self.row.xyxy if self.whole_xyxy is None or self.shift_xy.any() else self.whole_xyxy

    def carried(
        self, xyxy: Floats, image: Image, thumb: Thumbnail, pace: Pace
    ) -> "Followed | None":
        """As it is where a moving camera now sees it, if it is there."""
        step_xy = np.reshape(xyxy - self.xyxy, (2, 2)).mean(axis=0)
        row = _fitted(self.row, xyxy, step_xy, image.shape[1::-1])
        body = self.template.body_at(image, self.shift_xy + step_xy, self.gain)
        if row is None or body < pace.lost_body:
            return None
        return replace(Followed.of(row, image, thumb), whole_xyxy=xyxy, velocity_xy=np.zeros(2))

    def follow(self, image: Image, thumb: Thumbnail, pace: Pace) -> bool:
        """Move to this frame; False if the object is not in it."""
        if self.patch.is_unchanged(thumb):
            self.still = not self.template.has_faded(image)
        elif self.still:
            in_place = self.template.is_in_place(image, thumb.gain)
            self.still = in_place and self.patch.is_unchanged(thumb, but_for_shade=True)
        if self.still:
            self.row, self.body, self.edge, self.missed = self.found, 1.0, 1.0, 0
            self.shift_xy = self.velocity_xy = np.zeros(2)
            return True
        known = self.velocity_xy
        expected_xy = self.shift_xy + (0 if known is None else known)
        reach = FIRST_REACH if known is None else pace.reach
        match = self.template.seek(image, expected_xy, reach, thumb.gain)
        if match.body < PLAIN_BODY and np.array_equal(expected_xy, self.shift_xy):
            body = self.template.body_at(image, expected_xy, thumb.gain)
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


def _shifted(row: Row, shift_xy: Floats, size: tuple[int, ...]) -> Row | None:
    """The row moved by `shift_xy` and cut to the frame; None if its centre has left the frame."""
    centroid_xy, whole = row.centroid_xy + shift_xy, row.xyxy + np.tile(shift_xy.round(), 2)
    xyxy = whole.clip(0, size * 2)
    x0, y0, x1, y1 = (xyxy - whole[[0, 1, 0, 1]]).astype(int).tolist()
    is_in_frame = 0 <= centroid_xy[0] < size[0] and 0 <= centroid_xy[1] < size[1]
    if not (is_in_frame and x0 < x1 and y0 < y1):
        return None
    return replace(row, xyxy=xyxy, centroid_xy=centroid_xy, masks=row.mask[y0:y1, x0:x1])


def _fitted(row: Row, whole: Floats, step_xy: Floats, size: tuple[int, ...]) -> Row | None:
    """The row in a new box, cut to the frame; None if most of that has left the frame."""
    xyxy = whole.round().clip(0, size * 2)
    if areas(xyxy) <= max(areas(whole) * IN_FRAME, 0):
        return None
    mask = resized(row.mask, xyxy)
    centroid_xy = np.clip(row.centroid_xy + step_xy, xyxy[:2], xyxy[2:])
    area_px = float(row.area_px * areas(xyxy) / areas(row.xyxy))
    return replace(row, xyxy=xyxy, centroid_xy=centroid_xy, area_px=area_px, masks=mask)
