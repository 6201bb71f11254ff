"""Named evidence that an outline is one whole object, with one entry per candidate."""

import cv2
import numpy as np

from singleout.vision.photo.candidates import POINTS, Candidates, area, normals
from singleout.vision.photo.view import Array, View, sample

Cues = dict[str, Array]
QUARTER = POINTS // 4


def outline_cues(found: Candidates, view: View) -> tuple[Cues, Array]:
    """The cues, and each candidate's typical tone."""
    points = found.points
    size = np.sqrt(area(points))
    outward = normals(points, 2)
    centre = points.mean(axis=1, keepdims=True)
    deep = np.clip(0.12 * size, 2.5, 8)[:, None] * outward

    def tones(at: Array) -> Array:
        return np.ascontiguousarray(np.moveaxis(sample(view.tones, at), 2, 0))

    rim, halo = tones(points - 1.5 * outward), tones(points + 1.5 * outward)
    inner, outer = tones(points - deep), tones(points + 1.3 * deep)
    core_at = centre + (points - centre) * np.tile(np.float32([0.2, 0.65, 0.45, 0.75]), QUARTER)
    core = tones(core_at)
    tone = np.sort(np.concatenate([inner, core], axis=2), axis=2)[..., POINTS, None]
    around = np.sort(outer, axis=2)[..., POINTS // 2, None]

    def color(d: Array) -> Array:
        return np.sqrt(d[0] ** 2 + d[1] ** 2)

    def whole(d: Array) -> Array:
        return np.sqrt(d[0] ** 2 + d[1] ** 2 + d[2] ** 2)

    def ranked(values: Array) -> Array:
        return np.log1p(np.sort(values, axis=1))

    edge = ranked(sample(view.edges, points))
    step, wide = whole(rim - halo), whole(inner - outer)
    color_step = ranked(color(tone - outer))
    color_spread = ranked(color(core - tone))
    rim_spread = ranked(color(inner - tone))
    light_spread = ranked(np.abs(core[2] - tone[2]))
    core_edges = ranked(sample(view.edges, core_at))
    outer_edges = ranked(sample(view.edges, points + 1.3 * deep + outward))
    width, height = view.size
    x, y = points.real, points.imag
    framed = (np.minimum(x, width - 1 - x) < 2.5) | (np.minimum(y, height - 1 - y) < 2.5)
    coarse = np.moveaxis(view.tones[::4, ::4], 2, 0)
    border = np.concatenate(
        [
            coarse[:, [1 % coarse.shape[1], -1]].reshape(3, -1),
            coarse[:, :, [1 % coarse.shape[2], -1]].reshape(3, -1),
        ],
        axis=1,
    )
    common, marginal = _rarity(coarse), _rarity(border)
    saturation = color(tone - np.median(border, axis=1)[:, None, None])[:, 0]
    mid = POINTS // 2
    contrast = np.log1p(whole(tone - around)[:, 0])
    one = np.ones(len(points))
    cues = {
        **_form(points),
        "size": np.log(size),
        "votes": np.log(found.votes),
        "share_on_frame": framed.mean(axis=1),
        "weakest_edge": edge[:, 2],
        "weak_edge": edge[:, QUARTER],
        "mean_edge": edge.mean(axis=1),
        "edge_over_strongest": edge.mean(axis=1) - edge.mean(axis=1).max(),
        "weak_step": ranked(step)[:, 4],
        "weak_wide_step": ranked(wide)[:, 5],
        "sharpness": edge.mean(axis=1) - np.log1p(wide).mean(axis=1),
        "contrast": contrast,
        "least_color_step": color_step[:, 3],
        "weak_color_step": color_step[:, QUARTER],
        "color_step": color_step[:, mid],
        "color_step_shortfall": color_step[:, -QUARTER] - color_step[:, 5],
        "lighter_than_around": (tone[2] - around[2])[:, 0],
        "lightness": tone[2, :, 0],
        "color_apart_from_border": np.log1p(saturation),
        "chroma": np.log1p(color(tone - 128)[:, 0]),
        "chroma_over_around": (color(tone - 128) - color(around - 128))[:, 0],
        "chroma_around": np.log1p(color(around - 128)[:, 0]),
        "color_spread": color_spread[:, -4],
        "color_spread_over_step": color_spread[:, -5] - color_step[:, mid],
        "rim_spread_over_step": rim_spread[:, -5] - color_step[:, mid],
        "light_spread": light_spread[:, -QUARTER],
        "inner_edges": core_edges[:, mid] - edge[:, mid],
        "strong_inner_edges": core_edges[:, -4] - edge[:, mid],
        "outer_edges": outer_edges[:, mid] - edge[:, mid],
        "calm_around": outer_edges[:, QUARTER],
        "spread_around": ranked(whole(outer - around))[:, mid] - contrast,
        "rim_like_around": (whole(inner - around) < 0.35 * whole(tone - around) + 2).mean(axis=1),
        "around_like_inside": (color(outer - tone) < 0.4 * saturation[:, None]).mean(axis=1),
        "rarity": common[_cell(inner)].mean(axis=1),
        "rarity_around": common[_cell(outer)].mean(axis=1),
        "rarity_on_border": marginal[_cell(inner)].mean(axis=1),
        "rarity_on_border_around": marginal[_cell(outer)].mean(axis=1),
        "scene_edges": one * np.mean(view.edges[::4, ::4] > 10),
        "scene_variety": one * common[_cell(coarse)].mean(),
    }
    return cues, tone[..., 0].T


def _form(points: Array) -> Cues:
    """Cues from the outline alone."""
    points = points - points.mean(axis=1, keepdims=True)
    areas = area(points)
    corners = points.view(np.float32).reshape(len(points), POINTS, 2)
    hull = np.array([cv2.contourArea(cv2.convexHull(outline)) for outline in corners])
    sides = np.roll(points, -1, axis=1) - points
    strides = np.roll(points, -2, axis=1) - points
    turns = np.angle(np.roll(strides, -2, axis=1) * strides.conj())
    spread, skew = np.mean(np.abs(points) ** 2, axis=1), np.abs(np.mean(points**2, axis=1))
    power = np.abs(np.fft.fft(points, axis=1)) ** 2
    power /= power.sum(axis=1, keepdims=True)
    return {
        "hollowness": np.log(1.003 - np.minimum(areas / hull, 1)),
        "raggedness": np.log(np.abs(sides).sum(axis=1) ** 2 / (4 * np.pi * areas) - 0.98),
        "elongation": np.log((spread + skew) / (spread - skew + 1e-3)) / 2,
        "sharpest_notch": -turns.min(axis=1),
        "sharpest_corner": turns.max(axis=1),
        "inward_turning": np.log(0.1 - np.minimum(turns, 0).sum(axis=1)),
        "lopsidedness": np.log(1e-5 + power[:, 2::2].sum(axis=1)),
        "roughness": np.log(1e-5 + power[:, 6:-5].sum(axis=1)),
    }


def _cell(tones: Array) -> Array:
    cells = tones.astype(np.intp)
    return np.asarray((cells[0] >> 3 << 9) + (cells[1] >> 3 << 4) + (cells[2] >> 4))


def _rarity(tones: Array) -> Array:
    """For each cell of colours, minus the log of the share of `tones` that lie in or near it."""
    shares = np.bincount(_cell(tones).ravel(), minlength=32 * 32 * 16) / tones[0].size
    shares = cv2.GaussianBlur(shares.astype(np.float32).reshape(32, 32, 16), (3, 3), 0.6)
    return np.asarray(-np.log(shares.ravel() + 3e-4))
