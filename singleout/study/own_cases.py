"""Trials from a user's own pictures and phrases: the cases of a batch."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import cv2
import numpy as np
from msgspec.structs import replace

from singleout.batch.cases import ALIASES, Case, read_cases
from singleout.batch.folders import skipped_note
from singleout.files.tables import read_rows
from singleout.scene.questions import Questions, listed
from singleout.scene.score import Score
from singleout.scene.settings import Settings
from singleout.scene.text import cause
from singleout.study.design import checked_thresholds
from singleout.study.instructions import instruction
from singleout.study.plan import Trial, save_picture
from singleout.study.touching import REACH, is_fragment, outline, parts_of_target
from singleout.study.trials import RESERVED
from singleout.vision.coco import read_coco
from singleout.vision.region import Image

PROPERTIES = ("color", "size", "position", "relation", "text", "type")
# More than a tablet shows; larger pictures would only be slow to appear.
MAX_SIDE_PX = 2560


def trials_from(
    path: Path, folder: Path, thresholds: Mapping[str, float] | None, settings: Settings
) -> tuple[list[Trial], list[str]]:
    """The trials, with their pictures saved in `folder`, and notes on the cases."""
    alphas = checked_thresholds(thresholds, PROPERTIES)
    coco = read_coco(settings.coco) if settings.coco else {}
    notes: list[str] = []
    playable = _playable(path, notes)
    columns = _own_columns(path, playable)
    by_picture: dict[Path, list[Case]] = defaultdict(list)
    for case in playable:
        by_picture[case.path].append(case)
    trials = []
    for number, (source, cases) in enumerate(by_picture.items()):
        case, picture = cases[0], None
        try:
            questions = Questions(source, settings, detections=listed(source, coco))
            for case in cases:
                ask = _described if case.phrase is None else _asked
                for score in ask(case, questions, notes):
                    image = score.resolution.scene.image
                    assert image is not None
                    picture = picture or save_picture(folder, str(number), _shrunk(image))
                    trial = _trial(score, cases[0].image, picture, image, alphas)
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


def _playable(path: Path, notes: list[str]) -> list[Case]:
    """The cases that one touch can answer."""
    cases = []
    skipped: list[Path] = []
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
        notes.append(skipped_note([each.relative_to(path).as_posix() for each in skipped]))
    return cases


def _own_columns(path: Path, cases: Sequence[Case]) -> dict[int, dict[str, str]]:
    """By each case's row, its `id` and the cells that the user added, under names that are free."""
    used = [name for case in cases for name in case.ignored]
    used = ["id", *used] if any(case.id for case in cases) else used
    names = {name: name for name in used}
    for name in RESERVED.intersection(names):
        while names[name] in RESERVED or names[name] in used:
            names[name] = f"case_{names[name]}"
    rows = read_rows(path, required=["image", "phrase"], aliases=ALIASES) if names else ()
    cells = {row.line: row.cells for row in rows}
    return {
        case.row: {free: cells[case.line or 0].get(name, "") for name, free in names.items()}
        for case in cases
    }


def _described(case: Case, questions: Questions, notes: list[str]) -> list[Score]:
    """A phrase for each whole object that one singles out."""
    objects = questions.scene.objects
    answers = (questions.describe(each.index) for each in objects if not is_fragment(each))
    scores = [answer.score for answer in answers if answer.score]
    if left_out := len(objects) - len(scores):
        notes.append(
            f"In {case.image}, {left_out} of {len(objects)} objects are not asked for: specks,"
            " parts of others, or things that no phrase singles out."
        )
    return scores


def _asked(case: Case, questions: Questions, notes: list[str]) -> list[Score]:
    assert case.phrase is not None
    answer = questions.ask(case.phrase, case.target_in(questions.size, questions.settings.scale))
    found = answer.resolution
    if answer.target_missing:
        raise ValueError(answer.notes[-1])
    if words := ", ".join(found.unknown_words):
        notes.append(
            f"Line {case.line} counts towards accuracy but has no degrees; not understood: {words}."
        )
    if answer.score is not None:
        return [answer.score]
    if found.verdict == "group":
        notes.append(f"Line {case.line} is left out, since one touch cannot pick a group.")
        return []
    if found.index is None:
        raise ValueError(f"the phrase's verdict is {answer.verdict}, so the case needs a target")
    return [Score(found, found.index)]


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
    parts = parts_of_target(score)
    return Trial(
        item=f"{name} at {' '.join(f'{edge:.0f}' for edge in objects[score.targets[0]].xyxy)}",
        phrase=found.phrase,
        instruction=instruction(found),
        picture=picture,
        size=(image.shape[1], image.shape[0]),
        objects=[outline(each) for each in objects],
        reach=max(round(REACH * max(image.shape)), 1),
        target=score.targets[0],
        property="+".join(used),
        similarity=("similar" if close else "dissimilar") if graded else None,
        membership=membership if graded else None,
        distractor=distractor if graded else None,
        parts=parts,
        image=name,
        predicted_correct=round(score.probability + float(found.probabilities[parts].sum()), 4),
    )


def _shrunk(image: Image) -> Image:
    factor = MAX_SIDE_PX / max(image.shape)
    if factor >= 1:
        return image
    size = [max(round(side * factor), 1) for side in image.shape[1::-1]]
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA))
