"""The rows of tables and lists, where a scene has objects with that role."""

import numpy as np

from singleout.fuzzy import Degrees
from singleout.reg import expression as x
from singleout.reg.meaning.pairs import Pairs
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
    boxes, wanted = domain.layout.xyxy[rows], np.zeros(domain.count)
    for row, (x0, y0, x1, _) in zip(rows, boxes.tolist(), strict=True):
        same = np.abs(boxes[:, [0, 2]] - (x0, x1)).max(axis=1) <= SAME_TABLE * (x1 - x0)
        before = boxes[:, 1] < y0 if line.name == "top" else boxes[:, 1] > y0
        wanted[row] = np.count_nonzero(same & before) + 1 == line.rank
    if not wanted.any():
        return None if not len(rows) else wanted
    inside = (Pairs(domain, wanted, every=True).inside >= HELD).any(axis=1)
    return inside.astype(float) if (inside & (within.degrees >= GOOD_FIT)).any() else None
