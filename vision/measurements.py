"""What vision hands on: columns with one entry per object."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from singleout.vision.region import Floats, Ints, Mask
from singleout.vision.roles import CONTAINERS

NAMED = 0.5  # the fit from which an object goes by the name of a class


@dataclass(frozen=True)
class Measurements:
    """A scene's objects, in pixels of the whole upright image. None marks an unknown column.

    `rgb` is the surface colour, in sRGB from 0 to 255. `fits` gives each object's graded fit, in
    [0, 1], to each class that was checked: shapes ("circle", "cube") and widgets ("button").
    `roles` names those of them that are widgets, and `states` the `columns` that are states.
    `texts` is None unless text was read, and
    `other_texts` are what else each object goes by. `position_m` and `axis` (N x 3), `extent_m`
    and `width_m` are NaN where depth has a hole. `columns` also holds whatever else a finder
    measured. `parents` has -1 for none. The rest are as in `Detections`.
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
    roles: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    icons: Sequence[Mapping[str, float]] | None = None
    parents: Ints | None = None
    features: Sequence[object] | None = None
    completeness: float = 1.0
    axis: Floats | None = None
    width_m: Floats | None = None

    def __len__(self) -> int:
        return len(self.xyxy)

    @property
    def best_fits(self) -> Floats:
        """Each object's fit to the class that it fits best."""
        return np.asarray(np.max([np.zeros(len(self)), *self.fits.values()], axis=0))

    def fits_of(self, index: int) -> dict[str, float]:
        return {name: float(column[index]) for name, column in self.fits.items()}

    def shape(self, index: int) -> str | None:
        """The object's best shape or role: "object" if none fits, None if none was checked."""
        if not self.fits:
            return None
        named = self._best((name for name in self.fits if name != "shape"), index)
        return named or self._best(self.fits, index) or "object"

    def role(self, index: int) -> str | None:
        return self._best(self.roles, index)

    def icon(self, index: int, least: float = NAMED) -> str | None:
        """Its own icon's name, or that of a part of it."""
        if not self.icons:
            return None
        owners = np.flatnonzero((self.wholes == index) | (np.arange(len(self)) == index))
        named = [pair for at in owners.tolist() for pair in self.icons[at].items()]
        name, degree = max(named, key=lambda pair: pair[1], default=(None, 0.0))
        return name if degree >= least else None

    @cached_property
    def wholes(self) -> Ints:
        """For each object, the control that it is a part of, or else its own number."""
        wholes = np.arange(len(self))
        if self.parents is None or not self.roles:
            return wholes
        is_control = np.array(
            [self.role(at) not in (None, *CONTAINERS) for at in range(len(self))], np.bool_
        )
        wholes = np.where((self.parents >= 0) & is_control[self.parents], self.parents, wholes)
        for _ in range(len(self).bit_length()):
            wholes = wholes[wholes]
        return wholes

    def _best(self, names: Iterable[str], index: int) -> str | None:
        name = max(names, key=lambda name: self.fits[name][index], default=None)
        return name if name and self.fits[name][index] >= NAMED else None
