"""Results as the rows that the page's script draws."""

import re
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec

from singleout.batch.old_marks import marks_of
from singleout.batch.reasons import reason
from singleout.batch.results import Result, Stored
from singleout.reg.verdict import SURE
from singleout.scene.text import printable

# What a row's badge and its filter say, worst first.
STATUSES = {
    "error": "error",
    "wrong_object": "wrong object",
    "no_match": "no match",
    "ambiguous": "ambiguous",
    "not_understood": "not understood",
    "unsure": "unsure",
    "color_vision": "colour vision",
    "destination": "unclear destination",
    "unexpected": "not as expected",
    "undescribed": "no sure phrase",
    "empty": "no objects",
    "group": "group",
    "unique": "unique",
    "described": "described",
}


def status(result: Result, *, of_folder: bool) -> str:
    """The verdict, unless that would hide why the row failed or would misname a description."""
    if result.error:
        return "error"
    if result.findings and not result.passed:
        return "color_vision"
    if of_folder:
        if not result.objects:
            return "empty"
        return "described" if result.passed else "undescribed"
    if result.passed or result.verdict not in SURE:
        return result.verdict
    return "destination" if result.verdict == result.expect else "unexpected"


def row_of(record: Stored, picture: Path, *, of_folder: bool) -> dict[str, Any]:
    """All but the row's pictures. Whatever is empty is left out, to keep the page small."""
    result = record.result
    marks = msgspec.structs.replace(marks_of(result), boxes=[], described=False, unread=[])
    line = f"row {result.row}" if result.case_line is None else f"line {result.case_line}"
    of_object = of_folder and result.target is not None
    row = {
        "key": f"{result.row}.{result.target}" if of_object else str(result.row),
        "status": status(result, of_folder=of_folder),
        "passed": result.passed,
        "phrase": result.phrase,
        "image": result.image,
        "id": result.id,
        "place": f"object {result.target}" if of_object else line * (not of_folder),
        "own": [
            [printable(name), printable(str(cell))]
            for name, cell in (record.own | record.added).items()
        ],
        "reason": _without_folders(result, picture) if result.error else reason(result),
        "asExpected": result.passed and result.expect not in SURE and not of_folder,
        "suggestion": result.suggestion,
        "confidence": result.confidence,
        "notes": _notes(result),
        "objects": result.objects,
        "candidates": [msgspec.structs.astuple(each) for each in result.candidates],
        "marks": msgspec.to_builtins(marks),
    }
    return {name: value for name, value in row.items() if value}


def _without_folders(result: Result, picture: Path) -> str:
    """An error with the picture named as its row names it, since the page is for sending on."""
    error = (result.error or "").replace(printable(str(picture)), result.image)
    if not (name := PureWindowsPath(result.image).name):
        return error
    absolute = rf"^(/|\\\\|[A-Za-z]:\\).*?(?<=[/\\]){re.escape(name)}(?=[: ])"
    return re.sub(absolute, lambda _: result.image, error)


def _notes(result: Result) -> list[str]:
    """But for those that only list objects, which the page marks."""
    notes = (result.notes or "").split(" | ")
    return [note for note in notes if note and not re.match(r"objects \d|destination \w+: ", note)]
