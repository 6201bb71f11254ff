"""From a line of a corpus to a Scene whose objects keep the line's order."""

from dataclasses import replace

import numpy as np
import PIL.Image
from PIL import ImageDraw

from singleout.evaluate.corpus import Entry, Thing, located
from singleout.fuzzy import load_vocabulary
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


def scene_of(
    entry: Entry, *, vocabulary: VocabularySource = "english", detect: bool | None = None
) -> Scene:
    """The scene of an image, a drawing, bare boxes or attributes. Errors name the line.

    With `detect` None, the pretrained models look at a photograph if its phrases need them.
    """
    words = load_vocabulary(vocabulary)
    labels = [thing.label for thing in entry.objects]
    with located(entry.place):
        if entry.kind == "attributes":
            relations = [
                (index, name, landmark)
                for index, thing in enumerate(entry.objects)
                for name, landmarks in thing.relations.items()
                for landmark in landmarks
            ]
            stated = [thing.attributes or {} for thing in entry.objects]
            return from_attributes(stated, relations=relations, vocabulary=words)
        if entry.kind == "image":
            boxes, masks = _boxes_and_masks(entry)
            own = Options(boxes=boxes, masks=masks, labels=labels, vocabulary=words, detect=detect)
            phrases = (each.phrase or each.text for each in entry.references)
            scene = LazyScene(entry.image, own).scene_for(phrases)
        else:
            assert entry.width is not None and entry.height is not None
            boxes = [_corners(thing) for thing in entry.objects]
            size = entry.width, entry.height
            scene = from_boxes(boxes, size=size, labels=labels, vocabulary=words)
        return _with_texts(_drawn(entry, scene) if entry.kind == "drawing" else scene, entry)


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
    assert scene.measurements is not None
    return (
        replace(scene, measurements=replace(scene.measurements, texts=texts))
        if any(texts)
        else scene
    )


def _drawn(entry: Entry, boxed: Scene) -> Scene:
    """Paint the objects in order, and measure each one's whole outline."""
    assert boxed.measurements is not None
    width, height = boxed.measurements.size
    if width * height > MAX_DRAWING_PX:
        raise ValueError(f"a drawing may have {MAX_DRAWING_PX:,} pixels, not {width} x {height}")
    canvas = PIL.Image.new("RGB", (width, height), entry.background)
    regions = []
    for thing, corners in zip(entry.objects, boxed.measurements.xyxy, strict=True):
        x0, y0 = np.floor(corners[:2]).astype(int).tolist()
        x1, y1 = np.ceil(corners[2:]).astype(int).tolist()
        cover = _cover(thing, (x0, y0, x1, y1))
        canvas.paste(thing.rgb or 0, (x0, y0, x1, y1), PIL.Image.fromarray(cover))
        regions.append(Region((x0, y0, x1, y1), cover > 127, cover=np.pad(cover, 1)))
    image = np.asarray(canvas)
    measured = replace(
        measure(image, regions),
        rgb=np.array([thing.rgb for thing in entry.objects], float).reshape(-1, 3),
        labels=boxed.measurements.labels,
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
