"""Fit the weights that turn the pretrained models' scores into chances.

    python fitting/calibration.py FOLDER [FOLDER ...] [--cache FOLDER] [--limit N]

Each folder holds photographs and a `scenes.jsonl` with a line for each:

    {"id": "1", "image": "1.jpg", "objects": [{"bbox": [x, y, w, h], "label": "cup"}],
     "references": [{"text": "the striped cup", "target": 0}]}

`references` is optional, and `"matches": [0, 2]` may stand for `target`. COCO's instances and
RefCOCO's expressions are public data of this kind. Only kinds of thing that a folder labels
somewhere are taken to be boxed in it.

Five small logistic models are fitted in turn, each from zero, on the ones before it. Their losses
are reported on pictures that were left out of the fit, a fifth at a time.
"""

import argparse
import hashlib
import json
import pickle
import random
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp
from scorecards import write_cards

import singleout
from singleout.fuzzy import load_vocabulary
from singleout.judges import photo, qualities
from singleout.judges.labels import labels_of
from singleout.vision.boxes import iou_table
from singleout.vision.models import nouns, objects
from singleout.vision.models.everyday import COLORS, everyday
from singleout.vision.models.owlvit import OwlVit
from singleout.vision.models.pretrained import Models
from singleout.vision.models.siglip import Siglip
from singleout.vision.reading import read_image
from singleout.vision.scorecard import Scorecard, scorecards

FILE = "models/calibration"
ABOUT = """\
Log odds: each card's base, plus each cue times its weight. Written by fitting/calibration.py.
"""
CREDIT = """\
Fitted to COCO (Lin et al., 2014), RefCOCO (Kazemzadeh et al., 2014; Yu et al., 2016; Mao et al.,
2016) and model-labelled photographs of tables from robotics projects.
"""
ENGLISH = load_vocabulary()
FOLDS = 5
# Each folder counts for about this many pictures, so that no one kind of photograph rules.
FOLDER_SIZE = 60
ABSENT_NOUNS = 2
# People mostly say what is true: one false look is made up for this many true ones.
BORROWING = 3
RIDGE = 0.1
HIT = 0.5  # intersection over union


@dataclass
class Case:
    """One photograph. `labelled` are all its folder's labels; in a small one, it has `repeats`."""

    folder: Path
    line: dict
    labelled: list[str]
    is_examined: bool
    repeats: int

    @cached_property
    def image(self):
        return read_image(self.folder / self.line["image"]).rgb

    @cached_property
    def labels(self):
        return [each["label"] for each in self.line["objects"]]

    @cached_property
    def xyxy(self):
        xywh = np.reshape([each["bbox"] for each in self.line["objects"]], (-1, 4))
        return np.c_[xywh[:, :2], xywh[:, :2] + xywh[:, 2:]]

    @cached_property
    def candidates(self):
        return objects.candidates(Models(), self.image)

    @cached_property
    def references(self):
        given = self.line.get("references", [])
        return [(r["text"], r["matches"] if "matches" in r else [r["target"]]) for r in given]

    @cached_property
    def given(self):
        """Its own boxes as the models see them."""
        options = {"boxes": self.xyxy, "labels": self.labels, "detect": True}
        return singleout.analyze(self.image, **options)

    @cached_property
    def looks(self):
        """What each reference says of its objects that only a model can judge."""
        found, asked = [], []

        def note(_, description):
            asked.append(description)
            return np.ones(len(self.labels))

        for text, matches in self.references if self.is_examined else ():
            asked.clear()
            replace(self.given, judge=note).resolve(text)
            looks = (pair for description in asked for pair in self.looks_in(description))
            found += [(look, noun, matches) for look, noun in dict.fromkeys(looks)]
        return found

    def looks_in(self, description):
        """Each look that the cards weigh, with its noun. A baby is a person with a look."""
        noun, looks = photo.taken_apart(description)
        yield from ((look, noun) for look in looks if look not in COLORS)
        labels = labels_of(frozenset(self.labels), ENGLISH)
        if not labels.confirming(noun):
            yield from ((noun, wider) for wider in sorted(labels.allowing(noun)))

    def contest(self, look, noun):
        """The objects that are examined for a look, their cues, and their chances as a `noun`."""
        views, kind = photo.views_of(self.given), photo.kind_chances(self.given, noun)
        text = look if look in ENGLISH.counting_as(noun) else photo.phrased(look, noun)
        chosen = qualities.contenders(views, kind, text)
        return chosen, qualities.look_cues([views[at] for at in chosen], text, noun), kind[chosen]

    def nouns(self):
        """Its own labels, and some that none of its objects answers to."""
        present = sorted(set(self.labels))
        names = set(everyday().names) & set().union(*map(ENGLISH.compatible, present))
        absent = [
            n for n in self.labelled if n not in present and not ENGLISH.compatible(n) & names
        ]
        chosen = random.Random(self.line["id"]).sample(absent, min(ABSENT_NOUNS, len(absent)))
        return present + chosen

    def spoken_of(self):
        """Those of its nouns that are worth SigLIP's time."""
        targets = {
            self.labels[r["target"]] for r in self.line.get("references", []) if "target" in r
        }
        return sorted(targets) or self.nouns()

    def hits(self, xyxy, order, noun=None):
        """Which boxes are the first in `order` on some object, or on one that is a `noun`."""
        meant = [noun is None or f" {label}".endswith(f" {noun}") for label in self.labels]
        on = iou_table(xyxy[order], self.xyxy[meant]) >= HIT
        return (on & (on.cumsum(axis=0) == 1)).any(axis=1)[np.argsort(order)]


def boxes_of(views):
    return np.array([view.box for view in views], float)


def rows_of(cues, chosen):
    return {name: values[chosen] for name, values in cues.items()}


def object_examples(case):
    views, words = case.candidates, everyday()
    boxed = set().union(*map(ENGLISH.compatible, case.labelled)) - ENGLISH.counting_as("furniture")
    names = [words.names[view.everyday_scores[: len(words.names)].argmax()] for view in views]
    known = np.isin(names, list(boxed))
    hits = case.hits(boxes_of(views), np.arange(len(views)))
    yield rows_of(objects.object_cues(views), known), hits[known]


def detected_examples(case):
    views = objects.likely(case.candidates)
    for noun in case.nouns() if views else ():
        cues = nouns.detected_cues(views, boxes_of(views), noun, ENGLISH)
        yield cues, case.hits(boxes_of(views), np.argsort(-cues["score"]), noun)


def examined_examples(case):
    views = objects.likely(case.candidates) if case.is_examined else []
    for noun in case.spoken_of() if views else ():
        xyxy = boxes_of(views)
        log_odds = scorecards(FILE)["detected"](nouns.detected_cues(views, xyxy, noun, ENGLISH))
        if len(chosen := nouns.shortlist(log_odds)):
            listed = [views[index] for index in chosen]
            cues = nouns.examined_cues(listed, xyxy[chosen], log_odds[chosen], noun, ENGLISH)
            order = np.argsort(-cues["detected"] - cues["behind_best"] / 2)
            yield cues, case.hits(xyxy[chosen], order, noun)


def which_examples(case):
    for words, head, matches in case.looks:
        chosen, cues, _ = case.contest(words, head)
        if np.isin(chosen, matches).any():
            yield cues, np.isin(chosen, matches)


def whether_examples(case, cases):
    """Its own looks hold, unless nothing matches. One borrowed from another picture does not."""
    said = [(words, head, bool(matches)) for words, head, matches in case.looks]
    chooser = random.Random(case.line["id"])
    for words, head, _ in said[::BORROWING]:
        others = [look for other in cases if other is not case for look in other.looks]
        if alike := [w for w, h, _ in others if h == head and w != words]:
            said.append((chooser.choice(alike), head, False))
    for words, head, holds in said:
        _, cues, kind = case.contest(words, head)
        best = (scorecards(FILE)["which"](cues) + np.log(kind)).argmax()
        yield rows_of(cues, [best]), np.array([holds])


def fit(examples, *, choice=False):
    """Maximum likelihood: of each row's answer or, for a `choice`, of each example's true rows."""
    names = list(examples[0][0])
    table = np.vstack([np.column_stack([cues[name] for name in names]) for cues, _ in examples])
    table = np.c_[np.full(len(table), not choice), table]
    weights = minimize(_loss, np.zeros(len(names) + 1), (table, examples, choice), jac=True).x
    base, *weights = weights.round(3).tolist()
    return Scorecard(base, dict(zip(names, weights, strict=True)))


def _loss(weights, table, examples, choice, ridge=RIDGE):
    log_odds, truth = table @ weights, np.concatenate([truth for _, truth in examples])
    if choice:
        sizes = [len(truth) for _, truth in examples]
        starts = np.cumsum(sizes) - sizes
        log_odds -= np.repeat(np.logaddexp.reduceat(log_odds, starts), sizes)
        truth = truth / np.repeat(np.add.reduceat(truth * 1.0, starts), sizes)
        misfit, chances = -truth @ log_odds, np.exp(log_odds)
    else:
        misfit, chances = np.sum(np.logaddexp(0, log_odds) - truth * log_odds), expit(log_odds)
    return misfit + ridge * weights @ weights / 2, (chances - truth) @ table + ridge * weights


def misfit(card, examples, *, choice=False):
    total = 0.0
    for cues, truth in examples:
        log_odds = card(cues)
        if choice:
            total += logsumexp(log_odds) - log_odds[truth].mean()
        else:
            total += np.sum(np.logaddexp(0, log_odds) - truth * log_odds)
    return total


def fitted(question, examples_by_case, *, choice=False):
    """Fit one card, put it to use, and report on it."""
    folds = [
        [each for examples in examples_by_case[start::FOLDS] for each in examples]
        for start in range(FOLDS)
    ]
    everything = [each for fold in folds for each in fold]
    card = scorecards(FILE)[question] = fit(everything, choice=choice)
    held_out = 0.0
    for fold in folds:
        rest = [each for other in folds if other is not fold for each in other]
        held_out += misfit(fit(rest, choice=choice), fold, choice=choice)
    own = misfit(card, everything, choice=choice)
    print(f"{question}: loss {own:.0f} as fitted, {held_out:.0f} held out; {card}", flush=True)


def fit_cards(cases):
    for question, examples in [
        ("object", object_examples),
        ("detected", detected_examples),
        ("examined", examined_examples),
    ]:
        fitted(question, [list(examples(case)) * case.repeats for case in cases])
    fitted("which", [list(which_examples(case)) for case in cases], choice=True)
    fitted("whether", [list(whether_examples(case, cases)) for case in cases])


def read_cases(folder, limit):
    lines = list(map(json.loads, (folder / "scenes.jsonl").read_text("utf-8").splitlines()))
    labelled = sorted({each["label"] for line in lines for each in line["objects"]})
    sample = random.Random(0).sample(lines, min(limit or len(lines), len(lines)))
    repeats = max(1, round(FOLDER_SIZE / len(sample)))
    return [Case(folder, line, labelled, line in sample, repeats) for line in lines]


def remember(owner, name, folder):
    """Keep on disk what a model's method returns for each text or picture."""
    method = getattr(owner, name)
    folder.mkdir(parents=True, exist_ok=True)

    def remembered(model, given):
        key = given.encode() if isinstance(given, str) else given.tobytes() + b"%a" % (given.shape,)
        path = folder / hashlib.sha1(key).hexdigest()
        if not path.exists():
            path.write_bytes(pickle.dumps(method(model, given)))
        return pickle.loads(path.read_bytes())

    setattr(owner, name, remembered)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the models' outputs")
    parser.add_argument("--limit", type=int, help="show SigLIP only this many pictures a folder")
    args = parser.parse_args()
    for owner, name in [(OwlVit, "propose"), (OwlVit, "embed"), (Siglip, "see"), (Siglip, "embed")]:
        if args.cache:
            remember(owner, name, args.cache / f"{owner.__name__}.{name}")
    fit_cards([case for folder in args.folders for case in read_cases(folder, args.limit)])
    write_cards(FILE, ABOUT, scorecards(FILE), CREDIT)


if __name__ == "__main__":
    main()
