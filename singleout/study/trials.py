"""Participants' answers, read from the app's CSV or any table with the same columns."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from singleout.files.messages import located
from singleout.files.tables import Row, number, read_rows
from singleout.fuzzy import MEASURES
from singleout.study.design import SIMILARITIES
from singleout.study.table import is_result
from singleout.vision.region import Floats

VERSION = 1
REQUIRED = ("participant", "item", "correct", "membership", "distractor")
ALIASES = {"subject": "participant", "accuracy": "correct"}
# What the app and `simulate` write, and what reading adds. Any other column is the user's own.
RESERVED = {
    *REQUIRED,
    *ALIASES,
    *("version", "study", "list", "order", "list_length", "run_status", "simulated"),
    *("image", "picture", "phrase", "property", "similarity", "target", "predicted_correct"),
    *("chosen", "time_ms", "x", "y", "stray_touches", "interrupted", "spoken", "display_px"),
    *("by_keyboard", "instruction"),
}
# Release 0.1.0 named the user's picture only in the item: "a.png at 10 10 40 40".
ITEM_IN_IMAGE = re.compile(r"(.+) at(?: -?\d+){4}")
TRUTH = {"true": True, "yes": True, "false": False, "no": False}
# How R and pandas write a missing value.
MISSING = ("", "na", "nan", "n/a")
# Nobody answers faster, so a smaller time with decimals is in some other unit.
FASTEST_MS = 100
Value = TypeVar("Value")


class Answer(NamedTuple):
    """One trial. What is unknown is NaN or an empty string. `predicted` is a probability."""

    participant: str
    item: str
    correct: bool
    membership: float
    distractor: float
    time_ms: float
    property: str
    similarity: str
    simulated: bool
    predicted: float


@dataclass
class Record:
    """An answer with its row, and its place in a run: one participant's pass through a study."""

    answer: Answer
    cells: dict[str, str]
    order: float | None
    list_length: float
    interrupted: bool
    by_keyboard: bool

    @property
    def run(self) -> tuple[str, str]:
        return self.cells.get("study", ""), self.answer.participant


@dataclass(frozen=True, eq=False)
class Trials:
    """Answers in columns. `labels` has every column as text, to group by."""

    participant: NDArray[np.str_]
    item: NDArray[np.str_]
    correct: NDArray[np.bool_]
    membership: Floats
    distractor: Floats
    time_ms: Floats
    property: NDArray[np.str_]
    similarity: NDArray[np.str_]
    simulated: NDArray[np.bool_]
    predicted: Floats
    labels: Mapping[str, NDArray[np.object_]]
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.correct)

    def where(self, keep: NDArray[Any]) -> "Trials":
        """Those that a mask, or an array of indices, picks."""
        labels = {name: column[keep] for name, column in self.labels.items()}
        return replace(self, labels=labels, **{n: getattr(self, n)[keep] for n in Answer._fields})

    def timed(self) -> "Trials":
        """The trials that have a time."""
        return self.where(np.isfinite(self.time_ms))

    def graded(self) -> "Trials":
        """The trials that have degrees, since their phrase was understood."""
        return self.where(np.isfinite(self.membership + self.distractor))

    @cached_property
    def measures(self) -> dict[str, Floats]:
        return success_measures(self.membership, self.distractor)


def success_measures(membership: Floats, distractor: Floats) -> dict[str, Floats]:
    """Each measure where the target leads, and 0 where it does not."""
    degrees = np.stack([membership, distractor], axis=-1)
    leads = membership > distractor
    # Rounding keeps 0.6 - 0.4 tied with 0.4 - 0.2, which matters to ranks.
    return {name: np.where(leads, of(degrees), 0.0).round(9) for name, of in MEASURES.items()}


def read_trials(paths: Iterable[str | PathLike[str]]) -> Trials:
    """Pool files, or folders of CSV files. A trial that was saved twice counts once."""
    records, repeats = _distinct(trials_files(paths))
    if not records:
        raise ValueError("there are no trials, only a header")
    spelling_notes = _merge_spellings(records)
    abandoned = _abandoned(records)
    for record in records:
        record.cells["run_status"] = "abandoned" if record.run in abandoned else "finished"
    answers: list[Any] = [np.array(c) for c in zip(*(r.answer for r in records), strict=True)]
    names = dict.fromkeys(name for record in records for name in record.cells)
    return Trials(
        **dict(zip(Answer._fields, answers, strict=True)),
        labels={n: np.array([r.cells.get(n, "") for r in records], object) for n in names},
        notes=(*_notes(records, repeats, abandoned), *spelling_notes),
    )


def trials_files(paths: Iterable[str | PathLike[str]]) -> list[Path]:
    """The files, and the CSV files in the folders, without the tables of an earlier analysis."""
    files, given = [], list(map(Path, paths))
    for path in given:
        found = sorted(path.glob("[!.]*.[cC][sS][vV]")) if path.is_dir() else [path]
        if not found:
            raise ValueError(f"{path} holds no CSV files")
        files += [each for each in found if not is_result(each)]
    if not files:
        raise ValueError(f"there are no trials in {', '.join(map(str, given)) or 'an empty list'}")
    return files


def _distinct(files: Iterable[Path]) -> tuple[list[Record], int]:
    """Each trial once, and how many copies there were besides."""
    records: dict[tuple[object, ...], Record] = {}
    repeats = 0
    for path in files:
        real = path.resolve()
        for row in read_rows(path, required=REQUIRED, aliases=ALIASES):
            with located(place := f"{path}, line {row.line}"):
                record = _record(row)
            key = (real, row.line) if record.order is None else (*record.run, record.order)
            first = records.setdefault(key, record)
            if first.answer != record.answer:
                raise ValueError(
                    f"{place}: participant {record.answer.participant!r} already"
                    f" has a different trial {record.order:g}; if two people share that code,"
                    " rename one"
                )
            first.cells = record.cells | first.cells
            repeats += first is not record
    return list(records.values()), repeats


def _merge_spellings(records: list[Record]) -> list[str]:
    """Make "kb" and "KB" one participant, unless each had the same trial. Returns notes."""
    by_code: dict[str, list[Record]] = {}
    for record in records:
        code = " ".join(record.answer.participant.casefold().split())
        by_code.setdefault(code, []).append(record)
    notes = []
    for own in by_code.values():
        codes = list(dict.fromkeys(record.answer.participant for record in own))
        seen = {(each.answer.participant, each.answer.item) for each in own}
        if len(seen) > len({item for _, item in seen}):
            notes.append(f"The codes {', '.join(codes)} met the same items, so they count apart.")
            continue
        for record in own if len(codes) > 1 else ():
            record.answer = record.answer._replace(participant=codes[0])
            record.cells["participant"] = codes[0]
    return notes


def _abandoned(records: list[Record]) -> dict[tuple[str, str], str]:
    """The runs that stopped early, each with how far it got.

    Release 0.1.0 wrote no `list_length`, but a study's lists are all as long as its longest run.
    """
    in_order = [
        record for record in records if record.order is not None and "study" in record.cells
    ]
    answered = Counter(record.run for record in in_order)
    lengths: dict[str, float] = {}
    for record in in_order:
        study, _ = record.run
        lengths[study] = max(lengths.get(study, 0), record.list_length, answered[record.run])
    return {
        (study, participant): f"{participant} ({count} of {lengths[study]:g})"
        for (study, participant), count in answered.items()
        if count < lengths[study]
    }


def _notes(
    records: list[Record], repeats: int, abandoned: Mapping[tuple[str, str], str]
) -> Iterator[str]:
    studies = Counter(record.cells.get("study", "unnamed") for record in records)
    if len(studies) > 1:
        sizes = ", ".join(f"{study} ({count} trials)" for study, count in studies.items())
        yield (
            f"These trials pool {len(studies)} different studies: {sizes}. A code that is in"
            " several is taken for one participant."
        )
    if abandoned:
        yield f"Runs that were abandoned, whose answers count: {', '.join(abandoned.values())}."
    ungraded = sum(math.isnan(each.answer.membership + each.answer.distractor) for each in records)
    interrupted = sum(each.interrupted for each in records)
    by_keyboard = sum(each.by_keyboard for each in records)
    counts = {
        "Trials that were saved more than once, and count once": repeats,
        "Trials with no degrees, which count towards accuracy but are in no model": ungraded,
        "Interrupted trials, whose answers count but whose times do not": interrupted,
        "Trials answered by keyboard, whose answers count but whose times do not": by_keyboard,
    }
    yield from (f"{what}: {count}." for what, count in counts.items() if count)


def _record(row: Row) -> Record:
    if row.problem:
        raise ValueError(row.problem)
    cells = dict(row.cells)
    record = Record(
        _answer(cells),
        cells,
        order=_cell(cells, "order", number, None),
        list_length=_cell(cells, "list_length", number, 0.0),
        interrupted=_cell(cells, "interrupted", _truth, False),
        by_keyboard=_cell(cells, "by_keyboard", _truth, False),
    )
    if record.interrupted or record.by_keyboard:
        record.answer = record.answer._replace(time_ms=math.nan)
    if named := ITEM_IN_IMAGE.fullmatch(cells["item"]):
        cells.setdefault("image", named[1])
    return record


def _answer(cells: Mapping[str, str]) -> Answer:
    if _cell(cells, "version", number, None) not in (None, VERSION):
        raise ValueError(
            f"this is version {cells['version']} of the format; only {VERSION} is known"
        )
    for name in ("participant", "item", "correct"):
        if name not in cells:
            raise ValueError(f"{name} is empty")
    with located("correct"):
        correct = _truth(cells["correct"])
    return Answer(
        participant=cells["participant"],
        # Studies built with different seeds use the same names for different items.
        item=f"{cells.get('study', '')}/{cells['item']}",
        correct=correct,
        membership=_cell(cells, "membership", _degree, math.nan),
        distractor=_cell(cells, "distractor", _degree, math.nan),
        time_ms=_cell(cells, "time_ms", _time, math.nan),
        property=_cell(cells, "property", str.casefold, "").replace("colour", "color"),
        similarity=_cell(cells, "similarity", _similarity, ""),
        simulated=_cell(cells, "simulated", _truth, False),
        predicted=_cell(cells, "predicted_correct", _degree, math.nan),
    )


def _cell(
    cells: Mapping[str, str], name: str, parse: Callable[[str], Value], empty: Value
) -> Value:
    text = cells.get(name, "")
    with located(name):
        return empty if text.casefold() in MISSING else parse(text)


def _truth(text: str) -> bool:
    if text.casefold() in TRUTH:
        return TRUTH[text.casefold()]
    if not text[0].isdigit() or number(text) not in (0, 1):
        raise ValueError(f"{text!r} must be 1 or 0")
    return number(text) == 1


def _degree(text: str) -> float:
    if not 0 <= (degree := number(text)) <= 1:
        raise ValueError(f"{text!r} must be a degree from 0 to 1")
    return degree


def _time(text: str) -> float:
    if (time_ms := number(text)) <= 0:
        raise ValueError(f"{text!r} must be above 0; leave the cell empty if there is no time")
    if time_ms < FASTEST_MS and not time_ms.is_integer():
        raise ValueError(f"{text!r} looks like seconds or thousands; write milliseconds, as 1392")
    return time_ms


def _similarity(text: str) -> str:
    if text.casefold() not in SIMILARITIES:
        raise ValueError(f"{text!r} must be similar or dissimilar")
    return text.casefold()
