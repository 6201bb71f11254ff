"""Arrows, known by the two hollows behind their barbs."""

import numpy as np

from singleout.vision.shapes.notches import notches_of
from singleout.vision.shapes.silhouettes import Singles

BARBS = 1.45  # the least width of the head, in widths of the shaft
SHAFT = 0.3  # its least length, in widths of the head
SHALLOWEST_PX = 1.2
DEEP = 0.1  # of the head's width: the least depth of a hollow
UNEVEN = 0.12  # of the head's width: how far one side may be from the other's mirror image
# In widths of the head: the least length of the shaft and of the head, and the shaft's taper.
SHORTEST_PART, TAPER = 0.2, 0.2
# This far toward the tip, a straight head's half width is 0.2 of its whole, and a cap's over this.
TOWARD_TIP, BULGE = 0.6, 0.31


def arrow_heading(outline: Singles) -> complex | None:
    """The unit vector x + iy along which an arrow points, or None for any other outline."""
    points, hollows = outline @ np.array([1, 1j]), notches_of(outline, SHALLOWEST_PX)
    if len(hollows) < 2:
        return None
    # The outline runs from a barb to the tail on one side, and back to a barb on the other.
    (_, start, notch, end), (_, other_start, other_notch, other_end) = hollows[:2]
    barbs, tails = sorted(
        [(start, other_end), (end, other_start)], key=lambda pair: -abs(pair[0] - pair[1])
    )
    width, shaft = abs(barbs[0] - barbs[1]), abs(tails[0] - tails[1])
    along = sum(barbs) / 2 - sum(tails) / 2
    if width < BARBS * shaft or abs(along) < SHORTEST_PART * width:
        return None
    if hollows[1].depth_px < max(DEEP * width, hollows[0].depth_px / 2):
        return None
    others = [hollow for hollow in hollows[2:] if {hollow.first, hollow.last} != {*tails}]
    if others and others[0].depth_px > hollows[1].depth_px / 3:  # only the tail may be forked
        return None
    if abs(notch + other_notch - sum(tails)) / 2 < SHAFT * width:
        return None
    heading = along / abs(along)
    placed = (points - sum(barbs) / 2) / heading  # the head lies along the positive real axis
    tip = placed[placed.real.argmax()]
    notches = (np.array([notch, other_notch]) - sum(barbs) / 2) / heading
    lopsided = max(abs(tip.imag), abs(notches[0] - notches[1].conjugate()) / 2)
    is_tapered = abs(abs(notch - other_notch) - shaft) > TAPER * width
    if tip.real < SHORTEST_PART * width or lopsided > UNEVEN * width + 1 or is_tapered:
        return None
    # A head has straight sides, where a mushroom's cap bulges.
    halfway = np.abs(placed.imag[np.abs(placed.real - TOWARD_TIP * tip.real) < 1]).max(initial=0)
    return complex(heading) if halfway < BULGE * width + 0.5 else None
