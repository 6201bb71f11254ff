"""Bootstrap intervals, and how well a number tells right trials from wrong ones."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from singleout.fuzzy.membership import Floats

Flags = NDArray[np.bool_]
Ints = NDArray[np.intp]
RESAMPLES = 1000


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. NaN marks what the data cannot give."""

    value: float
    low: float = math.nan
    high: float = math.nan

    def __str__(self) -> str:
        if math.isnan(self.value):
            return "-"
        interval = "" if math.isnan(self.low) else f" [{self.low:.2f}, {self.high:.2f}]"
        return f"{self.value:.3f}{interval}"


def bootstrap(statistic: Callable[[Floats], float], scenes: Ints) -> Estimate:
    """A seeded percentile interval for `statistic`, which takes a weight for each trial.

    Trials on one scene are not independent, so whole `scenes` are resampled.
    """
    _, scene = np.unique(scenes, return_inverse=True)
    count, random = int(scene.max(initial=-1)) + 1, np.random.default_rng(0)
    value = statistic(np.ones(len(scenes)))
    if count < 2 or math.isnan(value):
        return Estimate(value)
    draws = (random.integers(count, size=count) for _ in range(RESAMPLES))
    resampled = [statistic(np.bincount(draw, None, count)[scene].astype(float)) for draw in draws]
    return Estimate(value, *np.nanpercentile(resampled, [2.5, 97.5]).tolist())


def mean(values: Floats, scenes: Ints) -> Estimate:
    """The mean of the values that are not NaN."""
    known = ~np.isnan(values)
    kept = values[known]
    return bootstrap(lambda weights: _ratio((weights * kept).sum(), weights.sum()), scenes[known])


def auc(values: Floats, right: Flags, scenes: Ints) -> Estimate:
    """The chance that a right trial has a higher value than a wrong one, ties counting half.

    >>> auc(np.array([0.9, 0.5, 0.5]), np.array([True, True, False]), np.zeros(3, int)).value
    0.75
    """
    levels, rank = np.unique(values, return_inverse=True)

    def weighted(weights: Floats) -> float:
        hits, misses = (np.bincount(rank, weights * kind, len(levels)) for kind in (right, ~right))
        return _ratio(hits @ (misses.cumsum() - misses / 2), hits.sum() * misses.sum())

    return bootstrap(weighted, scenes)


def correlations(values: Floats, seconds: Floats) -> tuple[float, float]:
    """Pearson's r and Spearman's rho over the timed trials; NaN if either side never varies."""
    from scipy.stats import pearsonr, spearmanr

    timed = ~np.isnan(seconds)
    values, seconds = values[timed], seconds[timed]
    if len(values) < 3 or np.allclose(values, values[0]) or np.allclose(seconds, seconds[0]):
        return math.nan, math.nan
    return float(pearsonr(values, seconds)[0]), float(spearmanr(values, seconds)[0])


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan
