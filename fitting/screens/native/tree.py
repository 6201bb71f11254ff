"""What is showing: the display's windows, and the accessibility tree (AT-SPI) within them."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from native.boxes import Box, area, overlap, share_in

# Debian's bindings, which a virtual environment of the same Python version can load.
sys.path.append("/usr/lib/python3/dist-packages")
import gi
from Xlib import X, error
from Xlib.display import Display
from Xlib.ext.xtest import fake_input

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, GLib  # noqa: E402

__all__ = ["ERRORS", "Display", "Node", "Window", "X", "fake_input", "read_tree", "read_windows"]

ERRORS = GLib.Error, error.XError
MENU_ITEMS = "menu", "menu item", "check menu item", "radio menu item"
CELLS = "table cell", "list item", "tree item"
HEADERS = "table column header", "column header", "table row header", "row header"
LAYOUT = "filler", "scroll pane", "viewport", "split pane", "scroll bar", "separator"
MOST_CHILDREN, MOST_HIDDEN_CELLS = 300, 24


@dataclass(frozen=True)
class Window:
    box: Box
    is_popup: bool
    handle: Any


@dataclass
class Node:
    """`box` is cut to its ancestors, and `layer` is its window's index, from the lowest."""

    role: str
    box: Box
    layer: int
    states: set[str]
    is_cut: bool
    name: str = ""
    value: str = ""
    shortcut: str = ""
    children: list["Node"] = field(default_factory=list)

    def family(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.family()


def read_windows(display: Display) -> list[Window]:
    windows = []
    for handle in display.screen().root.query_tree().children:
        if handle.get_attributes().map_state != X.IsViewable:
            continue
        at = handle.get_geometry()
        if min(at.width, at.height) > 12:
            # The window manager's frames have no class, and the programs' own popups have one.
            is_popup = handle.get_wm_class() is not None
            box = at.x, at.y, at.x + at.width, at.y + at.height
            windows.append(Window(box, is_popup, handle))
    return windows


def box_of(source: Any) -> Box:
    at = Atspi.Component.get_extents(source, Atspi.CoordType.SCREEN)
    return at.x, at.y, at.x + at.width, at.y + at.height


def shortcut_of(source: Any) -> str:
    """Qt gives "Ctrl+N", and GTK "n;<Alt>f:n;<Primary>n"."""
    if "Action" not in source.get_interfaces() or not Atspi.Action.get_n_actions(source):
        return ""
    keys = (Atspi.Action.get_key_binding(source, 0) or "").split(";")[-1]
    held = re.findall(r"<(\w+)>", re.sub("Primary|Control", "Ctrl", keys))
    key = keys.split(">")[-1].replace("_", " ")
    return "+".join([*sorted(held, key=lambda name: name != "Shift"), key[:1].upper() + key[1:]])


def can_toggle(source: Any) -> bool:
    count = Atspi.Action.get_n_actions(source) if "Action" in source.get_interfaces() else 0
    return any(Atspi.Action.get_action_name(source, i) == "toggle" for i in range(count))


def is_popover(source: Any) -> bool:
    relations = [relation.get_relation_type() for relation in source.get_relation_set()]
    return Atspi.RelationType.POPUP_FOR in relations


def describe(node: Node, source: Any) -> None:
    node.name = " ".join((source.get_name() or "").split())
    if node.role in ("text", "spin button", "password text"):
        if "Text" in source.get_interfaces():
            count = min(Atspi.Text.get_character_count(source), 200)
            node.value = Atspi.Text.get_text(source, 0, count)
    elif node.role in MENU_ITEMS[1:] and not source.get_child_count():
        node.shortcut = shortcut_of(source)
    elif node.role == "combo box" and "Selection" in source.get_interfaces():
        chosen = Atspi.Selection.get_selected_child(source, 0)
        node.value = chosen.get_name() if chosen else ""
    elif node.role == "table cell" and not node.name and can_toggle(source):
        node.role = "check box"
    elif node.role == "toggle button" and can_toggle(source):
        node.role = "switch"
    if not node.name and node.role.endswith(("button", "check box")):
        node.name = re.sub("<.*?>", "", source.get_description() or "").split("\n")[0]


def read_node(source: Any, above: str, clip: Box, layer: int, windows: list[Window]) -> Node | None:
    states = {state.value_nick for state in source.get_state_set().get_states()}
    if "showing" not in states:
        return None
    role = Atspi.role_get_name(source.get_role())
    is_boxless = role == "page tab" and "Component" not in source.get_interfaces()
    whole = (0, 0, 0, 0) if is_boxless else box_of(source)
    # What a menu or a dropdown opens is its child in the tree, but has a window of its own.
    if above in (*MENU_ITEMS, "combo box", "push button") and role not in ("text", "push button"):
        popups = [i for i, each in enumerate(windows) if each.is_popup]
        popups = [i for i in popups if share_in(whole, windows[i].box) > 0.9]
        if not popups:
            return None
        layer, clip = popups[-1], windows[popups[-1]].box
    elif above in ("frame", "dialog") and is_popover(source):
        layer = len(windows)
        windows.append(Window(overlap(whole, clip), True, None))
    box = overlap(whole, clip)
    if not area(box) and role != "page tab":
        return None
    node = Node(role, box, layer, states, is_cut=share_in(whole, clip) < 0.9)
    if above == "tool bar" and role in ("check box", "radio button"):
        node.role = "toggle button"
    if role not in LAYOUT:
        describe(node, source)
    is_closed = role == "menu" and above != "combo box" and "selected" not in states
    if role in ("label", "scroll bar", "separator") or (is_closed and "window" not in above):
        return node
    # GTK's tabs hold their pages.
    clip = clip if role == "page tab" else box
    hidden = 0
    for index in range(min(source.get_child_count(), MOST_CHILDREN)):
        child = source.get_child_at_index(index)
        is_holder = role == "menu" and above in ("combo box", "window")
        child = child and read_node(child, "" if is_holder else role, clip, layer, windows)
        hidden = 0 if child else hidden + 1
        if child:
            node.children.append(child)
        elif hidden > MOST_HIDDEN_CELLS and node.children and node.children[-1].role in CELLS:
            break
    return node


def read_tree(windows: list[Window]) -> list[Node]:
    """A node for each window that the program describes. GTK's popovers join `windows`."""
    while GLib.MainContext.default().iteration(False):
        pass
    desktop, nodes = Atspi.get_desktop(0), []
    for program in filter(None, map(desktop.get_child_at_index, range(desktop.get_child_count()))):
        for top in filter(None, map(program.get_child_at_index, range(program.get_child_count()))):
            if not top.get_state_set().contains(Atspi.StateType.SHOWING):
                continue
            box = box_of(top)
            fits = [min(share_in(box, each.box), share_in(each.box, box)) for each in windows]
            fit, layer = max(zip(fits, range(len(fits)), strict=True))
            if fit > 0.8:
                nodes.append(read_node(top, "", windows[layer].box, layer, windows))
    return [node for node in nodes if node]
