"""Which of the detector's boxes are whole objects, whatever they may be called."""

from dataclasses import replace

import numpy as np

from singleout.vision.boxes import areas, shared_area
from singleout.vision.models.everyday import everyday
from singleout.vision.models.pretrained import Models
from singleout.vision.models.proposals import overlaps_with_better
from singleout.vision.models.view import ObjectView
from singleout.vision.region import Floats, Image
from singleout.vision.scorecard import Cues, chance, scorecards

# The log of the share of the picture that an object most often takes.
USUAL_SIZE = -4.0
# What lies in a box with more of the picture, such as a table, is on it and not a part of it.
SURFACE_SHARE = 0.3
# Less likely boxes are left out. Unlikely ones stay, as rivals and to be ranked.
MIN_LOG_ODDS = -4.0
MOST_OBJECTS = 60


def views_of(models: Models, image_rgb: Image, xyxy: Floats) -> list[ObjectView]:
    """The objects in these boxes."""
    proposals, kept = models.detector.propose(image_rgb), image_rgb.copy()
    boxes = np.rint(xyxy).astype(int).tolist()
    return [ObjectView(models, kept, tuple(box), proposals.on(np.array(box))) for box in boxes]


def candidates(models: Models, image_rgb: Image) -> list[ObjectView]:
    """One for each thing that looks like anything with an everyday name, best first."""
    proposals, kept = models.detector.propose(image_rgb), image_rgb.copy()
    scores = proposals.log_odds(models.everyday_for_detector)[:, everyday().things].max(axis=1)
    boxes = proposals.merged(scores).astype(int).tolist()
    return [ObjectView(models, kept, tuple(box), proposals.on(np.array(box))) for box in boxes]


def likely(views: list[ObjectView]) -> list[ObjectView]:
    """The candidates that may be objects, each with its chance of being one."""
    if not views:
        return []
    log_odds = scorecards("models/calibration")["object"](object_cues(views))
    best_first = np.argsort(-log_odds, kind="stable")[:MOST_OBJECTS]
    kept = best_first[log_odds[best_first] > MIN_LOG_ODDS]
    return [replace(views[i], log_chance=-float(np.logaddexp(0, -log_odds[i]))) for i in kept]


def object_cues(views: list[ObjectView]) -> Cues:
    xyxy = np.array([view.box for view in views], float)
    scores = np.array([view.everyday_scores[everyday().things].max() for view in views])
    shares = areas(xyxy) / np.prod(views[0].image_rgb.shape[:2])
    inside = shared_area(xyxy[:, None], xyxy) / areas(xyxy)[:, None] - np.eye(len(xyxy))
    wholes = chance(scores + 1) * (shares < SURFACE_SHARE)
    return {
        "score": scores,
        "rank": np.log1p(np.arange(len(views), dtype=float)),
        "overlap_with_better": overlaps_with_better(xyxy, scores)["same_as_better"],
        "part_of_another": (inside**2 * wholes).max(axis=1),
        "odd_size": (np.log(shares) - USUAL_SIZE) ** 2,
    }
