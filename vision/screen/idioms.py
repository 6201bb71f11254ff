"""Two arrangements that people have words for: a breadcrumb trail, and a calendar's events."""

import re
from collections.abc import Sequence

from singleout.vision.boxes import enclosing, grown
from singleout.vision.region import Image
from singleout.vision.screen.widgets import (
    LIKELY,
    SURE,
    Widget,
    are_level,
    container,
    of_kind,
    within,
)

SEPARATED = re.compile(r"(^|[^\W\d]) ?[/>\u203a\u00bb] ?[A-Z]")
SEPARATORS = "/", ">"
# In heights of the screen's text.
CRUMB_GAP = 1.5
# A calendar shows at least this many days of a month.
MIN_DAYS = 14
DAYS = frozenset(map(str, range(1, 32)))
# The steps from the first day of a week to the last.
WEEK_STEPS = 6


def find_breadcrumbs(image_rgb: Image, widgets: Sequence[Widget], unit: float) -> list[Widget]:
    """The first line of words with slashes or chevrons between them."""
    texts = [text for text in of_kind(widgets, "text") if text.whole is None]
    for mark in sorted(widgets, key=lambda each: each.y):
        if mark in texts and SEPARATED.search(mark.text or ""):
            crumbs = [mark]
        elif mark.text in SEPARATORS or mark.meanings.get("chevron right", 0) > LIKELY:
            crumbs = _either_side(mark, texts, unit)
        else:
            continue
        if crumbs:
            line = [text for text in texts if are_level(text, mark)]
            for _ in line:
                reach = grown(
                    enclosing([c.box for c in crumbs]), round(2 * CRUMB_GAP * unit), image_rgb.shape
                )
                crumbs = [t for t in line if t.box[0] < reach[2] and t.box[2] > reach[0]]
            box = grown(enclosing([crumb.box for crumb in crumbs]), round(unit), image_rgb.shape)
            return [container(image_rgb, box, "breadcrumb")]
    return []


def _either_side(mark: Widget, texts: Sequence[Widget], unit: float) -> list[Widget]:
    line = [text for text in texts if are_level(text, mark)]
    before = [text for text in line if 0 <= mark.box[0] - text.box[2] < CRUMB_GAP * unit]
    after = [text for text in line if 0 <= text.box[0] - mark.box[2] < CRUMB_GAP * unit]
    return before and after and before + after


def mark_events(widgets: Sequence[Widget], shape: Sequence[int]) -> None:
    """The worded chips among the numbers of a month's days are its events."""
    days = [each for each in widgets if each.text in DAYS]
    if len({day.text for day in days}) < MIN_DAYS:
        return
    x0, y0, x1, y1 = enclosing([day.box for day in days])
    cell = (x1 - x0) // WEEK_STEPS
    month = grown((x0 - cell, y0, x1 + cell, y1 + cell), 0, shape)
    for chip in within(of_kind(widgets, "button", "badge"), month):
        if chip not in days:
            chip.allow("event", SURE)
