"""95% intervals for shares of right answers.

Answers by one participant are alike, and so are answers on one item. Variances allow for both
(two-way clustering: Cameron, Gelbach and Miller, 2011), and are never below that of independent
trials. Unlike a model's, these intervals exist when every answer is right.
"""

import math
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from singleout.study.trials import Trials
from singleout.vision.region import Floats

ALPHA = 0.05


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def accuracy(trials: Trials) -> Interval:
    """Wilson's interval, on as many independent trials as these are worth."""
    count, share = len(trials), float(trials.correct.mean())
    independent = share * (1 - share) / count
    z = scipy.special.ndtri(1 - ALPHA / 2)
    # What clustering adds is itself uncertain where participants or items are few.
    added = _variance((trials.correct - share) / count, trials) - independent
    added *= (_student(trials, ALPHA) / z) ** 2
    worth = count * independent / (independent + added) if added > 0 else count
    weight = z**2 / worth
    middle = (share + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return Interval(share, max(float(middle - reach), 0.0), min(float(middle + reach), 1.0))


def gap(trials: Trials, first: NDArray[np.bool_], *, comparisons: int = 1) -> Interval:
    """The accuracy of the `first` trials less that of the rest.

    The interval is widened for being the largest of several `comparisons` (Bonferroni).
    """
    influence, difference, independent = np.zeros(len(trials)), 0.0, 0.0
    for sign, side in (1, first), (-1, ~first):
        hits = trials.correct[side]
        influence[side] = sign * (hits - hits.mean()) / len(hits)
        difference += sign * float(hits.mean())
        # One more right answer and one more wrong keep this above 0 (Agresti and Caffo, 2000).
        padded = (hits.sum() + 1) / (len(hits) + 2)
        independent += padded * (1 - padded) / (len(hits) + 2)
    spread = math.sqrt(max(_variance(influence, trials), independent))
    reach = _student(trials, ALPHA / comparisons) * spread
    return Interval(difference, max(difference - reach, -1.0), min(difference + reach, 1.0))


def _student(trials: Trials, alpha: float) -> float:
    """The critical t, for as many participants or items as there are, whichever are fewer."""
    fewest = min((len(set(each)) for each in _clusterings(trials)), default=2)
    return float(scipy.special.stdtrit(fewest - 1, 1 - alpha / 2))


def _clusterings(trials: Trials) -> list[NDArray[np.str_]]:
    return [each for each in (trials.participant, trials.item) if len(set(each)) > 1]


def _variance(influence: Floats, trials: Trials) -> float:
    """Of an estimate whose error is the sum of each trial's `influence`."""
    one_way = []
    for labels in _clusterings(trials):
        totals = np.bincount(np.unique(labels, return_inverse=True)[1], influence)
        one_way.append(float(totals @ totals) * len(totals) / (len(totals) - 1))
    return max([sum(one_way) - float(influence @ influence), *one_way, 0.0])
