"""The one place that chooses the judges of a scene's open words, and checks what they say."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from singleout.fuzzy import Degrees
from singleout.judges.captions import judge_captions
from singleout.judges.labels import judge_labels
from singleout.scene.columns import has_views
from singleout.vision.extras import has_extra
from singleout.vision.given import as_array
from singleout.vision.measurements import Measurements

# Takes the scene and a description. Gives a chance for each object, or None if it cannot tell.
Judge = Callable[[Any, str], Any]


def judges_for(measured: Measurements, own: Judge | None) -> list[Judge]:
    """Those that take any words, in the order in which they are asked."""
    judges = [] if own is None else [own]
    if has_matcher(measured) and _has_pictures(measured):
        from singleout.judges.screen.pictures import judge_with_pictures

        judges.append(judge_with_pictures)
    elif has_matcher(measured):
        from singleout.judges.screen import judge_screen

        judges.append(judge_screen)
    elif measured.texts is not None:
        judges.append(judge_captions)
    if has_views(measured):
        from singleout.judges.photo import judge_photo

        judges.append(judge_photo)
    return judges


def has_matcher(measured: Measurements) -> bool:
    return bool(measured.roles) and has_extra("ocr")


def _has_pictures(measured: Measurements) -> bool:
    """Whether the pretrained models have looked at some of a screen's things, and no others."""
    features = measured.features or ()
    kinds = {None if each is None else hasattr(each, "photograph") for each in features}
    return kinds == {None, True}


def ask(scene: Any, judges: Sequence[Judge], description: str) -> Degrees | None:
    """The first answer. A user's labels come before any judge, and a model's guesses not at all."""
    labels = [] if scene.measured.sought else [judge_labels]
    for judge in (*labels, *judges):
        if (answer := judge(scene, description)) is not None:
            return _checked(answer, len(scene.measured), description)
    return None


def _checked(answer: Any, count: int, description: str) -> Degrees:
    try:
        chances = as_array(answer).astype(float)
    except (TypeError, ValueError):
        chances = np.array(np.nan)
    if chances.shape != (count,) or not ((chances >= 0) & (chances <= 1)).all():
        raise ValueError(
            f"the judge must return None, or a chance from 0 to 1 for each of the {count} objects;"
            f" for {description!r} it gave {answer!r:.80}"
        )
    return chances
