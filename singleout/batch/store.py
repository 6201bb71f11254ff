"""A batch's cases and results in a temporary database, which groups and sorts them on disk."""

import hashlib
import itertools
import json
import os
import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import replace

from singleout.batch.cases import Case
from singleout.batch.digests import digest, picture_digest
from singleout.batch.results import COLUMNS, Marks, Result, Stored
from singleout.files.tables import escaped

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE pictures (path BLOB UNIQUE, content TEXT);
    CREATE TABLE cases (row INTEGER PRIMARY KEY, picture INTEGER, describes INTEGER, pickled BLOB);
    CREATE INDEX by_picture ON cases (picture);
    CREATE TABLE results (
        row INTEGER, part INTEGER, parts INTEGER, json BLOB, PRIMARY KEY (row, part)
    );
    CREATE TABLE scenes (picture INTEGER, name TEXT, row INTEGER, PRIMARY KEY (picture, name));
    CREATE TABLE added (
        row INTEGER, part INTEGER, fields TEXT, stand_in BLOB, PRIMARY KEY (row, part)
    );
"""
_UNDONE = "FROM cases WHERE row NOT IN (SELECT row FROM results)"
# A picture in a folder has a result for each object. Any other case has one.
_KEY = "SELECT row, describes * :target, {} FROM cases WHERE row = :row"
_RECORDS = """
    SELECT row, part, json, fields, stand_in FROM results LEFT JOIN added USING (row, part)
    UNION ALL
    SELECT row, part, stand_in, fields, NULL FROM added LEFT JOIN results USING (row, part)
    WHERE json IS NULL ORDER BY row, part
"""
# With more, a cell would be too long for Python's csv module.
MAX_UNREAD = 200
OUT_OF_DATE = "this row is out of date, and is kept for the fields that were added to it"


class Store:
    """`run` identifies the cases and the settings. A folder's first result lists what is `unread`.

    `columns` are those of the results, with the user's own from the cases or added since.
    """

    def __init__(self, database: sqlite3.Connection, cases: Iterable[Case], settings: str) -> None:
        self._database = database
        self.count = 0
        self.unread: list[tuple[str, str]] = []
        self._own: dict[str, str] = {}
        database.executescript(_SCHEMA)
        seen = hashlib.sha256()
        for case in cases:
            path = os.fsencode(case.path)
            database.execute("INSERT OR IGNORE INTO pictures VALUES (?, NULL)", (path,))
            database.execute(
                "INSERT INTO cases SELECT ?, rowid, ?, ? FROM pictures WHERE path = ?",
                (case.row, case.phrase is None, pickle.dumps(case), path),
            )
            given = case.id, case.image, case.phrase, case.target, case.expect, case.own
            seen.update(ascii(given).encode())
            self._own |= {name: str(escaped(name)) for name, _ in case.own}
            self.count += 1
        self.run = digest(seen.hexdigest(), settings)
        for name in self._own.keys() & COLUMNS:
            while self._own[name] in (*COLUMNS, *self._own):
                self._own[name] = f"case_{self._own[name]}"
        # Ours end with `run`, by which a whole record is known.
        self.columns = (*COLUMNS[:-1], *self._own.values(), COLUMNS[-1])

    def stored(self, result: Result) -> Stored:
        """The result with its case's own cells."""
        query = "SELECT pickled FROM cases WHERE row = ?"
        rows = self._database.execute(query, (result.row,)) if self._own else ()
        cells = (pair for (case,) in rows for pair in pickle.loads(case).own)
        return Stored(result, own={self._own[name]: cell for name, cell in cells})

    def resume(self, records: Iterable[Stored]) -> None:
        """Keep an earlier run's results, but for errors, changed pictures and unfinished ones.

        Whatever the user added to a result is kept in any case.
        """
        columns: dict[str, None] = {}
        for record in records:
            result = record.result
            pictures = self._database.execute(
                "SELECT picture FROM cases WHERE row = ?", (result.row,)
            ).fetchone()
            if not result.run.startswith(self.run) or not pictures:
                raise ValueError("it holds the results of other cases, settings or versions")
            if not result.error and result.run == self._run_of(*pictures):
                self.add([result])
            own = self.stored(result).own
            written = [*own.items(), *((name, escaped(cell)) for name, cell in own.items())]
            added = {
                name: cell for name, cell in record.added.items() if (name, cell) not in written
            }
            if added or result.remarks:
                self._keep_added(Stored(result, added))
            columns |= dict.fromkeys(record.columns)
        self.columns = tuple(columns | dict.fromkeys(self.columns))
        self._database.execute(
            "DELETE FROM results WHERE row IN (SELECT row FROM results JOIN cases USING (row)"
            " WHERE describes GROUP BY row HAVING count(*) < max(parts))"
        )

    def add(self, results: Iterable[Result]) -> None:
        for result in map(self._without_known_boxes, results):
            self._database.execute(
                "INSERT OR REPLACE INTO results " + _KEY.format(":parts, :json"),
                _key(result) | {"parts": result.objects, "json": msgspec.json.encode(result)},
            )

    def undone(self) -> tuple[int, int]:
        """How many cases have no result, and how many pictures they name."""
        query = f"SELECT count(*), count(DISTINCT picture) {_UNDONE}"
        cases, pictures = self._database.execute(query).fetchone()
        return cases, pictures

    def groups(self, limit: int) -> Iterator[tuple[str, list[Case]]]:
        """The cases with no result, by picture and up to `limit` at a time, with their `run`."""
        for (picture,) in self._database.execute("SELECT rowid FROM pictures ORDER BY rowid"):
            query = f"SELECT pickled {_UNDONE} AND picture = ? ORDER BY row"
            cases = (pickle.loads(case) for (case,) in self._database.execute(query, (picture,)))
            while group := list(itertools.islice(cases, limit)):
                yield self._run_of(picture), group

    def results(self) -> Iterator[Result]:
        """In the order of the cases."""
        for (text,) in self._database.execute("SELECT json FROM results ORDER BY row, part"):
            yield msgspec.json.decode(text, type=Result)

    def records(self) -> Iterator[Stored]:
        """The results with what the user added, which a stand-in holds while it has no result."""
        for at, (_, _, text, fields, stand_in) in enumerate(self._database.execute(_RECORDS)):
            result = self.with_unread(msgspec.json.decode(text, type=Result), is_first=at == 0)
            if stand_in:
                result = result.with_remarks(msgspec.json.decode(stand_in, type=Result).remarks)
            yield Stored(result, json.loads(fields or "{}"), own=self.stored(result).own)

    def current(self) -> Iterator[Stored]:
        """The records, without the stand-ins."""
        return (each for each in self.records() if each.result.error != OUT_OF_DATE)

    def with_unread(self, result: Result, *, is_first: bool) -> Result:
        unread = self.unread if is_first else []
        if not (unread or (result.marks and result.marks.unread)):
            return result
        listed = {"unread": unread[:MAX_UNREAD], "unread_count": len(unread)}
        return replace(result, marks=replace(result.marks or Marks(), **listed))

    def pictures(self) -> Iterator[Path]:
        for (path,) in self._database.execute("SELECT path FROM pictures"):
            yield Path(os.fsdecode(path))

    def picture_of(self, result: Result) -> Path:
        query = "SELECT path FROM cases JOIN pictures ON picture = pictures.rowid WHERE row = ?"
        (path,) = self._database.execute(query, (result.row,)).fetchone()
        return Path(os.fsdecode(path))

    def _without_known_boxes(self, result: Result) -> Result:
        """Each job gives its scene's boxes, so a resumed picture's would come twice."""
        if result.marks is None or not result.marks.boxes:
            return result
        key = result.marks.scene, result.row
        self._database.execute(
            "INSERT OR IGNORE INTO scenes SELECT picture, ?, row FROM cases WHERE row = ?", key
        )
        query = "SELECT 1 FROM scenes JOIN cases USING (row, picture) WHERE name = ? AND row = ?"
        if self._database.execute(query, key).fetchone():
            return result
        return replace(result, marks=replace(result.marks, boxes=[]))

    def _keep_added(self, record: Stored) -> None:
        names = "row", "id", "image", "phrase", "expect", "target", "path", "run"
        case = {name: getattr(record.result, name) for name in names}
        stand_in = Result(**case, verdict="error", error=OUT_OF_DATE)
        stand_in = stand_in.with_remarks(record.result.remarks)
        values = {"fields": json.dumps(record.added), "stand_in": msgspec.json.encode(stand_in)}
        self._database.execute(
            "INSERT OR REPLACE INTO added " + _KEY.format(":fields, :stand_in"),
            _key(record.result) | values,
        )

    def _run_of(self, picture: int) -> str:
        """A picture is read for its digest when that is first needed, and only once."""
        query = "SELECT path, content FROM pictures WHERE rowid = ?"
        path, content = self._database.execute(query, (picture,)).fetchone()
        if content is None:
            content = picture_digest(Path(os.fsdecode(path)))
            self._database.execute(
                "UPDATE pictures SET content = ? WHERE rowid = ?", (content, picture)
            )
        return f"{self.run}-{content}"


@contextmanager
def open_store(cases: Iterable[Case], settings: str) -> Iterator[Store]:
    """SQLite deletes a database with no name when it closes, or when its process is killed."""
    try:
        with closing(sqlite3.connect("")) as database:
            yield Store(database, cases, settings)
    except sqlite3.OperationalError as error:
        raise OSError(f"cannot keep working files in the temporary folder: {error}") from error


def _key(result: Result) -> dict[str, int]:
    return {"row": result.row, "target": result.target or 0}
