"""Measure regions of a photograph: as any others, then surface colour and solid shape."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from singleout.vision.measure import measure
from singleout.vision.measurements import Measurements
from singleout.vision.photo.color import light_gains, surface_colors
from singleout.vision.photo.patches import Patches
from singleout.vision.photo.solids import SOLIDS, fit_solids
from singleout.vision.region import Image, Region

# Regions examined at once, which bounds memory and keeps within OpenCV's limit on remapped images.
BATCH = 256
# A ball is also a circle, less well.
OUTLINE_OF_A_SOLID = 0.8


def measure_photo(image_rgb: Image, regions: Sequence[Region]) -> Measurements:
    """Measurements of the regions, in the order given."""
    measured = measure(image_rgb, regions)
    gains = light_gains(image_rgb)
    rgb, solids = np.empty((len(regions), 3)), np.empty((len(SOLIDS), len(regions)))
    for start in range(0, len(regions), BATCH):
        batch = slice(start, start + BATCH)
        patches = Patches.of(image_rgb, regions[batch])
        rgb[batch] = surface_colors(patches, gains)
        solids[:, batch] = fit_solids(patches)
    solid = solids.max(axis=0)
    ceiling = np.where(solid >= 0.5, OUTLINE_OF_A_SOLID * solid, 1)
    outlines = {name: np.minimum(fit, ceiling) for name, fit in measured.fits.items()}
    return replace(measured, rgb=rgb, fits=outlines | dict(zip(SOLIDS, solids, strict=True)))
