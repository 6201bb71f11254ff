"""A batch's cases and results in a temporary database, which groups and sorts them on disk."""

import hashlib
import itertools
import os
import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from singleout.batch.cases import Case
from singleout.batch.results import Result

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE pictures (path BLOB UNIQUE, stamp TEXT);
    CREATE TABLE cases (row INTEGER PRIMARY KEY, picture INTEGER, describes INTEGER, pickled BLOB);
    CREATE INDEX by_picture ON cases (picture);
    CREATE TABLE results (
        row INTEGER, part INTEGER, parts INTEGER, severity INTEGER, probability REAL, json BLOB,
        PRIMARY KEY (row, part)
    );
"""
_UNDONE = "FROM cases WHERE row NOT IN (SELECT row FROM results)"


def digest(*parts: object) -> str:
    # Letters only, so that a spreadsheet never takes it for a number.
    digits = hashlib.sha256(ascii(parts).encode()).hexdigest()[:10]
    return digits.translate(str.maketrans("0123456789", "ghijklmnop"))


class Store:
    """`run` identifies the cases and the settings; `ignored` holds the unknown columns' names."""

    def __init__(self, database: sqlite3.Connection, cases: Iterable[Case], settings: str) -> None:
        self._database = database
        self.count = 0
        self.ignored: set[str] = set()
        database.executescript(_SCHEMA)
        seen = hashlib.sha256()
        for case in cases:
            path = os.fsencode(case.path)
            database.execute("INSERT OR IGNORE INTO pictures VALUES (?, ?)", (path, _stamp(path)))
            database.execute(
                "INSERT INTO cases SELECT ?, rowid, ?, ? FROM pictures WHERE path = ?",
                (case.row, case.phrase is None, pickle.dumps(case), path),
            )
            seen.update(
                ascii((case.id, case.image, case.phrase, case.target, case.expect)).encode()
            )
            self.ignored.update(case.ignored)
            self.count += 1
        self.run = digest(seen.hexdigest(), settings)

    def resume(self, results: Iterable[Result]) -> None:
        """Keep an earlier run's results, but for errors, changed pictures and unfinished ones."""
        for result in results:
            if not result.run.startswith(self.run):
                raise ValueError("it holds the results of other cases or settings")
            stamps = self._database.execute(
                "SELECT stamp FROM cases JOIN pictures ON picture = pictures.rowid WHERE row = ?",
                (result.row,),
            )
            if not result.error and [result.run] == [self._seal(stamp) for (stamp,) in stamps]:
                self.add([result])
        self._database.execute(
            "DELETE FROM results WHERE row IN (SELECT row FROM results JOIN cases USING (row)"
            " WHERE describes GROUP BY row HAVING count(*) < max(parts))"
        )

    def add(self, results: Iterable[Result]) -> None:
        self._database.executemany(
            "INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?)",
            (
                (r.row, r.target or 0, r.objects, r.severity, r.probability, msgspec.json.encode(r))
                for r in results
            ),
        )

    def undone(self) -> tuple[int, int]:
        """How many cases have no result, and how many pictures they name."""
        query = f"SELECT count(*), count(DISTINCT picture) {_UNDONE}"
        cases, pictures = self._database.execute(query).fetchone()
        return cases, pictures

    def groups(self, limit: int) -> Iterator[tuple[str, list[Case]]]:
        """The cases with no result, by picture and up to `limit` at a time, with their `run`."""
        pictures = self._database.execute("SELECT rowid, stamp FROM pictures ORDER BY rowid")
        for picture, stamp in pictures:
            query = f"SELECT pickled {_UNDONE} AND picture = ? ORDER BY row"
            cases = (pickle.loads(case) for (case,) in self._database.execute(query, (picture,)))
            while group := list(itertools.islice(cases, limit)):
                yield self._seal(stamp), group

    def results(self) -> Iterator[Result]:
        """In the order of the cases."""
        for (json,) in self._database.execute("SELECT json FROM results ORDER BY row, part"):
            yield msgspec.json.decode(json, type=Result)

    def worst(self, limit: int) -> Iterator[tuple[Result, Path]]:
        """Results, worst first, each with its picture's path."""
        query = (
            "SELECT json, path FROM results JOIN cases USING (row)"
            " JOIN pictures ON picture = pictures.rowid"
            " ORDER BY severity, coalesce(probability, 1), row, part LIMIT ?"
        )
        for json, path in self._database.execute(query, (limit,)):
            yield msgspec.json.decode(json, type=Result), Path(os.fsdecode(path))

    def _seal(self, stamp: str) -> str:
        return f"{self.run}-{stamp}"


@contextmanager
def open_store(cases: Iterable[Case], settings: str) -> Iterator[Store]:
    """SQLite deletes a database with no name when it closes, or when its process is killed."""
    try:
        with closing(sqlite3.connect("")) as database:
            yield Store(database, cases, settings)
    except sqlite3.OperationalError as error:
        raise OSError(f"cannot keep working files in the temporary folder: {error}") from error


def _stamp(path: bytes) -> str:
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return digest()
    return digest(status.st_size, status.st_mtime_ns)
