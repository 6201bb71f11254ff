"""Labelled screens made ready to learn from: one pixel to a point, and each part cut to its ink."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import labelled
import numpy as np

from singleout.vision import color, masks
from singleout.vision.boxes import areas, enclosing, grown, overlap_sides, shared_area, window
from singleout.vision.roles import CONTAINERS, ENTRIES, STATES, TOGGLES
from singleout.vision.screen import ink
from singleout.vision.screen.layers import OWNERS
from singleout.vision.screen.parts import KINDS

ROLE_NUMBERS = {role: number for number, role in enumerate(OWNERS)}
ROLE_NUMBERS |= dict.fromkeys(["letter", "digit"], ROLE_NUMBERS["text"])
# Of the strongest contrast in its box, how much counts as ink.
INK_SHARES = {"text": 0.3, "icon": 0.2, "shape": 0.1, "slider": 0.04} | dict.fromkeys(TOGGLES, 0.04)
LARGEST_ICON_PX, LARGEST_TOGGLE_PX, RULE_PX = 48, 72, 22


@dataclass
class Example:
    """`boxes`, `kinds` and `owners` are the parts'. The arrays after them are the elements'."""

    path: Path
    app: str
    held_back: bool
    unknown: np.ndarray
    idle: np.ndarray
    boxes: np.ndarray
    kinds: np.ndarray
    owners: np.ndarray
    extents: np.ndarray
    roles: np.ndarray
    states: np.ndarray
    holders: np.ndarray  # for each kind of container, the smallest around the element, or -1

    @property
    def image(self):
        return np.load(self.path, mmap_mode="r")

    @cached_property
    def facts(self):
        """For each part, its owner's states and the kinds of container that it is in."""
        return np.hstack([self.states, self.holders >= 0])[self.owners].astype(np.float32)


def read_examples(screens: Path, cache: Path, known=()):
    """Those of the screens that are not `known`, by their examples' paths."""
    cache.mkdir(parents=True, exist_ok=True)
    for source in sorted(screens.glob("*/*.json")):
        path = cache / f"{source.parent.name} {source.stem}.npy"
        if path in known:
            continue
        if not (labels := path.with_suffix(".npz")).exists():
            image, arrays = prepared(source)
            np.save(path, image)
            np.savez(path.with_suffix(".partial.npz"), **arrays)
            path.with_suffix(".partial.npz").replace(labels)
        with np.load(labels) as arrays:
            yield Example(path, **{name: each[()] for name, each in arrays.items()})


def prepared(source):
    screen = labelled.load(source)
    image = cv2.imread(source.with_suffix(".png"), cv2.IMREAD_COLOR_RGB)
    zoom = 1 / screen.scale
    image = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    steps, elements = ink.steps(image), screen.elements

    def whole(box):
        return grown(tuple(round(side) for side in box), 0, image.shape)

    parts = [(whole(p.box), _kind(p, elements[p.owner]), p.owner) for p in screen.parts]
    parts = _joined([part for part in parts if _is_sizeable(part[0])])
    parts = [(_visible(image, steps, part, parts), *part[1:]) for part in parts]
    parts = [part for part in parts if part[0] and _is_sizeable(part[0])]
    unknown = list(map(whole, screen.unknown))
    extents = np.reshape([whole(each.box) for each in elements], (-1, 4))
    for box in _unexplained(image, steps, parts, unknown):
        part = _recovered(box, elements, extents, parts)
        (parts if part else unknown).append(part or box)
    roles = np.array([ROLE_NUMBERS.get(each.role, -1) for each in elements], int)
    unknown += [box for box, _, owner in parts if roles[owner] < 0]
    parts = [part for part in parts if roles[part[2]] >= 0]
    return image, {
        "app": screen.app,
        "held_back": screen.held_back,
        "unknown": np.reshape(unknown, (-1, 4)),
        "idle": np.reshape(screen.idle, (-1, 4)),
        "boxes": np.reshape([part[0] for part in parts], (-1, 4)),
        "kinds": np.array([KINDS.index(part[1]) for part in parts], int),
        "owners": np.array([part[2] for part in parts], int),
        "extents": extents,
        "roles": roles,
        "states": np.array([[state in each.states for state in STATES] for each in elements]),
        "holders": np.array([_holders(each, elements) for each in elements]),
    }


def _is_sizeable(box):
    return min(box[2] - box[0], box[3] - box[1]) >= 2


def _kind(part, owner):
    """A cross or a star may be typed, and is an icon all the same."""
    is_symbol = owner.icon and not owner.text and owner.role not in ENTRIES
    return "icon" if part.kind == "text" and is_symbol else part.kind


def _holders(element, elements):
    holders = dict.fromkeys(CONTAINERS, -1)
    while (index := element.parent) is not None:
        element = elements[index]
        if holders.get(element.role) == -1:
            holders[element.role] = index
    return list(holders.values())


def _joined(parts):
    """An element's words that follow each other on a line are one part."""
    joined = []
    for box, kind, owner in parts:
        if kind == "text" and joined and joined[-1][1:] == (kind, owner):
            across, down = overlap_sides(box, joined[-1][0])
            if min(across + box[3] - box[1], down) > 0.4 * (box[3] - box[1]):
                box = enclosing([box, joined.pop()[0]])
        joined.append((box, kind, owner))
    return joined


def _visible(image, steps, part, parts):
    """The box of what is drawn of a part, if anything is."""
    box, kind, owner = part
    if kind in ("button", "badge", *ENTRIES):
        left, top, right, foot = _edged_sides(steps, box)
        return box if left + top + right + foot >= 3 or (foot and kind in ENTRIES) else None
    if kind not in INK_SHARES:
        return box
    around = grown(box, 0 if kind == "text" else 1, image.shape)
    crop = image[window(around)]
    rim = np.concatenate([crop[0], crop[-1], crop[:, 0], crop[:, -1]])
    contrast = color.distance(crop, np.sort(rim, axis=0)[len(rim) // 2])
    if kind in (*TOGGLES, "slider"):
        for label, *of in parts:
            if of == ["text", owner] and areas(label) < areas(box):
                contrast[window(np.maximum(np.subtract(label, around[:2] * 2), 0))] = 0
    inked = contrast > max(5, INK_SHARES[kind] * contrast.max())
    x, y, width, height = cv2.boundingRect(inked.view(np.uint8))
    if kind in TOGGLES and max(width, height) > LARGEST_TOGGLE_PX:
        return None
    if kind == "icon" and 0 < height < 2:  # a minus
        height = 2
    return around[0] + x, around[1] + y, around[0] + x + width, around[1] + y + height


def _edged_sides(steps, box):
    x0, y0, x1, y1 = box
    across, down = (x1 - x0) // 3, (y1 - y0) // 3  # Corners may be round.
    bands = [steps[y0 + down : y1 - down, max(x - 3, 0) : x + 4].T for x in (x0, x1)]
    bands += [steps[max(y - 3, 0) : y + 4, x0 + across : x1 - across] for y in (y0, y1)]
    left, right, top, foot = (int((band > 1).any(axis=0).mean() > 0.6) for band in bands)
    return left, top, right, foot


def _unexplained(image, steps, parts, unknown):
    """Boxes of the ink that is neither a part nor a straight line."""
    edges = (steps > ink.MIN_CONTRAST).view(np.uint8)
    for box in unknown:
        edges[window(box)] = 0
    for box, kind, _ in parts:
        if kind not in ("button", "badge", "cell", *ENTRIES):
            edges[window(grown(box, 2, image.shape))] = 0
    for shape in (1, RULE_PX), (RULE_PX, 1):
        lines = cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        edges &= 1 - cv2.dilate(lines, np.ones((3, 3), np.uint8))
    for box, kind, _ in parts:
        if kind in ("button", "badge", *ENTRIES):  # Their round corners are explained too.
            inner = grown(box, -min(2 + min(np.subtract(box[2:], box[:2])) // 7, 9), image.shape)
            kept = edges[window(inner)].copy()
            edges[window(grown(box, 2, image.shape))] = 0
            edges[window(inner)] = kept
    rects = masks.pieces(cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones((3, 7))) > 0)[1][1:]
    _, _, widths, heights, filled = rects.T
    # What is narrower is a bullet or a separator.
    rects = rects[(widths >= 8) & (heights >= 4) & (filled > 0.3 * widths * heights)]
    return [(x, y, x + width - 1, y + height - 1) for x, y, width, height, _ in rects.tolist()]


def _recovered(box, elements, extents, parts):
    """Ink in a control that the page did not place: an input's value, or an icon in a style."""
    inside = np.flatnonzero(shared_area(extents, box) > 0.9 * areas(box))
    if not len(inside) or max(box[3] - box[1], 0) > LARGEST_ICON_PX:
        return None
    owner = int(inside[areas(extents[inside]).argmin()])
    element, (width, height) = elements[owner], np.subtract(box[2:], box[:2])
    is_written = any(
        part[1:] == ("text", owner) and shared_area(part[0], element.box) for part in parts
    )
    if element.role in ENTRIES:
        is_first = box[0] - element.box[0] < 20 and not is_written
        is_value = any(element.other_texts) and (width > 1.5 * height or is_first)
        return (box, "text" if is_value else "icon", owner) if is_value or width < 30 else None
    if element.role not in ("button", "link", "tab", "menu item"):
        return None
    if element.text and not is_written:
        return box, "text", owner
    is_icon = element.icon is not None and 6 <= max(width, height) <= LARGEST_ICON_PX
    return (box, "icon", owner) if is_icon else None
