"""Frames from a folder of pictures, with depth from another."""

import re
from pathlib import Path

import numpy as np

from singleout.vision.depth import read_depth
from singleout.vision.reading import read_image
from singleout.vision.suffixes import PICTURE_SUFFIXES
from singleout.vision.video.frame import USUAL_FPS, Frame, Frames

DEPTH_SUFFIXES = frozenset([".png", ".tif", ".tiff", ".npy"])
_NUMBER = re.compile(r"(\d+(?:\.\d+)?)")
_TIME = re.compile(r"\d+\.\d+")
# Depth that is named by its time belongs to the nearest picture, if that is this many seconds away.
MOST_LAG_S = 0.1


def read_folder(folder: Path, depth_folder: Path | None = None) -> Frames:
    """In the order of the numbers in their names. A name such as 17.25.png gives the time."""
    pictures = _listed(folder, PICTURE_SUFFIXES)
    depths = depth_folder and _paired(pictures, _listed(depth_folder, DEPTH_SUFFIXES))
    times = _times(pictures)
    for number, path in enumerate(pictures):
        time_s = number / USUAL_FPS if times is None else times[number]
        depth = read_depth(depths[number]) if depths else None
        yield Frame(number, time_s, read_image(path).rgb, depth=depth)


def _listed(folder: Path, suffixes: frozenset[str]) -> list[Path]:
    paths = [p for p in folder.iterdir() if p.suffix.lower() in suffixes and p.name[0] != "."]
    if not paths:
        raise ValueError(f"{folder} holds no frames")
    return sorted(paths, key=lambda path: (_numbers(path), path.name))


def _numbers(path: Path) -> tuple[float, ...]:
    return tuple(map(float, _NUMBER.findall(path.stem)))


def _times(paths: list[Path]) -> list[float] | None:
    is_timed = all(_TIME.fullmatch(path.stem) for path in paths)
    return [float(path.stem) for path in paths] if is_timed else None


def _paired(pictures: list[Path], depths: list[Path]) -> list[Path]:
    """Each picture's depth: the file with the same numbers in its name, or of the nearest time."""
    times, depth_times = _times(pictures), _times(depths)
    numbered = {_numbers(path): path for path in depths if _numbers(path)}
    named = {path.stem: path for path in depths}
    paired = []
    for index, picture in enumerate(pictures):
        depth = named.get(picture.stem) or numbered.get(_numbers(picture))
        if times and depth_times:
            lags = np.abs(np.subtract(depth_times, times[index]))
            depth = depths[lags.argmin()] if lags.min() <= MOST_LAG_S else None
        if depth is None:
            raise ValueError(f"{depths[0].parent} has no depth with the number of {picture.name}")
        paired.append(depth)
    return paired
