"""Positions and sizes in metres, from a depth image that is aligned with the picture."""

import math
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

import cv2
import numpy as np
import PIL.Image
from numpy.typing import NDArray

from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats, Mask

SAMPLES = 900  # readings per object: enough to average a sensor's noise away
# Depth edges lie a few pixels off colour edges, so this share of the width is trimmed all round.
RIM_SHARE = 0.07
# Where the outer band of this width is nearer than the core by this share, the core is a gap, as
# in a roll of tape, and shows what lies behind.
BAND_SHARE, HOLLOW_SHARE = 0.18, 0.02
# Glass and black rubber return nothing but stray readings of what lies behind them.
MIN_SHARE_READ = 0.1
OUTLIER_DEVIATIONS = 4.5  # in median absolute deviations: three sigmas
# No depth camera sees this far, and none sees anything this few millimetres away.
IMPLAUSIBLE_M = 100.0
SATURATED_MM = 65535


def locate(measured: Measurements, depth: Any, intrinsics: Any) -> Measurements:
    """Add `position_m` and `extent_m`; both are NaN for an object with too few readings.

    The position is the middle of the surface that the camera sees, in its optical frame, and the
    extent is the square root of the outline's area there. `depth` is distance along the optical
    axis, as whole millimetres or as float metres, with holes as 0 or NaN. `intrinsics` is the 3 x 3
    matrix K, its nine values by rows, or (fx, fy, cx, cy).
    """
    depth = _checked_depth(depth, measured.size)
    fx, fy, cx, cy = _checked_intrinsics(intrinsics, measured.size)
    masks: Sequence[Mask | None] = measured.masks or [None] * len(measured)
    objects = zip(measured.xyxy, measured.centroid_xy, masks, strict=True)
    z = np.array([_distance_m(depth, *each) for each in objects])
    # Calibration puts the middle of the first pixel at 0, where we put its corner.
    rays = (measured.centroid_xy - 0.5 - (cx, cy)) / (fx, fy)
    return replace(
        measured,
        position_m=np.column_stack([rays * z[:, None], z]),
        extent_m=z * np.sqrt(measured.area_px / (fx * fy)),
    )


def _distance_m(depth: NDArray[Any], xyxy: Floats, centroid_xy: Floats, mask: Mask | None) -> float:
    """The depth at the centroid of a plane through the readings, so that holes add no bias."""
    x0, y0 = xyxy[:2].astype(int)
    if mask is None:
        mask = np.ones((math.ceil(xyxy[3]) - y0, math.ceil(xyxy[2]) - x0), bool)
    step = max(1, math.isqrt(np.count_nonzero(mask) // SAMPLES))
    inset = _inset(mask[::step, ::step])
    rows, columns = np.nonzero(inset > RIM_SHARE)
    band = inset[rows, columns] <= BAND_SHARE
    rows, columns = y0 + step * rows, x0 + step * columns
    z = _metres(depth[rows, columns])
    read = np.isfinite(z)
    if not read.any() or read.mean() < MIN_SHARE_READ:
        return math.nan
    if _median(z[read & band]) < (1 - HOLLOW_SHARE) * _median(z[read & ~band]):
        read &= band
    deviation = np.abs(z - _median(z[read]))
    kept = deviation <= OUTLIER_DEVIATIONS * _median(deviation[read])
    z, places = z[kept], np.column_stack([columns, rows])[kept] + 0.5
    middle = places.mean(axis=0)
    slope = np.linalg.lstsq(places - middle, z - z.mean())[0]
    return float(np.clip(z.mean() + slope @ (centroid_xy - middle), z.min(), z.max()))


def _median(values: Floats) -> float:
    """Always one of the values, never a depth between two surfaces."""
    return float(np.sort(values)[(len(values) - 1) // 2]) if len(values) else math.nan


def _inset(mask: Mask) -> Floats:
    """How far inside the mask each pixel lies, as a share of the mask's width."""
    framed = cv2.copyMakeBorder(mask.astype(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    inset = cv2.distanceTransform(framed, cv2.DIST_L2, 3)[1:-1, 1:-1]
    return np.asarray(inset / max(2 * inset.max(), 1))


def _metres(readings: NDArray[Any]) -> Floats:
    """Readings in metres, with NaN for every kind of hole."""
    if readings.dtype.kind == "f":
        return np.where((readings > 0) & np.isfinite(readings), readings.astype(float), np.nan)
    return np.where((readings > 0) & (readings != np.int64(SATURATED_MM)), readings / 1000, np.nan)


def _checked_depth(depth: Any, size: tuple[int, int]) -> NDArray[Any]:
    if isinstance(depth, str | PathLike):
        with PIL.Image.open(depth) as image:
            depth = np.asarray(image)
    array = np.asarray(depth)
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if array.ndim != 2 or array.dtype.kind not in "uif" or array.itemsize == 1:
        raise ValueError(
            "depth must be H x W, in 16-bit millimetres or float metres, got"
            f" {array.dtype} with shape {array.shape}; read a file with cv2.IMREAD_UNCHANGED"
        )
    if array.shape != size[::-1]:
        raise ValueError(
            f"depth is {array.shape[1]} x {array.shape[0]} but the picture is"
            f" {size[0]} x {size[1]}; use depth that is aligned to the colour camera"
        )
    if array.dtype.kind == "f":
        step = max(1, math.isqrt(array.size // SAMPLES))
        sample = _metres(array[::step, ::step])
        if np.isfinite(sample).any() and (nearest := np.nanquantile(sample, 0.1)) > IMPLAUSIBLE_M:
            raise ValueError(
                f"float depth must be in metres, but the nearest readings are about {nearest:g};"
                " divide millimetres by 1000"
            )
    return array


def _checked_intrinsics(intrinsics: Any, size: tuple[int, int]) -> tuple[float, ...]:
    expected = "intrinsics must be the 3 x 3 matrix K, its 9 values by rows, or (fx, fy, cx, cy)"
    try:
        values = np.asarray(intrinsics, float)
    except (TypeError, ValueError):
        raise ValueError(f"{expected}, got a {type(intrinsics).__name__}") from None
    if values.shape not in {(3, 3), (9,), (4,)}:
        raise ValueError(f"{expected}, got shape {values.shape}")
    values = values.ravel()
    fx, fy, cx, cy = values[[0, 4, 2, 5] if len(values) == 9 else ...].tolist()
    if not (np.isfinite(values).all() and min(fx, fy) > 0):
        raise ValueError(
            f"intrinsics must be finite, with fx and fy above 0, got {values.tolist()};"
            " is the camera calibrated?"
        )
    if len(values) == 9 and values[6:].tolist() != [0, 0, 1]:
        raise ValueError(
            f"the last row of K must be (0, 0, 1), got {values[6:].tolist()}; is it transposed?"
        )
    if not (0 <= cx < size[0] and 0 <= cy < size[1]) or max(fx, fy) < max(size) / 20:
        raise ValueError(
            f"intrinsics (fx {fx:g}, fy {fy:g}, cx {cx:g}, cy {cy:g}) do not fit a {size[0]} x"
            f" {size[1]} picture; give them in pixels, for this resolution"
        )
    return fx, fy, cx, cy
