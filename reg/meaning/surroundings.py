"""How closely each thing on a screen goes with some words: its own, its row's or its heading's."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from singleout.fuzzy import Degrees
from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.meaning.reading import Reading
from singleout.reg.meaning.screens import OUTRANKED, any_role, held_by, with_wholes
from singleout.reg.verdict import GOOD_FIT

OWN, ROW, LINE, SECTION = 1.0, 0.8, 0.7, 0.6
# What each further heading up counts, beside the one below it.
OUTER = 0.8
MOST_HEADINGS = 4
SCOPES = ("card", "banner", "dialog", "sidebar", "header", "footer")

Marks = NDArray[np.bool_]


def about_degrees(about: x.About, within: Reading) -> Degrees:
    """Of the things that fit the phrase so far, the closest to the words outrank the rest."""
    if about.aside:
        return np.ones(within.domain.count)
    close = closeness(about.text, within.domain)
    best = close.max(initial=0, where=within.degrees >= GOOD_FIT)
    return np.asarray((close > 0) * np.where(close >= best, 1.0, OUTRANKED * GOOD_FIT))


@lru_cache(maxsize=64)
def closeness(text: str, domain: Domain) -> Degrees:
    assert domain.layout is not None
    said = _writing(text, domain)
    (_, rows), (_, scopes) = (
        held_by(any_role(r, domain) >= GOOD_FIT, domain) for r in (["row"], SCOPES)
    )
    in_row, boxes = rows.any(axis=1), domain.layout.xyxy
    loose = said & ~in_row & (any_role(SCOPES, domain) < GOOD_FIT)
    close = SECTION * (scopes @ scopes[loose].any(axis=0))
    middles = boxes[:, 1::2].mean(axis=1)
    for index in np.flatnonzero(loose):
        abreast = (boxes[:, 1] < middles[index]) & (middles[index] < boxes[:, 3])
        close[abreast & ~in_row & (scopes == scopes[index]).all(axis=1)] = LINE
    close[rows @ rows[said].any(axis=0) | _followed("in_column", said, domain)] = ROW
    headed = said
    for step in range(MOST_HEADINGS):
        headed = _followed("under", headed, domain)
        close = np.maximum(close, SECTION * OUTER**step * headed)
    own = with_wholes(saying(text, domain).astype(float), domain) > 0
    return np.where(own | _followed("part_of", own, domain), OWN, close)


def saying(text: str, domain: Domain) -> Marks:
    """The things that have all these words on them, or that are an icon so called."""
    return _writing(text, domain) | (domain.drawn_as(text) >= GOOD_FIT)


def _writing(text: str, domain: Domain) -> Marks:
    from singleout.reg.parsing.captions import gist  # rapidfuzz is slow to import

    written, wanted = np.zeros(domain.count, bool), gist(text)
    pairs = zip(*domain.writings, strict=True)
    written[[owner for owner, each in pairs if wanted <= gist(each)]] = True
    return written


def _followed(column: str, marked: Marks, domain: Domain) -> Marks:
    """The things for which `column` holds the number of a marked one."""
    return np.asarray(np.append(marked, False)[domain.columns[column].astype(np.intp)])
