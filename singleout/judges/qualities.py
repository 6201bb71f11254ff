"""How far words said of a thing hold: a pattern, a material, a garment, a pose or a colour.

Two questions are put. Which of the things of that kind do the words fit best? The models answer
that well. Do they fit that one at all? The answer scales every degree.
"""

from collections.abc import Sequence

import numpy as np

from singleout.vision.models.everyday import COLORS, CONTRARIES
from singleout.vision.models.nouns import examined
from singleout.vision.models.view import ObjectView
from singleout.vision.region import Floats, Ints
from singleout.vision.scorecard import Cues, chance, scorecards

# An object is examined if its chance of being the kind is this share of the likeliest one's.
CONTENDER = 0.2
MOST_EXAMINED = 12
# One whose score is this far behind the best, in log odds, would be no rival if it were examined.
BEHIND = 3.0
# Several things may have one look, so the odds between them are flattened by this power.
CAUTION = 0.6
# A look may be this far behind its best contrary, in log odds, and still hold half well.
LENIENCE = 2.5
# The chance of an object that was not examined, beside the best one's.
UNEXAMINED = 0.15


def look_degrees(
    views: Sequence[ObjectView], kind: Floats, words: str, text: str, head: str
) -> Floats:
    """`kind` is each object's chance of being a `head`, and `text` says the words of one."""
    chosen = contenders(views, kind, text)
    cues = look_cues([views[index] for index in chosen], text, head)
    log_odds = scorecards("models/calibration")["which"](cues)
    best = (log_odds + np.log(kind[chosen])).argmax()
    holds = chance(scorecards("models/calibration")["whether"](cues))[best]
    holds = min(holds, _unopposed(views[chosen[best]], words))
    degrees = np.full(len(views), UNEXAMINED)
    degrees[chosen] = np.exp(CAUTION * np.minimum(log_odds - log_odds[best], 0))
    return np.asarray(degrees * holds**CAUTION)


def _unopposed(view: ObjectView, words: str) -> float:
    """The chance that no contrary of a pattern or a material fits plainly better."""
    family = next((each for each in CONTRARIES if words in each), None)
    if family is None:
        return 1.0
    (scores,) = examined([view], view.models.for_judge(*(f"{each} object" for each in family)))
    return float(chance(scores - scores.max() + LENIENCE)[family.index(words)])


def color_degrees(views: Sequence[ObjectView], kind: Floats, color: str) -> Floats:
    """The odds that each object is called by this colour, beside the one that suits it best."""
    names = [f"{each} object" for each in COLORS]
    chosen = contenders(views, kind, f"{color} object")
    scores = examined([views[index] for index in chosen], views[0].models.for_judge(*names))
    behind = scores[:, COLORS.index(color)] - scores.max(axis=1)
    degrees = np.full(len(views), UNEXAMINED)
    degrees[chosen] = np.exp(CAUTION * behind)
    return degrees


def contenders(views: Sequence[ObjectView], kind: Floats, text: str) -> Ints:
    """The objects worth examining: those of the kind that the detector may take for `text`."""
    likely = np.flatnonzero(kind >= CONTENDER * kind.max())
    promise = np.log(kind[likely]) + [views[index].score(text) for index in likely.tolist()]
    best_first = np.argsort(-promise, kind="stable")[:MOST_EXAMINED]
    return np.asarray(likely[best_first[promise[best_first] > promise.max() - BEHIND]])


def look_cues(views: Sequence[ObjectView], text: str, head: str) -> Cues:
    with_words, without = examined(views, views[0].models.for_judge(text, head)).T
    detected = np.array([[view.score(text), view.score(head)] for view in views])
    return {
        "score": with_words,
        "gain": with_words - without,
        "detected": detected[:, 0],
        "detected_gain": detected[:, 0] - detected[:, 1],
    }
