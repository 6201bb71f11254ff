"""Tying things to their neighbours: a control to its label, and a caption to its icon."""

from collections.abc import Callable, Sequence
from math import inf

import numpy as np

from singleout.vision.boxes import overlap_sides
from singleout.vision.region import Image
from singleout.vision.roles import ENTRIES, TOGGLES
from singleout.vision.screen.panels import EDGE_STEP
from singleout.vision.screen.widgets import LIKELY, POSSIBLE, Widget, are_level, of_kind

# How far a label may be from its control, in heights of the screen's text.
AFTER, ABOVE, BEFORE, ACROSS_ROW = 2.2, 2.2, 14.0, 60.0
# A label above starts where its control does, within this.
MAX_INDENT = 1.6
ICON_GAP, CARET_GAP = 1.7, 5.0
CARETS = "chevron down", "up and down"
MAX_LABEL_WORDS = 6
# Marks that say a field is required, or that its value follows.
LABEL_ENDINGS = " *:\uff1a"

# The gap between a control and a text in some direction, or infinity if it does not lie there.
Gap = Callable[[Widget, Widget, float], float]
# In units: how much higher than its control a label may stand, and how far before a slider.
LABEL_RISE, SLIDER_LEAD = 1.3, 7


def _after(control: Widget, text: Widget, unit: float) -> float:
    if text.x > control.box[2] and are_level(control, text):
        return (text.box[0] - control.box[2]) / unit
    return inf


def _before(control: Widget, text: Widget, unit: float) -> float:
    """A label with a line of help beneath it stands a little higher than its control."""
    level = are_level(control, text) or 0 < control.y - text.y < LABEL_RISE * unit
    if text.x < control.box[0] and level:
        return (control.box[0] - text.box[2]) / unit
    return inf


def _above(control: Widget, text: Widget, unit: float) -> float:
    """A floating label is set into the top of its field."""
    if text.y < control.box[1] + unit / 2 and abs(text.box[0] - control.box[0]) < MAX_INDENT * unit:
        return (control.box[1] - text.box[3]) / unit
    return inf


def _over(control: Widget, text: Widget, unit: float) -> float:
    """A slider may start after an icon, so its label need only be over its first half."""
    if text.y < control.box[1] and control.box[0] - SLIDER_LEAD * unit < text.box[0] < control.x:
        return (control.box[1] - text.box[3]) / unit
    return inf


# The places where each kind has its label, in the order that they are tried.
PLACES: list[tuple[Sequence[str], Gap, float]] = [
    (TOGGLES, _after, AFTER),
    (ENTRIES, _above, ABOVE),
    (["slider"], _over, 2 * ABOVE),
    ([*ENTRIES, "slider"], _before, BEFORE),
    (TOGGLES, _before, ACROSS_ROW),
]


def attach_labels(widgets: Sequence[Widget], steps: Image, unit: float) -> None:
    """Name each control by its label. What it showed itself becomes another of its names."""
    labelled: set[Widget] = set()
    texts = [text for text in of_kind(widgets, "text") if not text.excerpt]
    # Lines that each have a toggle are as many labels, and not one that wraps.
    toggles = of_kind(widgets, *TOGGLES)
    texts = [t for t in texts if sum(_after(each, t, unit) < AFTER for each in toggles) < 2]
    for kinds, gap, limit in PLACES:
        for control in of_kind(widgets, *kinds):
            near = [text for text in texts if gap(control, text, unit) < limit]
            if control in labelled or not near:
                continue
            label = _first_line(min(near, key=lambda t: gap(control, t, unit)), near, gap, unit)
            if label.whole is None and _may_label(control, label, gap, steps):
                _attach(control, label)
                labelled.add(control)


def _first_line(nearest: Widget, near: Sequence[Widget], gap: Gap, unit: float) -> Widget:
    """Of a label and the help beneath it, the label."""
    if gap is not _before:
        return nearest
    aligned = [text for text in near if abs(text.box[0] - nearest.box[0]) < unit / 2]
    return min(aligned, key=lambda text: text.box[1])


def _may_label(control: Widget, text: Widget, gap: Gap, steps: Image) -> bool:
    if control.kind not in TOGGLES:
        wordy = len((text.text or "").split()) > MAX_LABEL_WORDS
        if wordy or max(text.roles["tab"], text.roles["menu item"]) > 0.5:
            return False
    if gap is not _before:
        return True
    margin = text.height // 2
    between = steps[round(control.y), text.box[2] + 2 * margin : max(0, control.box[0] - margin)]
    return control.kind == "slider" or not (between > EDGE_STEP).any()


def _attach(control: Widget, label: Widget) -> None:
    shown = control.text
    control.text = (label.text or "").rstrip(LABEL_ENDINGS) or shown
    if shown and shown != control.text:
        control.other_texts = (shown,)
    control.states["unread"] = max(control.states.get("unread", 0.0), label.states["unread"])
    label.whole, label.roles = control, {"text": 1.0}
    label.states |= {"selected": 0.0, "disabled": 0.0}


def attach_icons(widgets: Sequence[Widget], unit: float) -> None:
    """An icon just before or over the caption of a tab, a menu item or a link is part of it."""
    pressed = ("tab", "menu item", "link", "button")
    texts = of_kind(widgets, "text")
    captions = [text for text in texts if max(text.roles.get(r, 0) for r in pressed) >= 0.5]
    boxes = np.reshape([caption.box for caption in captions], (-1, 4))
    for icon in of_kind(widgets, "icon"):
        for index in np.flatnonzero(overlap_sides(boxes, icon.box).min(axis=1) > -ICON_GAP * unit):
            caption = captions[index]
            over = abs(icon.x - caption.x) < unit / 2 and 0 < caption.box[1] - icon.box[3] < unit
            if icon.whole is None and (over or _after(icon, caption, unit) < ICON_GAP):
                icon.whole = caption
        if icon.whole is not None and icon.whole.kind not in ENTRIES:
            icon.roles["button"] = POSSIBLE


def attach_carets(widgets: Sequence[Widget], unit: float) -> None:
    """What has a caret at its end is a dropdown, though it looks like a button or has no border."""
    texts = [text for text in of_kind(widgets, "text") if text.whole is None and not text.excerpt]
    texts = [text for text in texts if not text.states.get("heading")]
    for caret in of_kind(widgets, "icon"):
        if sum(caret.meanings.get(name, 0) for name in CARETS) < LIKELY:
            continue
        before = (text for text in texts if _after(text, caret, unit) < CARET_GAP)
        owner = caret.whole or max(before, key=lambda text: text.x, default=None)
        if owner and owner.text and owner.x < caret.x:
            owner.allow("dropdown", LIKELY)
