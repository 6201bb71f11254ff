"""The events of a calendar."""

from collections.abc import Sequence

from singleout.vision.boxes import enclosing, grown
from singleout.vision.screen.widgets import SURE, Widget, of_kind, within

# A calendar shows at least this many days of a month.
MIN_DAYS = 14
DAYS = frozenset(map(str, range(1, 32)))
# The steps from the first day of a week to the last.
WEEK_STEPS = 6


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
