"""Ways to modify and combine degrees."""

from collections.abc import Callable

import numpy as np

from singleout.fuzzy.membership import Degrees

Norm = Callable[[Degrees, Degrees], Degrees]


def hedge(degrees: Degrees, power: float) -> Degrees:
    """Concentrate ("very", power above 1) or dilate ("somewhat", below 1); Zadeh, 1972."""
    return degrees**power


def negate(degrees: Degrees) -> Degrees:
    return 1.0 - degrees


def lukasiewicz(a: Degrees, b: Degrees) -> Degrees:
    """The strictest of the usual conjunctions: max(0, a + b - 1)."""
    return np.maximum(a + b - 1.0, 0.0)


def disjoin(norm: Norm, a: Degrees, b: Degrees) -> Degrees:
    """The "or" that De Morgan's law pairs with `norm`."""
    return negate(norm(negate(a), negate(b)))


NORMS: dict[str, Norm] = {"min": np.minimum, "product": np.multiply, "lukasiewicz": lukasiewicz}
