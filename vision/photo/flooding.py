"""Growing seeds into regions, and tracing those."""

from itertools import compress

import cv2
import numpy as np

from singleout.vision.masks import CROSS, square
from singleout.vision.photo.view import Array
from singleout.vision.region import Mask

SHORTEST_PX = 16  # round an outline
LEVELS = 8
MOST_STEPS = 40  # at one level


def flooded(seeds: Array, heights: Array, within: Mask) -> Array:
    """Each pixel's seed, as they spread downhill through a mask: a watershed in coarse steps."""
    labels = seeds.astype(np.uint16)
    if not (within.any() and labels.any()):
        return labels
    for level in np.linspace(heights[within].max(), heights[within].min(), LEVELS)[1:]:
        free = within & (heights >= level) & (labels == 0)
        for _ in range(MOST_STEPS):
            beside = cv2.dilate(labels, CROSS)
            reached = free & (beside > 0)
            if not reached.any():
                break
            cv2.copyTo(beside, reached.view(np.uint8), labels)
            free ^= reached
    return labels


def traced(labels: Array) -> list[Array]:
    """The outline of each piece of each label."""
    apart = (labels > 0) & (labels == cv2.dilate(labels, square(1)))
    edges, family = cv2.findContours(apart.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    is_outer = family[0, :, 3] < 0 if edges else []
    return [edge for edge in compress(edges, is_outer) if len(edge) >= SHORTEST_PX]
