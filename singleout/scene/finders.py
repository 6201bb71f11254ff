"""The one place that chooses which finders look at a picture, and combines what they find."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from singleout.scene.options import Options
from singleout.vision import flat
from singleout.vision.boxes import window
from singleout.vision.combine import placed, with_text
from singleout.vision.measurements import Measurements
from singleout.vision.reading import Picture
from singleout.vision.region import Box

Finder = Callable[[Picture], Measurements]


def finder_for(options: Options) -> Finder:
    """The finder that the options ask for. Each imports its own code only when it runs."""
    finder: Finder = partial(_segment, options.kind)
    if options.has_own_objects:
        finder = partial(_own_with_looks if options.detect else _own, options)
    elif options.uses_models:
        finder = partial(_detect, options)
    is_given = options.has_own_objects or options.uses_models
    if options.text and is_given:
        finder = partial(_and_text, finder)
    elif options.text:
        finder = _screen
    elif options.depth is not None and options.kind != "flat" and not is_given:
        return partial(_and_depth, partial(_standing, options), options)
    if options.roi is not None:
        finder = partial(_within, finder, options.roi)
    if options.depth is not None:
        finder = partial(_and_depth, finder, options)
    return finder


def _segment(kind: str, picture: Picture) -> Measurements:
    if kind != "photo" and (found := flat.find_shapes(picture, force=kind == "flat")) is not None:
        return found
    from singleout.vision import photo

    return photo.find_objects(picture.rgb)


def _standing(options: Options, picture: Picture) -> Measurements:
    """What stands on the table, in the part of the picture that the options name."""
    from singleout.vision import photo
    from singleout.vision.camera import camera_of
    from singleout.vision.depth import in_metres

    size, sensor = (picture.rgb.shape[1], picture.rgb.shape[0]), options.sensor
    box: Box = (0, 0, *size) if options.roi is None else _checked_roi(options.roi, *size)
    depth_m = in_metres(options.depth, size, sensor)[window(box)]
    camera = camera_of(sensor.intrinsics, size, sensor.rectified)
    crop = np.ascontiguousarray(picture.rgb[window(box)])
    found = photo.find_objects(crop, depth_m, lambda points: camera.rays(points + box[:2]))
    drawn = None if options.kind == "photo" else flat.find_shapes(Picture(crop))
    if drawn is not None and len(drawn) >= len(found):  # a drawing's outlines are finer
        found = drawn
    return placed(found, box[:2], size)


def _own(options: Options, picture: Picture) -> Measurements:
    from singleout.vision.detections import measure_detections
    from singleout.vision.detections.libraries import unpacked
    from singleout.vision.detections.turning import upright

    if options.finder is None:
        boxes = upright(unpacked(options.boxes, options.masks, options.labels), picture)
    else:
        boxes = options.finder(picture.rgb)
    return measure_detections(picture.rgb, boxes=boxes, kind=options.kind)


def _own_with_looks(options: Options, picture: Picture) -> Measurements:
    from singleout.vision.models.finder import with_looks
    from singleout.vision.models.pretrained import Models

    return with_looks(picture.rgb, Models.named(options.model), _own(options, picture))


def _detect(options: Options, picture: Picture) -> Measurements:
    from singleout.vision.models import finder
    from singleout.vision.models.pretrained import Models

    models = Models.named(options.model)
    if options.nouns is None:
        return finder.find_everything(picture.rgb, models, kind=options.kind)
    return finder.find_nouns(picture.rgb, models, options.nouns, kind=options.kind)


def _screen(picture: Picture) -> Measurements:
    from singleout.vision import screen

    return screen.find_widgets(picture.rgb)


def _and_text(finder: Finder, picture: Picture) -> Measurements:
    return with_text(finder(picture), _screen(picture))


def _and_depth(finder: Finder, options: Options, picture: Picture) -> Measurements:
    from singleout.vision.depth import locate

    return locate(finder(picture), picture.rgb, options.depth, options.sensor)


def _within(finder: Finder, roi: Sequence[float], picture: Picture) -> Measurements:
    height, width = picture.rgb.shape[:2]
    box = _checked_roi(roi, width, height)
    alpha = None if picture.alpha is None else picture.alpha[window(box)].copy()
    found = finder(Picture(picture.rgb[window(box)].copy(), alpha))
    return placed(found, box[:2], (width, height))


def _checked_roi(roi: Sequence[float], width: int, height: int) -> Box:
    try:
        corners = np.clip(np.asarray(roi, float).reshape(4), 0, [width, height] * 2)
        x0, y0, x1, y1 = map(round, corners.tolist())
    except (TypeError, ValueError):
        raise ValueError(f"roi must be four numbers (x0, y0, x1, y1), got {roi!r}") from None
    if x0 >= x1 or y0 >= y1:
        raise ValueError(f"roi {tuple(roi)} holds none of the {width} x {height} picture")
    return x0, y0, x1, y1
