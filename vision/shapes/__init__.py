"""Graded fits of outlines to named shapes."""

from collections.abc import Sequence

import cv2
import numpy as np

from singleout.vision.region import Floats, Mask

SHAPES = (
    *("circle", "ellipse", "semicircle", "triangle", "square", "rectangle", "diamond"),
    *("trapezoid", "pentagon", "hexagon", "heptagon", "octagon", "star", "cross", "heart"),
)


def fit_shapes(masks: Sequence[Mask]) -> dict[str, Floats]:
    """Name each mask by its number of corners."""
    fits = {name: np.zeros(len(masks)) for name in SHAPES}
    names = {3: "triangle", 4: "rectangle", 5: "pentagon", 6: "hexagon", 10: "star", 12: "cross"}
    for index, mask in enumerate(masks):
        outlines, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        if not outlines:
            continue
        outline = max(outlines, key=len)
        corners = len(cv2.approxPolyDP(outline, 0.03 * cv2.arcLength(outline, True), True))
        name = names.get(corners, "circle")
        fits[name][index] = 1
        short, long = sorted(cv2.minAreaRect(outline)[1])
        if short > 0.88 * long and name == "rectangle":
            fits["square"][index], fits[name][index] = 1, 0.6
        elif short < 0.88 * long and name == "circle":
            fits["ellipse"][index], fits[name][index] = 1, 0
    return fits
