"""Arithmetic on boxes of whole pixels, as (x0, y0, x1, y1)."""

from collections.abc import Iterable

Box = tuple[int, int, int, int]


def width(box: Box) -> int:
    return box[2] - box[0]


def height(box: Box) -> int:
    return box[3] - box[1]


def area(box: Box) -> int:
    return max(width(box), 0) * max(height(box), 0)


def overlap(a: Box, b: Box) -> Box:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def union(boxes: Iterable[Box]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def moved(box: Box, x: int, y: int) -> Box:
    return box[0] + x, box[1] + y, box[2] + x, box[3] + y


def grown(box: Box, by: int) -> Box:
    return box[0] - by, box[1] - by, box[2] + by, box[3] + by


def share_in(box: Box, outer: Box) -> float:
    return area(overlap(box, outer)) / max(area(box), 1)


def region(box: Box) -> tuple[slice, slice]:
    x0, y0, x1, y1 = (max(side, 0) for side in box)
    return slice(y0, y1), slice(x0, x1)


def uncovered(box: Box, covers: Iterable[Box]) -> list[Box]:
    """What is left of `box`, in pieces."""
    pieces = [box]
    for cover in covers:
        whole, pieces = pieces, []
        for piece in whole:
            x0, y0, x1, y1 = piece
            left, top, right, bottom = hole = overlap(piece, cover)
            if not area(hole):
                pieces.append(piece)
                continue
            pieces += [(x0, y0, x1, top), (x0, bottom, x1, y1)]
            pieces += [(x0, top, left, bottom), (right, top, x1, bottom)]
    return [piece for piece in pieces if area(piece)]
