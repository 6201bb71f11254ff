"""The detector's many overlapping boxes, and how they merge into one box for each object."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from singleout.vision.boxes import areas, iou, iou_table, shared_area
from singleout.vision.region import Floats

# Boxes that overlap this much (intersection over union) are one object; closer ones vote on it.
SAME_OBJECT, AGREEING = 0.5, 0.6
# Where no box agrees that well with a user's, those this nearly as close as the closest stand in.
NEARLY = 0.8
# The detector's log odds for a box with nothing to recommend it.
NOTHING = -5.5
MOST_BOXES = 100


@dataclass(frozen=True)
class Proposals:
    """Boxes in pixels. A box's log odds for a text is `meanings @ text + offsets`."""

    xyxy: Floats
    meanings: NDArray[np.float32]
    offsets: NDArray[np.float32]

    def log_odds(self, texts: NDArray[np.float32]) -> Floats:
        """A row for each box and a column for each text."""
        return np.asarray(self.meanings @ texts.T + self.offsets[:, None], np.float64)

    def on(self, box: Floats) -> "Proposals":
        """Those that are boxes of the same thing as `box`."""
        overlap = iou(box, self.xyxy)
        near = overlap >= min(AGREEING, NEARLY * overlap.max())
        return Proposals(self.xyxy[near], self.meanings[near], self.offsets[near])

    def merged(self, scores: Floats) -> Floats:
        """A box of whole pixels for each thing, best first, by a vote weighted by `scores`."""
        waiting = np.argsort(-scores, kind="stable")[: np.sum(scores > NOTHING)]
        boxes: list[Floats] = []
        while len(waiting) and len(boxes) < MOST_BOXES:
            overlap = iou(self.xyxy[waiting[0]], self.xyxy)
            votes = np.exp(scores) * (overlap > AGREEING)
            box = np.average(self.xyxy, axis=0, weights=votes)
            # Two boxes that were apart may be voted into the same place.
            if not boxes or iou(box, boxes).max() < AGREEING:
                boxes.append(box)
            waiting = waiting[overlap[waiting] < SAME_OBJECT]
        xyxy = np.rint(np.reshape(boxes, (-1, 4)))
        return np.asarray(xyxy[areas(xyxy) > 0])


def overlaps_with_better(xyxy: Floats, scores: Floats) -> dict[str, Floats]:
    """How far each box is one with a higher score, or a part of that, or a group that holds it."""
    is_better = scores > scores[:, None]
    inside = shared_area(xyxy[:, None], xyxy) / areas(xyxy)[:, None]
    tables = {
        "same_as_better": iou_table(xyxy, xyxy),
        "part_of_better": inside**3,
        "around_better": inside.T**3,
    }
    return {name: (t * is_better).max(axis=1, initial=0) for name, t in tables.items()}
