"""Trials from a user's own pictures and phrases: the cases of a batch."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np

from singleout.batch.cases import Case, read_cases
from singleout.scene.objects import SceneObject
from singleout.scene.questions import Questions, listed
from singleout.scene.score import Score
from singleout.scene.settings import Settings
from singleout.scene.text import cause
from singleout.study.design import checked_thresholds
from singleout.study.plan import Outline, Trial, save_picture
from singleout.vision.coco import read_coco
from singleout.vision.region import Image

PROPERTIES = ("color", "size", "position", "relation", "text", "type")
# More than a tablet shows; larger pictures would only be slow to appear.
MAX_SIDE_PX = 2560
# A touch this near an object, as a share of the picture's longer side, counts for it.
REACH = 0.01
COMMAND = re.compile(r"(please|touch|tap|click|press|select|choose|pick|find|point)\b", re.I)
ARTICLE = re.compile(r"(the|an?)\s", re.I)


def trials_from(
    path: Path, folder: Path, thresholds: Mapping[str, float] | None, settings: Settings
) -> tuple[list[Trial], list[str]]:
    """The trials, with their pictures saved in `folder`, and notes on the cases."""
    alphas = checked_thresholds(thresholds, PROPERTIES)
    coco = read_coco(settings.coco) if settings.coco else {}
    by_picture: dict[Path, list[Case]] = defaultdict(list)
    notes = []
    for case in read_cases(path):
        if case.problem:
            raise ValueError(f"{path}, {case.problem}")
        if case.target is None and case.expect != "unique":
            notes.append(f"Line {case.line} is left out, since it has no target to touch.")
        else:
            by_picture[case.path].append(case)
    trials = []
    for number, (source, cases) in enumerate(by_picture.items()):
        case, picture = cases[0], None
        try:
            phrases = [each.phrase for each in cases if each.phrase]
            questions = Questions(
                source, settings, phrases=phrases, detections=listed(source, coco)
            )
            for case in cases:
                for score in _scores(case, questions):
                    image = score.resolution.scene.image
                    assert image is not None
                    picture = picture or save_picture(folder, str(number), _shrunk(image))
                    trials.append(_trial(score, cases[0].image, picture, image, alphas))
                    if words := ", ".join(score.unknown_words):
                        notes.append(
                            f"Line {case.line} is shown but cannot be analysed, since it has no"
                            f" degrees; not understood: {words}."
                        )
        except (ValueError, OSError) as error:
            where = case.path if case.line is None else f"{path}, line {case.line}"
            raise ValueError(f"{where}: {cause(error)}") from error
    if not trials:
        raise ValueError(f"{path} has no case with an object to touch")
    return trials, notes


def rotate(trials: list[Trial]) -> list[list[int]]:
    """Lists in which each item comes once, taking turns through its phrases."""
    versions: dict[str, list[int]] = defaultdict(list)
    for index, trial in enumerate(trials):
        versions[trial.item].append(index)
    return [
        [each[(row + column) % len(each)] for row, each in enumerate(versions.values())]
        for column in range(max(map(len, versions.values())))
    ]


def instruction(phrase: str) -> str:
    """
    >>> [instruction(phrase) for phrase in ("The cup", "left dog", "tap Save")]
    ['Touch the cup', 'Touch the left dog', 'Tap Save']
    """
    if COMMAND.match(phrase):
        return phrase[0].upper() + phrase[1:]
    if ARTICLE.match(phrase):
        return f"Touch {phrase[0].lower()}{phrase[1:]}"
    return f"Touch the {phrase}"


def _scores(case: Case, questions: Questions) -> list[Score]:
    if case.phrase is None:
        answers = (questions.describe(each.index) for each in questions.scene.objects)
        return [answer.score for answer in answers if answer.score is not None]
    if case.expect == "group":
        raise ValueError("a participant touches one object, so a case cannot expect a group")
    answer = questions.ask(case.phrase, case.target)
    if answer.score is not None:
        return [answer.score]
    if answer.target_missing:
        raise ValueError(answer.notes[-1])
    if answer.resolution.index is None:
        raise ValueError(f"the phrase's verdict is {answer.verdict}, so the case needs a target")
    return [Score(answer.resolution, answer.resolution.index)]


def _trial(
    score: Score, name: str, picture: str, image: Image, alphas: Mapping[str, float]
) -> Trial:
    found = score.resolution
    objects = found.scene.objects
    used = [kind for kind in PROPERTIES[:-1] if kind in found.attributes] or ["type"]
    membership = round(score.degree, 4)
    distractor = round(float(np.delete(found.degrees, score.targets).max(initial=0)), 4)
    close = round(membership - distractor, 4) <= max(alphas[kind] for kind in used)
    graded = not found.unknown_words
    return Trial(
        item=f"{name} at {' '.join(f'{edge:.0f}' for edge in objects[score.targets[0]].xyxy)}",
        phrase=found.phrase,
        instruction=instruction(found.phrase),
        picture=picture,
        size=(image.shape[1], image.shape[0]),
        objects=[_outline(each) for each in objects],
        reach=max(round(REACH * max(image.shape)), 1),
        target=score.targets[0],
        property="+".join(used),
        similarity=("similar" if close else "dissimilar") if graded else None,
        membership=membership if graded else None,
        distractor=distractor if graded else None,
    )


def _outline(found: SceneObject) -> Outline:
    """The outside of each part of the mask; for a caption, or with no mask, the box."""
    x0, y0, x1, y1 = map(round, found.xyxy)
    mask = found.mask
    if mask is None or found.text or not mask.any():
        return [[x0, y0, x1, y0, x1, y1, x0, y1]]
    rings, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    scale = np.divide((x1 - x0, y1 - y0), mask.shape[::-1])
    corners = (cv2.approxPolyDP(ring, 1, closed=True).reshape(-1, 2) + 0.5 for ring in rings)
    return [np.rint(ring * scale + (x0, y0)).astype(int).ravel().tolist() for ring in corners]


def _shrunk(image: Image) -> Image:
    factor = MAX_SIDE_PX / max(image.shape)
    if factor >= 1:
        return image
    size = [max(round(side * factor), 1) for side in image.shape[1::-1]]
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA))
