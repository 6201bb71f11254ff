"""Putting together what several finders found in one picture."""

from dataclasses import replace

import numpy as np

from singleout.vision.boxes import areas, shared_area
from singleout.vision.measurements import Measurements

# Writing is on an object whose box holds this much of it.
HELD = 0.7


def with_text(things: Measurements, written: Measurements) -> Measurements:
    """`things`, each with the text of `written` that lies on it and on nothing smaller."""
    pieces: list[list[str]] = [[] for _ in range(len(things))]
    sizes = areas(things.xyxy)
    for box, text in zip(written.xyxy, written.texts or (), strict=True):
        # A caption may come with its whole button, which is as large as the thing's own box.
        shared = shared_area(things.xyxy, box)
        holders = np.flatnonzero(shared >= HELD * areas(box))
        if text and len(holders):
            pieces[holders[sizes[holders].argmin()]].append(text)
    return replace(things, texts=[" ".join(texts) or None for texts in pieces])


def placed(part: Measurements, corner_xy: tuple[int, int], size: tuple[int, int]) -> Measurements:
    """What was found in a crop that starts at `corner_xy`, in the pixels of the whole picture."""
    return replace(
        part,
        size=size,
        xyxy=part.xyxy + np.tile(corner_xy, 2),
        centroid_xy=part.centroid_xy + corner_xy,
    )
