"""What things with text or roles may be called, in words that their judges take."""

import re
from collections.abc import Iterator

import numpy as np

from singleout.judges.scene import Words
from singleout.vision.measurements import NAMED, Measurements
from singleout.vision.roles import CONTAINERS

LONGEST_CAPTION = 60
# A row goes by one of its first texts, and a card by its title.
TITLES_TRIED = 3
# A control's role is named only if it has this degree: a label that may be a link is just text.
SURE_ROLE = 0.65
# A listener who is told of the wrong icon finds nothing.
SURE_ICON = 0.7
_CATALOGUED = re.compile(r"(arrow|chevron) (up|down|left|right)")
SPOKEN = {"radio": "radio button"}
VAGUE_ROLES = ("text", "icon", "shape")


def shown_words(measured: Measurements, vocabulary: Words) -> list[tuple[str, ...]]:
    """For each whole thing, all that is written on it, and all the names of its icon."""
    shown: list[tuple[str, ...]] = [()] * len(measured)
    for index, whole in enumerate(measured.wholes.tolist()):
        icons = measured.icons[index] if measured.icons else {}
        drawn = (
            n
            for icon, d in icons.items()
            if d >= NAMED
            for n in (icon, *vocabulary.icons.get(icon, ()))
        )
        shown[whole] += (*_texts(measured, index), *drawn)
    return shown


def names_of(measured: Measurements, vocabulary: Words, index: int) -> Iterator[str]:
    """What a help article would call it: first alone, and then with where it belongs."""
    caption = next(filter(_is_sayable, _texts(measured, index)), None)
    if not measured.roles:
        yield from [_quoted(caption)] if caption else []
        return
    role, icon = _role(measured, index), measured.icon(index, SURE_ICON)
    if role in CONTAINERS:
        yield from (f"{title} {role}" for title in _titles(measured, index, index))
        return
    if icon and len(caption or "") <= 1:  # a lone "x" or "+" is an icon
        name = f"{_spoken(vocabulary.icons.get(icon, (icon,)))} icon"
    elif caption and role == "text":
        name = f"text {_quoted(caption)}"
    elif caption:
        name = f"{_quoted(caption)} {SPOKEN.get(role, role)}"
    elif role in VAGUE_ROLES:
        return
    else:
        name = SPOKEN.get(role, role)
    yield from [name] * bool(icon or caption)
    for holder in _holders(measured, index):
        kind = measured.role(holder)
        titles = _titles(measured, holder, index) if kind in ("row", "card") else [""]
        yield from (" ".join(f"{name} in the {title} {kind}".split()) for title in titles)


def _spoken(names: tuple[str, ...]) -> str:
    """An icon's first name, unless that is a catalogue's: "chevron left" is a "left arrow"."""
    return next((name for name in names if not _CATALOGUED.search(name)), names[0])


def _role(measured: Measurements, index: int) -> str:
    degrees = {
        role: measured.fits[role][index] for role in measured.roles if role not in VAGUE_ROLES
    }
    role = max(degrees, key=degrees.__getitem__)
    return role if degrees[role] >= SURE_ROLE else measured.role(index) or "text"


def _holders(measured: Measurements, index: int) -> Iterator[int]:
    while measured.parents is not None and (index := int(measured.parents[index])) >= 0:
        yield from [index] * (measured.role(index) in CONTAINERS)


def _titles(measured: Measurements, holder: int, other_than: int) -> list[str]:
    inside = [] if measured.parents is None else np.flatnonzero(measured.parents == holder).tolist()
    texts = [*_texts(measured, holder)]
    texts += [text for at in inside if at != other_than for text in _texts(measured, at)[:1]]
    worded = (text for text in texts if _is_sayable(text) and any(map(str.isalpha, text)))
    return list(map(_quoted, dict.fromkeys(worded)))[:TITLES_TRIED]


def _texts(measured: Measurements, index: int) -> list[str]:
    own = measured.texts[index] if measured.texts else None
    others = measured.other_texts[index] if measured.other_texts else ()
    return [text for text in (own, *others) if text]


def _is_sayable(text: str) -> bool:
    return len(text) <= LONGEST_CAPTION and '"' not in text


def _quoted(text: str) -> str:
    return f'"{" ".join(text.split())}"'
