"""A term: one word's meaning, as membership functions over named columns."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property, reduce
from itertools import islice
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from singleout.fuzzy.membership import (
    Circular,
    Degrees,
    Floats,
    Products,
    Ramp,
    SoftRamp,
    Trapezoid,
)
from singleout.fuzzy.operators import negate

Columns = Callable[[str], Floats]
Corners = Annotated[tuple[float, ...], Meta(min_length=2, max_length=4)]
Share = Annotated[float, Meta(ge=0, le=1)]
Positive = Annotated[float, Meta(gt=0, le=1e6)]
# The kinds that English treats specially. A term of any other kind is a plain adjective.
KINDS = ("color", "tone", "size", "position", "relation", "arrangement")
# How alike two names must be for one to be a slip for the other.
NEAR_MISS = 0.8

ANGLES = frozenset({"hue", "bearing", "direction"})
# The eye is keenest on green and least keen on blue.
SWATCH_CHANNELS = {"red": 0.3, "green": 0.5, "blue": 0.2}
HEX_CODE = re.compile(r"#(?:[0-9a-f]{6}|[0-9a-f]{3})", re.IGNORECASE)
_WHOLLY = np.ones(1)


class Term(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """One entry of a vocabulary; docs/vocabularies.md explains each field.

    >>> warm = Term(when={"hue": (-40, -20, 40, 60)}, edges="straight")
    >>> warm.degrees({"hue": np.array([350.0, 50.0, 200.0])}.__getitem__)
    array([1. , 0.5, 0. ])
    """

    kind: Annotated[str, Meta(min_length=1)] = "color"
    words: tuple[str, ...] = ()
    when: dict[str, Corners] = {}
    unless: tuple[dict[str, Corners], ...] = ()
    edges: Literal["soft", "straight"] = "soft"
    swatch: str | None = None
    spread: Positive = 0.12
    scale: dict[str, float] = {}
    acuity: Positive = 1.0
    relative: Share = 0.0
    tolerance: Positive = 10.0
    alone: dict[str, Corners] = {}
    any_of: tuple[str, ...] = ()
    metric: str | None = None
    weight: Positive = 1.0
    cost: float | None = None

    def __post_init__(self) -> None:
        if not (self.when or self.swatch or self.scale or self.any_of):
            raise ValueError("a term needs `when`, `swatch`, `scale` or `any_of`")
        if self.kind not in KINDS and (meant := _kind_meant(self.kind)):
            raise ValueError(f"the kind {self.kind!r} looks like a slip for {meant!r}")
        if self.swatch is not None and not HEX_CODE.fullmatch(self.swatch):
            raise ValueError(f"swatch must be a hex code such as #1a73e8, got {self.swatch!r}")

    @cached_property
    def columns(self) -> frozenset[str]:
        """The measurements without which the term cannot be checked."""
        channels = SWATCH_CHANNELS if self.swatch else ()
        return frozenset(channels).union(self.when, self.scale, self.alone, *self.unless)

    @cached_property
    def by_class(self) -> bool:
        """Whether the fit depends on the class: a column ending in `_among` does."""
        return any(column.endswith("_among") for column in self.when)

    @cached_property
    def scaled_by_class(self) -> bool:
        return any(column.endswith("_among") for column in self.scale or self.when)

    @cached_property
    def tables(self) -> list[dict[str, Ramp | Trapezoid | Circular]]:
        """The functions that `when`, each `unless` and `alone` describe, in that order."""
        edge = SoftRamp if self.edges == "soft" else Ramp
        return [
            {column: _membership(column, corners, edge) for column, corners in table.items()}
            for table in filter(None, (self.when, *self.unless, self.alone))
        ]

    @cached_property
    def products(self) -> Products | None:
        return Products(self.tables) if self.tables else None

    def degrees(self, columns: Columns) -> Degrees:
        """How well each object fits in absolute terms."""
        return self.judge(columns)[0]

    def judge(self, columns: Columns) -> tuple[Degrees, Degrees]:
        """The degrees, and how far each object is from being plainly the opposite."""
        return self.combined([] if self.products is None else [*self.products(columns)], columns)

    def combined(self, rows: list[Degrees], columns: Columns) -> tuple[Degrees, Degrees]:
        """The same, given the product of each of its `tables`."""
        plausible = rows.pop() if self.alone else _WHOLLY
        fit = rows.pop(0) if self.when else _WHOLLY
        for exception in rows:
            fit = fit * negate(exception)
        if self.swatch is not None:
            likeness = self._likeness(self.swatch, columns)
            fit = np.maximum(fit, likeness) if self.when else likeness
        return fit, plausible

    def levels(self, columns: Columns, degrees: Degrees | None = None) -> Floats:
        """How much of the quality each object has, in just-noticeable steps.

        Without a `scale` this follows from the degrees, which may be passed in if known.
        """
        if self.scale:
            return reduce(np.add, [slope * columns(name) for name, slope in self.scale.items()])
        degrees = self.degrees(columns) if degrees is None else degrees
        return self.acuity * np.log((degrees + 1e-12) / (1 + 1e-12 - degrees))

    def _likeness(self, swatch: str, columns: Columns) -> Degrees:
        digits = swatch[1:] if len(swatch) == 7 else "".join(2 * digit for digit in swatch[1:])
        channels = zip(SWATCH_CHANNELS.items(), bytes.fromhex(digits), strict=True)
        squared = sum(share * (columns(name) - byte / 255) ** 2 for (name, share), byte in channels)
        return np.asarray(1 / (1 + (squared / self.spread**2) ** 2))


class Terms:
    """Several terms, whose edges are all worked out in one array."""

    def __init__(self, terms: Mapping[str, Term]) -> None:
        self._groups = []
        for edges in "soft", "straight":
            own = {name: term for name, term in terms.items() if term.edges == edges}
            tables = [table for term in own.values() for table in term.tables]
            self._groups.append((own, Products(tables) if tables else None))

    def degrees(self, columns: Columns) -> dict[str, Degrees]:
        found = {}
        for terms, products in self._groups:
            rows = iter(() if products is None else products(columns))
            for name, term in terms.items():
                found[name] = term.combined([*islice(rows, len(term.tables))], columns)[0]
        return found


def _kind_meant(kind: str) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(kind.lower(), KINDS, 1, NEAR_MISS)), None)


def _membership(column: str, corners: Corners, edge: type[Ramp]) -> Ramp | Trapezoid | Circular:
    if len(corners) == 4:
        a, b, c, d = corners
        shape = Trapezoid(edge(a, b), edge(d, c))
        return Circular(shape) if column in ANGLES else shape
    if len(corners) != 2 or column in ANGLES:
        wanted = "4" if column in ANGLES else "2 or 4"
        raise ValueError(f"{column} needs {wanted} numbers, got {list(corners)}")
    return edge(*corners)
