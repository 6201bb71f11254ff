"""Tables as people save them (CSV, TSV and JSON Lines), and CSV that is safe in a spreadsheet."""

import codecs
import csv
import io
import itertools
import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

JSON_LINES = (".jsonl", ".ndjson")
DELIMITERS = ",;\t|"
# How far down a header may lie, under titles and notes.
MAX_TITLE_LINES = 20
# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
# What both the csv module and the UTF-8 decoder say of a file that stops in mid-record.
_CUT_SHORT = "unexpected end of data"


@dataclass(frozen=True)
class Record:
    """A record as its file has it: each heading, with a CSV cell's text or a JSON value."""

    line: int
    pairs: list[tuple[str, Any]] = field(default_factory=list)
    problem: str | None = None


@dataclass(frozen=True)
class Row:
    """A record's filled cells by column name. `problem` says why it could not be read whole."""

    line: int
    cells: Mapping[str, str] = field(default_factory=dict)
    problem: str | None = None


def column_name(heading: str) -> str:
    """The form in which headings are compared.

    >>> column_name(" Target X ")
    'target_x'
    """
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", heading).strip().casefold())


def read_rows(
    path: str | PathLike[str],
    *,
    required: Collection[str],
    aliases: Mapping[str, str] | None = None,
) -> Iterator[Row]:
    """Stream the records of a table that has the `required` columns, skipping empty ones.

    Column names are in `column_name` form, renamed by `aliases`. Cells are stripped text, as are
    JSON's numbers, lists and booleans. A file that is not such a table raises a ValueError.
    """
    path, aliases = Path(path), aliases or {}
    for record in read_records(path, required=required, aliases=aliases):
        as_text = _json_text if is_json(path) else unescaped
        names = _names((heading for heading, _ in record.pairs), aliases)
        row = _row(record.line, names, [as_text(value) for _, value in record.pairs])
        yield replace(row, problem=record.problem or row.problem)


def read_records(
    path: Path,
    *,
    required: Collection[str],
    aliases: Mapping[str, str] | None = None,
    may_be_cut: bool = False,
) -> Iterator[Record]:
    """As `read_rows`, but with headings and values left as they are.

    A file that `may_be_cut` can stop inside a character or a quoted cell, whose record is left out.
    """
    with path.open("rb") as raw:
        start = raw.peek(4)
        if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise ValueError(f'{path} is a workbook or an archive; save it as "CSV UTF-8"')
        wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        file = io.TextIOWrapper(raw, "utf-16" if wide else "utf-8-sig", newline="")
        lines = _until_cut(file) if may_be_cut else file
        try:
            if is_json(path):
                yield from _json_records(lines)
            else:
                yield from _csv_records(lines, required, aliases or {}, may_be_cut)
        except UnicodeError:
            raise ValueError(f'{path} is not UTF-8 text; save it as "CSV UTF-8"') from None
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None


def is_json(path: Path) -> bool:
    return path.suffix.lower() in (*JSON_LINES, ".json")


def number(cell: str) -> float:
    """A number with a decimal point or comma.

    >>> number("12,5"), number("1e3")
    (12.5, 1000.0)
    """
    cell = unicodedata.normalize("NFKC", cell).strip().replace("\u2212", "-")
    if _THOUSANDS.fullmatch(cell):
        whole, decimal = cell.replace(",", ""), cell.replace(",", ".")
        raise ValueError(f"{cell!r} could mean {whole} or {decimal}; write one of those")
    if not _NUMBER.fullmatch(cell) or abs(value := float(cell.replace(",", "."))) == float("inf"):
        raise ValueError(f"{cell!r} is not a number")
    return value


def coordinates(cell: str) -> tuple[float, ...]:
    """A point (x, y) or a box (x0, y0, x1, y1), in brackets or not.

    >>> coordinates("40,25.5"), coordinates("[0, 0, 8, 6]"), coordinates("40; 25,5")
    ((40.0, 25.5), (0.0, 0.0, 8.0, 6.0), (40.0, 25.5))
    """
    parts = re.split(";" if ";" in cell else r"\s*,\s*|\s+", cell.replace('"', "").strip("()[] "))
    if len(parts) not in (2, 4):
        raise ValueError(f"expected a point X,Y or a box X0,Y0,X1,Y1, got {cell!r}")
    return checked_box(tuple(map(number, parts)))


def checked_box(place: tuple[float, ...]) -> tuple[float, ...]:
    """`place` itself, unless it is a box that holds nothing."""
    if len(place) == 4 and not (place[0] < place[2] and place[1] < place[3]):
        raise ValueError(f"a box is X0,Y0,X1,Y1, with its left and top first, got {place}")
    return place


def csv_line(values: Iterable[object]) -> str:
    r"""One CSV record in which no text can run as a formula. None is an empty cell.

    >>> csv_line(["=1+1", -2, None, "a, b"])
    '\'=1+1,-2,,"a, b"\r\n'
    """
    return verbatim_csv_line(map(escaped, values))


def verbatim_csv_line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()


def escaped(value: object) -> object:
    """`value`, with an apostrophe in front if it is text that a spreadsheet would run."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def unescaped(cell: str) -> str:
    """The text that `csv_line` wrote as `cell`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _names(headings: Iterable[str], aliases: Mapping[str, str]) -> list[str]:
    return [aliases.get(name, name) for name in map(column_name, headings)]


def _until_cut(lines: Iterator[str]) -> Iterator[str]:
    try:
        yield from lines
    except UnicodeDecodeError as error:
        if error.reason != _CUT_SHORT:
            raise


def _json_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value)


def _json_records(file: Iterator[str]) -> Iterator[Record]:
    for line, text in enumerate(file, 1):
        if not text.strip():
            continue
        if line == 1 and text.lstrip().startswith("["):
            raise ValueError("this is one JSON list; write one {...} on each line instead")
        try:
            record = json.loads(text)
        except (ValueError, RecursionError) as error:
            yield Record(line, problem=f"not JSON: {getattr(error, 'msg', error)}")
            continue
        if not isinstance(record, dict):
            yield Record(line, problem="not a JSON object; write one {...} on each line")
            continue
        yield Record(line, list(record.items()))


def _csv_records(
    file: Iterator[str], required: Collection[str], aliases: Mapping[str, str], may_be_cut: bool
) -> Iterator[Record]:
    top = list(itertools.islice(file, MAX_TITLE_LINES))
    above, delimiter = _header(top, required, aliases)
    lines = itertools.chain(top[above:], file)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        headings = next(reader)
        names = _names(headings, aliases)
        line = above + reader.line_num + 1
        for cells in reader:
            if any(cell.strip() for cell in cells) and not _is_header(cells, names, aliases):
                yield Record(line, list(itertools.zip_longest(headings, cells, fillvalue="")))
            line = above + reader.line_num + 1
    except csv.Error as error:
        if may_be_cut and str(error) == _CUT_SHORT:
            return
        # Reading on would let one stray quote swallow the rows after it.
        raise ValueError(
            f'line {line}: {error}; a " in a cell must be doubled and the cell quoted'
        ) from None


def _is_header(cells: list[str], names: list[str], aliases: Mapping[str, str]) -> bool:
    """Tables that were joined end to end repeat their header."""
    return _names(cells[:1], aliases) == names[:1] and _names(cells, aliases) == names


def _header(
    top: list[str], required: Collection[str], aliases: Mapping[str, str]
) -> tuple[int, str]:
    """The first line, and the delimiter, that give all of the required columns."""
    nearest: list[str] = []
    for index, text in enumerate(top):
        for delimiter in sorted(DELIMITERS, key=text.count, reverse=True):
            cells = csv.reader([text[:10_000]], delimiter=delimiter, skipinitialspace=True)
            names = _names(next(cells, []), aliases)
            if {*required} <= {*names}:
                return index, delimiter
            nearest = max(nearest, names, key=lambda n: (len({*required} & {*n}), len(n)))
    found = ", ".join(filter(None, nearest))[:200] or "nothing"
    raise ValueError(f"the header must name {' and '.join(required)}, but it has {found}")


def _row(line: int, names: list[str], values: list[str]) -> Row:
    cells: dict[str, str] = {}
    problem = None
    for name, value in zip(names, map(str.strip, values), strict=True):
        if name and value and cells.setdefault(name, value) != value:
            problem = f"two columns give the {name}"
    named = max((index + 1 for index, name in enumerate(names) if name), default=0)
    if any(value.strip() for value in values[named:]):
        problem = "more cells than columns; put quotes around a cell that holds the delimiter"
    return Row(line, cells, problem)
