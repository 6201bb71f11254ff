"""The cases of a batch: the rows of a table, or the pictures in a folder."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from singleout.batch.folders import Skipped, pictures_in
from singleout.files.tables import Row, checked_box, column_name, coordinates, number, read_rows
from singleout.vision.suffixes import PICTURE_SUFFIXES

Place = int | tuple[float, ...]
EXPECTATIONS = ("unique", "group", "ambiguous", "no_match")
CORNERS, SIDES, POINT = ("x0", "y0", "x1", "y1"), ("x", "y", "width", "height"), ("x", "y")
COLUMNS = {"id", "image", "phrase", "expect", "target", "box", "point", *CORNERS, *SIDES}
# How R and pandas write an empty cell. In a column of text it may be meant.
UNSET, TEXTS = ("NA", "NaN"), ("id", "image", "phrase")
ALIASES = {
    **dict.fromkeys(["file", "file_name", "filename", "image_path", "screenshot"], "image"),
    **dict.fromkeys(["expression", "instruction", "sentence"], "phrase"),
    **dict(zip(["xmin", "ymin", "xmax", "ymax"], CORNERS, strict=True)),
    **{f"target_{name}": name for name in (*CORNERS, *SIDES, "box", "point")},
    "at": "point",
    "xyxy": "box",
    "w": "width",
    "h": "height",
    "expected": "expect",
}


@dataclass(frozen=True, slots=True)
class Case:
    """One phrase for one picture or, with no phrase, a picture to describe.

    `row` counts cases from 0 and `line` is the file's own. `image` is as written, and `path` is
    where it is. `target` is an object's number, a point (x, y) or a box (x0, y0, x1, y1), or a
    list of those for a group.
    `problem` says why the row cannot be run, and `own` has the user's other cells, by column.
    `has_sides` says that the box was given by a `width` and a `height`.
    """

    row: int
    image: str
    path: Path
    phrase: str | None = None
    target: Place | list[Place] | None = None
    expect: str = "unique"
    id: str | None = None
    line: int | None = None
    problem: str | None = None
    own: tuple[tuple[str, str], ...] = ()
    has_sides: bool = False

    def target_in(self, size: tuple[int, int], scale: float = 1.0) -> Place | list[Place] | None:
        """The target in a picture of this size, since `width` and `height` may be its own."""
        if not (self.has_sides and isinstance(self.target, tuple)):
            return self.target
        x0, y0, x1, y1 = self.target
        width, height = x1 - x0, y1 - y0
        # A photo may be stored on its side, and a screen's size be given in CSS pixels.
        sizes = size, size[::-1], (size[0] / scale, size[1] / scale)
        if any(abs(width - across) <= 1 and abs(height - down) <= 1 for across, down in sizes):
            return x0, y0
        if width * scale >= size[0] and height * scale >= size[1]:
            raise ValueError(
                f"width and height give a box of {width:g} x {height:g}, which is larger than the"
                f" {size[0]} x {size[1]} picture; if they are not the target's, rename them"
            )
        return self.target


def read_cases(
    path: str | PathLike[str], *, skipped: Callable[[Skipped], object] = lambda _: None
) -> Iterator[Case]:
    """Stream the cases of a CSV, TSV or JSON Lines file, or of a folder and those inside it.

    `skipped` is told of whatever in a folder is neither hidden nor a picture.
    """
    path = Path(path)
    if path.is_dir():
        for row, picture in enumerate(pictures_in(path, skipped)):
            yield Case(row, picture.relative_to(path).as_posix(), Path(os.path.realpath(picture)))
        return
    if path.suffix.lower() in PICTURE_SUFFIXES:
        raise ValueError(f"{path} is one picture; give its folder, or use singleout describe")
    for row, record in enumerate(read_rows(path, required=["image", "phrase"], aliases=ALIASES)):
        yield _case(row, record, path.parent)


def _case(row: int, record: Row, folder: Path) -> Case:
    cells = {n: cell for n, cell in record.cells.items() if cell not in UNSET or n in TEXTS}
    case = Case(
        row,
        cells.get("image", ""),
        folder,
        cells.get("phrase", ""),
        id=cells.get("id"),
        line=record.line,
        own=tuple(pair for pair in record.cells.items() if pair[0] not in COLUMNS),
    )
    try:
        if record.problem:
            raise ValueError(record.problem)
        if not case.image or not case.phrase:
            raise ValueError(f"the {'phrase' if case.image else 'image'} is missing")
        expect = column_name(cells.get("expect", "unique"))
        if expect not in EXPECTATIONS:
            raise ValueError(f"expect must be {', '.join(EXPECTATIONS)}; got {cells['expect']!r}")
        path, target = _found(case.image, folder), _target(cells)
        has_sides = "width" in cells and cells.keys().isdisjoint(("target", "box", "point", "x0"))
        return replace(case, path=path, target=target, expect=expect, has_sides=has_sides)
    except ValueError as error:
        return replace(case, problem=f"line {record.line}: {error}")


def _found(image: str, folder: Path) -> Path:
    """A relative path starts from the table's folder or, failing that, from the current one."""
    places = [folder / image, folder / image.replace("\\", "/"), Path(image)]
    return Path(os.path.realpath(next((p for p in places if os.path.lexists(p)), places[0])))


def _target(cells: Mapping[str, str]) -> Place | list[Place] | None:
    if "+" in cells.get("target", "").replace("e+", ""):
        members = [_one_target({"target": each.strip()}) for each in cells["target"].split("+")]
        return [member for member in members if member is not None]
    return _one_target(cells)


def _one_target(cells: Mapping[str, str]) -> Place | None:
    if (target := cells.get("target", "")).removesuffix(".0").isdecimal():
        return int(target.removesuffix(".0"))
    for name in "target", "box", "point":
        if name in cells:
            return coordinates(cells[name])
    if any(name in cells for name in CORNERS):
        return checked_box(_numbers(cells, CORNERS))
    if any(name in cells for name in POINT):
        if "width" not in cells and "height" not in cells:
            return _numbers(cells, POINT)
        x, y, width, height = _numbers(cells, SIDES)
        return checked_box((x, y, x + width, y + height))
    if "bbox" in cells:
        raise ValueError("bbox may hold corners or a size; use box for X0,Y0,X1,Y1")
    return None


def _numbers(cells: Mapping[str, str], names: tuple[str, ...]) -> tuple[float, ...]:
    if missing := [name for name in names if name not in cells]:
        raise ValueError(f"the target needs {', '.join(names)}, but has no {missing[0]}")
    return tuple(number(cells[name]) for name in names)
