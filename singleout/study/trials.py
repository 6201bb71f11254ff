"""Participants' answers, read from the app's CSV or any table with the same columns."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from singleout.files.tables import number, read_rows
from singleout.fuzzy import MEASURES
from singleout.study.design import SIMILARITIES
from singleout.vision.region import Floats

VERSION = 1
REQUIRED = ("participant", "item", "correct", "membership", "distractor")
ALIASES = {"subject": "participant", "accuracy": "correct"}
TRUTH = {"true": True, "yes": True, "false": False, "no": False}
# How R and pandas write a missing value.
MISSING = ("", "na", "nan", "n/a")
# Nobody answers faster, so a smaller time with decimals is in some other unit.
FASTEST_MS = 100
Value = TypeVar("Value")


class Answer(NamedTuple):
    """One trial. What is unknown is NaN or an empty string."""

    participant: str
    item: str
    correct: bool
    membership: float
    distractor: float
    time_ms: float
    property: str
    similarity: str
    simulated: bool


@dataclass(frozen=True, eq=False)
class Trials:
    """Answers in columns, with `notes` on whatever was left out."""

    participant: NDArray[np.str_]
    item: NDArray[np.str_]
    correct: NDArray[np.bool_]
    membership: Floats
    distractor: Floats
    time_ms: Floats
    property: NDArray[np.str_]
    similarity: NDArray[np.str_]
    simulated: NDArray[np.bool_]
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, answers: Iterable[Answer], notes: Iterable[str] = ()) -> "Trials":
        columns: list[Any] = [np.array(column) for column in zip(*answers, strict=True)]
        return cls(**dict(zip(Answer._fields, columns, strict=True)), notes=tuple(notes))

    def __len__(self) -> int:
        return len(self.correct)

    def timed(self) -> "Trials":
        """The trials that have a time."""
        keep = np.isfinite(self.time_ms)
        return Trials(*(getattr(self, name)[keep] for name in Answer._fields))

    @cached_property
    def measures(self) -> dict[str, Floats]:
        return success_measures(self.membership, self.distractor)


def success_measures(membership: Floats, distractor: Floats) -> dict[str, Floats]:
    """Each measure where the target leads, and 0 where it does not, as in `Score.success`."""
    degrees = np.stack([membership, distractor], axis=-1)
    leads = membership > distractor
    # Rounding keeps 0.6 - 0.4 tied with 0.4 - 0.2, which matters to ranks.
    return {name: np.where(leads, of(degrees), 0.0).round(9) for name, of in MEASURES.items()}


def read_trials(paths: Iterable[str | PathLike[str]]) -> Trials:
    """Pool files, or folders of CSV files. A trial that was saved twice counts once."""
    answers: dict[tuple[object, ...], Answer] = {}
    repeats = interrupted = 0
    for path in _files(paths):
        for row in read_rows(path, required=REQUIRED, aliases=ALIASES):
            try:
                if row.problem:
                    raise ValueError(row.problem)
                answer = _answer(row.cells)
                order = _cell(row.cells, "order", number, None)
                unfair = _cell(row.cells, "interrupted", _truth, False)
            except ValueError as error:
                raise ValueError(f"{path}, line {row.line}: {error}") from None
            answer = answer._replace(time_ms=math.nan) if unfair else answer
            in_session = (row.cells.get("study"), answer.participant, order)
            key = (path.resolve(), row.line) if order is None else in_session
            if key not in answers:
                answers[key] = answer
                interrupted += unfair
            elif answers[key] == answer:
                repeats += 1
            else:
                raise ValueError(
                    f"{path}, line {row.line}: participant {answer.participant!r} already has a"
                    f" different trial {order:g}; if two people share that code, rename one"
                )
    graded = [a for a in answers.values() if not math.isnan(a.membership + a.distractor)]
    if not graded:
        raise ValueError("there are no trials with a membership and a distractor degree")
    counts = {
        "Trials that were saved more than once, and count once": repeats,
        "Trials left out for lack of degrees": len(answers) - len(graded),
        "Interrupted trials, whose answers count but whose times do not": interrupted,
    }
    return Trials.of(graded, (f"{what}: {count}." for what, count in counts.items() if count))


def _files(paths: Iterable[str | PathLike[str]]) -> Iterator[Path]:
    for path in map(Path, paths):
        found = sorted(path.glob("[!.]*.[cC][sS][vV]")) if path.is_dir() else [path]
        if not found:
            raise ValueError(f"{path} holds no CSV files")
        yield from found


def _answer(cells: Mapping[str, str]) -> Answer:
    if _cell(cells, "version", number, None) not in (None, VERSION):
        raise ValueError(
            f"this is version {cells['version']} of the format; only {VERSION} is known"
        )
    for name in ("participant", "item", "correct"):
        if name not in cells:
            raise ValueError(f"{name} is empty")
    return Answer(
        participant=cells["participant"],
        # Studies built with different seeds use the same names for different items.
        item=f"{cells.get('study', '')}/{cells['item']}",
        correct=_parsed("correct", _truth, cells["correct"]),
        membership=_cell(cells, "membership", _degree, math.nan),
        distractor=_cell(cells, "distractor", _degree, math.nan),
        time_ms=_cell(cells, "time_ms", _time, math.nan),
        property=_cell(cells, "property", str.casefold, "").replace("colour", "color"),
        similarity=_cell(cells, "similarity", _similarity, ""),
        simulated=_cell(cells, "simulated", _truth, False),
    )


def _cell(
    cells: Mapping[str, str], name: str, parse: Callable[[str], Value], empty: Value
) -> Value:
    text = cells.get(name, "")
    return empty if text.casefold() in MISSING else _parsed(name, parse, text)


def _parsed(name: str, parse: Callable[[str], Value], text: str) -> Value:
    try:
        return parse(text)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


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
