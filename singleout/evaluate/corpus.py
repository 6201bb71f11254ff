"""The corpus format: JSON Lines, one scene to a line, with what people said about it."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from singleout.batch.folders import listed_pictures
from singleout.files.messages import located

VERSION = 1
Index = Annotated[int, Meta(ge=0)]
Side = Annotated[float, Meta(gt=0)]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
Channel = Annotated[int, Meta(ge=0, le=255)]
Color = tuple[Channel, Channel, Channel]
Name = str | int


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
    group: list[Index] | None = None
    listeners: list[Index] = []
    seconds: Seconds | list[Seconds] | None = None
    attributes: dict[str, Any] | None = None
    condition: Name | None = None

    def __post_init__(self) -> None:
        if self.target is None and self.matches is None and self.group is None:
            raise ValueError("a reference needs `target`, the number of the object meant")
        if isinstance(self.seconds, list) and len(self.seconds) != len(self.listeners):
            raise ValueError("`seconds` must be one number, or a list with one for each listener")

    @property
    def words(self) -> str:
        """The whole description: `phrase` where the corpus extends `text` with what followed."""
        return self.text if self.phrase is None else self.phrase

    @property
    def times(self) -> list[float]:
        """The seconds that each listener took; NaN where they were not timed."""
        if isinstance(self.seconds, list):
            return self.seconds
        return [math.nan if self.seconds is None else self.seconds] * len(self.listeners)

    @property
    def referent(self) -> int | None:
        """The one object meant; None if the phrase is about several, or none."""
        if self.target is None and self.matches is not None and len(self.matches) == 1:
            return self.matches[0]
        return self.target


class Entry(Struct, frozen=True):
    """One line of a corpus. The reader sets `place`, the file and line, for messages.

    A line with no references is described at the objects that are `asked`, or else at all.
    """

    objects: list[Thing] = []
    references: list[Reference] = []
    asked: list[Index] | None = msgspec.field(default=None, name="targets")
    id: Name | None = None
    image: str | None = None
    width: Annotated[int, Meta(gt=0)] | None = None
    height: Annotated[int, Meta(gt=0)] | None = None
    background: Color | None = None
    version: int = VERSION
    place: str = ""

    def __post_init__(self) -> None:
        if self.version != VERSION:
            raise ValueError(f"this singleout reads version {VERSION}, not {self.version}")
        if not (self.objects or self.image):
            raise ValueError("a scene needs `objects`, or an `image` in which to find them")
        if (last := max(self._numbers(), default=-1)) >= len(self.objects):
            raise ValueError(
                f"there is no object {last}: the {len(self.objects)} objects count from 0"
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

    def _numbers(self) -> Iterator[int]:
        """Those that must be among `objects`. The `asked` may be of objects yet to be found."""
        for thing in self.objects:
            yield from chain(*thing.relations.values())
        for said in self.references:
            yield from chain(
                [said.target or 0], said.matches or (), said.group or (), said.listeners
            )
        if self.objects:
            yield from self.asked or ()

    @property
    def targets(self) -> list[int]:
        """The objects that people described."""
        return sorted({r.referent for r in self.references if r.referent is not None})

    @property
    def kind(self) -> Literal["image", "drawing", "attributes", "boxes"]:
        if self.image:
            return "image"
        if self.background is not None:
            return "drawing"
        return "attributes" if any(t.attributes is not None for t in self.objects) else "boxes"


def read_corpus(path: str | PathLike[str]) -> list[Entry]:
    """Every line of a corpus file or of a folder's scenes.jsonl; or else a folder's pictures."""
    file = Path(path, "scenes.jsonl") if Path(path).is_dir() else Path(path)
    if Path(path).is_dir() and not file.exists():
        names = {each: each.relative_to(path).as_posix() for each in listed_pictures([Path(path)])}
        return [Entry(id=name, image=str(each), place=str(each)) for each, name in names.items()]
    entries = []
    with file.open(encoding="utf-8-sig", errors="surrogateescape") as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                with located(place := f"{file}, line {number}"):
                    entry = _decoded(line)
                image = entry.image and str(file.parent / entry.image)
                entries.append(msgspec.structs.replace(entry, place=place, image=image))
    if not entries:
        raise ValueError(f"{file} is empty")
    return entries


def files_of(corpus: Sequence[Entry]) -> set[Path]:
    """Those that it was read from, and its pictures."""
    lists = {entry.place.rpartition(", line ")[0] for entry in corpus}
    return set(map(Path, filter(None, [*lists, *(entry.image for entry in corpus)])))


def in_conditions(corpus: Sequence[Entry], conditions: Collection[str]) -> list[Entry]:
    """The corpus with only the references whose `condition` is one of `conditions`."""
    known = {str(r.condition) for e in corpus for r in e.references if r.condition is not None}
    if strange := {*conditions} - known:
        listed = ", ".join(sorted(known)[:20]) or "none"
        raise ValueError(f"there is no condition {min(strange)!r}; the corpus has {listed}")
    return keeping(corpus, lambda _, reference: str(reference.condition) in conditions)


def keeping(corpus: Sequence[Entry], wanted: Callable[[Entry, Reference], bool]) -> list[Entry]:
    """The corpus with only the `wanted` references, and only the lines that have any."""
    kept = ([r for r in entry.references if wanted(entry, r)] for entry in corpus)
    pairs = zip(corpus, kept, strict=True)
    return [msgspec.structs.replace(entry, references=some) for entry, some in pairs if some]


def _decoded(line: str) -> Entry:
    try:
        return msgspec.json.decode(line, type=Entry, strict=False)
    except UnicodeError:
        raise ValueError("this is not UTF-8 text; save the file as UTF-8") from None
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"{error}; each line must be one JSON object") from None
