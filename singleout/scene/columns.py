"""The named columns that terms read, derived from measurements when first needed."""

from collections.abc import Callable, Iterator, Mapping
from typing import cast

import cv2
import numpy as np

from singleout.vision.flat.hollows import OPEN
from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats
from singleout.vision.shapes.orientation import POINTED, Pose, pose_of

Group = dict[str, Floats]
EM, X_EM = 1.35, 1.85  # type size over the height of a capital, and of these letters
X_HIGH = frozenset("acemnorsuvwxz")
MAYBE_POINTED = 0.3  # the fit to a pointed shape from which its point is sought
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
        ems = [X_EM if text in X_HIGH else EM for text in measured.texts or [None] * len(measured)]
        side_px = np.where(glyph, ems * (measured.xyxy[:, 3] - measured.xyxy[:, 1]), side_px)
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


def _poses(measured: Measurements) -> Group:
    assert measured.masks is not None
    shapes: list[str | None] = [None] * len(measured)
    pointedness = np.zeros(len(measured))
    if _has_outlines(measured):
        names = list(POINTED)
        fits = np.array([measured.fits[name] for name in names])
        pointedness = fits.max(axis=0)
        for index in np.flatnonzero(pointedness >= MAYBE_POINTED):
            shapes[index] = names[fits[:, index].argmax()]
    poses = np.reshape(list(map(pose_of, measured.masks, shapes)), (-1, len(Pose._fields)))
    columns = dict(zip(Pose._fields, poses.T.astype(float), strict=True))
    return columns | {"pointedness": pointedness * (pointedness >= MAYBE_POINTED)}


def _has_outlines(measured: Measurements) -> bool:
    """Whether objects are known by their outlines. A person's does not say where they face."""
    has_names = measured.labels is not None or measured.roles
    return not has_names and all(name in measured.fits for name in POINTED)


def _hollowness(measured: Measurements) -> Group:
    return {"hollowness": measured.columns[OPEN]}


def has_views(measured: Measurements) -> bool:
    """Whether the pretrained models have looked at the objects, whoever found them."""
    features = measured.features
    return features is not None and all(hasattr(each, "photograph") for each in features)


def _lacking(measured: Measurements) -> list[str]:
    """The built-in columns that these measurements cannot supply."""
    # A model that judges looks is left to judge poses too.
    has_poses = measured.masks is not None and not has_views(measured)
    available = {
        GROUPS[_color]: measured.rgb is not None,
        GROUPS[_depth]: measured.position_m is not None,
        GROUPS[_poses]: has_poses,
        "rightward upward pointedness": _has_outlines(measured),
        GROUPS[_hollowness]: OPEN in measured.columns,
    }
    return [name for names, present in available.items() if not present for name in names.split()]


GROUPS: dict[Callable[[Measurements], Group], str] = {
    _color: "hue saturation brightness chroma lightness red green blue",
    _place: "x y base",
    _polar: "radius bearing diagonality",
    _size: "size extent dominance",
    _form: "width height length thickness aspect elongation",
    _isolation: "isolation",
    _peers: "peers",
    _depth: "depth",
    _poses: "rightward upward pointedness axis oblongness lean tilt",
    _hollowness: "hollowness",
}
MAKERS = {name: group for group, names in GROUPS.items() for name in names.split()}


class Columns(Mapping[str, Floats]):
    """The built-in columns that `measured` can supply, its finder's own, and those `added`."""

    def __init__(self, measured: Measurements, added: Mapping[str, Callable[[], Floats]]) -> None:
        self._measured, self._added = measured, added
        self._made: Group = dict(measured.columns)
        self._names = MAKERS.keys() - _lacking(measured)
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
