"""Which object a user means by a number, a point or a box, and what hits a box."""

import numpy as np

from singleout.scene.objects import Contents, SceneObject
from singleout.scene.resolution import Resolution
from singleout.vision.boxes import areas, iou, shared_area
from singleout.vision.region import Floats, Ints, Mask

Place = int | tuple[float, ...]
# The usual overlap (intersection over union) from which two boxes are taken for one object.
SAME_BOX = 0.5
# Of an overlap or an area: as good as all of it.
NEARLY_ALL = 0.9
# A field is drawn larger than its element, but a click on a whole card is not one on its button.
MUCH = 0.25


def locate(among: Contents | Resolution, target: Place, *, scale: float = 1.0) -> int | None:
    """The index of the object at a point (x, y) or in a box (x0, y0, x1, y1); None if none is.

    Given a resolution, an object that its phrase fits comes first, if that `hits` the box.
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
    if len(place) == 4:
        return locate_boxes(among, place[None])
    found = _at_point(scene, x, y, fitting, _in_play(among))
    return None if found is None else _standing_for(found, scene.measurements.wholes, fitting)


def with_members(found: Resolution, located: int, boxes: Floats) -> set[int]:
    """The `located` object, and every member of the group that was picked that hits a box."""
    objects = found.scene.objects
    held = {at for at in found.indices if any(hits(objects[at], box) for box in boxes)}
    return {located, *held} if located in held else {located}


def boxes_of(target: Place, scale: float) -> Floats:
    """The target in pixels, as N x 4: one row for a box, and none for a number or a point."""
    is_box = not isinstance(target, int) and len(target) == 4
    return np.multiply(target if is_box else (), scale).reshape(-1, 4)


def hits(thing: SceneObject, box: Floats) -> bool:
    """Whether a click on the object lands in the box. A whole card is not one of its buttons."""
    point = np.array(thing.click_point())
    lands = (box[:2] <= point).all() and (point <= box[2:]).all()
    is_same = areas(box) and iou(thing.xyxy, box) >= NEARLY_ALL
    return bool(is_same or (lands and shared_area(thing.xyxy, box) >= MUCH * areas(thing.xyxy)))


def locate_boxes(among: Contents | Resolution, boxes: Floats) -> int | None:
    """The object that stands for a target, given the boxes that take its clicks."""
    scene = among.scene if isinstance(among, Resolution) else among
    xyxy, fitting, there = scene.measured.xyxy, [], _in_play(among)
    if isinstance(among, Resolution):
        fitting = sorted(among.candidates, key=among.ranking.index) or among.ranking[:1]
        fitting = [index for index in fitting if among.degrees[index] > 0]
    for box in boxes:
        near = (index for index in fitting if shared_area(xyxy[index], box))
        if hit := [index for index in near if hits(scene.objects[index], box)]:
            return max(hit, key=lambda index: iou(xyxy[index], box).item() >= SAME_BOX)
    owners = (_in_box(scene, box, there) for box in boxes if areas(box))
    owner = next((each for each in owners if each is not None), None)
    return None if owner is None else _standing_for(owner, scene.measured.wholes, fitting)


def _in_play(among: Contents | Resolution) -> Mask:
    """All the objects, but for those that only other phrases have added to a photograph."""
    if not isinstance(among, Resolution):
        return np.ones(len(among.objects), bool)
    in_play, presence = np.zeros(len(among.scene.objects), bool), among.whole.domain.presence
    in_play[: among.whole.domain.count] = among.scene.growth is None or presence != 0
    return in_play


def _standing_for(index: int, wholes: Ints, fitting: list[int]) -> int:
    """A control and its label are one target."""
    same = [each for each in fitting if wholes[each] == wholes[index]]
    return index if index in fitting else same[0] if same else int(wholes[index])


def spelled(target: tuple[float, ...]) -> str:
    return f"({', '.join(f'{value:g}' for value in target)})"


def _at_point(scene: Contents, x: float, y: float, fitting: list[int], in_play: Mask) -> int | None:
    there = [each for each in scene.objects_at(x, y) if in_play[each.index]]
    there = [e for e in there if e.index in fitting or not scene.is_doubtful(e.index)] or there
    for each in sorted(there, key=lambda each: each.area):
        # The hole of a ring or a letter shows only the larger thing that it lies on.
        held = shared_area(each.xyxy, there[0].xyxy) >= areas(each.xyxy)
        if each.index in fitting and (held or each.covers(x, y)):
            return each.index
    return there[0].index if there else None


def _in_box(scene: Contents, box: Floats, there: Mask) -> int | None:
    """The object that is much the same as the box, or else the largest that hits it."""
    xyxy = scene.measured.xyxy
    overlap = iou(xyxy, box) * there
    if overlap.max(initial=0) >= SAME_BOX:
        return int(overlap.argmax())
    largest_first = sorted(np.flatnonzero(overlap).tolist(), key=lambda at: -areas(xyxy[at]))
    return next((at for at in largest_first if hits(scene.objects[at], box)), None)
