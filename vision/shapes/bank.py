"""Every template's signature at every turn, so that matching is one matrix product."""

from dataclasses import dataclass
from functools import cache
from itertools import groupby

import numpy as np

from singleout.vision.region import Floats, Ints
from singleout.vision.shapes.signature import signatures
from singleout.vision.shapes.silhouettes import Moments, Outlines, Singles
from singleout.vision.shapes.templates import Template, resample, templates

ANGLES = 64
FINE = 6 * ANGLES  # the angles at which a template is tabulated
COMMON = 3  # the first families are most of what is drawn, and are tried first


@dataclass(frozen=True)
class Bank:
    """Signatures as columns, and the column at which each family starts."""

    columns: Singles
    starts: Ints

    def distances2(self, radii: Singles) -> Floats:
        """Families x N: the squared distance to each family's nearest column."""
        likeness = np.maximum.reduceat(radii @ self.columns, self.starts, axis=1)
        return np.asarray(np.abs(np.subtract(1, likeness.T, dtype=float, order="C") * 2))


@cache
def banks() -> tuple[Bank, Bank, Floats]:
    """The common families; all of them; and how far apart they are, as all x common."""
    every = list(templates())
    tabulated = zip(every, _tables(every), strict=True)
    families = [
        [_turned(template, table) for template, table in family]
        for _, family in groupby(tabulated, key=lambda pair: pair[0].family)
    ]
    blocks = [np.hstack(family) for family in families]
    starts = np.cumsum([0] + [block.shape[1] for block in blocks[:-1]])
    whole = Bank(np.hstack(blocks), starts)
    upright = [np.array([turned[:, 0] for turned in family]) for family in families[:COMMON]]
    gaps = np.array([whole.distances2(radii).min(axis=1) for radii in upright]).T ** 0.5
    return Bank(np.hstack(blocks[:COMMON]), starts[:COMMON]), whole, gaps


def _tables(every: list[Template]) -> Singles:
    points = np.array([resample(template.corners, FINE) for template in every])
    blur = np.outer([template.rounding for template in every], np.fft.fftfreq(FINE, 1 / FINE))
    points = np.fft.ifft(np.fft.fft(points) * np.exp(-2 * (np.pi * blur) ** 2))
    xy = 100 * np.stack([points.real, points.imag], axis=-1).astype(np.float32)  # as if in pixels
    counts = np.full(len(every), FINE)
    outlines = Outlines(xy[..., 0].ravel(), xy[..., 1].ravel(), counts.cumsum() - FINE, counts)
    return signatures(outlines, Moments.of(list(xy)), FINE)


def _turned(template: Template, table: Singles) -> Singles:
    # A symmetric template has few distinct turns, so it can afford finer steps.
    turns = np.arange(0, FINE // template.symmetry, 2 if template.symmetry > 1 else 4)
    turned = table.take(np.arange(0, FINE, FINE // ANGLES)[:, None] + turns, mode="wrap")
    return np.asarray(turned * ((1 - template.rarity**2 / 2) / np.linalg.norm(turned, axis=0)))
