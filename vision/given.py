"""Detections as they are given, and the checks that they must pass."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from singleout.vision.boxes import areas
from singleout.vision.region import MAX_OBJECTS, Floats

# Detectors and trackers overshoot the frame. A box with less than this share inside it more likely
# belongs to another picture, or to the same one at another size.
MIN_SHARE_IN_FRAME = 0.25
# Fractions of the frame overshoot 1 as boxes in pixels overshoot the frame.
NORMALIZED_LIMIT = 1.1


@dataclass(frozen=True)
class Detections:
    """What a finder found in one picture: boxes, and whatever it knows of each.

    Pass it as `boxes=`, or return it from a `finder=`. What it leaves out is measured.

    Args:
        boxes: N x 4, as (x0, y0, x1, y1) in pixels; None if masks cover the whole picture. An
            empty box keeps its number and matches nothing.
        masks: For each object, a mask of the picture or of its box, or None.
        labels: For each object, a name such as "cup", or None.
        track_ids: For each object, your tracker's number; None or -1 if it has none yet.
        size: The (width, height) of the picture that they were made on, to be checked.
        columns: Your own measurements, N numbers under each name, for a vocabulary's terms.
        confidence: For each object, the chance that it is there, and is what its label says.
        texts: For each, its caption or label, or None. A list gives that first, and then what else
            it goes by, such as a field's value.
        roles: For each, a name such as "checkbox", or None; or several, as {"button": 0.7}.
        states: For each, a set such as {"checked"}; or degrees, as {"checked": 0.9}.
        icons: For each, what its icon shows, such as "gear", or None; or degrees, as for `roles`.
        parents: For each, the number of the object that holds it or that it is part of, or None.
        completeness: The chance that anything a person might mean is among these. It is 1 by
            default, or 0.85 for a detector's, which come with a `confidence`.
        sought: The only labels that were looked for, if the labels are a model's guesses.
        colors: N x 3, in sRGB from 0 to 255.
        shapes: N degrees under the name of each shape, such as "circle".
        centroids: N x 2, in pixels.
        areas: In pixels.
        positions_m: N x 3 in the camera's optical frame, with NaN where it is unknown.
        extents_m: The square root of each object's area there.
        axes: N x 3, each object's long direction in that frame.
        widths_m: Each object's width across its axis.
        features: For each object, anything that is to be kept for a judge, such as an embedding.

    >>> Detections([(0, 0, 8, 8)], labels=["pear"], columns={"sugar": [0.7]}).labels
    ['pear']
    """

    boxes: Any
    masks: Any = None
    labels: Any = None
    track_ids: Any = None
    size: tuple[int, int] | None = None
    columns: Mapping[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    confidence: Any = None
    texts: Any = None
    roles: Any = None
    states: Any = None
    icons: Any = None
    parents: Any = None
    completeness: float | None = None
    sought: tuple[str, ...] = ()
    colors: Any = None
    shapes: Mapping[str, Any] | None = None
    centroids: Any = None
    areas: Any = None
    positions_m: Any = None
    extents_m: Any = None
    axes: Any = None
    widths_m: Any = None
    features: Any = None


def as_array(values: Any) -> NDArray[Any]:
    """An array from anything array-like, a tensor on any device included."""
    return np.asarray(values.detach().cpu() if hasattr(values, "detach") else values)


def checked_size(size: Any) -> tuple[int, int]:
    try:
        width, height = (round(side) for side in size)
    except (TypeError, ValueError, OverflowError):
        width = height = 0
    if min(width, height) < 1:
        raise ValueError(f"size must be (width, height) in pixels, both positive, got {size!r}")
    return width, height


def checked_boxes(boxes: Any, size: tuple[int, int]) -> Floats:
    """The boxes as N x 4 floats, clipped to the frame."""
    expected = "boxes must be N x 4 as (x0, y0, x1, y1)"
    try:
        xyxy = as_array(boxes).astype(np.float64)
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
    refuse((sides < 0).any(axis=1), "must have x0 < x1 and y0 < y1; is it (x, y, width, height)?")
    clipped: Floats = np.clip(xyxy, 0, size * 2)
    outside = areas(clipped) < MIN_SHARE_IN_FRAME * areas(xyxy)
    refuse(outside, f"lies outside the {size[0]} x {size[1]} picture")
    return clipped


def one_each(values: Any, name: str, count: int) -> Any:
    try:
        length = None if isinstance(values, str | dict | set) else len(values)
    except TypeError:
        length = None
    if length != count:
        got = f"a {type(values).__name__}" if length is None else length
        raise ValueError(f"{name} must list one entry for each of the {count} boxes, got {got}")
    return values


def checked_column(name: str, cells: Any, count: int) -> Floats:
    values = as_array(one_each(cells, f"the column {name!r}", count))
    if values.ndim != 1 or values.dtype.kind not in "biuf" or not np.isfinite(values).all():
        raise ValueError(f"the column {name!r} must hold one finite number for each box")
    return values.astype(float)
