"""Objects in cluttered photographs, found by an open-vocabulary detector (OWL-ViT).

The model supplies boxes for nouns; everything else about an object is measured as usual.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from os import PathLike, fspath
from typing import Any

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from singleout.vision import detections
from singleout.vision.extras import require
from singleout.vision.measure import reading_order
from singleout.vision.measurements import Measurements
from singleout.vision.region import Floats, Image

DEFAULT_MODEL = "google/owlvit-base-patch32"
PROMPT = "a photo of a {}"
# The model's score at which a box is as likely as not to hold its noun.
EVEN_SCORE = 0.06
STEEPNESS = 2.0
# Less likely boxes are left out.
MIN_CONFIDENCE = 0.2
# Two boxes for one noun are one object when this share of the smaller lies in the larger.
SAME_OBJECT_SHARE = 0.7


def survey(
    image_rgb: Image, nouns: Iterable[str], *, model: str | PathLike[str] = DEFAULT_MODEL
) -> Measurements:
    """Find and measure what `nouns` name, in reading order. `model` is a hub name or a folder."""
    sought = _checked(nouns)
    xyxy, scores = propose(image_rgb, sought, fspath(model))
    boxes, columns, confidence = choose(xyxy, scores)
    order = reading_order(xyxy[boxes])
    labels = [sought[column] for column in columns[order]]
    measured = detections.survey(image_rgb, boxes=xyxy[boxes[order]], labels=labels)
    return replace(measured, confidence=confidence[order], sought=sought)


def propose(image_rgb: Image, nouns: tuple[str, ...], model: str) -> tuple[Floats, Floats]:
    """Every box that the model considers (N x 4), and its score for each noun (N x nouns)."""
    processor, network = _load(model)
    inputs = processor(
        text=[[PROMPT.format(noun) for noun in nouns]],
        images=PIL.Image.fromarray(image_rgb),
        truncation=True,
        return_tensors="pt",
    )
    outputs = network(**inputs)
    centres, sides = np.split(outputs.pred_boxes[0].double().numpy(), 2, axis=1)
    height, width = image_rgb.shape[:2]
    xyxy = np.clip(np.c_[centres - sides / 2, centres + sides / 2], 0, 1) * ([width, height] * 2)
    real = (xyxy[:, 2:] - xyxy[:, :2] >= 2).all(axis=1)
    return xyxy[real], outputs.logits[0].sigmoid().double().numpy()[real]


def choose(xyxy: Floats, scores: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
    """For each object: its box's row, its noun's column and the chance that it is that noun."""
    confidence = 1 / (1 + (EVEN_SCORE / scores) ** STEEPNESS)
    areas = np.prod(xyxy[:, 2:] - xyxy[:, :2], axis=1)
    kept = []
    for column, chances in enumerate(confidence.T):
        rows = np.flatnonzero(chances >= MIN_CONFIDENCE)
        rows = rows[np.argsort(-chances[rows], kind="stable")]
        while len(rows):
            best, rows = rows[0], rows[1:]
            kept.append((best, column))
            a, b = xyxy[best], xyxy[rows]
            both = np.maximum(np.minimum(a[2:], b[:, 2:]) - np.maximum(a[:2], b[:, :2]), 0).prod(1)
            rows = rows[both < SAME_OBJECT_SHARE * np.minimum(areas[best], areas[rows])]
    rows, columns = np.array(kept, np.intp).reshape(-1, 2).T
    return rows, columns, confidence[rows, columns]


def _checked(nouns: Iterable[str]) -> tuple[str, ...]:
    listed = list(nouns) if isinstance(nouns, Iterable) and not isinstance(nouns, str) else []
    if not listed or not all(isinstance(noun, str) and noun.strip() for noun in listed):
        raise ValueError(f'nouns must be a list of names, such as ["cup", "fork"], got {nouns!r}')
    return tuple(dict.fromkeys(noun.strip() for noun in listed))


@lru_cache(maxsize=1)
def _load(model: str) -> tuple[Any, Any]:
    require("torch", extra="detect", purpose="Finding objects by noun")
    transformers = require("transformers", extra="detect", purpose="Finding objects by noun")
    try:
        processor = transformers.OwlViTProcessor.from_pretrained(model)
        network = transformers.OwlViTForObjectDetection.from_pretrained(model)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise OSError(f"cannot load the detector {model!r}: {cause}") from error
    return processor, network.eval().requires_grad_(False)
