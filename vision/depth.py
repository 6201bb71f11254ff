"""Positions and sizes in metres, from a depth image that is aligned with the picture."""

import math
from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import PIL.Image
from numpy.typing import NDArray

from singleout.vision.camera import camera_of, check_frames
from singleout.vision.click import without_hole
from singleout.vision.masks import contours, insets
from singleout.vision.measurements import Measurements
from singleout.vision.messages import message_depth
from singleout.vision.region import Floats, Image, Mask
from singleout.vision.sensor import Sensor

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
SATURATED = 65535
MILLIMETRE = 0.001
# A point is firmly on an object with this share of its greatest distance from the edge. Where the
# middle is not, the firmest of those about as near to it as the nearest is taken.
FIRM_SHARE, NEAR_ENOUGH = 0.5, 1.2
# The nearest readings are judged by this quantile, so that a few stray ones do not count.
NEAR_QUANTILE = 0.1
# Readings this near the table, as a share of its distance, may be of the table.
ON_THE_TABLE = 0.025
# An object is seen through if most readings are the table's, in about the table's colour, while
# this share of them stand clear of it.
STANDING_SHARE, TINT = 0.05, 60.0
# The table is read this far outside the box, as a share of its longer side, at this many places.
SURROUND, AROUND = 0.12, 16
_BORDER = np.pad(np.zeros((AROUND - 2,) * 2, bool), 1, constant_values=True)


class _Surface(NamedTuple):
    """A pixel on an object and its depth; and pixels all over it, with theirs."""

    point_xy: Floats
    z: float = math.nan
    places_xy: Floats = np.zeros((0, 2))
    depths: Floats = np.zeros(0)


def locate(measured: Measurements, image_rgb: Image, depth: Any, sensor: Sensor) -> Measurements:
    """Add `position_m`, `extent_m`, `axis` and `width_m`, which are NaN with too few readings.

    The position is a point on the surface that the camera sees, in its optical frame, and the
    extent is the square root of the outline's area there. `depth` is distance along the optical
    axis, with holes as 0 or NaN.
    """
    check_frames(sensor.intrinsics, depth)
    depth, unit = _checked_depth(depth, measured.size, sensor.depth_unit)
    camera = camera_of(sensor.intrinsics, measured.size, sensor.rectified)
    found = [_surface(measured, i, image_rgb, depth, unit) for i in range(len(measured))]
    points = np.reshape([each.point_xy for each in found], (-1, 2))
    z = np.array([each.z for each in found])
    rays, across, down = (camera.rays(points + step) for step in ((0, 0), (1, 0), (0, 1)))
    pixel_areas = np.abs(np.linalg.det(np.stack([across - rays, down - rays], axis=1)))
    spans = np.reshape([_span(each, camera.rays) for each in found], (-1, 4))
    return replace(
        measured,
        position_m=np.column_stack([rays * z[:, None] + camera.baseline_m, z]),
        extent_m=z * np.sqrt(measured.area_px * pixel_areas),
        axis=spans[:, :3],
        width_m=spans[:, 3],
    )


def _span(surface: _Surface, rays_of: Callable[[Floats], Floats]) -> list[float]:
    """The unit vector along the object's points, and how wide the camera sees them across it."""
    if math.isnan(surface.z):
        return [math.nan] * 4
    z = surface.depths[:, None]
    points = np.hstack([rays_of(surface.places_xy) * z, z])
    middle = points.mean(axis=0)
    axis = np.linalg.eigh((points - middle).T @ (points - middle))[1][:, -1]
    sideways = np.cross(axis, middle)
    across = points @ sideways / (np.linalg.norm(sideways) or 1.0)
    return [*axis * np.sign(axis[np.abs(axis).argmax()]), float(np.ptp(across))]


def in_metres(depth: Any, size: tuple[int, int], sensor: Sensor) -> Floats:
    """The depth of a picture of this size, with NaN for holes."""
    return _metres(*_checked_depth(depth, size, sensor.depth_unit))


def _surface(
    measured: Measurements, index: int, image_rgb: Image, depth: NDArray[Any], unit: float
) -> _Surface:
    """Depths are those of a plane through the readings: holes add no bias."""
    xyxy, centroid_xy = measured.xyxy[index], measured.centroid_xy[index]
    x0, y0 = xyxy[:2].astype(int)
    if measured.masks is None:
        mask = np.ones((math.ceil(xyxy[3]) - y0, math.ceil(xyxy[2]) - x0), bool)
    elif (mask := measured.masks[index]).any() and measured.rgb is not None:
        mask = without_hole(mask, x0, y0, image_rgb, measured.rgb[index])
    step = max(1, math.isqrt(np.count_nonzero(mask) // SAMPLES))
    inset = insets(mask[::step, ::step])
    inset = inset / max(2 * inset.max(), 1)  # as a share of the width
    rows, columns = np.nonzero(inset > RIM_SHARE)
    inset = inset[rows, columns]
    rows, columns = y0 + step * rows, x0 + step * columns
    z, places = _metres(depth[rows, columns], unit), np.column_stack([columns, rows]) + 0.5
    read, band = np.isfinite(z), inset <= BAND_SHARE
    if not read.any() or read.mean() < MIN_SHARE_READ:
        return _Surface(centroid_xy)
    firm = inset >= FIRM_SHARE * inset.max()
    standing = _standing_clear(xyxy, places, z, image_rgb, depth, unit)
    if standing is not None:
        read = firm = standing
    elif _median(z[read & band]) < (1 - HOLLOW_SHARE) * _median(z[read & ~band]):
        read &= band
        firm = read & (z <= _median(z[read]))
    gaps = np.where(firm, np.hypot(*(places - centroid_xy).T), np.inf)
    if gaps.min() > step:  # the middle is not on it, as in a ring or an L
        centroid_xy = places[np.argmax(np.where(gaps <= gaps.min() * NEAR_ENOUGH, inset, 0))]
    deviation = np.abs(z - _median(z[read]))
    kept = deviation <= OUTLIER_DEVIATIONS * _median(deviation[read])
    kept &= True if standing is None else standing
    z, places = z[kept], places[kept]
    middle = places.mean(axis=0)
    slope = np.linalg.lstsq(places - middle, z - z.mean())[0]
    outline = np.vstack(contours(mask))[:, 0] + np.array([x0, y0]) if mask.any() else places
    body = np.argwhere(mask[::step, ::step])[:, ::-1] * step + (x0, y0) + 0.5
    every = np.vstack([centroid_xy, body, cv2.convexHull(outline.astype(np.float32))[:, 0] + 0.5])
    depths = np.clip(z.mean() + (every - middle) @ slope, z.min(), z.max())
    return _Surface(centroid_xy, float(depths[0]), every, depths)


def _standing_clear(
    xyxy: Floats, places: Floats, z: Floats, image_rgb: Image, depth: NDArray[Any], unit: float
) -> Mask | None:
    """Where a sensor sees through a clear thing, the readings of its label and its cap."""
    margin = SURROUND * (xyxy[2:] - xyxy[:2]).max()
    xs, ys = np.linspace(xyxy[:2] - margin, xyxy[2:] + margin, AROUND).T
    ring = np.stack(np.meshgrid(xs, ys), axis=-1)[_BORDER]
    ring = ring[((ring >= 0) & (ring < depth.shape[::-1])).all(axis=1)].astype(int)
    around = _metres(depth[ring[:, 1], ring[:, 0]], unit)
    ring, around = ring[np.isfinite(around)], around[np.isfinite(around)]
    if len(ring) < AROUND:
        return None
    # A plane's inverse depth is linear in the pixel.
    plane = np.linalg.lstsq(np.column_stack([ring, np.ones(len(ring))]), 1 / around)[0]
    if _median(np.abs(1 - around * (ring @ plane[:2] + plane[2]))) > ON_THE_TABLE / 2:
        return None
    heights = 1 - z * (places @ plane[:2] + plane[2])
    is_table, is_clear = np.abs(heights) < ON_THE_TABLE, heights > 2 * ON_THE_TABLE
    if is_table.mean() < 0.5 or is_clear.mean() < STANDING_SHARE:
        return None
    own, table = (
        np.median(image_rgb[each[:, 1], each[:, 0]], axis=0)
        for each in (places[is_table].astype(int), ring)
    )
    return is_clear if np.abs(own - table).max() < TINT else None


def _median(values: Floats) -> float:
    """Always one of the values, never a depth between two surfaces."""
    return float(np.sort(values)[(len(values) - 1) // 2]) if len(values) else math.nan


def _metres(readings: NDArray[Any], unit: float) -> Floats:
    """Readings in metres, with NaN for every kind of hole."""
    is_float = readings.dtype.kind == "f"
    is_read = np.isfinite(readings) if is_float else readings != np.int64(SATURATED)
    return np.where((readings > 0) & is_read, readings.astype(float) * unit, np.nan)


def read_depth(path: str | PathLike[str]) -> NDArray[Any]:
    if Path(path).suffix.lower() == ".npy":
        return np.asarray(np.load(path))
    with PIL.Image.open(path) as image:
        return np.asarray(image)


def _checked_depth(
    depth: Any, size: tuple[int, int], unit: float | None
) -> tuple[NDArray[Any], float]:
    """The readings, and the metres in one step of them."""
    if hasattr(depth, "header"):
        depth = message_depth(depth)
    elif isinstance(depth, str | PathLike):
        depth = read_depth(depth)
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
    if unit is None and array.dtype.kind == "f":
        step = max(1, math.isqrt(array.size // SAMPLES))
        sample = _metres(array[::step, ::step], 1.0)
        nearest = np.nanquantile(sample, NEAR_QUANTILE) if np.isfinite(sample).any() else 0
        if nearest > IMPLAUSIBLE_M:
            raise ValueError(
                f"float depth must be in metres, but the nearest readings are about {nearest:g};"
                " for millimetres, give depth_unit=0.001"
            )
    return array, unit or (1.0 if array.dtype.kind == "f" else MILLIMETRE)
