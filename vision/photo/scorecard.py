"""Fitted scores that a person can read: each named cue adds log-odds along its own curve."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from singleout.vision.photo.view import Array
from singleout.vision.region import Floats

Cues = dict[str, Array]


@dataclass(frozen=True)
class Scorecard:
    """`curves` gives, for each cue, some of its values and the log-odds that they add."""

    base: float
    curves: Mapping[str, tuple[Floats, Floats]]

    def __call__(self, cues: Cues) -> Floats:
        added = [np.interp(cues[name], at, adds) for name, (at, adds) in self.curves.items()]
        return np.asarray(self.base + np.sum(added, axis=0))


@cache
def scorecards(name: str) -> dict[str, Scorecard]:
    """The cards in this package's TOML file of that name."""
    tables = tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))
    return {
        title: Scorecard(
            table["base"],
            {cue: (np.array(c["at"]), np.array(c["adds"])) for cue, c in table["cues"].items()},
        )
        for title, table in tables["cards"].items()
    }


def chance(log_odds: Array) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2), np.float64)
