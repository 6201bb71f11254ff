"""The stimuli's shapes, drawn exactly enough for their degrees to be measured back."""

import colorsys
import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from singleout.vision.region import Floats, Image

# A degree of "medium" changes by 0.04 for each pixel of a square's side, so no coarser than this.
SIDE_PX = 1000
# Dark enough for the gray at saturation 0 to stand out from white.
BRIGHTNESS = 0.85
# Each kind's number of corners, and the angle of the first, clockwise from the right.
CORNERS = {"circle": (36, 0.0), "square": (4, 45.0), "triangle": (3, -90.0)}


@dataclass(frozen=True)
class Shape:
    """The fields are the columns that terms read: lengths are shares of the display's side.

    `extent` is the square root of the area, and `x`, `y` is the centroid.
    """

    kind: str
    hue: float
    saturation: float
    extent: float
    x: float
    y: float

    @property
    def outline(self) -> Floats:
        """The corners of a regular polygon with the shape's area."""
        count, first_deg = CORNERS[self.kind]
        radius = self.extent * math.sqrt(2 / (count * math.sin(2 * math.pi / count)))
        angles = np.radians(first_deg + 360 / count * np.arange(count))
        return np.stack([self.x + radius * np.cos(angles), self.y + radius * np.sin(angles)], 1)

    @property
    def xyxy(self) -> Floats:
        outline = self.outline
        return np.concatenate([outline.min(0), outline.max(0)])

    def depth(self, x: Floats, y: Floats) -> Floats:
        """How far inside the edge each point lies; negative outside."""
        if self.kind == "circle":
            return self.extent / math.sqrt(math.pi) - np.hypot(x - self.x, y - self.y)
        corners = self.outline - (self.x, self.y)
        middles = (corners + np.roll(corners, 1, axis=0)) / 2
        apothem = float(np.hypot(*middles[0]))
        outward = [(x - self.x) * dx + (y - self.y) * dy for dx, dy in middles / apothem]
        return np.asarray(apothem - np.max(outward, axis=0))


def render(shapes: Iterable[Shape]) -> Image:
    """An anti-aliased RGB picture of shapes that do not overlap, on white."""
    image = np.full((SIDE_PX, SIDE_PX, 3), 255, np.uint8)
    centres = (np.arange(SIDE_PX) + 0.5) / SIDE_PX
    for shape in shapes:
        x0, y0, x1, y1 = (shape.xyxy * SIDE_PX + (-2, -2, 3, 3)).astype(int).clip(0)
        cover = (shape.depth(centres[x0:x1], centres[y0:y1, None]) * SIDE_PX + 0.5).clip(0, 1)
        rgb = np.array(colorsys.hsv_to_rgb(shape.hue / 360, shape.saturation, BRIGHTNESS))
        image[y0:y1, x0:x1] = np.rint(255 - cover[..., None] * 255 * (1 - rgb))
    return image
