"""Fit the card that says which of the detector's boxes are whole objects.

    python fitting/model_objects.py CORPUS...

Each CORPUS is in the format that docs/evaluation.md gives, with a box and a label for each object.
Only the kinds of thing that a corpus labels somewhere are taken to be boxed in it.
"""

import argparse
from pathlib import Path

import numpy as np
from calibration import corners
from scorecards import write_cards

from singleout.calibration.cards import Example, fitted, yes_or_no
from singleout.evaluate.corpus import read_corpus
from singleout.fuzzy import load_vocabulary
from singleout.scene.targets import SAME_BOX
from singleout.vision.boxes import iou_table
from singleout.vision.models.everyday import everyday
from singleout.vision.models.objects import candidates
from singleout.vision.models.photograph import Photograph
from singleout.vision.models.pretrained import Models
from singleout.vision.reading import read_image
from singleout.vision.scorecard import Scorecard

ABOUT = "Log odds: the card's base, plus each cue times its weight. See fitting/model_objects.py.\n"
PULL = 0.1


def examples(entries):
    english, names = load_vocabulary(), np.array(everyday().names)
    labels = {thing.label for entry in entries for thing in entry.objects}
    boxed = set().union(*map(english.compatible, labels)) - english.counting_as("furniture")
    for entry in entries:
        found = candidates(Photograph(Models(), read_image(entry.image).rgb))
        hits = iou_table(found.xyxy, list(map(corners, entry.objects))) >= SAME_BOX
        is_object = Example(None, hits).answers(found.cues["score"])
        is_known = np.isin(names[found.log_odds[:, : len(names)].argmax(axis=1)], list(boxed))
        yield {name: each[is_known] for name, each in found.cues.items()}, is_object[is_known]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--credit", default="", help="whose data it is, for the file's heading")
    args = parser.parse_args()
    rows = [each for path in args.corpora for each in examples(read_corpus(path))]
    weights = fitted(rows, dict.fromkeys(["base", *rows[0][0]], 0.0), PULL, yes_or_no)
    card = Scorecard(weights.pop("base"), weights)
    write_cards("models/objects", ABOUT, {"object": card}, args.credit)


if __name__ == "__main__":
    main()
