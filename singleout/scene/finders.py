"""The one place that chooses which finders look at a picture, and combines what they find."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from singleout.fuzzy import load_vocabulary
from singleout.scene.kind import Kind
from singleout.scene.options import Options
from singleout.vision import flat
from singleout.vision.boxes import window
from singleout.vision.combine import placed, with_text
from singleout.vision.detections import Detections, measure_detections
from singleout.vision.measurements import NAMED, Measurements
from singleout.vision.reading import Picture
from singleout.vision.region import Box, Image


def look(picture: Picture, options: Options, kind: Kind) -> Measurements:
    """Find and measure what the options ask for. A finder imports its code only when it runs."""
    size = picture.rgb.shape[1], picture.rgb.shape[0]
    if options.roi is None:
        measured = _look_within(picture, options, kind, (0, 0, *size), size)
    else:
        box = _checked_roi(options.roi, *size)
        alpha = None if picture.alpha is None else picture.alpha[window(box)].copy()
        crop = Picture(picture.rgb[window(box)].copy(), alpha)
        within = _look_within(crop, options, replace(kind, image_rgb=crop.rgb), box, size)
        measured = placed(within, box[:2], size)
    if options.depth is None:
        return measured
    from singleout.vision.depth import locate

    return locate(measured, picture.rgb, options.depth, options.sensor)


def _look_within(
    picture: Picture, options: Options, kind: Kind, box: Box, size: tuple[int, int]
) -> Measurements:
    """`picture` is the part `box` of a picture of `size`."""

    def measured(found: Any) -> Measurements:
        return measure_detections(picture.rgb, boxes=found, is_photo=kind.is_photo)

    if options.has_own_objects:
        things = measured(_own(picture, options))
        things = _with_views(things, picture.rgb, options) if options.detect else things
    elif _is_screen_with_models(options, kind):
        return _with_pictures(
            measured(_controls(picture.rgb, options, kind, box)), picture.rgb, options
        )
    elif options.uses_models:
        things = measured(_detected(picture.rgb, options))
    elif options.text:
        return measured(_controls(picture.rgb, options, kind, box))
    elif options.depth is not None and options.kind != "flat":
        return measured(_standing(picture, options, kind, box, size))
    else:
        return measured(_drawn(picture, kind) or _lying(picture.rgb))
    return with_text(things, measured(_widgets(picture.rgb))) if options.text else things


def _drawn(picture: Picture, kind: Kind) -> Detections | None:
    return None if kind.stated == "photo" else flat.find_shapes(picture, kind.is_photo)


def _lying(image_rgb: Image, *depth: Any) -> Detections:
    from singleout.vision.photo.segment import find_objects

    return find_objects(image_rgb, *depth)


def _standing(
    picture: Picture, options: Options, kind: Kind, box: Box, size: tuple[int, int]
) -> Detections:
    """What stands on the table, by its depth as well as its looks."""
    from singleout.vision.camera import camera_of
    from singleout.vision.depth import in_metres

    depth_m = in_metres(options.depth, size, options.sensor)[window(box)]
    camera = camera_of(options.intrinsics, size, options.rectified)
    found = _lying(picture.rgb, depth_m, lambda points: camera.rays(points + box[:2]))
    drawn = _drawn(picture, kind)  # whose outlines are finer
    return drawn if drawn is not None and len(drawn.boxes) >= len(found.boxes) else found


def _own(picture: Picture, options: Options) -> Any:
    from singleout.vision.detections.libraries import unpacked
    from singleout.vision.detections.turning import upright

    if options.finder is not None:
        return options.finder(picture.rgb)
    return upright(unpacked(options.boxes, options.masks, options.labels), picture)


def _with_views(things: Measurements, image_rgb: Image, options: Options) -> Measurements:
    """The user's own objects, as the models see them."""
    from singleout.vision.models.finder import views_of

    return replace(things, features=views_of(image_rgb, options.models, things.xyxy))


def _is_screen_with_models(options: Options, kind: Kind) -> bool:
    is_open = options.nouns is None and options.kind == "auto"
    return bool(options.text and options.detect) and is_open and kind.is_screen


def _with_pictures(screen: Measurements, image_rgb: Image, options: Options) -> Measurements:
    """The models look at a screen's pictures, and at nothing else."""
    from singleout.vision.models.finder import views_of

    is_picture = screen.fits.get("picture", np.zeros(len(screen))) >= NAMED
    views = iter(views_of(image_rgb, options.models, screen.xyxy[is_picture]))
    return replace(screen, features=[next(views) if each else None for each in is_picture])


def _detected(image_rgb: Image, options: Options) -> Detections:
    from singleout.judges.photo.nouns import find_nouns
    from singleout.vision.models.finder import find_everything

    if options.nouns is None:
        return find_everything(image_rgb, options.models)
    return find_nouns(image_rgb, options.models, options.nouns, load_vocabulary(options.vocabulary))


def _controls(image_rgb: Image, options: Options, kind: Kind, box: Box) -> Detections:
    """A live page is its own finder, unless it lists nothing."""
    if kind.live is None or not options.elements or not (listed := kind.live.list_elements()):
        return _widgets(image_rgb)
    from singleout.vision.page.finder import find_elements

    return find_elements(image_rgb, listed, kind.live.scale, box[:2])


def _widgets(image_rgb: Image) -> Detections:
    from singleout.vision import screen

    return screen.find_widgets(image_rgb)


def _checked_roi(roi: Sequence[float], width: int, height: int) -> Box:
    try:
        corners = np.clip(np.asarray(roi, float).reshape(4), 0, [width, height] * 2)
        x0, y0, x1, y1 = map(round, corners.tolist())
    except (TypeError, ValueError):
        raise ValueError(f"roi must be four numbers (x0, y0, x1, y1), got {roi!r}") from None
    if x0 >= x1 or y0 >= y1:
        raise ValueError(f"roi {tuple(roi)} holds none of the {width} x {height} picture")
    return x0, y0, x1, y1
