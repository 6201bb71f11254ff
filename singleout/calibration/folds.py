"""A calibration, with figures from pictures that were left out of its fit, a fifth at a time."""

import pickle
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from singleout.calibration.cards import Example, fit_cards
from singleout.calibration.cases import Labelled
from singleout.judges.photo import views_of
from singleout.vision.models.calibration import Calibration

FOLDS = 5
# The weights that models start with count for about as much as a hundred cases.
PULL = 15.0
FEWEST_EXAMPLES = 20


@dataclass
class Figures:
    """Each figure's `right` cases, of those that it `counts`."""

    right: Counter[str] = field(default_factory=Counter)
    counts: Counter[str] = field(default_factory=Counter)

    def add(self, labelled: Labelled, calibration: Calibration) -> None:
        scene = labelled.scene
        for photograph in {view.photograph for view in views_of(scene)}:
            photograph.models = replace(photograph.models, fitted=calibration)
            photograph.searches = {}
        for said in labelled.said:
            found = replace(scene).resolve(said.phrase)
            is_hit = bool(said.hits(found.scene.measured.xyxy[found.ranking[:1]]).any())
            is_one = said.expect == "unique"
            self._count("picks", bool(said.places), is_hit)
            self._count("passes", is_one, bool(found) and is_hit)
            self._count("sure_right", bool(found), is_one and is_hit)
            self._count("none_right", found.verdict == "no_match", said.expect == "no_match")

    def _count(self, name: str, applies: bool, is_right: bool) -> None:
        self.counts[name] += applies
        self.right[name] += applies and is_right

    def said(self, name: str) -> str:
        right, count = self.right[name], self.counts[name]
        return f"{right / count:.2f} ({right} of {count})" if count else "-"


class Fit(NamedTuple):
    """The figures are `before` any fit, and `after` fits that did not see their pictures."""

    calibration: Calibration
    examples: int
    before: Figures
    after: Figures


def calibrate(pictures: Iterable[Labelled], start: Calibration, *, pull: float = PULL) -> Fit:
    """Scenes wait on disk for their turn to be left out, so the models see each picture once."""
    examples: list[list[Example]] = []
    before, after = Figures(), Figures()
    with TemporaryDirectory() as folder:
        for number, labelled in enumerate(pictures):
            before.add(labelled, start)
            examples.append(list(labelled.examples()))
            Path(folder, str(number)).write_bytes(pickle.dumps(labelled))
        every = [example for own in examples for example in own]
        if len(every) < FEWEST_EXAMPLES or len(examples) < FOLDS:
            raise ValueError(
                f"a calibration needs {FOLDS} pictures, and {FEWEST_EXAMPLES} phrases that give no"
                f" place, size or relation; there are {len(examples)} and {len(every)}"
            )
        for fold in range(FOLDS):
            rest = [each for at, own in enumerate(examples) if at % FOLDS != fold for each in own]
            fitted = fit_cards(rest, start, pull)
            for number in range(fold, len(examples), FOLDS):
                after.add(pickle.loads(Path(folder, str(number)).read_bytes()), fitted)
    return Fit(fit_cards(every, start, pull), len(every), before, after)
