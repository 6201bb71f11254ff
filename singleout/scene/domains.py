"""From measurements, or from stated attributes, to the domain that language works on."""

import math
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np

from singleout.fuzzy import Vocabulary
from singleout.judges.labels import labels_of
from singleout.judges.names import names_of, shown_words
from singleout.reg.domain import Domain, Inscription, Layout, Palette, possibility
from singleout.reg.expression import TYPE
from singleout.reg.parsing.lexicon import normal
from singleout.reg.viewpoint import Viewpoints
from singleout.scene.columns import Columns, color_columns, has_views
from singleout.scene.nudges import nudged
from singleout.scene.vocabularies import STATES
from singleout.vision import details
from singleout.vision.boxes import shared_area
from singleout.vision.measurements import Measurements
from singleout.vision.region import MAX_OBJECTS, Floats, Image
from singleout.vision.roles import CONTAINERS

# Where the pretrained models have looked, outlines and mean colours say too little of these.
UNSETTLED_BY_PIXELS = frozenset([TYPE, "color"])


def measured_domain(
    image: Image | None,
    measured: Measurements,
    vocabulary: Vocabulary,
    added: Mapping[str, Callable[[], Floats]],
    viewpoints: Viewpoints,
) -> Domain:
    palettes: dict[str, Palette] = {}

    def palette(band: str) -> Palette:
        assert image is not None
        if band not in palettes:
            rgb, shares = details.patches(image, measured, band)
            palettes[band] = color_columns(rgb.reshape(-1, 3)), shares
        return palettes[band]

    separation = None if measured.masks is None else partial(details.separation_px, measured)
    holes = None if measured.position_m is None else np.isnan(measured.position_m[:, 2]) * 1.0
    if "selected" in measured.columns:  # a radio button that is chosen is called either
        added = {
            **added,
            "chosen": lambda: np.maximum(*map(measured.columns.__getitem__, STATES[:2])),
        }
    confidence = _confidence(measured)
    labels = frozenset(filter(None, (*(measured.labels or ()), *measured.sought)))
    return Domain(
        len(measured),
        vocabulary,
        Columns(measured, added),
        Layout(measured.xyxy, measured.centroid_xy, math.hypot(*measured.size), separation),
        presence=None if confidence is None else possibility(confidence),
        confidence=confidence,
        completeness=measured.completeness,
        fits=measured.fits,
        roles=measured.roles,
        containers=tuple(role for role in CONTAINERS if role in measured.roles),
        labels=measured.labels or (),
        naming=labels_of(labels, vocabulary) if labels else None,
        sought=measured.sought,
        unsettled=UNSETTLED_BY_PIXELS if has_views(measured) else frozenset(),
        texts=None if measured.texts is None else shown_words(measured, vocabulary),
        inscriptions=_inscriptions(measured),
        names=partial(names_of, measured, vocabulary),
        proposals=partial(_proposals, measured, vocabulary),
        nudged=partial(nudged, measured, added),
        viewpoints=viewpoints,
        palette=None if image is None else palette,
        holes=holes if holes is not None and holes.any() else None,
    )


def _proposals(
    measured: Measurements,
    vocabulary: Vocabulary,
    index: int,
    kind: str,
    rivals: Sequence[int] = (),
) -> list[str]:
    from singleout.judges.photo import looks

    if kind == "noun":
        return looks.nouns_for(measured, vocabulary, index)
    return looks.looks_of(measured, kind, index, rivals)


def _inscriptions(measured: Measurements) -> list[Inscription]:
    xyxy, wholes = measured.xyxy, measured.wholes
    return [
        Inscription(
            index, int(wholes[index]), text, any(xyxy[index, 2:] <= xyxy[wholes[index], :2])
        )
        for index, text in enumerate(measured.texts or ())
        if text and wholes[index] != index and not shared_area(xyxy[index], xyxy[wholes[index]])
    ]


def _confidence(measured: Measurements) -> Floats | None:
    """A control's parts are not things of their own."""
    if not measured.roles:
        return measured.confidence
    is_whole = measured.wholes == np.arange(len(measured))
    return np.where(is_whole, 1.0 if measured.confidence is None else measured.confidence, 0.0)


def stated_domain(
    objects: Sequence[Mapping[str, Any]], relations: Iterable[Sequence[Any]], vocabulary: Vocabulary
) -> Domain:
    count = len(objects)
    if count > MAX_OBJECTS:
        raise ValueError(f"there are {count:,} objects; the limit is {MAX_OBJECTS:,}")
    spellings = {TYPE: TYPE}

    def spelled(word: object) -> str:
        """ "Red", "red " and "red" are one word, in the spelling first seen."""
        tidy = unicodedata.normalize("NFKC", str(word)).strip().rstrip(".")
        return spellings.setdefault(normal(tidy), tidy)

    attributes: dict[tuple[str, str], Floats] = {}
    for index, stated in enumerate(objects):
        if not isinstance(stated, Mapping):
            raise ValueError(f"object {index} must map attributes to values, got {stated!r}")
        for name, value in stated.items():
            for word, degree in _graded(name, value).items():
                degrees = attributes.setdefault((spelled(name), spelled(word)), np.zeros(count))
                degrees[index] = checked_degree(degree, f"object {index}'s {name}")
    links: dict[str, Floats] = {}
    for relation in relations:
        match relation:
            case (Integral() as a, str(name), Integral() as b, *degree) if len(degree) < 2:
                if not (0 <= int(a) < count and 0 <= int(b) < count):
                    raise ValueError(
                        f"relation {relation} names an object outside 0 to {count - 1}"
                    )
                table = links.setdefault(spelled(name), np.zeros((count, count)))
                table[int(a), int(b)] = checked_degree(
                    degree[0] if degree else 1, f"relation {relation}"
                )
            case _:
                raise ValueError(f'a relation must be like (1, "on", 0), got {relation!r}')
    return Domain(count, vocabulary, attributes=attributes, links=links)


def _graded(name: str, value: Any) -> Mapping[Any, Any]:
    """An attribute's values with their degrees: {"red": 0.8} and {"color": "red"} alike."""
    if isinstance(value, Mapping):
        return value
    if isinstance(value, bool | float):
        return {name: value}
    if isinstance(value, list | tuple | set):
        return dict.fromkeys(value, 1)
    return {} if value is None or value == "" else {value: 1}


def checked_degree(degree: Any, owner: str) -> float:
    if not (isinstance(degree, Real | np.bool_) and 0 <= float(degree) <= 1):
        raise ValueError(f"{owner} needs a degree from 0 to 1, got {degree!r}")
    return float(degree)
