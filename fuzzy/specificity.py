"""How nearly a distribution of degrees singles out one object (Gatt et al. 2018, Table 1).

Each measure takes degrees whose last axis runs over objects: one distribution or a stack.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from singleout.fuzzy.membership import Degrees

Measure = Callable[[Degrees], ArrayLike]


def top_two(degrees: ArrayLike) -> tuple[Degrees, Degrees]:
    """The highest degree a1 and the runner-up a2; a missing object counts as 0."""
    values = np.asarray(degrees, dtype=float)
    padded = np.concatenate([np.zeros((*values.shape[:-1], 2)), values], axis=-1)
    padded.partition(-2, axis=-1)
    return padded[..., -1], padded[..., -2]


def _over(value: Degrees, a1: Degrees) -> Degrees:
    return value / np.where(a1 > 0, a1, 1.0)


def m1(degrees: Degrees) -> Degrees:
    """a1 - a2. The paper's m4, which is m3 / a1, is the same measure."""
    a1, a2 = top_two(degrees)
    return a1 - a2


def m2(degrees: Degrees) -> Degrees:
    """(a1 - a2) / a1, the paper's best predictor of accuracy.

    >>> m2(np.array([[0.8, 0.2], [0.0, 0.0]])).round(2)
    array([0.75, 0.  ])
    """
    a1, a2 = top_two(degrees)
    return _over(a1 - a2, a1)


def m3(degrees: Degrees) -> Degrees:
    """a1 (a1 - a2)."""
    a1, a2 = top_two(degrees)
    return a1 * (a1 - a2)


def m5(degrees: Degrees) -> Degrees:
    """a1 (1 - a2)."""
    a1, a2 = top_two(degrees)
    return a1 * (1 - a2)


def m6(degrees: Degrees) -> Degrees:
    """m5 / a1."""
    a1, a2 = top_two(degrees)
    return _over(a1 * (1 - a2), a1)


def m7(degrees: Degrees) -> Degrees:
    """min(a1, 1 - a2). The paper misprints it as min(1, 1 - a2)."""
    a1, a2 = top_two(degrees)
    return np.minimum(a1, 1 - a2)


def m8(degrees: Degrees) -> Degrees:
    """m7 / a1."""
    a1, a2 = top_two(degrees)
    return _over(np.minimum(a1, 1 - a2), a1)


MEASURES: dict[str, Measure] = {
    f"m{number}": measure for number, measure in enumerate([m1, m2, m3, m1, m5, m6, m7, m8], 1)
}


def as_measure(measure: str | Measure) -> Measure:
    if callable(measure):
        return measure
    if measure not in MEASURES:
        raise ValueError(f"measure must be one of m1 to m8 or a callable, got {measure!r}")
    return MEASURES[measure]


def specificity(degrees: Degrees) -> dict[str, float]:
    """All eight measures of one distribution."""
    return {name: float(np.asarray(measure(degrees))) for name, measure in MEASURES.items()}


def specificity_for(degrees: Degrees, target: int, measure: str | Measure = "m2") -> float:
    """The measure's value if `target` leads every other object, and 0 if it does not.

    >>> specificity_for(np.array([1.0, 0.25]), 0), specificity_for(np.array([1.0, 0.25]), 1)
    (0.75, 0.0)
    """
    measure = as_measure(measure)
    leads = degrees[target] > 0 and np.count_nonzero(degrees >= degrees[target]) == 1
    return float(np.asarray(measure(degrees))) if leads else 0.0


def success(degrees: Degrees, target: int, measure: str | Measure = "m2") -> float:
    """Referential success, which both specificity and the target's fit bound (section 2.2).

    >>> success(np.array([1.0, 0.25]), 0), success(np.array([0.1, 0.0]), 0)
    (0.75, 0.1)
    """
    return min(specificity_for(degrees, target, measure), float(degrees[target]))
