"""The objects of a screen, before they are measured."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from singleout.vision.boxes import areas, moved, shared_area
from singleout.vision.region import Box, Mask, Region

SURE = 0.95  # Below a perfect outline fit, so that a round button's shape is "circle".
# A thing is within a box that holds this share of it.
HELD = 0.7


@dataclass(eq=False)
class Widget:
    """An object on a screen. `kind` is what it was found as, and `roles` what it may be called.

    Only a `drawn` one has an outline that may name a shape. `icons` are the boxes of the glyphs
    that give it `meanings`. `whole` is the widget that it is merely a part or the label of.
    """

    region: Region
    kind: str
    roles: dict[str, float]
    text: str | None = None
    other_texts: tuple[str, ...] = ()
    states: dict[str, float] = field(default_factory=dict)
    icons: Sequence[Box] = ()
    meanings: dict[str, float] = field(default_factory=dict)
    whole: "Widget | None" = None
    drawn: bool = False
    confidence: float = 1.0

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

    def move(self, across: int, down: int) -> None:
        self.region = replace(self.region, xyxy=moved(self.box, across, down))


def of_kind(widgets: Iterable[Widget], *kinds: str) -> list[Widget]:
    return [widget for widget in widgets if widget.kind in kinds]


def are_within(inner: ArrayLike, outer: ArrayLike) -> Mask:
    return np.asarray(shared_area(inner, outer) >= HELD * areas(inner))


def within(widgets: Sequence[Widget], outer: Box) -> list[Widget]:
    boxes = np.reshape([widget.box for widget in widgets], (-1, 4))
    return list(compress(widgets, are_within(boxes, outer)))


def are_level(one: Widget, other: Widget) -> bool:
    """Whether the two stand on one line."""
    return abs(one.y - other.y) < max(one.height, other.height) / 2
