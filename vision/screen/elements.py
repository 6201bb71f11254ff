"""The parts of each element by kind, in the picture's own pixels."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from singleout.vision.boxes import areas, enclosing, overlap_sides, shared_area
from singleout.vision.region import Box, Floats, Image
from singleout.vision.roles import CHART_MARKS, ENTRIES, TOGGLES
from singleout.vision.screen.characters import may_be_character, read_characters
from singleout.vision.screen.layers import OWNERS
from singleout.vision.screen.layout import Layout
from singleout.vision.screen.parts import KINDS, Parts
from singleout.vision.screen.regions import filled_box, ink_in

LABELLED = *TOGGLES, *ENTRIES, "slider"
FIGURES = "shape", "picture", "swatch", *CHART_MARKS
# The chance of being a form control counts this much for what shows no face of one.
FACELESS = 0.05
# A plain picture has one colour in this share of its box.
PLAIN = 0.8
# A figure is at most this many times the size of its own lettering.
LETTERED = 12
TOUCHING_PX = 4
# These letters may as well be the pieces of a game.
PIECES = "LT"
# An icon with this chance of being text is read as well.
MAY_BE_TEXT = 0.08
# A shape's box may be out by this many times the slack of others.
SHAPE_SLACK = 4


@dataclass
class Element:
    """`roles` are the chances of `OWNERS`, and `states` those of `STATES`."""

    roles: Floats
    states: Floats
    faces: list[tuple[str, Box]] = field(default_factory=list)
    icons: list[Box] = field(default_factory=list)
    texts: list[Box] = field(default_factory=list)

    @property
    def role(self) -> str:
        return OWNERS[self.roles.argmax()]

    @property
    def face(self) -> tuple[str, Box] | None:
        """The largest, with any others of its kind, which are stretches of it."""
        if not self.faces:
            return None
        kind, _ = max(self.faces, key=lambda face: int(areas(face[1])))
        return kind, enclosing([box for other, box in self.faces if other == kind])


def only(role: str) -> Floats:
    """The chances of `OWNERS` for what is surely this."""
    return np.array([each == role for each in OWNERS], float)


def elements_of(
    image_rgb: Image, parts: Parts, layout: Layout, slack_px: int
) -> Iterator[list[Element]]:
    """For each of the layout's elements, those that it proves to be. Boxes err by the slack."""
    boxes = np.floor(parts.xyxy + 0.5).astype(int).tolist()
    for members, roles, states in zip(layout.elements, layout.roles, layout.states, strict=True):
        element = Element(roles, states)
        for at in members:
            kind, box = KINDS[parts.kinds[at].argmax()], tuple(boxes[at])
            if kind == "text":
                element.texts.append(box)
            elif kind == "icon":
                element.icons.append(box)
            else:
                element.faces.append((kind, box))
        if not element.faces:
            element.roles = roles * np.where(np.isin(OWNERS, LABELLED), FACELESS, 1)
        is_legible = parts.kinds[members, KINDS.index("text")].max() >= MAY_BE_TEXT
        parted = _parted(_with_plain_shapes(image_rgb, element))
        yield [_with_character(image_rgb, each, is_legible, slack_px) for each in parted]


def _with_plain_shapes(image_rgb: Image, element: Element) -> Element:
    """A picture of one colour is a shape."""
    faces = [
        ("shape" if kind == "picture" and _is_plain(image_rgb, box) else kind, box)
        for kind, box in element.faces
    ]
    return replace(element, faces=faces)


def _is_plain(image_rgb: Image, box: Box) -> bool:
    return bool(filled_box(image_rgb, box).painted.mean() > PLAIN)


def _parted(element: Element) -> list[Element]:
    """What is drawn as several things is several, whatever the layout network says."""
    if element.role in LABELLED and element.face and element.face[0] in LABELLED:
        return [element]
    inks = element.texts + element.icons
    figures = [face for face in element.faces if face[0] in FIGURES]
    if len(figures) == len(element.faces) == 1 and _is_lettered(figures[0][1], inks):
        return [element]
    parted = [
        Element(only(kind if kind in OWNERS else "shape"), element.states, [(kind, box)])
        for kind, box in _joined(figures, TOUCHING_PX)
    ]
    rest = replace(element, faces=[face for face in element.faces if face not in figures])
    if figures and rest.role in FIGURES:
        rest.roles = only("text" if rest.texts else "icon")
    return parted + _by_ink(rest)


def _by_ink(rest: Element) -> list[Element]:
    """Bare icons are one element each, and a face that lies beside its text is not that text's."""
    rest.icons = [box for _, box in _joined([("icon", box) for box in rest.icons], 0)]
    if len(rest.icons) > 1 and not rest.texts:
        return [replace(rest, faces=[], icons=[box]) for box in rest.icons]
    if rest.face and rest.texts and rest.role not in LABELLED:
        written = enclosing(rest.texts)
        rest.faces = rest.faces if shared_area(rest.face[1], written) > areas(written) / 2 else []
    return [rest] * bool(rest.faces or rest.texts or rest.icons)


def _joined(figures: list[tuple[str, Box]], gap_px: int) -> list[tuple[str, Box]]:
    """Those that touch are pieces of the largest of them."""
    joined: list[tuple[str, Box]] = []
    for kind, box in sorted(figures, key=lambda face: -int(areas(face[1]))):
        touching = (
            at for at, each in enumerate(joined) if overlap_sides(each[1], box).min() > -gap_px
        )
        if (at := next(touching, None)) is None:
            joined.append((kind, box))
        else:
            joined[at] = joined[at][0], enclosing([joined[at][1], box])
    return joined


def _is_lettered(figure: Box, inks: list[Box]) -> bool:
    """Whether the ink is the figure's own, as an avatar's initials are."""
    if not inks:
        return False
    ink = enclosing(inks)
    return bool(shared_area(figure, ink) > areas(ink) / 2 and LETTERED * areas(ink) > areas(figure))


def _with_character(image_rgb: Image, element: Element, is_legible: bool, slack_px: int) -> Element:
    """The reader tells a lone character from a shape or an icon better than the part network."""

    def character_in(box: Box, slack_px: int) -> tuple[str, Box]:
        mark = ink_in(image_rgb, box, slack_px)
        read = read_characters([mark])[0] if may_be_character(mark) else None
        return read or "", mark.region.xyxy

    if (face := element.face) and face[0] == "shape":
        around = enclosing([face[1], *element.texts, *element.icons])
        character, box = character_in(around, SHAPE_SLACK * slack_px)
        if character.isalnum():
            is_piece = character in PIECES
            return Element(
                only("text") + 0.8 * is_piece * only("shape"), element.states, texts=[box]
            )
    elif is_legible and len(element.icons) == 1 and not element.texts:
        character, box = character_in(element.icons[0], slack_px)
        return replace(element, texts=[box] if character else [])
    return element
