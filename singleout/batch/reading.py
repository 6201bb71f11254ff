"""Reading results back, as singleout wrote them or as a user's tools saved them again."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from singleout.batch.cases import TEXTS, UNSET
from singleout.batch.digests import LENGTH
from singleout.batch.results import COLUMNS, VERSION, Result, Stored
from singleout.files import tables

REQUIRED = ("version", "row", "verdict", "run")
JSON_COLUMNS = ("candidates", "marks")
FRACTIONS = {each.name for each in msgspec.structs.fields(Result) if each.type == float | None}
_RUN = re.compile(f"[a-p]{{{LENGTH}}}-[a-p]{{{LENGTH}}}")
# Before 0.3.0, a column named confidence could only be the user's own.
_CHANCE = re.compile(r"\s*(0|1|[01]?[.,]\d+|\de-\d+|None|NA|NaN)?\s*")
_CSV_START, _JSON_START = tables.csv_line(COLUMNS).encode(), b'{"version":%d,"row":' % VERSION


def read_results(path: Path) -> Iterator[Stored]:
    """The whole records of a results file. Anything else, bar a torn end, raises a ValueError."""
    is_json = tables.is_json(path)
    opening = _JSON_START if is_json else _CSV_START
    with path.open("rb") as file:
        start = file.read(len(opening) + 1)
        if opening.startswith(start):
            return
        file.seek(-1, os.SEEK_END)
        may_be_torn = start.startswith(b'{"version":' if is_json else b"") and file.read() != b"\n"

    records = tables.read_records(path, required=REQUIRED, may_be_cut=True)
    for record in records:
        try:
            stored = _stored(record, is_json)
        except (ValueError, msgspec.DecodeError) as error:
            if may_be_torn and _lacks_its_end(record, is_json) and next(records, None) is None:
                return
            raise ValueError(f"{path}: line {record.line}: {error}") from None
        yield stored


def _lacks_its_end(record: tables.Record, is_json: bool) -> bool:
    if is_json:
        return record.problem is not None
    return not _RUN.fullmatch(dict(record.pairs).get("run", ""))


def _stored(record: tables.Record, is_json: bool) -> Stored:
    if record.problem:
        raise ValueError(record.problem)
    pairs = [pair for pair in record.pairs if pair != ("", "")]
    names = _names(tuple(heading for heading, _ in pairs))
    ours, added = {}, {}
    for name, (_, value) in zip(names, pairs, strict=True):
        if name not in COLUMNS or (name == "confidence" and not _CHANCE.fullmatch(str(value))):
            if is_json or value:
                added[name] = value
        elif (read := value if is_json else _value(name, value)) is not None:
            ours[name] = read
    if missing := [name for name in REQUIRED if name not in ours]:
        raise ValueError(f"this is not a result of singleout batch, as it has no {missing[0]}")
    result = msgspec.convert(ours, Result, strict=False)
    if not _RUN.fullmatch(result.run):
        raise ValueError(f"run has been changed, to {result.run!r}")
    return Stored(result, added, names)


@lru_cache(maxsize=8)
def _names(headings: tuple[str, ...]) -> tuple[str, ...]:
    """Our name for each heading that is ours. "Notes" beside our "notes" is the user's own."""
    absent = set(COLUMNS) - set(headings)
    plain = map(tables.column_name, headings)
    names = [name if name in absent else own for name, own in zip(plain, headings, strict=True)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"two columns are named {twice[0]!r}; rename one")
    return tuple(names)


def _value(name: str, cell: str) -> Any:
    text = cell.strip()
    if not text or (text in UNSET and name not in TEXTS):
        return None
    try:
        if name in JSON_COLUMNS:
            return msgspec.json.decode(text)
        return tables.number(text) if name in FRACTIONS else tables.unescaped(text)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"{name}: {error}") from None
