"""Fitting the cards of a calibration by maximum likelihood, held near the weights that they had."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from singleout.judges.photo.evidence import Evidence
from singleout.vision.models.calibration import Calibration
from singleout.vision.region import Floats, Mask
from singleout.vision.scorecard import Cues

Weights = dict[str, float]
# The loss at some log odds, and its slope in each.
Loss = Callable[[Floats], tuple[float, Floats]]


class Example(NamedTuple):
    """`hits` says which candidates (rows) are on each thing that fits (columns)."""

    evidence: Evidence
    hits: Mask

    def answers(self, scores: Floats) -> Mask:
        """Each thing counts once, for the best-placed box on it."""
        is_answer = np.zeros(len(scores), bool)
        for column in self.hits.T[self.hits.any(axis=0)]:
            is_answer[np.where(column, scores, -np.inf).argmax()] = True
        return is_answer


def fit_cards(examples: Sequence[Example], start: Calibration, pull: float) -> Calibration:
    """`pull` holds each weight, for a cue of unit spread, to where it starts."""
    cards = dict(start.cards)
    choices = [
        (each.evidence.examined_cues, is_hit)
        for each in examples
        if (is_hit := np.asarray(each.hits[each.evidence.examined].any(axis=1))).any()
    ]
    cards["which"] = fitted(choices, cards["which"], pull, _choice)
    ranked = msgspec.structs.replace(start, cards=cards)
    tables: dict[str, list[tuple[Cues, Mask]]] = {}
    for each in examples:
        is_answer = each.answers(each.evidence.order(ranked))
        for title, (rows, cues) in each.evidence.tables(ranked).items():
            tables.setdefault(title, []).append((cues, is_answer[rows]))
    for title, table in tables.items():
        cards[title] = fitted(table, cards[title], pull, yes_or_no)
    return msgspec.structs.replace(start, cards=cards)


def fitted(
    examples: Sequence[tuple[Cues, Mask]],
    start: Weights,
    pull: float,
    loss_for: Callable[[list[Mask]], Loss],
) -> Weights:
    examples = [(cues, truth) for cues, truth in examples if len(truth)]
    if not examples:
        return start
    table = np.vstack(
        [
            np.column_stack([np.ones(len(truth)) if n == "base" else cues[n] for n in start])
            for cues, truth in examples
        ]
    )
    loss, first = loss_for([truth for _, truth in examples]), np.array([*start.values()])
    stiffness = pull * np.maximum(table.var(axis=0), 0.05)

    def penalised(weights: Floats) -> tuple[float, Floats]:
        misfit, slopes = loss(table @ weights)
        drift = weights - first
        return misfit + stiffness @ drift**2 / 2, slopes @ table + stiffness * drift

    weights = minimize(penalised, first, jac=True).x
    return dict(zip(start, weights.round(3).tolist(), strict=True))


def yes_or_no(truths: list[Mask]) -> Loss:
    truth = np.concatenate(truths)
    return lambda z: (float(np.sum(np.logaddexp(0, z) - truth * z)), expit(z) - truth)


def _choice(truths: list[Mask]) -> Loss:
    """Of a listener who picks one row of each example, and is right if that is any true one."""
    truth, sizes = np.concatenate(truths), list(map(len, truths))
    starts = np.cumsum(sizes) - sizes

    def shares(log_odds: Floats) -> tuple[float, Floats]:
        totals = np.logaddexp.reduceat(log_odds, starts)
        return float(totals.sum()), np.exp(log_odds - np.repeat(totals, sizes))

    def loss(log_odds: Floats) -> tuple[float, Floats]:
        (every, of_every), (true, of_true) = map(shares, (log_odds, log_odds - 1e3 * ~truth))
        return every - true, of_every - of_true

    return loss
