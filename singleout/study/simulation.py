"""Simulated participants, for trying the analysis before anyone has taken part."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

import numpy as np
from scipy.special import logit

from singleout.files.checks import check_outputs
from singleout.files.tables import csv_line
from singleout.files.writing import replacing
from singleout.study.plan import Study
from singleout.study.trials import VERSION, read_trials, success_measures

# The logit of a right answer at m2 = 0 and its slope, fitted to the inferred error counts.
INTERCEPT, SLOPE = 0.73, 2.39
LAPSE = 0.02  # how often anyone slips, or guesses right
# The rest is invented: the paper's times cannot be recovered, and it gives no variances.
TYPICAL_MS, LOG_MS_PER_M1, LOG_MS_SPREAD = 3300, -0.5, 0.45
# The spread of participants' and of items' intercepts: on the logit, and on the log of the time.
SPREADS = (0.4, 0.15)
# The fields of a trial that its row repeats.
SHOWN = (
    *("item", "property", "similarity", "membership", "distractor"),
    *("phrase", "image", "predicted_correct", "instruction"),
)


def simulate(
    study: Study, path: str | PathLike[str], *, participants: int = 21, seed: int = 0
) -> Path:
    """Write a trials file in which every row is marked as simulated.

    The only file that it replaces is an earlier simulation.
    """
    path = Path(path)
    if participants < 1:
        raise ValueError(f"participants must be at least 1, got {participants}")
    check_outputs([path], [])
    if path.is_file() and path.stat().st_size and not _is_simulated(path):
        raise FileExistsError(f"{path} holds more than simulated trials; name a new file")
    rows = list(_rows(study, participants, np.random.default_rng(seed)))
    lines = [csv_line(rows[0]), *(csv_line(row.values()) for row in rows)]
    with replacing(path) as file:
        file.write("".join(lines).encode())
    return path


def _is_simulated(path: Path) -> bool:
    try:
        return bool(read_trials([path]).simulated.all())
    except ValueError:
        return False


def _rows(study: Study, participants: int, rng: np.random.Generator) -> Iterator[dict[str, object]]:
    item_effects = {trial.item: rng.normal(0, SPREADS) for trial in study.trials}
    for person in range(participants):
        own_effects, number = rng.normal(0, SPREADS), person % len(study.lists)
        for trial in (study.trials[index] for index in study.lists[number]):
            degrees = np.array([trial.membership or 0.0, trial.distractor or 0.0])
            measures = success_measures(*degrees)
            ease, delay = own_effects + item_effects[trial.item]
            odds = INTERCEPT + SLOPE * measures["m2"]
            if trial.predicted_correct is not None:  # the paper's phrases were all true
                odds = logit(np.clip(trial.predicted_correct, LAPSE, 1 - LAPSE))
            correct = rng.logistic() < odds + ease
            pace = rng.lognormal(LOG_MS_PER_M1 * measures["m1"] + delay, LOG_MS_SPREAD)
            yield {
                "version": VERSION,
                "study": study.id,
                "participant": f"simulated-{person}",
                "list": number,
                **{name: getattr(trial, name) for name in SHOWN},
                "correct": int(correct),
                "time_ms": round(TYPICAL_MS * pace),
                "simulated": 1,
                **trial.columns,
            }
