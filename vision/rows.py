"""Measurements taken apart by object, so that each can be carried to a later frame."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from singleout.vision.boxes import iou
from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats, Mask

# A parent is known again by a box that overlaps its own this much.
SAME_PARENT = 0.5


@dataclass(frozen=True, slots=True)
class Row:
    """One object's entry in each column of `Measurements`."""

    fits: Mapping[str, float]
    columns: Mapping[str, float]
    xyxy: Floats
    centroid_xy: Floats
    area_px: float
    rgb: Floats | None
    masks: Mask | None
    confidence: float | None
    labels: str | None
    texts: str | None
    other_texts: tuple[str, ...] | None
    track_ids: int | None
    position_m: Floats | None
    extent_m: float | None
    axis: Floats | None
    width_m: float | None
    icons: Mapping[str, float] | None
    features: object
    parent_xyxy: Floats | None = None

    @property
    def mask(self) -> Mask:
        assert self.masks is not None, "every segmenter gives masks"
        return self.masks

    @property
    def side_px(self) -> float:
        return math.sqrt(max(self.area_px, 1.0))


_COLUMNS = Row.__slots__[2:-1]
_LISTS = ("masks", "labels", "texts", "other_texts", "track_ids", "icons", "features")


def split(measured: Measurements) -> list[Row]:
    fits = {name: fit.tolist() for name, fit in measured.fits.items()}
    columns: list[Any] = [getattr(measured, name) for name in _COLUMNS]
    parents = [] if measured.parents is None else measured.parents.tolist()
    columns.append([None if at < 0 else measured.xyxy[at] for at in parents] or None)
    return [
        Row(
            {name: fit[index] for name, fit in fits.items()},
            {name: column[index] for name, column in measured.columns.items()},
            *(None if column is None else column[index] for column in columns),  # type: ignore[arg-type]
        )
        for index in range(len(measured))
    ]


def join(rows: Sequence[Row], like: Measurements) -> Measurements:
    """The rows as a table with the columns, and the picture size, of `like`."""
    columns: dict[str, Any] = {}
    for name in _COLUMNS:
        if (model := getattr(like, name)) is not None:
            cells = [getattr(row, name) for row in rows]
            listed = name in _LISTS
            columns[name] = (
                cells if listed else np.array(cells, float).reshape(-1, *model.shape[1:])
            )
    fits = {name: np.array([row.fits.get(name, 0.0) for row in rows]) for name in like.fits}
    own = {name: np.array([row.columns.get(name, 0.0) for row in rows]) for name in like.columns}
    if like.parents is not None:
        columns["parents"] = np.array([_parent(row, columns["xyxy"]) for row in rows], np.intp)
    return replace(like, fits=fits, columns=own, **columns)


def _parent(row: Row, xyxy: Floats) -> int:
    """Its number among these boxes, if it is still there."""
    if row.parent_xyxy is None:
        return -1
    overlaps = iou(xyxy, row.parent_xyxy) * (xyxy != row.xyxy).any(axis=1)
    return int(overlaps.argmax()) if overlaps.max() >= SAME_PARENT else -1
