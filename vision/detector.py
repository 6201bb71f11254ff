"""Objects in cluttered photographs, found by an open-vocabulary detector.

The model supplies boxes for nouns; everything else about an object is measured as usual.
"""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike, fspath

import numpy as np

from singleout.vision import detections
from singleout.vision.boxes import iou_table, shared_area
from singleout.vision.measure import reading_order
from singleout.vision.measurements import Measurements
from singleout.vision.photo.owlvit import Proposals, propose
from singleout.vision.photo.scorecard import Cues, chance, scorecards
from singleout.vision.region import Floats, Image

DEFAULT_MODEL = "google/owlvit-base-patch32"
# The model's log-odds for a box with nothing to recommend it.
NOTHING = -5.5
MAX_PER_NOUN = 100
# Boxes that overlap this much (intersection over union) are one object; closer ones vote on it.
SAME_OBJECT, AGREEING = 0.4, 0.55
# Less likely boxes are left out. Unlikely ones stay, to be ranked, but match no phrase.
MIN_CHANCE = 0.08
# The fitted chance is that of the noun and the box both being right, so 0.3 is already a match. The
# top is held down so that a second object with a chance of 0.2 still stands in the way of "unique".
CHANCES, CONFIDENCES = (0, 0.16, 0.2, 0.3, 1), (0, 0.24, 0.46, 0.5, 0.76)


def find_nouns(
    image_rgb: Image,
    nouns: Iterable[str],
    *,
    model: str | PathLike[str] = DEFAULT_MODEL,
    kind: str = "auto",
) -> Measurements:
    """Find and measure what `nouns` name, in reading order. `model` is a hub name or a folder."""
    sought = _checked(nouns)
    proposals = propose(image_rgb, sought, fspath(model))
    boxes, labels, chances = [], [], []
    for column, noun in enumerate(sought):
        xyxy, cues = instances(proposals, column)
        for box, likely in zip(xyxy, chance(scorecards("nouns")["named"](cues)), strict=True):
            if likely >= MIN_CHANCE:
                boxes.append(box)
                labels.append(noun)
                chances.append(likely)
    xyxy = np.reshape(boxes, (-1, 4)) * (image_rgb.shape[1::-1] * 2)
    xyxy = np.c_[np.floor(xyxy[:, :2]), np.ceil(xyxy[:, 2:])]
    order = reading_order(xyxy.tolist())
    labels = [labels[index] for index in order]
    measured = detections.measure_detections(image_rgb, boxes=xyxy[order], labels=labels, kind=kind)
    confidence = np.interp(chances, CHANCES, CONFIDENCES)[order]
    return replace(measured, confidence=confidence, sought=sought)


def instances(proposals: Proposals, column: int) -> tuple[Floats, Cues]:
    """One box for each thing that might be that column's noun, and the evidence that it is."""
    log_odds = proposals.log_odds[:, column]
    votes = chance(log_odds)
    others = np.delete(proposals.log_odds, column, axis=1).max(axis=1, initial=NOTHING)
    rows = np.argsort(-log_odds, kind="stable")[: np.sum(log_odds > NOTHING)]
    found: list[tuple[float, ...]] = []
    while len(rows) and len(found) < MAX_PER_NOUN:
        overlap = iou_table(proposals.xyxy[rows[:1]], proposals.xyxy)[0]
        voters = overlap > AGREEING
        box = np.average(proposals.xyxy[voters], axis=0, weights=votes[voters])
        rivals = others[voters].max(), proposals.everyday[voters, column].max()
        agreement = np.average(overlap, weights=votes * (overlap > 0.1))
        found.append((np.log(votes[voters].sum()), *(log_odds[rows[0]] - rivals), agreement, *box))
        rows = rows[overlap[rows] < SAME_OBJECT]
    table = np.reshape(sorted(found, reverse=True), (-1, 8))
    score, xyxy = table[:, 0], table[:, 4:]
    areas = np.prod(xyxy[:, 2:] - xyxy[:, :2], axis=1)
    shared = np.tril(shared_area(xyxy[:, None], xyxy), -1)
    return xyxy, {
        "agreement": table[:, 3],
        "score": score,
        "behind_best": score - score.max(initial=NOTHING),
        "lead_over_other_nouns": np.clip(table[:, 1], -3, 1),
        "lead_over_everyday_nouns": np.clip(table[:, 2], -4, 3),
        "size": np.log(areas),
        "share_inside_a_better_box": (shared / areas[:, None]).max(axis=1, initial=0),
        "share_of_a_better_box_held": (shared / areas).max(axis=1, initial=0),
    }


def _checked(nouns: Iterable[str]) -> tuple[str, ...]:
    listed = list(nouns) if isinstance(nouns, Iterable) and not isinstance(nouns, str) else []
    if not listed or not all(isinstance(noun, str) and noun.strip() for noun in listed):
        raise ValueError(f'nouns must be a list of names, such as ["cup", "fork"], got {nouns!r}')
    return tuple({noun.strip().casefold(): noun.strip() for noun in listed}.values())
