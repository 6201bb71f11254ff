"""The results of supervision and Ultralytics, read by their fields so that neither is imported."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from singleout.vision.given import Detections, as_array
from singleout.vision.region import Mask


def unpacked(boxes: Any, masks: Any = None, labels: Any = None) -> Detections:
    """Whatever was given as `boxes`, with `masks` and `labels` in place of its own."""
    if isinstance(boxes, list) and boxes and hasattr(boxes[0], "names"):
        if len(boxes) > 1:
            raise ValueError(f"got results for {len(boxes)} pictures; pass one, as results[0]")
        boxes = boxes[0]
    if isinstance(boxes, Detections):
        given = boxes
    elif hasattr(boxes, "names") and hasattr(boxes, "boxes"):
        given = _from_result(boxes)
    elif hasattr(boxes, "cls") and hasattr(boxes, "xyxy"):
        if labels is None:
            raise ValueError(
                "result.boxes has the numbers of its classes but not their names; pass the whole"
                " result, or add labels=result.names"
            )
        if isinstance(labels, Mapping):
            labels = _names(boxes, labels)
        given = _from_boxes(boxes)
    elif hasattr(boxes, "xyxy"):
        data = getattr(boxes, "data", None)
        names = data.get("class_name") if isinstance(data, dict) else None
        ids = getattr(boxes, "tracker_id", None)
        scores = getattr(boxes, "confidence", None)
        given = Detections(boxes.xyxy, getattr(boxes, "mask", None), names, ids, confidence=scores)
    else:
        given = Detections(boxes)
    given = given if masks is None else replace(given, masks=masks)
    return given if labels is None else replace(given, labels=labels)


def _from_result(result: Any) -> Detections:
    found = result.boxes if result.boxes is not None else getattr(result, "obb", None)
    if found is None:
        raise ValueError("the result holds no boxes; use a detection or segmentation model")
    masks = None if result.masks is None else _Letterboxed(result.masks.data, result.orig_shape)
    return replace(_from_boxes(found), masks=masks, labels=_names(found, result.names))


def _from_boxes(found: Any) -> Detections:
    height, width = found.orig_shape
    return Detections(found.xyxy, track_ids=found.id, size=(width, height), confidence=found.conf)


def _names(found: Any, names: Mapping[int, str]) -> list[str]:
    return [names[int(number)] for number in as_array(found.cls)]


@dataclass(frozen=True)
class _Letterboxed:
    """Masks at the model's input size, with the picture scaled and centred in it.

    Each is brought to the picture's `shape` when asked for. Their polygons would lose the holes.
    """

    data: Any
    shape: tuple[int, int]

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, index: int) -> Mask:
        mask, shape = as_array(self.data[index]).astype(np.float32), np.array(self.shape)
        filled = np.rint(shape * (mask.shape / shape).min()).astype(int)
        top, left = (mask.shape - filled) // 2
        picture = mask[top : top + filled[0], left : left + filled[1]]
        return np.asarray(cv2.resize(picture, self.shape[::-1]) > 0.5)
