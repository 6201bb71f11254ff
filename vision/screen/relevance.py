"""Leaving out what is on the screen but cannot be what an app's instruction means."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from singleout.vision import color
from singleout.vision.boxes import grown, window
from singleout.vision.region import Box, Image
from singleout.vision.screen.widgets import PLAUSIBLE, POSSIBLE, Widget

CLOCK = re.compile(r"\b\d{1,2}:\d\d")
# A phone's status bar: its clock ends within this share of the width from the top, in small type.
STATUS_BAR = 0.12
MAX_CLOCK_HEIGHT = 0.04
MAX_ROW_HEIGHT = 0.25
# A scrim leaves white between these levels.
MIN_DIMMED = 60
MAX_DIMMED = 180
MIN_DIALOG_WIDTH = 0.25


def in_play(widgets: Sequence[Widget], image_rgb: Image) -> list[Widget]:
    """The widgets without the status bar, what a dialog has dimmed, and mentions of captions."""
    top = _status_bar_foot(widgets, image_rgb)
    widgets = [w for w in widgets if w.region.xyxy[3] > top and not _backdrop(w, image_rgb)]
    if dialog := _dialog(image_rgb):
        on_it = [widget for widget in widgets if _within(widget.region.xyxy, dialog)]
        widgets = on_it if any(len(widget.text or "") > 1 for widget in on_it) else widgets
    captions = Counter(_plain(widget.text) for widget in widgets if not widget.excerpt)
    widgets = [w for w in widgets if not (w.excerpt and captions[_plain(w.text)])]
    buttons = {_plain(w.text) for w in widgets if w.roles.get("button", 0) > PLAUSIBLE}
    # A title that repeats a real button's caption is not a second button.
    return [
        replace(w, roles=w.roles | {"button": POSSIBLE})
        if w.roles.get("button") == PLAUSIBLE and _plain(w.text) in buttons
        else w
        for w in widgets
    ]


def _plain(text: str | None) -> str:
    return "".join(filter(str.isalnum, text or "")).casefold()


def _status_bar_foot(widgets: Sequence[Widget], image_rgb: Image) -> float:
    """Where the row that holds a phone's clock ends, or 0."""
    height, width = image_rgb.shape[:2]
    for widget in widgets:
        _, top, _, foot = widget.region.xyxy
        small = foot - top < MAX_CLOCK_HEIGHT * width and foot < STATUS_BAR * width
        if height > 1.5 * width and small and CLOCK.search(widget.text or ""):
            first = all(other.region.xyxy[3] > top for other in widgets)
            return foot + (foot - top) if first else 0
    return 0


def _backdrop(widget: Widget, image_rgb: Image) -> bool:
    """Whether it is a band across the screen, other than a row of a list or a button."""
    (x0, y0, x1, y1), (height, width) = widget.region.xyxy, image_rgb.shape[:2]
    row = y0 > 0 and y1 < height and y1 - y0 < MAX_ROW_HEIGHT * height
    return x1 - x0 == width and widget.text is None and not row


def _dialog(image_rgb: Image) -> Box | None:
    """The box of a light dialog, if all around it is a light screen that a scrim has dimmed."""
    height, width = image_rgb.shape[:2]
    # A phone's own bars stay bright.
    bar = round(STATUS_BAR * width) if height > 1.5 * width else 0
    brightness = color.strongest(image_rgb)
    bright = brightness > MAX_DIMMED
    rows = bright.mean(axis=1) > MIN_DIALOG_WIDTH
    x0, _, across, _ = cv2.boundingRect(bright[rows].view(np.uint8)) if rows.any() else (0, 0, 0, 0)
    if x0 == 0 or abs(2 * x0 + across - width) > 0.02 * width:
        return None
    y0, y1 = np.flatnonzero(rows)[[0, -1]].tolist()
    box = grown((x0, y0, x0 + across, y1 + 1), 2, brightness.shape)
    shown = brightness.any(axis=1)  # Not a black margin.
    outside = np.ones_like(bright)
    outside[window(box)] = outside[:bar] = outside[np.flatnonzero(shown)[-1] - bar :] = False
    if not outside.any() or bright[window(box)].mean() < 0.6:
        return None
    # A dark theme has light writing. On a dimmed light one, nothing outshines the ground.
    usual, peak = np.percentile(brightness[outside], [50, 99.95])
    return box if MIN_DIMMED < usual <= peak < min(MAX_DIMMED, 1.6 * usual) else None


def _within(inner: Box, outer: Box) -> bool:
    x0, y0, x1, y1 = inner
    return outer[0] < (x0 + x1) / 2 < outer[2] and outer[1] < (y0 + y1) / 2 < outer[3]
