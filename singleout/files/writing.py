"""Writing files so that nothing is lost."""

import os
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
    if is_stream(path):
        with naming(path), path.open("wb") as file:
            yield file
        return
    real = path.resolve()
    draft = real.with_name(f".{real.name}.partial")
    try:
        with naming(path), draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(real)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Name the file in an error, such as a full disk's, that names none."""
    try:
        yield
    except OSError as error:
        error.filename = error.filename or str(path)
        raise
