"""Which object a user means by a number, a point or a box."""

import numpy as np

from singleout.scene.results import Resolution
from singleout.scene.scene import Scene
from singleout.scene.screens import object_meant

Target = int | tuple[float, ...]

# The usual overlap (intersection over union) from which two boxes are taken for one object.
SAME_BOX = 0.5


def locate(among: Scene | Resolution, target: Target, *, scale: float = 1.0) -> int | None:
    """The index of the object at a point (x, y) or in a box (x0, y0, x1, y1); None if none is.

    Objects nest and overlap, so given a resolution, one that its phrase fits comes first.
    Coordinates are in units of `scale` pixels.
    """
    if isinstance(target, int):
        return target
    scene = among.scene if isinstance(among, Resolution) else among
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
        found = (
            object_meant(among, (x, y)) if isinstance(among, Resolution) else scene.object_at(x, y)
        )
        return None if found is None else found.index

    xyxy = scene.measurements.xyxy
    sides = np.minimum(xyxy[:, 2:], place[2:]) - np.maximum(xyxy[:, :2], place[:2])
    shared, areas = sides.clip(min=0).prod(axis=1), (xyxy[:, 2:] - xyxy[:, :2]).prod(axis=1)
    overlap = shared / (areas + (place[2:] - place[:2]).prod() - shared)
    fitting = among.candidates if isinstance(among, Resolution) else []
    best = overlap.max(initial=0)
    # A neighbour that the phrase fits may not stand in for a clearly better match.
    twins = [index for index in fitting if overlap[index] >= max(SAME_BOX, 0.9 * best)]
    if twins or best >= SAME_BOX:
        return max(twins or range(len(xyxy)), key=overlap.__getitem__)
    # A box drawn loosely means the largest thing that it holds.
    held = np.flatnonzero(shared >= 0.9 * areas)
    return int(held[areas[held].argmax()]) if len(held) else None


def spelled(target: tuple[float, ...]) -> str:
    return f"({', '.join(f'{value:g}' for value in target)})"
