"""One thing that a person sees on a live page or app."""

import msgspec


class Element(msgspec.Struct, frozen=True, omit_defaults=True):
    """`box` is (x0, y0, x1, y1) in the screenshot's CSS pixels, cut to what is seen.

    `text` is written on it or is its label, and `other_texts` are its value, placeholder or title.
    Only a thing without text has a hidden `name`. `icon` is the words for its icon, and empty if
    that is unnamed. `parent` is the index, in the same list, of the smallest thing that holds it.
    """

    box: tuple[float, float, float, float]
    role: str
    text: str | None = None
    other_texts: tuple[str, ...] = ()
    name: str | None = None
    icon: str | None = None
    states: tuple[str, ...] = ()
    parent: int | None = None
