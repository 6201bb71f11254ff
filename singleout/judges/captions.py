"""Words, judged by whether they are written on an object."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from singleout.judges.labels import judge_labels
from singleout.judges.scene import Judged
from singleout.judges.spelling import FEWEST_LETTERS, is_unreadable, words_of
from singleout.vision.region import Floats, Mask

# The chance that a text is the caption: as typed, but for case and marks, or as OCR misreads it.
EXACT, BUT_FOR_CASE, MISREAD = 1.0, 0.95, 0.8
# Among other words it is more often another caption: "Save" in "Don't save".
IN_PART = 0.15
# A text keeps this share of its chance where another matches more closely.
BEATEN = 0.1
ANYTHING = "thing"
_QUOTED = re.compile(r'"(.+)"', re.DOTALL)
_SAYING = re.compile(r"\b(that|which|says|saying|reads|labell?ed|marked|called|named)\b")
_LOOKALIKES = str.maketrans("1i|0", "lllo")
_DOUBLED = re.compile(r"([^\W\d])\1")
_SPACE_BY_A_LETTER = re.compile(r"(?<!\d) | (?!\d)")


def judge_captions(scene: Judged, description: str) -> Floats | None:
    """Quoted words must be on the object. Others are judged only if they are written somewhere.

    A noun that is the object's label need not be written on it.
    """
    measured, quoted = scene.measured, _QUOTED.search(description)
    said = _SAYING.sub("", _QUOTED.sub("", description))
    rest = [word for word in words_of(said) if not _is_a_noun(word.casefold(), scene)]
    if quoted and rest:
        return None
    wanted = words_of(quoted[1]) if quoted else tuple(rest)
    if not wanted or is_unreadable(description, measured.texts or ()):
        return None
    others = measured.other_texts or [()] * len(measured)
    chances = np.array(
        [
            max((_fit(wanted, words_of(each)) for each in (text, *more) if each), default=0.0)
            for text, more in zip(measured.texts or (), others, strict=True)
        ]
    )
    if not quoted:  # its case was not kept
        chances[chances == BUT_FOR_CASE] = EXACT
    chances[chances < chances.max(initial=0.0, where=_of_its_kind(said, scene))] *= BEATEN
    return chances if quoted or chances.any() else None


def _is_a_noun(word: str, scene: Judged) -> bool:
    """Whether the scene settles it by a label or a shape."""
    shapes = (word, *scene.vocabulary.broader.get(word, ()))
    is_shape = any(name in scene.measured.fits for name in shapes)
    return word == ANYTHING or is_shape or judge_labels(scene, word) is not None


def _of_its_kind(said: str, scene: Judged) -> Mask:
    """The heading "Search" does not hide the button "SEARCH" from "the Search button"."""
    labelled = [each for word in said.split() if (each := judge_labels(scene, word)) is not None]
    return np.asarray(np.all([np.ones(len(scene.measured)), *labelled], axis=0))


def _fit(wanted: Sequence[str], written: Sequence[str]) -> float:
    if wanted == written:
        return EXACT
    caption, text = " ".join(wanted).casefold(), " ".join(written).casefold()
    if _SPACE_BY_A_LETTER.sub("", caption) == _SPACE_BY_A_LETTER.sub("", text):
        return BUT_FOR_CASE
    if _as_misread(caption) == _as_misread(text):
        return MISREAD
    return IN_PART * (f" {caption} " in f" {text} ")


def _as_misread(text: str) -> str:
    """The text with all that OCR confuses made equal.

    >>> _as_misread("settings") == _as_misread("sctlngs")
    True
    >>> _as_misread("plan c") == _as_misread("plan e")
    False
    """
    letters = unicodedata.normalize("NFD", text)
    words = "".join(letter for letter in letters if not unicodedata.combining(letter)).split()
    slipped = (
        _DOUBLED.sub(r"\1", word).replace("c", "e") if len(word) >= FEWEST_LETTERS else word
        for word in words
    )
    return _SPACE_BY_A_LETTER.sub("", " ".join(slipped)).translate(_LOOKALIKES).replace("rn", "m")
