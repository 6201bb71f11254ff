"""The pictures in a folder and below it."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from singleout.vision.suffixes import PICTURE_SUFFIXES

# Known by their content, whatever their name. Not TIFF, since cameras' raw files start as it does.
RECOGNISED_FORMATS = {"PNG", "JPEG", "MPO", "WEBP", "AVIF", "GIF", "BMP"}
DRAWING_SUFFIXES = (".svg", ".svgz", ".pdf", ".eps")
MAX_NAMED = 10


def pictures_in(root: Path, skipped: Callable[[Path], object]) -> Iterator[Path]:
    """In order of name. Links are followed, but no folder is read twice, and none above `root`."""

    def refuse(error: OSError) -> None:
        raise error

    above, seen = set(root.resolve().parents), set()
    for parent, folders, names in os.walk(root, onerror=refuse, followlinks=True):
        real = Path(parent).resolve()
        if real in above or real in seen:
            skipped(Path(parent))
            folders.clear()
            continue
        seen.add(real)
        folders[:] = _visible(folders)
        for path in (Path(parent, name) for name in _visible(names)):
            if path.suffix.lower() in PICTURE_SUFFIXES or _holds_a_picture(path):
                yield path
            else:
                skipped(path)


def skipped_note(names: Sequence[str]) -> str:
    """One line that names what was skipped. Drawings come first, as people expect them to be read.

    >>> skipped_note(["notes.txt", "logo.svg"])
    'Skipped: logo.svg, notes.txt. Export drawings as PNG to have them read.'
    """
    drawings = [name for name in names if name.lower().endswith(DRAWING_SUFFIXES)]
    named = list(dict.fromkeys([*drawings, *names]))[:MAX_NAMED]
    more = f" and {len(names) - MAX_NAMED:,} more" if len(names) > MAX_NAMED else ""
    advice = " Export drawings as PNG to have them read." if drawings else ""
    return f"Skipped: {', '.join(named)}{more}.{advice}"


def _visible(names: list[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith("."))


def _holds_a_picture(path: Path) -> bool:
    import PIL.Image

    if not path.is_file():
        return False
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path) as image:
            return image.format in RECOGNISED_FORMATS or (image.format, path.suffix) == ("TIFF", "")
    except PIL.Image.DecompressionBombError:
        return True  # its row will say that it is too large
    except (OSError, ValueError, RuntimeError):
        return False
