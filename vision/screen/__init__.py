"""App screens: widgets, text and their containers, found from the pixels alone.

One network finds the parts that a screen is drawn with, and another groups them into elements and
containers. Then text is read, and icons are named.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import cv2
import numpy as np

from singleout.vision.boxes import iou_table
from singleout.vision.detections import Detections, as_detections
from singleout.vision.measure import measure, reading_order
from singleout.vision.region import MAX_OBJECTS, Box, Image
from singleout.vision.roles import CONTAINERS, ROLES
from singleout.vision.screen.assembly import widgets_of
from singleout.vision.screen.charts import name_marks
from singleout.vision.screen.containers import containers_of
from singleout.vision.screen.elements import elements_of
from singleout.vision.screen.graph import unit_of
from singleout.vision.screen.icons import name_icons
from singleout.vision.screen.layout import lay_out
from singleout.vision.screen.parts import find_parts
from singleout.vision.screen.reading import read_runs
from singleout.vision.screen.regions import SAME_BOX
from singleout.vision.screen.scale import bands_of, zoom_of
from singleout.vision.screen.sheets import with_addresses
from singleout.vision.screen.widgets import Widget, are_within

__all__ = ["detections_of", "find_widgets", "name_glyphs", "widgets_in"]

# The share of what people mean that is found and rightly named, in screenshots of real programs.
COMPLETENESS = 0.88
# How far the part network's boxes may be out, in its own pixels.
SLACK_PX = 2
# From this chance of being in play, a thing is fully believed in.
BELIEVED = 0.15
LEAST_CONFIDENCE = 0.3


def find_widgets(image_rgb: Image) -> Detections:
    """The objects of a screen, in reading order. Needs the ocr extra.

    A form control's label is an object too, and has the control as its parent.
    """
    image_rgb = np.ascontiguousarray(image_rgb)
    return detections_of(image_rgb, widgets_in(image_rgb))


def widgets_in(image_rgb: Image) -> list[Widget]:
    """A long page is searched a band at a time, so that time and memory keep to its length."""
    zoom, widgets = zoom_of(image_rgb), []
    for band in bands_of(image_rgb, zoom):
        for widget in _widgets_in_band(image_rgb[band], zoom):
            widget.move(0, band.start)
            widgets.append(widget)
    return widgets


def _widgets_in_band(image_rgb: Image, zoom: float) -> list[Widget]:
    size = np.array(image_rgb.shape[1::-1])
    reduced = np.ceil(size * zoom).astype(int)
    small = cv2.resize(image_rgb, reduced.tolist(), interpolation=cv2.INTER_AREA).astype(np.uint8)
    if not len(parts := find_parts(small)):
        return []
    layout, unit = lay_out(small, parts), unit_of(parts) / zoom
    parts = replace(parts, xyxy=parts.xyxy * np.tile(size / reduced, 2))
    slack = round(SLACK_PX / zoom)
    found = elements_of(image_rgb, parts, layout, slack)
    elements = [(at, element) for at, each in enumerate(found) for element in each]
    runs = read_runs(image_rgb, [element.texts for _, element in elements], slack)
    numbers = {
        widget: at
        for (at, element), own in zip(elements, runs, strict=True)
        for widget in widgets_of(image_rgb, element, own, slack)
    }
    widgets = with_addresses(_distinct(list(numbers)))
    for widget in widgets:
        widget.confidence = float(
            np.clip(layout.in_play[numbers[widget]] / BELIEVED, LEAST_CONFIDENCE, 1)
        )
    name_glyphs(image_rgb, widgets)
    name_marks(image_rgb, widgets, unit)
    owners = np.array([numbers[each] for each in widgets])
    holdings = [
        (role, chance, held)
        for role, chance, members in layout.containers
        if (held := list(compress(widgets, np.isin(owners, members))))
    ]
    return widgets + containers_of(image_rgb, holdings, widgets, unit)


def _distinct(widgets: list[Widget]) -> list[Widget]:
    """Without what was traced twice, or a button's caption that a sentence only mentions."""
    xyxy, texts = np.reshape([w.box for w in widgets], (-1, 4)), [w.text or "" for w in widgets]
    is_dropped = np.tril(iou_table(xyxy, xyxy) > SAME_BOX, -1) & (np.array(texts)[:, None] == texts)
    is_within = are_within(xyxy[:, None], xyxy)
    quotes = np.zeros(is_within.shape, bool)
    for inner, outer in np.argwhere(is_within).tolist():
        quotes[inner, outer] = "" != texts[inner] != texts[outer] and texts[inner] in texts[outer]
    is_excerpt = np.asarray(quotes.any(axis=1))
    captions = {each.text for each in compress(widgets, ~is_excerpt) if each.kind == "button"}
    is_mention = is_excerpt & np.array([text in captions for text in texts], bool)
    is_spare = (is_dropped | quotes & is_excerpt).any(axis=1) | is_mention
    return list(compress(widgets, ~np.asarray(is_spare)))


def name_glyphs(image_rgb: Image, widgets: Sequence[Widget]) -> None:
    owners = [widget for widget in widgets for _ in widget.icons]
    boxes: list[Box] = [box for widget in widgets for box in widget.icons]
    for owner, meanings in zip(owners, name_icons(image_rgb, boxes), strict=True):
        owner.meanings |= {n: max(d, owner.meanings.get(n, 0.0)) for n, d in meanings.items()}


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
        confidence=[widget.confidence for widget in widgets],
        texts=[(widget.text, *widget.other_texts) for widget in widgets],
        roles=[{r: d for r, d in widget.roles.items() if r in ROLES} for widget in widgets],
        states=[widget.states for widget in widgets],
        icons=[widget.meanings for widget in widgets],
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
        is_held = are_within(xyxy, holder.box)
        for index in np.flatnonzero(is_held & ~placed).tolist():
            parents[index] = numbers[holder]
    for widget, index in numbers.items():
        if widget.whole is not None and widget.whole in numbers:
            parents[index] = numbers[widget.whole]
    return parents
