"""The rows of tables and lists, where a scene has objects with that role."""

import numpy as np
from numpy.typing import NDArray

from singleout.fuzzy import Degrees
from singleout.fuzzy.membership import Floats
from singleout.reg import expression as x
from singleout.reg.meaning.reading import Reading
from singleout.reg.verdict import GOOD_FIT

HELD = 0.8  # the share of a box that lies in its row
# Rows of one table start and end within this share of their width of each other.
SAME_TABLE = 0.1


def row_degrees(line: x.Line, within: Reading) -> Degrees | None:
    """Being in that row of a table or list, not counting its heading; None if there is no such."""
    domain = within.domain
    if "row" not in domain.roles or line.name not in ("top", "bottom") or not line.rank:
        return None
    assert domain.layout is not None
    is_row = (domain.fits["row"] >= GOOD_FIT) & (domain.columns["heading"] < GOOD_FIT)
    rows = np.flatnonzero(is_row)
    xyxy, fits = domain.layout.xyxy, within.degrees >= GOOD_FIT
    boxes, inside = xyxy[rows], np.zeros(domain.count, bool)
    has_rank = False
    for x0, y0, x1, y1 in boxes.tolist():
        table = boxes[np.abs(boxes[:, [0, 2]] - (x0, x1)).max(axis=1) <= SAME_TABLE * (x1 - x0)]
        left, right = table[:, 0].min(), table[:, 2].max()
        before = table[table[:, 1] < y0 if line.name == "top" else table[:, 1] > y0]
        ranks = {len(before) + 1}
        if line.name == "top" and len(before):
            _, top, _, bottom = before[before[:, 1].argmin()]
            # A first row with no such thing in it may be a heading that does not look like one.
            if not (fits & _held(xyxy, (left, top, right, bottom))).any():
                ranks.add(len(before))
        if line.rank in ranks:
            inside |= _held(xyxy, (left, y0, right, y1))
            has_rank = True
    if not has_rank:
        return inside.astype(float) if len(rows) else None
    return inside.astype(float) if (inside & fits).any() else None


def _held(xyxy: Floats, row: tuple[float, ...]) -> NDArray[np.bool_]:
    sides = np.minimum(xyxy[:, 2:], row[2:]) - np.maximum(xyxy[:, :2], row[:2])
    return np.asarray(sides.clip(0).prod(axis=1) >= HELD * (xyxy[:, 2:] - xyxy[:, :2]).prod(axis=1))
