"""Any words, judged for each object of a scene."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from singleout.vision.boxes import areas, shared_area
from singleout.vision.models import qualities
from singleout.vision.models.everyday import COLORS, endings, everyday
from singleout.vision.models.nouns import noun_log_odds
from singleout.vision.models.sight import Sight
from singleout.vision.photo.scorecard import chance
from singleout.vision.region import Floats

Labels = Sequence[str | None] | None

# The chance is that of the noun and the box both being right, so 0.25 is already a match, and an
# object with a sixth of the best one's chance still stands in the way of "unique".
CHANCES, DEGREES = (0, 0.05, 0.12, 0.25, 0.6, 1), (0, 0.16, 0.42, 0.5, 0.95, 1)
# A box holds what lies this far in it. From the first number of objects to the second, its own
# chance of being a thing falls to this share.
HELD, HOLDING, HOLDER = 0.8, (1.0, 2.5), 0.1
MOST_REMEMBERED = 256


def as_degrees(chances: Floats) -> Floats:
    return np.interp(chances, CHANCES, DEGREES)


@dataclass(frozen=True, eq=False)
class Looks:
    """`Measurements.looks` for these objects. `labels` are the user's, who knows best."""

    sights: Sequence[Sight]
    xyxy: Floats
    labels: Labels = None
    _nouns: dict[str, Floats] = field(default_factory=dict)

    def __call__(self, words: str, head: str | None) -> Floats:
        """How far each object is a `words` or, given a `head` noun, is as `words` say."""
        if not self.sights:
            return np.zeros(0)
        words = " ".join(words.casefold().split())
        if head is None:
            return as_degrees(self.chances(words))
        head = " ".join(head.casefold().split())
        kind = self.kind(head)
        if words in COLORS:
            degrees = qualities.color_degrees(self.sights, kind, words)
        else:
            degrees = qualities.look_degrees(self.sights, kind, words, head)
        # With no noun to rule it out, a patch of print would be as red a thing as its box.
        return degrees * as_degrees(kind) if head in everyday().vague else degrees

    def chances(self, noun: str) -> Floats:
        """Each object's chance of being a `noun`."""
        if noun in everyday().vague or not self.sights:
            return self._things
        if noun not in self._nouns:
            if len(self._nouns) >= MOST_REMEMBERED:
                self._nouns.clear()
            self._nouns[noun] = chance(noun_log_odds(self.sights, self.xyxy, noun))
        return self._nouns[noun]

    @cached_property
    def _things(self) -> Floats:
        """Each one's chance of being an object, and not a surface or a heap that holds several."""
        chances = np.exp([sight.log_chance for sight in self.sights])
        if self.labels is not None:
            return chances
        inside = shared_area(self.xyxy[:, None], self.xyxy) / areas(self.xyxy) - np.eye(
            len(chances)
        )
        return np.asarray(chances * np.interp((inside > HELD) @ chances, HOLDING, (1, HOLDER)))

    def kind(self, head: str) -> Floats:
        """The same, but by the user's labels where there are any."""
        kin = everyday().kin(head) | {head}
        labels = np.array([(label or "").casefold() for label in self.labels or ()])
        labelled = np.array([not kin.isdisjoint(endings(label)) for label in labels])
        if labelled.any():
            return labelled.astype(float)
        chances = self.chances(head)
        if head in everyday().vague or not len(labels) or not labels[chances.argmax()]:
            return chances
        return np.asarray(labels == labels[chances.argmax()], float)

    def of(self, sights: Sequence[Sight], xyxy: Floats, labels: Labels) -> "Looks":
        """The same judgement of other objects, as in a later frame."""
        return Looks(sights, xyxy, self.labels and labels)
