"""One photograph as the models see it. Each look is taken when first needed, and only once."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from singleout.vision.boxes import areas, grown, window
from singleout.vision.extras import has_extra
from singleout.vision.models.everyday import everyday
from singleout.vision.models.pretrained import Models
from singleout.vision.models.proposals import Proposals
from singleout.vision.region import Box, Floats, Image

# A crop shows this much of the surroundings, as a share of the object's longer side.
MARGIN = 0.05
# A picture with a longer side has detail that a detector's one look loses.
LARGE_PX = 1000
# No model sees as much as this, and what prepares a picture for one takes memory for each pixel.
MOST_PX = 3072
# A detector still knows things that are squashed by this factor.
LONGEST_SHAPE = 2.5
# A closer look takes about this many tiles, which share this much of a side with the next.
TILES, OVERLAP = 4, 0.25
# A box this near a tile's inner edge, as a share of its side, may be a piece of a larger thing.
CUT = 0.01


@dataclass(eq=False)
class Photograph:
    """Nothing that it says depends on what it was asked before.

    `listed` has the objects of the first look, each with its chance of being one. If they are
    `given` by the user, no others are sought. `searches` are for its judge to keep.
    """

    models: Models
    image_rgb: Image
    given: bool = False
    listed: dict["ObjectView", float] = field(default_factory=dict)
    searches: dict[object, Any] = field(default_factory=dict)
    _seen: dict[Box, Any] = field(default_factory=dict)
    _views: dict[Box, "ObjectView"] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"searches": {}}

    @property
    def frame(self) -> Box:
        return 0, 0, self.image_rgb.shape[1], self.image_rgb.shape[0]

    @property
    def is_large(self) -> bool:
        """Whether a closer look could find more."""
        return not self.given and max(self.frame) > LARGE_PX

    @cached_property
    def tiles(self) -> list[Box]:
        """Overlapping parts of the picture, as nearly square as they can be."""
        width, height = self.frame[2:]
        columns = min(max(round(math.sqrt(TILES * width / height)), 1), 2 * TILES)
        rows = min(max(round(math.sqrt(TILES * height / width)), 1), 2 * TILES)
        return [
            (x0, y0, x1, y1) for y0, y1 in _spans(height, rows) for x0, x1 in _spans(width, columns)
        ]

    def propose(self, text: str, within: Box | None = None) -> Proposals:
        """The detector's boxes for a text, from a look at the whole picture or at a part."""
        part = within or self.frame
        return self._placed(self.models.detector.propose(self._look(part), text), part)

    @cached_property
    def survey(self) -> Proposals:
        """The same for each of the detector's everyday words."""
        return self._placed(self.models.detector.survey(self._look(self.frame)), self.frame)

    @cached_property
    def writing(self) -> list[tuple[str, Floats]]:
        """Each line of text that can be read, with its box."""
        from singleout.vision.screen.ocr import read_scene

        return read_scene(self.image_rgb) if has_extra("ocr") else []

    def view(self, xyxy: Floats | Box) -> "ObjectView":
        x0, y0, x1, y1 = np.rint(xyxy).astype(int).tolist()
        box = x0, y0, max(x1, x0 + 1), max(y1, y0 + 1)
        return self._views.setdefault(box, ObjectView(self, box))

    def _look(self, part: Box) -> Any:
        if part not in self._seen:
            self._seen[part] = self.models.detector.see(_squarer(_bounded(self.image_rgb, part)))
        return self._seen[part]

    def _placed(self, found: Proposals, part: Box) -> Proposals:
        corner, sides = np.tile(part[:2], 2), np.tile(np.subtract(part[2:], part[:2]), 2)
        xyxy = np.rint((found.xyxy * (sides / np.tile(_size(part), 2))).clip(0, sides)) + corner
        is_cut = (np.abs(xyxy - part) < CUT * sides) & np.not_equal(part, self.frame)
        kept = (areas(xyxy) > 0) & ~is_cut.any(axis=1)
        return Proposals(xyxy[kept], found.log_odds[kept])


@dataclass(eq=False)
class ObjectView:
    """What lies in one box of a photograph. To examine it takes a pass of a model."""

    photograph: Photograph
    box: Box
    _log_odds: dict[str, float] = field(default_factory=dict)

    def examined(self, text: str) -> float:
        """The log odds that the text is true of it."""
        if text not in self._log_odds:
            self._log_odds[text] = self.photograph.models.examiner.log_odds(self._seen, text)
        return self._log_odds[text]

    @cached_property
    def survey(self) -> Floats | None:
        """The same for each everyday text, if the model can afford so many."""
        return self.surveyed(everyday().texts)

    def surveyed(self, texts: tuple[str, ...]) -> Floats | None:
        """The same for any other list that never changes."""
        return self.photograph.models.examiner.survey(self._seen, texts)

    @cached_property
    def _seen(self) -> Any:
        (x0, y0, x1, y1), image = self.box, self.photograph.image_rgb
        framed = grown(self.box, round(MARGIN * max(x1 - x0, y1 - y0)), image.shape)
        return self.photograph.models.examiner.see(_bounded(image, framed))


def _size(part: Box) -> tuple[int, int]:
    """The width and height at which a model is shown a part."""
    width, height = part[2] - part[0], part[3] - part[1]
    zoom = min(1, MOST_PX / max(width, height, 1))
    return math.ceil(width * zoom), math.ceil(height * zoom)


def _bounded(image_rgb: Image, part: Box) -> Image:
    crop = image_rgb[window(part)]
    return np.asarray(cv2.resize(crop, _size(part), interpolation=cv2.INTER_AREA), np.uint8)


def _squarer(image_rgb: Image) -> Image:
    """With grey added below or to the right of a strip, which a detector would squash."""
    least = math.ceil(max(image_rgb.shape[:2]) / LONGEST_SHAPE)
    below, right = (max(least - side, 0) for side in image_rgb.shape[:2])
    return np.pad(image_rgb, [(0, below), (0, right), (0, 0)], constant_values=128)


def _spans(length: int, count: int) -> list[tuple[int, int]]:
    side = length / (count - OVERLAP * (count - 1))
    return [(int(at), math.ceil(at + side - 1e-6)) for at in np.linspace(0, length - side, count)]
