"""The first look at a photograph, which lists its objects before any phrase is known."""

import numpy as np

from singleout.vision.detections import Detections
from singleout.vision.measure import reading_order
from singleout.vision.models import objects
from singleout.vision.models.everyday import everyday
from singleout.vision.models.photograph import ObjectView, Photograph
from singleout.vision.models.pretrained import Models
from singleout.vision.region import Floats, Image

# The share of the things that people mean which get a box, in everyday photographs.
COMPLETENESS = 0.93
# What such a look has sought.
ANYTHING = ("object",)
# Where each name costs a pass of a model, only an object with this chance is given one.
WORTH_NAMING = 0.3


def find_everything(image_rgb: Image, models: Models) -> Detections:
    """Every object, in reading order, labelled with the everyday noun that suits it best."""
    models.load()
    photograph = Photograph(models, image_rgb.copy())
    xyxy, log_odds, chances = objects.likely(photograph)
    order = reading_order(list(xyxy))
    views = [photograph.view(box) for box in xyxy[order]]
    photograph.listed.update(zip(views, chances[order].tolist(), strict=True))
    return Detections(
        xyxy[order],
        labels=list(map(_label, views, log_odds[order])),
        confidence=chances[order],
        completeness=COMPLETENESS,
        sought=ANYTHING,
        features=views,
    )


def _label(view: ObjectView, log_odds: Floats) -> str:
    """By the detector, if it was asked about every name; or else by the examiner, if that can."""
    names, scores = everyday().names, log_odds if len(log_odds) > 1 else None
    if scores is None and view.photograph.listed[view] >= WORTH_NAMING:
        scores = view.survey
    return ANYTHING[0] if scores is None else names[scores[: len(names)].argmax()]


def views_of(image_rgb: Image, models: Models, xyxy: Floats) -> list[ObjectView]:
    """The objects in a user's own boxes."""
    models.load()
    photograph = Photograph(models, image_rgb.copy(), given=True)
    views = list(map(photograph.view, np.reshape(xyxy, (-1, 4))))
    photograph.listed.update(dict.fromkeys(views, 1.0))
    return views
