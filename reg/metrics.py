"""How alike two descriptions are, each taken as the set of attributes that it uses."""

from collections.abc import Hashable, Set


def dice(ours: Set[Hashable], theirs: Set[Hashable]) -> float:
    """2 |A & B| / (|A| + |B|), in [0, 1]; two empty sets are alike.

    >>> dice({"type", "color"}, {"type", "color", "size"})
    0.8
    """
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1.0


def masi(ours: Set[Hashable], theirs: Set[Hashable]) -> float:
    """|A & B| / |A | B|, times 2/3 if one set holds the other and 1/3 if they only overlap.

    >>> masi({"type"}, {"type", "color", "size", "position"}) == 1 / 4 * 2 / 3
    True
    """
    if ours == theirs:
        return 1.0
    nested = ours <= theirs or theirs <= ours
    return len(ours & theirs) / len(ours | theirs) * (2 if nested else 1) / 3


def exact(ours: Set[Hashable], theirs: Set[Hashable]) -> float:
    """1 if the sets are the same, and 0 if not."""
    return float(ours == theirs)
