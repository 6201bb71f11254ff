"""Detections on a photo that is stored on its side, with a tag that says how to turn it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from singleout.vision.given import Detections, as_array, checked_boxes
from singleout.vision.reading import Picture

# The EXIF orientations that swap width and height. After the swap, these axes (x, y) are mirrored.
MIRRORED = {5: (False, False), 6: (True, False), 7: (True, True), 8: (False, True)}


def upright(given: Detections, picture: Picture) -> Detections:
    """The detections in the upright picture, where their stated size tells that they are not.

    A file's boxes are otherwise taken as upright, which is how OpenCV reads it. Pillow does not
    turn an image, so with one of those the size must tell.
    """
    size = picture.rgb.shape[1::-1]
    stated = given.size or _size_of_masks(given.masks, size)
    tells = picture.orientation in MIRRORED and size[0] != size[1] and stated is not None
    if picture.orientation != 1 and picture.from_pil and not tells:
        raise ValueError(
            "the image has an EXIF tag that turns it, so its boxes may be in the stored picture or"
            " in the upright one; call PIL.ImageOps.exif_transpose before detecting, and pass that"
        )
    if not tells or stated != size[::-1]:
        return given
    mirrored, boxes = MIRRORED[picture.orientation], given.boxes
    if boxes is not None:
        corners = checked_boxes(boxes, (size[1], size[0])).reshape(-1, 2, 2)[..., ::-1]
        boxes = np.where(mirrored, size - corners[:, ::-1], corners).reshape(-1, 4)
    masks = None if given.masks is None else _Turned(given.masks, mirrored)
    centroids = given.centroids
    if centroids is not None and (points := as_array(centroids)).shape[1:] == (2,):
        centroids = np.where(mirrored, size - points[:, ::-1], points[:, ::-1])
    return replace(given, boxes=boxes, masks=masks, centroids=centroids, size=size)


def _size_of_masks(masks: Any, size: tuple[int, ...]) -> tuple[int, ...] | None:
    """The picture's size according to a mask that covers it, in either frame."""
    first = masks[0] if hasattr(masks, "__getitem__") and len(masks) else None
    own = tuple(getattr(first, "shape", ()))[:-3:-1]
    return own if own in (size, size[::-1]) else None


@dataclass(frozen=True)
class _Turned:
    masks: Any
    mirrored: tuple[bool, bool]

    def __len__(self) -> int:
        return len(self.masks)

    def __getitem__(self, index: int) -> Any:
        if (mask := self.masks[index]) is None:
            return None
        across, down = (-1 if flag else 1 for flag in self.mirrored)
        return np.swapaxes(as_array(mask), -1, -2)[..., ::down, ::across]
