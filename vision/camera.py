"""From pixels to rays, given a pinhole's numbers or a ROS CameraInfo."""

from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np

from singleout.vision.region import Floats

LENS_MODELS = ("", "plumb_bob", "rational_polynomial", "equidistant")
# Where the raw and the rectified picture put things closer than this, in metres at one metre's
# distance, it does not matter which of them was given.
SAME_RAY = 0.004
UNDISTORTING = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 50, 1e-3
# A focal length under this share of the picture's side is in millimetres or in shares.
MIN_FOCAL_SHARE = 0.05


@dataclass(frozen=True)
class Camera:
    """`pinhole` is (fx, fy, cx, cy) on the whole sensor, where a pixel of the picture is `binning`
    wide and the first is at `corner_xy`. `baseline_m` is how far off a stereo pair's origin it is.
    """

    pinhole: tuple[float, ...]
    distortion: Floats = field(default_factory=lambda: np.zeros(0))
    is_fisheye: bool = False
    corner_xy: tuple[int, int] = (0, 0)
    binning: tuple[int, int] = (1, 1)
    baseline_m: tuple[float, float] = (0.0, 0.0)

    def rays(self, points_xy: Floats) -> Floats:
        """The x and y, at a depth of 1, of what is seen at each point of the picture."""
        fx, fy, cx, cy = self.pinhole
        # Calibration puts the middle of the first pixel at 0, where we put its corner.
        points = points_xy * self.binning + self.corner_xy - 0.5
        if self.distortion.any() and len(points):
            matrix, listed = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]), points[:, None]
            if self.is_fisheye:
                rays = cv2.fisheye.undistortPoints(listed, matrix, self.distortion[:4])
                return np.reshape(rays, (-1, 2))
            straight = cv2.undistortImagePoints(listed, matrix, self.distortion, None, UNDISTORTING)
            points = np.asarray(straight, float).reshape(-1, 2)
        return np.asarray((points - (cx, cy)) / (fx, fy))


def camera_of(intrinsics: Any, size: tuple[int, int], rectified: bool | None) -> Camera:
    """The camera that took a picture of this size."""
    if not hasattr(intrinsics, "distortion_model"):
        return Camera(_pinhole(intrinsics, size))
    raw, straight = _cameras(intrinsics, size)
    if rectified is None and raw.distortion.any():
        corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1), (0.5, 0.5)]) * size
        if np.abs(raw.rays(corners) - straight.rays(corners)).max() > SAME_RAY:
            raise ValueError(
                "a CameraInfo describes both the raw picture and the rectified one, which differ;"
                " say which this is, with rectified=True or False (--rectified or --raw)"
            )
    return raw if rectified is False else straight


def check_frames(*messages: Any) -> None:
    """Refuse ROS messages that were taken from different places."""
    names = (getattr(getattr(each, "header", None), "frame_id", "") for each in messages)
    first, *others = [name.strip("/") for name in names if name] or [""]
    if other := next((name for name in others if name != first), None):
        raise ValueError(
            f"the picture is in the optical frame {first}, but its depth or CameraInfo is in"
            f" {other}; use those that are aligned to the colour camera"
        )


def _cameras(info: Any, size: tuple[int, int]) -> tuple[Camera, Camera]:
    """Those of the raw picture and of the rectified one. ROS 1 names its fields in capitals."""
    k, d, p = (np.array(getattr(info, n if hasattr(info, n) else n.upper()), float) for n in "kdp")
    roi, whole = info.roi, (info.width, info.height)
    binning = max(info.binning_x, 1), max(info.binning_y, 1)
    expected = (roi.width or whole[0]) // binning[0], (roi.height or whole[1]) // binning[1]
    if expected != size:
        raise ValueError(
            f"the CameraInfo is for a {expected[0]} x {expected[1]} picture, but this one is"
            f" {size[0]} x {size[1]}"
        )
    if d.any() and info.distortion_model not in LENS_MODELS:
        raise ValueError(
            f"the distortion model must be one of {', '.join(LENS_MODELS[1:])}, got"
            f" {info.distortion_model!r}"
        )
    corner, p = (roi.x_offset, roi.y_offset), p.reshape(3, 4)
    raw = Camera(_pinhole(k, whole), d, info.distortion_model == "equidistant", corner, binning)
    pinhole = _pinhole(p[:, :3], whole) if p.any() else raw.pinhole
    baseline = -p[0, 3] / pinhole[0], -p[1, 3] / pinhole[1]
    return raw, Camera(pinhole, corner_xy=corner, binning=binning, baseline_m=baseline)


def _pinhole(intrinsics: Any, size: tuple[int, int]) -> tuple[float, ...]:
    expected = (
        "intrinsics must be a CameraInfo, the 3 x 3 matrix K, its 9 values, or (fx, fy, cx, cy)"
    )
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
    if not (0 <= cx < size[0] and 0 <= cy < size[1]) or max(fx, fy) < MIN_FOCAL_SHARE * max(size):
        raise ValueError(
            f"intrinsics (fx {fx:g}, fy {fy:g}, cx {cx:g}, cy {cy:g}) do not fit a {size[0]} x"
            f" {size[1]} picture; give them in pixels, for this resolution"
        )
    return fx, fy, cx, cy
