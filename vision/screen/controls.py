"""Controls: the faces that the network sees, each with the caption and icons that lie on it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, pairwise, permutations

import cv2
import numpy as np

from singleout.vision import color, masks
from singleout.vision.boxes import areas, enclosing, grown, iou, overlap_sides, shared_area, window
from singleout.vision.region import Box, Image, Region
from singleout.vision.roles import ENTRIES, TOGGLES
from singleout.vision.screen import closeups
from singleout.vision.screen.ink import MIN_CONTRAST
from singleout.vision.screen.layers import FACES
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
    filled_box,
    is_within_any,
    of_kind,
    within,
)

# Controls that are one picture, whatever ticks and knobs they are drawn with.
SOLID = *TOGGLES, "slider", "pin", "point", "swatch"
ROUND = "point", "radio"
CONTROLS = "button", "badge", *ENTRIES, *SOLID
# What else people call each kind.
ALSO: dict[str, dict[str, float]] = {
    "text area": {"field": LIKELY},
    "dropdown": {"field": POSSIBLE, "button": POSSIBLE},
    "badge": {"button": PLAUSIBLE, "text": POSSIBLE},
    "button": {"text": POSSIBLE, "link": POSSIBLE},
    "point": {"shape": LIKELY},
    "pin": {"icon": PLAUSIBLE},
}
MIN_DEGREE = 0.5
# A panel that shares this much with a control is its face, and gives its outline.
SAME_PANEL = 0.7
# The widget network sees at least this much of a face in any control, and its odds count this much.
FAINTEST, WIDE_WEIGHT = 0.02, 0.5
# The share of its foot along which a button or a field has an edge.
MIN_EDGED = 0.5
FOOT_PX = 8  # How far that edge may be from where the widget network puts it.
# A face is a disc if its sides are within this ratio, and this share of its box agrees.
MAX_SQUASH, MIN_DISC = 1.15, 0.9
MAX_TOGGLE_PX = 46  # At the networks' scale. A taller one is a button with a shape on it.
MIN_BAND = 8  # In its own heights.
# In heights of a line: how far down a text area starts it, and how tall a field is around it.
MAX_INSET, MIN_ROOM = 1.7, 1.8
# Only these lie on another control: a count on a button, or a button at the end of a field.
NESTED = {("badge", "button"), *(("button", entry) for entry in ENTRIES)}
# What has this share of its box in a line of text is a letter.
IN_TEXT = 0.85
# Neither network is trusted beyond these degrees.
LEAST_TRUSTED, MOST_TRUSTED = 0.02, 0.98
# A dropdown's arrow needs this much room, in heights of the control.
ARROW_ROOM = 0.6
# A box may overshoot its edge by its height over this.
EDGE_BANDS = 5
# What a bar holds is lower than this beside it. A detail has this share within its control.
LOWER, DETAIL_OVERLAP = 0.95, 0.6
# The lines of a caption are about this many heights apart.
LINE_PITCH = 1.5


def find_controls(
    image_rgb: Image,
    widget_map: WidgetMap,
    steps: Image,
    panels: Sequence[Panel],
    written: Sequence[Box],
) -> list[Widget]:
    """The controls, still nameless: those faces, panels and outlines that bear a close look."""
    regions = {panel.region.xyxy: panel.region for panel in panels}
    boxes = {*regions, *widget_map.faces(), *closeups.outlined_boxes(steps, widget_map.zoom)}
    boxes = {box for box in boxes if (box[3] - box[1]) * widget_map.zoom < closeups.MAX_HEIGHT_PX}
    lines = [grown(line, 2, steps.shape) for line in written]
    likely = sorted(box for box in boxes if _may_be_control(box, lines, widget_map))
    judged = dict(zip(likely, closeups.judge(image_rgb, likely, widget_map.zoom), strict=True))
    for box, degrees in judged.items():
        if _is_full(box, written):
            degrees["dropdown"] = 0.0
    sureness = {box: _sureness(degrees, widget_map.face(box)) for box, degrees in judged.items()}
    found = [box for box in likely if sureness[box] >= MIN_DEGREE]
    controls = []
    for box in _distinct(sorted(found, key=lambda box: (box not in regions, -sureness[box]))):
        kind = kind_of(judged[box])
        if kind in TOGGLES and (box[3] - box[1]) * widget_map.zoom > MAX_TOGGLE_PX:
            continue
        panel = next((each for each in regions.values() if iou(each.xyxy, box) > SAME_PANEL), None)
        region = regions.get(box) or panel or _region(image_rgb, box, kind)
        drawn = panel is not None or not region.mask.all()
        control = Widget(region, kind, _roles(judged[box], kind), drawn=drawn)
        control.states = _states(judged[box], kind)
        # A rule that runs across the screen is a divider, and not the line under a field.
        foot = steps[max(0, box[3] - FOOT_PX) : box[3] + FOOT_PX] > 1
        divider = kind in ENTRIES and foot.all(axis=1).any()
        sideless = kind == "button" and not _has_side(box, steps)
        heights = [line[3] - line[1] for line in compress(written, are_within(written, box))]
        underlined = kind in ENTRIES and control.height < MIN_ROOM * max(heights, default=0)
        if not drawn and (divider or sideless or underlined or kind == "text area"):
            continue
        if kind in SOLID or (
            _has_foot(box, steps) and not _is_item(control, panels, written, widget_map)
        ):
            controls.append(control)
    controls = _join_underlined(image_rgb, controls, steps)
    controls = [each for each in controls if not _is_bar(each, controls, written)]
    return [each for each in controls if not any(_is_detail(each, other) for other in controls)]


def kind_of(degrees: dict[str, float]) -> str:
    """The likeliest kind of face, given that there is one."""
    return max((face for face in FACES[1:] if face in degrees), key=degrees.__getitem__)


def _may_be_control(box: Box, lines: Sequence[Box], widget_map: WidgetMap) -> bool:
    """Letters are not, nor what the widget network sees no face in at all."""
    face = widget_map.face(box)
    return 1 - face["none"] - face["bar"] - face["slice"] > FAINTEST and not is_within_any(
        box, lines, IN_TEXT
    )


def _sureness(close: dict[str, float], wide: dict[str, float]) -> float:
    """That it is a control. The close look decides, and the wide one sways it."""
    odds = [
        np.clip(control, LEAST_TRUSTED, MOST_TRUSTED)
        / np.clip(1 - control, LEAST_TRUSTED, MOST_TRUSTED)
        for control in (sum(degrees[kind] for kind in CONTROLS) for degrees in (close, wide))
    ]
    return float(1 - 1 / (1 + odds[0] * odds[1] ** WIDE_WEIGHT)) * (kind_of(close) in CONTROLS)


def _distinct(boxes: Sequence[Box]) -> list[Box]:
    """The first of each set of boxes around one thing."""
    kept: list[Box] = []
    for box in boxes:
        if not kept or iou(kept, box).max() < SAME_BOX:
            kept.append(box)
    return kept


def _is_full(box: Box, lines: Sequence[Box]) -> bool:
    """Whether its caption leaves no room at the end for a dropdown's arrow."""
    ends = [line[2] for line in compress(lines, are_within(lines, box))]
    return box[2] - max(ends, default=box[0]) < ARROW_ROOM * (box[3] - box[1])


def _join_underlined(image_rgb: Image, controls: Sequence[Widget], steps: Image) -> list[Widget]:
    """The stretches of a long field, which the network may see apart, as one on their one line."""
    fields = [each for each in of_kind(controls, "field") if not each.drawn]
    joined = set()
    for one, other in permutations(fields, 2):
        gap = steps[max(0, one.box[3] - FOOT_PX) : one.box[3] + FOOT_PX, one.box[2] : other.box[0]]
        level = abs(one.box[3] - other.box[3]) < FOOT_PX
        if one not in joined and level and gap.size and (gap > 1).all(axis=1).any():
            one.region = filled_box(image_rgb, enclosing([one.box, other.box]))
            joined.add(other)
    return [each for each in controls if each not in joined]


def _has_foot(box: Box, steps: Image) -> bool:
    """Whether an edge runs along its foot, or the picture's own cuts it off."""
    x0, y0, x1, y1 = box
    foot = steps[y1 - max(3, (y1 - y0) // EDGE_BANDS) : y1 + 4, x0:x1]
    return y1 >= len(steps) - 1 or bool((foot > 1).any(axis=0).mean() > MIN_EDGED)


def _has_side(box: Box, steps: Image) -> bool:
    x0, y0, _, y1 = box
    side = steps[y0:y1, max(0, x0 - 4) : x0 + max(3, (y1 - y0) // EDGE_BANDS)]
    return bool((side > 1).any(axis=1).mean() > MIN_EDGED)


def _is_item(
    control: Widget, panels: Sequence[Panel], lines: Sequence[Box], widget_map: WidgetMap
) -> bool:
    """Whether it is only the highlight of a menu's item, a title's band, or one of a list's."""
    uses = [widget_map.use(line) for line in compress(lines, are_within(lines, control.box))]
    if control.kind == "badge" or any(use["prompt"] > 0.5 for use in uses):
        return False
    if any(use["menu item"] + use["tab"] > 0.5 for use in uses):
        return True
    is_band = control.kind == "button" and control.width > MIN_BAND * control.height
    if is_band and uses and all(use["button"] < POSSIBLE for use in uses):
        return True
    boxes = np.reshape([panel.region.xyxy for panel in panels], (-1, 4))
    as_wide = np.abs(boxes - control.box)[:, ::2].max(axis=1) <= 3
    stacked = as_wide & (np.abs(overlap_sides(boxes, control.box)[:, 1]) <= 3)
    return control.kind in ENTRIES and bool(stacked.any())


def _is_bar(one: Widget, controls: Sequence[Widget], lines: Sequence[Box]) -> bool:
    """Whether it holds several controls or captions, as a toolbar does and a control does not."""
    if one.kind in SOLID:
        return False
    held = [
        each
        for each in within(controls, one.box)
        if each.height < LOWER * one.height and each.drawn
    ]
    captions = sorted(compress(lines, are_within(lines, one.box)))
    if one.kind == "text area" and captions:
        # Its writing starts in the corner, unlike a card's or a dialog's.
        _, top, _, foot = min(captions, key=lambda line: line[1])
        if held or top - one.box[1] > MAX_INSET * (foot - top):
            return True
    is_high = captions and max(line[3] for line in captions) < one.y
    if one.kind == "button" and is_high:  # a label over a figure
        return True
    apart = any(b[0] - a[2] > one.height for a, b in pairwise(captions))
    ticks = [each for each in of_kind(within(controls, one.box), "checkbox") if each.x < one.x]
    return apart or len(held) > 1 or bool(ticks or of_kind(held, *ENTRIES, *TOGGLES))


def _is_detail(one: Widget, other: Widget) -> bool:
    """Whether `one` is only a knob, a dot or a stretch of the other."""
    if areas(one.box) >= areas(other.box) or shared_area(
        one.box, other.box
    ) < DETAIL_OVERLAP * areas(one.box):
        return False
    return (one.kind, other.kind) not in NESTED or not one.drawn


def _region(image_rgb: Image, box: Box, kind: str) -> Region:
    """A mark or a toggle has the colour that stands out from its ground, and others their fill."""
    region = filled_box(image_rgb, box)
    around = image_rgb[window(grown(box, 3, image_rgb.shape))]
    ground = np.median(np.concatenate([around[0], around[-1]]), axis=0)
    contrast = color.distance(image_rgb[window(box)], ground)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, contrast.shape[::-1]).view(bool)
    if kind not in SOLID:
        is_square = max(disc.shape) < MAX_SQUASH * min(disc.shape)
        is_disc = is_square and ((contrast > MIN_CONTRAST) == disc).mean() > MIN_DISC
        return replace(region, mask=disc) if is_disc else region
    inked = contrast >= contrast.max() / 2
    if kind not in ROUND:
        return Region(box, region.mask, inked)
    dot = masks.shrink(inked, max(1, min(disc.shape) // 8))  # which its ring is too thin to outlast
    return Region(box, disc, dot if dot.any() else inked)


def _roles(degrees: dict[str, float], kind: str) -> dict[str, float]:
    """The likeliest kind is sure, and another is as sure as it comes near."""
    roles = {name: SURE * (degrees[name] / degrees[kind]) ** 2 for name in (*CONTROLS, "shape")}
    return roles | {name: max(roles.get(name, 0), d) for name, d in ALSO.get(kind, {}).items()}


def _states(degrees: dict[str, float], kind: str) -> dict[str, float]:
    states = {"disabled": decided(degrees["disabled"])}
    if kind in TOGGLES:
        states["checked"] = states["selected"] = decided(degrees["checked"])
    if kind == "button":
        states["selected"] = decided(degrees["selected"])
    return states


def absorb(controls: Sequence[Widget], content: Sequence[Widget]) -> list[Widget]:
    """Give each control what lies on it, and return the content that is still an object."""
    left = list(content)
    for control in sorted(controls, key=lambda control: control.width * control.height):
        held = [each for each in within(left, control.box) if each.whole is None]
        gone = held if control.kind in SOLID else _take(control, held)
        left = [each for each in left if each not in gone]
    return left


def _take(control: Widget, held: Sequence[Widget]) -> list[Widget]:
    """Name the control by what it holds. Returns what is nothing more than that name."""
    texts = [each for each in of_kind(held, "text", "character") if not each.excerpt]
    texts = [text for text in texts if not any(text in _shorter(other, texts) for other in texts)]
    # Beside words, a lone x is the cross that removes them.
    crosses = [each for each in texts if each.text in ("x", "X") and of_kind(texts, "text")]
    texts, icons = [each for each in texts if each not in crosses], of_kind(held, "icon") + crosses
    texts.sort(key=lambda text: (round((text.y - control.y) / (LINE_PITCH * text.height)), text.x))
    control.text = " ".join(text.text for text in texts if text.text) or None
    control.states["unread"] = max((text.states.get("unread", 0.0) for text in texts), default=0.0)
    if control.kind in ENTRIES:
        prompts = (text.roles.get("field", 0.0) / PLAUSIBLE for text in texts)
        control.states["blank"] = min(prompts, default=1.0)
        for icon in icons:
            icon.whole = control
        return [each for each in held if each not in icons]
    for text in of_kind(texts, "text"):
        for role in "tab", "menu item":
            control.allow(role, text.roles.get(role, 0.0))
    pictures = of_kind(held, "icon", "character")
    if len(pictures) == 1 and not of_kind(texts, "text"):
        control.glyph, control.text = pictures[0].glyph, pictures[0].text
        for role in "icon", "letter", "digit":
            control.allow(role, min(LIKELY, pictures[0].roles.get(role, 0.0)))
        return list(held)
    for icon in icons:
        icon.whole = control
    return [each for each in held if each not in icons]


def _shorter(text: Widget, others: Sequence[Widget]) -> list[Widget]:
    """The lines of a wrapped text, which would say its words twice."""
    return [each for each in within(others, text.box) if each.height < text.height]
