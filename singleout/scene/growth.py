"""How a photograph's scene takes in the objects that its phrases name.

They keep their numbers for good, but each is believed in only by the phrases that find it. So no
answer depends on what was asked before.
"""

import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from singleout.judges.scene import Judged
from singleout.scene.columns import has_views
from singleout.scene.options import Options
from singleout.vision.combine import placed
from singleout.vision.detections import Detections, measure_detections
from singleout.vision.measurements import Measurements
from singleout.vision.region import Image
from singleout.vision.sensor import Sensor

# The column that marks the objects that phrases have added.
ADDED = "added"
# A box is added if it has this chance of fitting, or is the best guess.
WORTH_ADDING = 0.03
# So far outside the picture, in pixels, that nothing is measured against it.
NOWHERE = -1e6
# In video, a box with this chance calls for a look, which seeks what was asked in so many frames.
RIVAL, LATELY = 0.1, 300
GROWING = threading.RLock()


class Find(NamedTuple):
    chance: float
    label: str


# The keys are the objects as the models see them.
Finds = Mapping[Any, Find]


def sought(scene: Judged, descriptions: Iterable[str]) -> Finds:
    """Whatever may fit one of the descriptions, with its best chance."""
    from singleout.judges.photo import searches
    from singleout.judges.photo.wording import wording_of
    from singleout.vision.models.everyday import everyday

    finds: dict[Any, Find] = {}
    for description in (each for each in descriptions if each not in everyday().vague):
        label = wording_of(description).noun or everyday().vague[0]
        for search in searches(scene, description):
            least = min(WORTH_ADDING, max(search.chances.values(), default=1.0))
            for view, chance in search.chances.items():
                if chance >= least:
                    finds[view] = max(Find(chance, label), finds.get(view, Find(0.0, label)))
    return finds


def believed(measured: Measurements, finds: Finds) -> Measurements:
    """The objects as one phrase has them: what fits its words is there, "an object" or not."""
    if not (finds or ADDED in measured.columns):
        return measured
    assert measured.features is not None
    is_added = measured.columns.get(ADDED, np.zeros(len(measured))) > 0
    fits = np.array([finds[view].chance if view in finds else 0.0 for view in measured.features])
    is_gone = is_added & (fits == 0)
    own = 1.0 if measured.confidence is None else measured.confidence
    labels = zip(measured.labels or [None] * len(measured), is_added, is_gone, strict=True)
    return replace(
        measured,
        confidence=np.maximum(own * ~is_added, fits),
        centroid_xy=np.where(is_gone[:, None], NOWHERE, measured.centroid_xy),
        area_px=np.where(is_gone, 1.0, measured.area_px),
        labels=["" if gone else None if added else label for label, added, gone in labels],
    )


def as_listed(measured: Measurements, indices: Iterable[int]) -> Measurements:
    """As if the first look had listed these objects."""
    if ADDED not in measured.columns:
        return measured
    is_added = measured.columns[ADDED].copy()
    is_added[list(indices)] = 0
    return replace(measured, columns={**measured.columns, ADDED: is_added})


@dataclass(eq=False)
class Wishes:
    """What has been asked of a video's scenes, which only the next look can add objects for.

    `asked` has the number of the `frame` in which each description was last asked about. Those
    `sought` are the ones that the objects now in hand were looked for with.
    """

    frame: int = 0
    asked: dict[str, int] = field(default_factory=dict)
    sought: frozenset[str] = frozenset()
    is_urgent: bool = False

    def recent(self) -> list[str]:
        self.asked = {words: at for words, at in [*self.asked.items()] if self.frame - at < LATELY}
        return sorted(self.asked)

    def grown(
        self, measured: Measurements, image: Image | None, descriptions: list[str], finds: Finds
    ) -> Measurements | None:
        """If something that may fit is not among the objects, they may lack what is meant."""
        self.asked |= dict.fromkeys(descriptions, self.frame)
        held = measured.features or ()
        is_short = any(view not in held and find.chance > RIVAL for view, find in finds.items())
        if not is_short or self.sought.issuperset(descriptions):
            return None
        self.is_urgent = True
        return replace(measured, completeness=0.0)


@dataclass(frozen=True, eq=False)
class Growth:
    """What it takes to measure one more object as the others were. `depth` is in metres."""

    depth: Any = None
    sensor: Sensor | None = None
    cvd: str | None = None

    @classmethod
    def of(cls, measured: Measurements, options: Options) -> "Growth | None":
        """None unless the models listed the objects, and were free to list anything."""
        if not (len(measured) and measured.track_ids is None and has_views(measured)):
            return None
        from singleout.vision.depth import in_metres
        from singleout.vision.models.finder import ANYTHING

        if measured.sought != ANYTHING:
            return None
        if options.depth is None:
            return cls()
        depth = in_metres(options.depth, measured.size, options.sensor).astype(np.float32)
        return cls(depth, replace(options.sensor, depth_unit=1.0))

    def grown(
        self, measured: Measurements, image: Image | None, descriptions: list[str], finds: Finds
    ) -> Measurements | None:
        """With the finds that it lacks after its own objects; None if it lacks none."""
        from singleout.vision.rows import join, split

        assert measured.features is not None
        if not (new := [view for view in finds if view not in measured.features]):
            return None
        first: Any = measured.features[0]
        x, y = (measured.xyxy[0, :2] - first.box[:2]).astype(int).tolist()  # of any `roi`
        rows = split(measured)
        for view in new:
            one = placed(_measured(view, finds[view]), (x, y), measured.size)
            rows += split(self._finished(one, image))
        return join(rows, replace(measured, columns={**measured.columns, ADDED: np.zeros(0)}))

    def _finished(self, one: Measurements, image: Image | None) -> Measurements:
        from singleout.vision.cvd import simulate
        from singleout.vision.depth import locate

        if self.sensor is not None and image is not None:
            one = locate(one, image, self.depth, self.sensor)
        if self.cvd is not None and one.rgb is not None:
            one = replace(one, rgb=simulate(one.rgb, self.cvd))
        return one


def _measured(view: Any, find: Find) -> Measurements:
    found = Detections(
        [view.box],
        labels=[find.label],
        confidence=[find.chance],
        columns={ADDED: [1.0]},
        features=[view],
    )
    return measure_detections(view.photograph.image_rgb, boxes=found, is_photo=lambda: True)
