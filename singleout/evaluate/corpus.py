"""The corpus format: JSON Lines, one scene to a line, with what people said about it."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

Index = Annotated[int, Meta(ge=0)]
Side = Annotated[float, Meta(gt=0)]
Channel = Annotated[int, Meta(ge=0, le=255)]
Color = tuple[Channel, Channel, Channel]
Name = str | int
Record = TypeVar("Record")


class Thing(Struct, frozen=True):
    """One object. `bbox` is (x, y, width, height); `relations` lists landmarks by relation."""

    bbox: tuple[float, float, Side, Side] | None = None
    point: tuple[float, float] | None = None
    label: str | None = None
    text: str | None = None
    shape: str | None = None
    rgb: Color | None = None
    attributes: dict[str, Any] | None = None
    relations: dict[str, list[Index]] = {}


class Reference(Struct, frozen=True):
    """What one person said, and the objects that `listeners` then chose."""

    text: str
    phrase: str | None = None
    target: Index | None = None
    matches: list[Index] | None = None
    listeners: list[Index] = []
    seconds: Side | Annotated[list[Side], Meta(min_length=1)] | None = None
    attributes: dict[str, Any] | None = None
    condition: Name | None = None
    speaker: Name | None = None

    def __post_init__(self) -> None:
        if self.target is None and self.matches is None:
            raise ValueError("a reference needs `target`, the number of the object meant")
        if isinstance(self.seconds, list) and len(self.seconds) != len(self.listeners):
            raise ValueError("`seconds` must be one number, or a list with one for each listener")

    @property
    def words(self) -> str:
        """The whole description: `phrase` where the corpus extends `text` with what followed."""
        return self.text if self.phrase is None else self.phrase

    @property
    def referent(self) -> int | None:
        """The one object meant; None if the phrase is about several, or none."""
        if self.target is None and self.matches is not None and len(self.matches) == 1:
            return self.matches[0]
        return self.target


class Entry(Struct, frozen=True):
    """One line of a corpus. The reader sets `place`, the file and line, for messages."""

    objects: list[Thing]
    references: list[Reference] = []
    id: Name | None = None
    image: str | None = None
    width: Annotated[int, Meta(gt=0)] | None = None
    height: Annotated[int, Meta(gt=0)] | None = None
    background: Color | None = None
    version: Literal[1] = 1
    place: str = ""

    def __post_init__(self) -> None:
        numbers = [n for thing in self.objects for ns in thing.relations.values() for n in ns]
        for reference in self.references:
            numbers += [reference.target or 0, *(reference.matches or ()), *reference.listeners]
        if numbers and max(numbers) >= len(self.objects):
            raise ValueError(
                f"there is no object {max(numbers)}: the {len(self.objects)} objects count from 0"
            )
        if self.kind in ("drawing", "boxes") and None in (self.width, self.height):
            raise ValueError(
                "a scene needs `image`, `width` and `height`, or objects' `attributes`"
            )
        needed = {"drawing": ("bbox", "shape", "rgb"), "boxes": ("bbox",), "image": ("bbox",)}
        for index, thing in enumerate(self.objects):
            for name in needed.get(self.kind, ("attributes",)):
                if getattr(thing, name) is None and not (self.image and thing.point):
                    raise ValueError(f"object {index} needs `{name}`")

    @property
    def kind(self) -> Literal["image", "drawing", "attributes", "boxes"]:
        if self.image:
            return "image"
        if self.background is not None:
            return "drawing"
        return "attributes" if any(t.attributes is not None for t in self.objects) else "boxes"


def read_corpus(path: str | PathLike[str]) -> list[Entry]:
    """Every line of a corpus file, or of the scenes.jsonl in a folder."""
    file = Path(path, "scenes.jsonl") if Path(path).is_dir() else Path(path)
    return [
        msgspec.structs.replace(
            entry, place=place, image=entry.image and str(file.parent / entry.image)
        )
        for place, entry in read_lines(file, Entry)
    ]


def read_lines(file: Path, kind: type[Record]) -> Iterator[tuple[str, Record]]:
    """Each record of a JSON Lines file, after its place: "scenes.jsonl, line 3"."""
    decoder = msgspec.json.Decoder(kind, strict=False)
    with file.open(encoding="utf-8-sig", errors="surrogateescape") as lines:
        for number, line in enumerate(lines, 1):
            place = f"{file}, line {number}"
            try:
                if line.strip():
                    yield place, decoder.decode(line)
            except UnicodeError:
                raise ValueError(f"{place}: this is not UTF-8; save the file as UTF-8") from None
            except msgspec.ValidationError as error:
                raise ValueError(f"{place}: {error}") from None
            except (msgspec.DecodeError, RecursionError) as error:
                raise ValueError(f"{place}: {error}; each line must be one JSON object") from None
