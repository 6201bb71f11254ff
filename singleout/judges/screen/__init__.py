"""The screen's judge: a learned matcher of people's words to controls.

One network gives each word a vector. The other weighs, for each thing, how well its caption, its
icon and what lies around it account for the phrase's words, and how well those account for its own.
`fitting/matcher/train.py` trains both.
"""

import math
from collections.abc import Sequence
from itertools import groupby, islice
from weakref import WeakKeyDictionary

import numpy as np

from singleout.judges.scene import Judged
from singleout.judges.screen.elements import Singles, elements_of
from singleout.judges.screen.exactness import contradicts, is_just, may_go_on, misquotes
from singleout.judges.screen.inputs import Page, Words, length_of, pieces_of, quotes_in
from singleout.judges.spelling import is_unreadable, words_of
from singleout.vision.measurements import Measurements
from singleout.vision.networks import session
from singleout.vision.region import Floats
from singleout.vision.roles import CUT
from singleout.vision.scorecard import chance

__all__ = ["judge_screen"]

# Texts are encoded this many at a time, which bounds memory.
BATCH = 128
# Texts share a batch if their lengths differ by less than about one part in this many.
LENGTH_STEPS = 2.5
# Every screen has the names of roles and icons, and an app's screens share their captions.
REMEMBERED = 2000
NEGLIGIBLE = 0.001
# The share of the doubt in the best guess that is left, if the words are just its caption. So it is
# for any other with the second share of its chance.
DOUBT_IF_EXACT, AS_GOOD = 0.3, 0.9
# The least and the greatest chance of a caption that is cut off, and may be what is said.
MAY_BE_CUT = 0.45, 0.7
_known: dict[Words, Singles] = {}
_pages: WeakKeyDictionary[Judged, tuple[Page, dict[str, np.ndarray]]] = WeakKeyDictionary()


def judge_screen(scene: Judged, description: str) -> Floats | None:
    """A control's label and its other parts have no chance of their own."""
    chances = np.zeros(len(scene.measured))
    if not len(chances):
        return chances
    words = words_of(description)
    if not words or is_unreadable(description, scene.measured.texts or ()):
        return None
    if scene not in _pages:
        _pages[scene] = _read(scene)
    page, inputs = _pages[scene]
    (vectors,), said = _vectors([words]), page.against(description)
    phrase = {"phrase": vectors, "is_word": np.ones(len(words), np.float32), **said._asdict()}
    batch = {name: values[None] for name, values in phrase.items()}
    (log_odds,) = session(__name__, "matcher").run(None, inputs | batch)[0]
    chances[page.elements.indices] = chance(log_odds)
    chances = _by_captions(chances, description, scene.measured.texts or ())
    return _with_cut_captions(_for_holders(chances, words, scene.measured), words, scene.measured)


def _by_captions(chances: Floats, description: str, texts: Sequence[str | None]) -> Floats:
    """None for a caption that the words contradict, and more for one that is just those words."""
    words, quotes = words_of(description), quotes_in(description)
    exact = {*quotes} & {words_of(text) for text in texts if text}
    for index, text in enumerate(texts):
        if text and chances[index] > NEGLIGIBLE:
            caption = words_of(text)
            is_misquoted = any(misquotes(each, caption, each in exact) for each in quotes)
            if is_misquoted or contradicts(words, caption):
                chances[index] = 0
    for index in np.flatnonzero(chances >= AS_GOOD * chances.max()).tolist() if texts else ():
        if chances[index] and is_just(words, words_of(texts[index] or "")):
            chances[index] = 1 - (1 - chances[index]) * DOUBT_IF_EXACT
    return chances


def _for_holders(chances: Floats, words: Words, measured: Measurements) -> Floats:
    """ "The Desk row" is the row, so its title's chance is the row's."""
    if measured.parents is None or measured.texts is None:
        return chances
    for index in np.flatnonzero(chances > NEGLIGIBLE).tolist():
        holder, title = int(measured.parents[index]), measured.texts[index]
        if holder < 0 or not title or measured.role(index) != "text":
            continue
        name = *words_of(title), measured.role(holder) or ""
        if is_just(words[-len(name) :], name) and chances[holder] > NEGLIGIBLE:
            chances[holder], chances[index] = 1 - (1 - chances[holder]) * (1 - chances[index]), 0
    return chances


def _with_cut_captions(chances: Floats, words: Words, measured: Measurements) -> Floats:
    """What runs off the picture is never sure, and may be any longer caption."""
    for index in np.flatnonzero(measured.columns.get(CUT, np.zeros(0))).tolist():
        caption = words_of((measured.texts[index] if measured.texts else None) or "")
        least = MAY_BE_CUT[0] * may_go_on(words, caption)
        chances[index] = np.clip(chances[index], least, MAY_BE_CUT[1])
    return chances


def _read(scene: Judged) -> tuple[Page, dict[str, np.ndarray]]:
    page = Page(elements_of(scene.measured, scene.vocabulary))
    vectors = _vectors(page.words)
    return page, {
        "texts": np.array([each[0] for each in vectors]),
        "words": np.concatenate([each[1:] for each in vectors]),
        "spans": page.spans,
        "present": page.present,
        **page.elements.inputs,
    }


def _vectors(texts: Sequence[Words]) -> list[Singles]:
    """For each text, its own vector and then each of its words'. Like lengths go together."""
    vectors = {words: own for words in texts if (own := _known.get(words)) is not None}
    new = sorted({*texts} - {*vectors}, key=_size)
    for _, group in groupby(new, lambda words: round(LENGTH_STEPS * math.log(_size(words)[0]))):
        alike = list(group)
        for start in range(0, len(alike), BATCH):
            batch = alike[start : start + BATCH]
            (rows,) = session(__name__, "words").run(None, pieces_of(batch)._asdict())
            vectors |= {
                words: row[: 1 + len(words)].copy() for words, row in zip(batch, rows, strict=True)
            }
    if len(_known) + len(vectors) > REMEMBERED:
        _known.clear()
    _known.update(islice(vectors.items(), REMEMBERED))
    return [vectors[words] for words in texts]


def _size(words: Words) -> tuple[int, Words]:
    return length_of(words), words
