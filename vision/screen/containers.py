"""The large parts of a screen: header, footer, sidebars, cards, banners and toolbars."""

from collections.abc import Iterator, Sequence

import numpy as np

from singleout.vision import color, masks
from singleout.vision.boxes import areas, enclosing, grown, iou, shared_area, window
from singleout.vision.region import Box, Image, Mask
from singleout.vision.roles import CHART_MARKS
from singleout.vision.screen.panels import EDGE_STEP, Panel
from singleout.vision.screen.widgets import (
    HELD,
    LIKELY,
    PLAUSIBLE,
    POSSIBLE,
    SURE,
    Widget,
    are_level,
    container,
    is_within_any,
    of_kind,
    within,
)

# In levels of 255: a card may be set off by no more than a shadow, or its shadow may touch another.
FRAME_STEPS = EDGE_STEP, 1
# The share of a side along which a frame's edge runs. The rest is rounded corners.
MIN_EDGED = 0.8
# The share of the screen's width along which a bar's edge runs.
SPANNING = 0.97
# In heights of the screen's text.
MIN_CARD_WIDTH, MIN_CARD_HEIGHT = 6.0, 2.0
MAX_STRIP_HEIGHT = 5.5
MAX_HEADER_HEIGHT = 9.0
SIDEBAR_WIDTHS = 3.0, 32.0
TOOL_GAP = 4.0

MAX_SIDEBAR_SHARE = 0.35
MIN_MENU_ITEMS = MIN_TOOLS = 3
MIN_BANNER_WORDS, MAX_ON_BANNER = 4, 6
# Between the channels of a banner's colour, or of its difference from the page.
MIN_BANNER_TINT = 10
# Two frames that share this much are the two sides of one border or shadow.
SAME_FRAME = 0.8
# A frame fills this share of its box, and its corners are rounded by up to this many units.
BOXY, CORNER_REACH = 0.9, 0.7
# A low frame this much wider than tall is a strip.
STRIP_ASPECT = 5
# The items of one menu start within this many units of each other.
MENU_INDENT = 1.5


def find_frames(steps: Image, panels: Sequence[Panel], unit: float) -> list[Box]:
    """The rectangles that are set off from their ground, however they are divided within."""
    frames = [box for step in FRAME_STEPS for box in _outlines(steps > step, unit)]
    for panel in panels:
        x0, y0, x1, y1 = box = panel.region.xyxy
        # A panel that reaches two sides of a frame is that frame's head, body, row or cell.
        if x1 - x0 <= MIN_CARD_WIDTH * unit or y1 - y0 <= MIN_CARD_HEIGHT * unit:
            continue
        known = np.reshape(frames, (-1, 4))
        holders = known[shared_area(known, box) >= HELD * areas(box)]
        divides = ((np.abs(holders - box) < unit).sum(axis=1) >= 2).any()
        if not divides and panel.region.mask.mean() > BOXY:
            frames.append(box)
    distinct: list[Box] = []
    for frame in frames:
        if not distinct or iou(distinct, frame).max() < SAME_FRAME:
            distinct.append(frame)
    return distinct


def _outlines(edges: Mask, unit: float) -> Iterator[Box]:
    labels, rects = masks.pieces(edges)
    sizeable = (rects[1:, 2:4] > [MIN_CARD_WIDTH * unit, MIN_CARD_HEIGHT * unit]).all(axis=1)
    reach = round(CORNER_REACH * unit)
    for label in np.flatnonzero(sizeable) + 1:
        x, y, width, height, _ = rects[label].tolist()
        own = labels[y : y + height, x : x + width] == label
        sides = [own[:reach].any(axis=0), own[:, :reach].any(axis=1), own[:, -reach:].any(axis=1)]
        if y + height < len(edges):  # The foot of the picture may cut a card off.
            sides.append(own[-reach:].any(axis=0))
        if min(side.mean() for side in sides) > MIN_EDGED:
            yield x, y, x + width, y + height


def find_cards(
    image_rgb: Image, frames: Sequence[Box], widgets: Sequence[Widget], unit: float
) -> list[Widget]:
    """The frames that hold something, as cards, banners, or strips that may be rows."""
    cards = []
    faces = [grown(widget.box, round(unit), image_rgb.shape) for widget in widgets]
    for frame in frames:
        held = within(widgets, frame)
        spanning = frame[2] - frame[0] >= image_rgb.shape[1] - 2
        if not held or is_within_any(frame, faces):
            continue
        card = container(image_rgb, frame, "card")
        card.drawn = True
        if card.height < MAX_STRIP_HEIGHT * unit and card.width > STRIP_ASPECT * card.height:
            card.kind, card.roles = "strip", {"card": PLAUSIBLE * (not spanning)}
        if card.height < 2 * MAX_STRIP_HEIGHT * unit and _is_banner(image_rgb, card, held):
            card.kind, card.roles = "banner", {"banner": SURE, "card": POSSIBLE}
        if len(of_kind(held, *CHART_MARKS)) > 1:
            card.allow("chart", LIKELY)
        card.other_texts = title_of(held, unit)
        highlight = card.height < MAX_STRIP_HEIGHT * unit and len(of_kind(held, "text")) < 2
        if card.kind == "banner" or not (highlight or (spanning and card.kind == "card")):
            cards.append(card)
    return cards


def title_of(held: Sequence[Widget], unit: float) -> tuple[str, ...]:
    """The text that comes first in a container, if there is any."""
    texts = [text for text in of_kind(held, "text") if text.text and not text.excerpt]
    first = [text for text in texts if text.box[1] < min(t.box[1] for t in texts) + unit / 2]
    first.sort(key=lambda text: (text.box[0] // unit, text.height))
    return tuple(text.text or "" for text in first[:1])


def _is_banner(image_rgb: Image, card: Widget, held: Sequence[Widget]) -> bool:
    """A banner is wide and tinted, and bears a sentence and little else."""
    words = max((len((text.text or "").split()) for text in of_kind(held, "text")), default=0)
    around = image_rgb[window(grown(card.box, 4, image_rgb.shape))]
    fill = color.typical(image_rgb[window(card.box)], card.region.mask)
    tinted = min(np.ptp(fill), np.ptp(fill - np.median(around[-1], axis=0))) >= MIN_BANNER_TINT
    plain = len(held) <= MAX_ON_BANNER and not of_kind(held, "badge", "field")
    return bool(tinted and plain and card.width > 3 * card.height and words >= MIN_BANNER_WORDS)


def find_sidebars(
    image_rgb: Image, steps: Image, widgets: Sequence[Widget], unit: float
) -> list[Widget]:
    """The column at either side that an edge sets off, or else a menu at the left."""
    height, width = steps.shape
    sidebars = []
    # It runs to the foot of the picture, as the side of a card does not.
    upper = steps[: 2 * width] > 1
    edged = np.flatnonzero((upper.mean(axis=0) > MIN_EDGED) & upper[-1])
    low, high = SIDEBAR_WIDTHS[0] * unit, min(SIDEBAR_WIDTHS[1] * unit, MAX_SIDEBAR_SHARE * width)
    for x in edged[(edged > low) & (edged < high)][:1].tolist():
        sidebars.append((0, 0, x, height))
    for x in edged[(edged < width - low) & (edged > width - high)][-1:].tolist():
        sidebars.append((x, 0, width, height))
    sidebars = [box for box in sidebars if len(within(widgets, box)) >= MIN_MENU_ITEMS]
    if not sidebars:
        sidebars = _left_menu(widgets, width, unit, image_rgb.shape)
    return [container(image_rgb, box, "sidebar") for box in sidebars]


def _left_menu(
    widgets: Sequence[Widget], width: int, unit: float, shape: Sequence[int]
) -> list[Box]:
    items = [each for each in widgets if each.roles.get("menu item", 0) >= 0.5]
    items = [each for each in items if each.box[2] < MAX_SIDEBAR_SHARE * width]
    columns = ([b for b in items if abs(b.box[0] - a.box[0]) < MENU_INDENT * unit] for a in items)
    column = max(columns, key=len, default=[])
    if len(column) < MIN_MENU_ITEMS or width < shape[0]:
        return []
    parts = [each for each in widgets if each.whole in column]
    return [grown(enclosing([each.box for each in column + parts]), round(unit), shape)]


def find_header(
    image_rgb: Image, steps: Image, widgets: Sequence[Widget], left: int, unit: float
) -> list[Widget]:
    """The bar along the top, from `left` on: down to its edge, or else its one line of things."""
    width = steps.shape[1]
    top = within(widgets, (left, 0, width, round(MAX_HEADER_HEIGHT * unit)))
    if not top:
        return []
    first = min(top, key=lambda each: each.box[3])
    line = [each for each in top if are_level(each, first)]
    foot = max(each.box[3] for each in line)
    edged = np.flatnonzero(
        (steps[foot : foot + round(3 * unit), left:] > 1).mean(axis=1) > SPANNING
    )
    if len(edged):
        header = container(image_rgb, (left, 0, width, foot + int(edged[0])), "header")
    elif of_kind(line, "icon") and len(line) > 1 and len(line) < len(widgets):
        box = left, 0, width, min(len(steps), foot + round(unit))
        header = container(image_rgb, box, "header", LIKELY)
    else:
        return []
    header.allow("toolbar", PLAUSIBLE)
    return [header]


def find_footer(
    image_rgb: Image, steps: Image, widgets: Sequence[Widget], unit: float
) -> list[Widget]:
    """The bar along the foot, under the lowest edge across the screen that has things below it."""
    height, width = steps.shape
    start = max(0, height - round(MAX_HEADER_HEIGHT * unit))
    edged = start + np.flatnonzero((steps[start:] > 1).mean(axis=1) > SPANNING)
    for top in edged[::-1].tolist():
        if len(within(widgets, (0, top, width, height))) > 1:
            footer = container(image_rgb, (0, top, width, height), "footer")
            footer.allow("toolbar", PLAUSIBLE)
            return [footer]
    return []


def find_toolbars(image_rgb: Image, widgets: Sequence[Widget], unit: float) -> list[Widget]:
    """Runs of icons and buttons on one line, with any dropdowns among them."""
    tools = of_kind(widgets, "icon", "button", "dropdown", "character", "checkbox")
    runs: list[list[Widget]] = []
    for tool in sorted((each for each in tools if each.whole is None), key=lambda each: each.x):
        near = (run for run in runs if tool.box[0] - run[-1].box[2] < TOOL_GAP * unit)
        run = next((run for run in near if are_level(run[-1], tool)), None)
        if run is None:
            runs.append([tool])
        else:
            run.append(tool)
    iconic = [run for run in runs if sum(each.glyph is not None for each in run) >= MIN_TOOLS]
    boxes = [enclosing([each.box for each in run]) for run in iconic]
    return [
        container(image_rgb, grown(box, round(unit / 2), image_rgb.shape), "toolbar")
        for box in boxes
    ]
