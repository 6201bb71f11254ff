"""Noting which objects play a part in an answer, so that a report can mark them."""

from collections.abc import Iterable

import msgspec

from singleout.batch.cases import Case
from singleout.batch.digests import digest
from singleout.batch.results import Destination, Marks
from singleout.scene.answer import Answer

# With more, a cell would be too long for Python's csv module.
MAX_MARKED = 3000


class Marker:
    """Makes the marks of one picture's answers, giving each scene's boxes only once."""

    def __init__(self) -> None:
        self._scenes: dict[bytes, str] = {}

    def marks(self, answer: Answer, case: Case) -> Marks:
        xyxy = answer.resolution.scene.measured.xyxy[:MAX_MARKED]
        marks = _marks(answer, case)
        if known := self._scenes.get(xyxy.tobytes()):
            return msgspec.structs.replace(marks, scene=known)
        boxes = [tuple(box) for box in xyxy.round().astype(int).tolist()]
        name = self._scenes[xyxy.tobytes()] = digest(boxes)
        return msgspec.structs.replace(marks, scene=name, boxes=boxes)


def _marks(answer: Answer, case: Case) -> Marks:
    found, destination = answer.resolution, None
    if (goal := found.destination) is not None:
        destination = Destination(goal.phrase, goal.verdict, _some(goal.candidates))
    return Marks(
        targets=_some(() if answer.score is None else answer.score.targets),
        picked=_some(found.indices),
        fitting=_some(found.candidates),
        aimed=places(case, answer.settings.scale),
        destination=destination,
        confused={finding.rule: _some(finding.rivals) for finding in answer.findings},
        described=case.phrase is None,
        partial=len(found.candidates) > MAX_MARKED,
    )


def _some(indices: Iterable[int]) -> list[int]:
    return [int(index) for index in indices][:MAX_MARKED]


def places(case: Case, scale: float) -> list[tuple[float, ...]]:
    """The points and boxes that give the case's target, in pixels."""
    given = case.target if isinstance(case.target, list) else [case.target]
    return [tuple(value * scale for value in each) for each in given if isinstance(each, tuple)]
