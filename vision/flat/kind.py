"""Flat art or photograph, from a thumbnail."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.color import block_means, distance
from singleout.vision.flat.edges import SAMPLE_ROWS, grain, slope_of
from singleout.vision.masks import grow, pieces, shrink
from singleout.vision.region import Image, Mask

THUMBNAIL_PX = 30_000
PAGE_SHARE = 0.3  # of a drawing on a plain page, its four commonest colours cover more
PAGE_SPREAD = 12  # how far compression moves a page's colour
CLEARANCE_PX = 6  # from any edge, so that the blurs below see none
SHADING = 0.5  # levels by which light and shadow bend a surface away from a straight gradient
EVEN = 0.6  # levels by which an even fill may differ from its surroundings
SHADED_SHARE = 0.01
CUTOUTS = 5  # fewer solids may each happen to show one face
TABLE_SHARE = (0.5, 0.88)  # with more bare table, things are too small here to show their faces
CREASES = 0.1  # the share of edges that may lie inside things, not around them
FACE_PX = 12
OPEN_SHARE = 0.08  # with less room than this between its edges, a picture is all texture
FINE_PAGE, INK = 0.45, 80  # the page's share of a fine pattern, and the contrast of its ink
FINE_MARKS = 7  # that a row of pixels crosses in such a pattern
GOLDEN = 0.618034
SENSOR_NOISE = 0.7  # in levels
SOFT = 0.52  # the share of an edge that its steepest pixel takes; a drawn edge's takes over half
# Texture is what a small blur removes, and shading what a wide one then changes.
TEXTURE_BLUR_PX, SHADING_BLUR_PX = 5, 9
# What lies on a page is a photograph if it takes this share, and so little of it is even.
INSET_SHARE, LEAST_EVEN = 0.05, 0.3
# The share of noise that outlasts the blurs, and the multiple of it that makes an edge.
BLURRED_NOISE, EDGE_SIGMAS = 0.36, 5
# Cutouts have about one face each, where solids show two or three.
FEWEST_FACES, MOST_FACES = 0.75, 1.6
# A curve is fitted to this many samples at least, within this share of the usual brightness.
FEWEST_SAMPLES, GROUND_SPREAD = 20, 0.2
# An edge's steepest step is compared with its rise over this span, at this quantile of edges.
EDGE_SPAN_PX, SHARPER_EDGES = 7, 0.75
# From this level a channel is white, and from this share a colour is one of the page's.
NEARLY_WHITE, PAGE_COLOR_SHARE = 250, 0.05


def is_photograph(image: Image) -> bool:
    """Whether the picture has the shading or texture of a photograph or of a 3D render."""
    step = _step(image)
    if min(image.shape[:2]) // step <= 4 * CLEARANCE_PX:
        return False
    small = block_means(image, step)
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY).astype(np.float32)
    smooth = cv2.blur(grey, (TEXTURE_BLUR_PX, TEXTURE_BLUR_PX))
    noise = grain(image) / step

    if (page := _page(small)) is not None:
        # Only a photograph set on a page leaves a wide area that is nowhere even.
        inset = shrink(~page, CLEARANCE_PX)
        even = np.abs(grey - smooth) < EVEN + noise / 2
        if inset.mean() > INSET_SHARE and even[inset].mean() < LEAST_EVEN:
            return True
        if not (noise or _is_soft(image)):
            return False
    clear = ~grow(_edges(small, noise), CLEARANCE_PX)
    clear[:CLEARANCE_PX] = clear[-CLEARANCE_PX:] = False
    clear[:, :CLEARANCE_PX] = clear[:, -CLEARANCE_PX:] = False
    if clear.mean() < OPEN_SHARE:
        return page is None and not _is_fine_print(image)
    shading = np.abs(smooth - cv2.blur(smooth, (SHADING_BLUR_PX, SHADING_BLUR_PX)))
    bent = shading > np.hypot(SHADING, BLURRED_NOISE * noise)
    if page is None and bent[clear].mean() > SHADED_SHARE:
        return True
    # An even table shows no shading, but a camera leaves its own marks. A drawing may have one.
    marks = int(noise * step >= SENSOR_NOISE) + _falls_off(smooth, clear)
    return marks == 2 or (marks == 1 and _is_soft(image))


def shows_cutouts(image: Image) -> bool:
    """Whether several things lie apart on one surface, each showing a single even face."""
    step = _step(image)
    edges = _edges(block_means(image, step), grain(image) / step)
    labels, rects = pieces(~edges, connectivity=4)
    areas = rects[1:, cv2.CC_STAT_AREA]
    if not len(areas) or not TABLE_SHARE[0] < areas.max() / edges.size < TABLE_SHARE[1]:
        return False
    table = labels == areas.argmax() + 1
    things = np.count_nonzero(pieces(~table)[1][1:, cv2.CC_STAT_AREA] >= 4 * FACE_PX)
    faces = np.count_nonzero(areas >= FACE_PX) - 1
    creases = np.count_nonzero(edges & ~grow(table, 3)) / max(int(edges.sum()), 1)
    return bool(
        things >= CUTOUTS and FEWEST_FACES < faces / things < MOST_FACES and creases < CREASES
    )


def _step(image: Image) -> int:
    return max(1, round((image.shape[0] * image.shape[1] / THUMBNAIL_PX) ** 0.5))


def _edges(small: Image, noise: float) -> Mask:
    return np.asarray(slope_of(small) > np.hypot(PAGE_SPREAD, EDGE_SIGMAS * noise))


def _rows(image: Image) -> Image:
    """Some rows at full size, at steps that no regular pattern follows."""
    shares = np.arange(SAMPLE_ROWS) * GOLDEN % 1
    return image.take((shares * len(image)).astype(int), axis=0)


def _is_fine_print(image: Image) -> bool:
    """Whether a picture too busy for its thumbnail is ink on a page, with few tones between."""
    rows = _rows(image)
    away = distance(rows, np.median(rows[:, ::3].reshape(-1, 3), axis=0))
    page, ink = np.mean(away <= 2 * PAGE_SPREAD), np.mean(away > INK)
    marks = np.diff(away > INK, axis=1).sum(axis=1).mean() / 2
    return bool(page > FINE_PAGE and ink > 1 - page - ink and marks >= FINE_MARKS)


def _falls_off(grey: NDArray[Any], clear: Mask) -> bool:
    """Whether the ground's brightness curves smoothly, as under a lens or a lamp."""
    y, x = np.nonzero(clear[::4, ::4])
    levels = grey[::4, ::4][y, x]
    if len(levels) < FEWEST_SAMPLES:
        return False
    usual = np.sort(levels)[len(levels) // 2]
    ground = np.abs(levels - usual) <= GROUND_SPREAD * usual
    x, y, levels = x[ground] / grey.shape[1], y[ground] / grey.shape[0], levels[ground]
    terms = np.column_stack([np.ones(len(x)), x, y, x * x, x * y, y * y])
    straight, curved = (
        np.mean(np.abs(levels - part @ np.linalg.lstsq(part, levels)[0]))
        for part in (terms[:, :3], terms)
    )
    return bool(straight > SHADING + 2 * curved)


def _is_soft(image: Image) -> bool:
    """Whether even the sharper edges are spread over several pixels."""
    rows = cv2.cvtColor(_rows(image), cv2.COLOR_RGB2GRAY).astype(np.float32)
    steps = np.abs(np.diff(rows, axis=1))
    rises = np.abs(rows[:, EDGE_SPAN_PX:] - rows[:, :-EDGE_SPAN_PX])
    steepest = steps[:, 3:-3]
    on_edge = rises > max(2 * PAGE_SPREAD, rises.max() / 3)
    on_edge &= steepest == cv2.dilate(steps, np.ones((1, EDGE_SPAN_PX), np.uint8))[:, 3:-3]
    shares = steepest[on_edge] / rises[on_edge]
    return bool(len(shares) and np.quantile(shares, SHARPER_EDGES) < SOFT)


def _page(small: Image) -> Mask | None:
    """Where the picture has one of its commonest colours; None if no few colours prevail."""
    sparse = small[::2, ::2]
    snapped = np.where(sparse >= NEARLY_WHITE, 255, sparse)  # compression mottles white
    sample = snapped @ np.array([1 << 16, 1 << 8, 1])
    # A grey photograph has few colours too, but they do not repeat from one pixel to the next.
    repeated = sample[1:][sample[1:] == sample[:-1]]
    codes, counts = np.unique(repeated, return_counts=True)
    commonest = counts.argsort()[-4:]
    shares = counts[commonest] / sample.size
    if shares.sum() < PAGE_SHARE:
        return None
    colors = [int(code).to_bytes(3) for code in codes[commonest][shares > PAGE_COLOR_SHARE]]
    return np.asarray(np.any([distance(small, color) <= PAGE_SPREAD for color in colors], axis=0))
