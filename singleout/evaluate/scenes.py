"""From a line of a corpus to a Scene whose objects keep the line's order."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import PIL.Image
from PIL import ImageDraw

from singleout import __version__
from singleout.evaluate.corpus import Entry, Thing
from singleout.files.messages import located
from singleout.fuzzy import Vocabulary, load_vocabulary
from singleout.scene.entry import analyze, from_attributes, from_boxes
from singleout.scene.lazy import LazyScene
from singleout.scene.options import Options
from singleout.scene.scene import Scene
from singleout.scene.targets import locate
from singleout.scene.vocabularies import VocabularySource
from singleout.vision.measure import measure
from singleout.vision.region import Box, Image, Mask, Region

SHAPES = ("circle", "ellipse", "square", "rectangle", "triangle")
# Shapes are drawn this many times too large and then reduced, which smooths their edges.
OVERSAMPLING = 2
MAX_DRAWING_PX = 4096 * 4096
# The box given to an annotated point at which no object was found.
POINT_RADIUS_PX = 4


@dataclass(frozen=True, kw_only=True)
class Judging:
    """The options of `analyze` that decide what phrases mean. No phrase changes them."""

    vocabulary: VocabularySource = "english"
    detect: bool = False
    model: str | None = None
    judge: Any = None
    device: str | None = None
    calibration: str | None = None
    text: bool | None = None

    def __post_init__(self) -> None:
        _ = self._options

    def __str__(self) -> str:
        """The judge, as a paper's methods would name it."""
        words = "one's own" if isinstance(self.vocabulary, Vocabulary) else self.vocabulary
        named = [f"singleout {__version__}", f"vocabulary {words}"]
        if self.detect:
            models = self._options.models
            named += [f"model {models.model}", f"judge {models.judge}"]
            named += [f"calibration {self.calibration}"] * bool(self.calibration)
        else:
            named.append("no pretrained models")
        named += [f"judge {getattr(self.judge, '__name__', 'of your own')}"] * callable(self.judge)
        named += {None: [], True: ["text read"], False: ["no text read"]}[self.text]
        return ", ".join(named)

    @cached_property
    def words(self) -> Vocabulary:
        return load_vocabulary(self.vocabulary)

    @cached_property
    def _options(self) -> Options:
        given = {each.name: getattr(self, each.name) for each in fields(self)}
        return replace(Options(**given), vocabulary=self.words)

    def scene_of(self, entry: Entry) -> Scene:
        """The scene of an image, a drawing, bare boxes or attributes. Errors name the line."""
        labels = [thing.label for thing in entry.objects]
        with located(entry.place):
            if entry.kind == "attributes":
                return self._stated(entry)
            if entry.kind == "image" and not entry.objects:
                return LazyScene(entry.image, self._options).scene
            if entry.kind == "image":
                boxes, masks = _boxes_and_masks(entry)
                own = replace(self._options, boxes=boxes, masks=masks, labels=labels)
                return _with_texts(LazyScene(entry.image, own).scene, entry)
            assert entry.width is not None and entry.height is not None
            corners, size = list(map(_corners, entry.objects)), (entry.width, entry.height)
            scene = from_boxes(corners, size=size, labels=labels, vocabulary=self.words)
            scene = _drawn(entry, scene) if entry.kind == "drawing" else scene
            return replace(_with_texts(scene, entry), judge=self._options.own_judge)

    def _stated(self, entry: Entry) -> Scene:
        relations = [
            (index, name, landmark)
            for index, thing in enumerate(entry.objects)
            for name, landmarks in thing.relations.items()
            for landmark in landmarks
        ]
        stated = [thing.attributes or {} for thing in entry.objects]
        return from_attributes(stated, relations=relations, vocabulary=self.words)


def scene_of(entry: Entry, **judging: Any) -> Scene:
    """A line's scene, with the options of `Judging`."""
    return Judging(**judging).scene_of(entry)


def _corners(thing: Thing) -> tuple[float, ...]:
    if thing.bbox is not None:
        x, y, width, height = thing.bbox
        return x, y, x + width, y + height
    assert thing.point is not None
    return tuple(value + sign * POINT_RADIUS_PX for sign in (-1, 1) for value in thing.point)


def _boxes_and_masks(entry: Entry) -> tuple[list[tuple[float, ...]], list[Mask | None]]:
    """Each object's box and mask. One that is only a point gets those of what is found there."""
    boxes = [_corners(thing) for thing in entry.objects]
    masks: list[Mask | None] = [None] * len(boxes)
    points = {i: t.point for i, t in enumerate(entry.objects) if t.point and t.bbox is None}
    if points:
        seen = analyze(entry.image)
        for index, point in points.items():
            if seen.object_at(*point) and (at := locate(seen, point)) is not None:
                boxes[index], masks[index] = seen.objects[at].xyxy, seen.objects[at].mask
    return boxes, masks


def _with_texts(scene: Scene, entry: Entry) -> Scene:
    texts = [thing.text for thing in entry.objects]
    return (
        replace(scene, measurements=replace(scene.measured, texts=texts)) if any(texts) else scene
    )


def _drawn(entry: Entry, boxed: Scene) -> Scene:
    """Paint the objects in order, and measure each one's whole outline."""
    width, height = boxed.measured.size
    if width * height > MAX_DRAWING_PX:
        raise ValueError(f"a drawing may have {MAX_DRAWING_PX:,} pixels, not {width} x {height}")
    canvas = PIL.Image.new("RGB", (width, height), entry.background)
    regions = []
    for thing, corners in zip(entry.objects, boxed.measured.xyxy, strict=True):
        x0, y0 = np.floor(corners[:2]).astype(int).tolist()
        x1, y1 = np.ceil(corners[2:]).astype(int).tolist()
        cover = _cover(thing, (x0, y0, x1, y1))
        canvas.paste(thing.rgb or 0, (x0, y0, x1, y1), PIL.Image.fromarray(cover))
        regions.append(Region((x0, y0, x1, y1), cover > 127, cover=np.pad(cover, 1)))
    image = np.asarray(canvas)
    measured = replace(
        measure(image, regions),
        rgb=np.array([thing.rgb for thing in entry.objects], float).reshape(-1, 3),
        labels=boxed.measured.labels,
    )
    return Scene(image, measured, boxed.vocabulary)


def _cover(thing: Thing, box: Box) -> Image:
    """How much of each pixel of `box` the object fills, from 0 to 255."""
    if thing.shape not in SHAPES:
        raise ValueError(f"cannot draw a {thing.shape!r}; the shapes are {', '.join(SHAPES)}")
    size = (box[2] - box[0]) * OVERSAMPLING, (box[3] - box[1]) * OVERSAMPLING
    x0, y0, x1, y1 = (np.subtract(_corners(thing), box[:2] * 2) * OVERSAMPLING).tolist()
    x1, y1 = max(x0, x1 - 1), max(y0, y1 - 1)
    sheet = PIL.Image.new("L", size)
    pen = ImageDraw.Draw(sheet)
    if thing.shape == "triangle":
        pen.polygon([((x0 + x1) / 2, y0), (x1, y1), (x0, y1)], fill=255)
    elif thing.shape in ("circle", "ellipse"):
        pen.ellipse((x0, y0, x1, y1), fill=255)
    else:
        pen.rectangle((x0, y0, x1, y1), fill=255)
    return np.asarray(sheet.reduce(OVERSAMPLING))
