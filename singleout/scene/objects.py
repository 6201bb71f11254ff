"""What a scene holds, and a view of one of its objects."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from numbers import Integral
from typing import Any, Self, cast

import numpy as np

from singleout.fuzzy import Vocabulary
from singleout.reg.discourse import Discourse
from singleout.reg.domain import Domain
from singleout.reg.generation.people import names_a_person
from singleout.reg.viewpoint import Viewpoints
from singleout.scene.columns import has_views
from singleout.scene.domains import checked_degree, measured_domain
from singleout.scene.growth import GROWING, Growth, Wishes, as_listed, believed, sought
from singleout.scene.judging import Judge, ask, judges_for
from singleout.scene.options import Options
from singleout.scene.vocabularies import Word, check_columns, vocabulary_for, word_column
from singleout.vision.click import click_point
from singleout.vision.detections import Detections, as_detections
from singleout.vision.measurements import NAMED, Measurements
from singleout.vision.region import Floats, Image, Mask
from singleout.vision.roles import CONTROLS

# One object, or a group of them in order.
Target = int | tuple[int, ...]
BASIC_COLORS = (
    *("black", "white", "gray", "red", "orange", "yellow", "green"),
    *("cyan", "blue", "purple", "magenta", "pink", "brown"),
)


@dataclass(frozen=True, slots=True, repr=False)
class SceneObject:
    """One object of a scene. What the scene does not know about it is None.

    Attributes:
        scene: The scene that it belongs to.
        index: Its number there, counting from 0.

    >>> import singleout
    >>> cup = singleout.from_boxes([(10, 0, 30, 40)], size=(60, 40), labels=["cup"]).objects[0]
    >>> cup.label, cup.centroid, cup.color
    ('cup', (20.0, 20.0), None)
    """

    scene: "Contents" = field(repr=False)
    index: int

    def __repr__(self) -> str:
        if self.scene.measurements is None:
            return f"<object {self.index}: {self.attributes}>"
        shown = repr(self.text) if self.text else self.icon and f"({self.icon})"
        words = " ".join(filter(None, [self.kind_in_color, shown]))
        return f"<object {self.index}: {words or 'box'} at {self.xyxy}>"

    @property
    def kind_in_color(self) -> str:
        """Its label or shape, after its colour unless it is a person: "red circle"."""
        color = None if names_a_person(self.label, self.scene.vocabulary) else self.color
        return " ".join(filter(None, [color, self.label or self.shape]))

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
        """The centre of its area, as (x, y) in pixels."""
        x, y = self._measured.centroid_xy[self.index].tolist()
        return x, y

    @property
    def area(self) -> float:
        """In pixels."""
        return float(self._measured.area_px[self.index])

    @property
    def mask(self) -> Mask | None:
        """Which pixels of its box are its own."""
        masks = self._measured.masks
        return None if masks is None else masks[self.index]

    @property
    def rgb(self) -> tuple[int, ...] | None:
        """Its colour in sRGB, from 0 to 255."""
        rgb = self._cell(self._measured.rgb)
        return None if rgb is None else tuple(round(value) for value in rgb.tolist())

    @property
    def hsb(self) -> tuple[float, ...] | None:
        """Its hue in degrees, then its saturation and brightness from 0 to 1."""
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
        """The shape or widget that it fits best, or "object" if it fits none."""
        return self._measured.shape(self.index)

    @property
    def label(self) -> str | None:
        """Your name for it, or the detector's."""
        return self._cell(self._measured.labels) or None

    @property
    def text(self) -> str | None:
        """What is written on it, if text was read."""
        return self._cell(self._measured.texts) or None

    @property
    def role(self) -> str | None:
        """What it is in an interface, such as "checkbox"."""
        return self._measured.role(self.index)

    @property
    def state(self) -> frozenset[str]:
        """The states that it is in, such as "checked"."""
        measured = self._measured
        return frozenset(s for s in measured.states if measured.columns[s][self.index] >= NAMED)

    @property
    def icon(self) -> str | None:
        """What its icon shows, such as "gear"."""
        return self._measured.icon(self.index)

    @property
    def parent(self) -> "SceneObject | None":
        """The control that it is a part of, or else the smallest container that holds it."""
        parent = self._cell(self._measured.parents)
        return None if parent is None or parent < 0 else SceneObject(self.scene, int(parent))

    @property
    def is_part(self) -> bool:
        """Whether it is only a part of a control, as a button's icon or a checkbox's label is."""
        return bool(self._measured.wholes[self.index] != self.index)

    @property
    def confidence(self) -> float:
        """Its finder's chance that it is really there."""
        confidence = self._cell(self._measured.confidence)
        return 1.0 if confidence is None else float(confidence)

    @property
    def track_id(self) -> int | None:
        """The number that it keeps from frame to frame of `track`."""
        track_id = self._cell(self._measured.track_ids)
        return None if track_id is None else int(track_id)

    @property
    def position_m(self) -> tuple[float, ...] | None:
        """In the camera's optical frame: x right, y down, z forward."""
        return self._vector(self._measured.position_m)

    @property
    def axis(self) -> tuple[float, ...] | None:
        """Its long direction in that frame, as a unit vector whose largest part is positive."""
        return self._vector(self._measured.axis)

    @property
    def width_m(self) -> float | None:
        """How far a gripper must open to hold it across its `axis`."""
        width = self._cell(self._measured.width_m)
        return None if width is None or np.isnan(width) else float(width)

    def _vector(self, column: Floats | None) -> tuple[float, ...] | None:
        vector = self._cell(column)
        return None if vector is None or np.isnan(vector[2]) else tuple(vector.tolist())

    def covers(self, x: float, y: float) -> bool:
        """Whether the point is on the object's mask or, if it has none, in its box."""
        left, top, right, bottom = self.xyxy
        if not (left <= x < right and top <= y < bottom):
            return False
        if (mask := self.mask) is None:
            return True
        row = int((y - top) / (bottom - top) * mask.shape[0])
        return bool(mask[row, int((x - left) / (right - left) * mask.shape[1])])

    def click_point(self, *, scale: float = 1.0) -> tuple[float, float]:
        """A point well inside the object, even if it is a ring or an L.

        Args:
            scale: The picture's pixels in a CSS pixel: the device pixel ratio.

        Returns:
            (x, y) in CSS pixels.
        """
        if not scale > 0:
            raise ValueError(f"scale must be above 0, got {scale}")
        x, y = click_point(self.xyxy, self.mask, self.scene.image, self.rgb)
        return x / scale, y / scale


@dataclass(frozen=True, eq=False, repr=False)
class Contents:
    """A scene's picture, measurements and words: all that its answers are worked out from."""

    image: Image | None
    measurements: Measurements | None
    vocabulary: Vocabulary
    stated: Domain | None = None
    words: Mapping[str, Word] | None = None
    viewpoints: Viewpoints = field(default_factory=Viewpoints)
    judge: Judge | None = None
    growth: Growth | Wishes | None = None

    @classmethod
    def of(cls, image: Image | None, measured: Measurements, options: Options) -> Self:
        vocabulary = vocabulary_for(options.vocabulary, options.words)
        # A camera with depth, or one that films, is a robot's, and people speak from elsewhere.
        is_robots = measured.position_m is not None or measured.track_ids is not None
        speaker = options.speaker or (None if is_robots else "camera")
        contents = cls(
            image,
            measured,
            vocabulary,
            words=options.words,
            viewpoints=Viewpoints(options.listener, speaker),
            judge=options.own_judge,
            growth=Growth.of(measured, options),
        )
        contents.check_columns()
        return contents

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), tuple(getattr(self, each.name) for each in fields(self))

    @cached_property
    def discourse(self) -> Discourse:
        """For the objects that are there whatever the phrase."""
        if self.stated is not None:
            return Discourse(self.stated)
        return self._discourse_among(believed(self.measured, {}))

    def discourse_for(self, phrase: str) -> Discourse:
        """For those, and for whatever else the phrase names, which is added to the scene."""
        if not (self.measurements and self.measurements.sought and has_views(self.measurements)):
            return self.discourse
        descriptions = self.discourse.descriptions_in(phrase)
        finds = sought(self, descriptions)
        with GROWING:
            more = self.growth and self.growth.grown(self.measured, self.image, descriptions, finds)
            if more is not None:
                vars(self)["measurements"] = more
                vars(self).pop("discourse", None)
                vars(self).pop("objects", None)
            return self._discourse_among(believed(self.measured, finds))

    def discourse_about(self, targets: Iterable[int]) -> Discourse:
        """For those that are there whatever the phrase, and for these, though they were added."""
        if self.growth is None:
            return self.discourse
        return self._discourse_among(believed(as_listed(self.measured, targets), {}))

    def _discourse_among(self, measured: Measurements) -> Discourse:
        # Judges are shown a scene that keeps these objects, however this one grows.
        fixed = replace(self, measurements=measured) if self.growth else self
        added = {word_column(word): partial(fixed._judged, word) for word in self.words or ()}
        domain = measured_domain(self.image, measured, self.vocabulary, added, self.viewpoints)
        judges = judges_for(measured, self.judge)
        return Discourse(replace(domain, judge=partial(ask, fixed, judges), is_open=bool(judges)))

    @property
    def measured(self) -> Measurements:
        if self.measurements is None:
            raise ValueError("a scene made from attributes has no measurements")
        return self.measurements

    @property
    def detections(self) -> Detections:
        """All that is known of the objects. Given as `boxes`, it gives this scene's answers."""
        return as_detections(self.measured)

    @cached_property
    def objects(self) -> tuple[SceneObject, ...]:
        """Every object: in reading order or in yours, and then any that phrases have added."""
        count = len(self.measured) if self.stated is None else self.stated.count
        return tuple(SceneObject(self, index) for index in range(count))

    @property
    def listed(self) -> list[int]:
        """Those that are worth a phrase: each whole or, on a screen, its controls by role."""
        if self.measurements is None:
            return list(range(len(self.objects)))
        wholes = [each for each in self.objects if not each.is_part]
        if self.measurements.roles:
            controls = [e for e in wholes if e.role in CONTROLS and not self.is_doubtful(e.index)]
            wholes = sorted(controls, key=lambda each: CONTROLS.index(each.role or "")) or wholes
        return [each.index for each in wholes]

    def object_at(self, x: float, y: float) -> SceneObject | None:
        """The object at a point of the picture.

        Args:
            x: Pixels from the left.
            y: Pixels from the top.

        Returns:
            The smallest object that covers the point, by its mask or failing that by its box;
            None if there is none.
        """
        return next(iter(self.objects_at(x, y)), None)

    def objects_at(self, x: float, y: float) -> list[SceneObject]:
        """Those whose boxes hold the point, in the order in which `object_at` prefers them."""
        if self.measurements is None:
            raise ValueError("a scene made from attributes has no coordinates")
        x0, y0, x1, y1 = self.measurements.xyxy.T
        boxed = np.flatnonzero((x0 <= x) & (x < x1) & (y0 <= y) & (y < y1))
        found = (self.objects[index] for index in boxed)
        return sorted(found, key=lambda each: (not each.covers(x, y), each.area))

    def is_doubtful(self, index: int) -> bool:
        """Whether its finder thinks that this box is more likely no object."""
        return self.measurements is not None and self.objects[index].confidence < NAMED

    def check_columns(self) -> None:
        """Refuse a vocabulary that reads a column that this scene could never have."""
        own = () if self.measurements is None else self.measurements.columns
        check_columns(self.vocabulary, (*own, *map(word_column, self.words or ())))

    def checked_index(self, target: object) -> int:
        count = len(self.objects)
        is_number = isinstance(target, Integral) and not isinstance(target, bool)
        if is_number and 0 <= (index := int(cast(int, target))) < count:
            return index
        valid = f"a number from 0 to {count - 1}" if count else "an object, but there are none"
        raise ValueError(f"target must be {valid}; got {target!r}")

    def target_of(self, target: int | Iterable[int]) -> Target:
        """One object's number or, for several, a tuple of them in order."""
        if not isinstance(target, Iterable) or isinstance(target, str):
            return self.checked_index(target)
        indices = tuple(sorted({self.checked_index(each) for each in target}))
        if not indices:
            raise ValueError("target must name at least one object, got an empty list")
        return indices if len(indices) > 1 else indices[0]

    def _judged(self, word: str) -> Floats:
        assert self.words is not None
        answers = (self.words[word](each) for each in self.objects)
        return np.array([checked_degree(answer, f"the word {word!r}") for answer in answers])
