"""Answers as plain records, for JSON output, the lines of `watch` and a batch's results."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from singleout.scene.answer import Answer
from singleout.scene.objects import Contents, SceneObject
from singleout.scene.resolution import Resolution
from singleout.scene.settings import Settings

VERSION = 1
METRIC = "position_m", "axis", "width_m"


def of_descriptions(
    image: Path, scene: Contents, described: Mapping[int, Answer], settings: Settings
) -> str:
    objects = [
        _object(scene.objects[index], settings)
        | {"phrase": answer.resolution.phrase, "attributes": answer.resolution.attributes}
        | _outcome(answer)
        | _score(answer)
        for index, answer in described.items()
    ]
    return _document(image, scene, {"objects": objects})


def of_answer(image: Path, answer: Answer) -> str:
    found = answer.resolution
    objects = [
        _object(each, answer.settings) | weighed
        for each, weighed in zip(found.scene.objects, weighings(found), strict=True)
    ]
    record = {"phrase": found.phrase, **_resolution(found, objects), **_outcome(answer)}
    if answer.score is not None or answer.target_missing:
        record |= _score(answer)
    record |= {"suggestion": answer.suggestion, "notes": answer.notes, "ranking": found.ranking}
    return _document(image, found.scene, record)


def of_frame(number: int, time_s: float, found: Resolution) -> str:
    """One line of `watch`."""
    names = "index", "track_id", "xyxy", "centroid", "area", "shape", "rgb", "label", *METRIC
    pairs = zip(found.scene.objects, found.degrees.tolist(), strict=True)
    objects = [_fields(each, names) | {"degree": degree} for each, degree in pairs]
    goal = found.destination
    for index in (*found.indices, *(() if goal is None else goal.indices)):
        objects[index]["click"] = found.scene.objects[index].click_point()
    head = {"version": VERSION, "frame": number, "time_s": time_s, "hint": found.hint}
    head["best_guess"] = next(iter(found.ranking), None)
    return json.dumps(rounded(head | _resolution(found, objects)), allow_nan=False)


def weighings(found: Resolution, indices: Iterable[int] | None = None) -> list[dict[str, Any]]:
    """Each object's degree and probability, and the degree of each part of the phrase."""
    degrees, chances, words = found.degrees, found.probabilities, found.word_degrees
    return [
        {
            "degree": degrees[index],
            "probability": chances[index],
            "words": {word: fits[index] for word, fits in words.items()},
        }
        for index in (range(len(degrees)) if indices is None else indices)
    ]


def _resolution(found: Resolution, objects: list[dict[str, Any]]) -> dict[str, Any]:
    destination = None
    if (goal := found.destination) is not None:
        destination = {"phrase": goal.phrase} | _verdict(goal, objects)
    return _verdict(found, objects) | {"destination": destination, "objects": objects}


def _verdict(found: Resolution, objects: list[dict[str, Any]]) -> dict[str, Any]:
    names = "verdict", "index", "indices", "candidates", "question", "unknown_words", "corrections"
    meant = None if found.index is None else objects[found.index]
    return _fields(found, (*names, "confidence")) | {"object": meant}


def _fields(owner: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(owner, name) for name in names}


def _outcome(answer: Answer) -> dict[str, Any]:
    return {
        "verdict": answer.verdict,
        "passed": answer.passes(),
        "specificity": answer.resolution.specificity,
        "findings": [asdict(finding) for finding in answer.findings],
        "advice": [asdict(finding) for finding in answer.advice],
    }


def _score(answer: Answer) -> dict[str, Any]:
    names = "target", "degree", "success", "probability", "reward", "rivals"
    values = {name: getattr(answer.score, name, None) for name in names}
    return values | {"measure": answer.settings.measure}


def _object(found: SceneObject, settings: Settings) -> dict[str, Any]:
    names = "index", "xyxy", "centroid", "area", "shape", "color", "rgb", "hsb", "label", "text"
    return _fields(found, (*names, *METRIC, "role", "icon", "confidence")) | {
        "state": sorted(found.state),
        "parent": found.parent and found.parent.index,
        "click": found.click_point(scale=settings.scale),
    }


def _document(image: Path, scene: Contents, record: Mapping[str, Any]) -> str:
    head = {"version": VERSION, "image": str(image), "size": scene.measured.size}
    return json.dumps(rounded(head | dict(record)), allow_nan=False)


def rounded(value: Any, places: int = 6) -> Any:
    """`value` with every float in it cut to some decimal `places`."""
    if isinstance(value, dict):
        return {key: rounded(each, places) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [rounded(each, places) for each in value]
    return round(float(value), places) if isinstance(value, float) else value
