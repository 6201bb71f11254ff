"""Any noun and any look, judged by what the pretrained models saw of each object."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, cast

import numpy as np

from singleout.judges import qualities
from singleout.judges.labels import judge_labels, labels_of
from singleout.judges.scene import Judged
from singleout.vision.boxes import areas, shared_area
from singleout.vision.models.everyday import COLORS, CONTRARIES, everyday
from singleout.vision.models.nouns import noun_log_odds
from singleout.vision.models.view import ObjectView
from singleout.vision.region import Floats
from singleout.vision.scorecard import chance

PERSON = "person"
# A box holds what lies this far in it. From the first number of objects to the second, its own
# chance of being a thing falls to this share.
HELD, HOLDING, HOLDER = 0.8, (1.0, 2.5), 0.1
# Before a noun, these say what the thing is like, and not which kind of thing it is.
_LOOKS = frozenset(chain(COLORS, *CONTRARIES)) | {
    *("round", "circular", "rectangular", "triangular", "cylindrical", "clear", "transparent"),
    *("plaid", "shiny", "metallic", "open", "empty", "old", "young", "wood", "steel", "cardboard"),
    "rubber",
}
_CLAUSE = re.compile(r" (?=(?:in|with|without|that|of the|of a|has|wears|\w{2,}ing) )")
_QUOTED = re.compile(r'"(.+)" ')


class Described(NamedTuple):
    noun: str
    looks: list[str]


def judge_photo(scene: Judged, description: str) -> Floats | None:
    if not len(scene.measured):
        return np.zeros(0)
    noun, looks = taken_apart(description)
    chances = _noun_chances(scene, noun)
    fits = [_look_chances(scene, look, noun) for look in looks]
    return np.asarray(chances * np.min(fits, axis=0, initial=1.0)) if fits else chances


def taken_apart(description: str) -> Described:
    """The models take "cookie tin" whole, but "striped" and "wooden" are each a look of their own.

    >>> taken_apart("striped cookie tin with a lid")
    Described(noun='cookie tin', looks=['striped', 'with a lid'])
    """
    plain = " ".join(description.casefold().split())
    if quoted := _QUOTED.match(plain):
        plain = f"{plain[quoted.end() :]} that says {quoted[1]}"
    front, *clause = _CLAUSE.split(plain, maxsplit=1)
    words, looks = front.split(), []
    while len(words) > 1 and " ".join(words) not in everyday().words and _is_a_look(words[0]):
        looks.append(words.pop(0))
    if words[-1] in everyday().vague and words[:-1]:
        looks, words = [*looks, " ".join(words[:-1])], words[-1:]
    return Described(" ".join(words), looks + clause)


def _is_a_look(word: str) -> bool:
    return word in _LOOKS or word.endswith(("ed", "ing"))


def views_of(scene: Judged) -> Sequence[ObjectView]:
    return cast(Sequence[ObjectView], scene.measured.features)


def _noun_chances(scene: Judged, noun: str) -> Floats:
    """Where only a wider noun is known, "baby" is a look that a person may have."""
    if not scene.measured.sought and (confirmed := judge_labels(scene, noun)) is not None:
        return confirmed
    kinds = []
    for wider in _wider_nouns(scene, noun):
        kinds.append(kind_chances(scene, wider) * _look_chances(scene, noun, wider))
    return np.asarray(np.max(kinds, axis=0)) if kinds else _seen_as(scene, noun)


def _wider_nouns(scene: Judged, noun: str) -> list[str]:
    labels = frozenset(filter(None, scene.measured.labels or ()))
    if not scene.measured.sought:
        return sorted(labels_of(labels, scene.vocabulary).allowing(noun))
    return [PERSON] if PERSON in labels and PERSON in scene.vocabulary.wider.get(noun, ()) else []


def _seen_as(scene: Judged, noun: str) -> Floats:
    measured, views = scene.measured, views_of(scene)
    if noun not in everyday().vague:
        return chance(noun_log_odds(views, measured.xyxy, noun, scene.vocabulary))
    chances = np.exp([view.log_chance for view in views])
    if not measured.sought:
        return chances
    # A surface or a heap that holds several objects is not itself one.
    xyxy = measured.xyxy
    inside = shared_area(xyxy[:, None], xyxy) / areas(xyxy) - np.eye(len(xyxy))
    return np.asarray(chances * np.interp((inside > HELD) @ chances, HOLDING, (1, HOLDER)))


def kind_chances(scene: Judged, noun: str) -> Floats:
    """Each object's chance of being a `noun`, by the user's labels where there are any."""
    measured = scene.measured
    if measured.sought or not measured.labels or noun in everyday().vague:
        return _seen_as(scene, noun)
    labels = np.array([label or "" for label in measured.labels])
    allowing = labels_of(frozenset(filter(None, measured.labels)), scene.vocabulary).allowing(noun)
    if allowing:
        return np.isin(labels, list(allowing)).astype(float)
    chances = _seen_as(scene, noun)
    likeliest = labels[chances.argmax()]
    return np.asarray(labels == likeliest, float) if likeliest else chances


def _look_chances(scene: Judged, look: str, noun: str) -> Floats:
    views, kind = views_of(scene), kind_chances(scene, noun)
    if look in COLORS:
        return qualities.color_degrees(views, kind, look)
    is_kind = look in scene.vocabulary.counting_as(noun)
    return qualities.look_degrees(views, kind, look, look if is_kind else phrased(look, noun), noun)


def phrased(look: str, noun: str) -> str:
    """A look and its noun as one text.

    >>> phrased("striped", "mug"), phrased("wearing glasses", "man")
    ('striped mug', 'man wearing glasses')
    """
    return f"{noun} {look}" if " " in look else f"{look} {noun}"
