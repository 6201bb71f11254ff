"""A breadcrumb trail: the path to a page, written along one line."""

import re
from collections.abc import Sequence

from singleout.vision.boxes import enclosing, grown
from singleout.vision.region import Image
from singleout.vision.screen.widgets import LIKELY, Widget, are_level, container, of_kind

SEPARATED = re.compile(r"(^|[^\W\d]) ?[/>\u203a\u00bb] ?[A-Z]")
SEPARATORS = "/", ">"
# In heights of the screen's text.
CRUMB_GAP = 1.5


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
