"""Trials from a user's own pictures and phrases: the cases of a batch."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from msgspec.structs import replace

from singleout.batch.cases import Case, read_cases
from singleout.batch.folders import Skipped, skipped_note
from singleout.files.inputs import picture_opener
from singleout.scene.questions import Questions
from singleout.scene.resolution import Resolution
from singleout.scene.score import Score
from singleout.scene.settings import Settings
from singleout.scene.targets import NEARLY_ALL
from singleout.scene.text import cause
from singleout.study.design import checked_thresholds
from singleout.study.instructions import instruction
from singleout.study.plan import Trial, save_picture
from singleout.study.touching import (
    REACH,
    box_outline,
    is_fragment,
    outline,
    parts_of_target,
    rounded_box,
)
from singleout.study.trials import RESERVED
from singleout.vision.boxes import iou_table
from singleout.vision.region import Image

PROPERTIES = ("color", "size", "position", "relation", "text", "type")
# More than a tablet shows; larger pictures would only be slow to appear.
MAX_SIDE_PX = 2560


class Asked(NamedTuple):
    """A phrase with the user's `box` for its target, or the `score` for an object, or both."""

    found: Resolution
    score: Score | None
    box: tuple[float, ...] | None = None

    @property
    def places(self) -> list[tuple[float, ...]]:
        """The user's box, and then the object's."""
        objects = self.found.scene.objects
        own = [] if self.score is None else [objects[self.score.targets[0]].xyxy]
        return [self.box, *own] if self.box else own


@dataclass
class Items:
    """The targets of one picture, each under one name however it is given."""

    image: str
    named: list[tuple[str, Asked]] = field(default_factory=list)

    def name_of(self, asked: Asked) -> str:
        known = next((name for name, other in self.named if _same_target(asked, other)), None)
        name = known or f"{self.image} at {' '.join(f'{edge:.0f}' for edge in asked.places[0])}"
        self.named.append((name, asked))
        return name


def _same_target(one: Asked, other: Asked) -> bool:
    """Two boxes are two targets unless they are alike, whatever was found in them."""
    if one.box and other.box:
        return bool(iou_table([one.box], [other.box]).max() >= NEARLY_ALL)
    return bool(iou_table(one.places, other.places).max() >= NEARLY_ALL)


def trials_from(
    path: Path, folder: Path, thresholds: Mapping[str, float] | None, settings: Settings
) -> tuple[list[Trial], list[str]]:
    """The trials, with their pictures saved in `folder`, and notes on the cases."""
    alphas = checked_thresholds(thresholds, PROPERTIES)
    opened = picture_opener(settings)
    notes: list[str] = []
    answerable = _answerable(path, notes)
    columns = _own_columns(answerable)
    by_picture: dict[Path, list[Case]] = defaultdict(list)
    for case in answerable:
        by_picture[case.path].append(case)
    trials = []
    for number, (source, cases) in enumerate(by_picture.items()):
        case, picture = cases[0], None
        try:
            questions = opened(source)
            image, items = questions.scene.image, Items(cases[0].image)
            assert image is not None
            for case in cases:
                ask = _described if case.phrase is None else _asked
                for asked in ask(case, questions, notes):
                    picture = picture or save_picture(folder, str(number), _shrunk(image))
                    trial = _trial(asked, items, picture, alphas)
                    trials.append(replace(trial, columns=columns[case.row]))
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
    # Going by the user's columns gives each list its share of each writer, in any order of rows.
    kinds = {name: len({trial.columns[name] for trial in trials}) for name in trials[0].columns}
    shared = sorted(
        (name for name in kinds if kinds[name] <= len(trials) / 2), key=kinds.__getitem__
    )
    for each in versions.values():
        each.sort(key=lambda index: [trials[index].columns[name] for name in shared])
    return [
        [each[(row + column) % len(each)] for row, each in enumerate(versions.values())]
        for column in range(max(map(len, versions.values())))
    ]


def _answerable(path: Path, notes: list[str]) -> list[Case]:
    """The cases that one touch can answer."""
    cases = []
    skipped: list[Skipped] = []
    for case in read_cases(path, skipped=skipped.append):
        if case.problem:
            raise ValueError(f"{path}, {case.problem}")
        if case.expect == "group" or isinstance(case.target, list):
            notes.append(f"Line {case.line} is left out, since one touch cannot pick a group.")
        elif case.target is None and case.expect != "unique":
            notes.append(f"Line {case.line} is left out, since it has no target to touch.")
        else:
            cases.append(case)
    if skipped:
        notes.append(skipped_note([each.path.relative_to(path).as_posix() for each in skipped]))
    return cases


def _own_columns(cases: Sequence[Case]) -> dict[int, dict[str, str]]:
    """By each case's row, its `id` and the cells that the user added, under names that are free."""
    used = [name for case in cases for name, _ in case.own]
    used = ["id", *used] if any(case.id for case in cases) else used
    names = {name: name for name in used}
    for name in RESERVED.intersection(names):
        while names[name] in RESERVED or names[name] in used:
            names[name] = f"case_{names[name]}"
    cells = {case.row: dict(case.own, id=case.id or "") for case in cases}
    return {row: {names[name]: own.get(name, "") for name in names} for row, own in cells.items()}


def _described(case: Case, questions: Questions, notes: list[str]) -> list[Asked]:
    """A phrase for each whole object that one singles out."""
    objects = questions.scene.objects
    answers = (questions.describe(each.index) for each in objects if not is_fragment(each))
    scores = [answer.score for answer in answers if answer.score]
    if left_out := len(objects) - len(scores):
        notes.append(
            f"In {case.image}, {left_out} of {len(objects)} objects are not asked for: specks,"
            " parts of others, or things that no phrase singles out."
        )
    return [Asked(score.resolution, score) for score in scores]


def _asked(case: Case, questions: Questions, notes: list[str]) -> list[Asked]:
    assert case.phrase is not None
    scale = questions.settings.scale
    target = case.target_in(questions.size, scale)
    answer = questions.ask(case.phrase, target)
    found, box = answer.resolution, None
    if isinstance(target, tuple) and len(target) == 4:
        box = tuple(edge * scale for edge in target)
    if answer.target_missing and box is None:
        raise ValueError(answer.notes[-1])
    if answer.target_missing:
        notes.append(
            f"Line {case.line} counts towards accuracy but has no degrees; {answer.notes[-1]}."
        )
        return [Asked(found, None, box)]
    if words := ", ".join(found.unknown_words):
        notes.append(
            f"Line {case.line} counts towards accuracy but has no degrees; not understood: {words}."
        )
    if answer.score is not None and len(answer.score.targets) == 1:
        return [Asked(found, answer.score, box)]
    if found.verdict == "group":
        notes.append(f"Line {case.line} is left out, since one touch cannot pick a group.")
        return []
    if found.index is None:
        raise ValueError(f"the phrase's verdict is {answer.verdict}, so the case needs a target")
    return [Asked(found, Score(found, found.index))]


def _trial(asked: Asked, items: Items, picture: str, alphas: Mapping[str, float]) -> Trial:
    found, score, box = asked
    size, outlines = found.scene.measured.size, [outline(each) for each in found.scene.objects]
    used = [kind for kind in PROPERTIES[:-1] if kind in found.attributes] or ["type"]
    trial = Trial(
        item=items.name_of(asked),
        phrase=found.phrase,
        instruction=instruction(found),
        picture=picture,
        size=size,
        objects=outlines,
        reach=max(round(REACH * max(size)), 1),
        target=len(outlines),
        property="+".join(used),
        similarity=None,
        membership=None,
        distractor=None,
        image=items.image,
        box=None if box is None else rounded_box(box),
    )
    if score is None:  # so the box is an object of its own
        assert box is not None
        return replace(trial, objects=[*outlines, box_outline(box)])
    parts = parts_of_target(score, box)
    predicted = round(score.probability + float(found.probabilities[parts].sum()), 4)
    trial = replace(
        trial, target=score.targets[0], parts=parts, predicted_correct=min(predicted, 1)
    )
    if found.unknown_words:
        return trial
    membership = round(score.degree, 4)
    distractor = round(float(np.delete(found.degrees, score.targets).max(initial=0)), 4)
    close = round(membership - distractor, 4) <= max(alphas[kind] for kind in used)
    similarity = "similar" if close else "dissimilar"
    return replace(trial, similarity=similarity, membership=membership, distractor=distractor)


def _shrunk(image: Image) -> Image:
    factor = MAX_SIDE_PX / max(image.shape)
    if factor >= 1:
        return image
    size = [max(round(side * factor), 1) for side in image.shape[1::-1]]
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA))
