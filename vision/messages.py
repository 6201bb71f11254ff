"""Pixels from ROS's Image and CompressedImage messages, read by their fields.

rosbags-image cannot take this over: it ignores the padding of rows, and the format of a
compressed message, which says whether it holds depth and in what order its colours come.
"""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.reading import Picture, read_image

# Each encoding's sample type, its samples a pixel, and its conversion to RGB.
COLORS: dict[str, tuple[str, int, int | None]] = {
    **{
        f"{order}{8 * size}": (f"u{size}", samples, code)
        for size in (1, 2)
        for order, samples, code in [
            ("rgb", 3, None),
            ("bgr", 3, cv2.COLOR_BGR2RGB),
            ("rgba", 4, cv2.COLOR_RGBA2RGB),
            ("bgra", 4, cv2.COLOR_BGRA2RGB),
            ("mono", 1, cv2.COLOR_GRAY2RGB),
            ("bayer_rggb", 1, cv2.COLOR_BayerRGGB2RGB),
            ("bayer_bggr", 1, cv2.COLOR_BayerBGGR2RGB),
            ("bayer_gbrg", 1, cv2.COLOR_BayerGBRG2RGB),
            ("bayer_grbg", 1, cv2.COLOR_BayerGRBG2RGB),
        ]
    },
    # cv_bridge names an OpenCV image so when it is not told the order.
    "8uc1": ("u1", 1, cv2.COLOR_GRAY2RGB),
    "8uc3": ("u1", 3, cv2.COLOR_BGR2RGB),
    "8uc4": ("u1", 4, cv2.COLOR_BGRA2RGB),
    **dict.fromkeys(["yuv422", "uyvy"], ("u1", 2, cv2.COLOR_YUV2RGB_UYVY)),
    **dict.fromkeys(["yuv422_yuy2", "yuyv"], ("u1", 2, cv2.COLOR_YUV2RGB_YUY2)),
}
DEPTHS = {"16uc1": "u2", "mono16": "u2", "32fc1": "f4"}
PNG = b"\x89PNG"
DEPTH_HEADER = 12  # bytes that compressedDepth puts before its PNG


def read_frame(frame: Any, *, channels: str = "rgb") -> Picture:
    """Read a message, or anything that `read_image` takes."""
    is_message = hasattr(frame, "header") and hasattr(frame, "data")
    if is_message and (hasattr(frame, "encoding") or hasattr(frame, "format")):
        return read_image(message_rgb(frame))
    return read_image(frame, channels=channels)


def message_rgb(message: Any) -> NDArray[Any]:
    """The RGB pixels of an Image or a CompressedImage, from a bag or from a running node."""
    encoding = _encoding(message)
    if encoding in DEPTHS and encoding not in COLORS:
        raise ValueError(f"the images are depth ({encoding}), not colour")
    if hasattr(message, "format"):
        rgb = read_image(bytes(message.data)).rgb
        if encoding.startswith("bayer") and encoding in COLORS:
            return _converted(rgb[..., 0], encoding)
        # OpenCV writes as if it were given BGR. TIFF is given the image as it is, unconverted.
        swapped = "compressed rgb" in message.format or (
            message.format.strip().endswith("tiff compressed") and encoding.startswith("rgb")
        )
        return rgb[..., ::-1].copy() if swapped else rgb
    if encoding not in COLORS:
        raise ValueError(f"cannot read the encoding {encoding!r}; use one of {', '.join(COLORS)}")
    return _converted(_samples(message, *COLORS[encoding][:2]), encoding)


def message_depth(message: Any) -> NDArray[Any]:
    """A depth image, of integers (usually millimetres) or of float metres."""
    encoding = _encoding(message)
    if not hasattr(message, "format"):
        if encoding not in DEPTHS:
            raise ValueError(f"depth must be 16UC1 or 32FC1, got {message.encoding!r}")
        return _samples(message, DEPTHS[encoding], 1)[..., 0]
    if "rvl" in message.format.lower():
        raise ValueError("depth compressed as RVL cannot be read; record it raw or as PNG")
    data = bytes(message.data)
    start = DEPTH_HEADER if data.startswith(PNG, DEPTH_HEADER) else 0
    encoded = np.frombuffer(data, np.uint8)[start:]
    values = cv2.imdecode(encoded, cv2.IMREAD_UNCHANGED) if data else None
    if values is None or values.ndim != 2 or values.itemsize == 1:
        raise ValueError(f"compressed depth must be a 16-bit PNG or TIFF, got {message.format!r}")
    if DEPTHS.get(encoding) != "f4" or not start:
        return values
    # Floats are stored as their inverses, with the two numbers that undo that in the header.
    a, b = np.frombuffer(data, "<f4", count=2, offset=4)
    holes = np.zeros(values.shape, np.float32)
    return np.asarray(np.divide(a, values - b, out=holes, where=values > 0))


def _encoding(message: Any) -> str:
    named: str = message.format if hasattr(message, "format") else message.encoding
    return named.partition(";")[0].strip().lower()


def _samples(message: Any, kind: str, per_pixel: int) -> NDArray[Any]:
    """H x W x `per_pixel`, in this machine's byte order, without the padding of each row."""
    height, width, step = message.height, message.width, message.step
    dtype = np.dtype(kind).newbyteorder(">" if message.is_bigendian else "<")
    data, row = np.frombuffer(message.data, np.uint8), width * per_pixel * dtype.itemsize
    if not 0 < row <= step or not 0 < height * step <= len(data):
        raise ValueError(
            f"a {width} x {height} {message.encoding} image cannot have a step of {step} and"
            f" {len(data)} bytes"
        )
    rows = np.ascontiguousarray(data[: height * step].reshape(height, step)[:, :row])
    return rows.view(dtype).astype(kind).reshape(height, width, per_pixel)


def _converted(samples: NDArray[Any], encoding: str) -> NDArray[Any]:
    code = COLORS[encoding][2]
    try:
        return samples if code is None else cv2.cvtColor(samples, code)
    except cv2.error:
        height, width = samples.shape[:2]
        raise ValueError(f"a {encoding} image cannot be {width} x {height}") from None
