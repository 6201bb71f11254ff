"""The seam between finders and the rest: whatever a finder returns is measured here."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from singleout.vision.boxes import areas
from singleout.vision.detections.knowledge import as_detections, with_knowledge
from singleout.vision.detections.libraries import unpacked
from singleout.vision.given import Detections, as_array, checked_boxes, checked_size, one_each
from singleout.vision.measure import measure
from singleout.vision.measurements import Measurements
from singleout.vision.photo.appearance import measure_photo
from singleout.vision.photo.foreground import foreground
from singleout.vision.region import Box, Image, Mask, Region

__all__ = ["Detections", "as_detections", "measure_detections"]


def measure_detections(
    image_rgb: Image | None,
    *,
    boxes: Any,
    masks: Any = None,
    labels: Any = None,
    size: tuple[int, int] | None = None,
    is_photo: Callable[[], bool] = bool,
) -> Measurements:
    """Measure the given detections, in their order.

    `boxes` is N x 4 as (x0, y0, x1, y1), or a detector's result; `masks` and `labels` then replace
    its own. A mask covers the whole picture or just its box, or is None. An object without one has
    the area and centre of its box, and the colour of the foreground inside it. Without an image,
    `size` is (width, height) and only the boxes are measured. `boxes` may be None if masks cover
    the whole picture. `is_photo` is asked only if colours are to be measured.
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
    measured = Measurements(
        size=size,
        xyxy=xyxy,
        centroid_xy=(xyxy[:, :2] + xyxy[:, 2:]) / 2,
        area_px=np.prod(xyxy[:, 2:] - xyxy[:, :2], axis=1),
        confidence=None if present.all() else present.astype(float),
    )
    if _is_measured(given):
        measured = replace(measured, masks=_own_masks(masks, measured))
    elif image_rgb is not None:
        measured = _with_pixels(measured, image_rgb, masks, is_photo())
    return with_knowledge(measured, given)


def _is_measured(given: Detections) -> bool:
    known = given.colors, given.shapes, given.centroids, given.areas
    return all(each is not None for each in known)


def _own_masks(masks: Any, boxed: Measurements) -> list[Mask] | None:
    if masks is None:
        return None
    one_each(masks, "masks", len(boxed))
    own = []
    for index, (x0, y0, x1, y1) in enumerate(np.rint(boxed.xyxy).astype(int).tolist()):
        mask = masks[index]
        if getattr(mask, "dtype", None) != np.bool_ or mask.shape != (y1 - y0, x1 - x0):
            mask = _cropped(mask, (x0, y0, x1, y1), boxed.size, index)
        own.append(np.ones((y1 - y0, x1 - x0), bool) if mask is None else mask)
    return own


def _with_pixels(boxed: Measurements, image_rgb: Image, masks: Any, lit: bool) -> Measurements:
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
    measured = (measure_photo if lit else measure)(image_rgb, regions)
    return replace(
        measured,
        xyxy=whole.astype(np.float64),
        centroid_xy=np.where(masked[:, None], measured.centroid_xy, boxed.centroid_xy),
        area_px=np.where(masked, measured.area_px, boxed.area_px),
        confidence=boxed.confidence,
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
