"""Tell cubes, cylinders and spheres from each other and from flat things."""

import cv2
import numpy as np

from singleout.vision.photo.candidates import area, normals, resample, snap
from singleout.vision.photo.cues import Cues
from singleout.vision.photo.patches import SIDE, Patches
from singleout.vision.photo.scorecard import chance, scorecards
from singleout.vision.photo.view import Array, View, sample
from singleout.vision.region import Floats

SOLIDS = ("cube", "cylinder", "sphere")
POINTS = 64


def fit_solids(patches: Patches) -> dict[str, Floats]:
    """Each object's fit, in [0, 1], to each of SOLIDS."""
    cues, cards = solid_cues(patches), scorecards("solids")
    odds = np.exp([cards[name](cues) for name in SOLIDS])
    shares = odds / odds.sum(axis=0)
    solid = chance(cards["solid"](cues))
    fits = np.interp(shares / shares.max(axis=0), [0.1, 1], [0, 1]) * np.interp(
        solid, [0.1, 0.7], [0, 1]
    )
    return dict(zip(SOLIDS, fits, strict=True))


def solid_cues(patches: Patches) -> Cues:
    """Named evidence from each object's outline, its shading and its shadow."""
    count = len(patches.rgb)
    view = View.whole(patches.rgb.reshape(-1, SIDE, 3))
    contours = [_contour(cover) for cover in patches.cover]
    tops = 1j * SIDE * np.arange(count, dtype=np.float32)[:, None]
    hulls = [cv2.convexHull(contour) for contour in contours]
    points = resample(contours, POINTS) + tops
    points = _blur(snap(_blur(points), view.edges, reach=3))
    solidity = np.array(
        [
            (cv2.contourArea(c) + 1) / (cv2.contourArea(h) + 1)
            for c, h in zip(contours, hulls, strict=True)
        ]
    )
    return {
        "hollowness": np.log(1.01 - solidity),
        **_outline(points - tops),
        **_shading(patches, view, points),
    }


def _contour(cover: Array) -> Array:
    mask = (cover >= (int(cover.max()) + 1) // 2).view(np.uint8)
    return max(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)


def _blur(points: Array) -> Array:
    return np.asarray((np.roll(points, 1, axis=1) + points + np.roll(points, -1, axis=1)) / 3)


def _outline(points: Array) -> Cues:
    centred = points - points.mean(axis=1, keepdims=True)
    strides = np.roll(points, -3, axis=1) - points
    lengths = np.abs(strides) + 1e-6
    heading = strides / lengths
    turns = np.angle(np.roll(heading, -3, axis=1) * heading.conj())
    ranked = np.sort(turns, axis=1)
    spread, skew = np.mean(np.abs(centred) ** 2, axis=1) + 1e-3, np.mean(centred**2, axis=1)
    corners = np.ascontiguousarray(centred, np.complex64).view(np.float32).reshape(-1, POINTS, 2)
    areas = np.abs(area(centred)) + 1
    rectangles = np.array([np.prod(cv2.minAreaRect(outline)[1]) for outline in corners]) + 1
    # A circle through the convex part of the outline, which is the part that nothing hides.
    basis = np.stack([centred.real, centred.imag, np.ones(points.shape)], axis=2)
    weights = np.ones(points.shape)
    for _ in range(4):
        weighted = (basis * weights[..., None]).transpose(0, 2, 1)
        fit = np.linalg.solve(
            weighted @ basis + 1e-3 * np.eye(3), weighted @ np.abs(centred[..., None]) ** 2
        )
        radii = np.abs(centred - (fit[:, 0] + 1j * fit[:, 1]) / 2) + 1e-3
        misses = radii / np.median(radii, axis=1, keepdims=True) - 1
        weights = 1 / (1 + (np.minimum(misses, 0) / 0.03) ** 2)
    misses = np.sort(np.abs(misses), axis=1)
    cues = {
        "elongation": np.abs(skew) / spread,
        "uprightness": -skew.real / spread,
        "share_of_rectangle": areas / rectangles,
        "usual_miss_of_circle": np.log(misses[:, POINTS // 2] + 0.003),
        "large_miss_of_circle": np.log(misses[:, -8] + 0.003),
        "straight_share": (np.abs(turns) < 0.1).mean(axis=1),
        "gently_curved_share": ((turns > 0.15) & (turns < 0.45)).mean(axis=1),
        "usual_turn": ranked[:, POINTS // 2],
        "sharp_turn": ranked[:, -8],
        "sharpest_turn": ranked[:, -1],
        "deepest_notch": ranked[:, 0],
        "upright_sides": np.mean(heading.imag**32, axis=1),
        "sides_in_line": np.sum(np.abs(_harmonics(heading, lengths, range(8, 22, 2))) ** 2, axis=0),
    }
    folds = (2, 3, 4, 5, 6, 8)
    cues |= {
        f"sides_{n}_fold": np.abs(h)
        for n, h in zip(folds, _harmonics(heading, lengths, folds), strict=True)
    }
    return cues


def _harmonics(headings: Array, weights: Array, folds) -> Array:
    """How strongly the directions repeat each number of times in a full turn."""
    angles, weights = np.angle(headings), weights / (weights.sum(axis=1, keepdims=True) + 1e-6)
    phases = np.array(folds, np.float32)[:, None, None] * angles
    return np.asarray(
        (np.cos(phases) * weights).sum(axis=2) + 1j * (np.sin(phases) * weights).sum(axis=2)
    )


def _shading(patches: Patches, view: View, points: Array) -> Cues:
    light = cv2.GaussianBlur(
        np.log(cv2.cvtColor(view.rgb, cv2.COLOR_RGB2GRAY) + np.float32(16)), (3, 3), 0.6
    )
    slopes = cv2.merge([cv2.Sobel(light, cv2.CV_32F, *axis, scale=12) for axis in ((1, 0), (0, 1))])
    centre, outward = points.mean(axis=1, keepdims=True), normals(points, 3)
    rings = [
        centre + (points - 2 * outward - centre)[:, k % 2 :: 2] * share
        for k, share in enumerate(np.sqrt(np.linspace(0.03, 0.95, 8)).tolist())
    ]
    inside = np.concatenate(rings, axis=1)
    slope = sample(slopes, inside).view(np.complex64)[..., 0]
    steep = np.abs(slope) + 1e-3
    ranked = np.log(np.sort(steep, axis=1) + 0.1)
    tone = np.sort(sample(light, inside), axis=1)
    middle = tone[:, 128, None]
    folds = (2, 4, 6, 8, 10, 12)
    creases = _harmonics(slope, np.minimum(steep, 8) ** 2, folds)
    sides = _harmonics(outward, np.ones(points.shape), folds)
    radial = (slope * (inside - centre).conj()).real / (np.abs(inside - centre) + 1e-3)
    near, far = (sample(light, points + reach * outward) for reach in (2.5, 6))
    near_ranked = np.sort(near, axis=1)
    rim = np.sort(sample(light, points - 2 * outward) - middle, axis=1)
    return {
        "gentlest_shading": ranked[:, 50],
        "usual_shading": ranked[:, 128],
        "steepest_shading": ranked[:, -12],
        "creased": ranked[:, -25] - ranked[:, 100],
        "range_of_light": np.log(tone[:, -20] - tone[:, 20] + 0.01),
        "highlight": np.log(tone[:, -2] - tone[:, -40] + 0.01),
        "even_share": (np.abs(tone - middle) < 0.03).mean(axis=1),
        "creases_one_way": np.abs(creases[0]),
        "creases_upright": creases[0].real,
        "creases_in_line": np.sum(np.abs(creases[2:]) ** 2, axis=0),
        "creases_along_sides": np.sum(creases[1:] * sides[1:].conj(), axis=0).real,
        "shading_upright": _harmonics(slope, np.minimum(steep, 1), (2,))[0].real,
        "shading_in_line": np.sum(
            np.abs(_harmonics(slope, np.minimum(steep, 1), (4, 6, 8))) ** 2, axis=0
        ),
        "domed": -np.mean(radial / (steep + 0.3), axis=1),
        "creases_circular": np.sum(radial**2, axis=1) / np.sum(steep**2, axis=1),
        "dark_rim": np.log(0.02 + np.maximum(-rim[:, 6], 0)),
        "bright_rim": np.log(0.02 + np.maximum(rim[:, -6], 0)),
        "shadow": np.log(near_ranked[:, 40] - near_ranked[:, 6] + 0.02),
        "shadow_fades": np.sort(far - near, axis=1)[:, -12],
        "brightness": middle[:, 0],
    }
