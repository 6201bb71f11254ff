"""Writing files so that nothing is lost.

Every output is checked by `checks` before the work starts, and written with `replacing` or, by a
library that wants a file's name, with `drafting`.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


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
    real = real_path(path)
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


def real_path(path: Path) -> Path:
    """Unlike Path.resolve, this lets a loop of links fail later, as an OSError."""
    return Path(os.path.realpath(path))
