"""Read the screens that were walked with the finder of pixels, for the matcher.

    python fitting/matcher/read.py SCREENS APP/NNNN...

The true elements of each screen that is named, and what the finder made of them, go to `walked/`.
An application's file is replaced.
"""

import argparse
import gzip
from itertools import groupby
from pathlib import Path

import cv2
import msgspec
import numpy as np
from screens import HERE, Seen, Walked

from singleout.vision.page.element import Element
from singleout.vision.screen import find_widgets


class Taken(msgspec.Struct):
    scale: float
    elements: list[Element]
    held_back: bool = False


def read(path):
    taken = msgspec.json.decode(path.read_bytes(), type=Taken)
    found = find_widgets(cv2.imread(path.with_suffix(".png"), cv2.IMREAD_COLOR_RGB))
    boxes = np.rint(np.divide(found.boxes, taken.scale)).astype(int).tolist()
    degrees = (map(rounded, each) for each in (found.roles, found.states, found.icons))
    parents = [-1 if each is None else each for each in found.parents]
    seen = list(map(Seen, boxes, found.texts, *degrees, parents))
    return Walked(f"{path.parent.name}/{path.stem}", taken.held_back, taken.elements, seen)


def rounded(degrees):
    return {name: round(float(degree), 2) for name, degree in degrees.items() if degree > 0.01}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="holds a folder for each application")
    parser.add_argument("screens", nargs="+", type=Path)
    options = parser.parse_args()
    for app, names in groupby(sorted(options.screens), lambda name: name.parent):
        screens = [read(options.folder / name.with_suffix(".json")) for name in names]
        packed = gzip.compress(msgspec.json.Encoder().encode_lines(screens), mtime=0)
        (HERE / "walked" / f"{app}.jsonl.gz").write_bytes(packed)


if __name__ == "__main__":
    main()
