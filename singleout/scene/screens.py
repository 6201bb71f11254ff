"""What the test helper and the commands share: when to read text, and what a point means."""

import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from singleout.fuzzy import load_vocabulary
from singleout.reg.parsing.bare_captions import names_a_caption
from singleout.scene.analysis import VocabularySource
from singleout.scene.objects import SceneObject
from singleout.scene.results import Resolution
from singleout.scene.scene import Scene
from singleout.vision.extras import MissingExtraError
from singleout.vision.measurements import Measurements
from singleout.vision.roles import ROLES

# "Item 1", "Tap a" and "the + key" are made of known words, but name what is written.
_CHARACTER = re.compile(r"(?:^|\s)(?:\d+|\w)\W*$|\b(?:[Tt]he|[Tt]ap|[Pp]ress) [+=*%#](?:\s|$)")


def resolve_as_needed(
    phrase: str, scene_for: Callable[[bool], Scene], *, vocabulary: VocabularySource = "english"
) -> Resolution:
    """Resolve `phrase` in `scene_for(text)`, with `text` true only if the phrase calls for it.

    Unknown words may be a caption, so they are looked for on the screen where that is possible.
    """
    if needs_text(phrase, vocabulary):
        return scene_for(True).resolve(phrase)
    plain = scene_for(False).resolve(phrase)
    if plain.parse.unknown_words and "detector" not in plain.needs:
        with suppress(MissingExtraError):
            read = scene_for(True).resolve(phrase)
            return plain if read.parse.unknown_words else read
    return plain


def needs_text(phrase: str, vocabulary: VocabularySource = "english") -> bool:
    """Whether `phrase` plainly names a widget or a caption.

    >>> needs_text("Tap the red circle"), needs_text("Tap Save"), needs_text("the blue button")
    (False, True, True)
    """
    heard = _unread(vocabulary).resolve(phrase)
    named = names_a_caption(phrase, heard.scene.discourse.lexicon, heard.scene.discourse.domain)
    return named or "text" in heard.needs or bool(_CHARACTER.search(phrase))


def object_meant(found: Resolution, point: tuple[float, float]) -> SceneObject | None:
    """The object at `point`. Objects nest, so one that the phrase fits comes first."""
    x, y = point
    top = found.scene.object_at(x, y)
    for candidate in sorted(
        (found.scene.objects[i] for i in found.candidates), key=lambda o: o.area
    ):
        x0, y0, x1, y1 = candidate.xyxy
        if top is not None and x0 <= x < x1 and y0 <= y < y1:
            covers = candidate.mask is None or candidate.mask[int(y - y0), int(x - x0)]
            # The hole of a ring or a letter shows only the larger thing that it lies on.
            if covers or _holds(top, candidate):
                return candidate
    return top


def _holds(outer: SceneObject, inner: SceneObject) -> bool:
    (a0, b0, a1, b1), (x0, y0, x1, y1) = outer.xyxy, inner.xyxy
    return a0 <= x0 and b0 <= y0 and x1 <= a1 and y1 <= b1


def _unread(vocabulary: VocabularySource) -> Scene:
    """An empty scene in which everything can be checked but text and widgets."""
    words, none = load_vocabulary(vocabulary), np.zeros((0, 4))
    fits = {shape: none[:, 0] for shape in words.shapes if shape not in ROLES}
    return Scene(None, Measurements((1, 1), none, none[:, :2], none[:, 0], fits=fits), words)
