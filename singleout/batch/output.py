"""Writing results, and reading them back to resume."""

import csv
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

import msgspec

from singleout.batch.results import VERSION, Result
from singleout.files.tables import JSON_LINES, csv_line, unescaped
from singleout.files.writing import is_stream, naming, replacing

SUFFIXES = (".csv", *JSON_LINES)
HEADER = csv_line(Result.__struct_fields__).encode()
_JSON_START = b'{"version":%d,"row":' % VERSION


def write_results(path: Path, results: Iterable[Result]) -> None:
    with replacing(path) as file:
        file.write(HEADER if _is_csv(path) else b"")
        file.writelines(map(_csv if _is_csv(path) else _json, results))


@contextmanager
def appending(output: Path | IO[bytes]) -> Iterator[Callable[[list[Result]], None]]:
    """A function that adds results, and returns only once they have left this process."""
    encode = _csv if isinstance(output, Path) and _is_csv(output) else _json
    whole_bytes = 0

    def append(file: IO[bytes], results: list[Result]) -> None:
        nonlocal whole_bytes
        content = b"".join(map(encode, results))
        file.write(content)
        file.flush()
        whole_bytes += len(content)

    if not isinstance(output, Path):
        yield partial(append, output)
        return
    whole_bytes = output.stat().st_size
    try:
        with naming(output), output.open("ab") as file:
            file.write(HEADER if is_stream(output) and encode is _csv else b"")
            yield partial(append, file)
    except OSError:
        if output.is_file():  # a full disk leaves half a record
            os.truncate(output, whole_bytes)
        raise


def read_results(path: Path) -> Iterator[Result]:
    """The whole records of a results file. Anything else, bar a torn end, raises a ValueError."""
    as_csv = _is_csv(path)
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


def _is_csv(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def _json(result: Result) -> bytes:
    return msgspec.json.encode(result) + b"\n"


def _csv(result: Result) -> bytes:
    return csv_line(map(_cell, msgspec.structs.astuple(result))).encode()


def _cell(value: Any) -> Any:
    if isinstance(value, bool | list):
        return msgspec.json.encode(value).decode()
    return value


def _from_cells(cells: list[str]) -> Result:
    named = zip(Result.__struct_fields__, cells, strict=True)
    record: dict[str, Any] = {name: unescaped(cell) for name, cell in named if cell}
    record["candidates"] = msgspec.json.decode(record.get("candidates", "[]"))
    return msgspec.convert(record, Result, strict=False)
