"""The validation of Gatt et al. (2018): do the measures predict what people chose?"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from singleout.evaluate.corpus import Entry
from singleout.evaluate.scenes import Judging
from singleout.evaluate.statistics import Estimate, Flags, Ints, auc, correlations, mean
from singleout.files.messages import located
from singleout.fuzzy import Measure
from singleout.fuzzy.membership import Floats
from singleout.fuzzy.specificity import as_measure

CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Predictor:
    """One measure's mean on right and on wrong trials, its AUC, and its correlation with time."""

    right: float
    wrong: float
    auc: Estimate
    pearson: float
    spearman: float

    @classmethod
    def of(cls, values: Floats, right: Flags, seconds: Floats, scenes: Ints) -> "Predictor":
        hit, miss = (float(values[k].mean()) if k.any() else math.nan for k in (right, ~right))
        return cls(hit, miss, auc(values, right, scenes), *correlations(values, seconds))


@dataclass(frozen=True)
class Bin:
    """Objects given similar probabilities: their mean, and how often people picked them."""

    predicted: float
    observed: float
    count: int


@dataclass(frozen=True)
class Validation:
    """A trial is one listener's choice. `ece` is the mean gap over the `calibration` bins.

    `people` is the share of trials on which the listener picked the target, `picks` the share on
    which singleout ranks it first, and `agreement` the share on which it ranks their choice first.
    """

    trials: int
    scenes: int
    not_understood: int
    people: Estimate
    picks: Estimate
    agreement: Estimate
    predictors: dict[str, Predictor]
    calibration: list[Bin]
    ece: float
    judge: str


def validate(
    corpus: Iterable[Entry], *, measure: str | Measure = "m2", **options: Any
) -> Validation:
    """Set m1 to m8, `success` (by `measure`) and `probability` against listeners' choices.

    The `options` are those of `Judging`.
    """
    measure, judging = as_measure(measure), Judging(**options)
    predicted: dict[str, list[float]] = defaultdict(list)
    trials: list[tuple[float, ...]] = []
    chances: list[float] = []
    picked: list[bool] = []
    for number, entry in enumerate(corpus):
        heard = [
            (r, r.referent) for r in entry.references if r.listeners and r.referent is not None
        ]
        if not heard:
            continue
        scene = judging.scene_of(entry)
        for reference, target in heard:
            with located(entry.place):
                score = scene.score(reference.words, target, measure=measure)
            values = score.specificity | {
                "success": score.success,
                "probability": score.probability,
            }
            best, unknown = score.resolution.ranking[0], bool(score.unknown_words)
            for choice, seconds in zip(reference.listeners, reference.times, strict=True):
                trials.append((number, target, choice, best, unknown, seconds))
                for name, value in values.items():
                    predicted[name].append(value)
                chances += score.resolution.probabilities.tolist()
                picked += [index == choice for index in range(len(scene.objects))]
    if not trials:
        raise ValueError("no reference has a `target` and `listeners`, the objects people chose")
    numbers, targets, choices, bests, unknowns, times = np.array(trials).T
    scenes, right = numbers.astype(np.intp), choices == targets
    bins = calibration(np.array(chances), np.array(picked))
    return Validation(
        trials=len(trials),
        scenes=len(np.unique(scenes)),
        not_understood=int(unknowns.sum()),
        people=mean(right * 1.0, scenes),
        picks=mean((bests == targets) * 1.0, scenes),
        agreement=mean((bests == choices) * 1.0, scenes),
        predictors={
            name: Predictor.of(np.array(column), right, times, scenes)
            for name, column in predicted.items()
        },
        calibration=bins,
        ece=sum(abs(b.predicted - b.observed) * b.count for b in bins) / len(chances),
        judge=str(judging),
    )


def calibration(chances: Floats, picked: Flags) -> list[Bin]:
    """Bins of about equal size. Equal chances share a bin, so the trials' order does not count."""
    edges = np.quantile(chances, np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1])
    # A chance that falls on an edge gets a bin of its own, between the two that the edge parts.
    number = np.searchsorted(edges, chances, "left") + np.searchsorted(edges, chances, "right")
    inside = (number == each for each in np.unique(number))
    return [Bin(float(chances[i].mean()), float(picked[i].mean()), int(i.sum())) for i in inside]
