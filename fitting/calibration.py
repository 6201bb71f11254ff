"""Fit the calibration that ships for a pair of pretrained models.

    python fitting/calibration.py NAME [--judge JUDGE] --found CORPUS... --named ... --boxed ...

Each CORPUS is in the format that docs/evaluation.md gives. The models find the objects of one that
is `--found`. So they do in one that is `--named`, whose phrases are its labels, present or absent.
One that is `--boxed` gives its own boxes and labels. The figures are cross-validated.
"""

import argparse
import random
from collections import Counter
from itertools import chain
from pathlib import Path

import msgspec

import singleout
from singleout.calibration import Labelled, Said, calibrate
from singleout.evaluate.corpus import read_corpus
from singleout.vision.models.calibration import SHIPPED, calibration_for
from singleout.vision.models.checkpoints import DETECTOR, JUDGE

ABOUT = """\
Log odds: each card's base, plus each cue times its weight. Written by fitting/calibration.py.
{credit}"""
# With so many cases, the hand-set weights need hold little.
PULL = 2.0
# People say what is true, so one phrase in this many is also put to a picture that it is not of.
BORROWING = 4
# COCO boxes things that are too small for anyone to mean.
LEAST_AREA_PX = 32 * 32
EXPECTED = "no_match", "unique", "ambiguous"


def corners(thing):
    x, y, width, height = thing.bbox
    return x, y, x + width, y + height


def said(entry, text, matches):
    places = [corners(entry.objects[at]) for at in matches]
    return Said(text, EXPECTED[min(len(matches), 2)], places)


def references(entry):
    given = [(r.words, [r.target] if r.matches is None else r.matches) for r in entry.references]
    return [said(entry, text, matches) for text, matches in given]


def found(entries, options):
    for entry in entries:
        yield Labelled(singleout.analyze(entry.image, **options), references(entry))


def named(entries, options):
    labels = sorted({thing.label for entry in entries for thing in entry.objects})
    for entry in entries:
        own = [thing.label for thing in entry.objects]
        slight = {t.label for t in entry.objects if t.bbox[2] * t.bbox[3] < LEAST_AREA_PX}
        asked = sorted({*own, random.Random(entry.id).choice(labels)} - slight)
        matches = [[at for at, each in enumerate(own) if each == label] for label in asked]
        phrases = [said(entry, f"the {a}", m) for a, m in zip(asked, matches, strict=True)]
        yield Labelled(singleout.analyze(entry.image, **options), phrases)


def boxed(entries, options):
    for entry in entries:
        labels, chance = [thing.label for thing in entry.objects], random.Random(entry.id)
        [(kind, _)] = Counter(labels[r.target] for r in entry.references).most_common(1)
        others = [
            r.words
            for other in entries
            for r in other.references
            if other is not entry and other.objects[r.target].label == kind and " " in r.words
        ]
        false = chance.sample(others, min(len(others), len(entry.references) // BORROWING))
        boxes = list(map(corners, entry.objects))
        scene = singleout.analyze(entry.image, boxes=boxes, labels=labels, **options)
        yield Labelled(scene, references(entry) + [said(entry, text, []) for text in false])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("name", help="of the file in vision/models/calibrations")
    parser.add_argument("--judge", default=JUDGE)
    parser.add_argument("--credit", default="", help="whose data it is, for the file's heading")
    parser.add_argument("--limit", type=int, default=90, help="pictures from each corpus")
    for way in found, named, boxed:
        parser.add_argument(f"--{way.__name__}", type=Path, nargs="*", default=[])
    args = parser.parse_args()
    options, pictures = {"detect": True, "judge": args.judge}, []
    for way in found, named, boxed:
        for entries in map(read_corpus, getattr(args, way.__name__)):
            if len(entries) > args.limit:
                entries = random.Random(0).sample(entries, args.limit)
            pictures.append(way(entries, options))
    start = msgspec.structs.replace(calibration_for("", ""), model=DETECTOR, judge=args.judge)
    fit = calibrate(chain(*pictures), start, pull=PULL)
    about = ABOUT.format(credit=args.credit)
    (SHIPPED / f"{args.name}.toml").write_text(fit.calibration.as_toml(about), "utf-8")
    print(*(f"{name} {fit.after.said(name)}" for name in fit.after.counts), sep="\n")


if __name__ == "__main__":
    main()
