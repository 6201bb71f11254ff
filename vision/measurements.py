"""What vision hands on: columns with one entry per object."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from singleout.vision.region import Floats, Mask

NAMED = 0.5  # the fit from which an object goes by the name of a class


@dataclass(frozen=True)
class Measurements:
    """A scene's objects, in pixels of the whole upright image. None marks an unknown column.

    `rgb` is the surface colour, in sRGB from 0 to 255. `fits` gives each object's graded fit, in
    [0, 1], to each class that was checked: shapes ("circle", "cube") and widgets ("button").
    `confidence`, in [0, 1], is how surely a region is an object at all, or the one that its label
    names. `sought` lists the nouns that a detector looked for, found or not. `texts` is None
    unless text was read. `position_m` (N x 3) and `extent_m` are NaN where depth has a hole.
    `columns` holds whatever else a finder measured, under names that a vocabulary's terms can read.
    `other_texts` are what else each object goes by, such as a field's label or its value.
    `looks` judges any words: as a kind of thing ("water bottle", None), or as said of one
    ("striped", "mug").
    """

    size: tuple[int, int]
    xyxy: Floats
    centroid_xy: Floats
    area_px: Floats
    rgb: Floats | None = None
    masks: Sequence[Mask] | None = None
    fits: Mapping[str, Floats] = field(default_factory=dict)
    confidence: Floats | None = None
    labels: Sequence[str | None] | None = None
    sought: tuple[str, ...] = ()
    texts: Sequence[str | None] | None = None
    track_ids: Sequence[int | None] | None = None
    position_m: Floats | None = None
    extent_m: Floats | None = None
    columns: Mapping[str, Floats] = field(default_factory=dict)
    other_texts: Sequence[tuple[str, ...]] | None = None
    looks: Callable[[str, str | None], Floats] | None = None
    is_screen: bool = False

    def __len__(self) -> int:
        return len(self.xyxy)

    @property
    def best_fits(self) -> Floats:
        """Each object's fit to the class that it fits best."""
        return np.asarray(np.max([np.zeros(len(self)), *self.fits.values()], axis=0))

    def shape(self, index: int) -> str | None:
        """The object's best shape name: "object" if none fits, None if none was checked."""
        if not self.fits:
            return None
        name = max(self.fits, key=lambda name: self.fits[name][index])
        return name if self.fits[name][index] >= NAMED else "object"
