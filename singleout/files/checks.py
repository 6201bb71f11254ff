"""Checks, before the work starts, that each output can be saved and would replace no input."""

import codecs
import errno
import os
import re
import tempfile
from collections.abc import Hashable, Iterable
from contextlib import suppress
from pathlib import Path

from singleout.files.tables import JSON_LINES
from singleout.files.writing import is_stream, naming, real_path

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".xlsx")
RESULT_SUFFIXES = (".csv", *JSON_LINES)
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


def check_table(path: Path | None, inputs: Iterable[Path | None]) -> None:
    check_outputs([path], inputs)
    if path and not is_stream(path) and path.suffix.lower() not in RESULT_SUFFIXES:
        raise ValueError(f"{path}: a table is written as .csv or .jsonl")


def check_plot(path: Path | None, inputs: Iterable[Path | None]) -> None:
    if path is None:
        return
    from matplotlib.backend_bases import FigureCanvasBase

    file = plot_file(path)
    check_outputs([file], inputs)
    # PGF needs LaTeX.
    if file.suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes().keys() - {"pgf"}:
        raise ValueError(f"{path}: a plot cannot be saved as {path.suffix}; use .png, .svg or .pdf")


def plot_file(path: Path) -> Path:
    """Where a plot goes: a name with no suffix is a PNG's."""
    return path if path.suffix or path.is_dir() else path.with_suffix(".png")


def _identity(path: Path) -> Hashable:
    """The same for every name of a file, be it a link or the name in another letter case."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return str(path) if "\0" in str(path) else real_path(path)
    return status.st_dev, status.st_ino


def _check_writable(path: Path) -> None:
    real = real_path(path)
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
