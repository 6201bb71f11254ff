"""Writing results, and reading them back to resume."""

import csv
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import msgspec

from singleout.batch.results import VERSION, Result
from singleout.tables import JSON_LINES, csv_line, unescaped

HEADER = csv_line(Result.__struct_fields__).encode()
_JSON_START = b'{"version":%d,"row":' % VERSION


def is_csv(path: Path) -> bool:
    """Whether results at `path` are CSV, rather than JSON Lines. A pipe or a device takes those."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", *JSON_LINES) and not is_stream(path):
        raise ValueError(f"results are written to a .csv or .jsonl file, not to {path}")
    return suffix == ".csv"


def is_stream(path: Path) -> bool:
    return path.exists() and not path.is_file()


def encoded(results: Iterable[Result], *, as_csv: bool) -> Iterator[bytes]:
    for result in results:
        if as_csv:
            yield csv_line(map(_cell, msgspec.structs.astuple(result))).encode()
        else:
            yield msgspec.json.encode(result) + b"\n"


def read_results(path: Path, *, as_csv: bool) -> Iterator[Result]:
    """The whole records of a results file. Anything else, bar a torn end, raises a ValueError."""
    with path.open("rb") as file:
        opening = HEADER if as_csv else _JSON_START
        if not opening.startswith(file.read(len(opening))):
            raise ValueError("it does not start as singleout's results do")
        file.seek(len(HEADER) if as_csv else 0)
        lines = (line.decode() for line in file if line.endswith(b"\n"))
        if not as_csv:
            yield from (msgspec.json.decode(line, type=Result) for line in lines)
            return
        try:
            yield from map(_from_cells, csv.reader(lines, strict=True))
        except csv.Error as error:
            if file.read(1):
                raise ValueError(error) from None


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that takes the place of `path` only once it is whole."""
    if is_stream(path):
        with naming(path), path.open("wb") as file:
            yield file
        return
    real = path.resolve()
    partial = real.with_name(f".{real.name}.partial")
    try:
        with naming(path), partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(real)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Name the file in an error, such as a full disk's, that names none."""
    try:
        yield
    except OSError as error:
        error.filename = error.filename or str(path)
        raise


def _cell(value: Any) -> Any:
    if isinstance(value, bool | list):
        return msgspec.json.encode(value).decode()
    return value


def _from_cells(cells: list[str]) -> Result:
    named = zip(Result.__struct_fields__, cells, strict=True)
    record: dict[str, Any] = {name: unescaped(cell) for name, cell in named if cell}
    record["candidates"] = msgspec.json.decode(record.get("candidates", "[]"))
    return msgspec.convert(record, Result, strict=False)
