"""Writing results as CSV or JSON Lines."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

import msgspec

from singleout.batch.results import COLUMNS, Marks, Stored
from singleout.files.tables import escaped, verbatim_csv_line
from singleout.files.writing import is_stream, naming, replacing


def write_results(path: Path, columns: Sequence[str], records: Iterable[Stored]) -> None:
    with replacing(path) as file:
        file.write(_header(path, columns))
        file.writelines(map(_encoder(path, columns), records))


@contextmanager
def appending(
    output: Path | IO[bytes], columns: Sequence[str]
) -> Iterator[Callable[[list[Stored]], None]]:
    """A function that adds results, and returns only once they have left this process."""
    encode = _encoder(output, columns) if isinstance(output, Path) else _json
    whole_bytes = 0

    def append(file: IO[bytes], records: list[Stored]) -> None:
        nonlocal whole_bytes
        content = b"".join(map(encode, records))
        file.write(content)
        file.flush()
        whole_bytes += len(content)

    if not isinstance(output, Path):
        yield partial(append, output)
        return
    whole_bytes = output.stat().st_size
    try:
        with naming(output), output.open("ab") as file:
            file.write(_header(output, columns) if is_stream(output) else b"")
            yield partial(append, file)
    except OSError:
        if output.is_file():  # a full disk leaves half a record
            os.truncate(output, whole_bytes)
        raise


def _is_csv(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def _header(path: Path, columns: Sequence[str]) -> bytes:
    return verbatim_csv_line(columns).encode() if _is_csv(path) else b""


def _encoder(path: Path, columns: Sequence[str]) -> Callable[[Stored], bytes]:
    return partial(_csv, columns) if _is_csv(path) else _json


def _json(record: Stored) -> bytes:
    ours = msgspec.json.encode(record.result)
    if not (record.added or record.own):
        return ours + b"\n"
    # The json module read these, and it allows values that msgspec does not, such as NaN.
    added = json.dumps(record.own | record.added, ensure_ascii=False, separators=(",", ":"))
    return b"%s,%s\n" % (ours[:-1], added[1:].encode(errors="backslashreplace"))


def _csv(columns: Sequence[str], record: Stored) -> bytes:
    ours = zip(COLUMNS, map(_cell, msgspec.structs.astuple(record.result)), strict=True)
    cells = dict(ours) | {name: escaped(cell) for name, cell in record.own.items()} | record.added
    return verbatim_csv_line(map(cells.get, columns)).encode()


def _cell(value: Any) -> object:
    if isinstance(value, bool | list | Marks):
        return msgspec.json.encode(value).decode()
    return escaped(value)
