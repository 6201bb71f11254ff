"""How well the finder of pixels does on the applications that were held back.

    python fitting/screens/trial.py SCREENS [--every N]

An element is found if an object's middle is in its box, with a quarter of that object at least.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import cv2
import labelled
import numpy as np

from singleout.judges.spelling import letters
from singleout.vision.boxes import areas, iou_table, shared_area
from singleout.vision.roles import CONTAINERS, ENTRIES, TOGGLES
from singleout.vision.screen import find_widgets

STATES = "checked", "selected", "disabled"


def tally_screen(tally, path):
    screen = labelled.load(path)
    found = find_widgets(cv2.imread(path.with_suffix(".png"), cv2.IMREAD_COLOR_RGB))
    boxes = np.reshape(found.boxes, (-1, 4)) / screen.scale
    roles = [max(each, key=each.get, default="") for each in found.roles]
    is_container, middles = np.isin(roles, CONTAINERS), (boxes[:, :2] + boxes[:, 2:]) / 2
    for element in screen.elements:
        if element.role in CONTAINERS:
            alike = boxes[np.equal(roles, element.role)] if roles else boxes
            tally[element.role]["found"].append((iou_table([element.box], alike) > 0.5).any())
            continue
        lands = ((element.box[:2] <= middles) & (middles <= element.box[2:])).all(axis=1)
        lands &= (shared_area(boxes, element.box) >= areas(boxes) / 4) & ~is_container
        own, figures = np.flatnonzero(lands), tally[element.role]
        figures["found"].append(len(own) > 0)
        figures["in its role"].append(
            any(found.roles[at].get(element.role, 0) >= 0.5 for at in own)
        )
        if element.text:
            name = "labelled" if element.role in (*TOGGLES, *ENTRIES) else "read"
            said = {letters(found.texts[at][0] or "") for at in own}
            figures[name].append(letters(element.text.rstrip(" *:")) in said)
        for state in STATES:
            is_seen = any(found.states[at].get(state, 0) >= 0.5 for at in own)
            tally[state]["seen"] += [is_seen] * (state in element.states)
            tally[state]["right"] += [state in element.states] * is_seen


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("screens", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take one screen in this many")
    options = parser.parse_args()
    paths = sorted(
        path for path in options.screens.glob("*/*.json") if "made-" not in path.parent.name
    )
    paths = [path for path in paths if labelled.load(path).held_back][:: options.every]
    tally = defaultdict(lambda: defaultdict(list))
    for path in paths:
        tally_screen(tally, path)
    print(len(paths), "screens of", len({path.parent for path in paths}), "applications")
    for kind, figures in tally.items():
        shares = (
            f"{name} {np.mean(each):.2f} of {len(each)}" for name, each in figures.items() if each
        )
        print(f"{kind}:", ", ".join(shares))


if __name__ == "__main__":
    main()
