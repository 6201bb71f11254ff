"""App screens: widgets and text, found from the pixels alone."""

from dataclasses import replace
from statistics import median

import numpy as np

from singleout.vision.boxes import window
from singleout.vision.measure import measure, reading_order
from singleout.vision.measurements import Measurements
from singleout.vision.region import MAX_OBJECTS, Image, Region
from singleout.vision.screen.glyphs import read_glyphs
from singleout.vision.screen.lines import read_lines
from singleout.vision.screen.marks import find_marks
from singleout.vision.screen.panels import find_panels
from singleout.vision.screen.relevance import in_play
from singleout.vision.screen.widgets import ROLES, Contents, Widget, on_page, on_panel

__all__ = ["find_widgets"]

# Sizes are judged against the usual height of a line. A screen's short side holds at least this
# many ordinary lines; a screen without text is taken to hold more, and small ones.
MIN_LINES_ACROSS = 20
BLANK_LINES_ACROSS = 32
MAX_BLANK_UNIT_PX = 20
MIN_UNIT_PX = 8


def find_widgets(image_rgb: Image) -> Measurements:
    """The widgets and text of a screen, in reading order. Needs the ocr extra."""
    image_rgb = np.ascontiguousarray(image_rgb)
    widgets = in_play(_widgets(image_rgb), image_rgb)
    if len(widgets) > MAX_OBJECTS:
        raise ValueError(f"the picture has more than {MAX_OBJECTS:,} objects")
    widgets = [widgets[i] for i in reading_order([widget.region.xyxy for widget in widgets])]
    measured = measure(image_rgb, [widget.region for widget in widgets])
    drawn = np.array([widget.drawn for widget in widgets])
    outlines = {name: fit * drawn for name, fit in measured.fits.items()}
    roles = {role: np.array([w.roles.get(role, 0.0) for w in widgets]) for role in ROLES}
    return replace(
        measured, fits=outlines | roles, texts=[widget.text for widget in widgets], is_screen=True
    )


def _unit(line_heights: list[float], short_side: int) -> float:
    if line_heights:
        return max(MIN_UNIT_PX, min(median(line_heights), short_side / MIN_LINES_ACROSS))
    return max(MIN_UNIT_PX, min(MAX_BLANK_UNIT_PX, short_side / BLANK_LINES_ACROSS))


def _widgets(image_rgb: Image) -> list[Widget]:
    height, width = image_rgb.shape[:2]
    lines = read_lines(image_rgb)
    boxes = [line.region.xyxy for line in lines]
    unit = _unit([line.height for line in lines], min(height, width))
    panels, bare = find_panels(image_rgb, boxes, unit)
    marks, rules = find_marks(image_rgb, bare, panels, boxes, unit)

    page, held = Contents(), [Contents() for _ in panels]
    topmost = np.full((height, width), -1, np.int32)

    def holder(region: Region) -> Contents:
        """The contents of the last panel so far that lies under most of the region."""
        under = topmost[window(region.xyxy)][region.mask]
        index = np.quantile(under[:: 1 + len(under) // 200], 0.25, method="lower")
        return held[int(index)] if index >= 0 else page

    for index, panel in enumerate(panels):
        holder(panel.region).panels.append(panel)
        topmost[window(panel.region.xyxy)][panel.region.mask] = index
    for line in lines:
        holder(line.region).lines.append(line)
    for mark, glyph in zip(marks, read_glyphs(marks), strict=True):
        holder(mark.region).marks.append((mark, glyph))
    for rule in rules:
        holder(rule.region).rules.append(rule)
    widgets = on_page(page, unit, width)
    for panel, contents in zip(panels, held, strict=True):
        widgets += on_panel(panel, contents, unit, width)
    return widgets
