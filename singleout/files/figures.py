"""Saving Matplotlib figures."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import IO

from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from singleout.files.writing import check_outputs, replacing
from singleout.scene.drawing import render

Destination = str | PathLike[str] | IO[bytes]


def check_plot(path: Path, inputs: Iterable[Path | None]) -> None:
    """Raise, before the work, for a plot that could not be saved or would replace an input."""
    file = _with_suffix(path)
    check_outputs([file], inputs)
    # PGF needs LaTeX.
    if _format(file) not in FigureCanvasBase.get_supported_filetypes().keys() - {"pgf"}:
        raise ValueError(f"{path}: a plot cannot be saved as {path.suffix}; use .png, .svg or .pdf")


def saved(figure: Figure, path: Destination | None) -> Figure:
    """`figure`, once saved to `path` if there is one, in the format that its suffix names."""
    if isinstance(path, str | PathLike):
        named = _with_suffix(Path(path))
        with replacing(named) as file:
            render(figure, file, _format(named))
    elif path is not None:
        render(figure, path, None)
    return figure


def _with_suffix(path: Path) -> Path:
    return path if path.suffix or path.is_dir() else path.with_suffix(".png")


def _format(path: Path) -> str:
    return path.suffix[1:].lower()
