"""Simulated participants, for trying the analysis before anyone has taken part."""

from os import PathLike
from pathlib import Path

import numpy as np

from singleout.files.tables import csv_line
from singleout.study.plan import Study
from singleout.study.trials import VERSION, success_measures

# The logit of a right answer at m2 = 0 and its slope, fitted to the inferred error counts.
INTERCEPT, SLOPE = 0.73, 2.39
# The rest is invented: the paper's times cannot be recovered, and it gives no variances.
TYPICAL_MS, LOG_MS_PER_M1, LOG_MS_SPREAD = 3300, -0.5, 0.45
# The spread of participants' and of items' intercepts: on the logit, and on the log of the time.
SPREADS = (0.4, 0.15)
HEADER = (
    "version,study,participant,list,item,property,similarity,membership,distractor,correct,"
    "time_ms,simulated\r\n"
)


def simulate(
    study: Study, path: str | PathLike[str], *, participants: int = 21, seed: int = 0
) -> Path:
    """Write a trials file in which every row is marked as simulated."""
    rng = np.random.default_rng(seed)
    item_effects = {trial.item: rng.normal(0, SPREADS) for trial in study.trials}
    lines = [HEADER]
    for person in range(participants):
        own_effects, number = rng.normal(0, SPREADS), person % len(study.lists)
        for trial in (study.trials[index] for index in study.lists[number]):
            if trial.membership is None:
                continue
            measures = success_measures(np.array(trial.membership), np.array(trial.distractor))
            ease, delay = own_effects + item_effects[trial.item]
            correct = rng.logistic() < INTERCEPT + SLOPE * measures["m2"] + ease
            pace = rng.lognormal(LOG_MS_PER_M1 * measures["m1"] + delay, LOG_MS_SPREAD)
            who = [VERSION, study.id, f"simulated-{person}", number]
            what = [
                trial.item,
                trial.property,
                trial.similarity,
                trial.membership,
                trial.distractor,
            ]
            lines.append(csv_line([*who, *what, int(correct), round(TYPICAL_MS * pace), 1]))
    Path(path).write_text("".join(lines), "utf-8", newline="")
    return Path(path)
