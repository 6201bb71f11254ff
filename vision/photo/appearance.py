"""Measure regions of a photograph: as any others, then surface colour and solid shape."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from singleout.vision.measure import measure
from singleout.vision.measurements import NAMED, Measurements
from singleout.vision.photo.color import surface_colors, white_light_gain
from singleout.vision.photo.patches import Patches
from singleout.vision.photo.solids import SOLIDS, fit_solids
from singleout.vision.region import Floats, Image, Region

# Regions examined at once, which bounds memory and keeps within OpenCV's limit on remapped images.
BATCH = 256
# A ball is also a circle, less well.
OUTLINE_OF_A_SOLID = 0.8


def measure_photo(image_rgb: Image, regions: Sequence[Region]) -> Measurements:
    """Measurements of the regions, in the order given."""
    measured = measure(image_rgb, regions)
    assert measured.rgb is not None
    rgb, gain, batches = measured.rgb.copy(), white_light_gain(image_rgb, measured.rgb), []
    for start in range(0, len(regions), BATCH):
        rows = slice(start, start + BATCH)
        batches.append(Patches.of(image_rgb, regions[rows]))
        rgb[rows] = surface_colors(batches[-1], rgb[rows], gain)
    return replace(measured, rgb=rgb, fits=_Fits(measured.fits, batches))


class _Fits(Mapping[str, Floats]):
    """Fits to flat shapes and to solids, worked out when first read: many phrases name neither."""

    def __init__(self, outlines: Mapping[str, Floats], batches: list[Patches]) -> None:
        self._outlines, self._batches = outlines, batches

    def __getitem__(self, name: str) -> Floats:
        if name in SOLIDS:
            return np.asarray(self._solids[SOLIDS.index(name)])
        solid = self._solids.max(axis=0)
        ceiling = np.where(solid >= NAMED, OUTLINE_OF_A_SOLID * solid, 1)
        return np.asarray(np.minimum(self._outlines[name], ceiling))

    def __contains__(self, name: object) -> bool:
        return name in SOLIDS or name in self._outlines

    def __iter__(self) -> Iterator[str]:
        return iter((*self._outlines, *SOLIDS))

    def __len__(self) -> int:
        return len(self._outlines) + len(SOLIDS)

    @cached_property
    def _solids(self) -> Floats:
        return np.hstack([np.empty((len(SOLIDS), 0)), *map(fit_solids, self._batches)])
