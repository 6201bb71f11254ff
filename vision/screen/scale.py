"""Bringing a screen to the size that the networks know: in scale, and in bands of a long page."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from singleout.vision.region import Image
from singleout.vision.screen import ink
from singleout.vision.writing import word_heights

# The networks know best the type whose smaller words are this tall, as most desktops show it.
WORD_PX = 12.5
WORDS_MEASURED = 60
# Body text is a little smaller than the median word, which headings raise.
BODY_QUANTILE = 0.4
# A phone's width in points. A screen is not reduced below it on the evidence of a few words.
MIN_SIDE_PX, ENOUGH_WORDS = 360, 8
MAX_DENSITY = 3.5
# A phone's display is dense, whether or not it has words to show that.
PHONE_ASPECTS = 1.7, 2.4
# About how tall a long page's bands are, at the networks' scale, and the gap that is sought.
BAND_PX, GAP_PX = 1000, 9


def zoom_of(image_rgb: Image) -> float:
    """The scale at which the screen's type has the size that the networks know."""
    height, width = image_rgb.shape[:2]
    least = min(1.0, MIN_SIDE_PX / min(height, width))
    heights = list(islice(word_heights(image_rgb[: 3 * width]), WORDS_MEASURED))
    if len(heights) >= ENOUGH_WORDS:
        least = min(least, 1 / MAX_DENSITY)
    if heights:
        return float(np.clip(WORD_PX / np.quantile(heights, BODY_QUANTILE), least, 1))
    if PHONE_ASPECTS[0] < height / width < PHONE_ASPECTS[1]:
        return least
    return 1.0


def bands_of(image_rgb: Image, zoom: float) -> Iterator[slice]:
    """Each ends amid the rows that the fewest edges cross, or at the page's foot."""
    start, height = 0, round(BAND_PX / zoom)
    while len(image_rgb) - start >= 2 * height:
        first = start + height // 2
        edges = np.count_nonzero(ink.steps(image_rgb[first : first + height]) > 1, axis=1)
        end = first + GAP_PX // 2 + int(np.convolve(edges, np.ones(GAP_PX), "valid").argmin())
        yield slice(start, end)
        start = end
    yield slice(start, len(image_rgb))
