"""Which of the detector's boxes are whole objects, whatever they may be called."""

from typing import NamedTuple

import numpy as np

from singleout.vision.boxes import areas, iou_table, shared_area
from singleout.vision.models.everyday import everyday
from singleout.vision.models.photograph import Photograph
from singleout.vision.region import Floats
from singleout.vision.scorecard import Cues, chance, scorecards

# The log of the share of the picture that an object most often takes.
USUAL_SIZE = -4.0
# What lies in a box with more of the picture, such as a table, is on it and not a part of it.
SURFACE_SHARE = 0.3
# Less likely boxes are left out. Unlikely ones stay, as rivals and to be ranked.
MIN_LOG_ODDS = -4.0
MOST_OBJECTS = 60


class Candidates(NamedTuple):
    """`log_odds` has a column for each of the detector's words."""

    xyxy: Floats
    log_odds: Floats
    cues: Cues


def candidates(photograph: Photograph) -> Candidates:
    """One for each thing that looks like anything with an everyday name, best first."""
    found = photograph.survey
    things = ~np.isin(photograph.models.detector.words, everyday().scenery)
    xyxy = found.merged(found.log_odds[:, things].max(axis=1))
    log_odds = found.on(xyxy)
    scores = log_odds[:, things].max(axis=1)
    shares = areas(xyxy) / areas(photograph.frame)
    inside = shared_area(xyxy[:, None], xyxy) / areas(xyxy)[:, None] - np.eye(len(xyxy))
    wholes = chance(scores + 1) * (shares < SURFACE_SHARE)
    overlaps = iou_table(xyxy, xyxy) * (scores > scores[:, None])
    cues = {
        "score": scores,
        "rank": np.log1p(np.arange(len(xyxy), dtype=float)),
        "overlap_with_better": overlaps.max(axis=1, initial=0),
        "part_of_another": (inside**2 * wholes).max(axis=1, initial=0),
        "odd_size": (np.log(shares) - USUAL_SIZE) ** 2,
    }
    return Candidates(xyxy, log_odds, cues)


def likely(photograph: Photograph) -> tuple[Floats, Floats, Floats]:
    """The boxes that may be objects, their words' log odds, and each one's chance of being one."""
    found = candidates(photograph)
    log_odds = scorecards("models/objects")["object"](found.cues)
    best_first = np.argsort(-log_odds, kind="stable")[:MOST_OBJECTS]
    kept = best_first[: max(np.count_nonzero(log_odds > MIN_LOG_ODDS), 1)]
    return found.xyxy[kept], found.log_odds[kept], chance(log_odds[kept])
