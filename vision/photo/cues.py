"""Named evidence that an outline is one whole object, with one entry per candidate.

Cues are ranks among the points round an outline, so a highlight or a neighbour that spoils a few
points changes little. Most are logarithms, so that a difference of two is a ratio.
"""

import cv2
import numpy as np

from singleout.vision.boxes import iou_table
from singleout.vision.photo.candidates import POINTS, Candidates, propose
from singleout.vision.photo.network import object_maps, partitions
from singleout.vision.photo.outlines import (
    ahead,
    area,
    bounds,
    normals,
    resample,
    share_on_frame,
    solidity,
)
from singleout.vision.photo.view import NEUTRAL, PLAIN_EDGE, Array, View, sample
from singleout.vision.scorecard import Cues

QUARTER, HALF = POINTS // 4, POINTS // 2
OUTSIDE_PX = 5  # clear of the network's own blur
# How far in the core is sampled, point by point, in girths.
_CORE_DEPTHS = np.tile(np.array([0.75, 0.35, 0.55, 0.3], np.float32), QUARTER)


def examine(view: View) -> tuple[Candidates, Cues, Array]:
    """The candidates, their cues, and their colours; no cues if there are no candidates."""
    maps = object_maps(view.rgb)
    ways = partitions(maps, view.size)
    found = propose(view, [contour for contours in ways for contour in contours])
    if not len(found):
        return found, {}, np.empty(0)
    cues, colors = _outline_cues(found, view)
    return found, cues | _network_cues(found, view, maps, ways), colors


def _outline_cues(found: Candidates, view: View) -> tuple[Cues, Array]:
    """The cues, and each candidate's typical colour as red-green + i yellow-blue."""
    points, outward = found.points, normals(found.points, 2)
    areas, perimeters = area(points), np.abs(ahead(points, 1) - points).sum(axis=1)
    # The radius of a disc, and the width of a rod.
    girths = (2 * areas / perimeters)[:, None]
    clear_of_edge = np.clip(0.23 * girths, 2.2, 8) * outward
    core_at, outer_at = points - girths * _CORE_DEPTHS * outward, points + 1.3 * clear_of_edge
    core, rim, outer = (_tones(view, at) for at in (core_at, points - clear_of_edge, outer_at))
    tone = np.sort(np.concatenate([rim, core], axis=2), axis=2)[..., POINTS, None]
    around = np.sort(outer, axis=2)[..., HALF, None]

    edge = _ranked(sample(view.edges, points))
    outer_edges = _ranked(sample(view.edges, outer_at + outward))
    color_gaps = _color(tone - outer)
    color_step, color_spread = _ranked(color_gaps), _ranked(_color(core - tone))

    scene = np.moveaxis(view.tones[::4, ::4], 2, 0)
    border = np.concatenate([scene[:, 0], scene[:, -1], scene[..., 0], scene[..., -1]], axis=1)
    apart = _color(tone - np.median(border, axis=1)[:, None, None])
    scene_cells, rim_cells = _cells(scene), _cells(rim)
    rarity = _rarity(scene_cells)
    cues = {
        **_form(points, areas, perimeters),
        "cuts": found.cuts,
        "mean_edge": edge.mean(axis=1),
        "weakest_edge": edge[:, 2],
        "edge_unevenness": edge[:, -QUARTER] - edge[:, 2],
        "inner_edges": _ranked(sample(view.edges, core_at))[:, HALF] - edge[:, HALF],
        "outer_edges": outer_edges[:, HALF] - edge[:, HALF],
        "calmest_around": outer_edges[:, QUARTER],
        "lightness": tone[2, :, 0],
        "lighter_than_around": (tone - around)[2, :, 0],
        "light_spread": _ranked(np.abs(core[2] - tone[2]))[:, -QUARTER],
        "chroma": np.log1p(_color(tone - NEUTRAL)[:, 0]),
        "chroma_around": np.log1p(_color(around - NEUTRAL)[:, 0]),
        "color_apart_from_border": np.log1p(apart[:, 0]),
        "weak_color_step": color_step[:, QUARTER],
        "color_spread": color_spread[:, -4],
        "color_spread_over_step": color_spread[:, -5] - color_step[:, HALF],
        "share_with_same_color_outside": (color_gaps < 0.4 * apart).mean(axis=1),
        "rarity": rarity[rim_cells].mean(axis=1),
        "rarity_around": rarity[_cells(outer)].mean(axis=1),
        "rarity_on_border": _rarity(_cells(border))[rim_cells].mean(axis=1),
        "scene_edges": np.full(len(found), np.mean(view.edges[::4, ::4] > PLAIN_EDGE)),
        "scene_variety": np.full(len(found), rarity[scene_cells].mean()),
    }
    return cues, (tone[0, :, 0] - NEUTRAL) + 1j * (tone[1, :, 0] - NEUTRAL)


def _network_cues(found: Candidates, view: View, maps: Array, ways: list[list[Array]]) -> Cues:
    """What the network makes of each outline, and how nearly its `ways` of parting agree."""
    points, outward = found.points, normals(found.points, 2)
    girths = (2 * area(points) / np.abs(ahead(points, 1) - points).sum(axis=1))[:, None]
    maps = cv2.resize(maps, view.size)
    inner, on, outer = (
        np.sort(sample(maps, at), axis=1)
        for at in (points - girths * _CORE_DEPTHS * outward, points, points + OUTSIDE_PX * outward)
    )
    boxes = bounds(points)
    agreement = np.zeros((len(ways), len(found)))
    for row, contours in zip(agreement, ways, strict=True):
        if contours:
            row[:] = iou_table(boxes, bounds(resample(contours, POINTS))).max(axis=1)
    return {
        "learned": found.learned.astype(float),
        "share_on_frame": share_on_frame(points, view.size),
        "object_inside": inner[..., 0].mean(axis=1),
        "object_outside": outer[..., 0].mean(axis=1),
        "border_along": on[..., 1].mean(axis=1),
        "weakest_border": on[:, 3, 1],
        "border_inside": inner[:, -4, 1],
        "core_inside": inner[..., 2].mean(axis=1),
        "core_along": on[:, -4, 2],
        "best_agreement": agreement.max(axis=0),
        "usual_agreement": agreement.mean(axis=0),
    }


def _form(points: Array, areas: Array, perimeters: Array) -> Cues:
    """Cues from the outline alone."""
    points = points - points.mean(axis=1, keepdims=True)
    strides = ahead(points, 2) - points
    turns = np.sort(np.angle(ahead(strides, 2) * strides.conj()), axis=1)
    spread, skew = np.mean(np.abs(points) ** 2, axis=1), np.abs(np.mean(points**2, axis=1))
    power = np.abs(np.fft.fft(points, axis=1)) ** 2
    power /= power.sum(axis=1, keepdims=True)
    return {
        "size": np.log(areas) / 2,
        "hollowness": np.log(1.003 - solidity(points)),
        "slenderness": np.log(perimeters**2 / (4 * np.pi * areas) - 0.98),
        "elongation": np.log((spread + skew) / (spread - skew + 1e-3)) / 2,
        "sharpest_notch": -turns[:, 0],
        "sharpest_corner": turns[:, -1],
        "inward_turning": np.log(0.1 - np.minimum(turns, 0).sum(axis=1)),
        # An outline that a half turn maps onto itself has only odd harmonics.
        "lopsidedness": np.log(1e-5 + power[:, 2::2].sum(axis=1)),
        "roughness": np.log(1e-5 + power[:, 6:-5].sum(axis=1)),
    }


def _tones(view: View, points: Array) -> Array:
    """3 x N x POINTS."""
    return np.ascontiguousarray(np.moveaxis(sample(view.tones, points), 2, 0))


def _color(tones: Array) -> Array:
    """The size of a difference of tones, lightness apart."""
    return np.asarray(np.sqrt(tones[0] ** 2 + tones[1] ** 2))


def _ranked(values: Array) -> Array:
    return np.asarray(np.log1p(np.sort(values, axis=1)))


def _cells(tones: Array) -> Array:
    """Where each tone falls in a grid of 32 x 32 colours by 16 lightnesses."""
    levels = tones.astype(np.int16)
    return np.asarray((levels[0] >> 3 << 9) + (levels[1] >> 3 << 4) + (levels[2] >> 4), np.intp)


def _rarity(cells: Array) -> Array:
    """For each cell of the grid, minus the log of the share of `cells` in or near it."""
    shares = np.bincount(cells.ravel(), minlength=32 * 32 * 16).astype(np.float32) / cells.size
    blurred = cv2.GaussianBlur(shares.reshape(32, 32, 16), (3, 3), 0.6)
    return np.asarray(-np.log(blurred.ravel() + 3e-4))
