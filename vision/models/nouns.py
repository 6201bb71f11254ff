"""How likely each object is to be what a noun names.

The detector's score draws up a shortlist, and SigLIP examines that. For both, every everyday noun
that is no kin of the one sought competes with it, so a zebra is not the best guess for a horse.
"""

from collections.abc import Sequence

import numpy as np

from singleout.vision.boxes import areas
from singleout.vision.models.everyday import Taxonomy, sides
from singleout.vision.models.pretrained import Vectors
from singleout.vision.models.proposals import overlaps_with_better
from singleout.vision.models.view import ObjectView
from singleout.vision.region import Floats, Ints
from singleout.vision.scorecard import Cues, scorecards

# SigLIP's own scale and bias, from a cosine to log odds.
SHARPNESS, BIAS = 117.3, -12.9
# Log odds this far behind the best, or this low, are seldom overturned by a closer look.
BEHIND, HOPELESS = 2.5, -4.5
MOST_EXAMINED = 6
# An object alone on the shortlist with these log odds is right 24 times in 25, and needs no more.
CLEAR = 0.5
# Beyond these, a lead over the other nouns says no more.
DETECTED_LEADS, EXAMINED_LEADS = (-4, 2), (-8, 4)


def noun_log_odds(
    views: Sequence[ObjectView], xyxy: Floats, noun: str, taxonomy: Taxonomy
) -> Floats:
    log_odds = scorecards("models/calibration")["detected"](
        detected_cues(views, xyxy, noun, taxonomy)
    )
    chosen = shortlist(log_odds)
    is_settled = len(chosen) == 1 and log_odds.max() > CLEAR
    if len(chosen) and not is_settled:
        cues = examined_cues(
            [views[i] for i in chosen], xyxy[chosen], log_odds[chosen], noun, taxonomy
        )
        log_odds[chosen] = scorecards("models/calibration")["examined"](cues)
    return log_odds


def shortlist(log_odds: Floats) -> Ints:
    best_first = np.argsort(-log_odds, kind="stable")[:MOST_EXAMINED]
    return best_first[log_odds[best_first] > max(min(log_odds.max(), 0) - BEHIND, HOPELESS)]


def detected_cues(views: Sequence[ObjectView], xyxy: Floats, noun: str, taxonomy: Taxonomy) -> Cues:
    everyday = np.array([view.everyday_scores for view in views])
    scores, lead = _contest(
        np.array([view.score(noun) for view in views]), everyday, noun, taxonomy
    )
    return {
        "score": scores,
        "behind_best": scores - scores.max(),
        "lead": np.clip(lead, *DETECTED_LEADS),
        **overlaps_with_better(xyxy, scores),
        "size": np.log(areas(xyxy) / np.prod(views[0].image_rgb.shape[:2])),
        "is_object": np.array([view.log_chance for view in views]),
    }


def examined_cues(
    views: Sequence[ObjectView], xyxy: Floats, detected: Floats, noun: str, taxonomy: Taxonomy
) -> Cues:
    models = views[0].models
    own = examined(views, models.for_judge(noun))[:, 0]
    scores, lead = _contest(own, examined(views, models.everyday_for_judge), noun, taxonomy)
    return {
        "detected": detected,
        "detected_behind_best": detected - detected.max(),
        "behind_best": scores - scores.max(),
        "lead": np.clip(lead, *EXAMINED_LEADS),
        "score": scores,
        **overlaps_with_better(xyxy, detected + scores / 2),
    }


def examined(views: Sequence[ObjectView], texts: Vectors) -> Floats:
    """SigLIP's log odds, with a row for each object and a column for each text."""
    cosines = np.array([view.vector for view in views]) @ texts.T
    return np.asarray(SHARPNESS * cosines + BIAS, np.float64)


def _contest(own: Floats, everyday: Floats, noun: str, taxonomy: Taxonomy) -> tuple[Floats, Floats]:
    """Each object's best score for the noun or a kind of it, and its lead over the other nouns."""
    friends, foes = sides(noun, taxonomy)
    scores = np.maximum(own, everyday[:, friends].max(axis=1, initial=-np.inf))
    return scores, scores - everyday[:, foes].max(axis=1)
