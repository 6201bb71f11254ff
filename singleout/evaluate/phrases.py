"""Another system's phrases, from a table with the columns id, target and text."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike

from singleout.evaluate.corpus import Entry, keeping, located
from singleout.evaluate.judging import Said
from singleout.files.tables import number, read_rows
from singleout.scene.scene import Scene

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
    """The corpus with only the references whose target has a phrase from every system."""
    entries = keeping(corpus, lambda e, r: all((e.place, r.referent) in s.said for s in systems))
    if not entries:
        raise ValueError("no target that people described has a phrase in every file")
    return entries


def _target(cell: str | None, entry: Entry) -> int:
    if cell is None:
        if len(entry.targets) != 1:
            raise ValueError(f"this scene has {len(entry.targets)} targets, so give `target`")
        return entry.targets[0]
    if (target := number(cell)) not in range(len(entry.objects)):
        raise ValueError(f"target must be from 0 to {len(entry.objects) - 1}, got {cell}")
    return int(target)
