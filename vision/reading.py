"""One reader for files, bytes, PIL images and arrays."""

import io
import os
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import PIL.ExifTags
import PIL.Image
import PIL.ImageOps
from numpy.typing import NDArray

from singleout.vision.extras import require
from singleout.vision.region import Image

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | PIL.Image.Image | NDArray[Any]

MAX_PIXELS = 178_956_970  # where Pillow refuses a file as a decompression bomb
TURNS = range(2, 9)  # the EXIF orientations of a picture that is not stored upright
HEAD = 64  # bytes that tell what a file is
HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
# What people most often pass by mistake, by its first bytes.
LOOKALIKES = {
    b"%pdf": "a PDF; export the page as PNG",
    b"%!ps": "PostScript; export it as PNG",
    b"<svg": "an SVG drawing; export it as PNG",
    b"<?xml": "XML, perhaps an SVG drawing; export it as PNG",
    b"<!doctype html": "a web page; perhaps a download failed",
    b"<html": "a web page; perhaps a download failed",
    b"version https://git-lfs": "a Git LFS pointer; run git lfs pull",
}


@dataclass(frozen=True)
class Picture:
    """Upright sRGB pixels, H x W x 3, laid over white where `alpha` (H x W) lets it through.

    `orientation` is the EXIF code of the turn that made it upright, and 1 if there was none.
    """

    rgb: Image
    alpha: Image | None = None
    orientation: int = 1
    from_pil: bool = False


def read_image(source: Source, *, channels: str = "rgb") -> Picture:
    """Read a picture as a viewer would show it. `channels` is the order of an array's last axis.

    >>> read_image(np.array([[[255, 0, 0]]], np.uint8), channels="bgr").rgb.tolist()
    [[[0, 0, 255]]]
    """
    if channels not in ("rgb", "bgr"):
        raise ValueError(f'channels must be "rgb" or "bgr", got {channels!r}')
    if isinstance(source, np.ndarray):
        return _from_array(source, bgr=channels == "bgr")
    if isinstance(source, PIL.Image.Image):
        return replace(_from_pil(source, "the image"), from_pil=True)
    if isinstance(source, bytes | bytearray | memoryview):
        return _decode(io.BytesIO(source), bytes(source[:HEAD]), "the data")
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        with path.open("rb") as file:
            head = file.read(HEAD)
            # Given a path, Pillow imports only the decoder that it needs. A pipe opens only once.
            whole = path if file.seekable() else io.BytesIO(head + file.read())
            return _decode(whole, head, source)
    raise ValueError(
        f"an image must be a path, bytes, a PIL image or a NumPy array, got {type(source).__name__}"
    )


def _decode(file: Path | io.BytesIO, head: bytes, name: object) -> Picture:
    if not head:
        raise ValueError(f"{name} is empty")
    for start, kind in LOOKALIKES.items():
        if head.lstrip().lower().startswith(start):
            raise ValueError(f"{name} is not an image but {kind}")
    if head[4:8] == b"ftyp" and head[8:12] in HEIC_BRANDS and b"avif" not in head:
        require("pi_heif", extra="heic", purpose="Reading HEIC").register_heif_opener()
    try:
        with warnings.catch_warnings(action="ignore", category=PIL.Image.DecompressionBombWarning):
            image = PIL.Image.open(file)
    except PIL.Image.DecompressionBombError as error:
        raise ValueError(f"{name} is too large: {error}") from error
    except PIL.UnidentifiedImageError as error:
        raise ValueError(f"{name} is not an image in a known format, such as PNG") from error
    except (OSError, ValueError) as error:
        raise OSError(f"{name} is damaged or cut short: {error}") from error
    with image:
        if image.format == "EPS":  # Pillow would run it, through Ghostscript
            raise ValueError(f"{name} is not an image but {LOOKALIKES[b'%!ps']}")
        return _from_pil(image, name)


def _from_pil(image: PIL.Image.Image, name: object) -> Picture:
    try:
        image.load()
        orientation = image.getexif().get(PIL.ExifTags.Base.Orientation, 1)
        if orientation in TURNS:
            image = PIL.ImageOps.exif_transpose(image)
    except (OSError, SyntaxError, EOFError, ValueError, RuntimeError) as error:
        raise OSError(f"{name} is damaged or cut short: {error}") from error
    profile = image.info.get("icc_profile")
    alpha = None
    if image.mode.startswith(("I", "F")):
        deep = np.asarray(image)
        if "transparency" in image.info:
            alpha = _to_uint8(deep != image.info["transparency"])
        image = PIL.Image.fromarray(_to_uint8(deep))
    elif image.has_transparency_data:
        grey = image.mode in ("1", "L", "LA", "La")
        image = image.convert("LA" if grey else "RGBA")
        alpha = np.asarray(image.getchannel("A"))
        image = image.convert("L" if grey else "RGB")
    if image.mode not in ("L", "RGB", "CMYK"):
        image = image.convert("RGB")
    if profile:
        image = _to_srgb(image, profile)
    pixels = np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
    _check_size(pixels)
    picture = _over_white(pixels, alpha)
    return replace(picture, orientation=orientation) if orientation in TURNS else picture


def _to_srgb(image: PIL.Image.Image, profile: bytes) -> PIL.Image.Image:
    from PIL import ImageCms

    try:
        srgb = ImageCms.createProfile("sRGB")
        transform = ImageCms.buildTransform(io.BytesIO(profile), srgb, image.mode, "RGB")
    except ImageCms.PyCMSError:
        return image  # as browsers do with a profile that is broken or for another colour space
    return transform.apply(image)


def _from_array(array: NDArray[Any], *, bgr: bool) -> Picture:
    if array.ndim == 2:
        array = array[..., None]
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4:
        first = array.ndim == 3 and array.shape[0] in (1, 3, 4)
        raise ValueError(
            f"an image array must be H x W, H x W x 3 or H x W x 4, got shape {array.shape}"
            + ("; move the channels last with transpose(1, 2, 0)" if first else "")
        )
    _check_size(array)
    pixels, alpha = _to_uint8(array), None
    if pixels.shape[2] in (2, 4):
        pixels, alpha = pixels[..., :-1], np.ascontiguousarray(pixels[..., -1])
    if pixels.shape[2] == 1:
        pixels = pixels.repeat(3, axis=2)
    elif bgr:
        pixels = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB), np.uint8)
    return _over_white(np.ascontiguousarray(pixels), alpha)


def _check_size(pixels: NDArray[Any]) -> None:
    height, width = pixels.shape[:2]
    if not 0 < width * height <= MAX_PIXELS:
        raise ValueError(f"an image must have 1 to {MAX_PIXELS:,} pixels, got {width} x {height}")


def _to_uint8(array: NDArray[Any]) -> Image:
    """Scale to 0-255 from the narrowest usual range that holds the values."""
    if array.dtype == np.uint8:
        return array
    kind = array.dtype.kind
    if kind not in "buif":
        raise ValueError(f"an image array must hold numbers, got dtype {array.dtype}")
    low, high = float(array.min()), float(array.max())
    if kind == "u" and array.itemsize == 2:
        whites = [65535] if high > 255 else [255]
    else:
        whites = {"b": [1], "f": [1, 255]}.get(kind, [255, 65535])
    overshoot = 0.1 if kind == "f" else 0  # as resampling leaves
    for white in whites:
        if low >= -overshoot * max(high, 1) and high <= white * (1 + overshoot):
            scaled = np.multiply(array, 255 / white, dtype=np.float32)
            return np.asarray(scaled.clip(0, 255, out=scaled).round(out=scaled), np.uint8)
    raise ValueError(
        f"pixel values must lie from 0 to {' or '.join(map(str, whites))}, got {low:g} to {high:g}"
    )


def _over_white(rgb: Image, alpha: Image | None) -> Picture:
    if alpha is None or alpha.min() == 255:
        return Picture(rgb)
    page = PIL.Image.new("RGB", (rgb.shape[1], rgb.shape[0]), "white")
    page.paste(PIL.Image.fromarray(rgb), mask=PIL.Image.fromarray(alpha))
    return Picture(np.asarray(page), alpha)
