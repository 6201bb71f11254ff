"""What speaks for or against a box being what a description means. Most cues are log odds."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz

from singleout.judges.photo.wording import Wording
from singleout.vision.boxes import areas, shared_area
from singleout.vision.combine import HELD
from singleout.vision.models.everyday import CONTRARIES, Taxonomy, everyday, sides
from singleout.vision.models.photograph import ObjectView, Photograph
from singleout.vision.region import Floats
from singleout.vision.scorecard import Cues

# Beyond these, a lead over the other nouns or a shortfall says no more.
DETECTED_LEADS, EXAMINED_LEADS, SHORTFALLS = (-6, 2), (-12, 4), (-6, 0)
# Added to the chance of being an object, which a part or a patch of text has none of.
NO_OBJECT = 0.03
# Over the likeness, out of 100, of the words that are wanted to those that were read.
LEGIBLE = 60, 90


def written_on(photograph: Photograph, xyxy: Floats, words: str | None) -> Floats:
    """How nearly each box bears the words."""
    if not words or not photograph.writing:
        return np.zeros(len(xyxy))
    texts, boxes = zip(*photograph.writing, strict=True)
    holds = shared_area(xyxy[:, None], np.array(boxes)) >= HELD * areas(np.array(boxes))
    wanted = _letters(words)
    shown = [_letters("".join(np.compress(row, texts))) for row in holds]
    likeness = [
        (fuzz.partial_ratio if len(each) >= len(wanted) else fuzz.ratio)(wanted, each)
        for each in shown
    ]
    return np.asarray(np.interp(likeness, LEGIBLE, (0, 1)))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def examined(views: Sequence[ObjectView], wording: Wording, taxonomy: Taxonomy) -> Cues:
    """The examiner's cues. Each everyday noun that is no kin of the one sought competes with it."""
    whole = np.array([view.examined(wording.text) for view in views])
    noun = np.array([view.examined(wording.noun or wording.text) for view in views])
    cues = {
        "examined": whole,
        # A look that is true of a thing adds to its noun, however alone the thing is.
        "shortfall": np.clip(whole - noun, *SHORTFALLS),
        "is_object": np.log([view.photograph.listed.get(view, 0) + NO_OBJECT for view in views]),
        "has_clause": np.full(len(views), float(wording.name != wording.text)),
    }
    if views[0].survey is None:
        return cues | dict.fromkeys(["lead", "above_usual", "contrary"], np.zeros(len(views)))
    nouns, looks = np.hsplit(np.array([view.survey for view in views]), [len(everyday().words)])
    best = np.maximum(whole, noun)
    return cues | {
        "lead": np.clip(_lead(best, nouns, wording.noun or "", taxonomy), *EXAMINED_LEADS),
        "above_usual": whole - nouns.mean(axis=1),
        "contrary": np.clip(_behind_contraries(looks, wording), *SHORTFALLS),
    }


def detected_lead(
    photograph: Photograph, xyxy: Floats, own: Floats, noun: str | None, taxonomy: Taxonomy
) -> Floats:
    """The detector's lead for the noun, whose log odds are `own`."""
    if noun is None or photograph.models.detector.words != everyday().words:
        return np.zeros(len(xyxy))
    return np.clip(_lead(own, photograph.survey.on(xyxy), noun, taxonomy), *DETECTED_LEADS)


def _lead(own: Floats, nouns: Floats, noun: str, taxonomy: Taxonomy) -> Floats:
    """Of the noun or a kind of it, over the best other noun: a zebra is not the best horse."""
    friends, foes = sides(noun, taxonomy)
    best = np.maximum(own, nouns[:, friends].max(axis=1, initial=-np.inf))
    return np.asarray(best - nouns[:, foes].max(axis=1))


def _behind_contraries(looks: Floats, wording: Wording) -> Floats:
    """How far each colour, pattern and material that is named trails the likeliest of its kind."""
    said = {*(wording.name or wording.text).replace("grey", "gray").split()} - {wording.noun}
    families = np.hsplit(looks, np.cumsum([len(each) for each in CONTRARIES])[:-1])
    behind = np.zeros(len(looks))
    for names, scores in zip(CONTRARIES, families, strict=True):
        behind += (scores - scores.max(axis=1, keepdims=True)) @ np.isin(names, [*said])
    return behind
