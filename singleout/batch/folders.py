"""The pictures in a folder and below it."""

import os
import sys
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from singleout.files.messages import first_few
from singleout.scene.text import printable
from singleout.vision.suffixes import PICTURE_SUFFIXES

# Known by their content, whatever their name. Not TIFF, since cameras' raw files start as it does.
RECOGNISED_FORMATS = {"PNG", "JPEG", "MPO", "WEBP", "AVIF", "GIF", "BMP"}
DRAWING_SUFFIXES = (".svg", ".svgz", ".pdf", ".eps")
MAX_NAMED = 10


class Skipped(NamedTuple):
    path: Path
    reason: str


def pictures_in(root: Path, skipped: Callable[[Skipped], object]) -> Iterator[Path]:
    """In order of name, and then whatever only a link leads to.

    No folder is read twice, and none above `root`.
    """

    def note(error: OSError) -> None:
        if Path(error.filename) == root:
            raise error
        skipped(Skipped(Path(error.filename), f"the folder cannot be read: {error.strerror}"))

    above, seen, tops = set(root.resolve().parents), set(), deque([root])
    while tops:
        for parent, folders, names in os.walk(tops.popleft(), onerror=note):
            real = Path(parent).resolve()
            if real in above or real in seen:
                skipped(Skipped(Path(parent), "it leads to a folder that is read, or above it"))
                folders.clear()
                continue
            seen.add(real)
            folders[:] = _visible(folders)
            tops.extend(filter(Path.is_symlink, (Path(parent, name) for name in folders)))
            for path in (Path(parent, name) for name in _visible(names)):
                if path.suffix.lower() in PICTURE_SUFFIXES or _holds_a_picture(path):
                    yield path
                else:
                    skipped(Skipped(path, _why_not(path)))


def listed_pictures(paths: Sequence[Path]) -> list[Path]:
    """Each file, and the pictures of each folder, which must have some."""
    listed = []
    for path in paths:
        skipped: list[Skipped] = []
        found = list(pictures_in(path, skipped.append)) if path.is_dir() else [path]
        if not found:
            raise ValueError(f"{path} has no pictures")
        if skipped:
            note = skipped_note([each.path.relative_to(path).as_posix() for each in skipped])
            print(printable(f"singleout: {note}"), file=sys.stderr)
        listed += found
    return listed


def _why_not(path: Path) -> str:
    if path.suffix.lower() in DRAWING_SUFFIXES:
        return "it is a drawing; export it as PNG"
    if not os.path.exists(path):  # noqa: PTH110, which raises for a folder that cannot be entered
        return "it is a link to nothing, or cannot be reached"
    return "it is not a picture" if os.access(path, os.R_OK) else "it cannot be read"


def skipped_note(names: Sequence[str]) -> str:
    """One line that names what was skipped. Drawings come first, as people expect them to be read.

    >>> skipped_note(["notes.txt", "logo.svg"])
    'Skipped: logo.svg, notes.txt. Export drawings as PNG to have them read.'
    """
    drawings = [name for name in names if name.lower().endswith(DRAWING_SUFFIXES)]
    named = first_few(list(dict.fromkeys([*drawings, *names])), MAX_NAMED)
    advice = " Export drawings as PNG to have them read." if drawings else ""
    return f"Skipped: {named}.{advice}"


def _visible(names: list[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith("."))


def _holds_a_picture(path: Path) -> bool:
    import PIL.Image

    if not os.path.isfile(path):  # noqa: PTH113
        return False
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path) as image:
            return image.format in RECOGNISED_FORMATS or (image.format, path.suffix) == ("TIFF", "")
    except PIL.Image.DecompressionBombError:
        return True  # its row will say that it is too large
    except (OSError, ValueError, RuntimeError):
        return False
