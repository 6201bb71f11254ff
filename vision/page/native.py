"""The visible elements of a native app, from Appium's or uiautomator's page source."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree

from singleout.vision.boxes import enclosing
from singleout.vision.page.element import Element
from singleout.vision.roles import ENTRIES, TOGGLES

Box = tuple[float, float, float, float]

# By how a class of Android's or a type of XCUITest's ends. The first that fits decides.
_ROLES = {
    "checkbox": ("CheckBox", "CheckedTextView"),
    "radio": ("RadioButton",),
    "switch": ("Switch", "SwitchCompat", "SwitchMaterial", "ToggleButton", "Toggle"),
    "field": ("EditText", "AutoCompleteTextView", "TextField", "SearchField"),
    "text area": ("TypeTextView",),
    "dropdown": ("Spinner", "PickerWheel"),
    "slider": ("SeekBar", "RatingBar", "Slider"),
    "button": ("Button", "TypeKey", "TypeIcon"),
    "link": ("Link",),
    "tab": ("Tab", "TabView"),
    "menu item": ("MenuItem",),
    "text": ("TextView", "StaticText"),
    "picture": ("Image", "ImageView"),
    "canvas": ("SurfaceView", "TextureView", "TypeMap"),
    "row": ("Cell", "TableRow"),
    "table": ("TableLayout",),
    "card": ("CardView",),
    "dialog": ("Alert", "Sheet", "Dialog"),
    "banner": ("Toast", "SnackbarLayout"),
    "toolbar": ("Toolbar", "TabBar"),
    "header": ("NavigationBar",),
}
_ENTRIES = *ENTRIES, "slider"
_PRESSED = "button", "link", "tab", "menu item"
_CONTROLS = *TOGGLES, *_ENTRIES, *_PRESSED
_LISTS = "RecyclerView", "ListView"
_TAB_BARS = "TabBar", "TabWidget", "TabLayout", "SegmentedControl"
# As a share of the screen's shorter side: about 56 points on a phone.
_LARGEST_ICON = 0.15
_EVERYWHERE = -1e9, -1e9, 1e9, 1e9


@dataclass(eq=False)
class _View:
    source: ElementTree.Element
    box: Box
    role: str | None
    children: list["_View"] = field(default_factory=list)
    label: str | None = None

    def get(self, *names: str) -> str | None:
        """The first of these attributes that is not empty."""
        return next(filter(None, (" ".join(self.source.get(n, "").split()) for n in names)), None)

    def says(self, name: str) -> bool:
        return self.get(name) == "true"

    def below(self) -> Iterator["_View"]:
        for child in self.children:
            yield child
            yield from child.below()


def elements_in(xml_source: str | bytes) -> list[Element]:
    """What a person sees, in the source's units: pixels on Android, and points on iOS.

    >>> [ok] = elements_in('<node class="android.widget.Button" text="OK" bounds="[0,0][90,40]"/>')
    >>> ok.role, ok.text, ok.box
    ('button', 'OK', (0.0, 0.0, 90.0, 40.0))
    """
    try:
        root = ElementTree.fromstring(xml_source)
    except ElementTree.ParseError as error:
        raise ValueError(
            f"the page source must be XML, as driver.page_source is: {error}"
        ) from None
    windows = _views(root, _EVERYWHERE, "")
    if not windows:
        return []
    screen = enclosing([window.box for window in windows])
    icon_size = _LARGEST_ICON * min(screen[2] - screen[0], screen[3] - screen[1])
    views = [view for window in windows for view in (window, *window.below())]
    dialogs = [view for view in views if view.role == "dialog"]
    found: list[Element] = []
    for top in dialogs[-1:] or windows:
        _list(top, None, found, icon_size)
    return found


def _kind(source: ElementTree.Element) -> str:
    return source.get("class") or source.get("type") or source.tag


def _views(source: ElementTree.Element, clip: Box, outer_kind: str) -> list[_View]:
    """The node as a view, or its children's if it is not seen itself."""
    kind, box = _kind(source), _box_of(source)
    if source.get("displayed") == "false" or source.get("visible-to-user") == "false":
        return []
    # XCUITest calls some wrappers invisible although their children are seen.
    if box is None or source.get("visible") == "false":
        return [view for child in source for view in _views(child, clip, outer_kind)]
    box = max(box[0], clip[0]), max(box[1], clip[1]), min(box[2], clip[2]), min(box[3], clip[3])
    if box[0] >= box[2] or box[1] >= box[3]:
        return []
    children = [view for child in source for view in _views(child, box, kind)]
    view = _View(source, box, None, _uncovered(children))
    view.role = _role_of(view, outer_kind)
    _give_labels(view)
    return [view]


def _box_of(source: ElementTree.Element) -> Box | None:
    if len(sides := re.findall(r"-?\d+", source.get("bounds", ""))) == 4:
        x0, y0, x1, y1 = map(float, sides)
        return x0, y0, x1, y1
    if not {"x", "y", "width", "height"} <= source.attrib.keys():
        return None
    x, y, width, height = (float(source.attrib[name]) for name in ("x", "y", "width", "height"))
    return x, y, x + width, y + height


def _uncovered(siblings: list[_View]) -> list[_View]:
    """Without what lies under a later sibling that takes touches, such as a drawer."""
    for order, cover in enumerate(siblings):
        if cover.says("clickable") and cover.children:
            siblings[:order] = [_without(view, cover.box) for view in siblings[:order]]
    return siblings


def _without(view: _View, cover: Box) -> _View:
    x0, y0, x1, y1 = view.box
    view.children = [_without(child, cover) for child in view.children]
    if cover[0] <= x0 and cover[1] <= y0 and x1 <= cover[2] and y1 <= cover[3]:
        view.role = None
    return view


def _role_of(view: _View, outer_kind: str) -> str | None:
    kind = _kind(view.source)
    role = next((role for role, endings in _ROLES.items() if kind.endswith(endings)), None)
    is_pressed = role == "button" or (view.says("clickable") and role in (None, "text", "picture"))
    inner = [each.role for each in view.below()]
    if is_pressed and outer_kind.endswith(_TAB_BARS):
        return "tab"
    if role is None and outer_kind.endswith(_LISTS) and inner:
        return "row"
    if role is None and view.says("checkable"):
        return "checkbox"
    if is_pressed and role != "button" and (inner.count("text") > 1 or set(inner) & {*_CONTROLS}):
        return "card"
    if is_pressed:
        return "button"
    return "text" if role is None and view.get("text") else role


def _give_labels(view: _View) -> None:
    """A lone toggle is labelled by the first text that stands level with it."""
    inner = list(view.below())
    controls = [each for each in inner if each.role in _CONTROLS]
    if len(controls) != 1 or controls[0].role not in TOGGLES or controls[0].label:
        return
    [toggle] = controls
    level = (each for each in inner if each.box[1] < toggle.box[3] and toggle.box[1] < each.box[3])
    label = next((each for each in level if each.role == "text"), None)
    if label is None or toggle.get("text") not in (None, "ON", "OFF"):
        return
    toggle.label, label.role = label.get("text", "value", "label"), None
    height = toggle.box[3] - toggle.box[1]
    if max(label.box[0] - toggle.box[2], toggle.box[0] - label.box[2]) < height:
        toggle.box = enclosing([toggle.box, label.box])


def _list(view: _View, parent: int | None, found: list[Element], icon_size: float) -> None:
    element = _element(view, parent, icon_size)
    if element:
        parent = len(found)
        found.append(element)
    if view.role not in _CONTROLS:
        for child in view.children:
            _list(child, parent, found, icon_size)


def _element(view: _View, parent: int | None, icon_size: float) -> Element | None:
    role = view.role
    text, others = _texts(view)
    if role is None or (role == "text" and not text):
        return None
    x0, y0, x1, y1 = view.box
    is_small = max(x1 - x0, y1 - y0) <= icon_size
    if role == "picture" and is_small:
        role = "icon"
    images = [each for each in view.below() if each.role == "picture"]
    has_icon = role == "icon" or (role in _PRESSED and (bool(images) or not text))
    names = (each.get("content-desc", "label") for each in (view, *images))
    name = None if text or others else next(filter(None, names), None)
    icon = "" if has_icon else None
    return Element(view.box, role, text, others, name, icon, _states(view), parent)


def _texts(view: _View) -> tuple[str | None, tuple[str, ...]]:
    """Its caption, and its value or placeholder."""
    inner = [each.get("text", "value", "label") for each in view.below() if each.role == "text"]
    written = " ".join(filter(None, inner)) or None
    if view.role in _ENTRIES:
        value = view.get("text", "value") or written
        hint = view.get("hint", "placeholderValue")
        if value and value != hint and _is_secret(view):
            return None, ()
        shown = value or hint
        return None, (shown,) if shown and view.role != "slider" else ()
    if view.role == "text":
        return view.get("text", "value", "label"), ()
    if view.role not in _CONTROLS:
        return None, ()
    # XCUITest has one label for a caption and a hidden name. A wide control has room to show it.
    x0, y0, x1, y1 = view.box
    is_wide = x1 - x0 > 1.5 * (y1 - y0) and view.role not in TOGGLES
    label = view.get("label") if is_wide or view.role in ("tab", "link") else None
    return view.label or view.get("text") or written or label, ()


def _is_secret(view: _View) -> bool:
    return view.says("password") or "Secure" in _kind(view.source)


def _states(view: _View) -> tuple[str, ...]:
    is_on = view.get("value") == "1"
    value = view.get("text", "value")
    is_empty = value is None or value == view.get("hint", "placeholderValue")
    holding = {
        "checked": view.says("checked") or (view.role in TOGGLES and is_on),
        "selected": view.says("selected") or (view.role in _PRESSED and is_on),
        "disabled": view.get("enabled") == "false",
        "invalid": view.says("content-invalid"),
        "blank": view.role in ("field", "text area") and is_empty,
        "heading": view.says("heading") or "Header" in (view.get("traits") or ""),
    }
    return tuple(state for state, holds in holding.items() if holds)
