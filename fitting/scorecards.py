"""Fit scorecards in which each cue has a piecewise-linear curve, and write any scorecards."""

from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from singleout.vision.scorecard import Scorecard

PACKAGE = Path(__file__).resolve().parent.parent / "vision"
KNOT_QUANTILES = (0.01, 0.12, 0.35, 0.65, 0.88, 0.99)


def pooled(rows):
    """Join rows that each start with a table of cues and two columns."""
    tables, first, second, *_ = zip(*rows, strict=True)
    cues = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    return cues, np.concatenate(first), np.concatenate(second)


def fit_card(cues, targets, weights, *, stiffness=2.5):
    """Penalised maximum likelihood. `stiffness` pulls neighbouring knots of a curve together."""
    # Knots follow the rare class as much as the common one.
    balanced = weights * (targets / np.average(targets, weights=weights) + 1)
    knots, columns, penalties = {}, [], []
    for name, values in cues.items():
        assert np.isfinite(values).all(), name
        at = np.quantile(values, KNOT_QUANTILES, weights=balanced, method="inverted_cdf")
        knots[name] = at = np.unique(at.astype(float).round(3))
        hats = np.eye(len(at))
        columns += [np.interp(values, at, hat).astype(np.float32) for hat in hats]
        slopes = np.diff(hats, axis=0)
        bends = np.diff(slopes, axis=0)
        penalties.append(stiffness * (slopes.T @ slopes + 2 * bends.T @ bends + 0.01 * hats))
    design = np.stack([*columns, np.ones(len(targets), np.float32)], axis=1)
    penalty = sparse.block_diag([*penalties, [[1e-6]]]).toarray()
    adds = _newton(design, targets, weights, penalty)
    parts = np.split(adds.round(2), np.cumsum([len(at) for at in knots.values()]))
    curves = {
        name: {"at": at.tolist(), "adds": part.tolist()}
        for (name, at), part in zip(knots.items(), parts, strict=False)
    }
    return Scorecard(float(parts[-1][0]), curves)


def _newton(design, targets, weights, penalty):
    def loss(adds):
        log_odds = (design @ adds.astype(np.float32)).astype(float)
        misfit = weights @ (np.logaddexp(0, log_odds) - targets * log_odds)
        return misfit + adds @ penalty @ adds / 2

    adds = np.zeros(design.shape[1])
    adds[-1] = logit(np.average(targets, weights=weights))
    while True:
        chances = expit(design @ adds.astype(np.float32))
        slope = (weights * (chances - targets)).astype(np.float32) @ design + penalty @ adds
        matters = weights * chances * (1 - chances)
        rows = matters > 1e-5
        scaled = design[rows] * np.sqrt(matters[rows]).astype(np.float32)[:, None]
        # Every curve can take a constant from the base; damping keeps the system well posed.
        step = np.linalg.solve(scaled.T @ scaled + penalty + 0.1 * np.eye(len(adds)), slope)
        before = loss(adds)
        while loss(adds - step) > before:
            step /= 2
        adds -= step
        if before - loss(adds) < 0.05:
            return adds


def write_cards(name, question, cards, credit):
    lines = [*(f"# {line}".rstrip() for line in (question + credit).splitlines()), "version = 1"]
    for title, card in cards.items():
        lines += ["", f"[cards.{title}]", f"base = {card.base}", "", f"[cards.{title}.cues]"]
        for cue, effect in card.cues.items():
            if isinstance(effect, dict):
                lines.append(f"{cue} = {{ at = {effect['at']}, adds = {effect['adds']} }}")
            else:
                lines.append(f"{cue} = {effect}")
    (PACKAGE / f"{name}.toml").write_text("\n".join(lines) + "\n", "utf-8")
