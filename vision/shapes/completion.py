"""Which shape a partly hidden outline belongs to.

Every model, from several starting turns, is fitted by Gauss-Newton to the points that are surely
the object's own edge. The hidden points need only lie inside it.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from singleout.vision.region import Floats, Ints, Mask
from singleout.vision.shapes import templates
from singleout.vision.shapes.matching import (
    CIRCLE_AS_ELLIPSE,
    EQUAL_SIDES,
    SHAPES,
    SQUARE_AS_RECTANGLE,
    contest,
)
from singleout.vision.shapes.silhouettes import Singles
from singleout.vision.shapes.templates import Points, regular

POINTS = 56  # of an outline, enough to tell an octagon from a circle
TABLE = 720
STEPS = 14
SLACK = 0.022  # of the radius: tighter than for whole outlines, as part of one is easier to fit
GUESS_PX = 0.22  # the handicap for supposing that as much is hidden as is seen
MOST_HIDDEN = (2.6, 4.0)  # whole area over seen area: from believable to not


class Model(NamedTuple):
    """`freedom` is 0 to only turn and scale, 1 to stretch as well, and 2 to shear too."""

    name: str
    corners: Points
    symmetry: int
    handicap_px: float
    freedom: int = 0


def _models() -> list[Model]:
    return [
        Model("circle", regular(180), 12, 0.0),
        Model("ellipse", regular(180), 4, 0.12, freedom=1),
        Model("square", regular(4), 4, 0.0),
        Model("rectangle", regular(4), 2, 0.1, freedom=1),
        Model("diamond", regular(4) * np.exp(0.25j * np.pi), 2, 0.2, freedom=1),
        Model("triangle", regular(3), 3, 0.0),
        Model("triangle", regular(3), 3, 0.14, freedom=2),
        Model("pentagon", regular(5), 5, 0.08),
        Model("hexagon", regular(6), 6, 0.18),
        Model("heptagon", regular(7), 6, 0.24),
        Model("octagon", regular(8), 6, 0.24),
        Model("semicircle", templates.semicircle() - 0.42j, 1, 0.1),
        *(Model("star", templates.star(5, waist), 4, 0.15) for waist in (0.38, 0.45, 0.52)),
        *(Model("cross", templates.cross(width), 4, 0.1) for width in (0.25, 0.33, 0.42)),
        Model("heart", templates.heart(0.85, 2.2) + 0.3j, 1, 0.25),
    ]


@dataclass(frozen=True)
class _Starts:
    """A row for each model at each starting turn; `radius` and `normal` tabulate it by angle."""

    shape: Ints
    turn: Floats
    handicap_px: Floats
    freedom: Ints
    row: Ints
    radius: Floats
    normal: Points


@cache
def _starts() -> _Starts:
    models = _models()
    angles = (np.arange(TABLE) + 0.5) * (2 * np.pi / TABLE) - np.pi
    dense = [templates.resample(model.corners, 2 * TABLE) for model in models]
    radius = np.array([np.interp(angles, np.angle(z), np.abs(z), period=2 * np.pi) for z in dense])
    radius /= np.sqrt((radius**2).mean(axis=1, keepdims=True))  # so that each has area pi
    edge = radius * np.exp(1j * angles)
    normal = -1j * (np.roll(edge, -1, axis=1) - np.roll(edge, 1, axis=1))
    pairs = [(i, k) for i, model in enumerate(models) for k in range(0, 360 // model.symmetry, 30)]
    row, degrees = np.array(pairs).T
    return _Starts(
        shape=np.array([SHAPES.index(model.name) for model in models])[row],
        turn=np.radians(degrees),
        handicap_px=np.array([model.handicap_px for model in models])[row],
        freedom=np.array([model.freedom for model in models])[row],
        row=row[:, None] * TABLE,
        radius=radius.ravel(),
        normal=(normal / np.abs(normal)).ravel(),
    )


def complete(
    outline: Singles, hidden: Mask, centroid_xy: Floats, area_px: float
) -> tuple[Floats, float]:
    """One outline's fit to each of SHAPES, and its distance in pixels from the best of them.

    Its `hidden` points may be another object's edge.
    """
    starts, radius_px = _starts(), np.sqrt(area_px / np.pi)
    chosen = np.linspace(0, len(outline), min(POINTS, len(outline)), endpoint=False).astype(int)
    points = (outline[chosen] - centroid_xy) @ np.array([1, 1j]) / radius_px
    distance2, growth, aspect = _fit(points, hidden[chosen], starts)

    # A stretched model that came out unstretched only repeats the plain one.
    distance2[(starts.freedom == 1) & (aspect < np.mean(EQUAL_SIDES))] = 1
    guess_px = GUESS_PX * np.log(np.maximum(growth, 1))
    handicap2 = (starts.handicap_px**2 + guess_px**2) / radius_px**2
    fits = contest(distance2[:, None], np.array(SLACK), handicap2[:, None], np.array(radius_px))
    degrees = np.zeros(len(SHAPES))
    np.maximum.at(degrees, starts.shape, fits[:, 0] * np.interp(growth, MOST_HIDDEN, (1, 0)))
    for kind, special, share in (
        ("rectangle", "square", SQUARE_AS_RECTANGLE),
        ("ellipse", "circle", CIRCLE_AS_ELLIPSE),
    ):
        index = SHAPES.index(kind)
        degrees[index] = max(degrees[index], share * degrees[SHAPES.index(special)])
    return degrees, float(np.sqrt(distance2[fits.argmax()]) * radius_px)


def _fit(points: Points, hidden: Mask, starts: _Starts) -> tuple[Floats, Floats, Floats]:
    """For each start: mean squared distance, area over the area seen, and length over width."""
    # Columns: shift in x and y, turn, log scale, log stretch, shear. They map points to the model.
    pose = np.zeros((len(starts.turn), 6))
    pose[:, 2] = starts.turn
    turned = points * np.exp(1j * starts.turn)[:, None]
    pose[:, 4] = (starts.freedom == 1) * np.log(turned.imag.std(1) / turned.real.std(1)) / 2
    free = np.column_stack([np.ones((len(pose), 4)), starts.freedom > 0, starts.freedom > 1])
    damping = 0.003 * len(points) * np.eye(6)
    for _ in range(STEPS):
        shift_x, shift_y, turn, scale, stretch, shear = pose.T[..., None]
        turned = points * np.exp(1j * turn)
        wide, tall = np.exp(scale + stretch), np.exp(scale - stretch)
        x, y = wide * turned.real, tall * turned.imag
        placed = x + shear * y + shift_x + 1j * (y + shift_y)
        at = starts.row + ((np.angle(placed) + np.pi) * (TABLE / 2 / np.pi)).astype(int) % TABLE
        nx, ny = starts.normal[at].real, starts.normal[at].imag
        along_normal = nx * placed.real + ny * placed.imag
        outside = (1 - starts.radius[at] / (np.abs(placed) + 1e-9)) * along_normal
        sheared = ny + shear * nx
        weight = (~hidden | (outside > 0)) / np.hypot(nx * wide, sheared * tall)
        spin = sheared * tall * turned.real - nx * wide * turned.imag
        grow, squeeze = nx * x + sheared * y - outside, nx * x - sheared * y
        slopes = np.stack([nx, ny, spin, grow, squeeze, nx * y], axis=1)
        slopes *= weight[:, None] * free[..., None]
        error = outside * weight
        step = np.linalg.solve(slopes @ slopes.mT + damping, slopes @ error[..., None])
        pose -= step[..., 0].clip(-0.3, 0.3)
    distance2 = (error**2).sum(axis=1) / np.count_nonzero(~hidden)
    return distance2, np.exp(-2 * pose[:, 3]), np.exp(2 * np.abs(pose[:, 4]))
