"""A table of results, as text, HTML or CSV."""

import re
from dataclasses import dataclass
from pathlib import Path

from singleout.files.pages import render
from singleout.files.tables import csv_line, read_rows
from singleout.scene.text import aligned

VERSION = 1
# The names of an analysis's CSV files, and the columns with which each ends.
RESULT_NAME = re.compile(r"(table-\d[ab]?|groups)\.csv")
STAMP = ("note", "simulated", "version")
Cell = str | int | float | None
Cells = tuple[Cell, ...]


@dataclass(frozen=True, repr=False)
class Table:
    """Each row starts with its name. A row with only text after its name says why it is empty."""

    title: str
    columns: tuple[str, ...]
    rows: list[Cells]
    caption: str = ""

    def __getitem__(self, column: str) -> dict[str, Cell]:
        """One column, by row name, without the empty rows."""
        at = self.columns.index(column)
        return {str(row[0]): row[at] for row in self.rows if not self.reason(row)}

    @staticmethod
    def reason(row: Cells) -> str | None:
        return row[1] if isinstance(row[1], str) else None

    def shown(self) -> list[list[str]]:
        """The rows, rounded for reading."""
        return [
            [_rounded(*pair) for pair in zip(self.columns, row, strict=False)] for row in self.rows
        ]

    def csv(self, *, simulated: bool = False) -> str:
        lines = [csv_line([*self.columns, *STAMP])]
        for row in self.rows:
            reason = self.reason(row)
            cells = (row[0], *[None] * (len(self.columns) - 1)) if reason else row
            lines.append(csv_line([*cells, reason, int(simulated), VERSION]))
        return "".join(lines)

    def __repr__(self) -> str:
        return "\n".join([self.title, *aligned([self.columns, *self.shown()], left={0})])

    def _repr_html_(self) -> str:
        return render("singleout.study", "table.html", table=self)


def is_result(path: Path) -> bool:
    """Whether `path` is a table that an analysis wrote, and so no file of trials."""
    if not RESULT_NAME.fullmatch(path.name) or not path.is_file():
        return False
    try:
        return all("item" not in row.cells for row in read_rows(path, required=STAMP))
    except ValueError:
        return False


def _rounded(column: str, cell: Cell) -> str:
    if not isinstance(cell, float):
        return "" if cell is None else str(cell)
    if column.split()[-1] == "p" and cell < 0.001:
        return "< 0.001"
    return f"{cell:.{3 if abs(cell) < 10 else 2}f}"
