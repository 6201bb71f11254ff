"""Bars and slices, the legend, and the names that a chart gives its marks."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from singleout.vision import color, masks
from singleout.vision.boxes import enclosing, grown, overlap_sides, window
from singleout.vision.region import Box, Floats, Image, Mask, Region
from singleout.vision.roles import CHART_MARKS
from singleout.vision.screen.controls import kind_of
from singleout.vision.screen.panels import Panel
from singleout.vision.screen.widget_map import WidgetMap
from singleout.vision.screen.widgets import (
    LIKELY,
    SURE,
    Widget,
    are_level,
    container,
    is_within_any,
    of_kind,
)

# In levels of 255. A grid line shows through a translucent fill by about this much.
SAME_FILL = 14
# A legend's swatch has its series' tint within this, as a share of the way from the ground.
SAME_TINT = 0.22
MAX_COLORS = 12
# A bar fills more of its box than this, and a slice less.
BOXY = 0.85
MIN_DEGREE = 0.35
# A chart has at least this many marks of a kind. A lone rectangle is only a rectangle.
MIN_MARKS = 2
MIN_LENGTHS = 3
MAX_SQUASH = 0.05
# In heights of the screen's text.
MIN_SIDE = 0.4
NAME_GAP = 1.5
LEGEND_GAP = 5.0
PIN_GAP = 2.5
# The commonest colour is steady with this many pixels.
COLOR_SAMPLES = 5000
# A lying bar's label is within this many of its heights.
LABEL_REACH = 1.5


def find_areas(
    image_rgb: Image,
    widget_map: WidgetMap,
    faces: Sequence[Box],
    panels: Sequence[Panel],
    unit: float,
) -> list[Widget]:
    """The bars and slices: patches of one colour where the network sees either."""
    kinds = [kind_of(widget_map.face(face)) for face in faces]
    areas = []
    for kind in "bar", "slice":
        seen = [face for face, its in zip(faces, kinds, strict=True) if its == kind]
        patches = list(_patches(image_rgb, widget_map, seen, kind, unit)) if seen else []
        patches = [each for each in patches if (each.mask.mean() > BOXY) == (kind == "bar")]
        if kind == "slice":
            patches = _in_pies(patches, unit)
        if len(patches) >= MIN_MARKS:
            areas += [Widget(p, kind, {kind: SURE, "shape": LIKELY}, drawn=True) for p in patches]
    boxes = [area.box for area in areas]
    others = [each for each in _on_one_baseline(panels) if not is_within_any(each.xyxy, boxes)]
    return areas + [
        Widget(each, "bar", {"bar": SURE, "shape": LIKELY}, drawn=True) for each in others
    ]


def _on_one_baseline(panels: Sequence[Panel]) -> list[Region]:
    """Filled rectangles of one breadth and several lengths, which are bars whatever is seen."""
    filled = [panel.region for panel in panels if not panel.outlined]
    regions = [each for each in filled if each.paint is not None and each.paint.mean() > BOXY]
    x0, y0, x1, y1 = np.reshape([region.xyxy for region in regions], (-1, 4)).T
    bars = np.zeros(len(regions), bool)
    for base, breadth, length in (y1, x1 - x0, y1 - y0), (x0, y1 - y0, x1 - x0):
        alike = (np.abs(base[:, None] - base) <= 1) & (np.abs(breadth[:, None] - breadth) <= 2)
        bars |= np.array([len({*length[each] // 4}) >= MIN_LENGTHS for each in alike], bool)
    return list(compress(regions, bars))


def _in_pies(patches: Sequence[Region], unit: float) -> list[Region]:
    """The patches that, with their neighbours, are as wide as they are tall."""
    boxes = [patch.xyxy for patch in patches]
    groups = [group for group in _joined(boxes, unit / 2) if group not in boxes]
    pies = [g for g in groups if abs((g[2] - g[0]) / (g[3] - g[1]) - 1) < MAX_SQUASH]
    return [patch for patch in patches if is_within_any(patch.xyxy, pies)]


def _patches(
    image_rgb: Image, widget_map: WidgetMap, seen: Sequence[Box], kind: str, unit: float
) -> Iterator[Region]:
    around = grown(enclosing(seen), round(8 * unit), image_rgb.shape)
    crop = image_rgb[window(around)]
    left = widget_map.where(kind, around) > 0.5
    for _ in range(MAX_COLORS):
        if np.count_nonzero(left) < unit**2:
            return
        fill = color.distance(crop, _commonest(crop[left])) < SAME_FILL
        left &= ~masks.grow(fill, 2)
        for region in _solid_pieces(fill, around, unit):
            if widget_map.where(kind, region.xyxy)[region.mask].mean() > MIN_DEGREE:
                yield region


def _commonest(pixels: Image) -> Floats:
    some = pixels[:: 1 + len(pixels) // COLOR_SAMPLES]
    cells = (some >> 3).astype(np.intp) @ np.array([1024, 32, 1])
    return np.asarray(np.median(some[cells == np.bincount(cells).argmax()], axis=0))


def _solid_pieces(fill: Mask, around: Box, unit: float) -> Iterator[Region]:
    """The pieces of a fill, each whole across grid lines and the writing on it."""
    labels, rects = masks.pieces(masks.shrink(masks.grow(masks.grow(masks.shrink(fill)))))
    for label in np.flatnonzero(rects[1:, 2:4].min(axis=1) >= MIN_SIDE * unit) + 1:
        x, y, width, height, _ = rects[label].tolist()
        own = labels[y : y + height, x : x + width] == label
        x, y = x + around[0], y + around[1]
        yield Region((x, y, x + width, y + height), masks.filled(own), own)


def name_marks(image_rgb: Image, widgets: Sequence[Widget], unit: float) -> list[Widget]:
    """Give the marks their names from the axes and legends, and return the legends."""
    texts = [text for text in of_kind(widgets, "text", "character") if not text.excerpt]
    swatches = []
    for swatch in of_kind(widgets, "swatch"):
        after = (t for t in texts if 0 <= t.box[0] - swatch.box[2] < NAME_GAP * unit)
        swatch.whole = next((text for text in after if are_level(swatch, text)), None)
        swatch.roles = {"shape": LIKELY}
        swatches += [swatch] * (swatch.whole is not None)
    labels = [text for text in texts if all(text is not swatch.whole for swatch in swatches)]
    marks = of_kind(widgets, *CHART_MARKS)
    for mark in marks:
        kin = [other for other in marks if other.kind == mark.kind]
        names = _series(image_rgb, mark, swatches), _place(mark, kin, labels, unit)
        mark.other_texts = tuple(name.text for name in names if name and name.text)
    entries = [enclosing([each.box, each.whole.box]) for each in swatches if each.whole]
    return [container(image_rgb, box, "legend") for box in _joined(entries, LEGEND_GAP * unit)]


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
    if mark.kind in ("pin", "slice"):
        gaps = {text: -overlap_sides(text.box, mark.box).min() for text in texts}
        limit = PIN_GAP * unit * (mark.kind == "pin")
        return min(
            (text for text in texts if gaps[text] < limit), key=gaps.__getitem__, default=None
        )
    if mark.kind == "bar" and _is_lying(mark, kin):
        before = [
            t
            for t in texts
            if t.box[2] <= mark.box[0] and abs(t.y - mark.y) < LABEL_REACH * mark.height
        ]
        axis = [text for text in before if text.box[2] > max(t.box[2] for t in before) - unit]
        return min(axis, key=lambda text: abs(text.y - mark.y), default=None)
    reach = max(2 * mark.width, 2 * unit)
    below = [text for text in texts if text.y > mark.box[3] and abs(text.x - mark.x) < reach]
    worded = [text for text in below if any(map(str.isalpha, text.text or ""))] or below
    axis = [text for text in worded if text.y < min(t.y for t in worded) + unit]
    return min(axis, key=lambda text: abs(text.x - mark.x), default=None)


def _is_lying(bar: Widget, bars: Sequence[Widget]) -> bool:
    """Bars that lie share a left side and a height, and those that stand a foot and a width."""
    lying = sum(abs(b.box[0] - bar.box[0]) + abs(b.height - bar.height) <= 4 for b in bars)
    return lying > sum(abs(b.box[3] - bar.box[3]) + abs(b.width - bar.width) <= 4 for b in bars)


def _joined(boxes: Sequence[Box], gap: float) -> list[Box]:
    """Boxes around the groups of boxes that are closer than `gap`."""
    groups: list[Box] = []
    for box in boxes:
        near = [group for group in groups if overlap_sides(group, box).min() > -gap]
        groups = [group for group in groups if group not in near] + [enclosing([box, *near])]
    return groups
