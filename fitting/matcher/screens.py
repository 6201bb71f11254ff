"""The training screens, as text: what is on each, what a finder sees, and its instructions."""

import gzip
import random
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec
import numpy as np

from singleout.fuzzy import load_vocabulary
from singleout.vision.boxes import areas, shared_area
from singleout.vision.detections import Detections
from singleout.vision.page.element import Element
from singleout.vision.page.finder import roles_of
from singleout.vision.roles import CONTAINERS
from singleout.vision.screen.assembly import role_degrees
from singleout.vision.screen.elements import only
from singleout.vision.screen.layers import OWNERS
from singleout.vision.screen.widgets import SURE

HERE = Path(__file__).parent
ICONS = load_vocabulary().icons
LINE_PX, TYPE_PX, LETTER_PX, COLUMN_PX = 36, 14, 7, 150
THING = re.compile(
    r"(?P<number>\d+)? ?(?P<role>[a-z-]+) ?(?:\[(?P<states>[^]]*)\] ?)*(?:<(?P<icon>[^>]*)> ?)?"
    r"(?:\[[^]]*\] ?)?(?P<text>[^~]*)(?:~ ?(?P<value>.*))?"
)
# One sketch in this many is held back, as whole applications are.
HELD_BACK = 12
# What the finder of pixels takes each role for, when it errs.
MISTAKES = {
    "button": ("text", "link", "badge", "tab"),
    "link": ("text", "text", "menu item"),
    "tab": ("text", "link", "button", "menu item"),
    "menu item": ("text", "text", "link"),
    "field": ("text", "dropdown", "button", "text area"),
    "dropdown": ("field", "button", "text"),
    "text": ("link", "menu item", "button"),
    "badge": ("button", "text"),
    "checkbox": ("radio", "switch"),
    "radio": ("checkbox",),
    "switch": ("checkbox",),
    "text area": ("field",),
}


class Seen(msgspec.Struct, array_like=True):
    """One object as the finder of pixels gave it, in CSS pixels."""

    box: tuple[int, int, int, int]
    texts: list[str | None]
    roles: dict[str, float]
    states: dict[str, float]
    icons: dict[str, float]
    parent: int


class Walked(msgspec.Struct):
    """A screen of a real application."""

    name: str
    held_back: bool
    elements: list[Element]
    seen: list[Seen]


@dataclass
class View:
    """What a finder gave. `standing_for` lists, for each true element, the objects that are it."""

    detections: Detections
    standing_for: list[list[int]]


@dataclass
class Screen:
    """Each instruction comes with the numbers of all the elements that it may mean."""

    name: str
    held_back: bool
    elements: list[Element] = field(default_factory=list)
    instructions: list[tuple[str, list[int]]] = field(default_factory=list)
    pixels: View | None = None


def read_screens():
    walked = {}
    for path in sorted(HERE.glob("walked/*.jsonl.gz")):
        for each in msgspec.json.Decoder(Walked).decode_lines(gzip.decompress(path.read_bytes())):
            walked[each.name] = Screen(each.name, each.held_back, each.elements, [], _view(each))
    sketched = []
    for path in sorted(HERE.glob("instructions/*.txt")):
        for block in re.split(r"^== ", path.read_text("utf-8"), flags=re.MULTILINE)[1:]:
            title, *lines = filter(str.strip, block.splitlines())
            said = [line[1:].rpartition("=") for line in lines if line.startswith(">")]
            if title in walked:
                screen = walked[title]
                places = range(len(screen.elements))
            else:
                elements, places = _laid_out([line for line in lines if not line.startswith(">")])
                screen = Screen(f"{path.stem}: {title}", len(sketched) % HELD_BACK == 0, elements)
                sketched.append(screen)
            for text, _, numbers in said:
                screen.instructions.append(
                    (text.strip(), [places[int(n)] for n in numbers.split()])
                )
    return [*sketched, *walked.values()]


def _laid_out(lines):
    """A sketch's elements, with made-up boxes, and the place of each of its numbers."""
    elements, places, open_ = [], {}, []
    for row, line in enumerate(lines):
        depth, x, y = (len(line) - len(line.lstrip())) // 2, 0, row * LINE_PX
        del open_[depth:]
        for cell in line.strip().split(" | "):
            parts = THING.fullmatch(cell.strip()).groupdict("")
            role, text = parts["role"].replace("-", " "), parts["text"].strip() or None
            states = tuple(re.findall(r"\w+", parts["states"]))
            width = min(TYPE_PX + LETTER_PX * len(text or ""), 4 * COLUMN_PX)
            is_tall = role != "text" or "heading" in states
            box = x, y, x + width, y + TYPE_PX * (1.5 if is_tall else 1)
            parent = open_[-1] if open_ else None
            others = tuple(filter(None, [parts["value"]]))
            if role in CONTAINERS:
                text, others = None, tuple(filter(None, [text]))
                open_.append(len(elements))
            if parts["number"]:
                places[int(parts["number"])] = len(elements)
            icon = parts["icon"] or None
            elements.append(Element(box, role, text, others, None, icon, states, parent))
            in_table = any(elements[each].role == "table" for each in open_)
            x += 0 if role in CONTAINERS else 4 * COLUMN_PX + 20 if in_table else width + TYPE_PX
    return _finished(elements), places


def _finished(elements):
    """Containers are as large as what they hold, and a table's first row is its heading."""
    for index in reversed(range(len(elements))):
        each, parent = elements[index], elements[index].parent
        if parent is None:
            continue
        outer = elements[parent]
        box = *np.minimum(outer.box[:2], each.box[:2]), *np.maximum(outer.box[2:], each.box[2:])
        elements[parent] = msgspec.structs.replace(outer, box=box)
        if outer.parent == parent - 1 and elements[outer.parent].role == "table":
            elements[index] = msgspec.structs.replace(each, states=(*each.states, "heading"))
    return elements


def _view(walked):
    """An object stands for the element that a click on it lands in."""
    if not walked.seen:
        return None
    boxes = np.reshape([each.box for each in walked.seen], (-1, 4)).astype(float)
    boxes[:, 2:] = np.maximum(boxes[:, 2:], boxes[:, :2] + 1)
    fields = {n: [getattr(each, n) for each in walked.seen] for n in Seen.__struct_fields__[1:-1]}
    found = Detections(boxes, parents=[each.parent for each in walked.seen], **fields)
    holds = np.array([max(s.roles, key=s.roles.get, default="") in CONTAINERS for s in walked.seen])
    middles, standing_for = (boxes[:, :2] + boxes[:, 2:]) / 2, []
    for each in walked.elements:
        lands = ((each.box[:2] <= middles) & (middles <= each.box[2:])).all(axis=1)
        shared = shared_area(boxes, each.box)
        lands &= shared >= areas(boxes) / 4
        if each.role in CONTAINERS:
            lands &= shared >= areas(each.box) / 2
        elif (lands & ~holds).any():
            lands &= ~holds
        standing_for.append(np.flatnonzero(lands).tolist())
    return View(found, standing_for)


def detections_of(elements):
    return Detections(
        np.reshape([each.box for each in elements], (-1, 4)),
        texts=[(each.text, *each.other_texts, each.name) for each in elements],
        roles=list(map(roles_of, elements)),
        states=[each.states for each in elements],
        icons=[each.icon or None for each in elements],
        parents=[each.parent for each in elements],
    )


def whole_view(screen):
    """As a live page gives it."""
    return View(detections_of(screen.elements), [[at] for at in range(len(screen.elements))])


def misread_view(screen, chance: random.Random):
    """As the finder of pixels might give it: with no hidden names, and with mistakes."""
    rate = chance.choice([0.03, 0.1, 0.2, 0.3])
    found = detections_of([msgspec.structs.replace(e, name=None) for e in screen.elements])
    lost = {role for role in CONTAINERS if chance.random() < 1.5 * rate}
    for at, each in enumerate(screen.elements):
        found.roles[at] = _misread_roles(each, rate, chance)
        found.icons[at] = _misread_icon(each.icon, rate, chance)
        if each.text and chance.random() < rate / 4:
            found.texts[at] = (slipped(each.text, chance), *found.texts[at][1:])
        if chance.random() < rate:
            found.states[at] = ()
    view = View(found, [[at] for at in range(len(screen.elements))])
    return without(view, {at for at, each in enumerate(screen.elements) if each.role in lost})


def _misread_roles(element, rate, chance):
    if element.role in ("letter", "digit"):
        return role_degrees(only("text")) | {element.role: 1.0}
    if element.role not in OWNERS:
        return {element.role: SURE}
    is_bare_icon = element.text is None and element.icon is not None
    other = "icon" if is_bare_icon else chance.choice(MISTAKES.get(element.role, [element.role]))
    odds = chance.uniform(0.5, 3) if chance.random() < 2 * rate else 0.4 * chance.random() ** 4
    chances = np.zeros(len(OWNERS))
    chances[OWNERS.index(other)], chances[OWNERS.index(element.role)] = odds, 1
    return role_degrees(chances) | ({"icon": SURE} if is_bare_icon else {})


def _misread_icon(icon, rate, chance):
    """A few names, among which the right one is mostly first."""
    if icon is None:
        return None
    is_missed = not icon or chance.random() < rate * (0.5 if icon in ICONS else 1.5)
    degree = 0 if is_missed else 1 - 0.9 * chance.random() ** (4 if icon in ICONS else 1.5)
    others = chance.sample([*ICONS], 2)
    named = {name: (1 - degree) * chance.random() ** 2 / at for at, name in enumerate(others, 1)}
    return {name: d for name, d in (named | {icon: degree}).items() if d >= 0.02}


def slipped(text, chance):
    """With one letter lost, doubled, swapped or changed."""
    places = [at for at in range(1, len(text) - 2) if text[at - 1 : at + 3].isalpha()]
    if not places:
        return text
    at = chance.choice(places)
    letter, following = text[at : at + 2]
    slip = chance.choice(["", letter * 2, chance.choice("aeiclnrst")])
    return text[:at] + chance.choice([slip + following, following + letter]) + text[at + 2 :]


def without(view, gone):
    """The view with these objects taken out."""
    found = view.detections
    kept = [at for at in range(len(found.boxes)) if at not in gone]
    places = {old: new for new, old in enumerate(kept)}

    def parent_of(at):
        while (at := found.parents[at]) in gone:
            pass
        return places.get(at)

    names = "boxes", "texts", "roles", "states", "icons"
    fields = {name: [getattr(found, name)[at] for at in kept] for name in names}
    standing_for = [[places[at] for at in each if at in places] for each in view.standing_for]
    return View(replace(found, **fields, parents=list(map(parent_of, kept))), standing_for)
