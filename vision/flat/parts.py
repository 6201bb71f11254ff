"""A clump's parts: its fills with their outlines, and the marks that no fill accounts for."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from singleout.vision.boxes import Window
from singleout.vision.color import distance
from singleout.vision.flat.edges import EdgeMap
from singleout.vision.flat.limits import FAINTEST, SMALLEST_AREA_PX, SMALLEST_SIDE_PX
from singleout.vision.flat.patches import Patches
from singleout.vision.masks import around, grow, pieces, shrink, solid, square
from singleout.vision.region import Floats, Image, Mask

HALF = 127  # of a pixel's cover
PURE = 200  # the cover from which a pixel shows its line's own colour
EDGE_PX = 5  # how far an object reaches beyond its calm patch, tips and outlines apart
OUTLINED = 0.62  # the share of a fill's edge that a line must follow to be its outline
FALSE_LINE = 0.22  # compression draws lines beside an edge up to this share of its contrast
SPECK = 270  # contrast times width, up to which noise and compression can make a mark
# An outline ends at the first ring around the fill that it inks less of than this.
INKED_RING = 0.4
# Less than this share of a thin line is left when it is shrunk.
THIN_CORE = 0.2


@dataclass(frozen=True)
class Part:
    """An object within `window` of its clump.

    `color` is its fill's, if it has one. `line` is its outline, about `line_px` wide.
    """

    window: Window
    mask: Mask
    cover: Image
    paint: Mask
    contrast: float
    color: Floats | None = None
    line: Mask | None = None
    line_px: int = 0


def find_parts(edge_map: EdgeMap, patches: Patches) -> tuple[list[Part], list[list[int]]]:
    """The parts, largest first, and the x, y, width and height of every pen mark."""
    parts, marks = [_filled(edge_map, patches, label) for label in patches.fills], []
    if np.count_nonzero(patches.linework) >= SMALLEST_SIDE_PX:
        boldest = cv2.dilate(patches.linework, square(2))
        line_cover = np.asarray(cv2.divide(patches.linework, boldest, scale=255), np.uint8)
        for index, part in enumerate(parts):
            bold = patches.linework[part.window] > edge_map.rough * FALSE_LINE * part.contrast
            parts[index] = _outlined(part, line_cover[part.window], bold)
        parts += _drawn(parts, patches, line_cover)
        marks = pieces(line_cover > HALF)[1][1:, :4].tolist()
    areas = [int(np.count_nonzero(part.mask)) for part in parts]
    return [
        part
        for area, part in sorted(zip(areas, parts, strict=True), key=lambda pair: -pair[0])
        if area >= SMALLEST_AREA_PX and (not edge_map.rough or part.contrast * area**0.5 >= SPECK)
    ], marks


def _filled(edge_map: EdgeMap, patches: Patches, label: int) -> Part:
    """The pixels at least halfway from their surroundings to the patch's colour."""
    short, long = sorted(patches.rects[label, 2:4])
    margin = EDGE_PX + min(long, short + 8 * EDGE_PX) // 3
    window = around(patches.rects[label], margin, patches.seeds.shape)
    seed, zone = patches.seeds[window] == label, patches.zones[window] == label
    away = distance(edge_map.image[window], patches.colors[label])
    contrast = cv2.dilate(away, square(3 if edge_map.rough else 2))
    contrast[contrast < FAINTEST] = FAINTEST
    cover = ~np.asarray(cv2.divide(away, contrast, scale=255), np.uint8)
    if len(patches.fills) > 1:  # only the zones can tell it from a neighbour of its own colour
        zones = patches.zones[window]
        others = (cover > 0) & grow(zone, 2) & (zones > 0) & ~zone & ~edge_map.ground[window]
        apart = np.abs(patches.colors[zones[others]] - patches.colors[label]).max(axis=1)
        cover[others] *= apart > edge_map.tolerance
    mask = solid((cover > HALF) & grow(zone) | seed)
    return Part(window, mask, cover, seed, float(contrast[zone].max()), patches.colors[label])


def _outlined(part: Part, line_cover: Image, bold: Mask) -> Part:
    """The fill extended over the line that runs around it, if one does."""
    inner, line = part.mask, (line_cover > HALF) & ~part.mask
    rim = grow(inner) & ~inner
    if np.count_nonzero(grow(line & bold) & rim) <= OUTLINED * np.count_nonzero(rim):
        return part
    steps = cv2.distanceTransform((~inner).view(np.uint8), cv2.DIST_L2, 3).round().astype(np.int32)
    rings = np.bincount(steps.ravel(), minlength=4)
    shares = np.bincount(steps[line], minlength=len(rings)) / np.maximum(rings, 1)
    width = 2 + int(np.append(shares[2:] < INKED_RING, True).argmax())
    own = line & (steps <= width)
    # Mitred corners stick out further than the line is wide, but unlike other lines they end.
    spurs, rects = pieces(line & ~own)
    attached = np.bincount(spurs[steps == width + 1], minlength=len(rects)) > 0
    own |= line & (attached & (rects[:, 2:4].max(axis=1) <= 4 * width))[spurs]
    mask = solid(shrink(grow(inner | own)) & grow(inner) | inner | own)
    cover = np.where(grow(inner) & mask, 255, np.maximum(line_cover, mask * np.uint8(HALF + 1)))
    return replace(part, mask=mask, cover=cover, line=own & (line_cover > PURE), line_px=width)


def _drawn(parts: list[Part], patches: Patches, line_cover: Image) -> list[Part]:
    """Strokes, and shapes too small to have a calm patch."""
    unclaimed = line_cover > HALF
    edges, outlines = np.zeros((2, *unclaimed.shape), bool)
    for part in parts:
        edge = grow(part.mask) & ~shrink(part.mask, 2)
        edges[part.window] |= edge
        if part.line is not None:
            outlines[part.window] |= edge
        unclaimed[part.window] &= ~(edge if part.line is None else edge | grow(part.line))
    drawn = []
    labels, rects = pieces(unclaimed)
    for label in np.flatnonzero(rects[1:, cv2.CC_STAT_AREA] >= SMALLEST_AREA_PX // 2) + 1:
        window = around(rects[label], 1, unclaimed.shape)
        ink = labels[window] == label
        # A line that leads from a shape is a connector, an axis or a stray part of its edge.
        thin = np.count_nonzero(shrink(ink)) < THIN_CORE * np.count_nonzero(ink)
        if not (grow(ink) & (edges if thin else outlines)[window]).any():
            cover, contrast = line_cover[window], float(patches.linework[window][ink].max())
            drawn.append(Part(window, solid(ink), cover, ink & (cover > PURE), contrast))
    return drawn
