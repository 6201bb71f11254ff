"""What a thing in an interface can be, and the states that it can be in."""

import re

TOGGLES = "checkbox", "radio", "switch"
ENTRIES = "field", "text area", "dropdown"
CAPTIONED = "button", "badge", "link", "tab", "menu item"
CHART_MARKS = "bar", "slice", "point", "pin"
BARS = "sidebar", "toolbar", "header", "footer"
CONTAINERS = "card", "row", "table", *BARS, "dialog", "banner", "legend", "breadcrumb", "chart"
OTHERS = "slider", "icon", "text", "letter", "digit", "shape", "event", "picture"
# What a person can work.
CONTROLS = "button", "link", "tab", "menu item", *ENTRIES, *TOGGLES, "slider", "icon"
ROLES = *CAPTIONED, *TOGGLES, *ENTRIES, *OTHERS, *CONTAINERS, *CHART_MARKS
STATES = "checked", "selected", "disabled", "invalid", "blank", "heading"
# The further state of a caption that runs off the side of the picture.
CUT = "cut"

# WAI-ARIA's names, where ours differ.
_ARIA = {
    "field": "textbox searchbox spinbutton input",
    "dropdown": "combobox listbox select",
    "menu item": "option treeitem menuitemcheckbox menuitemradio",
    "radio": "radiobutton",
    "text": "heading label cell paragraph",
    "picture": "img image canvas",
    "row": "listitem",
    "table": "grid list",
    "dialog": "alertdialog",
    "banner": "alert status",
    "card": "group region",
}
_SPELLINGS = {role.replace(" ", ""): role for role in ROLES}
_SPELLINGS |= {name: role for role, names in _ARIA.items() for name in names.split()}


def role_named(name: str) -> str:
    """Our name for a role. One that we lack is kept.

    >>> role_named("TextBox"), role_named("menu_item"), role_named("Dial")
    ('field', 'menu item', 'dial')
    """
    return _SPELLINGS.get(re.sub(r"[\W_]", "", name.casefold()), name.casefold())
