"""The few numbers that turn two models' scores into chances, and the file that holds them."""

import json
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Literal

import msgspec

from singleout.vision.scorecard import Scorecard

SHIPPED = Path(__file__).with_name("calibrations")
CAUTIOUS = "cautious"


class Calibration(msgspec.Struct, frozen=True, eq=False, forbid_unknown_fields=True):
    """Each card has a weight for each cue, in log odds, and a `base`."""

    version: Literal[1]
    model: str
    judge: str
    cards: dict[str, dict[str, float]]

    def card(self, name: str) -> Scorecard:
        weights = dict(self.cards[name])
        return Scorecard(weights.pop("base"), weights)

    def is_for(self, model: str, judge: str) -> bool:
        """A folder goes by its own name, wherever it is."""
        pairs = (self.model, model), (self.judge, judge)
        return all(Path(ours).name == Path(theirs).name for ours, theirs in pairs)

    def as_toml(self, comment: str) -> str:
        lines = [*(f"# {line}" for line in comment.splitlines()), f"version = {self.version}"]
        lines += [f"{n} = {json.dumps(getattr(self, n), ensure_ascii=False)}" for n in _NAMES]
        for title, weights in self.cards.items():
            lines += ["", f"[cards.{title}]", *(f"{n} = {w:.3f}" for n, w in weights.items())]
        return "\n".join(lines) + "\n"


_NAMES = "model", "judge"


def read_calibration(path: str | PathLike[str]) -> Calibration:
    """A file may leave out cues, which then count for nothing."""
    text = Path(path).read_bytes()
    try:
        calibration = msgspec.toml.decode(text.decode("utf-8-sig"), type=Calibration)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ValueError(f"{path} is not a file that singleout calibrate wrote: {error}") from None
    for title, usual in _shipped()[CAUTIOUS].cards.items():
        weights = calibration.cards.get(title, {})
        if strange := weights.keys() - usual.keys():
            raise ValueError(f"{path} has the unknown cue {min(strange)!r} in cards.{title}")
        if "base" not in weights or not all(abs(each) < 1e3 for each in weights.values()):
            raise ValueError(f"{path} needs cards.{title}, with a base and finite weights")
    return calibration


def calibration_for(model: str, judge: str) -> Calibration:
    """The one that ships for these models or, if none does, the cautious one."""
    fitting = (each for each in _shipped().values() if each.is_for(model, judge))
    return next(fitting, _shipped()[CAUTIOUS])


@cache
def _shipped() -> dict[str, Calibration]:
    paths = sorted(SHIPPED.glob("*.toml"))
    return {path.stem: msgspec.toml.decode(path.read_bytes(), type=Calibration) for path in paths}
