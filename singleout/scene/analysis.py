"""The ways to make a scene."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from singleout.fuzzy import Vocabulary
from singleout.scene.domains import checked_vocabulary, stated_domain
from singleout.scene.scene import Scene
from singleout.vision import flat
from singleout.vision.measurements import Measurements
from singleout.vision.reading import Picture, read_image

VocabularySource = str | PathLike[str] | Vocabulary
KINDS = ("auto", "flat", "photo")


def analyze(
    image: Any,
    *,
    boxes: Any = None,
    masks: Any = None,
    labels: Any = None,
    nouns: Iterable[str] | None = None,
    model: str | PathLike[str] | None = None,
    text: bool = False,
    channels: str = "rgb",
    depth: Any = None,
    intrinsics: Any = None,
    roi: Sequence[float] | None = None,
    kind: str = "auto",
    cvd: str | None = None,
    vocabulary: VocabularySource = "english",
) -> Scene:
    """Find and measure the objects in a path, bytes, PIL image or array.

    Objects come from one of: your own `boxes` or `masks` (with `labels`); the detector `model`,
    asked for `nouns`; the widgets and `text` of a screen; or, by default, segmenting the picture as
    the `kind` that its pixels suggest. `roi` limits the search to a box. `depth` and `intrinsics`
    place objects in metres. `cvd` names a colour-vision deficiency to simulate.
    """
    if kind not in KINDS:
        raise ValueError(f"kind must be one of {', '.join(KINDS)}, got {kind!r}")
    given = boxes is not None or masks is not None
    if given + (nouns is not None) + bool(text) > 1 or (given and roi is not None):
        raise ValueError("give only one of boxes, nouns and text=True, and no roi with boxes")
    if labels is not None and not given:
        raise ValueError("labels need boxes or masks to go with; to find things, use nouns=")
    if (depth is None) != (intrinsics is None):
        raise ValueError("depth and intrinsics go together: give both or neither")
    words = checked_vocabulary(vocabulary)
    picture = read_image(image, channels=channels)
    if given:
        from singleout.vision import detections

        measured = detections.measure_detections(
            picture.rgb, boxes=boxes, masks=masks, labels=labels, kind=kind
        )
    elif roi is None:
        measured = _find(picture, kind, nouns, model, text)
    else:
        x0, y0, x1, y1 = _inside(roi, picture)
        alpha = None if picture.alpha is None else picture.alpha[y0:y1, x0:x1].copy()
        part = _find(Picture(picture.rgb[y0:y1, x0:x1].copy(), alpha), kind, nouns, model, text)
        measured = replace(
            part,
            size=(picture.rgb.shape[1], picture.rgb.shape[0]),
            xyxy=part.xyxy + np.array([x0, y0, x0, y0]),
            centroid_xy=part.centroid_xy + np.array([x0, y0]),
        )
    if depth is not None:
        from singleout.vision.depth import locate

        measured = locate(measured, depth, intrinsics)
    scene = Scene(picture.rgb, measured, words)
    return scene if cvd is None else scene.seen_with(cvd)


def from_boxes(
    xyxy: Any,
    *,
    size: tuple[int, int],
    labels: Any = None,
    vocabulary: VocabularySource = "english",
) -> Scene:
    """A scene with no pixels: boxes in a picture of `size` (width, height).

    >>> boxes = [(0, 0, 40, 40), (60, 0, 100, 40)]
    >>> from_boxes(boxes, size=(100, 40), labels=["dog", "dog"]).resolve("right puppy").index
    1
    """
    from singleout.vision import detections

    measured = detections.measure_detections(None, boxes=xyxy, labels=labels, size=size)
    return Scene(None, measured, checked_vocabulary(vocabulary))


def from_attributes(
    objects: Iterable[Mapping[str, Any]],
    *,
    relations: Iterable[Sequence[Any]] = (),
    vocabulary: VocabularySource = "english",
) -> Scene:
    """A symbolic scene. A value is crisp, or graded as in {"color": {"red": 0.8}}.

    The attribute "type" gives the noun. A relation is (object, name, landmark[, degree]).

    >>> things = [{"type": "cube"}, {"type": "ball"}, {"type": "ball"}]
    >>> from_attributes(things, relations=[(1, "on", 0)]).describe(1).text
    'the ball on the cube'
    """
    words = checked_vocabulary(vocabulary)
    return Scene(None, None, words, stated_domain(list(objects), relations, words))


def _find(
    picture: Picture,
    kind: str,
    nouns: Iterable[str] | None,
    model: str | PathLike[str] | None,
    text: bool,
) -> Measurements:
    if nouns is not None:
        from singleout.vision import detector

        return detector.find_nouns(picture.rgb, nouns, model=model or detector.DEFAULT_MODEL)
    if text:
        from singleout.vision import screen

        return screen.find_widgets(picture.rgb)
    if kind != "photo" and (found := flat.find_shapes(picture, force=kind == "flat")) is not None:
        return found
    from singleout.vision import photo

    return photo.find_objects(picture.rgb)


def _inside(roi: Sequence[float], picture: Picture) -> tuple[int, int, int, int]:
    height, width = picture.rgb.shape[:2]
    try:
        corners = np.clip(np.asarray(roi, float).reshape(4), 0, [width, height] * 2)
        x0, y0, x1, y1 = map(round, corners.tolist())
    except (TypeError, ValueError):
        raise ValueError(f"roi must be four numbers (x0, y0, x1, y1), got {roi!r}") from None
    if x0 >= x1 or y0 >= y1:
        raise ValueError(f"roi {tuple(roi)} holds none of the {width} x {height} picture")
    return x0, y0, x1, y1
