"""The box of a container, from the things that it holds."""

from collections.abc import Sequence

import numpy as np

from singleout.vision.boxes import enclosing, overlap_sides, shared_area
from singleout.vision.region import Box, Image, Ints, Mask
from singleout.vision.roles import BARS
from singleout.vision.screen import ink
from singleout.vision.screen.regions import filled_box
from singleout.vision.screen.widgets import SURE, Widget, of_kind

# A border runs along this share of what it holds.
BORDERED = 0.85
# In heights of the screen's text: the shortest border, and the margin of what has none.
SHORTEST_BORDER, PADDING = 1.0, 0.3
TITLED = "card", "dialog", "banner"


def containers_of(
    image_rgb: Image,
    holdings: Sequence[tuple[str, float, Sequence[Widget]]],
    widgets: Sequence[Widget],
    unit: float,
) -> list[Widget]:
    """A container for each role and the widgets that it holds, if it is likely or has a border."""
    across, down = ink.long_edges(image_rgb, *[max(2, round(SHORTEST_BORDER * unit))] * 2)
    boxes, found = np.reshape([each.box for each in widgets], (-1, 4)), []
    for role, chance, held in holdings:
        hull = enclosing([each.box for each in held])
        others = boxes[shared_area(boxes, hull) == 0]
        sides, are_bordered = zip(
            *(
                _side(lines, hull, others, side, round(PADDING * unit), may_end_screen=role in BARS)
                for side, lines in enumerate([down.T, across] * 2)
            ),
            strict=True,
        )
        if chance < 0.5 and not all(are_bordered):
            continue
        container = Widget(filled_box(image_rgb, sides), role, {role: SURE})
        texts = sorted(of_kind(held, "text"), key=lambda each: each.box[1])
        if role in TITLED and texts and texts[0].text and texts[0].states.get("heading", 0) >= 0.5:
            container.other_texts = (texts[0].text,)
        if role == "row":
            headings = [each.states.get("heading", 0) for each in held]
            container.states["heading"] = float(np.median(headings)) if len(held) > 1 else 0.0
        found.append(container)
    return found


def _side(
    lines: Mask, hull: Box, others: Ints, side: int, padding: int, *, may_end_screen: bool
) -> tuple[int, bool]:
    """Where one side is, and whether at a border: the first beyond the hull, before other things.

    `lines` has a row for each place in that direction.
    """
    axis, step = side % 2, 1 if side >= 2 else -1
    gaps = step * (others[:, (side + 2) % 4] - hull[side])
    gaps = gaps[(overlap_sides(others, hull)[:, 1 - axis] > 0) & (gaps >= 0)]
    to_end = len(lines) - hull[side] if step > 0 else hull[side]
    room = int(gaps.min(initial=to_end))
    places = hull[side] + step * np.arange(1, min(room, to_end - 1) + 1)
    is_border = lines[places, hull[1 - axis] : hull[3 - axis]].mean(axis=1) >= BORDERED
    if is_border.any():
        return int(places[is_border.argmax()]), True
    reach = room if may_end_screen and not len(gaps) else min(padding, room)
    return hull[side] + step * reach, False
