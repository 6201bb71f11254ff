"""Writing files so that nothing is lost.

Every output is checked with `check_outputs` before the work starts, and written with `replacing`
or, by a library that wants a file's name, with `drafting`.
"""

import codecs
import errno
import os
import re
import shutil
import tempfile
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".xlsx")
OPENING_BYTES = 256
HTML, JUNIT = rb"<(!doctype )?html", rb"(<\?xml[^>]*>\s*)?<testsuite"


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Raise unless each output can be written, and is no input or other output under any name."""
    files: dict[Hashable, Path] = {}
    for output in filter(None, outputs):
        if is_stream(output):
            continue
        if (identity := _identity(output)) in files:
            raise ValueError(f"{output} is given twice; each output needs its own file")
        files[identity] = output
    for source in filter(None, inputs if files else ()):
        if clash := files.get(_identity(source)):
            raise ValueError(f"writing {clash} would overwrite the input {source}; rename one")
    for output in files.values():
        _check_writable(output)


def check_markup(path: Path | None, what: str, opening: bytes) -> None:
    """Raise if writing HTML or XML to `path` would replace anything but its like.

    `opening` is a pattern for how such a file starts.
    """
    if path is None or is_stream(path):
        return
    if path.suffix.lower() in TABLE_SUFFIXES:
        raise ValueError(f"{path} is a table's name, but {what} would go there; rename it")
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(OPENING_BYTES).removeprefix(codecs.BOM_UTF8).lstrip()
        if start and not re.match(opening, start, re.IGNORECASE):
            raise FileExistsError(f"{path} is not {what}, and would be lost; name another file")


def is_stream(path: Path) -> bool:
    """Whether `path` is a pipe or a device, which can be neither read back nor replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that takes the place of `path` only once it is whole."""
    with drafting(path) as draft, draft.open("wb") as file:
        yield file


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """A name to write to, with `path`'s suffix. Unless the block raises, it then becomes `path`.

    An earlier file's mode is kept, and so is a link to it. A pipe or a device is its own draft.
    """
    if is_stream(path):
        with naming(path):
            yield path
        return
    real = _real(path)
    draft = real.with_name(f".partial-{os.urandom(4).hex()}{path.suffix}")
    with naming(path, draft):
        draft.touch(0o600 if real.exists() else 0o666, exist_ok=False)
        try:
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def naming(path: Path, draft: Path | None = None) -> Iterator[None]:
    """Name `path` in an error that names its draft or, as a full disk's does, no file."""
    try:
        yield
    except OSError as error:
        if error.filename is None or str(error.filename) == str(draft):
            error.filename = str(path)
        raise


def _real(path: Path) -> Path:
    # Unlike Path.resolve, this lets a loop of links fail later, as an OSError.
    return Path(os.path.realpath(path))


def _identity(path: Path) -> Hashable:
    """The same for every name of a file, be it a link or the name in another letter case."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return str(path) if "\0" in str(path) else _real(path)
    return status.st_dev, status.st_ino


def _check_writable(path: Path) -> None:
    real = _real(path)
    with naming(path, real), suppress(FileNotFoundError, NotADirectoryError):
        real.stat()  # for a name that is too long, which `exists` passes over from Python 3.14
    if real.is_dir():
        raise ValueError(f"{path} is a folder; name a file")
    if not real.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, f"there is no folder {real.parent}", str(path))
    if real.exists() and not os.access(real, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only", str(path))
    try:
        tempfile.TemporaryFile(dir=real.parent).close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
