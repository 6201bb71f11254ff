"""Where an outline falls short of its convex hull."""

from typing import NamedTuple

import cv2
import numpy as np

from singleout.vision.shapes.silhouettes import Singles


class Notch(NamedTuple):
    """Its points are x + iy, in the outline's order."""

    depth_px: float
    first: complex
    deepest: complex
    last: complex


def notches_of(outline: Singles, least_px: float) -> list[Notch]:
    """The notches that are deeper than `least_px`, deepest first."""
    hull = np.sort(cv2.convexHull(outline, returnPoints=False).ravel())
    twice = np.tile(outline @ np.array([1, 1j]), 2)
    ends = np.append(hull[1:], hull[0] + len(outline))
    spans = ends - hull > 3
    notches = []
    for first, last in zip(hull[spans].tolist(), ends[spans].tolist(), strict=True):
        stretch = twice[first : last + 1]
        chord = stretch[-1] - stretch[0]
        depths = np.abs(((stretch - stretch[0]) * chord.conjugate()).imag) / (abs(chord) + 1e-9)
        if depths.max() > least_px:
            notches.append(Notch(depths.max(), stretch[0], stretch[depths.argmax()], stretch[-1]))
    return sorted(notches, key=lambda notch: -notch.depth_px)
