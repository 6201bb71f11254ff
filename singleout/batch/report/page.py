"""Putting the page together."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from singleout.batch.progress import Progress
from singleout.batch.report.pictures import Embedded, View, embedded
from singleout.batch.report.rows import STATUSES, row_of, status
from singleout.batch.results import Marks, Result, Stored, Summary
from singleout.batch.workers import Workers
from singleout.files.pages import render
from singleout.files.writing import replacing
from singleout.reg.verdict import GOOD_FIT
from singleout.scene.text import NEEDS_MODELS, printable

# Beyond this the page holds the worst rows, and counts the rest.
MAX_ROWS = 20_000


@dataclass(frozen=True)
class Source:
    """What a report is of. `records` can be read many times, and need not fit in memory."""

    name: str
    records: Callable[[], Iterable[Stored]]
    picture_of: Callable[[Result], Path]
    is_folder: bool

    def results(self) -> Iterator[Result]:
        return (each.result for each in self.records())


@dataclass
class Counts(Summary):
    """Over all results, whether or not the page holds them."""

    statuses: Counter[str] = field(default_factory=Counter)
    cases: int = 0
    unread: Marks | None = None


def write_report(path: Path, source: Source, pool: Workers, progress: Progress) -> list[str]:
    """Write the page, and return the names of the pictures that it had to do without.

    Each picture and each scene's boxes are stored once; the page draws a row's marks over them.
    """
    records = heapq.nsmallest(MAX_ROWS, source.records(), key=lambda each: _badness(each.result))
    worst, counts = [each.result for each in records], _counts(source)
    views: dict[View, int] = {}
    rows = [_row(record, source, views) for record in records]
    pictures = []
    for picture in embedded(list(views), pool):
        pictures.append(picture)
        progress.advance("Pictures for the report", len(pictures), len(views))

    missing: dict[str, None] = {}
    for result, row in zip(worst, rows, strict=True):
        if "picture" not in row:
            continue
        if (picture := pictures[row["picture"]]) is None:
            missing[result.image] = None
        elif _has_changed(result, picture):
            row["changed"] = True

    page = render(
        "singleout.batch",
        "report.html",
        name=printable(source.name),
        is_folder=source.is_folder,
        counts=counts,
        statuses=STATUSES,
        advice=NEEDS_MODELS,
        missing_count=len(missing),
        data={
            "rows": rows,
            "pictures": [each and [each.size, each.uri, each.reduced] for each in pictures],
            "scenes": _scenes(source, worst),
            "statuses": STATUSES,
            "goodFit": GOOD_FIT,
        },
    )
    with replacing(path) as file:
        file.write(page.encode())
    return list(missing)


def _badness(result: Result) -> tuple[int, float]:
    """Lowest for the worst. Rows that passed keep their order."""
    if result.passed or result.probability is None:
        return result.severity, 1
    return result.severity, result.probability


def _row(record: Stored, source: Source, views: dict[View, int]) -> dict[str, Any]:
    """The row, with the numbers of its pictures, which are added to `views` as needed."""

    def number(deficiency: str | None) -> int:
        return views.setdefault(View(path, deficiency), len(views))

    result = record.result
    path = source.picture_of(result)
    row = row_of(record, path, of_folder=source.is_folder)
    if result.objects is not None or (result.marks and result.marks.aimed):
        row["picture"] = number(None)
        if confused := row.get("marks", {}).get("confused"):
            row["seenWith"] = {deficiency: number(deficiency) for deficiency in confused}
    return row


def _has_changed(result: Result, picture: Embedded) -> bool:
    # Version 0.1.0, which wrote no path, knew a picture by its size and time, which copying alters.
    return result.path is not None and not result.run.endswith(picture.digest)


def _counts(source: Source) -> Counts:
    counts, last_row = Counts(), None
    for result in source.results():
        counts.statuses[status(result, of_folder=source.is_folder)] += 1
        counts.add(result)
        counts.cases += result.row != last_row
        if result.marks and result.marks.unread:
            counts.unread = result.marks
        last_row = result.row
    return counts


def _scenes(source: Source, shown: list[Result]) -> dict[str, Any]:
    """The boxes of all that was found in each scene, which a row that is not shown may hold."""
    wanted = {result.marks.scene for result in shown if result.marks}
    marks = (result.marks for result in source.results() if result.marks and result.marks.boxes)
    return {each.scene: each.boxes for each in marks if each.scene and each.scene in wanted}
