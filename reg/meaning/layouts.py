"""Columns over groups of objects, which arrangements such as "in a line" read."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from singleout.fuzzy.membership import Floats
from singleout.fuzzy.term import SWATCH_CHANNELS
from singleout.reg.domain import OF_GROUPS, Domain

Group = tuple[int, ...]
# A group's width grows about as this power of its number less one, between a line's and a heap's.
GROWTH = 0.7
# Outsiders are sought among this many objects at most.
MOST_OUTSIDERS = 500


class GroupColumns(Mapping[str, Floats]):
    """docs/vocabularies.md explains each. Groups of one size are measured together."""

    def __init__(self, groups: Sequence[Group], domain: Domain) -> None:
        self._names = [name for name, source in OF_GROUPS.items() if source in domain.columns]
        sizes = np.array([len(group) for group in groups])
        self._rows = [np.flatnonzero(sizes == size) for size in np.unique(sizes)]
        self._alike = [
            _SameSize(np.array([groups[i] for i in rows.tolist()]), domain) for rows in self._rows
        ]
        self._made: dict[str, Floats] = {}

    def __getitem__(self, name: str) -> Floats:
        if name not in self._names:
            raise KeyError(name)
        if name not in self._made:
            column = self._made[name] = np.zeros(sum(map(len, self._rows)))
            for rows, groups in zip(self._rows, self._alike, strict=True):
                column[rows] = getattr(groups, name)
        return self._made[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


class _SameSize:
    def __init__(self, indices: NDArray[np.intp], domain: Domain) -> None:
        assert domain.layout is not None
        self._indices, self._columns, self._layout = indices, domain.columns, domain.layout
        self._points = domain.layout.centers[indices] @ np.array([1, 1j])
        self._sides = (domain.layout.xyxy[:, 2:] - domain.layout.xyxy[:, :2]).mean(axis=1)
        self.members = indices.shape[1]

    @cached_property
    def _gaps(self) -> Floats:
        """Between every two members, as if each were round."""
        radii = self._sides[self._indices] / 2
        apart = np.abs(self._points[:, :, None] - self._points[:, None])
        return np.asarray(apart - radii[:, :, None] - radii[:, None])

    @cached_property
    def _spread(self) -> tuple[Floats, NDArray[np.complex128]]:
        offsets = self._points - self._points.mean(axis=1, keepdims=True)
        return np.mean(np.abs(offsets) ** 2, axis=1) + 1e-9, np.mean(offsets**2, axis=1)

    @property
    def spacing(self) -> Floats:
        width = np.abs(self._points[:, :, None] - self._points[:, None]).max(axis=(1, 2))
        step = (
            width / max(self.members - 1, 1) ** GROWTH - self._sides[self._indices].mean(axis=1) / 2
        )
        return np.asarray(np.log(np.maximum(step, 1) / self._layout.diagonal))

    @property
    def contact_px(self) -> Floats:
        others = self._gaps + np.where(np.eye(self.members), np.inf, 0)
        return np.asarray(others.min(axis=2).max(axis=1))

    @property
    def crookedness(self) -> Floats:
        whole, skew = self._spread
        return np.asarray(np.sqrt(np.maximum(whole - np.abs(skew), 0) / (whole + np.abs(skew))))

    @property
    def slant(self) -> Floats:
        return np.asarray(np.abs(np.angle(self._spread[1], deg=True)) / 2)

    @property
    def clearance(self) -> Floats:
        everyone = self._layout.centers[:MOST_OUTSIDERS] @ np.array([1, 1j])
        nearest = np.full(len(self._indices), self._layout.diagonal)
        for index, point in enumerate(everyone):
            away = np.abs(self._points - point).min(axis=1)
            outside = (self._indices != index).all(axis=1)
            nearest = np.where(outside, np.minimum(nearest, away), nearest)
        return np.asarray(nearest / self._layout.diagonal)

    @property
    def size_range(self) -> Floats:
        return np.asarray(np.ptp(self._columns["size"][self._indices], axis=1))

    @property
    def color_range(self) -> Floats:
        ranges = [np.ptp(self._columns[name][self._indices], axis=1) for name in SWATCH_CHANNELS]
        return np.asarray(np.max(ranges, axis=0))
