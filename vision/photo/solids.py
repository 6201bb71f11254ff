"""Tell cubes, cylinders and spheres from each other and from everything else."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from singleout.vision.masks import longest_contour
from singleout.vision.photo.outlines import ahead, area, normals, resample, smooth, snap, solidity
from singleout.vision.photo.patches import SIDE, Patches
from singleout.vision.photo.view import Array, View, as_xy, sample
from singleout.vision.region import Floats
from singleout.vision.scorecard import Cues, chance, scorecards

SOLIDS = ("cube", "cylinder", "sphere")
POINTS = 64
# Rings that each stand for the same area, as shares of the way from the centre to the outline.
_RINGS = np.sqrt(np.linspace(0.03, 0.95, 8)).tolist()
# The chances of being one of the solids that map to fits of 0, 0.5 and 1.
_SOLID_CHANCES = (0.05, 0.3, 0.65)


def fit_solids(patches: Patches) -> Floats:
    """Each object's fit, in [0, 1], to each of SOLIDS: 3 x N."""
    cues, cards = solid_cues(patches), scorecards("photo/solids")
    chances = np.array([chance(cards[name](cues)) for name in SOLIDS]) + 1e-9
    solid = np.interp(chances.sum(axis=0), _SOLID_CHANCES, [0, 0.5, 1])
    return np.asarray(solid * chances / chances.max(axis=0))


def solid_cues(patches: Patches) -> Cues:
    """Named evidence from each object's outline, its shading and its shadow."""
    # The patches are stacked into one tall picture.
    view = View.whole(patches.rgb.reshape(-1, SIDE, 3))
    tops = 1j * SIDE * np.arange(len(patches.rgb), dtype=np.float32)[:, None]
    contours = [longest_contour(cover >= (int(cover.max()) + 1) // 2) for cover in patches.cover]
    points = resample(contours, POINTS) + tops
    points = smooth(smooth(snap(smooth(points), view.edges, reach=3)))
    return _outline_cues(points - points.mean(axis=1, keepdims=True)) | _light_cues(view, points)


def _outline_cues(points: Array) -> Cues:
    strides = ahead(points, 3) - points
    lengths = np.abs(strides) + 1e-6
    headings = strides / lengths
    turns = np.sort(np.angle(ahead(headings, 3) * headings.conj()), axis=1)
    skew = np.mean(points**2, axis=1) / (np.mean(np.abs(points) ** 2, axis=1) + 1e-3)
    rectangles = np.array([math.prod(cv2.minAreaRect(xy)[1]) for xy in as_xy(points)])
    misses = np.log(np.sort(_misses_of_circle(points), axis=1) + 0.003)
    folds = (3, 4, 5, 6, 8, 10, 12, 14, 16, 18, 20)
    repeats = dict(zip(folds, np.abs(_repeats(headings, lengths, folds)), strict=True))
    return {
        "hollowness": np.log(1.003 - solidity(points)),
        "elongation": np.abs(skew),
        "uprightness": -skew.real,
        "share_of_rectangle": (area(points) + 1) / (rectangles + 1),
        "usual_miss_of_circle": misses[:, POINTS // 2],
        "large_miss_of_circle": misses[:, -8],
        "straight_share": (np.abs(turns) < 0.1).mean(axis=1),
        "gently_curved_share": ((turns > 0.15) & (turns < 0.45)).mean(axis=1),
        "sharp_turn": turns[:, -8],
        "sharpest_turn": turns[:, -1],
        "deepest_notch": turns[:, 0],
        "upright_sides": np.mean(np.abs(headings.imag) > 0.98, axis=1),
        "sides_in_line": np.sum([repeats[fold] ** 2 for fold in folds[4:]], axis=0),
    } | {f"sides_{fold}_fold": repeats[fold] for fold in folds[:5]}


def _misses_of_circle(points: Array) -> Array:
    """Each point's distance, in radii, from a circle through the part that nothing hides."""
    basis = np.stack([points.real, points.imag, np.ones(points.shape)], axis=2)
    squares, misses = np.abs(points[..., None]) ** 2, np.zeros(points.shape)
    for _ in range(3):
        weighted = basis.transpose(0, 2, 1) / (1 + (np.minimum(misses, 0) / 0.03) ** 2)[:, None]
        fit = np.linalg.solve(weighted @ basis + 1e-3 * np.eye(3), weighted @ squares)
        radii = np.abs(points - (fit[:, 0] + 1j * fit[:, 1]) / 2) + 1e-3
        misses = radii / np.sort(radii, axis=1)[:, POINTS // 2, None] - 1
    return np.asarray(np.abs(misses))


def _repeats(directions: Array, weights: Array, folds: Sequence[int]) -> Array:
    """How strongly, and at what phase, the directions repeat that many times in a full turn."""
    phases = np.array(folds, np.float32)[:, None, None] * np.angle(directions)
    weights = weights / (weights.sum(axis=1, keepdims=True) + 1e-6)
    return np.asarray(np.vecdot(np.cos(phases), weights) + 1j * np.vecdot(np.sin(phases), weights))


def _light_cues(view: View, points: Array) -> Cues:
    light = np.log(cv2.cvtColor(view.rgb, cv2.COLOR_RGB2GRAY) + np.float32(16))
    light = cv2.GaussianBlur(light, (3, 3), 0.6)
    centre, outward = points.mean(axis=1, keepdims=True), normals(points, 3)
    rim_at = points - 2 * outward
    spokes = np.hstack([(rim_at - centre)[:, k % 2 :: 2] * ring for k, ring in enumerate(_RINGS)])
    inside = centre + spokes
    # Slopes are in about per cent of brightness per pixel.
    dx, dy = (cv2.Sobel(light, cv2.CV_32F, *axis, scale=12) for axis in ((1, 0), (0, 1)))
    slope = sample(dx, inside) + 1j * sample(dy, inside)
    steep = np.abs(slope) + 1e-3
    steepness = np.log(np.sort(steep, axis=1) + 0.1)
    tone = np.sort(sample(light, inside), axis=1)
    half = tone.shape[1] // 2
    usual = tone[:, half, None]
    folds = (2, 4, 6, 8, 10, 12)
    creases = _repeats(slope, np.minimum(steep, 8) ** 2, folds)
    shading = _repeats(slope, np.minimum(steep, 1), folds[:4])
    sides = _repeats(outward, np.ones(points.shape), folds)
    radial = (slope * spokes.conj()).real / (np.abs(spokes) + 1e-3)
    near, far = (sample(light, points + reach * outward) for reach in (2.5, 6))
    beside = np.sort(near, axis=1)
    rim = np.sort(sample(light, rim_at) - usual, axis=1)
    core = np.sort(sample(light, inside[:, : 3 * POINTS]), axis=1)
    relief = np.log(core[:, -12] - core[:, 12] + 0.01)
    shadow = np.log(beside[:, 40] - beside[:, 6] + 0.02)
    # A curved surface slopes the same way over a distance, unlike a face, a crease or a texture.
    inner = slope[:, : 3 * POINTS].reshape(len(slope), 6, -1)
    gentle = inner / np.maximum(np.abs(inner), 1.5)
    curved = (gentle[:, 2:] * gentle[:, :-2].conj()).real.reshape(len(slope), -1)
    return {
        "relief": relief,
        "relief_or_shadow": np.maximum(relief, shadow),
        "curved": np.sort(curved, axis=1)[:, 48],
        "gentlest_shading": steepness[:, 50],
        "usual_shading": steepness[:, half],
        "steepest_shading": steepness[:, -12],
        "creased": steepness[:, -25] - steepness[:, 100],
        "range_of_light": np.log(tone[:, -20] - tone[:, 20] + 0.01),
        "range_over_texture": np.log(tone[:, -20] - tone[:, 20] + 0.01) - steepness[:, half],
        "highlight": np.log(tone[:, -2] - tone[:, -40] + 0.01),
        "even_share": (np.abs(tone - usual) < 0.03).mean(axis=1),
        "creases_one_way": np.abs(creases[0]),
        "creases_upright": creases[0].real,
        "creases_in_line": np.sum(np.abs(creases[2:]) ** 2, axis=0),
        "creases_along_sides": np.sum(creases[1:] * sides[1:].conj(), axis=0).real,
        "creases_circular": np.sum(radial**2, axis=1) / np.sum(steep**2, axis=1),
        "shading_upright": shading[0].real,
        "shading_in_line": np.sum(np.abs(shading[1:]) ** 2, axis=0),
        "domed": -np.mean(radial / (steep + 0.3), axis=1),
        "dark_rim": np.log(0.02 + np.maximum(-rim[:, 6], 0)),
        "bright_rim": np.log(0.02 + np.maximum(rim[:, -6], 0)),
        "shadow": shadow,
        "shadow_fades": np.sort(far - near, axis=1)[:, -12],
        "brightness": usual[:, 0],
    }
