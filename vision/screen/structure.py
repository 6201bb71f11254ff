"""How the things on a screen belong together: labels, parts, rows and containers."""

from singleout.vision.boxes import iou
from singleout.vision.region import Image
from singleout.vision.screen import breadcrumbs, calendars, containers, naming
from singleout.vision.screen.charts import name_marks
from singleout.vision.screen.dialogs import find_dialog
from singleout.vision.screen.peers import settle_sets
from singleout.vision.screen.relevance import in_play
from singleout.vision.screen.rows import find_rows
from singleout.vision.screen.things import Things
from singleout.vision.screen.validity import mark_invalid
from singleout.vision.screen.widgets import (
    SAME_BOX,
    Widget,
    container,
    is_within_any,
    of_kind,
    within,
)


def organized(image_rgb: Image, things: Things) -> list[Widget]:
    """The things that are in play, each with its names, and the containers around them."""
    unit, steps = things.unit, things.steps
    frames = containers.find_frames(steps, things.panels, unit)
    dialog = find_dialog(image_rgb, frames)
    if dialog and not any(each.text for each in within(things.widgets, dialog)):
        dialog = None
    widgets = in_play(things.widgets, image_rgb, dialog)
    legends = name_marks(image_rgb, widgets, unit)
    naming.attach_labels(widgets, steps, unit)

    if all(len(each.text or "") < 2 for each in widgets):
        return widgets  # A game or a drawing has no layout to speak of.
    if dialog:
        outer = [container(image_rgb, dialog, "dialog")]
        outer[0].other_texts = containers.title_of(widgets, unit)
        frames = [frame for frame in frames if is_within_any(frame, [dialog])]
    else:
        outer = containers.find_sidebars(image_rgb, steps, widgets, unit)
        left = max((side.box[2] for side in outer if side.box[0] == 0), default=0)
        outer += containers.find_header(image_rgb, steps, widgets, left, unit)
        outer += containers.find_footer(image_rgb, steps, widgets, unit)
    mark_invalid(image_rgb, widgets, unit)
    settle_sets(image_rgb, widgets, of_kind(outer, "sidebar"), unit)
    naming.attach_icons(widgets, unit)
    frames = [frame for frame in frames if all(iou(frame, each.box) < SAME_BOX for each in outer)]
    cards = containers.find_cards(image_rgb, frames, widgets, unit)
    scopes = outer + legends + of_kind(cards, "card", "banner")
    rows = find_rows(image_rgb, steps, widgets, scopes, unit)
    in_rows = [row.box for row in of_kind(rows, "row")]
    free = [each for each in widgets if not is_within_any(each.box, in_rows)]
    strips = [
        each
        for each in of_kind(cards, "strip")
        if not within(rows, each.box) and within(free, each.box)
    ]
    naming.attach_carets(widgets, unit)
    calendars.mark_events(widgets, image_rgb.shape)
    bars = containers.find_toolbars(image_rgb, free, unit)
    bars += breadcrumbs.find_breadcrumbs(image_rgb, free, unit)
    return widgets + scopes + rows + strips + bars
