"""What the pictures on a screen show, which only the judge of photographs can tell."""

import re
from typing import cast

import numpy as np

from singleout.judges.photo.search import search
from singleout.judges.scene import Judged
from singleout.judges.screen import judge_screen
from singleout.judges.screen.exactness import POINTING
from singleout.judges.spelling import outline, words_of
from singleout.vision.models.photograph import ObjectView
from singleout.vision.region import Floats
from singleout.vision.roles import CONTAINERS

# No picture is examined if a control has this chance of being meant.
SETTLED = 0.9
_ARTICLES = frozenset(map(outline, ["the", "a", "an"]))
_OPENING = "|".join([*sorted(POINTING), "open", "find", "please", "on", "the", "an?"])


def judge_with_pictures(scene: Judged, description: str) -> Floats | None:
    """A picture fits by what it shows, as far as no control fits by its words."""
    chances = judge_screen(scene, description)
    views = cast("list[ObjectView | None]", scene.measured.features)
    pictures = {at: view for at, view in enumerate(views) if view is not None}
    subject = subject_of(description, ("picture", *scene.vocabulary.roles.get("picture", ())))
    if chances is None or not subject:
        return chances
    places = list(pictures)
    by_words = np.delete(chances, places).max(initial=0)
    if by_words < SETTLED:
        found = search(pictures[places[0]].photograph, subject, scene.vocabulary)
        shown = (1 - by_words) * np.array(list(map(found.chance_of, pictures.values())))
        by_place = chances[places] * _is_placed(subject, scene)
        chances[places] = shown + (1 - shown.max()) * by_place
    return chances


def _is_placed(subject: str, scene: Judged) -> bool:
    """Whether it names a caption or a container. If not, the matcher has only guessed."""
    holders = (
        name for role in CONTAINERS for name in (role, *scene.vocabulary.roles.get(role, ()))
    )
    texts = (*filter(None, scene.measured.texts or ()), *holders)
    known = {outline(word) for text in texts for word in words_of(text)} - _ARTICLES
    return not known.isdisjoint(map(outline, words_of(subject)))


def subject_of(description: str, names: tuple[str, ...]) -> str:
    """Without the words that point, and those `names` for a picture.

    >>> subject_of("Tap the photo of a cat in a hat.", ("photo",))
    'cat in a hat'
    >>> subject_of("cat photo", ("photo",)), subject_of("Click the photo", ("photo",))
    ('cat', '')
    """
    named = rf"\b(?:{'|'.join(map(re.escape, names))})s?\b"
    showing = r"(?: (?:of|with|showing|that shows)\b)?"
    rest = " ".join(re.sub(named + showing, "", description, flags=re.IGNORECASE).split())
    return re.sub(rf"^(?:(?:{_OPENING})\b ?)*", "", rest, flags=re.IGNORECASE).strip(" .")
