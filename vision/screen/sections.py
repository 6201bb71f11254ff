"""Which heading each thing on a screen comes under."""

from collections.abc import Sequence
from statistics import median

from singleout.vision.screen.blocks import type_size
from singleout.vision.screen.widgets import (
    CHART_MARKS,
    ENTRIES,
    LIKELY,
    Widget,
    is_within_any,
    of_kind,
    within,
)

MAX_WORDS = 6
# Type within this ratio is of one size.
SAME_SIZE = 1.1
# In heights of the screen's text: how far left of its heading a thing may start, and how tall a
# text must be to head a section though it looks like a link.
MAX_OUTDENT, LARGE = 3.0, 1.25


def attach_headings(widgets: Sequence[Widget], scopes: Sequence[Widget], unit: float) -> None:
    """A heading's section runs down to the next one as large, and never leaves its scope."""
    rows = [row.box for row in of_kind(widgets, "row")]
    left = list(widgets)
    for scope in [*sorted(scopes, key=lambda each: each.width * each.height), None]:
        held = [each for each in (within(left, scope.box) if scope else left) if each is not scope]
        left = [each for each in left if each not in held]
        texts = [text for text in of_kind(held, "text") if text.text and not text.excerpt]
        titles = [t for t in texts if _may_head(t, unit) and not is_within_any(t.box, rows)]
        if of_kind(held, *CHART_MARKS) and titles:  # the small texts there are on the axes
            usual = median(map(_size, titles))
            titles = [title for title in titles if _size(title) > SAME_SIZE * usual]
        labels = [text for text in texts if text.whole and text.whole.kind in ENTRIES]
        for widget in held:
            widget.heading = _heading(widget, titles, labels, unit) or scope


def _may_head(text: Widget, unit: float) -> bool:
    pressed = max(text.roles.get(role, 0) for role in ("link", "tab", "menu item", "button"))
    is_plain = pressed < LIKELY or text.height > LARGE * unit
    return text.whole is None and is_plain and len((text.text or "").split()) <= MAX_WORDS


def _size(text: Widget) -> float:
    return type_size(text.text or "", text.height)


def _heading(
    widget: Widget, titles: Sequence[Widget], labels: Sequence[Widget], unit: float
) -> Widget | None:
    """The nearest title above it that nothing as large has ended."""
    start = widget.box[0] + MAX_OUTDENT * unit
    above = [t for t in (*titles, *labels) if t.box[3] <= widget.y and t.box[0] < start]
    largest = _size(widget) if widget in titles else 0.0
    for text in sorted(above, key=lambda text: (-(text.y // unit), -text.x)):
        if text in titles and _size(text) > SAME_SIZE * largest:
            return text
        largest = max(largest, _size(text))
    return None
