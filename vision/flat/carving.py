"""From a clump's patches and lines to the regions of its objects."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from singleout.vision.flat.edges import Terrain
from singleout.vision.flat.limits import FAINTEST, SMALLEST_AREA_PX, SMALLEST_SIDE_PX
from singleout.vision.flat.patches import Patches, find_patches
from singleout.vision.flat.pixels import (
    Window,
    around,
    contours,
    distance,
    fill,
    grow,
    pieces,
    shrink,
    solid,
    square,
)
from singleout.vision.region import Box, Floats, Image, Mask, Region

EDGE_PX = 5  # how far an object may reach beyond its calm patch, tips apart
OUTLINED = 0.62  # the share of a fill's edge that a line must follow to be its outline
FALSE_LINE = 0.22  # compression draws lines beside an edge up to this share of its contrast
SPECK = 270  # contrast times width, up to which noise and compression can make a mark
GRID_CELLS = 9  # this many empty cells in one piece of linework are a table or squared paper


@dataclass
class Part:
    """An object within `window` of its clump. `line` is its outline, if it has one."""

    window: Window
    mask: Mask
    cover: Image
    paint: Mask
    contrast: float
    color: Floats | None = None
    line: Mask | None = None
    line_px: int = 0
    holders: list[int] = field(default_factory=list)


def carve(terrain: Terrain, clump: Mask, corner: tuple[int, int]) -> tuple[list[Region], list[Box]]:
    """A clump's objects, and the boxes of its pen marks. Its crop starts at `corner`."""
    patches = find_patches(terrain, clump)
    lined = np.count_nonzero(patches.linework) >= SMALLEST_SIDE_PX
    line_cover = patches.linework
    if lined:
        line_cover = np.asarray(
            cv2.divide(line_cover, cv2.dilate(line_cover, square(2)), scale=255)
        )
    parts = [_filled(terrain, patches, label) for label in patches.fills]
    if lined:
        for part in parts:
            bold = patches.linework[part.window] > terrain.rough * FALSE_LINE * part.contrast
            _add_outline(part, line_cover[part.window], bold)
        parts += _drawn(parts, patches, line_cover)
    parts = [part for part in parts if _is_visible(part, terrain.rough)]
    top = _stack(parts, clump.shape)

    likeness = terrain.tolerance * (2 if terrain.rough else 1)
    grounds = patches.colors[patches.grounds] if patches.grounds else _commonest(parts)
    empty = np.array([_is_empty(part, parts, grounds, likeness) for part in parts], bool)
    lone = len(parts) == 1  # then it cannot be a gap, and is the colour of some other panel
    hollow = np.array([part.line is not None for part in parts], bool) & empty
    shown = np.append(~empty | lone | hollow & (hollow.sum() < GRID_CELLS), False)
    regions = []
    for index in np.flatnonzero(shown):
        part, contact = parts[index], None
        if hollow[index] and part.line is not None:
            part.paint = part.line
        if len(parts) > 1:
            others = top[part.window]
            touching = shown[others] & ~part.mask & ~np.isin(others, part.holders)
            contact = grow(touching, 1 + terrain.rough + part.line_px) & grow(part.mask)
        if region := _region(part, contact, corner):
            regions.append(region)
    rects = pieces(line_cover > 127)[1][1:, :4].tolist() if lined else []
    x0, y0 = corner
    return regions, [(x0 + x, y0 + y, x0 + x + w, y0 + y + h) for x, y, w, h in rects]


def _filled(terrain: Terrain, patches: Patches, label: int) -> Part:
    """The pixels at least halfway from their surroundings to the patch's colour."""
    rect = patches.rects[label]
    window = around(rect, EDGE_PX + max(rect[2:4]) // 3, patches.seeds.shape)
    seed = patches.seeds[window] == label
    away = distance(terrain.image[window], patches.colors[label])
    contrast = cv2.dilate(away, square(3 if terrain.rough else 2))
    contrast[contrast < FAINTEST] = FAINTEST
    cover = np.asarray(cv2.bitwise_not(cv2.divide(away, contrast, scale=255)))
    zone = patches.zones[window] == label
    mask = (cover > 127) & grow(zone, 1) | seed
    return Part(
        window, solid(mask), cover, seed, float(contrast[zone].max()), patches.colors[label]
    )


def _add_outline(part: Part, line_cover: Image, bold: Mask) -> None:
    """Extend a fill over the line that runs around it, if one does."""
    line = (line_cover > 127) & ~part.mask
    if np.count_nonzero(line) < np.sqrt(np.count_nonzero(part.mask)) * 2:
        return
    steps = cv2.distanceTransform((~part.mask).view(np.uint8), cv2.DIST_L2, 3).round().astype(int)
    rim = steps == 1
    if np.count_nonzero(grow(line & bold) & rim) < OUTLINED * np.count_nonzero(rim):
        return
    rings = np.bincount(steps.ravel(), minlength=4)
    shares = np.bincount(steps[line], minlength=len(rings)) / np.maximum(rings, 1)
    width = 2 + int(np.append(shares[2:] < 0.4, True).argmax())
    # Mitred corners stick out further than the line is wide, but unlike other lines they end.
    own = line & (steps <= width)
    for piece in contours(line & ~own):
        spur = fill(piece, line.shape) & line
        if max(cv2.boundingRect(piece)[2:]) <= 4 * width and steps[spur].min() <= width + 1:
            own |= spur
    inner = part.mask
    part.mask = solid(shrink(grow(inner | own)) & grow(inner) | inner | own)
    part.cover = np.where(
        grow(inner) & part.mask, 255, np.maximum(line_cover, part.mask * np.uint8(128))
    )
    part.line, part.line_px = own & (line_cover > 200), width


def _drawn(parts: list[Part], patches: Patches, line_cover: Image) -> list[Part]:
    """What no fill accounts for: strokes, and shapes too small to have a calm patch."""
    loose, edges = line_cover > 127, np.zeros(line_cover.shape, bool)
    outlined = edges.copy()
    for part in parts:
        edge = grow(part.mask) & ~shrink(part.mask, 2)
        edges[part.window] |= edge
        if part.line is not None:
            outlined[part.window] |= edge
        loose[part.window] &= ~(edge | part.paint if part.line is None else edge | grow(part.line))
    drawn = []
    labels, rects = pieces(loose)
    for label in np.flatnonzero(rects[1:, cv2.CC_STAT_AREA] >= SMALLEST_AREA_PX // 2) + 1:
        window = around(rects[label], 1, loose.shape)
        ink = labels[window] == label
        # A line that leads from a shape is a connector, an axis or a stray part of its edge.
        thin = np.count_nonzero(shrink(ink)) < 0.2 * np.count_nonzero(ink)
        if (grow(ink) & (edges if thin else outlined)[window]).any():
            continue
        cover, contrast = line_cover[window], float(patches.linework[window][ink].max())
        drawn.append(Part(window, solid(ink), cover, ink & (cover > 200), contrast))
    return drawn


def _is_visible(part: Part, rough: bool) -> bool:
    area = np.count_nonzero(part.mask)
    return bool(area >= SMALLEST_AREA_PX and (not rough or part.contrast * area**0.5 >= SPECK))


def _stack(parts: list[Part], shape: tuple[int, ...]) -> np.ndarray:
    """Sort the parts, largest first, note which hold which, and map the topmost at each pixel."""
    top = np.full(shape, -1, np.int32)
    if len(parts) > 1:
        parts.sort(key=lambda part: -np.count_nonzero(part.mask))
        for index, part in enumerate(parts):
            under = top[part.window][part.mask]
            holder = int(under[len(under) // 2])
            if holder >= 0 and (under == holder).mean() > 0.9:
                part.holders = [holder, *parts[holder].holders]
            top[part.window][part.mask] = index
    return top


def _commonest(parts: list[Part]) -> Floats:
    """In a picture with no ground of its own, the colour that covers most of it."""
    areas: dict[tuple[int, ...], list[Part]] = {}
    for part in parts:
        if part.color is not None:
            areas.setdefault(tuple(part.color // 16), []).append(part)
    alike = max(areas.values(), key=lambda some: sum(p.paint.sum() for p in some), default=[])
    return np.array([part.color for part in alike[:1]]).reshape(-1, 3)


def _is_empty(part: Part, parts: list[Part], grounds: Floats, likeness: int) -> bool:
    """Whether a fill only shows what lies behind: a hollow shape, or a gap between shapes."""
    behind = parts[part.holders[0]].color if part.holders else None
    if part.color is None:
        return False
    colors = grounds if behind is None else behind[None]
    return bool((np.abs(colors - part.color).max(axis=1) <= likeness).any())


def _region(part: Part, contact: Mask | None, corner: tuple[int, int]) -> Region | None:
    x, y, width, height = cv2.boundingRect(part.mask.view(np.uint8))
    if max(width, height) < SMALLEST_SIDE_PX:
        return None
    cover = np.where(shrink(part.mask), np.uint8(255), part.cover * grow(part.mask))
    box = slice(y, y + height), slice(x, x + width)

    def framed(crop: Image) -> Image:
        padded = cv2.copyMakeBorder(crop, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
        return np.asarray(padded)[y : y + height + 2, x : x + width + 2]

    x0, y0 = corner[0] + part.window[1].start + x, corner[1] + part.window[0].start + y
    return Region(
        xyxy=(x0, y0, x0 + width, y0 + height),
        mask=part.mask[box],
        paint=part.paint[box],
        cover=framed(cover),
        contact=framed(contact.view(np.uint8)).view(bool)
        if contact is not None and contact.any()
        else None,
    )
