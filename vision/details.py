"""Measurements that few phrases need: the colours within an object, and gaps between outlines."""

import cv2
import numpy as np

from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats, Image

# From the top of a standing or seated figure's box to its bottom.
BANDS = {"head": (0.0, 0.2), "upper": (0.2, 0.52), "lower": (0.55, 0.9), "whole": (0.0, 1.0)}
SIDE = 12
# A box's flanks are often background, so its middle counts for more.
CENTRALITY = np.sin(np.pi * (np.arange(SIDE) + 0.5) / SIDE) ** 2
# A rough mask may be wrong, so a patch outside it still counts a little.
OUTSIDE_WEIGHT = 0.05
# Masks further apart than this are plainly not touching, and are not measured.
REACH_PX = 10


def patches(image_rgb: Image, measured: Measurements, band: str) -> tuple[Floats, Floats]:
    """A grid of colours over one band of each object (N x K x 3), and each one's share (N x K)."""
    top, bottom = BANDS.get(band, BANDS["whole"])
    down = top + (bottom - top) * (np.arange(SIDE) + 0.5) / SIDE
    across = (np.arange(SIDE) + 0.5) / SIDE
    x0, y0, x1, y1 = measured.xyxy.T[:, :, None]
    rows = np.clip(y0 + down * (y1 - y0), 0, image_rgb.shape[0] - 1).astype(int)
    columns = np.clip(x0 + across * (x1 - x0), 0, image_rgb.shape[1] - 1).astype(int)
    rgb = image_rgb[rows[:, :, None], columns[:, None, :]].astype(float)
    shares = np.tile(CENTRALITY, (len(measured), SIDE, 1))
    for share, mask in zip(shares, measured.masks or (), strict=False):
        at = np.ix_((down * mask.shape[0]).astype(int), (across * mask.shape[1]).astype(int))
        share *= mask[at] + OUTSIDE_WEIGHT
    shares /= shares.sum(axis=(1, 2), keepdims=True)
    return rgb.reshape(len(measured), SIDE * SIDE, 3), shares.reshape(len(measured), SIDE * SIDE)


def separation_px(measured: Measurements, one: int, other: int) -> float:
    """The gap between two objects' masks, looked for near where their boxes meet."""
    masks = measured.masks
    assert masks is not None
    corners = np.floor(measured.xyxy[[one, other], :2]).astype(int)
    ends = corners + [masks[i].shape[::-1] for i in (one, other)]
    start, end = corners.max(axis=0) - REACH_PX, ends.min(axis=0) + REACH_PX
    canvases = np.zeros((2, end[1] - start[1], end[0] - start[0]), bool)
    for canvas, index, corner, stop in zip(canvases, (one, other), corners, ends, strict=True):
        (x0, y0), (x1, y1) = np.maximum(corner, start), np.minimum(stop, end)
        own = masks[index][y0 - corner[1] : y1 - corner[1], x0 - corner[0] : x1 - corner[0]]
        canvas[y0 - start[1] : y1 - start[1], x0 - start[0] : x1 - start[0]] = own
    distance = cv2.distanceTransform((~canvases[0]).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    return max(float(distance[canvases[1]].min(initial=REACH_PX)) - 1, 0.0)
