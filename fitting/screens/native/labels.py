"""A screen's elements and parts, from its accessibility tree and its ink.

A part is labelled only where the ink agrees with the tree. All other ink is unknown.
"""

from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
from labelled import Part, Screen
from native import ink
from native.boxes import (
    Box,
    area,
    grown,
    height,
    moved,
    overlap,
    region,
    share_in,
    uncovered,
    union,
    width,
)
from native.ink import Drawing, Font, Pixels
from native.tree import CELLS, HEADERS, MENU_ITEMS, Node, Window

from singleout.vision.page.element import Element
from singleout.vision.roles import ENTRIES, TOGGLES

CONTROLS = {"push button": "button", "toggle button": "button", "push button menu": "button"}
CONTROLS |= {"check box": "checkbox", "radio button": "radio", "page tab": "tab", "link": "link"}
CONTROLS |= {"text": "field", "password text": "field", "spin button": "field"}
CONTROLS |= {"combo box": "dropdown", "slider": "slider", "switch": "switch", "label": "text"}
CONTROLS |= {"icon": "icon", "image": "icon"} | dict.fromkeys(MENU_ITEMS, "menu item")
CONTROLS |= dict.fromkeys((*CELLS, *HEADERS), "text")
LISTS = "table", "tree table", "tree", "list"
FARTHEST_LABEL_PX = 260


@dataclass(eq=False)
class Thing:
    """An element in the making."""

    role: str
    box: Box
    layer: int
    text: str | None = None
    name: str | None = None
    value: str | None = None
    states: tuple[str, ...] = ()
    parts: list[tuple[Box, str]] = field(default_factory=list)
    is_label: bool = False


def states_of(node: Node, role: str) -> tuple[str, ...]:
    is_on = bool(node.states & {"checked", "pressed"})
    is_chosen = "selected" in node.states or (node.role == "page tab" and "focused" in node.states)
    holds = {
        "checked": is_on and role in (*TOGGLES, "menu item"),
        "selected": (is_on and role == "button") or (is_chosen and role in ("tab", "menu item")),
        "disabled": not node.states & {"enabled", "sensitive"},
    }
    return tuple(state for state in holds if holds[state])


@dataclass
class Reader:
    image: Pixels
    windows: list[Window]
    font: Font
    things: list[Thing] = field(default_factory=list)
    unknown: list[Box] = field(default_factory=list)
    plain: list[Box] = field(default_factory=list)

    def seen(self, box: Box, layer: int) -> list[Box]:
        return uncovered(box, [window.box for window in self.windows[layer + 1 :]])

    def contain(self, role: str, box: Box, layer: int, states: tuple[str, ...] = ()) -> None:
        if pieces := self.seen(box, layer):
            self.things.append(Thing(role, union(pieces), layer, states=states))

    def drawing(self, box: Box, caption: str, *, is_framed: bool = True) -> Drawing:
        """Without lines if the caption is not found."""
        mask = ink.ink_in(self.image, box, is_framed=is_framed)
        ways = (ink.beside, self.font), (ink.beneath, self.font), (ink.beside, self.font.bold)
        tries = (find(mask, caption, font) for find, font in ways if caption)
        found = next(filter(None, tries), None)
        found = found or Drawing(before=ink.blots(mask, 0.5 * self.font.em_px))
        groups = found.lines, found.before, found.after
        return Drawing(*([moved(each, *box[:2]) for each in group] for group in groups))

    def add(self, node: Node, role: str, text: str | None, parts: list[tuple[Box, str]]) -> Thing:
        """A button, tab or entry fills its box. Anything else is as large as its parts."""
        is_whole = role in ("button", "tab", "menu item", *ENTRIES)
        box = node.box if is_whole else union(box for box, _ in parts)
        name = None if text else node.name or None
        thing = Thing(role, box, node.layer, text, name, None, states_of(node, role), parts)
        self.things.append(thing)
        return thing

    def read(self, node: Node) -> None:
        role = CONTROLS.get(node.role)
        is_holder = node.role == "menu" and any(
            share_in(c.box, node.box) > 0.9 for c in node.children
        )
        is_list_box_row = node.role == "list item" and node.children
        if node.role in LISTS:
            self.read_list(node)
            return
        if node.role == "scroll bar":
            self.plain += self.seen(node.box, node.layer)
        elif node.role == "tool bar":
            self.contain("toolbar", node.box, node.layer)
        elif is_list_box_row:
            self.contain("row", node.box, node.layer)
        elif node.role == "panel" and node.name:
            self.read_group(node)
        is_control = role and not is_holder and not is_list_box_row
        if is_control and area(node.box):
            self.read_control(node, role)
        for child in node.children:
            if not is_control or role == "tab" or child.layer != node.layer:
                self.read(child)

    def read_group(self, node: Node) -> None:
        """Qt's group box draws its own title, and GTK's has a label."""
        x0, y0, x1, _ = node.box
        top = min((child.box[1] for child in node.children), default=y0)
        title = x0, y0, x1, min(top, y0 + round(1.6 * self.font.em_px))
        if height(title) < self.font.em_px or self.seen(title, node.layer) != [title]:
            return
        if lines := self.drawing(title, node.name).lines:
            self.add(node, "text", node.name, [(lines[0], "text")]).states += ("heading",)
            self.contain("card", node.box, node.layer)

    def read_list(self, node: Node) -> None:
        """Cells side by side are a table's rows. Items on their own are menu items."""
        headers = [child for child in node.children if "column header" in child.role]
        top = max((header.box[3] for header in headers), default=0)
        cells = [child for child in node.children if child.role in (*CELLS, "check box")]
        cells = [cell for cell in cells if cell.box[1] >= top - 2]
        is_table = False
        for _, group in groupby([*headers, *cells], lambda cell: cell.box[1]):
            row = list(group)
            is_row = len(row) > 1 and node.role != "list"
            if is_row:
                is_table = True
                states = ("selected",) if "selected" in row[0].states else ()
                _, y0, x1, y1 = union(cell.box for cell in row)
                self.contain("row", (node.box[0], y0, x1, y1), node.layer, states)
            for cell in row:
                is_text = is_row or cell.role in HEADERS
                cell.name = cell.name or " ".join(each.name for each in cell.children).strip()
                role = "text" if is_text else "menu item"
                self.read_control(cell, "checkbox" if cell.role == "check box" else role)
        if is_table:
            self.contain("table", node.box, node.layer)

    def read_control(self, node: Node, role: str) -> None:
        pieces = self.seen(node.box, node.layer)
        if min(width(node.box), height(node.box)) < 6 or not pieces:
            return
        if pieces != [node.box] or node.is_cut:
            # The ink of cut text is found later, but a cut face has only straight lines.
            if role in ("button", "slider", *ENTRIES):
                self.unknown += pieces
            return
        if role in ("button", "radio"):
            node.box = ink.without_margins(self.image, node.box)
        if node.role == "label":
            self.read_label(node)
        elif role == "switch":
            if width(node.box) < 3 * height(node.box):
                self.add(node, role, None, [(node.box, role)]).name = None
        elif role in TOGGLES:
            self.read_toggle(node, role)
        elif role in ENTRIES:
            self.read_entry(node, role)
        elif role == "slider":
            self.read_slider(node)
        else:
            self.read_captioned(node, role)

    def read_label(self, node: Node) -> None:
        mask = ink.ink_in(self.image, node.box, is_framed=False)
        lines = [moved(line, *node.box[:2]) for line in ink.lines_in(mask, self.font)]
        if not lines or not node.name:
            return
        wide, tall = self.font.size_of(node.name)
        stretch = sum(map(width, lines)) / max(wide, 1)
        # Bold, large and small labels are all in other fonts.
        if 0.7 < stretch < 1.9 and max(map(height, lines)) < max(stretch, 1) * tall + 5:
            thing = self.add(node, "text", node.name, [(line, "text") for line in lines])
            thing.is_label = True
            if stretch > 1.07 and wide > 40 and len(lines) == 1:
                thing.states += ("heading",)

    def read_toggle(self, node: Node, role: str) -> None:
        """Both toolkits also give these roles to buttons that stay down."""
        if ink.has_face(self.image, node.box) and height(node.box) > 20:
            self.read_captioned(node, "button")
            return
        drawn = self.drawing(node.box, node.name, is_framed=False)
        face = union(drawn.before) if drawn.before else (0, 0, 0, 0)
        is_square = 9 <= width(face) <= 21 and abs(width(face) - height(face)) <= 2
        is_plausible = drawn.lines or (not node.name and width(face) <= 18)
        if is_plausible and is_square:
            parts = [(face, role), *((line, "text") for line in drawn.lines)]
            self.add(node, role, node.name if drawn.lines else None, parts)
        else:
            self.unknown.append(node.box)

    def read_slider(self, node: Node) -> None:
        found = ink.bands(ink.ink_in(self.image, node.box, is_framed=False))
        long = max(width(node.box), height(node.box))
        if len(found) == 1 and max(width(found[0]), height(found[0])) > 0.7 * long:
            self.add(node, "slider", None, [(moved(found[0], *node.box[:2]), "slider")])
        else:
            self.unknown.append(node.box)

    def read_entry(self, node: Node, role: str) -> None:
        if height(node.box) > 4 * self.font.em_px:
            if "editable" in node.states:
                self.add(node, "text area", None, [(node.box, "text area")])
            return
        inner = [each.value for each in node.family() if each.role == "text"]
        value = next(iter(inner), node.value or (node.name if role == "dropdown" else "")).strip()
        drawn = self.drawing(node.box, value)
        parts = [(node.box, role), *((line, "text") for line in drawn.lines)]
        blots = drawn.before + drawn.after
        if value and not drawn.lines:
            blots = [blot for blot in blots[1:] if node.box[2] - blot[0] < height(node.box)]
        parts += [(blot, "icon") for blot in blots if ink.is_iconic(blot)]
        thing = self.add(node, role, None, parts)
        thing.name, thing.value = None, value or None

    def read_captioned(self, node: Node, role: str) -> None:
        is_bare = role == "icon" or (node.role == "page tab" and bool(node.children))
        drawn = self.drawing(node.box, node.name, is_framed=not is_bare)
        has_face = role == "button" and ink.has_face(self.image, node.box)
        face = [(node.box, "button")] if has_face else []
        if not drawn.lines:
            self.read_uncaptioned(node, role, drawn.before, face)
            return
        if node.role in CELLS and drawn.after:
            return
        # A menu's tick is neither an icon nor a control of its own.
        is_ticked = role == "menu item" and (
            node.role in MENU_ITEMS[2:] or node.states & {"checked", "checkable"}
        )
        icons = [blot for blot in drawn.before if ink.is_iconic(blot) and not is_ticked]
        after = [blot for blot in drawn.after if ink.is_iconic(blot)]
        lines = [(line, "text") for line in drawn.lines]
        if role == "text":
            self.add(node, role, node.name, lines)
            self.things += [Thing("icon", at, node.layer, parts=[(at, "icon")]) for at in icons]
            return
        if role == "tab":
            for at in after:
                self.things.append(
                    Thing("button", at, node.layer, None, "Close", parts=[(at, "icon")])
                )
        elif not node.shortcut:
            icons += after
        role = "menu item" if role == "icon" else role
        thing = self.add(node, role, node.name, face + lines + [(at, "icon") for at in icons])
        if node.shortcut and drawn.after:
            keys = union(drawn.after)
            thing.box = union(box for box, _ in thing.parts)
            self.things.append(
                Thing("text", keys, node.layer, node.shortcut, parts=[(keys, "text")])
            )
            self.contain("row", node.box, node.layer)

    def read_uncaptioned(
        self, node: Node, role: str, blots: list[Box], face: list[tuple[Box, str]]
    ) -> None:
        """Its name is hidden, or else is written in a way that was not foreseen."""
        is_icons = 0 < len(blots) <= 2 and all(map(ink.is_iconic, blots))
        is_snug = width(node.box) < 2 * height(node.box)
        is_key = 0 < len(node.name) <= (3 if face else 1)
        if is_icons and role == "button" and is_snug and not is_key:
            self.add(node, role, None, face + [(blot, "icon") for blot in blots])
        elif (
            is_icons and len(blots) == 1 and (role == "icon" or (role == "text" and not node.name))
        ):
            self.add(node, "icon", None, [(blots[0], "icon")])
        elif role == "button":
            self.unknown.append(node.box)


def give_labels(things: list[Thing]) -> None:
    """An entry, slider or switch takes the label just to its left, or else one just above."""
    for control in [each for each in things if each.role in (*ENTRIES, "slider", "switch")]:
        x0, y0, _, y1 = control.box
        middle = (y0 + min(y1, y0 + 36)) // 2
        near = [each for each in things if each.layer == control.layer and each.parts]
        left = [each for each in near if each.box[1] < middle < each.box[3] and each.box[2] <= x0]
        left = [each for each in left if x0 - each.box[2] < FARTHEST_LABEL_PX]
        above = [each for each in near if 0 <= y0 - each.box[3] < 16 and abs(each.box[0] - x0) < 16]
        above = [each for each in above if (each.text or "").endswith(":")]
        labels = sorted(left, key=lambda each: each.box[2])[-1:] + above
        if label := next((each for each in labels if each.is_label), None):
            things.remove(label)
            control.text, control.name = label.text, None
            control.box = union([control.box, label.box])
            control.parts += label.parts


def parent_of(thing: Thing, things: list[Thing]) -> int | None:
    holders = [
        (area(each.box), index)
        for index, each in enumerate(things)
        if not each.parts and each.layer == thing.layer and area(each.box) > area(thing.box)
        if share_in(thing.box, each.box) > 0.9
    ]
    return min(holders)[1] if holders else None


def unexplained(reader: Reader) -> list[Box]:
    explained = np.zeros(reader.image.shape[:2], bool)
    boxes = reader.plain + reader.unknown
    for thing in reader.things:
        for box, kind in thing.parts:
            is_hollow = kind in ("button", *ENTRIES)
            boxes += uncovered(grown(box, 2), [grown(box, -4)] if is_hollow else [])
    for box in boxes:
        explained[region(box)] = True
    return ink.stray_ink(reader.image, explained)


def read_things(image: Pixels, windows: list[Window], nodes: list[Node], font: Font) -> Reader:
    reader = Reader(image, windows, font)
    for node in nodes:
        reader.read(node)
    # GTK lists an open menu twice: under its title, and as a window.
    reader.things = list({(each.role, each.box): each for each in reader.things}.values())
    give_labels(reader.things)
    described = {each.layer for each in reader.things}
    for layer, window in enumerate(windows):
        if layer not in described:
            reader.unknown += reader.seen(window.box, layer)
        elif layer:
            reader.contain("card" if window.is_popup else "dialog", window.box, layer)
    return reader


def screen_of(reader: Reader, view: Box, app: str) -> Screen:
    """What lies in `view`, from its corner."""

    def placed(box: Box) -> Box:
        return moved(overlap(box, view), -view[0], -view[1])

    def is_in_view(thing: Thing) -> bool:
        return share_in(thing.box, view) > 0.98

    def is_drawn(thing: Thing) -> bool:
        peers = (each for each in reader.things if each.parts and each.layer == thing.layer)
        return bool(thing.parts) or any(share_in(each.box, thing.box) > 0.9 for each in peers)

    things = [thing for thing in reader.things if is_in_view(thing) and is_drawn(thing)]
    unknown = reader.unknown + unexplained(reader)
    unknown += [box for thing in reader.things if not is_in_view(thing) for box, _ in thing.parts]
    elements, parts = [], []
    for index, thing in enumerate(things):
        values = (thing.value,) if thing.value else ()
        about = {"name": thing.name, "states": thing.states, "parent": parent_of(thing, things)}
        elements.append(Element(placed(thing.box), thing.role, thing.text, values, **about))
        for box, kind in thing.parts:
            parts.append(Part(placed(grown(box, kind in ("text", "icon"))), kind, index))
    return Screen(app, 1, elements, parts, [box for box in map(placed, unknown) if area(box)])
