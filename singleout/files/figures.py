"""Saving Matplotlib figures."""

from os import PathLike
from pathlib import Path
from typing import IO

from matplotlib.figure import Figure

from singleout.files.checks import plot_file
from singleout.files.writing import replacing
from singleout.scene.drawing import render

Destination = str | PathLike[str] | IO[bytes]


def saved(figure: Figure, path: Destination | None) -> Figure:
    """`figure`, once saved to `path` if there is one, in the format that its suffix names."""
    if isinstance(path, str | PathLike):
        named = plot_file(Path(path))
        with replacing(named) as file:
            render(figure, file, named.suffix[1:].lower())
    elif path is not None:
        render(figure, path, None)
    return figure
