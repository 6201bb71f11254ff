"""The models' objects, carried from frame to frame between the few looks that there is time for.

Each object is followed by its own pixels. One that is partly covered keeps its box, and what the
models made of it while it was whole.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from singleout.vision.boxes import areas, iou_table, shared_area
from singleout.vision.measure import reading_order
from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats, Image
from singleout.vision.video.change import Glance, Patch
from singleout.vision.video.follower import relit, shifted
from singleout.vision.video.rows import Row, join, split
from singleout.vision.video.template import RIM_POINTS, Template

# The fewest frames between looks, which leaves most of the time for video at 10 frames a second.
REST = 90
# An object with less confidence can be neither a match nor a rival, so it is not worth carrying.
NEGLIGIBLE = 0.2
# A look is due when this share of the picture has changed since the last: a small object's worth.
NEWS = 0.002
# How far from where it is expected an object is sought, in sides.
REACH = 0.3
# With less of its body in sight an object is hidden; with more than the second, it is whole.
HIDDEN_BODY, WHOLE_BODY = 0.35, 0.85
# An object has moved only if this much more of it is seen elsewhere than where it was.
MOVED = 0.1
# Boxes that overlap this much (intersection over union) are one object.
SAME_OBJECT = 0.5
# A find with this much of its box in a covered object's, and of its kind, is what shows of that.
REMNANT = 0.8
# A covered object that the models miss outlasts this many looks.
PATIENCE = 3


@dataclass(eq=False)
class _Carried:
    """An object as a look `found` it, and as it is now, in `row`. `body` is the share in sight."""

    found: Row
    row: Row
    patch: Patch
    template: Template
    shift_xy: Floats = field(default_factory=lambda: np.zeros(2))
    velocity_xy: Floats = field(default_factory=lambda: np.zeros(2))
    body: float = 1.0
    still: bool = True
    missed: int = 0

    @classmethod
    def of(cls, row: Row, image: Image, glance: Glance) -> "_Carried":
        assert row.masks is not None
        template = Template.of(image, row.xyxy[:2], row.masks, glance.gain)
        return cls(row, row, glance.patch(row.xyxy), template)

    def follow(self, image: Image, glance: Glance) -> None:
        self.still = self.patch.is_unchanged(glance)
        if self.still:
            self.row, self.body, self.missed = self.found, 1.0, 0
            self.shift_xy = self.velocity_xy = np.zeros(2)
            return
        match = self.template.seek(image, self.shift_xy + self.velocity_xy, REACH, glance.gain)
        row = shifted(self.found, match.shift_xy, image.shape[1::-1])
        self.body = self._body_in_place(image, glance)
        least = self.body + MOVED * (not self.velocity_xy.any())
        if row is None or match.body <= max(least, HIDDEN_BODY):
            self.velocity_xy = np.zeros(2)
            return
        self.velocity_xy = (self.velocity_xy + match.shift_xy - self.shift_xy) / 2
        self.row, self.shift_xy, self.body = row, match.shift_xy, match.body

    def _body_in_place(self, image: Image, glance: Glance) -> float:
        template = self.template
        places = np.rint(template.points_xy + self.shift_xy).astype(int)[RIM_POINTS:]
        x, y = places.clip(0, np.subtract(image.shape[1::-1], 1)).T
        strays = np.abs(image[y, x] - template.colors[RIM_POINTS:] * glance.gain).max(axis=1)
        return float(np.mean(strays <= template.tolerance))


class Carrier:
    """`find` makes a look, of the frame as it would be in the light that the era began with."""

    def __init__(self, find: Callable[[Image], Measurements]) -> None:
        self._find = find
        self._carried: list[_Carried] = []
        self._found: Measurements | None = None
        self._looked: Glance | None = None
        self._since_look = 0

    def see(self, image: Image, glance: Glance) -> Measurements:
        """The objects in sight in this frame, in reading order."""
        if self._found is not None and self._found.size != image.shape[1::-1]:
            self._carried, self._looked = [], None
        for each in self._carried:
            each.follow(image, glance)
        self._since_look += 1
        if self._is_due(glance):
            self._look(image, glance)
        assert self._found is not None
        rows = [each.row for each in self._carried if each.body >= HIDDEN_BODY]
        return join([rows[i] for i in reading_order([row.xyxy for row in rows])], self._found)

    def _is_due(self, glance: Glance) -> bool:
        if self._looked is None:
            return True
        if self._since_look < REST:
            return False
        return glance.era != self._looked.era or bool(glance.changes(self._looked).mean() > NEWS)

    def _look(self, image: Image, glance: Glance) -> None:
        self._found = self._find(relit(image, glance.gain))
        self._looked, self._since_look = glance, 0
        old = [each for each in self._carried if each.body >= HIDDEN_BODY]
        old_xyxy = np.reshape([each.row.xyxy for each in old], (-1, 4))
        kept = np.array([_outlasts_a_look(each) for each in old], bool)
        self._carried = [each for each, keep in zip(old, kept, strict=True) if keep]
        for each in self._carried:
            each.missed += 1
        overlaps = iou_table(self._found.xyxy, old_xyxy)
        for row, overlap in zip(split(self._found), overlaps, strict=True):
            if row.confidence is not None and row.confidence < NEGLIGIBLE:
                continue
            alike = np.array([each.row.labels == row.labels for each in old], bool)
            inside = shared_area(row.xyxy, old_xyxy) >= REMNANT * areas(row.xyxy)
            if (kept & ((overlap >= SAME_OBJECT) | inside & alike)).any():
                continue
            if overlap.max(initial=0) >= SAME_OBJECT:  # an object that changed its name is another
                row = replace(row, labels=old[overlap.argmax()].row.labels)
            self._carried.append(_Carried.of(row, image, glance))


def _outlasts_a_look(each: _Carried) -> bool:
    """An unchanged object needs no second opinion, and a covered one would get a worse one."""
    return each.still or (each.body < WHOLE_BODY and each.missed < PATIENCE)
