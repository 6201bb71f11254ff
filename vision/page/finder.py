"""A live page's elements as detections. Colours, outlines and icons still come from the pixels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from singleout.vision.boxes import areas, enclosing, moved, window
from singleout.vision.detections import Detections
from singleout.vision.page.element import Element
from singleout.vision.region import Box, Image
from singleout.vision.roles import CONTAINERS, STATES, role_named
from singleout.vision.screen import detections_of, name_glyphs, widgets_in
from singleout.vision.screen.regions import body_in, filled_box
from singleout.vision.screen.widgets import Widget, within

# A page may have drawn something with no element of its own, or an icon that is wrongly named.
COMPLETENESS = 0.95
# A smaller picture has nothing in it to read, in CSS pixels.
SMALLEST_PICTURE = 48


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
    name_glyphs(image_rgb, list(widgets.values()))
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
        region, has_body = body_in(image_rgb, box, is_lettering=element.role in ("text", "link"))
    roles = roles_of(element)
    return Widget(
        region,
        element.role,
        roles,
        element.text,
        tuple(filter(None, (*element.other_texts, element.name))),
        {state: 1.0 for state in element.states if state in STATES},
        icons=[box] if "icon" in roles else [],
        meanings={element.icon: 1.0} if element.icon else {},
        drawn=has_body,
    )


def _drawn_in(image_rgb: Image, pictures: Sequence[Widget]) -> list[Widget]:
    """All that is on each canvas, and the writing in each picture, which is part of that."""
    if not pictures:
        return []
    x0, y0, x1, y1 = enclosing([each.box for each in pictures])
    alone = np.full((y1 - y0, x1 - x0, 3), 255, np.uint8)
    for each in pictures:
        alone[window(moved(each.box, -x0, -y0))] = image_rgb[window(each.box)]
    found = widgets_in(alone)
    for each in found:
        each.move(x0, y0)
    kept = []
    for picture in pictures:
        for each in within(found, picture.box):
            if picture.kind == "picture" and each.text:
                each.whole = picture
            kept += [each] * (picture.kind == "canvas" or bool(each.text))
    return list(dict.fromkeys(kept))
