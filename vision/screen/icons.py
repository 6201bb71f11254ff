"""Naming icons and logos, by a small network that has seen many families of them."""

from collections.abc import Iterable, Sequence
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.networks import session
from singleout.vision.region import Image

SIDE_PX = 32
MAX_NAMES, MIN_DEGREE = 5, 0.02
BATCH = 32
# Of a box's shorter side: how much of its icon may lie outside it.
MARGIN = 0.12
# Of the strongest ink. Fainter pixels are blur or shading, and do not count towards a glyph's size.
MIN_INK = 0.2
# Of a face's sides: how far in its edge and its rounded corners may reach.
FACE_INSET = 0.18
# In sizes of the glyph on a face: how much of the face is kept. A logo's face is part of the logo.
FACE_KEPT = 1.8

_MEAN = np.full((1, 3), 1 / 3)


def name_icons(image_rgb: Image, boxes: Iterable[Sequence[int]]) -> list[dict[str, float]]:
    """For each box, as (x0, y0, x1, y1), the likeliest names of its icon and their degrees.

    The best come first. A box may be a little off, or hold a button's face round the icon.
    """
    tiles = np.array([tile(image_rgb, box) for box in boxes], np.uint8)
    named: list[dict[str, float]] = []
    for start in range(0, len(tiles), BATCH):
        batch = tiles[start : start + BATCH]
        degrees = session(__package__, "icons").run(None, {"tiles": batch})[0]
        degrees[(batch == batch[:, :1, :1]).all(axis=(1, 2, 3))] = 0  # nothing is drawn
        named += map(_best, degrees)
    return named


@cache
def icon_names() -> tuple[str, ...]:
    """Every name that an icon may be given."""
    metadata = session(__package__, "icons").get_modelmeta().custom_metadata_map
    return tuple(metadata["names"].split(","))


def _best(degrees: NDArray[np.float32]) -> dict[str, float]:
    likely = sorted(np.flatnonzero(degrees >= MIN_DEGREE), key=lambda at: -degrees[at])
    return {icon_names()[at]: float(degrees[at]) for at in likely[:MAX_NAMES]}


def tile(image_rgb: Image, box: Sequence[int]) -> Image:
    """An icon as the network sees it: cut tight, and fitted into a square of its ground."""
    x0, y0, x1, y1 = map(int, box)
    margin = 1 + round(MARGIN * min(x1 - x0, y1 - y0))
    left, top = max(0, x0 - margin), max(0, y0 - margin)
    around = image_rgb[top : max(0, y1 + margin), left : max(0, x1 + margin)]
    inside = np.s_[max(0, y0) - top : max(0, y1 - top), max(0, x0) - left : max(0, x1 - left)]
    square = np.zeros((SIDE_PX, SIDE_PX, 3), np.uint8)
    if not around[inside].size:
        return square
    ground = _ground(around)
    thing = _trimmed(around, ground, inside)
    glyph = _without_wide_face(thing)
    if glyph.size < thing.size / 2:
        ground = _ground(glyph)
    scale = (SIDE_PX - 2) / max(glyph.shape[:2])
    height, width = (max(1, round(scale * side)) for side in glyph.shape[:2])
    method = cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR
    x, y = (SIDE_PX - width) // 2, (SIDE_PX - height) // 2
    fitted = cv2.resize(glyph, (width, height), interpolation=method)
    right, bottom = SIDE_PX - width - x, SIDE_PX - height - y
    cv2.copyMakeBorder(fitted, y, bottom, x, right, cv2.BORDER_CONSTANT, square, ground)
    return square


def _ground(pixels: Image) -> tuple[int, ...]:
    """The median colour of the outermost pixels."""
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    rim.sort(axis=0, kind="stable")
    return tuple(rim[len(rim) // 2].tolist())


def _ink(pixels: Image, ground: Sequence[int]) -> Image:
    return np.asarray(cv2.transform(cv2.absdiff(pixels, np.array([*ground, 0.0])), _MEAN), np.uint8)


def _trimmed(around: Image, ground: Sequence[int], inside: tuple[slice, slice]) -> Image:
    """Cut to the marks whose middles are inside the box. The others belong to its neighbours."""
    ink, (rows, columns) = _ink(around, ground), inside
    marked = (ink > int(MIN_INK * ink[inside].max())).view(np.uint8)
    outlines, _ = cv2.findContours(marked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    own = []
    for outline in outlines:
        x, y, width, height = cv2.boundingRect(outline)
        is_level = rows.start <= y + height / 2 <= rows.stop
        if is_level and columns.start <= x + width / 2 <= columns.stop:
            own.append(outline)
    if not own:
        return around[inside]
    x, y, width, height = cv2.boundingRect(np.concatenate(own))
    return around[y : y + height, x : x + width]


def _without_wide_face(thing: Image) -> Image:
    """A small glyph on a large, even face is shown with only the face near it."""
    inset = round(FACE_INSET * min(thing.shape[:2]))
    middle = thing[inset : thing.shape[0] - inset, inset : thing.shape[1] - inset]
    ink = _ink(middle, middle[0, 0].tolist())
    x, y, width, height = cv2.boundingRect((ink > int(MIN_INK * ink.max())).view(np.uint8))
    if not (0 < x < ink.shape[1] - width and 0 < y < ink.shape[0] - height):
        return thing
    x, y = inset + x + width // 2, inset + y + height // 2
    reach = round(FACE_KEPT * max(width, height) / 2)
    return thing[max(0, y - reach) : y + reach + 1, max(0, x - reach) : x + reach + 1]
