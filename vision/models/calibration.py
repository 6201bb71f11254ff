"""From named cues to a chance, by the few fitted weights of calibration.toml."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from singleout.vision.region import Floats

Cues = Mapping[str, Floats]


@cache
def cards() -> dict[str, dict[str, float]]:
    """For each question, the log odds that it starts from (`base`) and each cue's weight."""
    return tomllib.loads(files(__package__).joinpath("calibration.toml").read_text("utf-8"))


def weighed(question: str, cues: Cues) -> Floats:
    """Each object's log odds."""
    card = cards()[question]
    added = sum(card.get(name, 0.0) * values for name, values in cues.items())
    return np.asarray(card["base"] + added, np.float64)
