"""The detector's many overlapping boxes, and how they merge into one box for each object."""

from dataclasses import dataclass

import numpy as np

from singleout.vision.boxes import areas, iou, iou_table
from singleout.vision.region import Floats, Ints

# Boxes that overlap this much (intersection over union) are one object; closer ones vote on it.
SAME_OBJECT, AGREEING = 0.5, 0.6
# With this much, they are as good as the same box.
SAME_BOX = 0.7
# Where no box agrees that well with a user's, those this nearly as close as the closest stand in.
NEARLY = 0.8
# The detector's log odds for a box with nothing to recommend it.
NOTHING = -5.5
MOST_BOXES = 100


@dataclass(frozen=True)
class Proposals:
    """Boxes in pixels, with a row of log odds for each: one for every text that was asked."""

    xyxy: Floats
    log_odds: Floats

    def on(self, xyxy: Floats, *, is_loose: bool = True) -> Floats:
        """The rows for other boxes, each from the proposals that are boxes of the same thing."""
        overlaps = iou_table(xyxy, self.xyxy)
        closest = overlaps.max(axis=1, keepdims=True, initial=0) if is_loose else 1
        is_near = (overlaps >= np.minimum(AGREEING, NEARLY * closest)) & (overlaps > 0)
        return np.asarray(np.log(is_near @ np.exp(self.log_odds) + np.exp(2 * NOTHING)))

    def merged(self, scores: Floats) -> Floats:
        """A box of whole pixels for each thing, best first, by a vote weighted by `scores`."""
        best = distinct(self.xyxy, scores, MOST_BOXES)
        best = best[: max(np.count_nonzero(scores[best] > NOTHING), 1)]
        votes = np.exp(scores) * (iou_table(self.xyxy[best], self.xyxy) > AGREEING)
        xyxy = np.rint(votes @ self.xyxy / votes.sum(axis=1, keepdims=True))
        xyxy = xyxy[areas(xyxy) > 0]
        # Two boxes that were apart may be voted into the same place.
        return np.asarray(xyxy[~np.tril(iou_table(xyxy, xyxy) >= AGREEING, -1).any(axis=1)])


def distinct(xyxy: Floats, scores: Floats, most: int | None = None) -> Ints:
    """The best box of each thing, best first."""
    waiting = np.argsort(-scores, kind="stable")
    kept: list[int] = []
    while len(waiting) and len(kept) != most:
        kept.append(waiting[0])
        waiting = waiting[1:][iou(xyxy[waiting[0]], xyxy[waiting[1:]]) < SAME_OBJECT]
    return np.array(kept, np.intp)
