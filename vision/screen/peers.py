"""Tabs and menu items come in sets, and the selected one is the one that looks different."""

from collections.abc import Callable, Sequence

import numpy as np

from singleout.vision import color
from singleout.vision.boxes import grown, window
from singleout.vision.region import Floats, Image
from singleout.vision.screen import ink
from singleout.vision.screen.widgets import (
    PLAUSIBLE,
    POSSIBLE,
    SURE,
    Widget,
    are_level,
    of_kind,
    within,
)

# In heights of the screen's text: from one of a set to the next, and how unevenly they may start.
MAX_TAB_GAP, MAX_ITEM_GAP, MAX_INDENT = 12.0, 5.5, 1.2
MAX_WORDS = 4
# The mean degree, over a set, from which all of it has the role.
MIN_MEAN = 0.3
MIN_ITEMS = 3
# In levels of 255, between the ground of the selected one and that of the rest.
MIN_HIGHLIGHT = 8

TABS = {"tab": SURE, "menu item": POSSIBLE}
NAVIGATION_BAR = {"menu item": SURE, "tab": PLAUSIBLE}
MENU = {"menu item": SURE, "tab": POSSIBLE}
# The degrees of two roles together must reach this many times what one needs.
FOR_TWO_ROLES = 1.5


def settle_sets(
    image_rgb: Image, widgets: Sequence[Widget], sidebars: Sequence[Widget], unit: float
) -> None:
    """Give all of a set the role that much of it has, and find the one that is selected."""
    captions = [each for each in of_kind(widgets, "text") if _is_caption(each)]
    aside = {each for sidebar in sidebars for each in within(captions, sidebar.box)}

    def beside(last: Widget, text: Widget) -> bool:
        return are_level(last, text) and 0 < text.box[0] - last.box[2] < MAX_TAB_GAP * unit

    def under(last: Widget, text: Widget) -> bool:
        aligned = abs(text.box[0] - last.box[0]) < MAX_INDENT * unit
        return aligned and 0 < text.box[1] - last.box[3] < MAX_ITEM_GAP * unit

    across = sorted((text for text in captions if text not in aside), key=lambda text: text.x)
    for run in _runs(across, beside):
        tab, item = (np.mean([text.roles[role] for text in run]) for role in ("tab", "menu item"))
        if len(run) >= MIN_ITEMS and tab + item >= FOR_TWO_ROLES * MIN_MEAN:
            _settle(image_rgb, run, TABS if tab >= item else NAVIGATION_BAR)
    for run in _runs(sorted(captions, key=lambda text: text.y), under):
        seen = np.mean([max(text.roles["menu item"], text in aside) for text in run]) >= MIN_MEAN
        if len(run) >= MIN_ITEMS and seen:
            _settle(image_rgb, run, MENU)


def _is_caption(text: Widget) -> bool:
    short = 0 < len((text.text or "").split()) <= MAX_WORDS
    return short and text.whole is None and not text.excerpt


def _runs(texts: Sequence[Widget], follows: Callable[[Widget, Widget], bool]) -> list[list[Widget]]:
    runs: list[list[Widget]] = []
    for text in texts:
        run = next((run for run in runs if follows(run[-1], text)), None)
        if run is None:
            runs.append([text])
        else:
            run.append(text)
    return runs


def _settle(image_rgb: Image, run: Sequence[Widget], roles: dict[str, float]) -> None:
    for text in run:
        text.roles |= roles
        text.allow("link", PLAUSIBLE)
        text.allow("button", PLAUSIBLE)
    if len(run) < MIN_ITEMS:
        return
    inks, grounds = np.array([_colors(image_rgb, text) for text in run]).swapaxes(0, 1)
    usual_ink, usual_ground = np.median(inks, axis=0), np.median(grounds, axis=0)
    odd = np.abs(grounds - usual_ground).max(axis=1) >= MIN_HIGHLIGHT
    if not odd.any():
        odd = np.array([not ink.same_ink(each, usual_ink, usual_ground) for each in inks])
        # What is fainter than the rest is disabled, or is a heading.
        tinted = np.ptp(inks, axis=1) > np.ptp(usual_ink) + ink.MIN_CONTRAST
        odd &= tinted | (
            np.abs(inks - usual_ground).sum(axis=1) > np.abs(usual_ink - usual_ground).sum()
        )
    if 0 < odd.sum() < len(run) / 2:
        for text, selected in zip(run, odd, strict=True):
            text.states |= {"selected": float(selected), "disabled": 0.0}


def _colors(image_rgb: Image, text: Widget) -> tuple[Floats, Floats]:
    """The colours of a text's ink and of its ground."""
    around = image_rgb[window(grown(text.box, 2, image_rgb.shape))]
    return color.typical(image_rgb[window(text.box)], text.ink), np.median(around[0], axis=0)
