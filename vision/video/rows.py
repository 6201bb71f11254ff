"""Measurements taken apart by object, so that each can be carried to a later frame."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, runtime_checkable

import numpy as np

from singleout.vision.details import rough_masks
from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats, Mask


@runtime_checkable
class Sighted(Protocol):
    """`looks` that keep what the models saw of each object apart, so that it can be carried."""

    @property
    def sights(self) -> Sequence[Any]: ...

    def of(self, sights: Sequence[Any], xyxy: Floats, labels: Any) -> Any: ...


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
    sight: Any = None

    @property
    def side_px(self) -> float:
        return math.sqrt(max(self.area_px, 1.0))


_COLUMNS = Row.__slots__[2:-1]
_LISTS = ("masks", "labels", "texts", "other_texts", "track_ids")


def split(measured: Measurements) -> list[Row]:
    fits = {name: fit.tolist() for name, fit in measured.fits.items()}
    measured = replace(measured, masks=rough_masks(measured))
    columns: list[Any] = [getattr(measured, name) for name in _COLUMNS]
    columns.append(measured.looks.sights if isinstance(measured.looks, Sighted) else None)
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
    if isinstance(like.looks, Sighted):
        columns["looks"] = like.looks.of(
            [row.sight for row in rows], columns["xyxy"], columns.get("labels")
        )
    return replace(like, fits=fits, columns=own, **columns)
