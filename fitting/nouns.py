"""Refit the card that turns the detector's scores into the chance that a box holds its noun.

    python fitting/nouns.py DATA [--cache FILE]

A third of the pictures is never fitted to. Each picture is asked about its own nouns and an absent
one together, and about single nouns, since users do both.
"""

import argparse
import pickle
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
from photo_cases import CLUTTERED_SET, published
from scorecards import fit_card, pooled, write_cards

from singleout.vision.boxes import iou_table
from singleout.vision.detector import DEFAULT_MODEL, instances
from singleout.vision.photo.owlvit import propose
from singleout.vision.photo.scorecard import chance

CREDIT = """
Each cue adds log-odds to the base, read off the line through its points (at, adds).
Written by fitting/nouns.py. Fitted to pictures from COCO (Lin et al., 2014)."""


def examples(case, proposals, nouns):
    """Cues, targets and weights for the boxes that several ways of asking give."""
    present = sorted(set(case.labels))
    absent = random.Random(case.name).sample(sorted(set(nouns) - set(present)), 4)
    for asked in [present + absent[:2], *([noun] for noun in present + absent)]:
        columns = [nouns.index(noun) for noun in asked]
        narrowed = replace(
            proposals,
            log_odds=proposals.log_odds[:, columns],
            everyday=proposals.everyday[:, columns],
        )
        for column, noun in enumerate(asked):
            xyxy, cues = instances(narrowed, column)
            truths = case.boxes[np.array(case.labels) == noun]
            hits = iou_table(xyxy * (case.image.shape[1::-1] * 2), truths) >= 0.5
            first_hits = (hits & (hits.cumsum(axis=0) == 1)).any(axis=1)
            yield cues, 1.0 * first_hits, np.full(len(xyxy), 1 if len(asked) > 1 else 0.3)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, help="a file that keeps the model's outputs")
    args = parser.parse_args()
    cases = list(published(args.data, CLUTTERED_SET))
    nouns = tuple(sorted({label for case in cases for label in case.labels}))
    if args.cache and args.cache.exists():
        outputs = pickle.loads(args.cache.read_bytes())
    else:
        outputs = [propose(case.image, nouns, DEFAULT_MODEL) for case in cases]
        if args.cache:
            args.cache.write_bytes(pickle.dumps(outputs))
    parts = {"fitted": [], "held out": []}
    for case, proposals in zip(cases, outputs, strict=True):
        parts["held out" if case.held_out else "fitted"] += examples(case, proposals, nouns)
    card = fit_card(*pooled(parts["fitted"]))
    write_cards("nouns", "Does a box hold its noun? See detector.py.", {"named": card}, CREDIT)
    for name, rows in parts.items():
        cues, targets, _ = pooled(rows)
        likely = chance(card(cues)) >= 0.5
        print(f"{name}: {targets[likely].mean():.3f} of {likely.sum()} likely boxes are right")


if __name__ == "__main__":
    main()
