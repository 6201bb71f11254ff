"""Read the screens that fitting/screens/walk.py took with the finder of pixels, for the matcher.

    python fitting/matcher/read.py build/screens

Each application's true elements, and what the finder made of them, go to `walked/`.
"""

import argparse
import gzip
import tomllib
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


def read(path, held_back):
    taken = msgspec.json.decode(path.read_bytes(), type=Taken)
    found = find_widgets(cv2.imread(path.with_suffix(".webp"), cv2.IMREAD_COLOR_RGB))
    boxes = np.rint(np.divide(found.boxes, taken.scale)).astype(int).tolist()
    degrees = (map(rounded, each) for each in (found.roles, found.states, found.icons))
    parents = [-1 if each is None else each for each in found.parents]
    seen = list(map(Seen, boxes, found.texts, *degrees, parents))
    return Walked(f"{path.parent.name}/{path.stem}", held_back, taken.elements, seen)


def rounded(degrees):
    return {name: round(float(degree), 2) for name, degree in degrees.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="holds a folder for each application")
    folder = parser.parse_args().folder
    apps = tomllib.loads((HERE.parent / "screens" / "apps.toml").read_text("utf-8"))
    for name, app in apps.items():
        out = HERE / "walked" / f"{name}.jsonl.gz"
        if not out.exists() and (paths := sorted((folder / name).glob("*.json"))):
            screens = [read(path, app.get("held_back", False)) for path in paths]
            out.write_bytes(gzip.compress(msgspec.json.Encoder().encode_lines(screens), mtime=0))
            print(name, len(screens), flush=True)


if __name__ == "__main__":
    main()
