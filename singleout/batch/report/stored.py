"""A report from a file of results, with no phrase scored again."""

import itertools
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from os import PathLike
from pathlib import Path

import msgspec

from singleout.batch.progress import Progress
from singleout.batch.reading import read_results
from singleout.batch.results import Result, Stored
from singleout.batch.workers import open_workers
from singleout.files.checks import HTML, check_markup, check_outputs
from singleout.files.tables import unescaped
from singleout.files.writing import is_stream
from singleout.scene.text import printable

PAGE_SUFFIXES = (".html", ".htm")


def report_results(
    results: str | PathLike[str],
    output: str | PathLike[str],
    *,
    pictures: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> list[str]:
    """Make the HTML report from a batch's stored results.

    Workers are spawned, so a script must call this under `if __name__ == "__main__":`.

    Args:
        results: The CSV or JSON Lines file that `run_batch` wrote.
        output: Where to write the page.
        pictures: The folder from which the `image` column starts, if the pictures have moved.
        progress: Told how the work is going.

    Returns:
        The names of the pictures that were not found. Their rows are shown without them.
    """
    from singleout.batch.report.page import Source, write_report

    file, page = Path(results), Path(output)
    if is_stream(file):
        raise ValueError(f"{file} is a pipe or a device; save the results to a file first")
    if page.suffix.lower() not in PAGE_SUFFIXES and not is_stream(page):
        raise ValueError(f"the report is written to an .html file, not to {page}")
    if pictures is not None and not Path(pictures).is_dir():
        raise ValueError(f"--pictures must be a folder, and {pictures} is not one")

    @cache
    def located(image: str, path: str | None) -> Path:
        return _located(image, path, file.resolve().parent, pictures)

    def picture_of(result: Result) -> Path:
        return located(result.image, result.path)

    with _spooled(file) as read:
        inputs = {picture_of(each.result) for each in read()}
        if not inputs:
            raise ValueError(f"{file} holds no results")
        page.parent.mkdir(parents=True, exist_ok=True)
        check_outputs([page], [file, *inputs])
        check_markup(page, "an HTML report", HTML)
        source = Source(file.name, read, picture_of, _describe_a_folder(e.result for e in read()))
        with open_workers(len(inputs), cores=None, scheduler=None) as pool:
            return write_report(page, source, pool, progress or Progress())


@contextmanager
def _spooled(file: Path) -> Iterator[Callable[[], Iterator[Stored]]]:
    """A function that reads the results afresh, from a copy that is much quicker to decode."""
    with tempfile.TemporaryFile() as spool:
        for record in read_results(file):
            added = {
                printable(name): printable(unescaped(str(cell)))
                for name, cell in record.added.items()
            }
            spool.write(msgspec.json.encode((record.result, added)) + b"\n")

        def read() -> Iterator[Stored]:
            spool.seek(0)
            decoder = msgspec.json.Decoder(tuple[Result, dict[str, str]])
            return (Stored(*decoder.decode(line)) for line in spool)

        yield read


def _located(image: str, path: str | None, home: Path, given: str | PathLike[str] | None) -> Path:
    """The first place that has the picture. `home` is the folder of the results."""
    names = image, image.replace("\\", "/")
    places = [] if given is None else [Path(given, name) for name in names]
    if path:
        places.append(home / path)
    places += [folder / name for folder in (home, Path.cwd()) for name in names]
    found = next(filter(os.path.isfile, places), None)
    return places[0] if found is None else found.resolve()


def _describe_a_folder(results: Iterable[Result]) -> bool:
    """Version 0.1.0 did not say, but only a folder's results share a row or pass with no phrase."""
    read = (result for result in results if not result.error)
    for result, following in itertools.pairwise(itertools.chain(read, [None])):
        assert result is not None
        if result.marks is not None:
            return result.marks.described
        if not result.phrase:
            return True
        if following and (following.row, following.run) == (result.row, result.run):
            return following.target != result.target
    return False
