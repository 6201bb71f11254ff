"""Flat art or photograph, from a thumbnail."""

import cv2
import numpy as np

from singleout.vision.color import block_means, distance
from singleout.vision.flat.edges import grain, slope_of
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


def is_photograph(image: Image) -> bool:
    """Whether the picture has the shading or texture of a photograph or of a 3D render."""
    height, width = image.shape[:2]
    step = max(1, round((height * width / THUMBNAIL_PX) ** 0.5))
    if min(height, width) // step <= 4 * CLEARANCE_PX:
        return False
    small = block_means(image, step)
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY).astype(np.float32)
    smooth = cv2.blur(grey, (5, 5))
    noise = grain(image) / step

    if (page := _page(small)) is not None:
        # Only a photograph set on a page leaves a wide area that is nowhere even.
        inset = shrink(~page, CLEARANCE_PX)
        even = np.abs(grey - smooth) < EVEN + noise / 2
        return bool(inset.mean() > 0.05 and even[inset].mean() < 0.3)
    edges = slope_of(small) > np.hypot(PAGE_SPREAD, 5 * noise)
    clear = ~grow(edges, CLEARANCE_PX)
    clear[:CLEARANCE_PX] = clear[-CLEARANCE_PX:] = False
    clear[:, :CLEARANCE_PX] = clear[:, -CLEARANCE_PX:] = False
    bent = np.abs(smooth - cv2.blur(smooth, (9, 9))) > np.hypot(SHADING, 0.36 * noise)
    shaded = clear.mean() < OPEN_SHARE or bent[clear].mean() > SHADED_SHARE
    return bool(shaded) and not _are_cutouts(edges)


def _are_cutouts(edges: Mask) -> bool:
    """Whether several things lie apart on one surface, each showing a single even face.

    A photograph of paper shapes is flat art too, though the light on the table is uneven.
    """
    labels, rects = pieces(~edges, connectivity=4)
    areas = rects[1:, cv2.CC_STAT_AREA]
    if not len(areas) or not TABLE_SHARE[0] < areas.max() / edges.size < TABLE_SHARE[1]:
        return False
    table = labels == areas.argmax() + 1
    things = np.count_nonzero(pieces(~table)[1][1:, cv2.CC_STAT_AREA] >= 4 * FACE_PX)
    faces = np.count_nonzero(areas >= FACE_PX) - 1
    creases = np.count_nonzero(edges & ~grow(table, 3)) / max(int(edges.sum()), 1)
    return bool(things >= CUTOUTS and 0.75 < faces / things < 1.6 and creases < CREASES)


def _page(small: Image) -> Mask | None:
    """Where the picture has one of its commonest colours; None if no few colours prevail."""
    snapped = np.where(small[::2, ::2] >= 250, 255, small[::2, ::2])  # compression mottles white
    sample = snapped @ np.array([1 << 16, 1 << 8, 1])
    # A grey photograph has few colours too, but they do not repeat from one pixel to the next.
    repeated = sample[1:][sample[1:] == sample[:-1]]
    codes, counts = np.unique(repeated, return_counts=True)
    commonest = counts.argsort()[-4:]
    shares = counts[commonest] / sample.size
    if shares.sum() < PAGE_SHARE:
        return None
    colors = [int(code).to_bytes(3) for code in codes[commonest][shares > 0.05]]
    return np.asarray(np.any([distance(small, color) <= PAGE_SPREAD for color in colors], axis=0))
