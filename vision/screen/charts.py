"""The names that a chart gives its marks, by its axes and its legend."""

from collections.abc import Sequence

import numpy as np

from singleout.vision import color
from singleout.vision.boxes import grown, overlap_sides, window
from singleout.vision.region import Floats, Image
from singleout.vision.roles import CHART_MARKS
from singleout.vision.screen.widgets import Widget, are_level, of_kind

# A legend's swatch has its series' tint within this, as a share of the way from the ground.
SAME_TINT = 0.22
# In heights of the screen's text.
NAME_GAP = 1.5
PIN_GAP = 2.5
# A lying bar's label is within this many of its heights.
LABEL_REACH = 1.5


def name_marks(image_rgb: Image, widgets: Sequence[Widget], unit: float) -> None:
    texts = of_kind(widgets, "text")
    swatches = []
    for swatch in of_kind(widgets, "swatch"):
        after = (t for t in texts if 0 <= t.box[0] - swatch.box[2] < NAME_GAP * unit)
        swatch.whole = next((text for text in after if are_level(swatch, text)), None)
        swatches += [swatch] * (swatch.whole is not None)
    labels = [text for text in texts if all(text is not swatch.whole for swatch in swatches)]
    marks = of_kind(widgets, *CHART_MARKS)
    for mark in marks:
        kin = [other for other in marks if other.kind == mark.kind]
        names = _series(image_rgb, mark, swatches), _place(mark, kin, labels, unit)
        mark.other_texts = tuple(name.text for name in names if name and name.text)


def _series(image_rgb: Image, mark: Widget, swatches: Sequence[Widget]) -> Widget | None:
    """The caption of the nearest swatch of the mark's colour, however translucent either is."""
    alike = []
    for swatch in swatches:
        surround = image_rgb[window(grown(swatch.box, swatch.height, image_rgb.shape))]
        ground = np.median(surround[0], axis=0)
        one, other = (_rgb(image_rgb, each) - ground for each in (mark, swatch))
        one, other = (each / max(1.0, float(np.linalg.norm(each))) for each in (one, other))
        if (tint := float(np.linalg.norm(one - other))) < SAME_TINT:
            # Two charts may use one colour, so of equal tints the nearer is meant.
            alike.append(
                (
                    round(3 * tint / SAME_TINT),
                    np.hypot(mark.x - swatch.x, mark.y - swatch.y),
                    swatch,
                )
            )
    return min(alike, key=lambda each: each[:2])[2].whole if alike else None


def _rgb(image_rgb: Image, widget: Widget) -> Floats:
    return color.typical(image_rgb[window(widget.box)], widget.region.mask)


def _place(
    mark: Widget, kin: Sequence[Widget], texts: Sequence[Widget], unit: float
) -> Widget | None:
    """The label on the axis at a bar's foot or under a point, or the one beside a pin."""
    if mark.kind == "slice":
        return _beside(mark, texts, 0)
    if mark.kind == "pin":
        return _beside(mark, texts, PIN_GAP * unit)
    is_lying = mark.kind == "bar" and _is_lying(mark, kin)
    return _before(mark, texts, unit) if is_lying else _below(mark, texts, unit)


def _beside(mark: Widget, texts: Sequence[Widget], limit: float) -> Widget | None:
    gaps = {text: -overlap_sides(text.box, mark.box).min() for text in texts}
    return min((text for text in texts if gaps[text] < limit), key=gaps.__getitem__, default=None)


def _before(bar: Widget, texts: Sequence[Widget], unit: float) -> Widget | None:
    reach = LABEL_REACH * bar.height
    before = [text for text in texts if text.box[2] <= bar.box[0] and abs(text.y - bar.y) < reach]
    axis = [text for text in before if text.box[2] > max(t.box[2] for t in before) - unit]
    return min(axis, key=lambda text: abs(text.y - bar.y), default=None)


def _below(mark: Widget, texts: Sequence[Widget], unit: float) -> Widget | None:
    reach = max(2 * mark.width, 2 * unit)
    below = [text for text in texts if text.y > mark.box[3] and abs(text.x - mark.x) < reach]
    worded = [text for text in below if any(map(str.isalpha, text.text or ""))] or below
    axis = [text for text in worded if text.y < min(t.y for t in worded) + unit]
    return min(axis, key=lambda text: abs(text.x - mark.x), default=None)


def _is_lying(bar: Widget, bars: Sequence[Widget]) -> bool:
    """Bars that lie share a left side and a height, and those that stand a foot and a width."""
    lying = sum(abs(b.box[0] - bar.box[0]) + abs(b.height - bar.height) <= 4 for b in bars)
    return lying > sum(abs(b.box[3] - bar.box[3]) + abs(b.width - bar.width) <= 4 for b in bars)
