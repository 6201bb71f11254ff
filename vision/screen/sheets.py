"""The addresses that a spreadsheet gives its cells, by its columns' letters and rows' numbers."""

import re
from collections.abc import Sequence

import numpy as np

from singleout.vision.screen.widgets import Widget, of_kind


def with_addresses(widgets: Sequence[Widget]) -> list[Widget]:
    """An empty cell that has no address is left out."""
    cells, texts = of_kind(widgets, "cell"), [each for each in widgets if each.text]
    lettered = [each for each in texts if re.fullmatch("[A-Za-z]{1,2}", each.text or "")]
    numbered = [each for each in texts if (each.text or "").isdigit()]
    columns, rows = _headings(cells, lettered, 0), _headings(cells, numbered, 1)
    for cell, column, row in zip(cells, columns, rows, strict=True):
        if column and row:
            cell.other_texts = (f"{column.upper()}{row}",)
    return [each for each in widgets if each.kind != "cell" or each.text or each.other_texts]


def _headings(cells: Sequence[Widget], texts: Sequence[Widget], axis: int) -> list[str | None]:
    """For each cell, the nearest heading before it that is within its stretch of an axis."""
    headings = [each for each in texts if each.states.get("heading", 0) >= 0.5]
    middles = np.reshape([(each.x, each.y) for each in headings], (-1, 2))
    along, across = middles[:, axis], middles[:, 1 - axis]
    found = []
    for box in (cell.box for cell in cells):
        fits = np.flatnonzero(
            (box[axis] < along) & (along < box[axis + 2]) & (across < box[1 - axis])
        )
        found.append(headings[fits[across[fits].argmax()]].text if len(fits) else None)
    return found
