"""Measure regions of a photograph."""

from collections.abc import Sequence

from singleout.vision.measure import measure
from singleout.vision.measurements import Measurements
from singleout.vision.region import Image, Region


def measure_photo(image_rgb: Image, regions: Sequence[Region]) -> Measurements:
    return measure(image_rgb, regions)
