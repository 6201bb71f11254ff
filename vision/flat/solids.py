"""Drawn solids: faces of one hue that together show a cube or a cylinder."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import cv2
import numpy as np

from singleout.vision.boxes import enclosing, grown, window
from singleout.vision.color import distance
from singleout.vision.flat.edges import slope_of
from singleout.vision.flat.groups import hull_of, near_pairs, pasted, united
from singleout.vision.masks import grow, insets, shrink, square
from singleout.vision.measurements import NAMED, Measurements
from singleout.vision.region import Floats, Image, Ints, Region

Group = tuple[int, ...]
Hulls = dict[int, Ints]
Neighbors = dict[int, set[int]]

LINE_PX = 3  # the widest gap that a line leaves between two faces
SAME_HUE = 0.16  # between colours scaled to sum to 1, which shading leaves alone
SMALLEST_PX = 12  # across a solid whose edges can be seen
CREASE = 10  # levels by which colour changes along an edge between faces
HEXAGONAL = 0.92  # the share of the hexagon round it that a cube fills; a disc fills 0.9 at most
THINNEST_FACE = 0.08  # of a cube's area
SKEW = 0.22  # of a cube's side: how far perspective moves its near corner
LARGEST = 1.3  # times the area of a picture's plain cubes, for one that is less plain
MOST_TRIES = 3000
# Added to each channel, so that the hue of a very dark face is not all noise.
DARK_OFFSET = 10
# The faces of a cube cover its hull about once.
LEAST_COVER, MOST_COVER = 0.8, 1.3
# A cube's outline has this many corners.
HEXAGON = 6
# An inner edge is sampled clear of its ends, and this share of the samples must be a crease.
EDGE_FROM, EDGE_TO, EDGE_SAMPLES, CREASED = 0.15, 0.85, 10, 0.7
# A cylinder fills its outline, and has the area and the width that its end implies, this nearly.
CYLINDER_FILL, AREA_ERROR, WIDTH_ERROR = 0.97, 0.04, 0.06
# It is this many times its end's area, or the wall would be a mere rim.
SHORTEST_CYLINDER = 1.4


def join_faces(image: Image, regions: list[Region], found: Measurements) -> list[Region]:
    """The regions, with each solid in place of its faces."""
    faces = np.flatnonzero([region.contact is not None for region in regions])
    if not len(faces):
        return regions
    neighbors = _neighbors(regions, found, faces)
    solids = dict.fromkeys(_cylinders(regions, found, neighbors), "cylinder")
    solids |= dict.fromkeys(_cubes(image, regions, found, neighbors, set(chain(*solids))), "cube")
    taken = set(chain(*solids))
    return [region for index, region in enumerate(regions) if index not in taken] + [
        replace(united([regions[index] for index in group], LINE_PX), fits={name: 1.0})
        for group, name in solids.items()
    ]


def _neighbors(regions: list[Region], found: Measurements, faces: Ints) -> Neighbors:
    """For each face, those of its hue that share an edge with it."""
    assert found.rgb is not None
    hues = (found.rgb + DARK_OFFSET) / (found.rgb + DARK_OFFSET).sum(axis=1, keepdims=True)
    neighbors = defaultdict(set)
    for one, other in near_pairs(regions, faces, LINE_PX):
        if np.abs(hues[one] - hues[other]).sum() > SAME_HUE:
            continue
        pair = regions[one], regions[other]
        box = enclosing([face.xyxy for face in pair])
        first, second = (pasted(face, face.mask, box) for face in pair)
        is_nested = np.count_nonzero(first & second) > found.area_px[[one, other]].min() / 2
        if not is_nested and np.count_nonzero(grow(first, LINE_PX) & second) > LINE_PX**2:
            neighbors[one].add(other)
            neighbors[other].add(one)
    return dict(neighbors)


def _pairs(neighbors: Neighbors) -> list[tuple[int, int]]:
    return sorted((one, other) for one in neighbors for other in neighbors[one] if one < other)


def _hull(hulls: Hulls, group: Group) -> Ints:
    return np.asarray(cv2.convexHull(np.concatenate([hulls[index] for index in group])))


def _hull_area(hulls: Hulls, group: Group) -> float:
    return cv2.contourArea(_hull(hulls, group))


def _cubes(
    image: Image, regions: list[Region], found: Measurements, neighbors: Neighbors, taken: set[int]
) -> Iterator[Group]:
    """The plain cubes and, beside those, partly hidden ones of about their size."""
    hulls = {index: hull_of(regions[index]) for index in neighbors}
    if not (cubes := _plain_cubes(image, regions, hulls, neighbors, taken)):
        return
    taken = taken.union(*cubes)
    singles = [(index,) for index in range(len(regions)) if index not in taken]
    area = float(np.median([_hull_area(hulls, cube) for cube in cubes]))
    for group in _gathered(cubes + singles, hulls, neighbors, LARGEST * area):
        is_alike = area / 3 < found.area_px[group[0]] < LARGEST * area
        if len(group) > 1 or (is_alike and _is_creased(image, regions, found, group[0])):
            yield group


def _plain_cubes(
    image: Image, regions: list[Region], hulls: Hulls, neighbors: Neighbors, taken: set[int]
) -> list[Group]:
    """Three faces, or two where a line is faint, that show all of a cube."""
    pairs = _pairs(neighbors)
    triples = [(a, b, c) for a, b in pairs for c in sorted(neighbors[a] & neighbors[b]) if b < c]
    hollow = {i for i in neighbors if not regions[i].painted.flat[insets(regions[i].mask).argmax()]}
    filled_pairs = [pair for pair in pairs if not hollow.issuperset(pair)]  # unlike a g or an 8
    seen = []
    for group in [*triples, *filled_pairs][:MOST_TRIES]:
        hull = _hull(hulls, group)
        filled = sum(cv2.contourArea(hulls[index]) for index in group) / (cv2.contourArea(hull) + 1)
        if LEAST_COVER < filled < MOST_COVER and (stem := _stem(image, hull)) is not None:
            # In a stack, faces of three cubes also make one, but it is seen from below.
            seen.append((-len(group), -stem, group))
    cubes, used = [], set(taken)
    for *_, group in sorted(seen):
        if used.isdisjoint(group):
            cubes.append(group)
            used.update(group)
    return cubes


def _stem(image: Image, hull: Ints) -> float | None:
    """If three edges meet inside a hexagon as a cube's do, how far down the steepest runs."""
    if len(hull) < HEXAGON or min(cv2.boundingRect(hull)[2:]) < SMALLEST_PX:
        return None
    hexagon = cv2.approxPolyN(hull.astype(np.float32), HEXAGON).reshape(-1, 2)
    area = cv2.contourArea(hexagon)
    if len(hexagon) != HEXAGON or cv2.contourArea(hull) < HEXAGONAL * area:
        return None
    x, y, width, height = cv2.boundingRect(hull)
    box = grown((x, y, x + width, y + height), 2, image.shape)
    creases = cv2.dilate(slope_of(image[window(box)]), square(1)) > CREASE
    corners = (hexagon - box[:2]) @ np.array([1, 1j])
    for ends, between in (corners[::2], corners[1::2]), (corners[1::2], np.roll(corners, -2)[::2]):
        guesses = ends + np.roll(ends, -1) - between  # each face is a parallelogram
        near = guesses.mean()
        edges = ends - near
        faces = np.abs((edges.conj() * np.roll(edges, -1)).imag)
        if np.abs(guesses - near).max() > SKEW * (area / 3) ** 0.5:
            continue
        points = near + edges[:, None] * np.linspace(EDGE_FROM, EDGE_TO, EDGE_SAMPLES)
        columns = points.real.round().astype(int).clip(0, creases.shape[1] - 1)
        rows = points.imag.round().astype(int).clip(0, creases.shape[0] - 1)
        is_creased = creases[rows, columns].mean(axis=1).min() > CREASED
        if is_creased and faces.min() > THINNEST_FACE * area:
            return float((edges.imag / np.abs(edges)).max())
    return None


def _gathered(
    groups: list[Group], hulls: Hulls, neighbors: Neighbors, most_px: float
) -> list[Group]:
    """Join neighbours, the most compact first, while they are no larger than a cube."""
    owner = {index: group for group in groups for index in group}
    pairs = [pair for pair in _pairs(neighbors) if {*pair} <= owner.keys()]

    def spread(pair: tuple[int, int]) -> float:
        parts = owner[pair[0]], owner[pair[1]]
        whole = _hull_area(hulls, parts[0] + parts[1])
        return whole / (1 + sum(_hull_area(hulls, part) for part in parts))

    for one, other in sorted(pairs, key=spread):
        joined = owner[one] + owner[other]
        if owner[one] != owner[other] and _hull_area(hulls, joined) <= most_px:
            owner.update(dict.fromkeys(joined, joined))
    return sorted(set(owner.values()))


def _is_creased(image: Image, regions: list[Region], found: Measurements, index: int) -> bool:
    """Whether lines too faint to part it run through a region that holds no other."""
    assert found.rgb is not None
    region = regions[index]
    x0, y0, x1, y1 = region.xyxy
    inside = ((found.xyxy[:, :2] > (x0, y0)) & (found.xyxy[:, 2:] < (x1, y1))).all(axis=1)
    core = shrink(np.pad(region.mask, 1), LINE_PX)[1:-1, 1:-1]
    lines = distance(image[y0:y1, x0:x1], found.rgb[index])[core] > 2 * CREASE
    return bool(not inside.any() and np.count_nonzero(lines) > min(region.mask.shape) / 2)


def _cylinders(regions: list[Region], found: Measurements, neighbors: Neighbors) -> Iterator[Group]:
    """An ellipse, and a wall that runs on from it at its width."""
    ends: Floats = found.fits["ellipse"]
    used: set[int] = set()
    for pair in _pairs(neighbors):
        end, wall = sorted(pair, key=lambda index: -ends[index])
        if ends[end] < NAMED or not used.isdisjoint(pair):
            continue
        whole = united([regions[end], regions[wall]], LINE_PX)
        outline = hull_of(whole)
        sides = np.array(cv2.minAreaRect(outline)[1])
        across = max(cv2.minAreaRect(hull_of(regions[end]))[1])
        # The far end is as round as the near one, so each cuts the same corners off the rectangle.
        expected = sides.prod() - (4 / np.pi - 1) * found.area_px[end]
        area = cv2.contourArea(outline)
        is_full = np.count_nonzero(whole.mask) > CYLINDER_FILL * area
        is_whole = is_full and abs(area / expected - 1) < AREA_ERROR
        is_long = area > SHORTEST_CYLINDER * found.area_px[end]
        if is_whole and is_long and np.abs(sides / across - 1).min() < WIDTH_ERROR:
            used.update(pair)
            yield pair
