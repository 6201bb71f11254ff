"""The ideal outlines that shapes are compared with, as complex points x + iy."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]

POLYGONS = {"pentagon": 5, "hexagon": 6, "heptagon": 7, "octagon": 8}


class Template(NamedTuple):
    """`symmetry` turns map it onto itself. `rounding` blurs its corners, as a share of its length.

    `rarity` is added to the distance from it, so that an unusual form must fit clearly better.
    """

    family: str
    corners: Points
    symmetry: int = 1
    rounding: float = 0.0
    rarity: float = 0.0


def regular(sides: int) -> Points:
    """With a side, not a corner, facing along x."""
    return np.exp(2j * np.pi * (np.arange(sides) + 0.5) / sides)


def star(points: int, waist: float) -> Points:
    return np.asarray(regular(2 * points) * np.tile([1, waist], points))


def cross(width: float, foot: float = 1.0) -> Points:
    arm = np.array([1 - width * 1j, 1 + width * 1j, width + width * 1j])
    corners = np.concatenate([arm * 1j**turn for turn in range(4)])
    corners[:2] += foot - 1
    return corners


def mirrored(*half: complex) -> Points:
    """The polygon whose right half runs through these corners."""
    return np.array([*half, *(-np.conj(half[::-1]))])


def semicircle() -> Points:
    return np.asarray(np.exp(1j * np.linspace(0, np.pi, 33)))


def heart(lobe: float, tip: float) -> Points:
    """Two round lobes of radius 1 centred at +-`lobe`, with tangents that meet `tip` below."""
    leave = np.angle(-lobe - tip * 1j) + np.arccos(1 / np.hypot(lobe, tip))
    arc = lobe + np.exp(1j * np.linspace(leave, np.arccos(-lobe), 24))
    return mirrored(-tip * 1j, *arc)


def curved_heart() -> Points:
    """The well-known curve with a drawn-out tip."""
    t = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    height = 13 * np.cos(t) - 5 * np.cos(2 * t) - 2 * np.cos(3 * t) - np.cos(4 * t)
    return np.asarray(16 * np.sin(t) ** 3 + 1j * height)


def templates() -> Iterator[Template]:
    """Every template, with those of a family together."""
    yield Template("ellipse", regular(96), 96)
    for rounding in (0, 0.012, 0.024, 0.036):
        yield Template("parallelogram", regular(4), 4, rounding, rounding / 3)
    for rounding in (0, 0.015, 0.03, 0.045):
        yield Template("triangle", regular(3), 3, rounding, rounding / 3)
    for name, sides in POLYGONS.items():
        yield Template(name, regular(sides), sides)
        yield Template(name, regular(sides), sides, 0.11 / sides, 0.006)
        if name == "pentagon":  # a house
            yield Template(name, mirrored(1, 1 + 1.2j, 2j), rarity=0.03)
        if name == "octagon":  # a square with its corners cut
            yield Template(name, regular(8) * np.exp([0.1j, -0.1j] * 4), 4, rarity=0.012)
    yield Template("semicircle", semicircle(), rounding=0.008)
    for top in (0.3, 0.45, 0.6, 0.75):
        yield Template("trapezoid", mirrored(1, top + 1j), rarity=0.015)
    for points in (4, 5, 6, 7, 8):
        for waist in (0.3, 0.39, 0.48, 0.58, 0.7)[points > 6 : 3 if points == 4 else None]:
            yield Template("star", star(points, waist), points, 0.003, 0.02 * (points != 5))
    for width in (0.05, 0.1, 0.17, 0.25, 0.33, 0.42, 0.52):
        yield Template("cross", cross(width), 4, 0.004)
    yield Template("cross", cross(0.36), 4, 0.028, 0.01)
    yield Template("cross", cross(0.28, foot=1.8), rarity=0.03)
    for corners in (heart(0.9, 2.4), heart(0.75, 1.9), curved_heart()):
        yield Template("heart", corners, rounding=0.004, rarity=0.015)
    # Shapes with no name here, which would otherwise pass for one that has.
    yield Template("other", np.append(semicircle()[:17], 0), rounding=0.004, rarity=0.01)
    yield Template("other", np.append(np.exp(1j * np.linspace(-0.5, 3.64, 32)), -2.1j), rarity=0.01)
    yield Template("other", regular(3), 3, 0.075, 0.01)


def resample(corners: Points, count: int) -> Points:
    """`count` points evenly spaced along a closed polygon."""
    closed = np.append(corners, corners[0])
    along = np.append(0, np.abs(np.diff(closed)).cumsum())
    return np.asarray(np.interp(np.arange(count) * (along[-1] / count), along, closed))
