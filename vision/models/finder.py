"""Objects in photographs, as the pretrained models find them."""

from collections.abc import Iterable, Sequence

import numpy as np

from singleout.vision.detections import Detections
from singleout.vision.measure import reading_order
from singleout.vision.models import objects
from singleout.vision.models.everyday import Taxonomy, everyday
from singleout.vision.models.nouns import noun_log_odds
from singleout.vision.models.pretrained import Models
from singleout.vision.models.view import ObjectView
from singleout.vision.region import Floats, Image
from singleout.vision.scorecard import chance

# With a lower chance of being any noun that was asked for, an object is left out.
MIN_CHANCE = 0.04
# The share of the things that people mean which get a box, in everyday photographs.
COMPLETENESS = 0.8


def find_everything(image_rgb: Image, models: Models) -> Detections:
    """Every object, in reading order, labelled with the everyday noun that suits it best."""
    models.load()
    views, names = (
        _in_order(objects.likely(objects.candidates(models, image_rgb))),
        everyday().names,
    )
    return Detections(
        _boxes(views),
        labels=[names[view.everyday_scores[: len(names)].argmax()] for view in views],
        confidence=np.exp([view.log_chance for view in views]),
        completeness=COMPLETENESS,
        sought=everyday().vague[:1],
        features=views,
    )


def find_nouns(
    image_rgb: Image, models: Models, nouns: Iterable[str], taxonomy: Taxonomy
) -> Detections:
    """Those objects that may be one of `nouns`, labelled with the likeliest."""
    sought = _checked(nouns)
    models.load()
    views = _in_order(objects.likely(objects.candidates(models, image_rgb)))
    xyxy, chances = _boxes(views), np.zeros((len(sought), len(views)))
    for row, noun in enumerate(sought if views else ()):
        chances[row] = chance(noun_log_odds(views, xyxy, noun.casefold(), taxonomy))
    kept = np.flatnonzero(chances.max(axis=0) >= MIN_CHANCE)
    return Detections(
        xyxy[kept],
        labels=[sought[row] for row in chances[:, kept].argmax(axis=0)],
        confidence=chances[:, kept].max(axis=0),
        completeness=COMPLETENESS,
        sought=sought,
        features=[views[index] for index in kept],
    )


def _boxes(views: Sequence[ObjectView]) -> Floats:
    return np.array([view.box for view in views], float).reshape(-1, 4)


def _in_order(views: Sequence[ObjectView]) -> list[ObjectView]:
    return [views[index] for index in reading_order([view.box for view in views])]


def _checked(nouns: Iterable[str]) -> tuple[str, ...]:
    listed = list(nouns) if isinstance(nouns, Iterable) and not isinstance(nouns, str) else []
    if not listed or not all(isinstance(noun, str) and noun.strip() for noun in listed):
        raise ValueError(f'nouns must be a list of names, such as ["cup", "fork"], got {nouns!r}')
    return tuple({noun.strip().casefold(): " ".join(noun.split()) for noun in listed}.values())
