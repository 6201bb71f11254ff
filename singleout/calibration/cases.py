"""Pictures whose phrases have known answers, and the examples that each gives of a description."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from singleout.batch.cases import Case, read_cases
from singleout.calibration.cards import Example
from singleout.files.inputs import picture_opener
from singleout.judges.photo import searches
from singleout.reg import expression as x
from singleout.scene.scene import Scene
from singleout.scene.settings import Settings
from singleout.scene.targets import SAME_BOX
from singleout.vision.boxes import iou
from singleout.vision.models.everyday import everyday
from singleout.vision.region import Floats, Mask


class Said(NamedTuple):
    """A phrase, the verdict that it deserves, and a box or a point for each thing that fits it."""

    phrase: str
    expect: str
    places: Sequence[Sequence[float]]

    def hits(self, xyxy: Floats) -> Mask:
        """Whether each box (a row) is on each place (a column)."""
        columns = [
            iou(xyxy, place) >= SAME_BOX
            if len(place) == 4
            else ((xyxy[:, :2] <= place) & (place < xyxy[:, 2:])).all(axis=1)
            for place in map(np.array, self.places)
        ]
        return np.array(columns, bool).reshape(len(columns), len(xyxy)).T


class Labelled(NamedTuple):
    scene: Scene
    said: list[Said]

    def examples(self) -> Iterator[Example]:
        """Only a phrase that is all one description says which things fit that, and which not."""
        scene = self.scene
        for said in self.said:
            found = scene.resolve(said.phrase)
            phrase = tuple(part for part in found.parse.phrase if not isinstance(part, x.Count))
            description = x.description_of(phrase)
            is_plain = all(x.is_noun(p) or x.is_color(p, scene.vocabulary) for p in phrase)
            is_told = said.places or said.expect == "no_match"
            is_judged = any(map(found.whole.evaluator.is_judged, phrase))
            if not (is_plain and is_told and is_judged) or description in (None, *everyday().vague):
                continue
            for search in searches(scene, description or ""):
                if search.evidence is not None:
                    yield Example(search.evidence, said.hits(search.evidence.xyxy))


def read_labelled(path: str | PathLike[str], settings: Settings) -> tuple[int, Iterator[Labelled]]:
    """The number of pictures in a batch's table of cases, and then each with its cases."""
    if Path(path).is_dir():
        raise ValueError(f"{path} is a folder; give a table of pictures, phrases and targets")
    by_picture: dict[Path, list[Case]] = defaultdict(list)
    for case in read_cases(path):
        if case.problem:
            raise ValueError(f"{path}, {case.problem}")
        if case.target is None and case.expect in ("unique", "group"):
            raise ValueError(f"{path}, line {case.line}: give the target's box, or expect no_match")
        case.path.stat()  # fail now, and not after an hour
        by_picture[case.path].append(case)
    opened = picture_opener(settings)

    def labelled(picture: Path) -> Labelled:
        scene = opened(picture).scene
        return Labelled(scene, [_said(case, scene, settings.scale) for case in by_picture[picture]])

    return len(by_picture), map(labelled, by_picture)


def _said(case: Case, scene: Scene, scale: float) -> Said:
    target = None if case.expect == "no_match" else case.target_in(scene.measured.size, scale)
    places = [] if target is None else target if isinstance(target, list) else [target]
    boxes = [
        scene.objects[scene.checked_index(each)].xyxy
        if isinstance(each, int)
        else [value * scale for value in each]
        for each in places
    ]
    # One of several rivals does not say that the others do not fit.
    is_partial = case.expect == "ambiguous" and len(boxes) < 2
    return Said(case.phrase or "", case.expect, [] if is_partial else boxes)
