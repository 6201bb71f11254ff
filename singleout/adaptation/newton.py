"""Gauss-Newton steps, through singleout's own evaluator, toward what people meant and chose."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize
from scipy.special import softmax

from singleout.adaptation.parameters import CALIBRATION, Parameter, parameters, varied
from singleout.adaptation.trials import Trial
from singleout.fuzzy import Term, Vocabulary
from singleout.fuzzy.membership import Floats

# In nats: how far each number is drawn toward where it started.
PULL = 3.0
NUDGE, LONGEST_STEP = 0.02, 0.6
# The shares of a step that are tried in turn.
SHORTENINGS = 1.0, 0.5, 0.2
# With fewer real choices than this, the chances keep their calibration.
FEWEST_CLICKS = 200
Slopes = dict[object, list[tuple[int, Floats]]]


@dataclass(frozen=True)
class Problem:
    """`anchors` give, for some terms, further residuals whose squares count as loss."""

    start: Vocabulary
    trials: Sequence[Trial]
    anchors: Mapping[str, Callable[[Term], Floats]] = field(default_factory=dict)

    @cached_property
    def free(self) -> dict[Parameter, list[int]]:
        return parameters(self.start, self.trials)

    def improved(self) -> Iterator[Vocabulary]:
        """A better vocabulary after each round, for as long as there is one."""
        steps = np.zeros(len(self.free))
        loss = self._loss(steps)
        while self.free:
            whole = self._step(steps)
            tried = ((self._loss(each), each) for each in (steps + s * whole for s in SHORTENINGS))
            if (lower := next((pair for pair in tried if pair[0] < loss), None)) is None:
                return
            loss, steps = lower
            yield self._after(steps)

    def _after(self, steps: Floats) -> Vocabulary:
        return varied(self.start, dict(zip(self.free, steps.tolist(), strict=True)))

    def _loss(self, steps: Floats) -> float:
        vocabulary, loss = self._after(steps), PULL * (steps @ steps) / 2
        for trial in self.trials:
            *evidence, degrees = trial.judged(vocabulary)
            ideal, weight = trial.ideal(len(degrees))
            loss += weight @ (degrees - ideal) ** 2 / 2
            for row, right in zip(evidence, trial.answers, strict=True):
                loss -= np.log(softmax(row)[right] + 1e-6)
        errors = (anchor(vocabulary.terms[name]) for name, anchor in self.anchors.items())
        return float(loss + sum(error @ error for error in errors) / 2)

    def _step(self, steps: Floats) -> Floats:
        now = self._after(steps)
        judged = [trial.judged(now) for trial in self.trials]
        gradient, curvature = PULL * steps, PULL * np.eye(len(steps))
        for at, pairs in self._slopes(now, judged).items():
            index, slope = map(np.array, zip(*pairs, strict=True))
            if isinstance(at, int):
                own, bend = _derivatives(self.trials[at], judged[at], slope)
            else:
                own, bend = slope @ self.anchors[str(at)](now.terms[str(at)]), slope @ slope.T
            gradient[index] += own
            curvature[np.ix_(index, index)] += bend
        return np.asarray(-np.linalg.solve(curvature, gradient).clip(-LONGEST_STEP, LONGEST_STEP))

    def _slopes(self, now: Vocabulary, judged: list[Floats]) -> Slopes:
        """For each trial's number and each anchor's name, what each parameter does to it."""
        # The listener's look at other colour names is costly, and hardly changes a slope.
        quick = replace(now, tuning=replace(now.tuning, alternatives_weight=0.0))
        judged_quickly = [trial.judged(quick) for trial in self.trials]
        slopes: Slopes = defaultdict(list)
        for index, (parameter, used) in enumerate(self.free.items()):
            is_pragmatic = parameter.field == "alternatives_weight"
            before = judged if is_pragmatic else judged_quickly
            nudged = varied(now if is_pragmatic else quick, {parameter: NUDGE})
            for at in used:
                slopes[at].append((index, (self.trials[at].judged(nudged) - before[at]) / NUDGE))
            name = parameter.family
            if parameter.table == "terms" and (anchor := self.anchors.get(name)):
                drift = anchor(nudged.terms[name]) - anchor(now.terms[name])
                slopes[name].append((index, drift / NUDGE))
        return slopes


def _derivatives(trial: Trial, judged: Floats, slope: Floats) -> tuple[Floats, Floats]:
    """Of one trial's loss, the first and second. `slope` is parameters by rows by referents."""
    ideal, weight = trial.ideal(slope.shape[2])
    gradient = slope[:, 2] @ (weight * (judged[2] - ideal))
    curvature = (slope[:, 2] * weight) @ slope[:, 2].T
    for row, right in enumerate(trial.answers):
        chances = softmax(judged[row])
        centered = slope[:, row] - (slope[:, row] @ chances)[:, None]
        gradient -= centered[:, right]
        curvature += (centered * chances) @ centered.T
    return gradient, curvature


def calibrated(vocabulary: Vocabulary, trials: Sequence[Trial]) -> Vocabulary:
    """With the numbers that make the listener's chances those of real listeners."""
    clicks = [(trial, trial.judged(vocabulary)[0]) for trial in trials if trial.clicked]
    if len(clicks) < FEWEST_CLICKS:
        return vocabulary

    def loss(numbers: Floats) -> float:
        whole, partial, lapse = numbers
        total = 0.0
        for trial, evidence in clicks:
            beliefs = softmax(evidence * (partial if trial.parse.unknown_words else whole))
            total -= np.log((1 - lapse) * beliefs[trial.chosen] + lapse / len(evidence))
        return total

    now = [getattr(vocabulary.tuning, name) for name in CALIBRATION]
    best = minimize(loss, now, bounds=list(CALIBRATION.values())).x.tolist()
    numbers = dict(zip(CALIBRATION, best, strict=True))
    return replace(vocabulary, tuning=replace(vocabulary.tuning, **numbers))
