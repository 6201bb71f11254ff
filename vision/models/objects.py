"""Which of the detector's boxes are whole objects, whatever they may be called."""

from dataclasses import replace

import numpy as np

from singleout.vision.boxes import areas, shared_area
from singleout.vision.models.calibration import Cues, weighed
from singleout.vision.models.everyday import everyday
from singleout.vision.models.pretrained import Models
from singleout.vision.models.proposals import overlaps_with_better
from singleout.vision.models.sight import Sight
from singleout.vision.photo.scorecard import chance
from singleout.vision.region import Floats, Image

# The log of the share of the picture that an object most often takes.
USUAL_SIZE = -4.0
# What lies in a box with more of the picture, such as a table, is on it and not a part of it.
SURFACE_SHARE = 0.3
# Less likely boxes are left out. Unlikely ones stay, as rivals and to be ranked.
MIN_LOG_ODDS = -4.0
MOST_OBJECTS = 60


def sights_of(models: Models, image_rgb: Image, xyxy: Floats) -> list[Sight]:
    """The objects in these boxes."""
    proposals, kept = models.detector.propose(image_rgb), image_rgb.copy()
    boxes = np.rint(xyxy).astype(int).tolist()
    return [Sight(models, kept, tuple(box), proposals.on(np.array(box))) for box in boxes]


def candidates(models: Models, image_rgb: Image) -> list[Sight]:
    """One for each thing that looks like anything with an everyday name, best first."""
    proposals, kept = models.detector.propose(image_rgb), image_rgb.copy()
    scores = proposals.log_odds(models.everyday_for_detector)[:, everyday().things].max(axis=1)
    boxes = proposals.merged(scores).astype(int).tolist()
    return [Sight(models, kept, tuple(box), proposals.on(np.array(box))) for box in boxes]


def likely(sights: list[Sight]) -> list[Sight]:
    """The candidates that may be objects, each with its chance of being one."""
    if not sights:
        return []
    log_odds = weighed("object", object_cues(sights))
    best_first = np.argsort(-log_odds, kind="stable")[:MOST_OBJECTS]
    kept = best_first[log_odds[best_first] > MIN_LOG_ODDS]
    return [replace(sights[i], log_chance=-float(np.logaddexp(0, -log_odds[i]))) for i in kept]


def object_cues(sights: list[Sight]) -> Cues:
    xyxy = np.array([sight.box for sight in sights], float)
    scores = np.array([sight.glimpses[everyday().things].max() for sight in sights])
    shares = areas(xyxy) / np.prod(sights[0].image_rgb.shape[:2])
    inside = shared_area(xyxy[:, None], xyxy) / areas(xyxy)[:, None] - np.eye(len(xyxy))
    wholes = chance(scores + 1) * (shares < SURFACE_SHARE)
    return {
        "score": scores,
        "rank": np.log1p(np.arange(len(sights), dtype=float)),
        "overlap_with_better": overlaps_with_better(xyxy, scores)["same_as_better"],
        "part_of_another": (inside**2 * wholes).max(axis=1),
        "odd_size": (np.log(shares) - USUAL_SIZE) ** 2,
    }
