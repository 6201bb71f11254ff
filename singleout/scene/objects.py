"""One object of a scene."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from singleout.vision.click import click_point
from singleout.vision.measurements import Measurements
from singleout.vision.region import Mask

if TYPE_CHECKING:
    from singleout.scene.scene import Scene

BASIC_COLORS = (
    *("black", "white", "gray", "red", "orange", "yellow", "green"),
    *("cyan", "blue", "purple", "magenta", "pink", "brown"),
)


@dataclass(frozen=True, slots=True, repr=False)
class SceneObject:
    """A view of one row of the scene's measurements. What is unknown is None."""

    scene: "Scene" = field(repr=False)
    index: int

    def __repr__(self) -> str:
        if self.scene.measurements is None:
            return f"<object {self.index}: {self.attributes}>"
        words = filter(None, [self.color, self.label or self.shape, self.text and repr(self.text)])
        return f"<object {self.index}: {' '.join(words) or 'box'} at {self.xyxy}>"

    @property
    def _measured(self) -> Measurements:
        if self.scene.measurements is None:
            raise AttributeError("an object made from attributes has only .index and .attributes")
        return self.scene.measurements

    def _cell(self, column: Any) -> Any:
        return None if column is None else column[self.index]

    @property
    def attributes(self) -> dict[str, str]:
        """In a scene made from attributes, each one's best-fitting value."""
        stated = self.scene.discourse.domain.attributes.items()
        ranked = sorted((degrees[self.index], key) for key, degrees in stated)
        return dict(key for degree, key in ranked if degree > 0)

    @property
    def xyxy(self) -> tuple[float, ...]:
        """The box, with exclusive ends; whole numbers are ints, so they can slice the image."""
        box = self._measured.xyxy[self.index].tolist()
        return tuple(int(value) if value == int(value) else value for value in box)

    @property
    def centroid(self) -> tuple[float, float]:
        x, y = self._measured.centroid_xy[self.index].tolist()
        return x, y

    @property
    def area(self) -> float:
        return float(self._measured.area_px[self.index])

    @property
    def mask(self) -> Mask | None:
        masks = self._measured.masks
        return None if masks is None else masks[self.index]

    @property
    def rgb(self) -> tuple[int, ...] | None:
        rgb = self._cell(self._measured.rgb)
        return None if rgb is None else tuple(round(value) for value in rgb.tolist())

    @property
    def hsb(self) -> tuple[float, ...] | None:
        if self._measured.rgb is None:
            return None
        columns = self.scene.discourse.domain.columns
        return tuple(float(columns[c][self.index]) for c in ("hue", "saturation", "brightness"))

    @property
    def color(self) -> str | None:
        """The basic colour name that fits best."""
        if self._measured.rgb is None:
            return None
        terms, evaluator = self.scene.vocabulary.terms, self.scene.discourse.evaluator

        def fit(name: str) -> float:
            return float(evaluator.absolute(name)[self.index])

        return max((name for name in BASIC_COLORS if name in terms), key=fit, default=None)

    @property
    def shape(self) -> str | None:
        return self._measured.shape(self.index)

    @property
    def label(self) -> str | None:
        return self._cell(self._measured.labels) or None

    @property
    def text(self) -> str | None:
        return self._cell(self._measured.texts) or None

    @property
    def track_id(self) -> int | None:
        track_id = self._cell(self._measured.track_ids)
        return None if track_id is None else int(track_id)

    @property
    def position_m(self) -> tuple[float, ...] | None:
        """In the camera's optical frame: x right, y down, z forward."""
        position = self._cell(self._measured.position_m)
        known = position is not None and position[2] == position[2]
        return tuple(position.tolist()) if known else None

    def click_point(self, *, scale: float = 1.0) -> tuple[float, float]:
        """A point well inside the object; `scale` is the device pixels in a CSS pixel."""
        if not scale > 0:
            raise ValueError(f"scale must be above 0, got {scale}")
        x, y = click_point(self.xyxy, self.mask, self.scene.image, self.rgb)
        return x / scale, y / scale
