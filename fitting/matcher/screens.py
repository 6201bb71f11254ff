"""The training screens, as text: what is on each, what a finder sees, and its instructions."""

import gzip
import random
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from zlib import crc32

import msgspec
import numpy as np

from singleout.fuzzy import load_vocabulary
from singleout.vision.boxes import areas, shared_area
from singleout.vision.detections import Detections
from singleout.vision.page.element import Element
from singleout.vision.page.finder import roles_of
from singleout.vision.roles import CONTAINERS

HERE = Path(__file__).parent
ICONS = load_vocabulary().icons
TYPE_PX, LETTER_PX, WIDEST_PX = 14, 7, 600
# A sketch is laid out with one of these pitches, and each of its lines with one of these gaps.
LINES_PX, COLUMNS_PX, GAPS_PX = (24, 30, 36, 48), (160, 220, 300), (8, 14, 14, 24, 40, 120)
THING = re.compile(
    r"(?P<number>\d+)? ?(?P<role>[a-z-]+) ?(?:\[(?P<states>[^]]*)\] ?)*(?:<(?P<icon>[^>]*)> ?)?"
    r"(?:\[[^]]*\] ?)?(?P<text>[^~]*)(?:~ ?(?P<value>.*))?"
)
# One sketch in this many is held back, as whole applications are.
HELD_BACK = 12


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
    for_last_stage: bool = False

    @property
    def is_made_up(self):
        return self.name.isalpha()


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
                screen.for_last_stage = path.stem.startswith("walked-last-")
                places = range(len(screen.elements))
            else:
                name, drawn = f"{path.stem}: {title}", [each for each in lines if each[0] != ">"]
                elements, places = _laid_out(drawn, random.Random(name))
                screen = Screen(name, crc32(title.encode()) % HELD_BACK == 0, elements)
                sketched.append(screen)
            for texts, _, numbers in said:
                meant = [places[int(n)] for n in numbers.split()]
                screen.instructions += [(text.strip(), meant) for text in texts.split("||")]
    return [*sketched, *walked.values()]


def _laid_out(lines, chance):
    """A sketch's elements, with made-up boxes, and the place of each of its numbers."""
    elements, places, open_ = [], {}, []
    line_px, column_px = chance.choice(LINES_PX), chance.choice(COLUMNS_PX)
    for row, line in enumerate(lines):
        depth, x, y = (len(line) - len(line.lstrip())) // 2, 0, row * line_px
        del open_[depth:]
        gap_px, in_table = chance.choice(GAPS_PX), any(elements[i].role == "table" for i in open_)
        for cell in line.strip().split(" | "):
            parts = THING.fullmatch(cell.strip()).groupdict("")
            role, text = parts["role"].replace("-", " "), parts["text"].strip() or None
            states = tuple(re.findall(r"\w+", parts["states"]))
            width = min(
                TYPE_PX + LETTER_PX * len(text or ""), column_px - 10 if in_table else WIDEST_PX
            )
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
            if role not in CONTAINERS:
                x += column_px if in_table else width + gap_px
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
    found = as_found(walked.seen)
    boxes = found.boxes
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


def as_found(seen):
    boxes = np.reshape([each.box for each in seen], (-1, 4)).astype(float)
    boxes[:, 2:] = np.maximum(boxes[:, 2:], boxes[:, :2] + 1)
    fields = {n: [getattr(each, n) for each in seen] for n in Seen.__struct_fields__[1:-1]}
    return Detections(boxes, parents=[each.parent for each in seen], **fields)


def whole_view(screen):
    """As a live page gives it."""
    found = Detections(
        np.reshape([each.box for each in screen.elements], (-1, 4)),
        texts=[(each.text, *each.other_texts, each.name) for each in screen.elements],
        roles=list(map(roles_of, screen.elements)),
        states=[each.states for each in screen.elements],
        icons=[each.icon or None for each in screen.elements],
        parents=[each.parent for each in screen.elements],
    )
    return View(found, [[at] for at in range(len(screen.elements))])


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
