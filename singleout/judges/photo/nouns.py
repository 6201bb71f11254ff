"""The objects of a photograph that may be one of a user's nouns."""

from collections.abc import Iterable
from typing import cast

import numpy as np

from singleout.judges.photo.search import search
from singleout.vision.boxes import iou
from singleout.vision.detections import Detections
from singleout.vision.measure import reading_order
from singleout.vision.models.everyday import Taxonomy
from singleout.vision.models.finder import COMPLETENESS, find_everything
from singleout.vision.models.photograph import ObjectView
from singleout.vision.models.pretrained import Models
from singleout.vision.models.proposals import SAME_BOX
from singleout.vision.region import Image

# With a lower chance of being any noun that was asked for, an object is left out. A box that does
# not look like an object at all needs more.
MIN_CHANCE, MIN_UNLISTED = 0.04, 0.3


def find_nouns(
    image_rgb: Image, models: Models, nouns: Iterable[str], taxonomy: Taxonomy
) -> Detections:
    """In reading order, each labelled with the likeliest of the nouns."""
    sought = _checked(nouns)
    photograph = cast(list[ObjectView], find_everything(image_rgb, models).features)[0].photograph
    found = [
        (chance, view, noun)
        for noun in sought
        for view, chance in search(photograph, noun.casefold(), taxonomy).chances.items()
        if chance >= (MIN_CHANCE if view in photograph.listed else MIN_UNLISTED)
    ]
    kept: list[tuple[float, ObjectView, str]] = []
    for each in sorted(found, key=lambda each: -each[0]):
        if all(iou(each[1].box, view.box) < SAME_BOX for _, view, _ in kept):
            kept.append(each)
    kept = [kept[at] for at in reading_order([view.box for _, view, _ in kept])]
    return Detections(
        np.reshape([view.box for _, view, _ in kept], (-1, 4)),
        labels=[noun for _, _, noun in kept],
        confidence=[chance for chance, _, _ in kept],
        completeness=COMPLETENESS,
        sought=sought,
        features=[view for _, view, _ in kept],
    )


def _checked(nouns: Iterable[str]) -> tuple[str, ...]:
    listed = list(nouns) if isinstance(nouns, Iterable) and not isinstance(nouns, str) else []
    if not listed or not all(isinstance(noun, str) and noun.strip() for noun in listed):
        raise ValueError(f'nouns must be a list of names, such as ["cup", "fork"], got {nouns!r}')
    return tuple({noun.strip().casefold(): " ".join(noun.split()) for noun in listed}.values())
