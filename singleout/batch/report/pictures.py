"""The report's pictures: at full size while they fit the page's budget, and then reduced."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from singleout.batch.digests import picture_digest
from singleout.batch.workers import Workers, each_done
from singleout.files.pages import data_uri

if TYPE_CHECKING:
    import PIL.ImageFilter

    from singleout.vision.reading import Picture
    from singleout.vision.region import Image

# These keep the page within some tens of megabytes, which a browser opens at once.
FULL_SIZE_BYTES, REDUCED_PIXELS = 40_000_000, 200_000_000
# For one picture. The side is the longest that WebP allows.
MIN_PIXELS, MAX_REDUCED_PIXELS, MAX_PIXELS, MAX_SIDE_PX = 12_000, 300_000, 16_000_000, 16_383
# Flat art has few colours, and is both smaller and sharper when stored without loss.
MAX_FLAT_COLORS = 8192
QUALITY, LOSSLESS_EFFORT = 75, 10
# Between this many levels of each channel, simulated colours are interpolated.
TABLE_LEVELS = 17
# So many checks lie along a transparent picture, and they are this much darker than white.
CHECKS, CHECK_SHADES = 48, (60, 80)


@dataclass(frozen=True)
class View:
    """A picture, as it is or as someone with a colour-vision `deficiency` sees it."""

    path: Path
    deficiency: str | None = None


class Embedded(msgspec.Struct):
    """`size` is the original's, in which boxes are given. `digest` is its file's."""

    size: tuple[int, int]
    uri: str
    reduced: bool
    digest: str


def embedded(views: Sequence[View], pool: Workers) -> Iterator[Embedded | None]:
    """Each view in turn, so the ones that matter most go first. None where it cannot be read."""
    done, spent = 0, 0
    for _, picture in each_done(pool, partial(_embed, pixels=MAX_PIXELS), views):
        yield picture
        done, spent = done + 1, spent + len(picture.uri if picture else "")
        if spent > FULL_SIZE_BYTES:
            break
    if rest := views[done:]:
        pixels = min(max(REDUCED_PIXELS // len(rest), MIN_PIXELS), MAX_REDUCED_PIXELS)
        yield from (picture for _, picture in each_done(pool, partial(_embed, pixels=pixels), rest))


def _embed(view: View, *, pixels: int) -> Embedded | None:
    import PIL.Image

    from singleout.vision.reading import read_image

    if not view.path.is_file():
        return None
    try:
        image = PIL.Image.fromarray(_over_checks(read_image(view.path)))
    except (ValueError, OSError, MemoryError):
        return None
    width, height = image.size
    side_px = min(max(width, height) * (pixels / (width * height)) ** 0.5, MAX_SIDE_PX)
    image.thumbnail((side_px, side_px))
    if view.deficiency:
        image = image.filter(_simulation(view.deficiency))
    reduced, file = image.size != (width, height), io.BytesIO()
    if not reduced and image.getcolors(MAX_FLAT_COLORS):
        image.save(file, "WEBP", lossless=True, quality=LOSSLESS_EFFORT, method=1)
    else:
        image.save(file, "WEBP", quality=QUALITY, method=2)
    uri = data_uri(file.getvalue(), "image/webp")
    return Embedded((width, height), uri, reduced, picture_digest(view.path))


def _over_checks(picture: "Picture") -> "Image":
    """What is transparent shows grey checks, on which white and black shapes can both be seen."""
    import numpy as np

    if picture.alpha is None:
        return picture.rgb
    side = max(max(picture.alpha.shape) // CHECKS, 1)
    rows, columns = (np.arange(length) // side % 2 > 0 for length in picture.alpha.shape)
    shade = np.where(rows[:, None] ^ columns, *map(np.uint16, CHECK_SHADES))
    dimming = (shade * (255 - picture.alpha) // 255).astype(np.uint8)[..., None]
    return picture.rgb - np.minimum(dimming, picture.rgb)


@cache
def _simulation(deficiency: str) -> "PIL.ImageFilter.Color3DLUT":
    import numpy as np
    import PIL.ImageFilter

    from singleout.vision.cvd import simulate

    levels = np.linspace(0, 255, TABLE_LEVELS)
    blue, green, red = np.meshgrid(levels, levels, levels, indexing="ij")
    seen = simulate(np.stack([red, green, blue], axis=-1).reshape(-1, 3), deficiency)
    return PIL.ImageFilter.Color3DLUT(TABLE_LEVELS, (seen / 255).ravel().tolist())
