"""Fit the weights of the verdict's confidence, and print them for reg/verdict.py.

    python fitting/verdict.py CORPUS... [--boxed CORPUS...] [--across CORPUS...]

Each CORPUS is in the format that docs/evaluation.md gives. A picture goes to `find`, unless its
corpus is `--boxed`, and so gives its own boxes. Every corpus counts alike. Each one's figures are
printed for weights that were fitted to the others.
"""

import argparse
import random
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from singleout.evaluate.corpus import Reference, read_corpus
from singleout.evaluate.scenes import scene_of
from singleout.reg.verdict import UNSEEN, WEIGHTS, chance_among_fits, cues
from singleout.scene.lazy import LazyScene
from singleout.scene.options import Options
from singleout.vision.boxes import iou

MOST_SCENES = 300
SAME_BOX = 0.5
PULL = 1e-4
BINS = 5
DISTINCT_SHAPES = ("triangle", "pentagon")


def trials(path, *, is_boxed, listener):
    """The cues of each best guess, the listener's chance of it, and whether it was right."""
    entries = read_corpus(path)
    for entry in random.Random(0).sample(entries, min(MOST_SCENES, len(entries))):
        is_given = is_boxed or entry.kind != "image"
        scene = scene_of(entry) if is_given else LazyScene(entry.image, Options(listener=listener))
        for reference in entry.references or shapes_named(entry):
            if reference.referent is None and reference.matches != []:
                continue
            found = scene.resolve(reference.words)
            if (best := found.meaning.decision.best) is None:
                continue
            is_right = found.ranking[0] == reference.referent
            if not is_given and reference.referent is not None:
                guess = found.scene.objects[found.ranking[0]]
                is_right = is_on(guess, entry.objects[reference.referent])
            grounds = found.meaning.grounds
            fixed = UNSEEN * (1 - grounds.completeness), chance_among_fits(grounds, best)
            yield [*cues(grounds, best).values(), *fixed, is_right]


def shapes_named(entry):
    """People speak of what is there, so the corpora without phrases supply what is not."""
    for shape in DISTINCT_SHAPES if all(each.shape for each in entry.objects) else ():
        matches = [at for at, each in enumerate(entry.objects) if each.shape == shape]
        yield Reference(f"the {shape}", matches=matches)


def is_on(guess, truth):
    if truth.bbox is None:
        return guess.covers(*truth.point)
    (x, y, width, height), (across, down) = truth.bbox, guess.click_point()
    is_hit = x <= across <= x + width and y <= down <= y + height
    return is_hit or iou(guess.xyxy, (x, y, x + width, y + height)) >= SAME_BOX


def confidences(table, weights):
    return table[:, -2] * expit(table[:, :-3] @ weights + table[:, -3])


def fitted(tables):
    rows = np.concatenate(tables)
    shares = np.concatenate([np.full(len(each), 1 / len(each) / len(tables)) for each in tables])

    def loss(weights):
        chances = confidences(rows, weights)
        misfit = -np.log(np.where(rows[:, -1], chances, 1 - chances).clip(min=1e-6))
        return shares @ misfit + PULL * weights @ weights

    return minimize(loss, np.zeros(len(WEIGHTS))).x


def calibration_error(table, weights):
    chances = confidences(table, weights)
    bins = np.array_split(np.argsort(chances), BINS)
    return np.mean([abs(np.mean(chances[each] - table[each, -1])) for each in bins])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--boxed", type=Path, nargs="*", default=[])
    parser.add_argument("--across", type=Path, nargs="*", default=[], help="listeners face us")
    options = parser.parse_args()
    tables = {}
    for path in [*options.corpora, *options.boxed, *options.across]:
        listener = "across" if path in options.across else "camera"
        rows = trials(path, is_boxed=path in options.boxed, listener=listener)
        tables[path.name] = np.array(list(rows), float)
    for name, table in tables.items():
        weights = fitted([each for other, each in tables.items() if other != name])
        error = calibration_error(table, weights)
        print(f"{name}: {len(table)} phrases, calibration error {error:.3f}")
    print(dict(zip(WEIGHTS, fitted([*tables.values()]).round(2).tolist(), strict=True)))


if __name__ == "__main__":
    main()
