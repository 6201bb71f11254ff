"""Reading a screenshot's text only when a phrase needs it."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import numpy as np

from singleout.fuzzy import load_vocabulary
from singleout.results import Resolution
from singleout.scene import Scene
from singleout.vision.extras import MissingExtraError
from singleout.vision.measurements import Measurements

# "Item 1", "Tap a" and "the + key" are made of known words, but name what is written.
_CHARACTER = re.compile(r"(?:^|\s)(?:\d+|\w)\W*$|\b(?:[Tt]he|[Tt]ap|[Pp]ress) [+=*%#](?:\s|$)")


def resolve_as_needed(phrase: str, scene_for: Callable[[bool], Scene]) -> Resolution:
    """Resolve `phrase` in `scene_for(text)`, with `text` true only if the phrase calls for it.

    Unknown words may be a caption, so they are looked for on the screen where that is possible.
    """
    if needs_text(phrase):
        return scene_for(True).resolve(phrase)
    plain = scene_for(False).resolve(phrase)
    if plain.parse.unknown_words and "detector" not in plain.needs:
        with suppress(MissingExtraError):
            read = scene_for(True).resolve(phrase)
            return plain if read.parse.unknown_words else read
    return plain


def needs_text(phrase: str) -> bool:
    """Whether `phrase` plainly names a widget or a caption.

    >>> needs_text("Tap the red circle"), needs_text("Tap Save"), needs_text("the blue button")
    (False, True, True)
    """
    from singleout.reg.bare_captions import names_a_caption

    heard = _unread().resolve(phrase)
    named = names_a_caption(phrase, heard.scene.discourse.lexicon, heard.scene.discourse.domain)
    return named or "text" in heard.needs or bool(_CHARACTER.search(phrase))


@cache
def _unread() -> Scene:
    """An empty scene in which everything can be checked but text and widgets."""
    from singleout.vision.screen import ROLES

    words, none = load_vocabulary("english"), np.zeros((0, 4))
    fits = {shape: none[:, 0] for shape in words.shapes if shape not in ROLES}
    return Scene(None, Measurements((1, 1), none, none[:, :2], none[:, 0], fits=fits), words)
