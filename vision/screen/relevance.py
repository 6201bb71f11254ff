"""Leaving out what is on the screen but cannot be what an app's instruction means."""

import re
from collections import Counter
from collections.abc import Sequence

from singleout.vision.region import Box, Image
from singleout.vision.screen.widgets import (
    PLAUSIBLE,
    PORTRAIT,
    POSSIBLE,
    Widget,
    are_level,
    of_kind,
    within,
)

CLOCK = re.compile(r"\b\d{1,2}:\d\d")
# A phone's status bar: its clock ends within this share of the width from the top, in small type.
STATUS_BAR = 0.12
MAX_CLOCK_HEIGHT = 0.04
MAX_ROW_HEIGHT = 0.25
SYSTEM_KEYS, BLACK = 3, 12


def in_play(widgets: Sequence[Widget], image_rgb: Image, dialog: Box | None) -> list[Widget]:
    """The widgets without a phone's bars, what a dialog has dimmed, and mentions of captions."""
    top = _status_bar_foot(widgets, image_rgb)
    widgets = [w for w in widgets if w.box[3] > top and not _backdrop(w, image_rgb)]
    if top and widgets:
        keys = _system_keys(widgets, image_rgb)
        widgets = [widget for widget in widgets if widget not in keys]
    if dialog:
        widgets = within(widgets, dialog)
    captions = Counter(_plain(widget.text) for widget in widgets if not widget.excerpt)
    widgets = [w for w in widgets if not (w.excerpt and captions[_plain(w.text)])]
    buttons = {_plain(button.text) for button in of_kind(widgets, "button")}
    # A title that repeats a real button's caption is not a second button.
    for text in of_kind(widgets, "text"):
        if text.roles["button"] <= PLAUSIBLE and _plain(text.text) in buttons:
            text.roles["button"] = min(text.roles["button"], POSSIBLE)
    return widgets


def _plain(text: str | None) -> str:
    return "".join(filter(str.isalnum, text or "")).casefold()


def _status_bar_foot(widgets: Sequence[Widget], image_rgb: Image) -> float:
    """Where the row that holds a phone's clock ends, or 0."""
    height, width = image_rgb.shape[:2]
    for widget in widgets:
        _, top, _, foot = widget.box
        small = foot - top < MAX_CLOCK_HEIGHT * width and foot < STATUS_BAR * width
        if height > PORTRAIT * width and small and CLOCK.search(widget.text or ""):
            first = all(other.box[3] > top for other in widgets)
            return foot + (foot - top) if first else 0
    return 0


def _system_keys(widgets: Sequence[Widget], image_rgb: Image) -> list[Widget]:
    """Android's back, home and recents: three marks alone on a black band at the foot."""
    height, width = image_rgb.shape[:2]
    lowest = max(widgets, key=lambda each: each.y)
    keys = [each for each in widgets if are_level(each, lowest)]
    is_black = image_rgb[int(lowest.y), 0].max() < BLACK
    is_wordless = all(len(each.text or "") < 2 for each in keys)
    is_low = lowest.y > height - width * MAX_ROW_HEIGHT
    return keys if len(keys) == SYSTEM_KEYS and is_black and is_wordless and is_low else []


def _backdrop(widget: Widget, image_rgb: Image) -> bool:
    """Whether it is a band across the screen, other than a row of a list or a button."""
    (x0, y0, x1, y1), (height, width) = widget.box, image_rgb.shape[:2]
    row = y0 > 0 and y1 < height and y1 - y0 < MAX_ROW_HEIGHT * height
    return x1 - x0 == width and widget.text is None and not row
