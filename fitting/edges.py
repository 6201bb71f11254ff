"""A term's numbers as free parameters, and terms as TOML."""

import json

import numpy as np
from msgspec.structs import replace

from singleout.fuzzy.term import ANGLES


def moved(term, steps):
    """`term` after `steps`, which maps (table, column, index) to a move of about 1 for a big one.

    Even indices slide an edge and odd ones stretch it, so that no move can turn an edge round.
    """
    tables = [dict(table) for table in (term.when, *term.unless)]
    for (table, column, index), step in steps.items():
        corners = list(tables[table][column])
        start = index - index % 2
        a, b = corners[start : start + 2]
        middle, half = (a + b) / 2, (b - a) / 2
        if index % 2:
            half *= np.exp(step)
        else:
            middle += step * (40 if column in ANGLES else 0.3)
        corners[start : start + 2] = float(middle - half), float(middle + half)
        if len(corners) == 4:
            corners[3] = max(corners[3], corners[0] + 0.01)
        tables[table][column] = tuple(corners)
    return replace(term, when=tables[0], unless=tuple(tables[1:]))


def edges(term):
    """Every edge number of the term; table 0 is `when`, and the others are `unless`."""
    tables = enumerate([term.when, *term.unless])
    return [(t, c, i) for t, table in tables for c in table for i in range(len(table[c]))]


def inline(value):
    """`value` as TOML on one line, with numbers rounded."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {inline(v)}" for key, v in value.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(inline, value)) + "]"
    return json.dumps(value) if isinstance(value, str) else repr(round(float(value), 3))
