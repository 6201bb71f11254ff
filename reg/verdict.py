"""Whether degrees single out an object."""

from typing import Literal

from singleout.fuzzy import Degrees

Verdict = Literal["unique", "group", "ambiguous", "no_match", "not_understood"]

# The verdicts that are a promise.
SURE = ("unique", "group")
# The phrase is more true than false of an object from here up.
GOOD_FIT = 0.5
# A rival is any object with this share of the best one's degree, which every good fit has.
CLOSE_SHARE = 0.45


def candidates(degrees: Degrees) -> list[int]:
    """The objects that a listener could take the phrase to mean, in index order.

    >>> import numpy as np
    >>> candidates(np.array([0.9, 0.3, 0.0])), candidates(np.array([0.6, 0.3, 0.0]))
    ([0], [0, 1])
    """
    best = degrees.item(degrees.argmax()) if len(degrees) else 0.0
    if best < GOOD_FIT:
        return []
    found: list[int] = (degrees >= CLOSE_SHARE * best).nonzero()[0].tolist()
    return found


def singles_out(degrees: Degrees, target: int) -> bool:
    return candidates(degrees) == [target]
