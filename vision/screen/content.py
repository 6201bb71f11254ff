"""What has no face of a control: text, icons, lone characters and plain shapes."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from singleout.vision import color, masks
from singleout.vision.boxes import areas, grown, iou, overlap_sides, shared_area, window
from singleout.vision.region import Box, Image, Mask
from singleout.vision.screen import blocks, ink
from singleout.vision.screen.glyphs import read_glyphs
from singleout.vision.screen.labels import Text
from singleout.vision.screen.marks import Mark
from singleout.vision.screen.panels import Panel
from singleout.vision.screen.widget_map import WidgetMap
from singleout.vision.screen.widgets import (
    LIKELY,
    PLAUSIBLE,
    POSSIBLE,
    SAME_BOX,
    SURE,
    Widget,
    are_within,
    decided,
    is_within_any,
    of_kind,
)

# In heights of the screen's text.
MIN_ICON_SIDE, MAX_ICON_SIDE = 0.45, 7.0
MIN_PICTURE = 2.2
# The share of its box that a picture covers, be it round or square.
MIN_PICTURE_FILL = 0.7
MAX_LABEL_WORDS = 3
MAX_BUTTON_HEIGHT = 5.5  # In heights of its caption.
# The share of its box that any shape covers.
MIN_FILL = 0.25
# A mark that the network sees as less of a text than this, and as an icon, is not read.
MIN_TEXT_DEGREE = 0.08
# A mark that it sees as this surely neither is a picture, a shape or a line on a map.
SURELY_NEITHER = 0.85
# A mark belongs to the icons that cover this share of it.
ICON_COVER = 0.4
# An icon's ink may stray by this share of its box, if this share of the stroke is inside.
ICON_SLACK, OWN_STROKE = 0.15, 0.4
# An L or a T thicker than this beside its height may be a game's piece.
PIECE_WEIGHT = 0.2
# Filling a solid mark's holes makes it less than this much larger.
SOLID = 1.05
# A round or square button's sides are within this ratio.
KEY_ASPECT = 1.6


def text_widgets(
    lines: Sequence[Text], faces: Sequence[Box], widget_map: WidgetMap
) -> list[Widget]:
    """Each text, with what it is for. Lines join only if they lie on the same face, or on none."""
    holders = [are_within([line.region.xyxy for line in lines], face) for face in faces]
    groups: dict[tuple[bool, ...], list[Text]] = {}
    for index, line in enumerate(lines):
        groups.setdefault(tuple(held[index] for held in holders), []).append(line)
    stacks = [stack for group in groups.values() for stack in blocks.stacks(group)]
    texts = [text for stack in stacks for text in blocks.readings(stack)]
    texts += [line for line in lines if line.excerpt or not line.words]
    return [_text_widget(text, widget_map) for text in texts]


def _text_widget(text: Text, widget_map: WidgetMap) -> Widget:
    use, state = widget_map.use(text.region.xyxy), widget_map.state(text.region.xyxy)
    pressed = {role: use[role] for role in ("link", "tab", "menu item", "button")}
    pressable, likeliest = decided(sum(pressed.values())), max(*pressed.values(), 1e-6)
    roles = {role: SURE * pressable * degree / likeliest for role, degree in pressed.items()}
    widget = Widget(text.region, "text", roles | {"text": 1.0}, text.words or None)
    widget.excerpt = text.excerpt
    # People call whatever can be pressed a link or a button.
    widget.allow("link", PLAUSIBLE * pressable)
    widget.allow("button", PLAUSIBLE * pressable)
    widget.allow("field", PLAUSIBLE * decided(use["prompt"]))  # one with no border
    if np.ptp(text.rgb) > ink.MIN_ACCENT:
        widget.allow("link", PLAUSIBLE)
    if len(text.words.split()) <= MAX_LABEL_WORDS:
        widget.allow("button", POSSIBLE)
    widget.states = {
        "selected": decided(state["selected"]) * pressable,
        "disabled": decided(state["disabled"]) * pressable,
        "heading": decided(use["heading"]),
        "unread": float(not text.words),
    }
    return widget


def picture_widgets(
    widget_map: WidgetMap, icons: Sequence[Widget], marks: Sequence[Mark], unit: float
) -> list[Widget]:
    """The icons that the network sees and the other marks, with each thing only once."""
    boxes = np.reshape([icon.box for icon in icons], (-1, 4))
    # Where a mark and an icon agree, the mark has the finer outline.
    twins = [iou(boxes, mark.region.xyxy) >= SAME_BOX for mark in marks]
    kept = [
        bool(twin.any()) or not _is_mostly_icons(mark.region.xyxy, boxes)
        for mark, twin in zip(marks, twins, strict=True)
    ]
    marks, twins = list(compress(marks, kept)), list(compress(twins, kept))
    inks = [widget_map.ink(mark.region.xyxy) for mark in marks]
    legible = [
        each["text"] >= MIN_TEXT_DEGREE or not twin.any()
        for each, twin in zip(inks, twins, strict=True)
    ]
    characters = iter(read_glyphs(list(compress(marks, legible))))
    widgets = []
    for mark, twin, degrees, read in zip(marks, twins, inks, legible, strict=True):
        widget = _mark_widget(mark, next(characters) if read else None, degrees, unit)
        if twin.any():
            widget.glyph = icons[int(twin.argmax())].glyph
        if widget.kind != "shape" or not _is_stray(mark):
            widgets.append(widget)
    replaced = np.any([np.zeros(len(icons), bool), *twins], axis=0)
    shown = [widget.box for widget in of_kind(widgets, "character")]
    return widgets + [
        icon for icon in compress(icons, ~replaced) if not is_within_any(icon.box, shown)
    ]


def _is_stray(mark: Mark) -> bool:
    """Whether it is a thin line that encloses nothing."""
    return bool(masks.filled(mark.region.mask).mean() < MIN_FILL)


def _is_mostly_icons(box: Box, icons: Image) -> bool:
    """Whether a mark is a stroke of an icon, or several icons set close together."""
    return bool(shared_area(icons, box).sum() > ICON_COVER * areas(box))


def icon_widget(image_rgb: Image, box: Box, badges: Sequence[Box], unit: float) -> Widget | None:
    """The ink in and about a box, without the ink of `badges` or of other neighbours."""
    slack = max(2, round(ICON_SLACK * max(box[2] - box[0], box[3] - box[1])))
    around = grown(box, slack, image_rgb.shape)
    crop = image_rgb[window(around)]
    inner = _stencil(around, [box])
    ground = color.typical(crop, masks.grow(inner, 2) & ~masks.grow(inner, 1) | inner.all())
    contrast = color.distance(crop, ground) * ~masks.grow(_stencil(around, badges), 1)
    strokes = contrast > max(ink.MIN_CONTRAST / 2, contrast[inner].max() / 3)
    labels, rects = masks.pieces(strokes)
    own = np.bincount(labels[inner], minlength=len(rects)) > OWN_STROKE * rects[:, 4]
    strokes &= own[labels]
    if not strokes.any():
        return None
    region = masks.trimmed(around, strokes, ink.core(contrast, strokes))
    if max(region.mask.shape) < MIN_ICON_SIDE * unit:
        return None
    roles = {"icon": SURE, "button": PLAUSIBLE}
    whole = len(masks.contours(strokes)) == 1
    return Widget(region, "icon", roles, glyph=contrast * masks.grow(strokes, 1), drawn=whole)


def _stencil(around: Box, boxes: Sequence[Box]) -> Mask:
    """Which pixels of `around` lie in any of the boxes."""
    stencil = np.zeros((around[3] - around[1], around[2] - around[0]), bool)
    for box in boxes:
        stencil[window(tuple(np.maximum(np.subtract(box, around[:2] * 2), 0)))] = True
    return stencil


def _mark_widget(mark: Mark, character: str | None, inks: dict[str, float], unit: float) -> Widget:
    mask, iconic = mark.region.mask, decided(inks["icon"])
    glyph = mark.contrast * masks.grow(mask, 1)
    if character and character.isalnum():
        roles = {"digit" if character.isdigit() else "letter": 1.0, "text": SURE}
        roles |= {"icon": max(POSSIBLE, SURE * iconic), "button": PLAUSIBLE * iconic}
        # As likely a game's piece.
        if character in "LT" and masks.thickness(mask) > PIECE_WEIGHT * len(mask):
            roles["shape"] = LIKELY
        # A closing cross reads as x, and a magnifying glass as Q.
        doubtful = iconic > 0 or character in "xX"
        if character in "xX":
            roles["icon"] = max(roles["icon"], PLAUSIBLE)
        return Widget(mark.region, "character", roles, character, glyph=glyph if doubtful else None)
    small = max(mask.shape) < MAX_ICON_SIDE * unit and inks["none"] < SURELY_NEITHER
    whole = len(masks.contours(mask)) == 1
    roles = {"icon": max(LIKELY if small else POSSIBLE, SURE * iconic)}
    roles["button"] = max(POSSIBLE, PLAUSIBLE * iconic)
    if mark.plain and whole:
        solid = masks.filled(mask).sum() < SOLID * mask.sum()
        roles["shape"] = SURE if (solid or not small) and iconic < 1 else LIKELY
    if not mark.plain and mask.mean() > MIN_PICTURE_FILL and min(mask.shape) > MIN_PICTURE * unit:
        roles["picture"] = SURE
    widget = Widget(mark.region, "icon" if small else "shape", roles, character, drawn=whole)
    widget.glyph = glyph if small else None
    return widget


def shape_widgets(panels: Sequence[Panel], others: Sequence[Widget], unit: float) -> list[Widget]:
    """The panels that are no known control: blank shapes, and buttons of a look not learned."""
    boxes = np.reshape([other.box for other in others], (-1, 4))
    is_slider = np.array([other.kind == "slider" for other in others], bool)
    shapes = []
    for panel in panels:
        region = panel.region
        inside = np.array(are_within(boxes, region.xyxy), bool)
        held, around = list(compress(others, inside)), boxes[~inside & ~is_slider]
        same = list(compress(others, iou(boxes, region.xyxy) >= SAME_BOX))
        for icon in of_kind(same, "icon"):
            icon.region, icon.drawn = region, True
            icon.allow("shape", LIKELY)
        if same or is_within_any(region.xyxy, around):
            continue
        if not held and not _is_cell(panel, panels):
            roles = {"shape": SURE, "button": POSSIBLE, "icon": POSSIBLE}
            sliders = (
                s for s in compress(others, is_slider) if is_within_any(region.xyxy, [s.box])
            )
            shapes.append(Widget(region, "shape", roles, whole=next(sliders, None), drawn=True))
        elif _is_caption(held, region.xyxy):
            shapes.append(Widget(region, "button", {"button": LIKELY}, drawn=True))
        elif held and _is_key(region.mask.shape, held, unit):
            shapes.append(Widget(region, "button", {"shape": LIKELY, "button": LIKELY}, drawn=True))
    return shapes


def _is_cell(panel: Panel, panels: Sequence[Panel]) -> bool:
    """Whether it is only ground between the lines of a grid, as its neighbour is."""
    others = [other.region.xyxy for other in panels if other is not panel and other.outlined]
    overlaps = overlap_sides(np.reshape(others, (-1, 4)), panel.region.xyxy)
    return panel.outlined and bool((np.abs(overlaps.min(axis=1) + 1) <= 2).any())


def _is_caption(held: Sequence[Widget], box: Box) -> bool:
    """Whether a panel holds only a few central words that can be pressed."""
    if len(held) != 1 or held[0].kind != "text" or box[1] == 0:
        return False
    text = held[0]
    central = abs(text.x - (box[0] + box[2]) / 2) < text.height / 2
    tabbed = max(text.roles["tab"], text.roles["menu item"]) > LIKELY
    snug = box[3] - box[1] < MAX_BUTTON_HEIGHT * text.height
    return central and snug and not tabbed and text.roles["button"] >= POSSIBLE


def _is_key(sides: Sequence[int], held: Sequence[Widget], unit: float) -> bool:
    """Whether a panel with these sides is a round or square button for what it holds."""
    if len(of_kind(held, "icon", "character", "shape")) < len(held):
        return False
    lettered = len(held) == 1 and held[0].text is not None
    return max(sides) < KEY_ASPECT * min(sides) and (lettered or max(sides) < MAX_ICON_SIDE * unit)
