"""Where a finger can land: objects' outlines, their parts, and what is too small to ask for."""

import cv2
import numpy as np

from singleout.scene.objects import SceneObject
from singleout.scene.score import Score
from singleout.scene.targets import NEARLY_ALL, hits
from singleout.study.plan import Outline
from singleout.vision.boxes import areas, shared_area

# These two are shares of the picture's longer side. A touch this near an object counts for it.
REACH = 0.01
# About a fingertip on a tablet. What is smaller and has no name is mostly a piece of a letter.
FINGERTIP = 0.04


def outline(found: SceneObject) -> Outline:
    """The outside of each part of the mask; for a caption, or with no mask, the box."""
    x0, y0, x1, y1 = map(round, found.xyxy)
    mask = found.mask
    if mask is None or found.text or not mask.any():
        return box_outline(found.xyxy)
    rings, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    scale = np.divide((x1 - x0, y1 - y0), mask.shape[::-1])
    corners = (cv2.approxPolyDP(ring, 1, closed=True).reshape(-1, 2) + 0.5 for ring in rings)
    return [np.rint(ring * scale + (x0, y0)).astype(int).ravel().tolist() for ring in corners]


def rounded_box(box: tuple[float, ...]) -> tuple[int, int, int, int]:
    x0, y0, x1, y1 = map(round, box)
    return x0, y0, x1, y1


def box_outline(box: tuple[float, ...]) -> Outline:
    x0, y0, x1, y1 = rounded_box(box)
    return [[x0, y0, x1, y0, x1, y1, x0, y1]]


def is_fragment(found: SceneObject) -> bool:
    """Whether it is a speck, a stray letter, or merely a part of another object."""
    x0, y0, x1, y1 = found.xyxy
    is_letter = len(found.text or "") == 1
    is_named = found.text or found.label or found.role
    least = REACH if is_named and not is_letter else FINGERTIP
    return _whole(found) is not None or max(x1 - x0, y1 - y0) < least * max(
        found.scene.measured.size
    )


def parts_of_target(score: Score, box: tuple[float, ...] | None = None) -> list[int]:
    """The other objects on which a touch is a touch on the target, which may be given as a box."""
    objects = score.resolution.scene.objects
    target = objects[score.targets[0]]
    if box is not None:
        near = (each for each in objects if each != target and shared_area(each.xyxy, box))
        return [each.index for each in near if hits(each, np.array(box))]
    inside = {each.index for each in objects if _lies_in(each, target)}
    own = {each.index for each in objects if _whole(each) == target.index}
    return sorted(own | (inside - _rivals(score)))


def _rivals(score: Score) -> set[int]:
    """Those that a participant may well have meant instead, even if they lie on the target."""
    found = score.resolution
    objects, degrees = found.scene.objects, found.degrees
    target = objects[score.targets[0]]
    better = {index for index in score.rivals if degrees[index] > degrees[target.index]}
    if found.unknown_words:
        return better
    # Whoever means the target aims at its middle, whatever lies there.
    in_the_way = {each.index for each in found.scene.objects_at(*target.centroid)}
    return better | (set(score.rivals) - in_the_way)


def _whole(found: SceneObject) -> int | None:
    """The object that its finder says it is part of."""
    return found.parent.index if found.parent and found.is_part else None


def _lies_in(inner: SceneObject, outer: SceneObject) -> bool:
    area = areas(inner.xyxy)
    if area >= areas(outer.xyxy) or shared_area(inner.xyxy, outer.xyxy) < NEARLY_ALL * area:
        return False
    rings = (np.array(ring, np.int32).reshape(-1, 2) for ring in outline(outer))
    return any(cv2.pointPolygonTest(ring, inner.centroid, False) >= 0 for ring in rings)
