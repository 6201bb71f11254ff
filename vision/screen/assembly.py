"""Making an object of each element: its pixels, its words, its roles and its label."""

from collections.abc import Sequence

import numpy as np

from singleout.vision import masks
from singleout.vision.boxes import areas, enclosing, shared_area
from singleout.vision.region import Box, Floats, Image, Region
from singleout.vision.roles import CUT, ENTRIES, STATES, TOGGLES
from singleout.vision.screen import regions
from singleout.vision.screen.elements import LABELLED, SHAPE_SLACK, Element, only
from singleout.vision.screen.layers import OWNERS
from singleout.vision.screen.reading import Run, links_in, paragraphs
from singleout.vision.screen.widgets import HELD, SURE, Widget

FILLED = "button", "badge", "picture", "point", "swatch", *ENTRIES
SHAPED = "shape", "point", "pin", "swatch"
# What else people call each role, and how readily.
ALSO = {
    "text area": {"field": 0.7},
    "badge": {"button": 0.55},
    "icon": {"button": 0.55},
    "link": {"text": 0.9},
    "tab": {"text": 0.9, "button": 0.55},
    "menu item": {"text": 0.9, "button": 0.55},
} | {mark: {"shape": 0.7} for mark in ("bar", "slice", "point")}
# So readily a control that shows one character is called a letter or a digit.
KEY_CHARACTER = 0.7
UNREAD_LENGTH = 2
# An icon may be read as so many letters, and is no wider than this many times its height.
ICON_LETTERS, WIDEST_ICON = 2, 1.4
# In heights of a line: a space between words, after which more may have been cut off.
LAST_GAP = 0.3
# Marks that say a field is required, or that its value follows.
LABEL_ENDINGS = " *:\uff1a"
# A state's chance below the first of these is no, and above the second yes.
FAINT_HOPE, FAINT_DOUBT = 0.25, 0.75


def widgets_of(image_rgb: Image, element: Element, runs: list[Run], slack_px: int) -> list[Widget]:
    """The element's widget, and any that come with it. Its boxes err by the slack."""
    face, box = element.face or (None, None)
    if not (face or element.icons) and len(apart := paragraphs(runs)) > 1:
        return [each for own in apart for each in widgets_of(image_rgb, element, own, slack_px)]
    degrees = np.interp(element.states, [FAINT_HOPE, FAINT_DOUBT], [0, 1])
    states = dict(zip(STATES, degrees.tolist(), strict=True))
    if box and face == "slice":  # which is the whole pie
        slices = regions.shapes_in(image_rgb, box, 2 * SHAPE_SLACK * slack_px)
        return [Widget(each, face, role_degrees(only(face)), drawn=True) for each in slices]
    region, is_drawn = _region(image_rgb, element, runs, slack_px)
    if face == "swatch":
        return [Widget(region, face, {"shape": SURE}, drawn=is_drawn)]
    role, words = element.role, _words(runs)
    if not (words or element.icons or _is_something(face, region, is_drawn)):
        return []
    kind, roles = "cell" if face == "cell" else role, _roles(element, region, words)
    states |= {CUT: 1.0} if _is_cut(runs, image_rgb.shape[1]) else {}
    icons = _icons(element, region, words)
    widget = Widget(region, kind, roles, words, (), states, icons, drawn=is_drawn)
    if face and role in LABELLED:
        return [widget, *_label(widget, runs), *_end_buttons(image_rgb, widget, slack_px)]
    return [widget, *_links(image_rgb, runs)] if role in ("text", "link") else [widget]


def _links(image_rgb: Image, runs: Sequence[Run]) -> list[Widget]:
    links = (link for run in runs for link in links_in(image_rgb, run))
    return [_written([link], "link", role_degrees(only("link"))) for link in links]


def _roles(element: Element, region: Region, words: str | None) -> dict[str, float]:
    roles = role_degrees(element.roles)
    if element.icons and element.texts in ([], [region.xyxy]) and element.role not in LABELLED:
        roles["icon"] = SURE
    if words and len(words) == 1 and words.isalnum():
        is_bare = element.role == "text" and not element.face
        roles["digit" if words.isdigit() else "letter"] = 1.0 if is_bare else KEY_CHARACTER
    return roles


def _icons(element: Element, region: Region, words: str | None) -> list[Box]:
    """The reader takes an icon for a character or two, or for nothing, and a "B" may be bold."""
    is_caption = words and (len(words) > ICON_LETTERS or words.isdigit())
    if element.icons or is_caption or element.role not in ("button", "icon"):
        return element.icons
    x0, y0, x1, y1 = box = enclosing(element.texts) if element.texts else region.xyxy
    return [box] if x1 - x0 <= WIDEST_ICON * (y1 - y0) else []


def _is_cut(runs: Sequence[Run], width: int) -> bool:
    """Whether a line ends so near a side of the picture that it may go on beyond it."""
    boxes = (run.box for run in runs if run.words)
    return any(x0 <= 0 or width - x1 < LAST_GAP * (y1 - y0) for x0, y0, x1, y1 in boxes)


def _is_something(face: str | None, region: Region, is_drawn: bool) -> bool:
    """Of what has no words: a shape has an outline, and unread writing is as long as a word."""
    height, width = region.mask.shape
    return is_drawn if face == "shape" else face is not None or width > UNREAD_LENGTH * height


def role_degrees(chances: Floats) -> dict[str, float]:
    """From the chances of `OWNERS`. The likeliest is sure, and so is one that comes near."""
    roles = dict(zip(OWNERS, (SURE * chances / chances.max()).tolist(), strict=True))
    for role, names in ALSO.items():
        for name, readiness in names.items():
            roles[name] = max(roles[name], readiness * roles[role])
    return roles


def _region(
    image_rgb: Image, element: Element, runs: Sequence[Run], slack_px: int
) -> tuple[Region, bool]:
    """Its face or else all its ink, and whether that has an outline that may name a shape."""
    if not element.face:
        written = [run.ink.region for run in runs]
        drawn = [regions.ink_in(image_rgb, box, slack_px).region for box in element.icons]
        if len(drawn) == 1 and not written:
            return drawn[0], len(masks.contours(drawn[0].mask)) == 1
        return regions.spanning(written + drawn, written or drawn), False
    kind, box = element.face
    if kind in SHAPED and (shape := regions.shape_at(image_rgb, box, SHAPE_SLACK * slack_px)):
        return shape, True
    if kind in FILLED:
        body, has_body = regions.body_in(image_rgb, box, slack_px=slack_px)
        if has_body:
            return body, True
    if kind in (*TOGGLES, "slider", *SHAPED):
        strokes = regions.ink_in(image_rgb, box, slack_px).region
        return regions.spanning([regions.filled_box(image_rgb, box), strokes], [strokes]), False
    return regions.filled_box(image_rgb, box), kind == "bar"


def _words(runs: Sequence[Run]) -> str | None:
    return " ".join(run.words for run in runs if run.words) or None


def _written(runs: Sequence[Run], kind: str, roles: dict[str, float]) -> Widget:
    inks = [run.ink.region for run in runs]
    return Widget(regions.spanning(inks, inks), kind, roles, _words(runs))


def _label(control: Widget, runs: list[Run]) -> list[Widget]:
    """Name the control by its label, which is returned. What is in it becomes its value."""
    values = [run for run in runs if shared_area(run.box, control.box) > HELD * areas(run.box)]
    if len(values) == len(runs) > 1 and control.kind != "text area":  # a label set into its top
        values = [run for run in values if run.box[1] >= values[0].box[3]] or values
    labels = [run for run in runs if all(run is not each for each in values)]
    name, value = (_words(labels) or "").rstrip(LABEL_ENDINGS), _words(values)
    control.text, control.other_texts = name or value, (value,) if name and value else ()
    if not labels:
        return []
    label = _written(labels, "text", {"text": 1.0})
    label.whole = control
    return [label]


def _end_buttons(image_rgb: Image, control: Widget, slack_px: int) -> list[Widget]:
    """An icon at the end of a field is pressed for its own sake, to clear it or show it."""
    ends = [box for box in control.icons if control.kind == "field" and box[0] > control.x]
    control.icons = [box for box in control.icons if box not in ends]
    inks = (regions.ink_in(image_rgb, box, slack_px).region for box in ends)
    return [Widget(each, "icon", role_degrees(only("icon")), icons=[each.xyxy]) for each in inks]
