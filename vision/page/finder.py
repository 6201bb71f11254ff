"""A live page's elements as detections. Colours, outlines and icons still come from the pixels."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from singleout.vision import color, masks
from singleout.vision.boxes import areas, window
from singleout.vision.detections import Detections
from singleout.vision.page.element import Element
from singleout.vision.region import Box, Image, Region
from singleout.vision.roles import CONTAINERS, role_named
from singleout.vision.screen import detections_of, ink, name_glyphs, widgets_in
from singleout.vision.screen.widgets import SAME_FILL, Widget, filled_box, within

# A page may have drawn something with no element of its own.
COMPLETENESS = 0.99
# A smaller picture has nothing in it to read, in CSS pixels.
SMALLEST_PICTURE = 48
# A thing has a body of its own if its outline holds this share of its box. Otherwise it is ink.
BODY = 0.6
# The ground is the commonest colour within this many pixels around a box.
MARGIN_PX = 3


def find_elements(
    image_rgb: Image, elements: Sequence[Element], scale: float, corner_xy: tuple[int, int]
) -> Detections:
    """`image_rgb` starts at `corner_xy` in a screenshot with `scale` pixels to a CSS pixel."""
    height, width = image_rgb.shape[:2]
    boxes = scale * np.reshape([each.box for each in elements], (-1, 4)) - np.tile(corner_xy, 2)
    boxes = np.clip(np.rint(boxes), 0, [width, height] * 2).astype(int)
    widgets = {
        at: _widget(image_rgb, elements[at], tuple(boxes[at].tolist()))
        for at in np.flatnonzero(areas(boxes)).tolist()
    }
    for at, widget in widgets.items():
        if (parent := elements[at].parent) in widgets and widgets[parent].kind not in CONTAINERS:
            widget.whole = widgets[parent]
    name_glyphs(list(widgets.values()))
    pictures = [
        each
        for each in widgets.values()
        if each.kind in ("picture", "canvas")
        and min(each.width, each.height) >= SMALLEST_PICTURE * scale
    ]
    found = detections_of(image_rgb, [*widgets.values(), *_drawn_in(image_rgb, pictures)])
    return replace(found, completeness=found.completeness if pictures else COMPLETENESS)


def roles_of(element: Element) -> dict[str, float]:
    is_bare_icon = element.icon is not None and element.text is None
    return {role_named(element.role): 1.0} | ({"icon": 1.0} if is_bare_icon else {})


def _widget(image_rgb: Image, element: Element, box: Box) -> Widget:
    if element.role in (*CONTAINERS, "picture", "canvas"):
        region, has_body = filled_box(image_rgb, box), False
    else:
        region, has_body = _region(image_rgb, box, is_lettering=element.role in ("text", "link"))
    roles = roles_of(element)
    return Widget(
        region,
        element.role,
        roles,
        element.text,
        tuple(filter(None, (*element.other_texts, element.name))),
        dict.fromkeys(element.states, 1.0),
        glyph=_glyph(image_rgb[window(box)]) if "icon" in roles else None,
        meanings={element.icon: 1.0} if element.icon else {},
        drawn=has_body,
    )


def _region(image_rgb: Image, box: Box, *, is_lettering: bool) -> tuple[Region, bool]:
    """The thing's body with its fill as paint or, if it has none, its box with its ink as paint."""
    x0, y0, x1, y1 = box
    left, top = max(x0 - MARGIN_PX, 0), max(y0 - MARGIN_PX, 0)
    around, crop = image_rgb[top : y1 + MARGIN_PX, left : x1 + MARGIN_PX], image_rgb[window(box)]
    outside = np.ones(around.shape[:2], bool)
    outside[y0 - top : y1 - top, x0 - left : x1 - left] = False
    contrast = color.distance(crop, color.typical(around, outside | ~outside.any()))
    marked, whole = contrast > ink.MIN_CONTRAST / 2, np.ones(crop.shape[:2], bool)
    if not marked.any():
        return Region(box, whole), False
    filled = np.zeros(marked.shape, np.uint8)
    body = cv2.drawContours(filled, masks.contours(marked), -1, 1, cv2.FILLED) > 0
    if (marked if is_lettering else body).mean() < BODY:
        return Region(box, whole, ink.core(contrast, marked)), False
    paint = body & (color.distance(crop, color.typical(crop, body)) < SAME_FILL)
    return Region(box, body, paint if paint.any() else body), True


def _glyph(crop: Image) -> Image | None:
    """What is drawn on a control's fill, without its border."""
    contrast = color.distance(crop, color.typical(crop, np.ones(crop.shape[:2], bool)))
    labels, rects = masks.pieces(contrast > ink.MIN_CONTRAST)
    rim = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    inner = (labels > 0) & ~np.isin(labels, rim)
    strokes = inner if inner.any() else labels > 0
    return contrast * masks.grow(strokes, 1) if len(rects) > 1 else None


def _drawn_in(image_rgb: Image, pictures: Sequence[Widget]) -> list[Widget]:
    """All that is on each canvas, and the writing in each picture, which is part of that."""
    if not pictures:
        return []
    boxes = np.array([each.box for each in pictures])
    corner, end = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    shift = np.tile(corner, 2)
    alone = np.full((*(end - corner)[::-1], 3), 255, np.uint8)
    for box in boxes:
        alone[window(box - shift)] = image_rgb[window(box)]
    found = widgets_in(alone)
    for each in found:
        each.region = replace(each.region, xyxy=tuple(np.add(each.box, shift).tolist()))
    kept = []
    for picture in pictures:
        for each in within(found, picture.box):
            if picture.kind == "picture" and each.text:
                each.whole = picture
            kept += [each] * (picture.kind == "canvas" or bool(each.text))
    return list(dict.fromkeys(kept))
