"""What a help article would call a thing on a screen: its words or icon, and where it belongs."""

from collections.abc import Iterator

import numpy as np

from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.verdict import GOOD_FIT

LONGEST_CAPTION = 60
BARS = ("dialog", "sidebar", "header", "toolbar", "banner", "legend")
# A row goes by one of its first texts, and a card by its title.
NAMES_TRIED = 3


def name_of(target: int, domain: Domain) -> x.Caption | None:
    """Its caption or label; or else its icon's name, a value or title, or a row's first text."""
    own = domain.texts[target] if domain.texts else None
    others = domain.other_texts[target] if domain.other_texts else ()
    written = [text for text in (own, *others) if text and _is_sayable(text)]
    # A lone "x" or "+" is an icon.
    if domain.is_screen and len(own or "") <= 1 and domain.fits["icon"][target] >= GOOD_FIT:
        for meaning, words in domain.vocabulary.icons.items():
            fits = domain.columns.get(f"icon {meaning}")
            if fits is not None and fits[target] >= GOOD_FIT:
                return x.Caption(words[0], may_be_icon=True)
    if not written and "row" in domain.fits and domain.fits["row"][target] >= GOOD_FIT:
        inner = (domain.texts[index] for index in _within(target, domain) if domain.texts)
        written = [text for text in inner if text and _is_sayable(text)]
    return x.Caption(" ".join(written[0].split())) if written else None


def owners_of(target: int, domain: Domain) -> Iterator[x.Expression]:
    """Being in its row, its card and its bar, for those that it has."""
    for role in "row", "card":
        for holder in _around(target, role, domain)[:1]:
            texts = [
                i
                for i in _within(holder, domain)
                if i != target and domain.texts and domain.texts[i]
            ]
            names = filter(None, (name_of(i, domain) for i in texts))
            worded = [n for n in names if not n.may_be_icon and any(map(str.isalpha, n.text))]
            for name in worded[:NAMES_TRIED]:
                yield (
                    x.Belongs((name,))
                    if role == "row"
                    else x.Relation("inside", (x.Noun(role), name))
                )
    for role in BARS:
        if _around(target, role, domain):
            yield x.Relation("inside", (x.Noun(role),))


def is_in_row(part: x.Belongs, domain: Domain) -> bool:
    """Whether the landmark is a text of a row, so that "in the Desk row" says it."""
    names = {getattr(each, "text", None) for each in part.landmark}
    texts = [i for i, text in enumerate(domain.texts or ()) if text and {text} == names]
    return any(_around(index, "row", domain) for index in texts)


def _is_sayable(text: str) -> bool:
    return len(text) <= LONGEST_CAPTION and not ('"' in text and "'" in text)


def _holds(outer: np.ndarray, inner: np.ndarray) -> np.ndarray:
    middle = (inner[..., :2] + inner[..., 2:]) / 2
    return np.asarray(((outer[..., :2] <= middle) & (middle <= outer[..., 2:])).all(axis=-1))


def _around(target: int, role: str, domain: Domain) -> list[int]:
    """The containers of a role that hold the target, smallest first."""
    if domain.layout is None or role not in domain.fits:
        return []
    boxes, sizes = domain.layout.xyxy, domain.columns["size"]
    holds = (domain.fits[role] >= GOOD_FIT) & _holds(boxes, boxes[target]) & (sizes > sizes[target])
    return sorted(np.flatnonzero(holds).tolist(), key=sizes.item)


def _within(holder: int, domain: Domain) -> list[int]:
    assert domain.layout is not None
    boxes = domain.layout.xyxy
    return [i for i in np.flatnonzero(_holds(boxes[holder], boxes)).tolist() if i != holder]
