"""Answers as JSON. The format is in docs/cli.md."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from singleout.scene.objects import SceneObject
from singleout.scene.questions import Answer
from singleout.scene.scene import Scene
from singleout.scene.settings import Settings

VERSION = 1


def of_descriptions(
    image: Path, scene: Scene, described: Mapping[int, Answer], settings: Settings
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
    degrees, words = found.degrees, found.word_degrees
    objects = [
        _object(each, answer.settings)
        | {"degree": degrees[index], "probability": found.probabilities[index]}
        | {"words": {word: fits[index] for word, fits in words.items()}}
        for index, each in enumerate(found.scene.objects)
    ]
    record = {"phrase": found.phrase, **_outcome(answer), "index": found.index}
    record["object"] = None if found.index is None else objects[found.index]
    if answer.score is not None or answer.target_missing:
        record |= _score(answer)
    record |= {
        "suggestion": answer.suggestion,
        "question": found.question,
        "unknown_words": found.unknown_words,
        "corrections": found.corrections,
        "notes": answer.notes,
        "candidates": found.candidates,
        "ranking": found.ranking,
        "objects": objects,
    }
    return _document(image, found.scene, record)


def _outcome(answer: Answer) -> dict[str, Any]:
    return {
        "verdict": answer.verdict,
        "passed": answer.passes(),
        "specificity": answer.resolution.specificity,
        "findings": [asdict(finding) for finding in answer.findings],
        "advice": [asdict(finding) for finding in answer.advice],
    }


def _score(answer: Answer) -> dict[str, Any]:
    names = "target", "degree", "success", "probability", "rivals"
    values = {name: getattr(answer.score, name, None) for name in names}
    return values | {"measure": answer.settings.measure}


def _object(found: SceneObject, settings: Settings) -> dict[str, Any]:
    names = "index", "xyxy", "centroid", "area", "shape", "color", "rgb", "hsb", "label", "text"
    values = {name: getattr(found, name) for name in names}
    return values | {"click": found.click_point(scale=settings.scale)}


def _document(image: Path, scene: Scene, record: Mapping[str, Any]) -> str:
    assert scene.measurements is not None
    head = {"version": VERSION, "image": str(image), "size": scene.measurements.size}
    return json.dumps(rounded(head | dict(record)), allow_nan=False)


def rounded(value: Any) -> Any:
    """`value` with every float in it cut to six places."""
    if isinstance(value, dict):
        return {key: rounded(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [rounded(each) for each in value]
    return round(float(value), 6) if isinstance(value, float) else value
