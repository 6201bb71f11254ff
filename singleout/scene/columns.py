"""The named columns that terms read, derived from measurements when first needed."""

from collections.abc import Callable, Iterator, Mapping
from typing import cast

import cv2
import numpy as np

from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats

Group = dict[str, Floats]
EM = 1.35  # type size over the height of a capital
LUMA = np.array([0.299, 0.587, 0.114])


def color_columns(rgb: Floats) -> Group:
    """Hue in degrees and the other colour columns in [0, 1], from N x 3 sRGB in 0 to 255."""
    unit = rgb / 255
    hsb = cv2.cvtColor(unit[None].astype(np.float32), cv2.COLOR_RGB2HSV)[0] if len(rgb) else unit
    hue, saturation, brightness = cast(Floats, hsb.T.astype(float))
    return {
        "hue": hue,
        "saturation": saturation,
        "brightness": brightness,
        "chroma": saturation * brightness,
        "lightness": np.sqrt(unit**2 @ LUMA),
        "red": unit[:, 0],
        "green": unit[:, 1],
        "blue": unit[:, 2],
    }


def _color(measured: Measurements) -> Group:
    assert measured.rgb is not None
    return color_columns(measured.rgb)


def _place(measured: Measurements) -> Group:
    x, y = (measured.centroid_xy / measured.size).T
    return {"x": x, "y": y, "base": measured.xyxy[:, 3] / measured.size[1]}


def _polar(measured: Measurements) -> Group:
    x, y = (2 * measured.centroid_xy / measured.size - 1).T
    angle = np.arctan2(x, -y)
    return {
        "radius": np.hypot(x, y),
        "bearing": np.degrees(angle) % 360,
        "diagonality": np.abs(np.sin(2 * angle)),
    }


def _filled(values: Floats) -> Floats:
    """Holes in depth get a typical value; phrases that would hinge on one are not understood."""
    known = values[np.isfinite(values)]
    return np.where(np.isfinite(values), values, np.median(known) if len(known) else 1.0)


def _size(measured: Measurements) -> Group:
    side_px = np.sqrt(np.maximum(measured.area_px, 1e-6))
    if "letter" in measured.fits:
        # An I is as large as a W, so a character goes by the height of its type.
        glyph = np.maximum(measured.fits["letter"], measured.fits["digit"]) >= 0.5
        side_px = np.where(glyph, EM * (measured.xyxy[:, 3] - measured.xyxy[:, 1]), side_px)
    seen = np.log(side_px)
    return {
        "size": seen if measured.extent_m is None else np.log(_filled(measured.extent_m)),
        "extent": side_px / (measured.size[0] * measured.size[1]) ** 0.5,
        "dominance": seen - seen.max(initial=-np.inf),
    }


def _form(measured: Measurements) -> Group:
    sides = np.maximum(measured.xyxy[:, 2:] - measured.xyxy[:, :2], 1e-3)
    width, height = np.log(sides).T
    length = np.maximum(width, height)
    thickness = np.log(np.maximum(measured.area_px, 1e-6)) - length
    to_metres = _size(measured)["size"] - (length + thickness) / 2
    return {
        "width": width + to_metres,
        "height": height + to_metres,
        "length": length + to_metres,
        "thickness": thickness + to_metres,
        "aspect": width - height,
        "elongation": length - thickness,
    }


def _isolation(measured: Measurements) -> Group:
    from scipy.spatial import KDTree

    if len(measured) < 2:
        return {"isolation": np.ones(len(measured))}
    distance, _ = KDTree(measured.centroid_xy).query(measured.centroid_xy, 2)
    return {"isolation": (distance[:, 1] - np.sqrt(measured.area_px)) / np.hypot(*measured.size)}


def _peers(measured: Measurements) -> Group:
    labels = list(measured.labels or [None] * len(measured))
    _, kind, counts = np.unique(np.array(labels, str), return_inverse=True, return_counts=True)
    return {"peers": (counts[kind] > 1).astype(float)}


def _depth(measured: Measurements) -> Group:
    assert measured.position_m is not None
    return {"depth": np.log(_filled(measured.position_m[:, 2]))}


GROUPS: dict[Callable[[Measurements], Group], str] = {
    _color: "hue saturation brightness chroma lightness red green blue",
    _place: "x y base",
    _polar: "radius bearing diagonality",
    _size: "size extent dominance",
    _form: "width height length thickness aspect elongation",
    _isolation: "isolation",
    _peers: "peers",
    _depth: "depth",
}
MAKERS = {name: group for group, names in GROUPS.items() for name in names.split()}


class Columns(Mapping[str, Floats]):
    """The built-in columns that `measured` can supply, its finder's own, and those `added`."""

    def __init__(self, measured: Measurements, added: Mapping[str, Callable[[], Floats]]) -> None:
        self._measured, self._added = measured, added
        self._made: Group = dict(measured.columns)
        lacking = (measured.rgb is None and _color, measured.position_m is None and _depth)
        self._names = {name for name, maker in MAKERS.items() if maker not in lacking}
        self._names.update(added, measured.columns)
        if taken := MAKERS.keys() & measured.columns.keys():
            raise ValueError(f"{min(taken)!r} is a built-in column; give yours another name")

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> Floats:
        if name not in self._names:
            raise KeyError(name)
        if name not in self._made:
            if name in self._added:
                self._made[name] = self._added[name]()
            else:
                self._made.update(MAKERS[name](self._measured))
        return self._made[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
