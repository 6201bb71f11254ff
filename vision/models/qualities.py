"""How far words said of a thing hold: a pattern, a material, a garment, a pose or a colour.

Two questions are put. Which of the things of that kind do the words fit best? The models answer
that well. Do they fit that one at all? The answer scales every degree.
"""

from collections.abc import Sequence

import numpy as np

from singleout.vision.models.calibration import Cues, weighed
from singleout.vision.models.everyday import COLORS, CONTRARIES, everyday
from singleout.vision.models.nouns import examined
from singleout.vision.models.sight import Sight
from singleout.vision.photo.scorecard import chance
from singleout.vision.region import Floats, Ints

# An object is examined if its chance of being the kind is this share of the likeliest one's.
CONTENDER = 0.2
MOST_EXAMINED = 12
# One whose glimpse is this far behind the best, in log odds, would be no rival if it were examined.
BEHIND = 3.0
# Odds are raised to this power, so that it takes a lead of four to one to shut a rival out.
CAUTION = 0.6
# A look may be this far behind its best contrary, in log odds, and still hold half well.
LENIENCE = 2.5
# The degree of an object that was not examined, beside the best: too low for a match.
UNEXAMINED = 0.3


def look_degrees(sights: Sequence[Sight], kind: Floats, words: str, head: str) -> Floats:
    """`kind` is each object's chance of being a `head`."""
    chosen = contenders(sights, kind, phrased(words, head))
    cues = look_cues([sights[index] for index in chosen], words, head)
    log_odds = weighed("which", cues)
    best = (log_odds + np.log(kind[chosen])).argmax()
    holds = chance(weighed("whether", cues))[best]
    holds = min(holds, _unopposed(sights[chosen[best]], words))
    degrees = np.full(len(sights), UNEXAMINED)
    degrees[chosen] = np.exp(CAUTION * np.minimum(log_odds - log_odds[best], 0))
    return np.asarray(degrees * holds**CAUTION)


def _unopposed(sight: Sight, words: str) -> float:
    """The chance that no contrary of a pattern or a material fits plainly better."""
    family = next((each for each in CONTRARIES if words in each), None)
    if family is None:
        return 1.0
    (scores,) = examined([sight], sight.models.for_judge(*(f"{each} object" for each in family)))
    return float(chance(scores - scores.max() + LENIENCE)[family.index(words)])


def color_degrees(sights: Sequence[Sight], kind: Floats, color: str) -> Floats:
    """The odds that each object is called by this colour, beside the one that suits it best."""
    names = [f"{each} object" for each in COLORS]
    chosen = contenders(sights, kind, f"{color} object")
    scores = examined([sights[index] for index in chosen], sights[0].models.for_judge(*names))
    behind = scores[:, COLORS.index(color)] - scores.max(axis=1)
    degrees = np.full(len(sights), UNEXAMINED)
    degrees[chosen] = np.exp(CAUTION * behind)
    return degrees


def contenders(sights: Sequence[Sight], kind: Floats, text: str) -> Ints:
    """The objects worth examining: those of the kind that the detector may take for `text`."""
    likely = np.flatnonzero(kind >= CONTENDER * kind.max())
    promise = np.log(kind[likely]) + [sights[index].glimpse(text) for index in likely.tolist()]
    best_first = np.argsort(-promise, kind="stable")[:MOST_EXAMINED]
    return np.asarray(likely[best_first[promise[best_first] > promise.max() - BEHIND]])


def look_cues(sights: Sequence[Sight], words: str, head: str) -> Cues:
    text = phrased(words, head)
    with_words, without = examined(sights, sights[0].models.for_judge(text, head)).T
    glimpsed = np.array([[sight.glimpse(text), sight.glimpse(head)] for sight in sights])
    return {
        "score": with_words,
        "gain": with_words - without,
        "glimpsed": glimpsed[:, 0],
        "glimpsed_gain": glimpsed[:, 0] - glimpsed[:, 1],
    }


def phrased(words: str, head: str) -> str:
    """The words and their noun as one text.

    >>> phrased("striped", "mug"), phrased("wearing glasses", "man")
    ('striped mug', 'man wearing glasses')
    """
    if words in everyday().narrower(head):
        return words
    return f"{head} {words}" if " " in words else f"{words} {head}"
