"""Logistic models that a person can read: each named cue adds its own log-odds."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from singleout.vision.region import Floats

Cues = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Scorecard:
    """A cue has a weight, or a curve: some of its values, `at`, and the log-odds that each `adds`.

    >>> card = Scorecard(1.0, {"size": 2.0, "edge": {"at": [0, 1], "adds": [0, -4]}})
    >>> card({"size": np.array([3.0]), "edge": np.array([0.5])}).tolist()
    [5.0]
    """

    base: float
    cues: Mapping[str, float | Mapping[str, list[float]]]

    def __call__(self, cues: Cues) -> Floats:
        """Each object's log-odds."""
        log_odds = np.asarray(self.base)
        for name, effect in self.cues.items():
            if isinstance(effect, Mapping):
                log_odds = log_odds + np.interp(cues[name], effect["at"], effect["adds"])
            else:
                log_odds = log_odds + effect * cues[name]
        return log_odds


@cache
def scorecards(name: str) -> dict[str, Scorecard]:
    """The cards in one of this package's TOML files, such as "photo/solids"."""
    tables = tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))
    return {title: Scorecard(**table) for title, table in tables["cards"].items()}


def chance(log_odds: NDArray[Any]) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2), np.float64)
