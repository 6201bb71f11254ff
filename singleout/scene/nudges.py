"""How far a viewer's sense of an everyday thing's place and size may be from its box."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from singleout.reg.domain import Domain
from singleout.scene.columns import Columns
from singleout.vision.boxes import areas, shared_area
from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats

# A thing's middle is known to this share of its side, since limbs stick out and parts are hidden.
SHIFT, SIDEWAYS = 0.2, [(-1, 0), (1, 0), (0, -1), (0, 1)]
# However small it is, that is at least this share of the picture.
LEAST_SHIFT = 0.03
# Where it lies wholly over another of its kind, the two are that much harder to part.
TANGLED = 0.25
# People allow for distance, so one thing is the larger only by more than this factor in its side.
GROWTH = 1.6
# A box that lies in a larger one may show only a part of its thing, but at least this share.
LEAST_SHOWN = 0.15


def nudged(
    measured: Measurements, added: Mapping[str, Callable[[], Floats]], domain: Domain, index: int
) -> Iterator[Domain]:
    """The domain, with one object moved each way in turn, and then taken for smaller and larger."""
    assert domain.layout is not None
    is_own = np.arange(len(measured)) == index
    sides = measured.xyxy[index, 2:] - measured.xyxy[index, :2]
    tangle = _tangle(measured, index)
    step = np.maximum((SHIFT + TANGLED * tangle) * sides, LEAST_SHIFT * np.array(measured.size))
    nudges = [(step * way, 1.0) for way in SIDEWAYS]
    growth = GROWTH * (1 + tangle)
    nudges += [(0 * step, 1 / growth), (0 * step, growth / _shown(measured.xyxy, index) ** 0.5)]
    for offset, factor in nudges:
        shift = is_own[:, None] * offset
        scale = np.where(is_own, factor, 1.0)
        moved = replace(
            measured,
            xyxy=measured.xyxy + np.tile(shift, 2),
            centroid_xy=measured.centroid_xy + shift,
            area_px=measured.area_px * scale**2,
            extent_m=None if measured.extent_m is None else measured.extent_m * scale,
        )
        layout = replace(domain.layout, xyxy=moved.xyxy, centers=moved.centroid_xy, separation=None)
        yield replace(domain, columns=Columns(moved, added), layout=layout)


def _shown(xyxy: Floats, index: int) -> float:
    own = areas(xyxy[index])
    hidden = shared_area(xyxy[areas(xyxy) > own], xyxy[index]).max(initial=0) / max(own, 1)
    return max(1 - float(hidden), LEAST_SHOWN)


def _tangle(measured: Measurements, index: int) -> float:
    """The most that it overlaps another of its label, as a share of the smaller box."""
    xyxy, labels = measured.xyxy, np.array(measured.labels or [None] * len(measured))
    kin = xyxy[(labels == labels[index]) & (np.arange(len(xyxy)) != index)]
    smaller = np.minimum(areas(kin), areas(xyxy[index])).clip(min=1)
    return float((shared_area(kin, xyxy[index]) / smaller).max(initial=0))
