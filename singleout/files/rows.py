"""Rows of results, written as CSV or JSON Lines."""

import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from singleout.files.records import rounded
from singleout.files.tables import JSON_LINES, csv_line
from singleout.files.writing import replacing

Row = Mapping[str, object]


def write_rows(rows: Sequence[Row], path: Path | None) -> None:
    """To a file, in the format that its suffix names; or with no `path`, as CSV to stdout."""
    columns = list(dict.fromkeys(name for row in rows for name in row))
    if path is not None and path.suffix.lower() in JSON_LINES:
        text = "".join(f"{json.dumps(rounded(dict(row)))}\n" for row in rows)
    else:
        cells = ([_cell(row.get(name)) for name in columns] for row in rows)
        # Excel takes a file for UTF-8 only with a byte-order mark.
        text = "\ufeff" * bool(path) + "".join([csv_line(columns), *map(csv_line, cells)])
    if path is None:
        sys.stdout.write(text.replace("\r\n", "\n"))
        return
    with replacing(path) as file:
        file.write(text.encode(errors="backslashreplace"))


def _cell(value: object) -> object:
    return json.dumps(rounded(value)) if isinstance(value, bool | list) else rounded(value)
