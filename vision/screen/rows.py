"""The rows of tables and lists: lines of things that repeat one layout, or that rules divide."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from singleout.vision.boxes import enclosing, grown
from singleout.vision.region import Box, Image
from singleout.vision.roles import CHART_MARKS, ENTRIES
from singleout.vision.screen.widgets import (
    LIKELY,
    SURE,
    Widget,
    container,
    is_within_any,
    of_kind,
    within,
)

# In heights of the screen's text.
LINE_GAP = 1.0  # The lines of one cell are closer.
MAX_ROW_GAP = 6.0
ALIGNED = 0.5
# The share of a row's width that a rule or a stripe's edge runs along.
MIN_RULED = 0.75
MIN_TABLE_COLUMNS = 3
# What people call the checkbox over a column of them.
SELECT_ALL = "Select all"
# A chart's labels lie within this many units of its marks.
AXIS_REACH = 5
# The network underrates headings, so this mean degree is enough.
HEADING_DEGREE = 0.3


@dataclass(frozen=True)
class _Line:
    members: list[Widget]

    @property
    def box(self) -> Box:
        return enclosing([member.box for member in self.members])

    @property
    def texts(self) -> list[Widget]:
        return of_kind(self.members, "text", "character")


def find_rows(
    image_rgb: Image, steps: Image, widgets: Sequence[Widget], scopes: Sequence[Widget], unit: float
) -> list[Widget]:
    """The rows and tables. No row runs across the side of a card or another of the `scopes`."""
    plots = [of_kind(widgets, kind) for kind in CHART_MARKS]
    plots = [marks for marks in plots if len(marks) > 2]
    left = [each for each in widgets if not each.excerpt and each.kind != "shape"]
    found = []
    page = 0, 0, steps.shape[1], len(steps)
    for scope in [*sorted(scopes, key=lambda scope: scope.width * scope.height), None]:
        held = within(left, scope.box if scope else page)
        left = [each for each in left if each not in held]
        if scope and scope.kind not in ("card", "dialog"):
            continue
        for marks in plots:
            if inside := [mark.box for mark in marks if mark in held]:
                plot = grown(enclosing(inside), round(AXIS_REACH * unit), steps.shape)
                held = [each for each in held if not is_within_any(each.box, [plot])]
        for run in _runs(_lines(held, steps, unit), steps, unit):
            found += _rows(image_rgb, run, unit)
    return found


def _lines(widgets: Sequence[Widget], steps: Image, unit: float) -> list[_Line]:
    """Things that overlap in height, with the further lines of their cells."""
    lines: list[_Line] = []
    for widget in sorted(widgets, key=lambda each: each.box[1]):
        if lines and widget.box[1] < lines[-1].box[3]:
            lines[-1].members.append(widget)
        else:
            lines.append(_Line([widget]))
    joined = lines[:1]
    for above, line in pairwise(lines):
        close = line.box[1] - above.box[3] < LINE_GAP * unit
        lesser = len(line.members) < len(joined[-1].members) or len(above.members) == 1
        labelled = any(each.whole in line.members for each in above.members)
        if ((close and lesser) or labelled) and not _is_ruled(joined[-1], line, steps):
            joined[-1] = _Line(joined[-1].members + line.members)
        else:
            joined.append(line)
    return joined


def _is_ruled(above: _Line, below: _Line, steps: Image) -> bool:
    x0, _, x1, _ = enclosing([above.box, below.box])
    between = steps[above.box[3] + 1 : max(0, below.box[1] - 1), x0:x1]
    return bool(((between > 1).mean(axis=1) > MIN_RULED).any())


def _runs(lines: Sequence[_Line], steps: Image, unit: float) -> list[list[_Line]]:
    runs = [[line] for line in lines[:1]]
    for above, line in pairwise(lines):
        near = line.box[1] - above.box[3] < MAX_ROW_GAP * unit
        if near and _are_alike(above, line, _is_ruled(above, line, steps), unit):
            runs[-1].append(line)
        else:
            runs.append([line])
    return [run for run in runs if len(run) > 1]


def _are_alike(above: _Line, below: _Line, ruled: bool, unit: float) -> bool:
    """Whether most things of the one stand under things of the other."""
    if _is_form(above) or _is_form(below):
        return False
    upper, lower = (
        np.array([(each.box[0], each.x, each.box[2]) for each in line.members])
        for line in (above, below)
    )
    aligned = (np.abs(upper[:, None] - lower) < ALIGNED * unit).any(axis=2)
    shared = min(aligned.any(axis=0).sum(), aligned.any(axis=1).sum())
    fewer, more = sorted([len(upper), len(lower)])
    if ruled and more <= 2:
        return bool(shared == fewer == more)
    if ruled and _is_heading(above) and fewer >= MIN_TABLE_COLUMNS:
        return bool(shared >= 1)
    return bool(shared >= max(2, fewer / 2, more / 4))


def _is_form(line: _Line) -> bool:
    """Whether it is fields under their labels, options side by side, or has no words at all."""
    labels = [text for text in line.texts if text.whole]
    stacked = any(t.whole and t.whole.kind in ENTRIES and t.y < t.whole.box[1] for t in labels)
    only_labels = len(labels) == len(line.texts)
    return only_labels and (stacked or len(labels) != 1)


def _is_heading(line: _Line) -> bool:
    degrees = [text.states.get("heading", 0.0) for text in line.texts]
    return bool(degrees) and float(np.mean(degrees)) >= HEADING_DEGREE


def _rows(image_rgb: Image, run: Sequence[_Line], unit: float) -> list[Widget]:
    x0, y0, x1, y1 = grown(enclosing([line.box for line in run]), round(unit / 2), image_rgb.shape)
    borders = [y0, *((above.box[3] + line.box[1]) // 2 for above, line in pairwise(run)), y1]
    rows = [container(image_rgb, (x0, top, x1, foot), "row") for top, foot in pairwise(borders)]
    columns = np.median([len({round(t.box[0] / unit) for t in line.texts}) for line in run])
    headed = columns >= 2 and _heads(run[0], run[1:], columns)
    rows[0].states["heading"] = float(headed)
    for line in run:
        for text in line.texts:
            text.states["heading"] = float(headed and line is run[0])
    for row, line in zip(rows, run, strict=True):
        chosen = of_kind(line.members, "checkbox", "radio", "text")
        row.states["selected"] = max((each.states["selected"] for each in chosen), default=0.0)
    if headed:
        for box in of_kind(run[0].members, "checkbox"):
            box.other_texts += (SELECT_ALL,)
    if not headed and columns < MIN_TABLE_COLUMNS:
        return rows
    for line in run:
        for text in line.texts:
            _as_cell(text)
    return [*rows, container(image_rgb, (x0, y0, x1, y1), "table", SURE if headed else LIKELY)]


def _heads(first: _Line, rest: Sequence[_Line], columns: float) -> bool:
    """A heading is seen as one, or is words alone over several columns that hold other things."""

    def plain(line: _Line) -> bool:
        words = all(not any(map(str.isdigit, text.text or "")) for text in line.texts)
        return words and not of_kind(line.members, "button", "badge", "switch")

    differs = plain(first) and sum(map(plain, rest)) < len(rest) / 2
    return _is_heading(first) or (differs and columns >= MIN_TABLE_COLUMNS)


def _as_cell(text: Widget) -> None:
    """A cell is an object of its own, though a control beside it goes by its words too."""
    if text.whole is not None:
        control, text.whole = text.whole, None
        names = (*control.other_texts, control.text or "")
        control.text, control.other_texts = None, tuple(filter(None, names))
    text.roles |= {"tab": 0.0, "menu item": 0.0}
