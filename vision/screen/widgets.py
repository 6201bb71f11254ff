"""What the panels, text and marks on a screen amount to: buttons, fields, icons and cards."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from singleout.vision.region import Box, Region
from singleout.vision.screen import blocks, ink
from singleout.vision.screen.lines import Text
from singleout.vision.screen.marks import Mark
from singleout.vision.screen.panels import Panel

ROLES = ("button", "field", "icon", "card", "text", "letter", "digit", "shape")

SURE = 0.95  # Below a perfect outline fit, so that a round button's shape is "circle".
LIKELY = 0.7
POSSIBLE = 0.3  # Ranked, but never a match.

# In heights of the screen's text.
MAX_CONTROL_HEIGHT = 6.0
MAX_ICON_SIDE = 7.0

MAX_CAPTION_WORDS = 6
MAX_PLACEHOLDER_CONTRAST = 170


@dataclass(frozen=True)
class Widget:
    """An object on a screen. Unless it is `drawn`, its outline is writing's and names no shape."""

    region: Region
    roles: dict[str, float]
    text: str | None = None
    drawn: bool = True
    excerpt: bool = False


@dataclass
class Contents:
    """What lies directly on a panel or on the page."""

    lines: list[Text] = field(default_factory=list)
    marks: list[tuple[Mark, str | None]] = field(default_factory=list)
    rules: list[Mark] = field(default_factory=list)
    panels: list[Panel] = field(default_factory=list)


def on_panel(panel: Panel, contents: Contents, unit: float, screen_width: int) -> list[Widget]:
    """The panel as a widget, then whatever lies on it and is not part of it."""
    height, width = panel.region.mask.shape
    stacks = blocks.stacks(contents.lines)
    pictures = [mark.region for mark, _ in contents.marks] + [p.region for p in contents.panels]
    spanning = width >= screen_width - 2
    boxy = panel.region.mask.mean() > 0.85
    if not stacks and not pictures:
        if spanning:
            return []
        return [Widget(panel.region, _blank_roles(panel, unit, boxy))]
    if (
        len(stacks) == 1
        and len(pictures) <= 2
        and all(p.mask.shape[1] < width / 2 for p in pictures)
    ):
        caption = blocks.joined(stacks[0])
        if roles := _captioned_roles(panel, caption, pictures, spanning):
            own = Widget(panel.region, roles, caption.words)
            return [own, *on_page(Contents(marks=contents.marks), unit, screen_width)]
    if not stacks and max(width, height) < min(MAX_ICON_SIDE * unit, 1.6 * min(width, height)):
        glyph = contents.marks[0][1] if len(pictures) == len(contents.marks) == 1 else None
        return [Widget(panel.region, {**_glyph_roles(glyph), "button": 0.9, "icon": 0.8}, glyph)]
    if not stacks and len(contents.marks) == len(pictures) == 1 and contents.marks[0][1]:
        glyph = contents.marks[0][1]
        if _centered(pictures[0].xyxy, panel.region.xyxy) and not spanning:
            return [Widget(panel.region, {**_glyph_roles(glyph), "button": SURE}, glyph)]
    roles = {"card": SURE if boxy and not spanning else POSSIBLE if spanning else 0.0}
    if not stacks and not spanning and _field_like(panel, unit):
        roles = {"field": LIKELY}
    return [Widget(panel.region, roles), *on_page(contents, unit, screen_width)]


def on_page(contents: Contents, unit: float, screen_width: int) -> list[Widget]:
    """The widgets that have no panel of their own."""
    texts = [text for stack in blocks.stacks(contents.lines) for text in blocks.readings(stack)]
    texts += [line for line in contents.lines if line.excerpt]
    widgets = []
    for rule in contents.rules:
        if _underlines_a_field(rule, unit, screen_width):
            entry = next((text for text in texts if _written_on(rule, text)), None)
            texts = [text for text in texts if text is not entry]
            widgets.append(_underlined_field(rule, entry, unit))
    widgets += [
        Widget(text.region, _text_roles(text), text.words, False, text.excerpt) for text in texts
    ]
    return widgets + [_mark_widget(mark, glyph, unit) for mark, glyph in contents.marks]


def _pale(panel: Panel) -> bool:
    """Fields are white, grey or nearly so, in any theme."""
    return bool(np.ptp(panel.rgb) < 40)


def _field_like(panel: Panel, unit: float) -> bool:
    height, width = panel.region.mask.shape
    return _pale(panel) and width > 1.8 * height and unit < height < MAX_CONTROL_HEIGHT * unit


def _blank_roles(panel: Panel, unit: float, boxy: bool) -> dict[str, float]:
    height, width = panel.region.mask.shape
    if boxy and panel.outlined and width > 1.5 * height:
        return {"field": SURE}
    if boxy and _field_like(panel, unit):
        return {"field": LIKELY, "shape": LIKELY}
    return {"shape": 1.0, "button": POSSIBLE, "icon": POSSIBLE}


def _centered(inner: Box, outer: Box) -> bool:
    left, right = inner[0] - outer[0], outer[2] - inner[2]
    return abs(left - right) < max(0.12 * (outer[2] - outer[0]), 0.5 * (inner[3] - inner[1]))


def _captioned_roles(
    panel: Panel, caption: Text, pictures: Sequence[Region], spanning: bool
) -> dict[str, float]:
    """A button's caption is short and central, and a field's entry starts at its left."""
    box, (left, top, right, foot) = panel.region.xyxy, caption.region.xyxy
    height, width = panel.region.mask.shape
    content = ink.around([caption.region.xyxy, *(picture.xyxy for picture in pictures)])
    snug = height - (content[3] - content[1]) < (MAX_CONTROL_HEIGHT - 1) * caption.height
    short = len(caption.words.split()) <= MAX_CAPTION_WORDS
    compact = sum(p.mask.shape[1] for p in pictures) + right - left > 0.6 * (
        content[2] - content[0]
    )
    if (
        snug
        and short
        and (_centered(caption.region.xyxy, box) or (compact and _centered(content, box)))
    ):
        return {"button": LIKELY if spanning else SURE, "text": POSSIBLE, "card": POSSIBLE}
    if spanning or width < 2 * height:
        return {}
    if _pale(panel) and (panel.outlined or snug) and top - box[1] < 3 * caption.height:
        if left - box[0] < box[2] - right or (short and pictures):
            return {
                "field": SURE if panel.outlined else LIKELY,
                "button": POSSIBLE,
                "card": POSSIBLE,
            }
    central = _centered(caption.region.xyxy, box) or (compact and _centered(content, box))
    tile = _pale(panel) and bool(pictures) and content[2] - content[0] < 0.7 * width
    if snug and short and central and not tile:
        return {"button": LIKELY if spanning else SURE, "text": POSSIBLE, "card": POSSIBLE}
    prompt = np.abs(caption.rgb - panel.rgb).max() < MAX_PLACEHOLDER_CONTRAST
    if tile and not prompt and content[0] < left:
        return {}  # An icon and its label, which a list or a grid has framed.
    if spanning or central or width < 2 * height or top - box[1] > 3 * caption.height:
        return {}
    if (
        _pale(panel)
        and (panel.outlined or snug)
        and left - box[0] < max(box[2] - right, 0.2 * width)
    ):
        return {"field": SURE if panel.outlined else LIKELY, "button": POSSIBLE, "card": POSSIBLE}
    if snug and short and foot - top == caption.height:
        return {"button": LIKELY, "field": POSSIBLE}
    return {}


def _text_roles(text: Text) -> dict[str, float]:
    """A short label in capitals or in an accent colour is how a borderless button is drawn."""
    if len(text.words.split()) > MAX_CAPTION_WORDS // 2:
        return {"text": 1.0}
    styled = text.words.isupper() or np.ptp(text.rgb) > ink.MIN_ACCENT
    return {"text": 1.0, "button": 0.6 if styled else POSSIBLE}


def _glyph_roles(glyph: str | None) -> dict[str, float]:
    if glyph is None or not glyph.isalnum():
        return {}
    return {"digit" if glyph.isdigit() else "letter": 0.85, "text": 0.6}


def _mark_widget(mark: Mark, glyph: str | None, unit: float) -> Widget:
    mask = mark.region.mask
    if glyph and glyph.isalnum():
        # A closing cross reads as x, and a magnifying glass as Q.
        icon = LIKELY if glyph.isalpha() and (glyph in "xX" or len(mask) > unit) else POSSIBLE
        roles = {"digit" if glyph.isdigit() else "letter": 1.0, "text": 0.9, "icon": icon}
        if glyph in "LT" and ink.thickness(mask) > 0.2 * len(mask):  # As likely a game's piece.
            roles["shape"] = LIKELY
        return Widget(mark.region, roles, glyph, False)
    small = max(mask.shape) < MAX_ICON_SIDE * unit
    roles = {"icon": SURE if small else POSSIBLE, "button": POSSIBLE}
    whole = len(ink.outlines(mask)) == 1
    if mark.plain and whole:
        solid = ink.filled(mask).sum() < 1.05 * mask.sum()
        roles |= {
            "shape": 1.0 if solid or not small else LIKELY,
            "icon": min(roles["icon"], LIKELY),
        }
    return Widget(mark.region, roles, glyph, whole)


def _underlines_a_field(rule: Mark, unit: float, screen_width: int) -> bool:
    """Dividers are faint, or run to the edge of the screen."""
    x0, _, x1, _ = rule.region.xyxy
    inset = x0 > unit / 4 and x1 < screen_width - unit / 4
    return inset and bool(rule.contrast.max() > 2 * ink.MIN_CONTRAST)


def _written_on(rule: Mark, text: Text) -> bool:
    (x0, y0, x1, _), (left, _, right, foot) = rule.region.xyxy, text.region.xyxy
    return -1 <= left - x0 < text.height and right < x1 and 0 <= y0 - foot < 1.2 * text.height


def _underlined_field(rule: Mark, entry: Text | None, unit: float) -> Widget:
    x0, y0, x1, y1 = rule.region.xyxy
    top = min(y0, entry.region.xyxy[1]) if entry else max(0, round(y0 - 1.5 * unit))
    region = Region((x0, top, x1, y1), np.ones((y1 - top, x1 - x0), bool))
    if entry and entry.region.mask.shape[1] > 0.9 * (x1 - x0):  # A link.
        return Widget(entry.region, {"text": 1.0, "button": 0.6}, entry.words, False)
    return Widget(region, {"field": 0.85 if entry else 0.6}, entry and entry.words, False)
