"""Another system's phrases, from a table with the columns id, target and text."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike

from msgspec.structs import replace

from singleout.evaluate.corpus import Entry, keeping
from singleout.evaluate.descriptions import Said
from singleout.files.messages import located
from singleout.files.tables import number, read_rows
from singleout.scene.scene import Scene
from singleout.vision.region import MAX_OBJECTS

ALIASES = {"phrase": "text", "description": "text", "scene": "id", "scene_id": "id"}


@dataclass(frozen=True)
class Phrases:
    """A system that says what its file says: text and its place, by corpus line and target."""

    said: Mapping[tuple[str, int], tuple[str, str]]

    def __call__(self, entry: Entry, scene: Scene, target: int) -> Said:
        text, place = self.said[entry.place, target]
        with located(place):
            return Said.typed(scene, text)


def read_phrases(path: str | PathLike[str], corpus: Sequence[Entry]) -> Phrases:
    """Read CSV, TSV or JSON Lines. `target` may be left out where a scene has just one."""
    by_id = defaultdict(list)
    for entry in corpus:
        by_id[None if entry.id is None else str(entry.id).strip()].append(entry)
    said: dict[tuple[str, int], tuple[str, str]] = {}
    for row in read_rows(path, required=["id", "text"], aliases=ALIASES):
        place = f"{path}, line {row.line}"
        with located(place):
            if row.problem or not {"id", "text"} <= row.cells.keys():
                raise ValueError(row.problem or "a row needs `id` and `text`")
            entries = by_id.get(row.cells["id"], [])
            if len(entries) != 1:
                raise ValueError(f"{len(entries)} scenes have the id {row.cells['id']!r}, not one")
            where = entries[0].place, _target(row.cells.get("target"), entries[0])
            if where in said:
                raise ValueError(f"this target already has a phrase, at {said[where][1]}")
            said[where] = row.cells["text"], place
    return Phrases(said)


def covered(corpus: Sequence[Entry], systems: Collection[Phrases]) -> list[Entry]:
    """The corpus with only the targets that have a phrase from every system."""
    shared = defaultdict(list)
    for place, target in sorted(set.intersection(*({*each.said} for each in systems))):
        shared[place].append(target)
    entries = keeping(corpus, lambda entry, said: said.referent in shared[entry.place])
    entries += [
        replace(entry, asked=asked)
        for entry in corpus
        if not entry.references
        and (asked := [t for t in shared[entry.place] if entry.asked is None or t in entry.asked])
    ]
    if not entries:
        raise ValueError("no target of the corpus has a phrase in every file")
    return entries


def _target(cell: str | None, entry: Entry) -> int:
    if cell is None:
        if len(targets := entry.targets or entry.asked or []) != 1:
            raise ValueError(f"this scene has {len(targets)} targets, so give `target`")
        return targets[0]
    count = len(entry.objects) or MAX_OBJECTS
    if (target := number(cell)) not in range(count):
        raise ValueError(f"target must be from 0 to {count - 1}, got {cell}")
    return int(target)
