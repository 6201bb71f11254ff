"""How well whole outlines match the templates, at every rotation, in one matrix product."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from singleout.vision.region import Floats, Ints
from singleout.vision.shapes.signature import PIXEL_VARIANCE, signatures
from singleout.vision.shapes.silhouettes import Moments, Outlines, Silhouettes, Singles
from singleout.vision.shapes.templates import resample, templates

SHAPES = (
    *("circle", "ellipse", "square", "rectangle", "diamond", "triangle", "pentagon", "hexagon"),
    *("heptagon", "octagon", "semicircle", "trapezoid", "star", "cross", "heart"),
)
ANGLES = 64
FINE = 6  # templates are tabulated this many times as finely as signatures

# For each family, distances as root-mean-square shares of the radius:
#   slack   how far a drawing may stray and still be a perfect example
#   detail  in pixels: added to the distance, since a few pixels can mimic an intricate outline
#   longest the length over width beyond which it no longer looks like itself
FAMILIES = {
    "ellipse": (0.022, 0.0, 99),
    "parallelogram": (0.03, 0.0, 999),
    "triangle": (0.045, 0.0, 99),
    "pentagon": (0.024, 0.06, 3),
    "hexagon": (0.02, 0.16, 4),
    "heptagon": (0.014, 0.2, 2),
    "octagon": (0.014, 0.22, 3),
    "semicircle": (0.025, 0.13, 3),
    "trapezoid": (0.032, 0.16, 12),
    "star": (0.075, 0.15, 2),
    "cross": (0.07, 0.05, 2.5),
    "heart": (0.045, 0.2, 2),
}
SLACK, DETAIL_PX, LONGEST = np.array(list(FAMILIES.values())).T[..., None]
JITTER_PX = 0.32  # of an outline that is compressed, or not anti-aliased

EQUAL_SIDES = (1.08, 1.24)  # ratios up to which people say "circle" or "square", and no longer do
RIGHT_ANGLE = (0.04, 0.16)  # cosines at which a corner is still right, and no longer is
ON_A_CORNER = (0.7, 0.92)  # sine of twice a side's slope: from 22 to 33 degrees
SQUARE_AS_RECTANGLE = 0.6
SQUARE_AS_DIAMOND = 0.9
CIRCLE_AS_ELLIPSE = 0.25


@dataclass(frozen=True)
class Match:
    """`degrees` is SHAPES x N. `error_px` is how far each outline lies from its best template."""

    degrees: Floats
    error_px: Floats


def match(silhouettes: Silhouettes) -> Match:
    """Take each outline as the whole of its shape."""
    moments = silhouettes.moments
    radii = signatures(silhouettes.outlines, moments, ANGLES)
    bank, starts = _bank()
    likeness = np.maximum.reduceat(radii @ bank, starts, axis=1).T
    distance2 = np.maximum(2 - 2 * likeness.astype(float), 0)

    xx, xy, yy = moments.covariance.T
    mean, spread = (xx + yy) / 2 + PIXEL_VARIANCE, np.hypot((xx - yy) / 2, xy)
    elongation = np.sqrt((mean + spread) / (mean - spread))
    radius_px = np.sqrt(np.maximum(moments.area, 1) / (np.pi * elongation))
    distance2[elongation > LONGEST] = 1
    family = contest(distance2, SLACK, DETAIL_PX, radius_px)

    degrees = np.empty((len(SHAPES), len(silhouettes)))
    roundness = np.interp(elongation, EQUAL_SIDES, (1, 0))
    degrees[0] = family[0] * roundness
    degrees[1] = family[0] * np.maximum(1 - roundness, CIRCLE_AS_ELLIPSE)
    degrees[2:5] = family[1] * _parallelograms(radii, moments, radius_px)
    degrees[5:] = family[2:]
    return Match(degrees, np.sqrt(distance2.min(axis=0)) * radius_px)


def contest(distance2: Floats, slack: Floats, handicap_px: Floats, radius_px: Floats) -> Floats:
    """Degrees from squared distances (rivals x N): near in itself, and about the nearest."""
    near = (2 - np.sqrt(distance2) / np.hypot(slack, JITTER_PX / radius_px)).clip(0, 1)
    cost = distance2 + (handicap_px / radius_px) ** 2
    best = cost.min(axis=0)
    return np.asarray(near * np.exp(5 * (best - cost) / (best + 5e-5)))


def _parallelograms(radii: Singles, moments: Moments, radius_px: Floats) -> Floats:
    """Square, rectangle and diamond, from the two sides of the best parallelogram."""
    # The fourth harmonic points at the whitened square's corners; its sides lie halfway between.
    double = np.sqrt(-(radii @ _FOURTH_HARMONIC) + 1e-12)
    xx, xy, yy = moments.covariance.T
    total = xx + yy + 2 * PIXEL_VARIANCE
    stretch = (xx - yy + 2j * xy) / total
    turned = stretch * (np.abs(double) / double)
    unequal = np.abs(turned.real)
    aspect = np.sqrt((1 + unequal) / (1 - unequal))
    # A corner is uncertain by a part of a pixel at the end of the shorter side.
    skew = np.abs(turned.imag) / np.sqrt(1 - unequal**2) - 0.6 / radius_px
    equal, right = np.interp(aspect, EQUAL_SIDES, (1, 0)), np.interp(skew, RIGHT_ANGLE, (1, 0))
    tilted = np.interp(np.abs(double.imag) / np.abs(double), ON_A_CORNER, (0, 1))
    pointed = np.interp(skew, (0.02, RIGHT_ANGLE[0]), (SQUARE_AS_DIAMOND, 1))
    rectangle = right * np.maximum(1 - equal, SQUARE_AS_RECTANGLE)
    return np.array([equal * right, rectangle, equal * np.maximum(tilted * pointed, 1 - right)])


_FOURTH_HARMONIC = np.exp(8j * np.pi * np.arange(ANGLES) / ANGLES).astype(np.complex64)


@cache
def _bank() -> tuple[Singles, Ints]:
    """Every template's signature at every turn, as columns, and where each family starts."""
    every, count = list(templates()), ANGLES * FINE
    points = np.array([resample(template.corners, count) for template in every])
    blur = np.outer([template.rounding for template in every], np.fft.fftfreq(count, 1 / count))
    points = np.fft.ifft(np.fft.fft(points) * np.exp(-2 * (np.pi * blur) ** 2)) * 100
    xy = np.stack([points.real, points.imag], axis=-1).astype(np.float32)
    counts = np.full(len(every), count)
    outlines = Outlines(xy[..., 0].ravel(), xy[..., 1].ravel(), counts.cumsum() - count, counts)
    tables = signatures(outlines, Moments.of(list(xy)), count)
    columns, families = [], []
    for template, table in zip(every, tables, strict=True):
        # A spiky outline changes quickly as it turns, so it needs finer steps.
        turns = np.arange(0, count // template.symmetry, 2 if template.symmetry > 1 else 4)
        turned = table[(np.arange(0, count, FINE)[:, None] + turns) % count]
        columns.append(turned * ((1 - template.rarity**2 / 2) / np.linalg.norm(turned, axis=0)))
        families += [template.family] * len(turns)
    return np.hstack(columns), np.array([families.index(name) for name in FAMILIES])
