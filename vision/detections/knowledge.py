"""What a finder knows besides its boxes: checked on the way in, and given back on the way out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from singleout.vision.given import Detections, as_array, checked_column, one_each
from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats, Ints
from singleout.vision.roles import ROLES, STATES, role_named

# A detector leaves out what it scores low, and misses some things altogether.
DETECTORS_COMPLETENESS = 0.85
# Each field of numbers: its name in `Measurements`, and the shape of one object's entry.
_NUMBERS = {
    "colors": ("rgb", (3,)),
    "centroids": ("centroid_xy", (2,)),
    "areas": ("area_px", ()),
    "positions_m": ("position_m", (3,)),
    "extents_m": ("extent_m", ()),
    "axes": ("axis", (3,)),
    "widths_m": ("width_m", ()),
}
_MAY_BE_UNKNOWN = ("positions_m", "extents_m", "axes", "widths_m")


def with_knowledge(measured: Measurements, given: Detections) -> Measurements:
    """`measured`, with all that the finder knew in place of what was measured."""
    count = len(measured)
    numbers: dict[str, Any] = {
        ours: _numbers(values, name, (count, *shape))
        for name, (ours, shape) in _NUMBERS.items()
        if (values := getattr(given, name)) is not None
    }
    roles = _table(given.roles, "roles", count, ROLES, role_named)
    states = _table(given.states, "states", count, STATES if roles else (), str.casefold)
    if roles and not states:
        states = {state: np.zeros(count) for state in STATES}
    shapes = measured.fits if given.shapes is None else _shapes(given.shapes, count)
    own = {name: checked_column(name, cells, count) for name, cells in given.columns.items()}
    texts = _each(given.texts, "texts", count, _texts)
    return replace(
        measured,
        **numbers,
        fits={**shapes, **roles} if roles else shapes,
        roles=tuple(roles),
        states=tuple(states),
        columns=states | own,
        labels=_each(given.labels, "labels", count, _label),
        track_ids=_each(given.track_ids, "track ids", count, _number_or_none),
        confidence=_confidence(given.confidence, measured),
        texts=texts and [each[0] for each in texts],
        other_texts=texts and [tuple(filter(None, each[1:])) for each in texts],
        icons=_each(given.icons, "icons", count, _degrees),
        parents=None if given.parents is None else _parents(given.parents, count),
        features=_each(given.features, "features", count, lambda each: each),
        completeness=_completeness(given),
        sought=tuple(given.sought),
    )


def as_detections(measured: Measurements) -> Detections:
    """The detections that are measured as just these measurements."""
    fits, columns = measured.fits, measured.columns
    shapes = {n: fits[n] for n in fits if n not in measured.roles} if measured.roles else fits
    texts: Any = measured.texts and [
        (text, *others) if others else text
        for text, others in zip(
            measured.texts, measured.other_texts or [()] * len(measured), strict=True
        )
    ]
    return Detections(
        measured.xyxy,
        measured.masks,
        measured.labels,
        measured.track_ids,
        measured.size,
        {name: column for name, column in columns.items() if name not in measured.states},
        confidence=measured.confidence,
        texts=texts,
        roles=_rows(fits, measured.roles),
        states=_rows(columns, measured.states),
        icons=measured.icons,
        parents=measured.parents,
        completeness=measured.completeness,
        sought=measured.sought,
        shapes=shapes or None,
        features=measured.features,
        **{name: getattr(measured, ours) for name, (ours, _) in _NUMBERS.items()},
    )


def _each(values: Any, name: str, count: int, read: Callable[[Any], Any]) -> list[Any] | None:
    if values is None:
        return None
    entries = one_each(values, name, count)
    try:
        return list(map(read, entries))
    except ValueError as error:
        raise ValueError(f"{name} {error}") from None


def _numbers(values: Any, name: str, shape: tuple[int, ...]) -> Floats:
    array = as_array(one_each(values, name, shape[0]))
    if not shape[0]:
        return np.zeros(shape)
    is_numeric = array.shape == shape and array.dtype.kind in "biuf"
    if not (is_numeric and (name in _MAY_BE_UNKNOWN or np.isfinite(array).all())):
        raise ValueError(f"{name} must be finite numbers of shape {shape}, got {values!r:.80}")
    return array.astype(float, copy=False)


def _confidence(values: Any, measured: Measurements) -> Floats | None:
    """An empty box has none, whatever its score."""
    if values is None:
        return measured.confidence
    chances = _numbers(values, "confidence", (len(measured),))
    if len(chances) and not 0 <= chances.min() <= chances.max() <= 1:
        raise ValueError(
            f"confidence must lie from 0 to 1, got {chances.min():g} to {chances.max():g}"
        )
    return chances if measured.confidence is None else chances * measured.confidence


def _completeness(given: Detections) -> float:
    if given.completeness is None:
        return 1.0 if given.confidence is None else DETECTORS_COMPLETENESS
    if not (isinstance(given.completeness, Real) and 0 <= given.completeness <= 1):
        raise ValueError(f"completeness must be a number from 0 to 1, got {given.completeness!r}")
    return float(given.completeness)


def _shapes(shapes: Mapping[str, Any], count: int) -> Mapping[str, Floats]:
    if not isinstance(shapes, dict):  # ours, which are worked out only if they are read
        return shapes
    return {name: checked_column(name, cells, count) for name, cells in shapes.items()}


def _label(label: Any) -> str | None:
    if label is not None and not isinstance(label, str):
        raise ValueError(f'must be names such as "cup", not class ids; got {label!r}')
    return None if label is None else str(label)


def _number_or_none(number: Any) -> int | None:
    return None if number is None or number < 0 else int(number)


def _texts(entry: Any) -> tuple[str | None, ...]:
    listed = tuple(entry) if isinstance(entry, list | tuple) else (entry,)
    if not all(text is None or isinstance(text, str) for text in listed):
        raise ValueError(f"must each be a text, a list of them or None; got {entry!r}")
    return tuple(text or None for text in listed) or (None,)


def _degrees(entry: Any) -> dict[str, float]:
    """The degree of each name, from one name, several, or a mapping of them."""
    names = [entry] if isinstance(entry, str) else () if entry is None else entry
    graded = names
    if isinstance(names, Iterable) and not isinstance(names, Mapping):
        graded = dict.fromkeys(names, 1.0)
    if not (isinstance(graded, Mapping) and all(map(_is_graded, graded.items()))):
        raise ValueError(f"must each be names, or map names to degrees from 0 to 1; got {entry!r}")
    return {str(name): float(degree) for name, degree in graded.items() if name}


def _is_graded(pair: tuple[Any, Any]) -> bool:
    name, degree = pair
    return isinstance(name, str) and isinstance(degree, Real | np.bool_) and 0 <= float(degree) <= 1


def _table(
    values: Any, name: str, count: int, usual: Sequence[str], spelled: Callable[[str], str]
) -> dict[str, Floats]:
    """A column for each of the `usual` names, and for any other that an object has."""
    rows = _each(values, name, count, _degrees)
    if rows is None:
        return {}
    table = {each: np.zeros(count) for each in usual}
    for index, row in enumerate(rows):
        for each, degree in row.items():
            table.setdefault(spelled(each), np.zeros(count))[index] = degree
    return table


def _rows(table: Mapping[str, Floats], names: Sequence[str]) -> list[dict[str, float]] | None:
    if not names:
        return None
    cells = np.array([table[name] for name in names]).T.tolist()
    return [{n: degree for n, degree in zip(names, row, strict=True) if degree} for row in cells]


def _parents(values: Any, count: int) -> Ints:
    listed = [-1 if each is None else each for each in one_each(values, "parents", count)]
    if not all(isinstance(each, Integral) and -1 <= int(each) < count for each in listed):
        raise ValueError(f"parents must each be None or an object's number, below {count}")
    parents = np.array(listed, np.intp)
    ancestors = np.append(parents, -1)
    for _ in range(count.bit_length()):
        ancestors = ancestors[ancestors]
    if (ancestors >= 0).any():
        raise ValueError(f"parents lead in a circle from object {(ancestors >= 0).argmax()}")
    return parents
