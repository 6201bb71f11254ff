"""From a box to the pixels that are the thing, and those that show its colour."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from singleout.vision import color, masks
from singleout.vision.boxes import enclosing, grown, iou, moved, window
from singleout.vision.flat import find_regions
from singleout.vision.region import Box, Floats, Image, Mask, Region
from singleout.vision.screen import ink

# In levels of 255: how far a pixel may be from a fill's colour, and still show it.
SAME_FILL = 20
# A thing has a body of its own if its outline holds this share of its box. Otherwise it is ink.
BODY = 0.6
# The ground is the commonest colour within this many pixels around a box.
MARGIN_PX = 3
# Ink has this share of the strongest contrast, and a thing's own strokes this share in its box.
FAINTEST_INK, OWN_STROKE = 0.33, 0.5
# What was traced is the thing that was sought if their boxes share this much.
SAME_BOX = 0.5
# The channels of a grey line differ by less than this.
PLAIN_LINE = 48


class Ink(NamedTuple):
    """Strokes on a ground of one colour. `contrast` covers the region's box."""

    region: Region
    contrast: Image
    ground_rgb: Floats


def filled_box(image_rgb: Image, box: Box) -> Region:
    """The whole box, with the pixels of its commonest colour as paint."""
    crop = image_rgb[window(box)]
    solid = np.ones(crop.shape[:2], bool)
    return Region(box, solid, color.distance(crop, color.typical(crop, solid)) < SAME_FILL)


def body_in(
    image_rgb: Image, box: Box, *, slack_px: int = 0, is_lettering: bool = False
) -> tuple[Region, bool]:
    """The thing's body with its fill as paint or, if it has none, its box with its ink as paint."""
    loose = grown(box, slack_px, image_rgb.shape)
    crop = image_rgb[window(loose)]
    contrast = color.distance(crop, _ground_around(image_rgb, loose))
    marked, whole = contrast > ink.MIN_CONTRAST / 2, np.ones(crop.shape[:2], bool)
    if not marked.any():
        return Region(loose, whole), False
    filled = np.zeros(marked.shape, np.uint8)
    body = cv2.drawContours(filled, masks.contours(marked), -1, 1, cv2.FILLED) > 0
    body = masks.solid(body) if slack_px else body
    if (marked if is_lettering else body).sum() < BODY * (box[2] - box[0]) * (box[3] - box[1]):
        return Region(loose, whole, ink.core(contrast, marked)), False
    paint = body & (color.distance(crop, color.typical(crop, body)) < SAME_FILL)
    return masks.trimmed(loose, body, paint if paint.any() else body), True


def ink_in(image_rgb: Image, box: Box, slack_px: int) -> Ink:
    """The strokes that lie mostly in the box; or the box itself, where they run into others."""
    loose = grown(box, 2 * slack_px, image_rgb.shape)
    crop, inner = image_rgb[window(loose)], _stencil(loose, grown(box, 1, image_rgb.shape))
    rim = inner & ~masks.shrink(np.pad(inner, 1))[1:-1, 1:-1]
    ground = color.typical(crop, rim)
    contrast = color.distance(crop, ground)
    strokes = contrast > max(ink.MIN_CONTRAST / 2, FAINTEST_INK * int(contrast[inner].max()))
    labels, rects = masks.pieces(strokes)
    is_own = np.bincount(labels[inner], minlength=len(rects)) > OWN_STROKE * rects[:, 4]
    own = strokes & is_own[labels]
    if 2 * own.sum() <= (strokes & inner).sum():
        own = _stencil(loose, box)
    region = masks.trimmed(loose, own, ink.core(contrast, own))
    return Ink(region, color.distance(image_rgb[window(region.xyxy)], ground), ground)


def spanning(regions: Sequence[Region], painted: Sequence[Region]) -> Region:
    """The solid box around some regions, with the paint of some of them."""
    box = enclosing([each.xyxy for each in regions])
    paint = np.zeros((box[3] - box[1], box[2] - box[0]), bool)
    for each in painted:
        paint[window(moved(each.xyxy, -box[0], -box[1]))] |= each.painted
    return Region(box, np.ones_like(paint), paint)


def shapes_in(image_rgb: Image, box: Box, margin_px: int) -> list[Region]:
    """What the finder of flat art makes of the box and its margin."""
    around = grown(box, margin_px, image_rgb.shape)
    regions, _ = find_regions(np.ascontiguousarray(image_rgb[window(around)]))
    return [replace(each, xyxy=moved(each.xyxy, *around[:2])) for each in regions]


def shape_at(image_rgb: Image, box: Box, margin_px: int) -> Region | None:
    """A hollow shape is its line, unless that is only a grey border around its ground's colour."""
    # With room for whatever hides a part of it.
    shapes = shapes_in(image_rgb, box, margin_px + min(box[2] - box[0], box[3] - box[1]) // 2)
    best = max(shapes, key=lambda each: float(iou(each.xyxy, box)), default=None)
    if not best or iou(best.xyxy, box) <= SAME_BOX:
        return None
    line = best.painted
    if best.paint is None or line[len(line) // 2, line.shape[1] // 2]:
        return best
    if np.ptp(color.typical(image_rgb[window(best.xyxy)], line)) < PLAIN_LINE:
        return replace(best, paint=best.mask & ~masks.grow(line, 2))
    cover = np.pad(best.mask, 1) * np.uint8(255) if best.cover is None else best.cover
    return replace(best, mask=line, cover=cover)


def _ground_around(image_rgb: Image, box: Box) -> Floats:
    around = grown(box, MARGIN_PX, image_rgb.shape)
    outside = ~_stencil(around, box)
    return color.typical(image_rgb[window(around)], outside | ~outside.any())


def _stencil(around: Box, box: Box) -> Mask:
    """Which pixels of `around` lie in the box."""
    stencil = np.zeros((around[3] - around[1], around[2] - around[0]), bool)
    stencil[window(moved(box, -around[0], -around[1]))] = True
    return stencil
