"""Objects' outlines, cut from their boxes when first needed (GrabCut; Rother et al., 2004)."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np

from singleout.vision.boxes import grown, window
from singleout.vision.masks import contours, fill
from singleout.vision.region import Box, Image, Mask

# Enough pixels across for an outline, and few enough to take a twentieth of a second.
WORKING_SIDE_PX = 128
# The surroundings that are sampled, as a share of the box's longer side.
MARGIN = 0.15
ROUNDS = 2
# A cut that keeps less of the box has found a label or a highlight, not the object.
MIN_SHARE_OF_BOX = 0.2
# A piece this much smaller than the largest is a speck.
SPECK = 0.2
# The numbers that OpenCV's GrabCut keeps for each colour model.
MODEL_SIZE = 65


@dataclass(frozen=True, eq=False)
class Outlines(Sequence[Mask]):
    """A mask for each box. The `rough` ones are at hand, and serve wherever all are needed."""

    image_rgb: Image
    boxes: Sequence[Box]
    rough: Sequence[Mask]
    _cut: dict[int, Mask] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.boxes)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        if index not in self._cut:
            self._cut[index] = cut(self.image_rgb, self.boxes[index], self.rough[index])
        return self._cut[index]


def cut(image_rgb: Image, box: Box, rough: Mask) -> Mask:
    """The object in `box`, cropped to it; `rough` if it cannot be told from its surroundings."""
    side_px = max(rough.shape)
    frame = grown(box, 2 + round(MARGIN * side_px), image_rgb.shape)
    inner = window((box[0] - frame[0], box[1] - frame[1], box[2] - frame[0], box[3] - frame[1]))
    crop = image_rgb[window(frame)]
    marks = np.full(crop.shape[:2], cv2.GC_BGD, np.uint8)
    marks[inner] = np.where(rough, cv2.GC_PR_FGD, cv2.GC_PR_BGD)

    scale = min(1.0, WORKING_SIDE_PX / side_px)
    size = max(1, round(scale * crop.shape[1])), max(1, round(scale * crop.shape[0]))
    small = cv2.resize(crop, size, interpolation=cv2.INTER_AREA)
    marks = np.asarray(cv2.resize(marks, size, interpolation=cv2.INTER_NEAREST_EXACT), np.uint8)
    if not 0 < np.count_nonzero(marks == cv2.GC_PR_FGD) < marks.size:
        return rough
    cv2.setRNGSeed(0)  # it starts from random clusters
    colors = np.zeros((2, 1, MODEL_SIZE))
    cv2.grabCut(small, marks, (0, 0, 0, 0), colors[0], colors[1], ROUNDS, cv2.GC_INIT_WITH_MASK)

    kept = cv2.resize((marks == cv2.GC_PR_FGD).astype(np.float32), crop.shape[1::-1])[inner] > 0.5
    if kept.mean() < MIN_SHARE_OF_BOX:
        return rough
    parts = [fill(edge, kept.shape) for edge in contours(kept)]
    largest = max(map(np.count_nonzero, parts))
    return np.asarray(np.any([p for p in parts if np.count_nonzero(p) >= SPECK * largest], axis=0))
