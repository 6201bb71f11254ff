"""What the panels, text and marks on a screen amount to: buttons, fields, icons and cards."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from singleout.vision import masks
from singleout.vision.boxes import enclosing
from singleout.vision.region import Box, Region
from singleout.vision.screen import blocks, ink
from singleout.vision.screen.labels import Text
from singleout.vision.screen.marks import Mark
from singleout.vision.screen.panels import Panel

ROLES = ("button", "field", "icon", "card", "text", "letter", "digit", "shape")
SURE = 0.95  # Below a perfect outline fit, so that a round button's shape is "circle".
LIKELY = 0.7
PLAUSIBLE = 0.55  # A match only for want of a better one.
POSSIBLE = 0.25  # Ranked, but never a match.

# In heights of the screen's text.
MAX_CONTROL_HEIGHT = 6.0
MAX_ICON_SIDE = 7.0
MIN_BLANK_UNDERLINE = 8.0

MAX_CAPTION_WORDS = 6
MAX_LABEL_WORDS = 3
# In levels of 255. A field is white, grey or nearly so in any theme, and its prompt is faint.
MAX_FIELD_TINT = 40
MAX_PROMPT_CONTRAST = 170


@dataclass(frozen=True)
class Widget:
    """An object on a screen. Only a `drawn` one has an outline that may name a shape."""

    region: Region
    roles: dict[str, float]
    text: str | None = None
    drawn: bool = True
    excerpt: bool = False


@dataclass
class Contents:
    """What lies directly on a panel or on the page. Each mark comes with its character, if any."""

    lines: list[Text] = field(default_factory=list)
    marks: list[tuple[Mark, str | None]] = field(default_factory=list)
    rules: list[Mark] = field(default_factory=list)
    panels: list[Panel] = field(default_factory=list)


def on_panel(panel: Panel, contents: Contents, unit: float, screen_width: int) -> list[Widget]:
    """The panel as a widget, then whatever lies on it and is not part of it."""
    height, width = panel.region.mask.shape
    spanning = width >= screen_width - 2
    boxy = panel.region.mask.mean() > 0.85
    stacks = blocks.stacks(contents.lines)
    marks = [(m, glyph) for m, glyph in contents.marks if not _behind(m.region, contents.lines)]
    pictures = [mark.region for mark, _ in marks] + [inner.region for inner in contents.panels]
    glyph = marks[0][1] if len(pictures) == len(marks) == 1 else None
    adorned = len(pictures) <= 2 and all(each.mask.shape[1] < width / 2 for each in pictures)
    if len(stacks) == 1 and adorned and not (glyph or "").isdigit():
        caption = blocks.joined(stacks[0])
        if roles := _captioned_roles(panel, caption, pictures, spanning):
            icons = on_page(Contents(marks=marks), unit, screen_width)
            return [Widget(panel.region, roles, caption.words), *icons]
    roles = {"card": POSSIBLE if spanning else SURE if boxy else 0.0}
    if not stacks and not spanning:
        if not pictures:
            return [Widget(panel.region, _blank_roles(panel, unit, boxy))]
        small = max(width, height) < min(MAX_ICON_SIDE * unit, 1.6 * min(width, height))
        if small or (glyph and _centered(pictures[0].xyxy, panel.region.xyxy)):
            return [Widget(panel.region, _key_roles(glyph), glyph)]
        if _field_like(panel, unit):
            roles = {"field": LIKELY}
    elif not stacks and not pictures:
        return []
    bar = height < MAX_CONTROL_HEIGHT * unit and (spanning or len(stacks) == 1)
    return [Widget(panel.region, roles), *on_page(contents, unit, screen_width, bar=bar)]


def on_page(
    contents: Contents, unit: float, screen_width: int, *, bar: bool = False
) -> list[Widget]:
    """The widgets that have no panel of their own. Labels on a `bar` are for pressing."""
    texts = [text for stack in blocks.stacks(contents.lines) for text in blocks.readings(stack)]
    texts += [line for line in contents.lines if line.excerpt]
    widgets = []
    for rule in contents.rules:
        entry = next((text for text in texts if _written_on(rule, text)), None)
        if _underlines_a_field(rule, entry, unit, screen_width):
            texts = [text for text in texts if text is not entry]
            widgets.append(_underlined_field(rule, entry, unit))
    widgets += [Widget(t.region, _text_roles(t, bar), t.words, False, t.excerpt) for t in texts]
    return widgets + [_mark_widget(mark, glyph, unit) for mark, glyph in contents.marks]


def _behind(region: Region, lines: Sequence[Text]) -> bool:
    """Whether it surrounds some writing, as the sheen on a button does."""
    return any(enclosing([region.xyxy, line.region.xyxy]) == region.xyxy for line in lines)


def _pale(panel: Panel) -> bool:
    return bool(np.ptp(panel.rgb) < MAX_FIELD_TINT)


def _field_like(panel: Panel, unit: float) -> bool:
    height, width = panel.region.mask.shape
    return _pale(panel) and width > 1.8 * height and height < MAX_CONTROL_HEIGHT * unit


def _centered(inner: Box, outer: Box) -> bool:
    left, right = inner[0] - outer[0], outer[2] - inner[2]
    return abs(left - right) < max(0.12 * (outer[2] - outer[0]), 0.5 * (inner[3] - inner[1]))


def _blank_roles(panel: Panel, unit: float, boxy: bool) -> dict[str, float]:
    height, width = panel.region.mask.shape
    if boxy and panel.outlined and width > 1.5 * height:
        return {"field": SURE}
    if boxy and _field_like(panel, unit):
        return {"field": LIKELY, "shape": LIKELY}
    return {"shape": SURE, "button": POSSIBLE, "icon": POSSIBLE}


def _key_roles(glyph: str | None) -> dict[str, float]:
    """A button that bears one character or an icon."""
    if glyph and glyph.isalnum():
        kind = "digit" if glyph.isdigit() else "letter"
        return {"button": SURE, kind: LIKELY, "icon": PLAUSIBLE if glyph.isalpha() else POSSIBLE}
    return {"button": SURE, "icon": LIKELY}


def _captioned_roles(
    panel: Panel, caption: Text, pictures: Sequence[Region], spanning: bool
) -> dict[str, float]:
    """A button's caption is short and central, and a field's entry starts at its left.

    No roles means that the panel only holds the text, as a card does.
    """
    box, (left, top, right, _) = panel.region.xyxy, caption.region.xyxy
    height, width = panel.region.mask.shape
    content = enclosing([caption.region.xyxy, *(picture.xyxy for picture in pictures)])
    content_width = content[2] - content[0]
    snug = height - (content[3] - content[1]) < (MAX_CONTROL_HEIGHT - 1) * caption.height
    terse = snug and len(caption.words.split()) <= MAX_CAPTION_WORDS
    compact = sum(each.mask.shape[1] for each in pictures) + right - left > 0.6 * content_width
    central = _centered(caption.region.xyxy, box) or (compact and _centered(content, box))
    prompt = np.abs(caption.rgb - panel.rgb).max() < MAX_PROMPT_CONTRAST
    led_by_icon = content[0] < left or content[1] < top - caption.height
    if _pale(panel) and led_by_icon and content_width < 0.7 * width and (central or not prompt):
        return {}  # A cell of a list or a grid, with an icon and a label in it.
    if _pale(panel) and not pictures and box[2] - right - (left - box[0]) > 0.4 * caption.height:
        central = False  # Only nearly: an entry that almost fills its field.
    if terse and central:
        return {"button": LIKELY if spanning else SURE, "text": POSSIBLE, "card": POSSIBLE}
    if spanning or width < 2 * height or top - box[1] > 3 * caption.height:
        return {}
    leftward = left - box[0] < max(box[2] - right, 0.2 * width) and not central
    if _pale(panel) and leftward and (panel.outlined or snug):
        return {"field": SURE if panel.outlined else LIKELY, "button": POSSIBLE, "card": POSSIBLE}
    return {"button": LIKELY, "field": POSSIBLE} if terse else {}


def _text_roles(text: Text, bar: bool) -> dict[str, float]:
    """A borderless button is a short label in capitals, in an accent colour or on a bar."""
    if len(text.words.split()) > MAX_LABEL_WORDS:
        return {"text": 1.0}
    styled = bar or text.words.isupper() or np.ptp(text.rgb) > ink.MIN_ACCENT
    return {"text": 1.0, "button": PLAUSIBLE if styled else POSSIBLE}


def _mark_widget(mark: Mark, glyph: str | None, unit: float) -> Widget:
    mask = mark.region.mask
    if glyph and glyph.isalnum():
        # A closing cross reads as x, and a magnifying glass as Q.
        icon = LIKELY if glyph.isalpha() and (glyph in "xX" or len(mask) > unit) else POSSIBLE
        roles = {"digit" if glyph.isdigit() else "letter": 1.0, "text": SURE, "icon": icon}
        if glyph in "LT" and masks.thickness(mask) > 0.2 * len(mask):  # As likely a game's piece.
            roles["shape"] = LIKELY
        return Widget(mark.region, roles, glyph, drawn=False)
    small = max(mask.shape) < MAX_ICON_SIDE * unit
    whole = len(masks.contours(mask)) == 1
    roles = {"icon": SURE if small else POSSIBLE, "button": POSSIBLE}
    if mark.plain and whole:
        solid = masks.filled(mask).sum() < 1.05 * mask.sum()
        roles |= {
            "shape": SURE if solid or not small else LIKELY,
            "icon": min(roles["icon"], LIKELY),
        }
    return Widget(mark.region, roles, glyph, drawn=whole)


def _written_on(rule: Mark, text: Text) -> bool:
    (x0, y0, _, _), (left, _, _, foot) = rule.region.xyxy, text.region.xyxy
    return -text.height / 4 <= left - x0 < text.height and -2 <= y0 - foot < 1.2 * text.height


def _underlines_a_field(rule: Mark, entry: Text | None, unit: float, screen_width: int) -> bool:
    """A divider is faint or runs to the screen's edge, and a link's line ends with its text."""
    x0, y0, x1, _ = rule.region.xyxy
    if entry and (y0 - entry.region.xyxy[3] < 0.1 * unit or np.ptp(entry.rgb) > ink.MIN_ACCENT):
        return False  # A heading, which sits on its rule or is in colour.
    inset = x0 > unit / 4 and x1 < screen_width - unit / 4
    roomy = x1 - x0 > (1.2 * entry.region.mask.shape[1] if entry else MIN_BLANK_UNDERLINE * unit)
    return inset and roomy and bool(rule.contrast.max() > 2 * ink.MIN_CONTRAST)


def _underlined_field(rule: Mark, entry: Text | None, unit: float) -> Widget:
    x0, y0, x1, y1 = rule.region.xyxy
    top = min(y0, entry.region.xyxy[1]) if entry else max(0, round(y0 - 1.5 * unit))
    region = Region((x0, top, x1, y1), np.ones((y1 - top, x1 - x0), bool))
    if entry is None:
        return Widget(region, {"field": LIKELY}, drawn=False)
    return Widget(region, {"field": SURE}, entry.words, drawn=False)
