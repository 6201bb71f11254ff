"""The objects of a screen while they are being found, named and grouped."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from singleout.vision import color
from singleout.vision.boxes import areas, shared_area, window
from singleout.vision.region import Box, Image, Mask, Region

# A screen this much taller than wide may be a phone's, with bars of its own.
PORTRAIT = 1.5

SURE = 0.95  # Below a perfect outline fit, so that a round button's shape is "circle".
LIKELY = 0.7
PLAUSIBLE = 0.55  # A match only for want of a better one.
POSSIBLE = 0.25  # Ranked, but never a match.

# A thing is within a box that holds this share of it.
HELD = 0.7
# Two boxes that share this much are around one thing.
SAME_BOX = 0.6
# In levels of 255: how far a pixel may be from a fill's colour, and still show it.
SAME_FILL = 20
# A network's degree below the first of these is no, and above the second yes.
FAINT_HOPE, FAINT_DOUBT = 0.25, 0.75


@dataclass(eq=False)
class Widget:
    """An object on a screen. `kind` is what it was found as, and `roles` what it may be called.

    Only a `drawn` one has an outline that may name a shape. `glyph` is the ink of its icon, which
    has `meanings`. `whole` is the widget that it is merely a part or the label of.
    """

    region: Region
    kind: str
    roles: dict[str, float]
    text: str | None = None
    other_texts: tuple[str, ...] = ()
    states: dict[str, float] = field(default_factory=dict)
    glyph: Image | None = None
    meanings: dict[str, float] = field(default_factory=dict)
    whole: "Widget | None" = None
    drawn: bool = False
    excerpt: bool = False

    @property
    def box(self) -> Box:
        return self.region.xyxy

    @property
    def width(self) -> int:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> int:
        return self.box[3] - self.box[1]

    @property
    def x(self) -> float:
        return (self.box[0] + self.box[2]) / 2

    @property
    def y(self) -> float:
        return (self.box[1] + self.box[3]) / 2

    @property
    def ink(self) -> Mask:
        return self.region.mask if self.region.paint is None else self.region.paint

    def allow(self, role: str, degree: float) -> None:
        """Let it go by `role` to at least this degree."""
        self.roles[role] = max(self.roles.get(role, 0.0), degree)


def of_kind(widgets: Iterable[Widget], *kinds: str) -> list[Widget]:
    return [widget for widget in widgets if widget.kind in kinds]


def are_within(boxes: ArrayLike, outer: Box) -> list[bool]:
    inner = np.reshape(boxes, (-1, 4))
    return list(shared_area(inner, outer) >= HELD * areas(inner))


def is_within_any(box: Box, outers: ArrayLike, share: float = HELD) -> bool:
    return bool((shared_area(np.reshape(outers, (-1, 4)), box) >= share * areas(box)).any())


def within(widgets: Sequence[Widget], outer: Box) -> list[Widget]:
    inside = are_within([widget.box for widget in widgets], outer)
    return [widget for widget, held in zip(widgets, inside, strict=True) if held]


def are_level(one: Widget, other: Widget) -> bool:
    """Whether the two stand on one line."""
    return abs(one.y - other.y) < max(one.height, other.height) / 2


def filled_box(image_rgb: Image, box: Box) -> Region:
    """The whole box, with the pixels of its commonest colour as paint."""
    crop = image_rgb[window(box)]
    solid = np.ones(crop.shape[:2], bool)
    return Region(box, solid, color.distance(crop, color.typical(crop, solid)) < SAME_FILL)


def container(image_rgb: Image, box: Box, kind: str, degree: float = SURE) -> Widget:
    return Widget(filled_box(image_rgb, box), kind, {kind: degree})


def decided(degree: float) -> float:
    """A network's degree, with faint doubt and faint hope taken out.

    >>> decided(0.1), decided(0.5), decided(0.9)
    (0.0, 0.5, 1.0)
    """
    return float(np.interp(degree, [FAINT_HOPE, FAINT_DOUBT], [0, 1]))
