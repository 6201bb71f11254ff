"""A table of results, as text, HTML or CSV."""

from dataclasses import dataclass

from singleout.files.pages import render
from singleout.files.tables import csv_line
from singleout.scene.text import aligned

VERSION = 1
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
        lines = [csv_line([*self.columns, "note", "simulated", "version"])]
        for row in self.rows:
            reason = self.reason(row)
            cells = (row[0], *[None] * (len(self.columns) - 1)) if reason else row
            lines.append(csv_line([*cells, reason, int(simulated), VERSION]))
        return "".join(lines)

    def __repr__(self) -> str:
        return "\n".join([self.title, *aligned([self.columns, *self.shown()], left={0})])

    def _repr_html_(self) -> str:
        return render("singleout.study", "table.html", table=self)


def _rounded(column: str, cell: Cell) -> str:
    if not isinstance(cell, float):
        return "" if cell is None else str(cell)
    if column.split()[-1] == "p" and cell < 0.001:
        return "< 0.001"
    return f"{cell:.{3 if abs(cell) < 10 else 2}f}"
