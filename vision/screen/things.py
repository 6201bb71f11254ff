"""Finding the single things on a screen, before they are tied to each other."""

from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from singleout.vision.region import Image, Region
from singleout.vision.roles import ENTRIES, TOGGLES
from singleout.vision.screen import content, ink
from singleout.vision.screen.charts import find_areas
from singleout.vision.screen.controls import SOLID, absorb, find_controls
from singleout.vision.screen.labels import Text
from singleout.vision.screen.lines import read_lines
from singleout.vision.screen.marks import find_marks
from singleout.vision.screen.panels import Panel, find_panels
from singleout.vision.screen.widget_map import map_widgets, zoom_of
from singleout.vision.screen.widgets import (
    LIKELY,
    PLAUSIBLE,
    Widget,
    are_within,
    is_within_any,
    of_kind,
)

# Sizes are judged against the usual height of a line. A screen's short side holds at least this
# many ordinary lines; a screen without text is taken to hold more, and small ones.
MIN_LINES_ACROSS = 20
BLANK_LINES_ACROSS = 32
MAX_BLANK_UNIT_PX = 20
MIN_UNIT_PX = 8
# Fewer characters side by side may be two pieces of a game.
MIN_WORD = 3
# A line that holds another, and is this many times its height, is the frame round it.
FRAME = 2
# About how tall a long page's parts are, at the networks' scale, and the gap that is sought.
PART_PX, GAP_PX = 1000, 9


@dataclass(frozen=True)
class Things:
    """`steps` are the picture's edges, and `unit` is the usual height of the screen's text."""

    widgets: list[Widget]
    panels: list[Panel]
    steps: Image
    unit: float


def find_things(image_rgb: Image) -> Things:
    """A long page is searched a part at a time, so that time and memory keep to its length."""
    zoom, start = zoom_of(image_rgb), 0
    widgets, panels, steps, units = [], [], [], []
    while start < len(image_rgb):
        end = _gap_below(image_rgb, start, round(PART_PX / zoom))
        part = _find_in_part(image_rgb[start:end], zoom)
        for widget in part.widgets:
            widget.region = _lowered(widget.region, start)
        widgets += part.widgets
        panels += [replace(panel, region=_lowered(panel.region, start)) for panel in part.panels]
        steps.append(part.steps)
        units.append(part.unit)
        start = end
    return Things(widgets, panels, np.concatenate(steps), median(units))


def _gap_below(image_rgb: Image, start: int, height: int) -> int:
    """Where a part ends: amid the rows that the fewest edges cross, or at the page's foot."""
    if len(image_rgb) - start < 2 * height:
        return len(image_rgb)
    first = start + height // 2
    edges = np.count_nonzero(ink.steps(image_rgb[first : first + height]) > 1, axis=1)
    return first + GAP_PX // 2 + int(np.convolve(edges, np.ones(GAP_PX), "valid").argmin())


def _lowered(region: Region, by_px: int) -> Region:
    x0, y0, x1, y1 = region.xyxy
    return replace(region, xyxy=(x0, y0 + by_px, x1, y1 + by_px))


def _find_in_part(image_rgb: Image, zoom: float) -> Things:
    widget_map = map_widgets(image_rgb, zoom)
    faces, icons, steps = widget_map.faces(), widget_map.icons(), ink.steps(image_rgb)
    pictures = [box for box in icons if widget_map.ink(box)["icon"] > LIKELY]
    pictures += [face for face in faces if _is_solid(widget_map.face(face))]
    lines = _without_frames(read_lines(image_rgb, widget_map, steps, pictures))
    written = [line.region.xyxy for line in lines]
    unit = _unit([line.height for line in lines], min(image_rgb.shape[:2]))
    panels, bare = find_panels(image_rgb, written, unit)

    controls = find_controls(image_rgb, widget_map, steps, panels, written)
    blank = [panel for panel in panels if not any(are_within(written, panel.region.xyxy))]
    areas = find_areas(image_rgb, widget_map, faces, blank, unit)
    # Without a word, this is a game or a drawing: its rings and squares are shapes, and its
    # glyphs may well be letters.
    wordless = all(0 < len(line.words) < MIN_WORD for line in lines)
    if wordless:
        controls = of_kind(controls, *ENTRIES, "slider")
        areas, icons = of_kind(areas, "slice"), []
    plotted = [area.box for area in areas]
    controls = [each for each in controls if not is_within_any(each.box, plotted)]
    taken = written + [each.box for each in areas + of_kind(controls, *SOLID)]
    marks = find_marks(image_rgb, bare, panels, taken, unit)
    icons = [box for box in icons if not is_within_any(box, taken)]
    badges = [badge.box for badge in of_kind(controls, "badge")]
    others = content.text_widgets(lines, [control.box for control in controls], widget_map)
    glyphs = [icon for box in icons if (icon := content.icon_widget(image_rgb, box, badges, unit))]
    others += content.picture_widgets(widget_map, glyphs, marks, unit)

    others = absorb(controls, others)
    shapes = content.shape_widgets(panels, controls + areas + others, unit)
    others = absorb(of_kind(shapes, "button"), others)
    return Things(controls + areas + shapes + others, panels, steps, unit)


def _without_frames(lines: list[Text]) -> list[Text]:
    """A whole button may be read as one line, round the real line that it holds."""
    boxes, heights = [line.region.xyxy for line in lines], np.array([line.height for line in lines])
    return [
        line
        for line in lines
        if not (
            np.asarray(are_within(boxes, line.region.xyxy)) & (FRAME * heights < line.height)
        ).any()
    ]


def _is_solid(face: dict[str, float]) -> bool:
    toggle = sum(face[kind] for kind in TOGGLES)
    return toggle > PLAUSIBLE or sum(face[kind] for kind in SOLID) > LIKELY


def _unit(line_heights: list[float], short_side: int) -> float:
    if line_heights:
        return max(MIN_UNIT_PX, min(median(line_heights), short_side / MIN_LINES_ACROSS))
    return max(MIN_UNIT_PX, min(MAX_BLANK_UNIT_PX, short_side / BLANK_LINES_ACROSS))
