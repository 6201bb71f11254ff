"""App screens: widgets, text and their containers, found from the pixels alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from singleout.vision.measure import measure, reading_order
from singleout.vision.measurements import Measurements
from singleout.vision.region import MAX_OBJECTS, Floats, Image
from singleout.vision.screen.icons import icon_meanings, name_icons
from singleout.vision.screen.structure import organized
from singleout.vision.screen.things import find_things
from singleout.vision.screen.widgets import ROLES, STATES, Widget

__all__ = ["find_widgets"]

# The columns that hold another object's number, each with the widget's field for it.
LINKS = {"part_of": "whole", "under": "heading", "in_column": "column"}


def find_widgets(image_rgb: Image) -> Measurements:
    """The objects of a screen, in reading order. Needs the ocr extra.

    `fits` has every role in `ROLES`. `texts` are captions and labels, and `other_texts` are values,
    placeholders, titles, and a chart's names for its marks. `columns` has each of `STATES`,
    "icon <meaning>" for each meaning, and `LINKS`: the numbers of the widget that an object is
    merely a part or the label of, of its section's heading and of its column's, or -1.
    """
    image_rgb = np.ascontiguousarray(image_rgb)
    things = find_things(image_rgb)
    icons = [widget for widget in things.widgets if widget.glyph is not None]
    for icon, meanings in zip(icons, name_icons([icon.glyph for icon in icons]), strict=True):
        icon.meanings = meanings
    widgets = organized(image_rgb, things)
    if len(widgets) > MAX_OBJECTS:
        raise ValueError(f"the picture has more than {MAX_OBJECTS:,} objects")
    widgets = [widgets[i] for i in reading_order([widget.box for widget in widgets])]
    measured = measure(image_rgb, [widget.region for widget in widgets])
    drawn = np.array([widget.drawn for widget in widgets])
    outlines = {name: fit * drawn for name, fit in measured.fits.items()}
    del outlines["arrow"]  # the icons know arrows better
    roles = {role: np.array([w.roles.get(role, 0.0) for w in widgets]) for role in ROLES}
    return replace(
        measured,
        fits=outlines | roles,
        texts=[widget.text for widget in widgets],
        other_texts=[widget.other_texts for widget in widgets],
        columns=_columns(widgets),
        is_screen=True,
    )


def _columns(widgets: Sequence[Widget]) -> dict[str, Floats]:
    columns = {state: np.array([w.states.get(state, 0.0) for w in widgets]) for state in STATES}
    numbers: dict[Widget | None, int] = {widget: index for index, widget in enumerate(widgets)}
    for name, link in LINKS.items():
        columns[name] = np.array([numbers.get(getattr(w, link), -1) for w in widgets], float)
    for meaning in icon_meanings():
        columns[f"icon {meaning}"] = np.array([w.meanings.get(meaning, 0.0) for w in widgets])
    return columns
