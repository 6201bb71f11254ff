"""The user's own detections: arrays, a supervision or Ultralytics result, or COCO JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.flat.kind import is_photograph
from singleout.vision.measure import measure
from singleout.vision.measurements import Measurements
from singleout.vision.photo.appearance import measure_photo
from singleout.vision.photo.foreground import foreground
from singleout.vision.region import MAX_OBJECTS, Box, Floats, Image, Mask, Region

# Detectors and trackers overshoot the frame. A box with less than this share inside it more likely
# belongs to another picture, or to the same one at another size.
MIN_SHARE_IN_FRAME = 0.25
# Fractions of the frame overshoot 1 as boxes in pixels overshoot the frame.
NORMALIZED_LIMIT = 1.1


@dataclass(frozen=True)
class Detections:
    """What a finder of your own found in one picture. Pass it as `boxes=`, or return it.

    Args:
        boxes: N x 4, as (x0, y0, x1, y1) in pixels; None if masks cover the whole picture.
        masks: For each object, a mask of the picture or of its box, or None.
        labels: For each object, a name such as "cup", or None.
        track_ids: For each object, your tracker's number.
        size: The (width, height) of the picture that they were made on, to be checked.
        columns: Your own measurements, N numbers under each name, for a vocabulary's terms.

    >>> Detections([(0, 0, 8, 8)], labels=["pear"], columns={"sugar": [0.7]}).labels
    ['pear']
    """

    boxes: Any
    masks: Any = None
    labels: Any = None
    track_ids: Any = None
    size: tuple[int, int] | None = None
    columns: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class _Outline:
    """A mask given as the corners of a polygon, in pixels of the whole picture."""

    corners_xy: Floats

    def fill(self, box: Box) -> Mask:
        x0, y0, x1, y1 = box
        canvas = np.zeros((y1 - y0, x1 - x0), np.uint8)
        cv2.fillPoly(canvas, [np.rint(self.corners_xy).astype(np.int32)], 1, offset=(-x0, -y0))
        return canvas > 0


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
    size = _checked_size(size if image_rgb is None else image_rgb.shape[1::-1])
    given = _unpack(boxes)
    masks = given.masks if masks is None else masks
    if given.boxes is None and masks is not None:
        given = replace(given, boxes=_boxes_around(masks, size))
    if given.size not in (None, size):
        raise ValueError(f"the detections were made on a picture of size {given.size}, not {size}")
    xyxy = _checked_boxes(given.boxes, size)
    ids = None if given.track_ids is None else _one_each(given.track_ids, "track ids", len(xyxy))
    boxed = Measurements(
        size=size,
        xyxy=xyxy,
        centroid_xy=(xyxy[:, :2] + xyxy[:, 2:]) / 2,
        area_px=np.prod(xyxy[:, 2:] - xyxy[:, :2], axis=1),
        labels=_checked_labels(given.labels if labels is None else labels, len(xyxy)),
        track_ids=None if ids is None else [int(track_id) for track_id in ids],
        columns={name: _column(name, cells, len(xyxy)) for name, cells in given.columns.items()},
    )
    if image_rgb is None:
        return boxed
    return _with_pixels(boxed, image_rgb, masks, kind)


def _with_pixels(boxed: Measurements, image_rgb: Image, masks: Any, kind: str) -> Measurements:
    masks = [None] * len(boxed) if masks is None else _one_each(masks, "masks", len(boxed))
    whole = np.rint(boxed.xyxy).astype(int)
    whole[:, :2] = np.minimum(whole[:, :2], np.subtract(boxed.size, 1))
    whole[:, 2:] = np.maximum(whole[:, 2:], whole[:, :2] + 1)
    regions = []
    masked = np.zeros(len(boxed), bool)
    for index, (x0, y0, x1, y1) in enumerate(whole.tolist()):
        box = x0, y0, x1, y1
        mask = _cropped(masks[index], box, boxed.size, index)
        masked[index] = mask is not None
        regions.append(Region(box, foreground(image_rgb, box) if mask is None else mask))
    lit = kind == "photo" or (kind != "flat" and is_photograph(image_rgb))
    measured = (measure_photo if lit else measure)(image_rgb, regions)
    return replace(
        measured,
        xyxy=whole.astype(np.float64),
        centroid_xy=np.where(masked[:, None], measured.centroid_xy, boxed.centroid_xy),
        area_px=np.where(masked, measured.area_px, boxed.area_px),
        labels=boxed.labels,
        track_ids=boxed.track_ids,
        columns=boxed.columns,
    )


def _unpack(boxes: Any) -> Detections:
    """Read a detector's result by its fields, so that neither library need be installed."""
    if isinstance(boxes, Detections):
        return boxes
    if isinstance(boxes, list) and boxes and hasattr(boxes[0], "names"):
        if len(boxes) > 1:
            raise ValueError(f"got results for {len(boxes)} pictures; pass one, as results[0]")
        return _from_ultralytics(boxes[0])
    if hasattr(boxes, "names") and hasattr(boxes, "boxes"):
        return _from_ultralytics(boxes)
    if hasattr(boxes, "xyxy"):
        data = getattr(boxes, "data", None)
        names = data.get("class_name") if isinstance(data, dict) else None
        ids = getattr(boxes, "tracker_id", None)
        return Detections(boxes.xyxy, getattr(boxes, "mask", None), names, ids)
    return Detections(boxes)


def _boxes_around(masks: Any, size: tuple[int, int]) -> list[Box]:
    boxes = []
    for index, mask in enumerate(masks if np.iterable(masks) else [masks]):
        marked = _cropped(mask, (0, 0, *size), size, index)
        if marked is None:
            raise ValueError(f"mask {index} is empty, and there is no box to stand in for it")
        x, y, width, height = cv2.boundingRect(np.ascontiguousarray(marked, np.uint8))
        boxes.append((x, y, x + width, y + height))
    return boxes


def _from_ultralytics(result: Any) -> Detections:
    found = result.boxes if result.boxes is not None else getattr(result, "obb", None)
    if found is None:
        raise ValueError("the result holds no boxes; use a detection or segmentation model")
    masks, shape = getattr(result, "masks", None), getattr(result, "orig_shape", None)
    if hasattr(masks, "xy"):
        # masks.data has the model's padded input size; only masks.xy is in the picture's pixels.
        masks = [_Outline(xy) if len(xy) >= 3 else None for xy in result.masks.xy]
    elif masks is not None:
        masks = masks.data
    return Detections(
        boxes=found.xyxy,
        masks=masks,
        labels=[result.names[int(number)] for number in _array(found.cls)],
        track_ids=getattr(found, "id", None),
        size=None if shape is None else (shape[1], shape[0]),
    )


def _array(values: Any) -> NDArray[Any]:
    """An array from anything array-like, a tensor on any device included."""
    return np.asarray(values.detach().cpu() if hasattr(values, "detach") else values)


def _checked_size(size: Any) -> tuple[int, int]:
    try:
        width, height = (round(side) for side in size)
    except (TypeError, ValueError, OverflowError):
        width = height = 0
    if min(width, height) < 1:
        raise ValueError(f"size must be (width, height) in pixels, both positive, got {size!r}")
    return width, height


def _checked_boxes(boxes: Any, size: tuple[int, int]) -> Floats:
    """The boxes as N x 4 floats, clipped to the frame."""
    expected = "boxes must be N x 4 as (x0, y0, x1, y1)"
    try:
        xyxy = _array(boxes).astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{expected}, got a {type(boxes).__name__} that is not: {error}") from None
    if xyxy.shape in {(0,), (0, 4)}:
        return np.empty((0, 4))
    if xyxy.ndim != 2 or xyxy.shape[1] != 4:
        advice = "; put a single box in a list" if xyxy.shape == (4,) else ""
        if xyxy.ndim == 2 and xyxy.shape[1] > 4:
            advice = "; drop the score and class columns"
        raise ValueError(f"{expected}, got shape {xyxy.shape}{advice}")
    if len(xyxy) > MAX_OBJECTS:
        raise ValueError(f"got {len(xyxy):,} boxes; the limit is {MAX_OBJECTS:,}")

    def refuse(bad: Any, why: str) -> None:
        if bad.any():
            index = bad.argmax()
            raise ValueError(f"box {index} ({', '.join(f'{v:g}' for v in xyxy[index])}) {why}")

    refuse(~np.isfinite(xyxy).all(axis=1), "is not finite")
    if xyxy.max() <= NORMALIZED_LIMIT < min(size) and (xyxy > 0).any() and (xyxy % 1).any():
        raise ValueError(
            "boxes look normalized to 0-1, but must be in pixels: "
            f"multiply x by {size[0]} and y by {size[1]}"
        )
    sides = xyxy[:, 2:] - xyxy[:, :2]
    refuse((sides <= 0).any(axis=1), "must have x0 < x1 and y0 < y1; is it (x, y, width, height)?")
    clipped: Floats = np.clip(xyxy, 0, size * 2)
    share = np.prod((clipped[:, 2:] - clipped[:, :2]) / sides, axis=1)
    refuse(share < MIN_SHARE_IN_FRAME, f"lies outside the {size[0]} x {size[1]} picture")
    return clipped


def _one_each(values: Any, name: str, count: int) -> Any:
    try:
        length = None if isinstance(values, str | dict | set) else len(values)
    except TypeError:
        length = None
    if length != count:
        got = f"a {type(values).__name__}" if length is None else length
        raise ValueError(f"{name} must list one entry for each of the {count} boxes, got {got}")
    return values


def _column(name: str, cells: Any, count: int) -> Floats:
    values = _array(_one_each(cells, f"the column {name!r}", count))
    if values.ndim != 1 or values.dtype.kind not in "biuf" or not np.isfinite(values).all():
        raise ValueError(f"the column {name!r} must hold one finite number for each box")
    return values.astype(float)


def _checked_labels(labels: Any, count: int) -> Sequence[str | None] | None:
    if labels is None:
        return None
    for label in _one_each(labels, "labels", count):
        if label is not None and not isinstance(label, str):
            raise ValueError(f'labels must be names such as "cup", not class ids; got {label!r}')
    return [None if label is None else str(label) for label in labels]


def _cropped(mask: Any, box: Box, size: tuple[int, int], index: int) -> Mask | None:
    """The part of `mask` inside `box`; None if it marks nothing at all."""
    if mask is None:
        return None
    x0, y0, x1, y1 = box
    if isinstance(mask, _Outline):
        filled = mask.fill(box)
        return filled if filled.any() else None
    pixels = _array(mask)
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
