"""The user's own detections: arrays, a supervision or Ultralytics result, or COCO JSON."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from singleout.vision.boxes import areas
from singleout.vision.detections.given import (
    Detections,
    as_array,
    checked_boxes,
    checked_column,
    checked_labels,
    checked_size,
    one_each,
)
from singleout.vision.detections.libraries import unpacked
from singleout.vision.flat.kind import is_photograph
from singleout.vision.measure import measure
from singleout.vision.measurements import Measurements
from singleout.vision.photo.appearance import measure_photo
from singleout.vision.photo.foreground import foreground
from singleout.vision.region import Box, Image, Mask, Region

__all__ = ["Detections", "measure_detections"]


def measure_detections(
    image_rgb: Image | None,
    *,
    boxes: Any,
    masks: Any = None,
    labels: Any = None,
    size: tuple[int, int] | None = None,
    kind: str = "auto",
) -> Measurements:
    """Measure the given detections, in their order.

    `boxes` is N x 4 as (x0, y0, x1, y1), or a detector's result; `masks` and `labels` then replace
    its own. A mask covers the whole picture or just its box, or is None. An object without one has
    the area and centre of its box, and the colour of the foreground inside it. Without an image,
    `size` is (width, height) and only the boxes are measured. `boxes` may be None if masks cover
    the whole picture. Unless `kind` is "flat" or "photo", the pixels say which the picture is.
    """
    size = checked_size(size if image_rgb is None else image_rgb.shape[1::-1])
    given = unpacked(boxes, masks, labels)
    masks = given.masks
    if given.boxes is None and masks is not None:
        given = replace(given, boxes=_boxes_around(masks, size))
    if given.size not in (None, size):
        raise ValueError(f"the detections were made on a picture of size {given.size}, not {size}")
    xyxy = checked_boxes(given.boxes, size)
    present = areas(xyxy) > 0
    # An empty box is given a pixel, so that everything about it can be computed.
    corners = np.minimum(xyxy[~present, :2], np.subtract(size, 1))
    xyxy[~present] = np.hstack([corners, corners + 1])
    ids = None if given.track_ids is None else one_each(given.track_ids, "track ids", len(xyxy))
    boxed = Measurements(
        size=size,
        xyxy=xyxy,
        centroid_xy=(xyxy[:, :2] + xyxy[:, 2:]) / 2,
        area_px=np.prod(xyxy[:, 2:] - xyxy[:, :2], axis=1),
        labels=checked_labels(given.labels, len(xyxy)),
        confidence=None if present.all() else present.astype(float),
        track_ids=None if ids is None else [None if n is None or n < 0 else int(n) for n in ids],
        columns={
            name: checked_column(name, cells, len(xyxy)) for name, cells in given.columns.items()
        },
    )
    if image_rgb is None:
        return boxed
    return _with_pixels(boxed, image_rgb, masks, kind)


def _with_pixels(boxed: Measurements, image_rgb: Image, masks: Any, kind: str) -> Measurements:
    masks = [None] * len(boxed) if masks is None else one_each(masks, "masks", len(boxed))
    whole = np.rint(boxed.xyxy).astype(int)
    whole[:, :2] = np.minimum(whole[:, :2], np.subtract(boxed.size, 1))
    whole[:, 2:] = np.maximum(whole[:, 2:], whole[:, :2] + 1)
    regions = []
    masked = np.zeros(len(boxed), bool)
    for index, (x0, y0, x1, y1) in enumerate(whole.tolist()):
        box = x0, y0, x1, y1
        is_empty = boxed.confidence is not None and not boxed.confidence[index]
        mask = None if is_empty else _cropped(masks[index], box, boxed.size, index)
        masked[index] = mask is not None
        regions.append(Region(box, foreground(image_rgb, box) if mask is None else mask))
    lit = kind == "photo" or (kind != "flat" and is_photograph(image_rgb))
    measured = (measure_photo if lit else measure)(image_rgb, regions)
    return replace(
        measured,
        xyxy=whole.astype(np.float64),
        centroid_xy=np.where(masked[:, None], measured.centroid_xy, boxed.centroid_xy),
        area_px=np.where(masked, measured.area_px, boxed.area_px),
        confidence=boxed.confidence,
        labels=boxed.labels,
        track_ids=boxed.track_ids,
        columns=boxed.columns,
    )


def _boxes_around(masks: Any, size: tuple[int, int]) -> list[Box]:
    boxes = []
    for index, mask in enumerate(masks if np.iterable(masks) else [masks]):
        marked = _cropped(mask, (0, 0, *size), size, index)
        pixels = np.zeros((1, 1), np.uint8) if marked is None else marked
        x, y, width, height = cv2.boundingRect(np.ascontiguousarray(pixels, np.uint8))
        boxes.append((x, y, x + width, y + height))
    return boxes


def _cropped(mask: Any, box: Box, size: tuple[int, int], index: int) -> Mask | None:
    """The part of `mask` inside `box`; None if it marks nothing at all."""
    if mask is None:
        return None
    x0, y0, x1, y1 = box
    pixels = as_array(mask)
    if pixels.ndim == 3 and len(pixels) == 1:
        pixels = pixels[0]
    if pixels.dtype.kind not in "biuf" or pixels.shape not in {size[::-1], (y1 - y0, x1 - x0)}:
        raise ValueError(
            f"mask {index} must be booleans with the shape of the picture, {size[::-1]}, or of "
            f"its box, {(y1 - y0, x1 - x0)}; got {pixels.dtype} with shape {pixels.shape}"
        )
    inside: Mask = (pixels[y0:y1, x0:x1] if pixels.shape == size[::-1] else pixels) > 0.5
    if inside.any():
        return inside
    if (pixels > 0.5).any():
        raise ValueError(f"mask {index} lies outside its box {box}; are they in the same order?")
    return None
