"""Objects in photographs, found or judged by the models and then measured as any others are."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from singleout.vision.detections import measure_detections
from singleout.vision.flat.kind import is_photograph
from singleout.vision.measure import reading_order
from singleout.vision.measurements import Measurements
from singleout.vision.models import objects
from singleout.vision.models.colors import main_colors
from singleout.vision.models.everyday import everyday
from singleout.vision.models.looks import Looks, as_degrees
from singleout.vision.models.outlines import Outlines
from singleout.vision.models.pretrained import Models
from singleout.vision.models.sight import Sight
from singleout.vision.region import Floats, Image

# With a lower chance of being any noun that was asked for, an object is left out.
MIN_CHANCE = 0.04


def find_everything(image_rgb: Image, models: Models, *, kind: str = "auto") -> Measurements:
    """Every object, in reading order, labelled with the everyday noun that suits it best."""
    models.load()
    sights = _in_order(objects.likely(objects.candidates(models, image_rgb)))
    names = everyday().names
    labels = [names[sight.glimpses[: len(names)].argmax()] for sight in sights]
    chances = np.exp([sight.log_chance for sight in sights])
    found = _measured(image_rgb, sights, labels, kind)
    return replace(found, confidence=as_degrees(chances), sought=everyday().vague[:1])


def find_nouns(
    image_rgb: Image, models: Models, nouns: Iterable[str], *, kind: str = "auto"
) -> Measurements:
    """Those objects that may be one of `nouns`, labelled with the likeliest."""
    sought = _checked(nouns)
    models.load()
    sights = _in_order(objects.likely(objects.candidates(models, image_rgb)))
    looks = Looks(sights, _boxes(sights))
    chances = np.array([looks.chances(noun.casefold()) for noun in sought])
    kept = np.flatnonzero(chances.max(axis=0) >= MIN_CHANCE)
    labels = [sought[row] for row in chances[:, kept].argmax(axis=0)]
    found = _measured(image_rgb, [sights[index] for index in kept], labels, kind)
    return replace(found, confidence=as_degrees(chances[:, kept].max(axis=0)), sought=sought)


def with_looks(image_rgb: Image, models: Models, given: Measurements) -> Measurements:
    """The user's own objects, of which any words can now be judged."""
    models.load()
    sights = objects.sights_of(models, image_rgb, given.xyxy)
    return replace(given, looks=Looks(sights, given.xyxy, given.labels))


def _measured(
    image_rgb: Image, sights: Sequence[Sight], labels: Sequence[str], kind: str
) -> Measurements:
    xyxy = _boxes(sights)
    if kind == "auto":
        kind = "photo" if is_photograph(image_rgb) else "flat"
    measured = measure_detections(image_rgb, boxes=xyxy, labels=labels, kind=kind)
    rough = measured.masks or []
    if kind == "photo":
        measured = replace(measured, rgb=main_colors(image_rgb, xyxy, rough))
    kept = sights[0].image_rgb if sights else image_rgb
    outlines = Outlines(kept, [sight.box for sight in sights], rough)
    return replace(measured, masks=outlines, looks=Looks(sights, xyxy))


def _boxes(sights: Sequence[Sight]) -> Floats:
    return np.array([sight.box for sight in sights], float).reshape(-1, 4)


def _in_order(sights: Sequence[Sight]) -> list[Sight]:
    return [sights[index] for index in reading_order([sight.box for sight in sights])]


def _checked(nouns: Iterable[str]) -> tuple[str, ...]:
    listed = list(nouns) if isinstance(nouns, Iterable) and not isinstance(nouns, str) else []
    if not listed or not all(isinstance(noun, str) and noun.strip() for noun in listed):
        raise ValueError(f'nouns must be a list of names, such as ["cup", "fork"], got {nouns!r}')
    return tuple({noun.strip().casefold(): " ".join(noun.split()) for noun in listed}.values())
