"""What the widget network sees in a picture: text, icons and the faces of controls."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from singleout.vision import masks
from singleout.vision.boxes import grown, window
from singleout.vision.region import MAX_OBJECTS, Box, Image, Mask
from singleout.vision.screen import layers, networks
from singleout.vision.screen.layers import BLOCK_PX, CELL_PX
from singleout.vision.writing import word_heights

# The network knows best the type whose smaller words are this tall, as most desktops show it.
WORD_PX = 12.5
WORDS_MEASURED = 60
# A phone's width in points. A screen is not reduced below it on the evidence of a few words.
MIN_SIDE_PX, ENOUGH_WORDS = 360, 8
MAX_DENSITY = 3.5
# A phone's display is dense, whether or not it has words to show that.
PHONE_ASPECTS = 1.7, 2.4
MIN_DEGREE = 0.45
# Body text is a little smaller than the median word, which headings raise.
BODY_QUANTILE = 0.4


@dataclass(frozen=True)
class WidgetMap:
    """The network's `layers` for each cell of a copy that is `zoom` times the picture's size."""

    cells: networks.Singles
    zoom: float
    shape: tuple[int, ...]

    def texts(self) -> list[Box]:
        none, text, icon = np.moveaxis(self.cells[..., layers.INK], 2, 0)
        return self._boxes((none < 1 - MIN_DEGREE) & (text >= icon), layers.INK_SIDES)

    def icons(self) -> list[Box]:
        none, text, icon = np.moveaxis(self.cells[..., layers.INK], 2, 0)
        return self._boxes((none < 1 - MIN_DEGREE) & (icon > text), layers.INK_SIDES)

    def faces(self) -> list[Box]:
        return self._boxes(self.cells[..., layers.FACE.start] < 1 - MIN_DEGREE, layers.FACE_SIDES)

    def ink(self, box: Box) -> dict[str, float]:
        return self._mean(box, layers.INK, layers.INKS)

    def face(self, box: Box) -> dict[str, float]:
        return self._mean(box, layers.FACE, layers.FACES)

    def use(self, box: Box) -> dict[str, float]:
        return self._mean(box, layers.USE, layers.USES)

    def state(self, box: Box) -> dict[str, float]:
        return self._mean(box, layers.STATE, layers.STATES)

    def where(self, face: str, box: Box) -> networks.Singles:
        """The degree of one kind of face at each pixel of a box."""
        ends = (box[1], box[3]), (box[0], box[2])
        rows, columns = ((np.arange(*each) * self.zoom / CELL_PX).astype(int) for each in ends)
        degrees = self.cells[..., layers.FACE.start + layers.FACES.index(face)]
        return np.asarray(degrees[rows][:, columns])

    def _mean(self, box: Box, layer: slice, names: Sequence[str]) -> dict[str, float]:
        core = self.cells[*layers.core([side * self.zoom for side in box]), layer]
        return dict(zip(names, core.mean(axis=(0, 1), dtype=float).tolist(), strict=True))

    def _boxes(self, cores: Mask, layer: slice) -> list[Box]:
        """A box for each core. Each side is where the cells nearest to it say that it is."""
        labels, rects = masks.pieces(cores, connectivity=4)
        if len(rects) > MAX_OBJECTS:
            raise ValueError(f"the picture has more than {MAX_OBJECTS:,} objects")
        boxes = []
        for label, (x, y, width, height, _) in enumerate(rects[1:].tolist(), 1):
            part = window((x, y, x + width, y + height))
            own = labels[part] == label
            rows, columns = np.nonzero(own)
            middles = (np.stack([x + columns, y + rows] * 2) + 0.5) * CELL_PX
            reaches = self.cells[*part, layer][own].T.astype(float)
            sides = middles + reaches * [[-1], [-1], [1], [1]]
            near = [columns < 2, rows < 2, columns >= width - 2, rows >= height - 2]
            left, top, right, foot = np.average(sides, axis=1, weights=near) / self.zoom
            box = grown((round(left), round(top), round(right), round(foot)), 0, self.shape)
            if box[0] < box[2] and box[1] < box[3]:
                boxes.append(box)
        return boxes


def map_widgets(image_rgb: Image, zoom: float) -> WidgetMap:
    small = cv2.resize(image_rgb, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    # One more row and column, since the picture's own sides may round up.
    padding = [(0, -(side + 1) % BLOCK_PX + 1) for side in small.shape[:2]]
    padded = np.pad(np.asarray(small, np.uint8), [*padding, (0, 0)], mode="edge")
    return WidgetMap(networks.run("widgets", layers.planes(padded)[None])[0], zoom, image_rgb.shape)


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
