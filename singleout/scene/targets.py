"""Which object a user means by a number, a point or a box."""

import numpy as np

from singleout.scene.objects import Contents
from singleout.scene.resolution import Resolution
from singleout.vision.boxes import areas, iou, shared_area
from singleout.vision.region import Floats, Ints
from singleout.vision.roles import CONTAINERS

Place = int | tuple[float, ...]
# The usual overlap (intersection over union) from which two boxes are taken for one object.
SAME_BOX = 0.5
# Of an overlap or an area: as good as all of it.
NEARLY_ALL = 0.9
# A field is drawn larger than its element, but a click on a whole card is not one on its button.
MUCH = 0.25


def locate(among: Contents | Resolution, target: Place, *, scale: float = 1.0) -> int | None:
    """The index of the object at a point (x, y) or in a box (x0, y0, x1, y1); None if none is.

    Objects nest and overlap, so given a resolution, one that its phrase fits comes first.
    Coordinates are in units of `scale` pixels.
    """
    scene, fitting = (
        (among.scene, among.candidates) if isinstance(among, Resolution) else (among, [])
    )
    if isinstance(target, int):
        return scene.checked_index(target)
    if scene.measurements is None:
        raise ValueError("a scene made from attributes has no coordinates")
    (width, height), place = scene.measurements.size, np.multiply(target, scale)
    x, y = place.reshape(-1, 2).mean(axis=0).tolist()
    if not (0 <= x < width and 0 <= y < height):
        zoom = "" if scale == 1 else f" at scale {scale:g}"
        raise ValueError(
            f"the target {spelled(target)}{zoom} is outside the {width} x {height} picture"
        )
    if len(place) == 2:
        found = _at_point(scene, x, y, fitting)
    else:
        found = _in_box(scene.measurements.xyxy, place, fitting)
    return None if found is None else _standing_for(found, scene.measurements.wholes, fitting)


def _standing_for(index: int, wholes: Ints, fitting: list[int]) -> int:
    """A control and its label are one target."""
    same = [each for each in fitting if wholes[each] == wholes[index]]
    return index if index in fitting else same[0] if same else int(wholes[index])


def spelled(target: tuple[float, ...]) -> str:
    return f"({', '.join(f'{value:g}' for value in target)})"


def _at_point(scene: Contents, x: float, y: float, fitting: list[int]) -> int | None:
    there = scene.objects_at(x, y)
    there = [e for e in there if e.index in fitting or not scene.is_doubtful(e.index)] or there
    for each in sorted(there, key=lambda each: each.area):
        # The hole of a ring or a letter shows only the larger thing that it lies on.
        held = shared_area(each.xyxy, there[0].xyxy) >= areas(each.xyxy)
        if each.index in fitting and (held or each.covers(x, y)):
            return each.index
    return there[0].index if there else None


def _in_box(xyxy: Floats, box: Floats, fitting: list[int]) -> int | None:
    overlap = iou(xyxy, box)
    best = overlap.max(initial=0)
    # A neighbour that the phrase fits may not stand in for a clearly better match.
    twins = [index for index in fitting if overlap[index] >= max(SAME_BOX, NEARLY_ALL * best)]
    if twins or best >= SAME_BOX:
        return max(twins or range(len(xyxy)), key=overlap.__getitem__)
    # A box drawn loosely means the largest thing that it holds.
    held = np.flatnonzero(shared_area(xyxy, box) >= NEARLY_ALL * areas(xyxy))
    return int(held[areas(xyxy[held]).argmax()]) if len(held) else None


def locate_element(found: Resolution, boxes: Floats) -> int | None:
    """The object that stands for an element of a page, given the boxes that take its clicks.

    An object that the phrase fits does so if a click on it lands in the element, unless the
    element is a container, and that object only one of the things in it.
    """
    scene = found.scene
    assert scene.measurements is not None
    xyxy = scene.measurements.xyxy
    owners = [_in_box(xyxy, box, found.candidates) if areas(box) else None for box in boxes]
    for index in found.candidates:
        point = np.array(scene.objects[index].click_point())
        for box, owner in zip(boxes, owners, strict=True):
            is_hit = (box[:2] <= point).all() and (point <= box[2:]).all()
            is_other = owner is not None and owner != index
            is_holder = is_other and scene.objects[owner or 0].role in CONTAINERS
            if (
                is_hit
                and not is_holder
                and shared_area(xyxy[index], box) >= MUCH * areas(xyxy[index])
            ):
                return index
    owner = next((each for each in owners if each is not None), None)
    wholes = scene.measurements.wholes
    return None if owner is None else _standing_for(owner, wholes, found.candidates)
