"""A scene: objects, and the questions that can be asked about them."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral

import numpy as np

from singleout.fuzzy import Measure, Vocabulary
from singleout.fuzzy.specificity import as_measure
from singleout.reg.discourse import Discourse
from singleout.reg.domain import Domain
from singleout.reg.generation import english
from singleout.scene.domains import measured_domain
from singleout.scene.objects import SceneObject
from singleout.scene.results import Description, Resolution, Score
from singleout.vision.measurements import Measurements
from singleout.vision.region import Image


@dataclass(frozen=True, eq=False, repr=False)
class Scene:
    """Made by `analyze`, `from_boxes` or `track` from measurements, or by `from_attributes`."""

    image: Image | None
    measurements: Measurements | None
    vocabulary: Vocabulary
    stated: Domain | None = None

    def __repr__(self) -> str:
        return f"<Scene of {len(self.objects)} objects>"

    def __reduce__(self) -> tuple[object, ...]:
        return Scene, (self.image, self.measurements, self.vocabulary, self.stated)

    def _repr_png_(self) -> bytes | None:
        from singleout.plots import scene_png

        return None if self.measurements is None else scene_png(self)

    @cached_property
    def discourse(self) -> Discourse:
        if self.stated is not None:
            return Discourse(self.stated)
        assert self.measurements is not None
        return Discourse(measured_domain(self.image, self.measurements, self.vocabulary))

    @cached_property
    def objects(self) -> tuple[SceneObject, ...]:
        return tuple(SceneObject(self, index) for index in range(self.discourse.domain.count))

    def resolve(self, phrase: str) -> Resolution:
        """Which object does `phrase` mean?"""
        return Resolution.of(self, phrase, self.discourse)

    def score(
        self,
        phrase: str,
        target: int,
        *,
        measure: str | Measure = "m2",
        avoid: Collection[str] = (),
    ) -> Score:
        """Does `phrase` single out object `target`? `avoid` applies to the suggestion."""
        as_measure(measure)
        kinds = (avoid,) if isinstance(avoid, str) else tuple(avoid)
        return Score(self.resolve(phrase), self._checked(target), measure, kinds)

    def descriptions(
        self,
        target: int,
        *,
        avoid: Collection[str] = (),
        algorithm: str = "search",
        measure: str | Measure = "m2",
        threshold: float | None = None,
        costs: Mapping[str, float] | None = None,
    ) -> Iterator[Description]:
        """Phrases for object `target`, best first; if none works, the one nearest miss.

        `avoid` lists kinds of word: "color", "size", "position", "relation", "type", "text" or a
        stated attribute. `algorithm` is "search", "full_brevity", "greedy" or "incremental". A
        phrase is enough when it is unique or, given a `threshold`, when `measure` reaches that.
        `costs` changes how readily each kind of word is used.
        """
        target, domain = self._checked(target), self.discourse.domain
        phrases = self.discourse.phrases(
            target,
            avoid=avoid,
            algorithm=algorithm,
            measure=as_measure(measure),
            threshold=threshold,
            costs=costs,
        )
        return (Description(english.say(p, domain), target, p, self, measure) for p in phrases)

    def describe(
        self,
        target: int,
        *,
        avoid: Collection[str] = (),
        algorithm: str = "search",
        measure: str | Measure = "m2",
        threshold: float | None = None,
        costs: Mapping[str, float] | None = None,
    ) -> Description:
        """The first of `descriptions`."""
        best_first = self.descriptions(
            target,
            avoid=avoid,
            algorithm=algorithm,
            measure=measure,
            threshold=threshold,
            costs=costs,
        )
        return next(best_first)

    def object_at(self, x: float, y: float) -> SceneObject | None:
        """The smallest object that covers the point, by its mask or failing that by its box."""
        if self.measurements is None:
            raise ValueError("a scene made from attributes has no coordinates")
        x0, y0, x1, y1 = self.measurements.xyxy.T
        boxed = np.flatnonzero((x0 <= x) & (x < x1) & (y0 <= y) & (y < y1))

        def preference(found: SceneObject) -> tuple[bool, float]:
            left, top, right, bottom = found.xyxy
            mask = np.ones((1, 1), bool) if found.mask is None else found.mask
            row = int((y - top) / (bottom - top) * mask.shape[0])
            return not mask[row, int((x - left) / (right - left) * mask.shape[1])], found.area

        return min((self.objects[index] for index in boxed), key=preference, default=None)

    def seen_with(self, deficiency: str) -> "Scene":
        """The same objects in the colours seen with protanopia, deuteranopia or tritanopia."""
        from singleout.vision.cvd import simulate

        if self.measurements is None or self.measurements.rgb is None:
            raise ValueError("this scene has no colours to simulate")
        rgb = simulate(self.measurements.rgb, deficiency)
        return replace(self, measurements=replace(self.measurements, rgb=rgb))

    def _checked(self, target: int) -> int:
        count = self.discourse.domain.count
        if isinstance(target, bool) or not isinstance(target, Integral) or not 0 <= target < count:
            valid = f"a number from 0 to {count - 1}" if count else "an object, but there are none"
            raise ValueError(f"target must be {valid}; got {target!r}")
        return int(target)
