"""A vocabulary's numbers as free parameters, for each of which a step of 1 is a big one."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from singleout.adaptation.trials import Trial, parts_of
from singleout.fuzzy import Term, Vocabulary
from singleout.fuzzy.term import ANGLES
from singleout.reg import expression as x

# A number stays as it is unless so many trials bear on it.
FEWEST_USES = 12
# Whatever leads its class in size or place must match the word for that.
LEAST_RELATIVE = {"size": 0.55, "position": 0.55, "arrangement": 0.55}
# Beyond these, "very" would deny a good fit, and the middle one of three would not be "the middle".
CEILINGS = {"power": 2.5, "tolerance": 8.5}
SHARES = ("relative", "dilution", "alternatives_weight", "typicality_weight")
SHARE_STEP, LEAST_SHARE, MOST_SHARE = 0.3, 0.02, 0.97
ANGLE_STEP_DEG, EDGE_STEP = 40.0, 0.3
# What turns evidence into calibrated chances, with its bounds.
CALIBRATION = {"sharpness": (0.1, 5), "partial_sharpness": (0.1, 5), "lapse": (0.001, 0.03)}
# The kinds of term whose edges follow from geometry.
GEOMETRIC = ("size", "position", "relation", "arrangement")
# Which kind of part each number of [tuning] bears on; the others bear on every phrase.
BEARS_ON: dict[str, type] = {
    "blend": x.Blend,
    "negation": x.Not,
    "member": x.Member,
    **dict.fromkeys(["extreme", "ordinal"], x.Extreme),
    **dict.fromkeys(["company", "spacing", "likeness"], x.Count),
}
# Terms that a mirror or a quarter turn makes of each other share their numbers.
TIED = [
    "left|right|top|bottom",
    "(top|bottom) (left|right)",
    "far (left|right)",
    "medium (width|height)",
    r"\d+ o'clock",
    "front|back",
    "small|large",
    "tiny|huge",
    "above|below|(left|right) of",
    "(above|below) (left|right) of",
    "in front of|behind",
    "vertical|horizontal",
]

# A term's table (0 is `when`, and the others are `unless`), a column of it and a corner of that.
Edge = tuple[int, str, int]


class Parameter(NamedTuple):
    """A `field` of the vocabulary's `table` or, if that has entries, of a `family` of them."""

    table: str
    family: str
    field: str | Edge


def family_of(name: str) -> str:
    return next((pattern for pattern in TIED if re.fullmatch(pattern, name)), name)


def parameters(vocabulary: Vocabulary, trials: Sequence[Trial]) -> dict[Parameter, list[int]]:
    """Each free number, with the trials that it bears on."""
    uses, everywhere = _uses(trials), set(range(len(trials)))
    free: dict[Parameter, set[int]] = {}
    if vocabulary.salience is not None:
        labelled = {at for at, trial in enumerate(trials) if trial.domain.known_labels}
        free[Parameter("salience", "", "weight")] = labelled
    for number in vocabulary.tuning.__struct_fields__:
        kind = BEARS_ON.get(number.split("_")[0])
        if number not in CALIBRATION:
            free[Parameter("tuning", "", number)] = uses[kind] if kind else everywhere
    for name in vocabulary.hedges:
        free[Parameter("hedges", name, "power")] = uses["hedges", name]
    for name, term in vocabulary.terms.items():
        family = family_of(name)
        free |= {Parameter("terms", family, f): uses["terms", family] for f in _fields(term)}
    return {key: sorted(used) for key, used in free.items() if len(used) >= FEWEST_USES}


def _uses(trials: Sequence[Trial]) -> dict[object, set[int]]:
    """The trials that have each kind of part, each hedge and each family of terms."""
    uses = defaultdict[object, set[int]](set)
    for index, trial in enumerate(trials):
        for part in parts_of(trial.parse):
            uses[type(part)].add(index)
            if isinstance(part, x.Word | x.Extreme | x.Relation | x.Compared):
                uses["terms", family_of(part.name)].add(index)
            if isinstance(part, x.Hedged):
                uses["hedges", part.hedge].add(index)
    return uses


def _fields(term: Term) -> list[str | Edge]:
    fields: list[str | Edge] = ["weight"]
    if term.relative and term.when and term.kind != "relation":
        fields += ["relative", "tolerance"]
    if term.kind not in GEOMETRIC and not term.scale:
        fields += ["acuity", *edges(term)] if term.when else ["acuity", "spread"]
    return fields


def edges(term: Term) -> list[Edge]:
    tables = enumerate([term.when, *term.unless])
    return [(t, c, i) for t, table in tables for c in table for i in range(len(table[c]))]


def varied(vocabulary: Vocabulary, steps: Mapping[Parameter, float]) -> Vocabulary:
    grouped = defaultdict[tuple[str, str], dict[str | Edge, float]](dict)
    for (table, family, field), step in steps.items():
        grouped[table, family][field] = float(step)
    changes: dict[str, Any] = {"terms": dict(vocabulary.terms), "hedges": dict(vocabulary.hedges)}
    for (table, family), own in grouped.items():
        if not family:
            changes[table] = _stepped(getattr(vocabulary, table), own)
        for name in members(tuple(changes[table]), family) if family else ():
            changes[table][name] = _stepped(changes[table][name], own)
    return replace(vocabulary, **changes)


@cache
def members(names: tuple[str, ...], family: str) -> list[str]:
    return [name for name in names if family_of(name) == family]


def _stepped(owner: Any, steps: Mapping[str | Edge, float]) -> Any:
    """A term, a hedge or the tuning, after a step in each of some fields."""
    if on_edges := {field: step for field, step in steps.items() if isinstance(field, tuple)}:
        owner = moved(owner, on_edges)
    for field, step in steps.items():
        if isinstance(field, tuple):
            continue
        if field in SHARES:
            least = LEAST_RELATIVE.get(getattr(owner, "kind", ""), LEAST_SHARE)
            value = np.clip(getattr(owner, field) + SHARE_STEP * step, least, MOST_SHARE)
        else:
            value = min(getattr(owner, field) * np.exp(step), CEILINGS.get(field, np.inf))
        owner = replace(owner, **{field: float(value)})
    return owner


def moved(term: Term, steps: Mapping[Edge, float]) -> Term:
    """Even corners slide an edge and odd ones stretch it, so that no step can turn one round."""
    tables = [dict(table) for table in (term.when, *term.unless)]
    for (table, column, index), step in steps.items():
        corners = list(tables[table][column])
        start = index - index % 2
        a, b = corners[start : start + 2]
        middle, half = (a + b) / 2, (b - a) / 2
        if index % 2:
            half *= np.exp(step)
        else:
            middle += step * (ANGLE_STEP_DEG if column in ANGLES else EDGE_STEP)
        corners[start : start + 2] = float(middle - half), float(middle + half)
        if len(corners) == 4 and corners[3] <= corners[0]:
            corners[2:] = (corner + corners[0] - corners[3] + 0.01 for corner in corners[2:])
        tables[table][column] = tuple(corners)
    return replace(term, when=tables[0], unless=tuple(tables[1:]))
