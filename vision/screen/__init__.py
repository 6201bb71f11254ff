"""App screens: widgets, text and their containers, found from the pixels alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from singleout.vision.detections import Detections, as_detections
from singleout.vision.measure import measure, reading_order
from singleout.vision.region import MAX_OBJECTS, Image
from singleout.vision.roles import CONTAINERS, ROLES, STATES
from singleout.vision.screen.icons import name_icons
from singleout.vision.screen.structure import organized
from singleout.vision.screen.things import find_things
from singleout.vision.screen.widgets import Widget, are_within

__all__ = ["detections_of", "find_widgets", "name_glyphs", "widgets_in"]

# The share of what people mean that is found, in screenshots of real applications.
COMPLETENESS = 0.93
# An icon's fainter meanings say nothing.
FAINTEST_MEANING = 0.02


def find_widgets(image_rgb: Image) -> Detections:
    """The objects of a screen, in reading order. Needs the ocr extra.

    A widget's label and its other parts are objects too, and have it as their parent.
    """
    image_rgb = np.ascontiguousarray(image_rgb)
    return detections_of(image_rgb, widgets_in(image_rgb))


def widgets_in(image_rgb: Image) -> list[Widget]:
    things = find_things(image_rgb)
    name_glyphs(things.widgets)
    return organized(image_rgb, things)


def name_glyphs(widgets: Sequence[Widget]) -> None:
    icons = [widget for widget in widgets if widget.glyph is not None]
    for icon, meanings in zip(icons, name_icons([icon.glyph for icon in icons]), strict=True):
        icon.meanings = meanings | icon.meanings


def detections_of(image_rgb: Image, widgets: Sequence[Widget]) -> Detections:
    if len(widgets) > MAX_OBJECTS:
        raise ValueError(f"the picture has more than {MAX_OBJECTS:,} objects")
    widgets = [widgets[i] for i in reading_order([widget.box for widget in widgets])]
    measured = measure(image_rgb, [widget.region for widget in widgets])
    drawn = np.array([widget.drawn for widget in widgets])
    outlines = {name: fit * drawn for name, fit in measured.fits.items()}
    del outlines["arrow"]  # the icons know arrows better
    return replace(
        as_detections(replace(measured, fits=outlines)),
        texts=[(widget.text, *widget.other_texts) for widget in widgets],
        roles=[{r: d for r, d in widget.roles.items() if r in ROLES} for widget in widgets],
        states=[{s: d for s, d in widget.states.items() if s in STATES} for widget in widgets],
        icons=[{m: d for m, d in w.meanings.items() if d >= FAINTEST_MEANING} for w in widgets],
        parents=_parents(widgets),
        completeness=COMPLETENESS,
    )


def _parents(widgets: Sequence[Widget]) -> list[int | None]:
    """The widget that each is a part of, or else the smallest container that holds it."""
    numbers = {widget: index for index, widget in enumerate(widgets)}
    parents: list[int | None] = [None] * len(widgets)
    xyxy = np.reshape([widget.box for widget in widgets], (-1, 4))
    holders = [each for each in widgets if each.kind in CONTAINERS and each.whole is None]
    placed = np.zeros(len(widgets), bool)
    for holder in sorted(holders, key=lambda each: -each.width * each.height):
        placed[numbers[holder]] = True
        for index in np.flatnonzero(are_within(xyxy, holder.box) & ~placed).tolist():
            parents[index] = numbers[holder]
    for widget, index in numbers.items():
        if widget.whole is not None and widget.whole in numbers:
            parents[index] = numbers[widget.whole]
    return parents
